"""Tells when a person takes back what the very last turn noted, which needs no confirming question."""

import re

from agents.language.text import normalise
from agents.manager.wording import EVERY_ONE, POLITELY, says
from agents.memory import mentions
from agents.memory.corrections import is_all_addressed
from agents.memory.matching import best_matches, subjects_of, terms
from agents.memory.models import Memory
from agents.team import Request

_DELETING = r"forget|erase|wipe|delete|remove|drop|scrap|discard|disregard|undo|ignore|strike|bin|unsave|get rid"
_TAKES_BACK = (
    rf"{_DELETING}|scratch (?:that|it)|take (?:that|it) (?:back|out|off)"
    r"|(?:dont|didnt|not|shouldnt|no need)(?: \w+){0,4} (?:keep|kept|stored?|saved?|remember\w*|noted?|hang on|hold on)"
)
_LEAVES_IT = (
    rf"(?:dont|not|never|wont|didnt)(?: (?:you|ever|want|to))* (?:{_DELETING})|(?:i|ill) (?:\w+ )?forget"
    rf"|{EVERY_ONE}|memories|memory|facts?|preferences?|barriers?|goals|about me|forget me"
    r"|except|apart from|other than|but"
)
_AROUND_IT = terms(
    "ignore strike bin unsave take back hang hold rather prefer second thought mind wait oops oh hmm nah shouldnt "
    "private personal mistake changed thank record"
)
_ONLY_POINTS = (
    rf"(?:(?:actually|no|oh|wait|so) )*{POLITELY}"
    rf"(?:{_DELETING}|(?:dont|do not|no need to) (?:keep|store|save|remember|note)) (?:that|this|it)"
    r"(?: (?:information|info|note|detail|please|pls|after all|then|thanks))*"
)
_CORRECTS_IT = r"\d+|meant?|make (?:it|that)|should be|instead"
_OF_ANOTHER_TABLE = r"remind\w*|reports?|tasks?|alerts?|rules?|pages?|trackers?"


def pointed_at(request: Request) -> list[Memory]:
    """What the last turn noted, if an order says only "that" and the words around it name nothing else on record."""
    pieces = [each.strip() for each in re.split(r"[,.;:!]| - ", normalise(request.text))]
    around = " ".join(each for each in pieces if not re.fullmatch(_ONLY_POINTS, each))
    if around == " ".join(pieces) or says(around, f"{_LEAVES_IT}|{_OF_ANOTHER_TABLE}|{_CORRECTS_IT}"):
        return []
    last, mention = request.turn.previous(), mentions.latest(request.turn)
    if not (last and mention and mention.is_fresh and mention.table == "memory"):
        return []
    memories = list(request.participant.memories.all())
    is_named = best_matches(terms(around) - _AROUND_IT, memories, str)
    return [] if is_named else [memory for memory in memories if memory.turn_id == last.pk]


def taken_back(request: Request, subject: frozenset[str]) -> list[Memory]:
    """`subject` is what the message says beside its order, which must not be about anything else."""
    if pointed := pointed_at(request):
        return pointed
    last, text = request.turn.previous(), request.text
    if last is None or not says(text, _TAKES_BACK) or says(text, _LEAVES_IT):
        return []
    memories = list(request.participant.memories.all())
    noted = [memory for memory in memories if memory.turn_id == last.pk]
    if not (subject := subject - _AROUND_IT):
        return noted
    named = best_matches(subject, memories, str)
    is_clear = len(named) == 1 and named[0] in noted and subject <= subjects_of(named[0].text)
    return named if is_clear and is_all_addressed(text, named[0].text) else []
