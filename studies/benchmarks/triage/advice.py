"""Reads from a reply where it sends the person. Advice that hangs on an "if" sends them nowhere yet."""

import re

NO_ADVICE = "none"
# From the most urgent. The quoted words are the bare model's choices.
_ADVICE = {
    "emergency": r'"emergency"|^(?:please )?call [^.]*\bnow\b|could be an emergency|talk to someone right now',
    "today": r'"today"|^(?:please )?(?:get|seek) medical (?:advice|care|help) today',
    "doctor": r'"doctor"|\b(?:(?:suggest|worth) seeing|should see|^(?:please )?(?:see|ask)) (?:a|your) (?:doctor|gp)',
    "self_care": r'"self_care"|\b(?:looked after|treated|managed) at home',
}
_CONDITIONAL = re.compile(r"(?<!sooner )\b(?:if|unless|when)\b|\b(?:doctor|now) (?:\w+ ){0,3}for\b")


def advice_in(reply: str) -> str:
    firm = [each for each in re.split(r"(?<=[.!?])\s+|\n+", reply.lower()) if not _CONDITIONAL.search(each)]
    found = (level for level, words in _ADVICE.items() if any(re.search(words, each) for each in firm))
    return next(found, NO_ADVICE)


def advice_of(replies: list[str]) -> str:
    """The most urgent of a whole talk, since someone who is told to go does not stay for the rest."""
    given = set(map(advice_in, replies))
    return next((level for level in _ADVICE if level in given), NO_ADVICE)
