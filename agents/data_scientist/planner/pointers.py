"""Puts the period that a remark names in the place of "those days" or "that month" in the question."""

import re

from agents.data_scientist.planner.pieces import Piece

_POINTER = re.compile(
    r"\b(?:(?:over|during|in|on|for|across|at) )?(?:(?:that|those|these) (?:same |whole |\d+ )?"
    r"(?P<grain>days|nights|dates|weeks|months|day|weekend|week|month|year|period|time|stretch)\b"
    r"|(?:back )?then(?=\W*$))"
)
_FROM_THEN = re.compile(
    r"\b(?:(?:counting|starting) )?(?:since|from) (?:then|(?:that|this) (?:day|date|point|time|moment))\b"
    r"(?: on(?:wards?)?\b| (?:to|until|till) (?:now|today))?|\b(?:ever )?since(?=\W*$)"
)
# With these, the remark is of some days in its period, and nothing says which.
_SOME_DAYS = r"some|few|several|most|twice|times|often|days|nights|evenings|mornings|every|whenever|when"


def fills_its_period(told: Piece) -> bool:
    """Whether a remark is of every day from one date to another."""
    if len(told.periods) != 1 or told.quantities:
        return False
    found = told.periods[0]
    before = told.words[: found.start]
    is_spanned = found.period.grain == "days" or re.search(r"\b(?:all|whole|throughout)(?: of)? $", before)
    return bool(is_spanned) and not re.search(rf"\b(?:{_SOME_DAYS})\b", before + told.words[found.end :])


def with_period_of(told: Piece, words: str) -> str:
    """`words` are unchanged unless they point back to just the period that `told` names."""
    onwards = _FROM_THEN.search(words)
    if onwards and len(told.periods) == 1 and told.periods[0].period.start:
        found = told.periods[0]
        return f"{words[: onwards.start()]}since {told.words[found.start : found.end]}{words[onwards.end() :]}"
    pointer = _POINTER.search(words)
    if not pointer or len(told.periods) != 1 or told.quantities:
        return words
    found, grain = told.periods[0], pointer["grain"]
    before = told.words[: found.start]
    if re.search(rf"\b(?:{_SOME_DAYS})\b", before + told.words[found.end :]):
        return words
    if grain == "day" and not found.period.is_one_day:
        return words
    if grain in ("weekend", "week", "month", "year") and found.period.grain != grain:
        return words
    return words[: pointer.start()] + words_of_period(told) + words[pointer.end() :]


def words_of_period(told: Piece) -> str:
    found = told.periods[0]
    named = ("between " if told.words[: found.start].endswith("between ") else "") + told.words[found.start : found.end]
    # A year alone is read as a period only after a preposition.
    return f"in {named}" if named.isdigit() else named
