"""Reads a correction of a medicine, after which the wrong one must not stay on record unnoticed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import DamerauLevenshtein

from agents.expert.cautions import MEDICINES
from agents.language.text import normalise
from agents.memory.models import Memory

_BY_ITS_ENDING = (
    r"[a-z]{2,}(?:profen|fenac|statin|pril|sartan|olol|dipine|azole|cillin|mycin|cycline|floxacin|azepam|oxetine|opram"
    r"|triptyline|apine|glutide|gliflozin|gliptin|xaban|semide|thiazide|isolone|nisone|irizine|tadine|triptan|formin)"
)
_A_NAME = re.compile("|".join([_BY_ITS_ENDING, *MEDICINES.values()]))
_A_CLASS = r"tablets?|pills?|meds?|medicines?|medications?|drugs?|prescriptions?|statins?|inhalers?|insulin"
_IS_TAKEN = rf"\b(?:take|taking|prescribed|(?:im|i am|me) on|{_A_CLASS}|mg)\b"
_NOT_TAKEN = r"\b(?:allerg\w+|intoleran\w+|react\w+|not|no|dont|cant|cannot|never|stopped|used to|avoid|gave|gives)\b"
_OF_ANOTHER = r"\b(?:wife|husband|partner|m[ou]m|mother|dad|father|son|daughter|he|she|dog|cat)s?\b"
_REJECTS = re.compile(
    r"\b(?:not|isnt|wasnt|instead of|rather than|(?:switched|changed|moved|swapped|replaced)(?: me)?(?: from| off)?"
    r"|from(?= \w+ to\b)|to \w+ from)(?: (?:on|taking|the|my))* (?=([a-z]{4,})\b)"
)
# All that a message may say beside the two names, if one is to take the other's place unasked.
_ONLY_CORRECTS = re.compile(
    rf"{_A_CLASS}|i|im|ive|am|it|its|that|thats|is|was|isnt|wasnt|the|a|my|me|you|u|1|name|called|take|taking|on|not|no"
    r"|but|and|instead|of|rather|than|told|gave|said|got|meant|mean|wrong|mistake|made|bad|mixed|up|sorry|oops|actually"
    r"|really|correction|wait|oh|please|earlier|before|now|switched|changed|moved|swapped|replaced|from|to|for|with"
    r"|doctor|gp|has|have|remember|note|fix|correct|update|thanks"
)
_LONG_NAME = 7


@dataclass(frozen=True)
class Mixup:
    """The memories that hold a medicine which the person has just called wrong."""

    holders: list[Memory]
    wrong: str
    # What each should say. Empty where only the person can tell.
    texts: list[str]


def medicines_in(text: str) -> list[str]:
    """Names, as they were typed."""
    return [word for word in re.findall(r"[^\W\d]{4,}", text) if _is_a_name(word.lower())]


def _is_a_name(word: str) -> bool:
    return bool(_A_NAME.fullmatch(word)) and (word == "insulin" or not re.fullmatch(_A_CLASS, word))


def mixup_in(message: str, memories: Sequence[Memory]) -> Mixup | None:
    plain = normalise(message)
    if re.search(_OF_ANOTHER, plain):
        return None
    for rejected in _REJECTS.finditer(plain):
        said = rejected[1]
        held = {each: name for each in memories if (name := _taken_in(each.text, said))}
        if held:
            right = _named_instead(message, said)
            # A dose belongs to the old medicine, and may be a dangerous one of the new.
            is_clear = right and not any(re.search(r"\d", normalise(each.text)) for each in held)
            texts = [re.sub(rf"(?i)\b{name}\b", right, each.text) for each, name in held.items()]
            return Mixup(list(held), next(iter(held.values())), texts if is_clear else [])
    return None


def _taken_in(text: str, said: str) -> str:
    """The memory's own spelling of the medicine, if it says that they take it."""
    plain = normalise(text)
    if re.search(f"{_NOT_TAKEN}|{_OF_ANOTHER}", plain) or not re.search(_IS_TAKEN, plain):
        return ""
    words = re.findall(r"[a-z]+", plain)
    if said in words:
        is_what_is_taken = re.search(rf"\b(?:take|taking|(?:im|i am) on) {said}(?:$|,| and\b| for\b| \d)", plain)
        return said if _is_a_name(said) or is_what_is_taken else ""
    near = (word for word in words if len(word) >= _LONG_NAME and DamerauLevenshtein.distance(word, said) == 1)
    return next(filter(_is_a_name, near), "")


def _named_instead(message: str, wrong: str) -> str:
    others = [
        word
        for word in re.findall(r"\w+", re.sub(r"['’]", "", message))
        if word.lower() != wrong and not _ONLY_CORRECTS.fullmatch(normalise(word))
    ]
    is_in_doubt = re.search(r"\?|\bnot\b.*\bnot\b|\b(?:changed|switched|moved) me (?!from|off)", message.lower())
    return others[0] if len(others) == 1 and _is_a_name(others[0].lower()) and not is_in_doubt else ""
