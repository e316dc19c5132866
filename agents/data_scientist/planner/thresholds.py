"""Reads each number of a question as a threshold on the thing that stands beside it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from agents.data_scientist.measures import Measure, shown_unit
from agents.data_scientist.plan import Comparator, Condition
from agents.data_scientist.planner.scan import Scan
from agents.language.quantities import Quantity
from agents.language.text import Inexpressible, Text
from ingestion.units import can_convert, convert

_LARGER = r"(?:more|greater|higher|longer|bigger|larger|later|f[au]rther|faster)"
_SMALLER = r"(?:less|fewer|lower|shorter|smaller|earlier|slower)"
_BEFORE: tuple[tuple[str, Comparator], ...] = (
    (rf"{_LARGER} than or equal to|equal to or {_LARGER} than|not? {_SMALLER} than|at least|minimum(?: of)?|>=", ">="),
    (rf"{_SMALLER} than or equal to|equal to or {_SMALLER} than|not? {_LARGER} than|at most|up to|by|<=", "<="),
    (rf"{_LARGER}(?: \w+)? than|over|above|exceed\w*|surpass\w*|beyond|past|after|beat|broke|topped|>", ">"),
    (rf"{_SMALLER}(?: \w+)? than|under|below|before|sub|<", "<"),
    (r"exactly|equal to", "="),
)
_AFTER: tuple[tuple[str, Comparator], ...] = (
    (rf"or (?:{_LARGER}|above|over)|and (?:above|over|up)|plus|minimum", ">="),
    (rf"or (?:{_SMALLER}|below|under)|and (?:below|under)", "<="),
)
NEGATION = (
    r"\b(?:not|didnt|dont|doesnt|havent|wasnt|never|miss\w*|fail\w*|skip\w*|without|no|non"
    r"|exclud\w+|except|ignor\w+|leav\w+ out)\b"
)
# What may stand between a number and the name that follows it: "7 hours or more of my deep sleep".
_JOINS = re.compile(r"\+? ?(?:or \w+ |plus )?(?:(?:of|in) )?(?:my |total )?")
_REACHES = r"hits?|hitting|reach\w*|g[eo]t|getting|did|do|done|ma[dk]e|manage\w*|crack\w*|of|was|were|is|at|with|to"
_STRAY_NUMBER = "I could not tell what the number in your question refers to."
# What a number beside an activity can be about, told apart by its unit.
WORKOUT_THRESHOLDS = ("distance", "duration", "energy", "average_heart_rate", "speed", "start_time")


@dataclass(frozen=True)
class Candidate:
    """Something that a number could be a threshold on, and where the question names it."""

    start: int
    end: int
    measures: tuple[Measure, ...]


@dataclass(frozen=True)
class Threshold:
    start: int
    on: Candidate
    condition: Condition


def read_thresholds(
    scan: Scan, named: list[Candidate], unnamed: list[Measure], units: str, earlier: Sequence[Condition] = ()
) -> list[Threshold]:
    """`unnamed` are measures that a number may imply by its unit, where the question names none that fits.

    A follow-up that only gives a new number keeps the comparator of its `earlier` condition.
    """
    found = []
    waiting = list(scan.quantities)
    while waiting:
        quantity, upper = waiting.pop(0), None
        if waiting and _is_a_band(scan.text, quantity, waiting[0]):
            upper = waiting.pop(0)
            quantity = replace(quantity, unit=quantity.unit or upper.unit, end=upper.end)
            if upper.is_k and quantity.value * 1000 < upper.value:
                quantity = replace(quantity, value=quantity.value * 1000, is_k=True)
        on, measure = _target(scan.text, quantity, named, unnamed)
        value, written = _stored(quantity, measure, units)
        clause = re.split(r"[,;]|\b(?:and|but|days|nights|when)\b", scan.text.whole[: quantity.start])[-1]
        comparator = "between" if upper else _said_comparator(scan.text, quantity, on)
        condition = Condition(
            measure=measure,
            comparator=comparator or _implied_comparator(scan.text, quantity, on, measure, earlier),
            value=value,
            upper=_stored(upper, measure, units)[0] if upper else None,
            written_unit=written,
            negated=bool(re.search(rf"{NEGATION}(?! \w+ than $)", clause)),
        )
        found.append(Threshold(quantity.start, on, condition))
    return found


def _is_a_band(text: Text, low: Quantity, high: Quantity) -> bool:
    link = text.whole[low.end : high.start].strip()
    return link in ("to", "-") or (link == "and" and text.whole[: low.start].endswith("between "))


def _target(
    text: Text, quantity: Quantity, named: list[Candidate], unnamed: list[Measure]
) -> tuple[Candidate, Measure]:
    after = [each for each in named if each.start >= quantity.end]
    adjacent = [each for each in after[:1] if _JOINS.fullmatch(text.whole[quantity.end : each.start])]
    before = [each for each in reversed(named) if each.end <= quantity.start]
    implied = [Candidate(quantity.start, quantity.end, (measure,)) for measure in unnamed]
    for candidate in (*adjacent, *before, *after, *implied):
        for measure in candidate.measures:
            if _fits(quantity, measure) and (candidate not in implied or _implies(quantity, measure, unnamed)):
                return candidate, measure
    raise Inexpressible(_STRAY_NUMBER)


def _fits(quantity: Quantity, measure: Measure) -> bool:
    if quantity.unit in ("", "units"):
        return measure.field not in ("count", "pace") and (not quantity.is_k or measure.unit in ("count", "m", "kcal"))
    if "ms" in (quantity.unit, measure.unit):
        return quantity.unit == measure.unit
    return can_convert(quantity.unit, measure.unit) or (quantity.unit, measure.unit) == ("m", "min")


def _implies(quantity: Quantity, measure: Measure, unnamed: list[Measure]) -> bool:
    if quantity.unit:
        return True
    return quantity.value >= 1000 if measure.metric == "steps" else measure is unnamed[0]


def _stored(quantity: Quantity, measure: Measure, units: str) -> tuple[float, str]:
    """The value in the stored unit, and the unit that it was written in."""
    value, unit = quantity.value, quantity.unit
    if measure.unit == "clock":
        minutes = value if unit == "clock" else value * 60
        if measure.metric == "bed_time":
            # Nobody who is "in bed by 11" means the morning.
            minutes += 720 if 420 <= minutes < 780 and (unit != "clock" or minutes < 720) else 0
            minutes -= 1440 if minutes >= 720 else 0
        return minutes, ""
    if unit == "units" or (unit, measure.unit) == ("m", "min"):
        return value, measure.unit
    if not unit and "distance" in measure.field + measure.metric:
        if quantity.is_k:
            return value, "km"
        unit = shown_unit(measure, units) if value < 200 else "m"
    elif not unit and measure.metric in ("sleep_minutes", "time_in_bed_minutes"):
        unit = "h" if value <= 24 else "min"
    elif not unit:
        unit = shown_unit(measure, units)
    return convert(value, unit, measure.unit), unit


def _said_comparator(text: Text, quantity: Quantity, on: Candidate) -> Comparator | None:
    before, after = (
        text.whole[: quantity.start],
        text.whole[max(quantity.end, on.end if on.start > quantity.start else 0) :],
    )
    for tail in (text.whole[quantity.end :], after):
        for pattern, comparator in _AFTER:
            if re.match(rf" ?(?:{pattern})\b", tail):
                return comparator
    for pattern, comparator in _BEFORE:
        if re.search(rf"(?<!\w)(?:{pattern}) ?(?:about |a |my |the )?$", before):
            return comparator
    return None


def _implied_comparator(
    text: Text, quantity: Quantity, on: Candidate, measure: Measure, earlier: Sequence[Condition]
) -> Comparator:
    for each in earlier:
        if each.measure == measure and each.comparator in ("<", "<=", ">", ">=") and not each.negated:
            return each.comparator
    if measure.unit == "clock":
        raise Inexpressible("Please say whether you mean before or after that time.")
    is_beside = on.start == quantity.start or _JOINS.fullmatch(text.whole[quantity.end : on.start] or "·")
    is_reached = re.search(rf"\b(?:{_REACHES}) (?:about |my |the |a )?$", text.whole[: quantity.start])
    # "60 workouts" counts them, and is no distance.
    is_a_count = is_beside and on.measures[0].field == "distance" and len(on.measures) > 1
    is_placed = (is_beside or is_reached or on.end == quantity.start - 1) and not is_a_count
    if not (quantity.unit or quantity.is_k or is_placed):
        # It may be a date or an hour that nothing could read.
        raise Inexpressible(_STRAY_NUMBER)
    # "Days with 10,000 steps" are the days that reached them.
    return ">="
