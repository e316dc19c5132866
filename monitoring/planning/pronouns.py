"""Says what "it" and "them" stand for in a reminder, which is read long after its message."""

import re

from agents.memory.medicines import medicines_in
from monitoring.planning.clauses import says

_ONLY_POINTS = re.compile(
    r"(?:(?P<verb>(?!(?:my|the|an?) )[a-z]+)(?: (?:on|with|at|to|up|for|about))? )?"
    r"(?P<pronoun>it|them|those|these|that|this|him|her|one|some)"
    r"(?: (?:on|off|in|out|up|down|back|away|again|all|both|too|properly|then))*",
    re.IGNORECASE,
)
_ENDS_A_NAME = (
    r"i|me|my|you|we|he|she|it|they|them|the|an?|this|that|these|those|which|who|and|but|or|so|because|if|when|unless"
    r"|as|than|to|of|for|from|in|on|at|by|with|without|about|after|before|up|out|off|is|are|was|were|has|have|had|do"
    r"|does|did|will|would|can|could|should|must|keeps?|needs?|gets?|go|goes|helps?|says?|said|wants?|gave|gives?|told"
    r"|feels?|hurts?|makes?|put|never|not|always|often|every|each|again|all|too|now|today|enough|much|please|remind"
    r"|[a-z]{3,}(?:ly|ed)"
)
_WORD = rf"(?!(?:{_ENDS_A_NAME})\b)[a-z][a-z0-9-]*\b(?!['’]t)"
# A longer run of words holds a verb that is not listed, so it is no name.
_NAMED = re.compile(rf"\b(?:my|the|our|some|these|those|an?)(?: {_WORD}){{1,3}}(?! {_WORD})", re.IGNORECASE)
_ONLY_A_SETTING = re.compile(r"\b(?:for|in|at|by|from|to|of|after|before|during|over|with) $", re.IGNORECASE)
_A_SUBJECT = re.compile(r"['’]s| (?:is|are|was|were|has|have|keeps?|gets?|feels?|hurts?|says?|said|wants?)\b", re.I)
_PEOPLE = (
    r"doctor|gp|nurse|physio\w*|dentist|coach|trainer|boss|wife|husband|partner|friend|m[ou]m|mother|dad|father"
    r"|sister|brother|son|daughter|gran\w*|aunt|uncle"
)
_NO_THING = (
    r"(?:morning|evening|night|\w*day|week|weekend|month|year|time|while|lot|bit|habit|reminder|nudge|memory|mind)s?$"
)
_THE_BODY = r"(?:knee|hip|shoulder|leg|arm|ankle|wrist|hand|eye|joint|muscle|hamstring|back|neck)s?$"


def without_pronoun(what: str, message: str) -> str:
    """Empty if it only points, and the message does not name just one thing that it could mean."""
    match = _ONLY_POINTS.fullmatch(what)
    if not match:
        return what
    verb, pronoun = (match["verb"] or "").lower(), match["pronoun"].lower()
    meant = {each.lower(): each for each in _things_in(message, verb, pronoun)}
    return _filled(match, *meant.values()) if len(meant) == 1 else ""


def with_answer(what: str, answer: str) -> str:
    """For the answer to what a reminder is of: "take them" and "my drops" make "take my drops"."""
    match = _ONLY_POINTS.fullmatch(what)
    if _ONLY_POINTS.fullmatch(answer):
        return ""
    return _filled(match, answer) if match and _NAMED.fullmatch(answer) else answer


def _filled(match: re.Match[str], name: str) -> str:
    name = re.sub(r"^(?:My|The|Our|Some|These|Those|An?) ", lambda word: word[0].lower(), name)
    return match.string[: match.start("pronoun")] + name + match.string[match.end("pronoun") :]


def _things_in(message: str, verb: str, pronoun: str) -> list[str]:
    named = [each for each in _NAMED.finditer(message) if not says(each[0], _NO_THING)]
    if pronoun in ("him", "her"):
        return [each[0] for each in named if says(each[0], rf"(?:{_PEOPLE})$")]
    if verb == "take":
        # Nothing but a medicine is guessed at, and never one of two.
        doses = [each[0] for each in named if says(each[0], r"(?:tablet|pill|capsule|vitamin|supplement|drop|med)s?$")]
        drugs = [each for each in medicines_in(message) if not any(each in dose for dose in doses)]
        return [] if says(message, r"allerg\w+|stop\w*|instead|off") else [*doses, *drugs]
    named = [each for each in named if not _ONLY_A_SETTING.search(message[: each.start()])]
    if verb in ("", "do", "use", "have", "wear"):
        named = [each for each in named if not (_A_SUBJECT.match(message, each.end()) or says(each[0], _THE_BODY))]
    is_plural = pronoun in ("them", "those", "these")
    return [
        each[0]
        for each in named
        if bool(re.search(r"[^su]s$", each[0])) == is_plural and not says(each[0], rf"{_PEOPLE}")
    ]
