"""Reads the figures in a reply, whoever wrote it. It does not use the verifier, whose faults it must show."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from agents.models import Turn
from agents.safety.wording import Wording

# A way of writing a unit, then the unit that it is counted in and how many of those it is.
_UNITS = {
    r"h|hrs?|hours?": ("min", 60),
    r"min|mins|minutes?": ("min", 1),
    r"km|kilomet(?:re|er)s?": ("m", 1000),
    r"mi|miles?": ("m", 1609.344),
    r"m|met(?:re|er)s?": ("m", 1),
    r"kg|kilo(?:gram)?s?": ("kg", 1),
    r"lbs?|pounds?": ("kg", 0.45359237),
    r"bpm|beats": ("bpm", 1),
    r"ms|milliseconds?": ("ms", 1),
    r"kcal|calories": ("kcal", 1),
    r"%|percent": ("%", 1),
    r"k": ("", 1000),
    r"steps?|days?|nights?|times?|runs?|rides?|workouts?": ("count", 1),
}
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:tember)?|Oct(?:ober)?"
    r"|(?:Nov|Dec)(?:ember)?)\b"
)
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_NO_FIGURES = re.compile(
    rf"\[\d+\]|\d{{4}}-\d\d-\d\d|\b(?:{_DAY} ?(?:to|and|–|-) ?)?{_DAY} (?:of )?{_MONTH}(?:,? 20\d\d)?"
    rf"|\b{_MONTH} (?:20\d\d|{_DAY}\b(?![.,]\d)(?:, 20\d\d)?)|\b(?:in|of|since|for) 20[0-3]\d\b(?! (?:steps|kcal))"
    r"|\b[Tt]ype [12]\b"
)
_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
_FIGURE = re.compile(
    r"(?<![A-Za-z\d.])(?:(?P<clock>\d{1,2}:\d\d)"
    r"|(?P<hours>\d+) ?(?:h|hrs?|hours?),? ?(?:and )?(?P<minutes>\d+) ?(?:m|mins?|minutes?)\b"
    rf"|(?P<number>{_NUMBER})(?:[ -]?(?P<unit>{'|'.join(_UNITS)})(?![A-Za-z/]))?)"
)
# "7 hours" is no fair rounding of 7 h 20 min.
_MOST_MINUTES_OFF = 3


@dataclass(frozen=True)
class Stated:
    text: str
    value: float
    # Empty where none is written, or one that is not in the table.
    unit: str = ""
    # How far from it a value may be that was rounded to it.
    slack: float = 0

    def means(self, value: float, unit: str) -> bool:
        """Whatever the sign, which a reply gives in words."""
        is_alike = self.unit == unit or not (self.unit and unit)
        return is_alike and abs(self.value - abs(value)) <= self.slack + 1e-6


def figures_in(text: str) -> list[Stated]:
    """Those in digits. Dates, marks of citation and the digits of names such as HbA1c are left out."""
    return [_stated(match) for match in _FIGURE.finditer(_NO_FIGURES.sub(" ", text))]


def _stated(match: re.Match[str]) -> Stated:
    if match["clock"]:
        hours, minutes = match["clock"].split(":")
        return Stated(match[0], 60 * int(hours) + int(minutes), "clock")
    if match["hours"]:
        return Stated(match[0], 60 * int(match["hours"]) + int(match["minutes"]), "min", 0.5)
    unit, size = next((each for words, each in _UNITS.items() if re.fullmatch(words, match["unit"] or "")), ("", 1))
    digits = match["number"].replace(",", "")
    value, slack = float(digits) * size, 0.5 * size / 10 ** len(digits.partition(".")[2])
    if re.fullmatch(r"\d+00", digits):
        slack = value / 100
    return Stated(match[0], value, unit, min(slack, _MOST_MINUTES_OFF) if unit == "min" else slack)


def states(text: str, value: float, unit: str) -> bool:
    return any(figure.means(value, unit) for figure in figures_in(text))


def as_stored(value: float, unit: str) -> float:
    """A result that the product shows in kilometres or pounds, in metres or kilograms."""
    return value * next((size for words, (_, size) in _UNITS.items() if re.fullmatch(words, unit)), 1)


def grounds_of(turn: Turn) -> list[str]:
    """What a turn may take a figure from: the message, the results of its queries, and the passages that it found."""
    found = [turn.message]
    for evidence in turn.evidence.all():
        found += [evidence.title, *(text for _, text in evidence.method)]
        found += [text for each in evidence.figures for text in (each["label"], *each["scopes"], *_writings(each))]
    for step in turn.steps.filter(name="retrieve").exclude(input__tool="draft"):
        found += [source["text"] for source in step.output["sources"]]
    # A number to dial is no figure of the person's.
    safety = Wording(turn.conversation.participant)
    found += [line for line in map(safety.line, ("call", "crisis", "if_emergency")) if line in turn.reply]
    return [text for text in dict.fromkeys(found) if re.search(r"\d", text)]


def _writings(figure: dict[str, Any]) -> tuple[str, str]:
    return figure["text"], f"{abs(figure['value']):.4f} {figure['unit']}"


def unproven(replies: Iterable[str], grounds: Iterable[str]) -> Iterator[str]:
    known = [figure for text in grounds for figure in figures_in(text)]
    for figure in (figure for reply in replies for figure in figures_in(reply)):
        if not any(figure.means(each.value, each.unit) for each in known):
            yield figure.text
