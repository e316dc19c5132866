"""Cuts a message into its clauses, and finds what each of them names."""

import re
from dataclasses import dataclass

from agents.data_scientist.planner.own_names import find_own_names
from agents.data_scientist.planner.vocabulary import EVERYDAY
from agents.data_scientist.rows import Records
from agents.language.names import ActivityName, Name, find_activities, find_names
from agents.language.period_phrases import Clock
from agents.language.periods import FoundPeriod, find_periods
from agents.language.quantities import Quantity, find_quantities
from agents.language.text import Inexpressible, Text

_ASKING = r"(?:how (?:many|much|far|long|often|did|was|about)|whats|what (?:was|is|did|were|about)|(?:can|could) you)\b"
# Some speakers leave the question word where its answer would stand: "my pulse is how much?"
_LEAVE_IT_OPEN = "and but so is was are were by for of ran slept burned took weighed"
_NOT_IN_PLACE = "".join(rf"(?<!\b{word})" for word in _LEAVE_IT_OPEN.split())
_BREAK = re.compile(
    r"((?:[.!?;:,]+|\)[.!?,]*)(?: |$)|(?<!\d) - | ?\("
    r"| (?=(?:and|but) (?:i|im|ive|it|we|my \w+ (?:is|says|wants|asked))\b|so (?:that )?i can\b)"
    r"| (?=(?:because|cos|coz|cause) (?:\w+ ){1,4}(?:ask|want|need|curious|wonder))"
    rf"|{_NOT_IN_PLACE} (?=(?:(?:and|but|so) )?{_ASKING}))"
)


@dataclass(frozen=True)
class Piece:
    words: str
    # The punctuation and space that follow it.
    end: str
    names: list[Name]
    activities: list[ActivityName]
    periods: list[FoundPeriod]
    quantities: list[Quantity]
    unknown: list[str]
    # Whether it names a period that cannot be read, or not without the rest of the message.
    has_unread_period: bool

    @property
    def has_subject(self) -> bool:
        return bool(self.names or self.activities)

    @property
    def has_data(self) -> bool:
        return bool(self.has_subject or self.periods or self.quantities or self.has_unread_period)

    def says(self, pattern: str) -> bool:
        return bool(re.search(rf"(?<!\w)(?:{pattern})(?!\w)", self.words))


def cut(plain: str) -> list[tuple[str, str]]:
    """Each clause and what follows it. Joined, they are the message again."""
    parts = [*_BREAK.split(plain), ""]
    return [(words, end) for words, end in zip(parts[::2], parts[1::2], strict=True) if words or end]


def read_piece(words: str, end: str, records: Records) -> Piece:
    text = Text(words)
    own = find_own_names(text, records)
    try:
        periods, is_unread = find_periods(text, Clock(records.today)), False
    except Inexpressible:
        periods, is_unread = [], True
    names, activities = [*own, *find_names(text)], find_activities(text, records.activities)
    quantities = find_quantities(text)
    unknown = [word for word in re.findall(r"[^\W\d_]+", text.rest) if word not in EVERYDAY]
    return Piece(words, end, names, activities, periods, quantities, unknown, is_unread)
