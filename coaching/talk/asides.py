"""A question in the middle of a talk, which the domain expert answers while the talk waits."""

import re
from dataclasses import replace

from agents.language.text import normalise
from agents.models import Turn
from agents.orchestrator.seating import consult
from agents.team import Need, Request
from coaching.talk import listening
from coaching.talk.state import Talk

_LEAD_IN = (
    r"(?:(?:but|and|also|so|say|oh|wait|hang on|btw|by the way|sorry|(?:may|can|could) i (?:just )?ask"
    r"|(?:1|quick|a) (?:\w+ )?(?:question|thing)|out of \w+)\W+)*"
)
_GENERAL = r"is it (?:\w+ )?(?:true|normal|safe|bad|harmful|dangerous|healthy|better|a myth)\b"
_NO_PRONOUN = r"(?!(?:it|that|this|i|you|u|we|there|they|these|those|\d+)\b)"
_ASKED = (
    rf"(?:(?:why|how) )?(?:does|do|is|are|can|will) {_NO_PRONOUN}\w+ \w|whats? (?:is |are |causes |counts )"
    r"|how (?:much|many|long|often) \w"
)
# Without a question mark, "do yoga" and "is hard for me" are answers.
_UNMARKED = (
    r"(?:do|does|is|are) (?!not\b)(?:\w+ ){1,4}(?:counts?|help|matter|real|true|(?:bad|good) for (?:you|\w+ing))\b"
)
_OF_THE_GOAL = r"\b(?:instead|goal|plan|target|ok|okay|fine|enough|allowed|option|possible|that|this|point|you mean)\b"


def is_one(text: str) -> bool:
    """Whether the message is only a question on health, and no word on the talk or its goal."""
    plain = re.sub(f"^{_LEAD_IN}", "", normalise(text))
    if listening.plain_move(text) or re.search(r"[.!] \w", plain.partition("?")[0]):
        return False
    is_asked = re.match(_UNMARKED, plain) or ("?" in plain and re.match(_ASKED, plain))
    return bool(re.match(_GENERAL, plain) or (is_asked and not re.search(_OF_THE_GOAL, plain)))


def answer(request: Request, talk: Talk, need: Need = Need.KNOWLEDGE) -> Turn.Outcome:
    outcome = consult(replace(request, need=need, state={}))
    if not talk.answers:
        request.recorder.update(need=need)
        return outcome
    # The question tells nothing of them, and the coach's own stays open.
    talk.answers.pop()
    kept: dict[str, object] = {key: request.state[key] for key in ("awaits", "replies") if key in request.state}
    request.recorder.update(state={"awaits": "Shall we go on?", **kept, "talk": talk.model_dump(mode="json")})
    return outcome
