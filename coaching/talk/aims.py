"""Tells a goal that a person names from a figure or a wish that they only tell of."""

import re
from datetime import date

from agents.language.text import normalise
from agents.memory.statements import clauses_of
from coaching.goals.proposing import STEPS, WEIGHT
from coaching.goals.reading import Wish, read_wish
from coaching.talk.limits import minutes_to_spare
from participants.models import Participant

INTENDS = r"\b(?:want|aim|goal|like to|i could|i can|ill|lets|how about|what about)\b"
_MEANS_TO = rf"{INTENDS}|\b(?:need|wanna|will|would|should|must|plan|hope|am|have to|intend|wish|think)\b"
_HAPPENED = (
    r"\b(?:(?:i|ive|i have|we) (?:\w+ly |just |only )?(?:\w{2,}[^e\W]ed|needed|put on|took|had|was|went|did"
    r"|got(?! to)|lost"
    r"|fell|woke|ate|slept)|used to|ago|yesterday|last (?:\w+day|night|week|month|year))\b"
)
_STILL_MEANT = rf"{INTENDS}|\b(?:need|wanna|should|must|plan|hope|decided|promised|got to|target)\b"
_VICES = (
    r"\b(?:smok\w+|cig\w*|vap\w+|alcohol|beers?|pints?|wine|coffees?|takeaways?|junk|sweets|scroll\w*|coke|cola|sodas?"
    r"|fizzy|energy drinks?|crisps|biscuits|chocolate)\b"
)
_CURBS = (
    r"\b(?:no|not|stop|avoid|quit|without|free|skip|less|fewer|only|under|most|max|limit|instead|swap|just|1)\b"
    r"|^cut\b"
)
_ACTION = (
    r"(?:no|avoid|stop|quit|skip|limit|cut|swap|only|eat|drink|have|take|do|go|get|put|turn|switch|leave|keep|make"
    r"|cook|pack|bring|read|write|journal|meditate|stretch|floss|brush|practi[sc]e|play|call|phone|spend|stand|sit"
    r"|breathe|pray|draw|paint|knit|study|tidy|listen|use|wear|weigh|log|plan|prepare|wind|fill|add|climb|stay"
    r"|\d+ min\w* (?:of )?(?!a\b|is\b)\w+|\w{3,}ing)\b"
)
# A wish for a state, or a remark, and nothing that can be ticked off.
_VAGUE = (
    r"^(?:be|being|feel\w*|find|become|seem|it|its|things?|there|the|my|this|that)\b"
    r"|\b(?:(?:some|any|every|no)thing|(?:kind|sort) of|kinda|ways? to|somehow|would|should|wish|want|really|maybe"
    r"|is|are|was|were|better|healthier|happier|calmer)\b"
)
_MOST_WORDS = 12
# Fewer are steps of advice, and none on foot.
_FEWEST_STEPS = 20


def aim_in(text: str, participant: Participant, today: date) -> Wish | None:
    """None unless they mean to do it, and it is a figure or an action."""
    meant = (each.text for each in clauses_of(text) if not (minutes_to_spare([each.text]) or _has_happened(each.text)))
    wish = read_wish(". ".join(meant), participant, today)
    if wish is None or (wish.subject.habit and not _is_an_action(wish.subject.habit, text)):
        return None
    if wish.subject == STEPS and wish.target is not None and wish.target < _FEWEST_STEPS:
        return None
    # The coach plans no gain, so such a figure is the weight that they want to be rid of.
    return None if wish.subject == WEIGHT and (wish.change or 0) > 0 else wish


def _has_happened(clause: str) -> bool:
    plain = normalise(clause)
    return bool(re.search(_HAPPENED, plain)) and not re.search(_STILL_MEANT, plain)


def _is_an_action(habit: str, text: str) -> bool:
    """Whether the words are something that they mean to do, and not what they do now and want to change."""
    habit, plain = habit.lower(), normalise(text)
    first = habit.split()[0]
    is_a_verb = re.match(_ACTION, habit) or re.search(rf"\b(?:to|ill|will|could|help me) {re.escape(first)}\b", plain)
    if not is_a_verb or re.search(_VAGUE, habit) or len(habit.split()) > _MOST_WORDS:
        return False
    if re.search(_VICES, habit) and not re.search(_CURBS, habit):
        return False
    sentences = [each for each in re.split(r"[.!?;] ", plain) if first in each]
    # "Sitting all day" and "I'm teaching on Monday" tell how things are, unless that is all they say or they mean to.
    is_alone = plain.startswith(first) and len(clauses_of(text)) == 1
    if first.endswith("ing") and first != "bring" and not is_alone:
        return any(re.search(rf"{_STILL_MEANT}|\b(?:start|try|keep|help|maybe|thinking)\b", each) for each in sentences)
    return not all(re.match(r"i ", each) and not re.search(_MEANS_TO, each.split(",")[0]) for each in sentences)
