"""Finds the signs that a text tells of or denies."""

import re
from functools import cache

from agents.language.text import normalise
from agents.symptoms.tables import COMPLAINTS, SIGNS

_NO = r"no|not|never|without|nor|neither|denies|(?:do|does|did|have|has|had|is|are|was|ai)nt"
_PAIN = r"pain(?:s|ful)?|ach(?:e|es|ing|y)|hurt(?:s|ing)?|sore(?:ness)?|killing"
# Between a fluid and the blood in it: "diarrhoea that has turned bloody", "phlegm with streaks of blood".
_TURNS = (
    r"that|which|ha[sd]|have|is|are|was|were|been|bec[ao]me|turn\w+|look\w+|looks?|gone|got|now|then|also|very|with"
    r"|contain\w*|mixed|some|a|little|lot|bit|of|streak\w*|specks|traces?|tinged|bright|dark|red|fresh"
    r"|(?:mucus|slime) and"
)
_BLOOD = (
    r"blood(?:y|stained)?\b(?! (?:pressure|sugar|tests?|thinners?|work|stools?|poo|diarr|urine|nose|discharge|awful"
    r"|(?:in|from|on|when) (?!it\b|them\b)))"
)
# What may stand between a "no" and the thing that it denies.
_FILLER = (
    r"a|an|any|the|have|had|having|got|get|getting|feel|feeling|felt|been|being|really|actually|even|much|very|too"
    r"|that|real|other|new|noticed|seem|seems|to|be|signs?|history|of|think|i|im|its|there|theres|is|on|taking|take"
)
_DENIED_BEFORE = re.compile(rf"\b(?:{_NO})(?: (?:{_FILLER}))* $")
_NO_AS_AN_ANSWER = re.compile(rf"\bno (?:i|im|its|the|there|theres)(?: (?:{_FILLER}))* $")
# As in "no nasal congestion". It is too loose to dismiss a danger by.
_DENIED_WITH_ADJECTIVE = re.compile(
    r"\b(?:no|without|denies) (?:(?!(?:i|im|my|its|just|only|and|fever|pain|energy|appetite|sleep|better)\b)\w+ ){1,2}$"
)
_DENIED_LIST = re.compile(rf"\b(?:{_NO}) (?:(?!(?:i|im|my|just|only|and)\b)\w+,? ){{1,12}}$")
_DENIED_AFTER = re.compile(r" (?:(?:has|have|is|are) )?(?:gone|stopped|cleared|went away)\b(?! (?:up|on|worse|down))")
_NOT_NOW = re.compile(r"\b(?:years? ago|last year|used to|as a (?:child|kid)|what if|in case|(?:scared|afraid) of)\b")
_CLAUSE_END = re.compile(r"[.;!?](?!\d)|\b(?:but|although|though|however|except|apart from)\b")
_TEMPERATURE = re.compile(
    r"\b(?:temp\w*|fever)\D{0,20}(?P<after>\d{2,3}(?:\.\d)?)(?! ?(?:\d|hours|days))"
    r"|(?P<before>\d{2,3}(?:\.\d)?) ?(?:°|degrees|[cf]\b|fever|temp)"
)
# The ways to be ill are endless, but the places are few.
_BODY = re.compile(
    r"\b(?:(?:fore)?head|scalp|hair|face|cheek|eye(?:lid|sight)?|vision|ear|hearing|nose|nostril|lip|mouth|tongue|tooth"
    r"|teeth|gum|jaw|throat|voice|neck|shoulder|(?:fore)?arm|armpit|elbow|wrist|hand|palm|finger|thumb"
    r"|(?:finger|toe)?nail|breast|nipple|(?:my|his|her|lower|upper) back|spine|belly|stomach|tummy|abdomen|bowel|stool"
    r"|poo|bladder|urine|groin|penis|vagina|anus|buttock|hip|leg|thigh|knee|shin|calf|calves|ankle|foot|feet|heel|toe"
    r"|skin|mole|joint|muscle)s?\b"
)
FEVER, HIGH_FEVER = 38.0, 39.5
OF_THE_MIND = ("low_mood", "worry")


def signs_in(text: str) -> dict[str, bool]:
    """True for a sign that is told of, and False for one that is only denied."""
    found: dict[str, bool] = {}
    plain = normalise(text.replace("\n", ". "))
    for clause in _CLAUSE_END.split(plain):
        for key, sign in SIGNS.items():
            if not (sign.words or sign.hurts) or (sign.group == "danger" and _NOT_NOW.search(clause)):
                continue
            if matches := list(_pattern(key, may_deny=False).finditer(clause)):
                found[key] = found.get(key, False) or not all(_is_denied(clause, match, key) for match in matches)
            elif _pattern(key, may_deny=True).search(clause):
                found.setdefault(key, False)
    if celsius := _temperature(plain):
        found |= {"fever": celsius >= FEVER, "high_fever": celsius >= HIGH_FEVER}
    return found


@cache
def _pattern(key: str, *, may_deny: bool) -> re.Pattern[str]:
    """With `may_deny`, it also matches across a denial, as in "my neck is not stiff"."""
    sign = SIGNS[key]
    forms = [sign.words] if sign.words else []
    if sign.hurts:
        part = f"(?:{sign.hurts})"
        whose = "(?:my|his|her|their|left|right|lower|upper|both)"
        forms += [f"{part} ~ (?:{_PAIN})", f"(?:{_PAIN})(?: {whose})* {part}"]
        forms += [f"(?:{_PAIN}) ~ (?:in|on|at|across|under|around) ~ {part}"]
        forms += [f"(?:{_PAIN}) (?:in|on) the \\w+ (?:\\w+ )?(?:side )?of {whose} {part}"]
    if sign.bleeds:
        forms += [f"(?:{sign.bleeds}) (?:(?:{_TURNS}) ){{0,5}}{_BLOOD}"]
        forms += [f"(?:{sign.bleeds}),? (?:(?!(?:{_NO})\\b)\\w+,? ){{0,7}}blood in (?:it|them)"]
    stops = "and|or|with" if may_deny else f"and|or|with|{_NO}"
    gap = rf" (?:(?!(?:{stops})\b)\w+ ){{0,3}}"
    return re.compile(rf"\b(?:{'|'.join(forms).replace(' ~ ', gap)})\b")


def _is_denied(clause: str, match: re.Match[str], key: str) -> bool:
    before, after = clause[: match.start()], clause[match.end() :]
    if _DENIED_AFTER.match(after) or re.search(r"\bnon $", before):
        return True
    if _DENIED_BEFORE.search(before):
        return not _NO_AS_AN_ANSWER.search(before)
    if SIGNS[key].group != "danger" and _DENIED_WITH_ADJECTIVE.search(before):
        return not re.search(r"\bno (?:the|there|theres|it|he|she|hes|shes|they)\b", before)
    # "No fever, cough or rash" denies all three, and "no fever, bad cough" only the first.
    ends_list = re.search(r"\bn?or (?:an? |any )?$", before)
    is_within_list = before.endswith(", ") and re.match(r"(?:,[\w ]+)*,? n?or\b", after)
    return bool((ends_list or is_within_list) and _DENIED_LIST.search(before))


def _temperature(plain: str) -> float | None:
    """The highest body temperature that is stated, in °C."""
    stated = [float(match["after"] or match["before"]) for match in _TEMPERATURE.finditer(plain)]
    in_celsius = (round((value - 32) / 1.8, 1) if value > 90 else value for value in stated)
    return max((value for value in in_celsius if 35 <= value <= 43), default=None)


def complaints_in(text: str) -> set[str]:
    """Those that the tables know, and that the text does not deny."""
    return {key for key, is_so in signs_in(text).items() if is_so and key in COMPLAINTS}


def is_bodily(text: str) -> bool:
    """Whether it names a part of the body, or a complaint that is not of the mind."""
    return bool(complaints_in(text).difference(OF_THE_MIND, ("poor_sleep",)) or _BODY.search(normalise(text)))
