"""The grammar of a message to the manager: whether it asks, orders, agrees or points at something."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from agents.language.text import normalise
from agents.memory.matching import best_matches, terms
from agents.memory.statements import clauses_of

T = TypeVar("T")

POLITELY = (
    r"(?:(?:please|pls|just|now|then|lets|kindly|go ahead and|(?:can|could|would|will) (?:you|u|we)|you can"
    r"|(?:i want|i need|id like|i would like)(?: you)? to|(?:i|id|i would) prefer (?:that )?you) )*"
)
_ENQUIRY = re.compile(
    r"(?!(?:how|what) about|is (?:it )?possible|any chance|when(?:ever)? (?:i|you|my)\b)(?:whats?|whens?|which"
    r"|whos?|wheres?|hows?|any\w*(?!.* (?:should|must) be )|is"
    r"|are|am|was"
    r"|were|does|did|has|(?:do|have|will) (?:i|we)|(?:do|have) (?:you|u))\b"
    rf"|{POLITELY}(?:list|repeat|confirm|recall|(?:tell|show|remind) me (?:again )?(?:whats?|which|when|who|where"
    r"|everything|all)|remind me (?:of|about) (?:my (?:\w+ )?goals?|what|the plan)|say (?:that|it) again)\b"
)
_YES = (
    r"(?:yes|yeah|yep|yup|y|sure|ok|okay|confirm\w*|correct|right|do it|go ahead|please do|absolutely"
    r"|definitely|im sure)"
)
_NO = r"(?:no|nope|nah|n|dont|do not|never ?mind|wait|stop|keep|leave|neither|none|cancel(?=\W*$))"
_ORDINALS = ("first|1st|1", "second|2nd|2", "third|3rd|3", "fourth|4th|4", "fifth|5th|5")
EVERY_ONE = r"\b(?:all|both|everything|every(?: single)? (?:1|thing|memory|reminder|task))\b"


def says(text: str, pattern: str) -> bool:
    return bool(re.search(rf"\b(?:{pattern})\b", normalise(text)))


def is_enquiry(text: str) -> bool:
    """Whether it only asks to be told something, so that nothing may be changed for it."""
    clauses = [normalise(clause.text) for clause in clauses_of(text)]
    return bool(clauses) and bool(_ENQUIRY.match(clauses[0]) or all(map(_ENQUIRY.match, clauses[1:] or [""])))


def orders(text: str, verbs: str) -> bool:
    """Whether a clause opens with one of the verbs. "Remind me to stop" does not order a stop."""
    # A clause has lost an opening "update", which may as well lead in to a correction.
    openings = [
        *(clause.text for clause in clauses_of(text)),
        *re.findall(r"(?i)^(?:please )?update (?:my|the|it)\b.*", text),
    ]
    return any(re.match(rf"{POLITELY}(?:{verbs})\b", normalise(opening)) for opening in openings)


def agreement(text: str) -> bool | None:
    """None for a message that is neither a yes nor a no. A yes with a reservation is not one."""
    plain = normalise(text)
    if re.match(rf"(?:actually\W+)?{_NO}\b", plain):
        return False
    if re.match(rf"{_YES}\b", plain):
        return not says(text, r"but|except|not|dont|only|keep|wait")
    return None


def picked(text: str, options: Sequence[T], words_of: Callable[[T], str]) -> list[T]:
    """What an answer to "Which one?" points at, if that is clear."""
    plain = normalise(text)
    if re.search(EVERY_ONE, plain):
        return list(options)
    for place, words in [*enumerate(_ORDINALS[: len(options)]), (-1, "last|latter")]:
        if options and re.fullmatch(rf"(?:the |number )?(?:{words})(?: 1)?(?:,? please)?\W*", plain):
            return [options[place]]
    matches = best_matches(terms(text), options, words_of)
    return matches if len(matches) == 1 else []
