"""When a message is put to the person's playbooks."""

import re
from dataclasses import replace

from agents.language.text import normalise
from agents.skills import agent as skills
from agents.skills import shelf
from agents.team import Need, Request

_OF_ONESELF = (Need.DATA, Need.ANALYSIS, Need.RESULTS, Need.ADVICE, Need.SUMMARY)
# The router knows nothing of playbooks, so it may take a call for one for any of these.
_PERHAPS = (Need.KNOWLEDGE, Need.CHAT, Need.RECALL, Need.GOAL, Need.TASK, Need.PAGE)
# The story behind a wish may share words with a playbook.
_WANTS_TO_CHANGE = (
    r"\b(?:(?:want|like|love|need|wish|hope|trying) to|wanna|i (?:should|must)) "
    r"(?!know|see|check|find|understand|look|compare|analy|ask|review|(?:run|do|use|get|have) (?:my|the|an?) )"
)
_ONE_FIGURE = r"\b(?:average|avg|mean|median|total|how many|highest|lowest|most|least|max\w*|min(?:imum)?|deviation)\b"
_A_RATE = r"\b(?:per|a|each|every) week\b|\b(?:slope|correlat\w+)\b"


def as_skill(request: Request, *, is_plain: bool = False) -> Request | None:
    """Costs a model call only if some playbook shares words with the message."""
    if request.state or request.need not in (*_OF_ONESELF, *_PERHAPS):
        return None
    plain = normalise(request.text)
    if request.need == Need.ADVICE and re.search(_WANTS_TO_CHANGE, plain):
        return None
    offered = shelf.called_for(request.participant, request.text)
    if (is_plain or request.need == Need.DATA) and re.search(f"{_ONE_FIGURE}|{_A_RATE}", plain):
        offered = [entry for entry in offered if entry.is_own_text]
    elif request.need in _PERHAPS and not _may_call_for_one(plain, request.need):
        offered = [entry for entry in offered if plain.rstrip(".!") == normalise(entry.playbook.title)]
    chosen = skills.choose(request, offered) if offered else None
    return replace(request, need=Need.SKILL, state={"skill": chosen.slug}) if chosen else None


def _may_call_for_one(plain: str, need: Need) -> bool:
    is_ordered = re.search(r"\b(?:playbook|skill)\b", plain) or re.match(r"(?:please )?(?:run|do|analy[sz]e)\b", plain)
    return bool(is_ordered or (need not in (Need.TASK, Need.PAGE) and re.search(r"\b(?:i|my|me)\b", plain)))
