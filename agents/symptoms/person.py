"""Whom a history is about, and what is already known of them."""

import re

from agents.language.text import normalise
from agents.library.search import find_document
from agents.memory.recall import remembered
from agents.symptoms.durations import age_in
from agents.symptoms.history import ADULT, History
from agents.symptoms.mentions import signs_in
from agents.symptoms.tables import CONDITIONS, SIGNS
from participants.models import Participant

_OTHERS = {
    "female": r"daughter|wife|girlfriend|mum|mom|mother|sister|gran\w*(?:ma|mother|daughter)|nan|aunt|niece|girl|shes?",
    "male": r"son|husband|boyfriend|dad|father|brother|grand?(?:pa|d?ad|father|son)|uncle|nephew|boy|hes?",
    "": r"child|kid|baby|toddler|infant|newborn|teen\w*|partner|friend|\w+mate|colleague|neighbou?r|family|old|they",
}
_OWN_SEX = {"female": r"female|woman|\d\d ?f", "male": r"male|man|\d\d ?m"}
# A whole sentence that gives an age, and at most a sex with it.
_INTRODUCTION = re.compile(
    r"(?:(?:hi|hello|hey|i|im|am|he|hes|she|shes|is|a|an|and|aged?|years?|yrs?|old|yo|y/o|(?:fe)?male|(?:wo)?man|guy|lady"
    r"|[mf]|\d\d(?:[mf]|yo)?)(?:,? |$))+"
)


def without_introduction(text: str) -> str:
    """Without a sentence such as "I am 72 and female". A child's age stays, since it changes what is dangerous."""

    def introduces(sentence: str) -> bool:
        plain = normalise(sentence).rstrip(".!")
        return bool(_INTRODUCTION.fullmatch(plain)) and (age_in(sentence) or 0) >= ADULT

    parts = re.split(r"(?<=[.!?])\s+", text)
    kept = [each for each in parts if not introduces(each)]
    return " ".join(kept) if 0 < len(kept) < len(parts) else text


def mentions_another(text: str) -> bool:
    return bool(re.search(rf"\b(?:{'|'.join(_OTHERS.values())})s?\b", normalise(text)))


def mentions_self(text: str) -> bool:
    return bool(re.search(r"\b(?:i|im|ive|me)\b", normalise(text)))


def describe(history: History, text: str, participant: Participant) -> None:
    """The profile and the memories count only where the history is the participant's own."""
    is_own = history.who == "me"
    words = {sex: each if is_own else f"{each}|{_OTHERS[sex]}" for sex, each in _OWN_SEX.items()}
    history.sex = next((sex for sex, each in words.items() if re.search(rf"\b(?:{each})\b", normalise(text))), "")
    history.age = age_in(text)
    if not is_own:
        return
    if history.age is None:
        history.age = participant.age
    if participant.sex in _OWN_SEX:
        history.sex = participant.sex
    records = own_records(participant)
    history.known = _conditions_in(normalise(". ".join(records)))
    for record in records:
        history.learn({key: True for key, is_so in signs_in(record).items() if is_so and _lasts(key)})


def own_records(participant: Participant) -> list[str]:
    facts = [fact for fact in remembered(participant, ["fact"]) if not mentions_another(fact)]
    return [*filter(None, (participant.conditions, participant.medicines)), *facts]


def _conditions_in(text: str) -> list[str]:
    entries = ((key, find_document(key)) for key in CONDITIONS)
    names = {key: map(normalise, (entry.title, *entry.also)) for key, entry in entries if entry}
    return [key for key in names if any(re.search(rf"(?<!no )\b{re.escape(name)}s?\b", text) for name in names[key])]


def _lasts(key: str) -> bool:
    return SIGNS[key].group == "background" or key in ("snoring", "heavy_periods")
