"""The phrases that name a period by themselves: dates, months, seasons, "last week"."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from agents.language import calendar
from agents.language.calendar import DAY, MONTHS, WEEKDAYS, Grain, Period, around, days, step
from agents.language.text import Inexpressible

MONTH = "(?:" + "|".join([*MONTHS, "sept", *(name[:3] for name in MONTHS)]) + ")"
WEEKDAY = "(?:" + "|".join(WEEKDAYS) + ")"
NTH = r"\d{1,2}(?:st|nd|rd|th)?"
_NOT_AN_AMOUNT = r"(?! ?(?:\+|:|\.\d|steps|k\b|cal|kcal|min|h\b|hours|m\b|km|miles|bpm|ms\b|%|days|nights|times))"
_YEAR = rf"(?:,? (?:of )?(?P<year>(?:19|20)\d\d{_NOT_AN_AMOUNT}|last year|this year))?"
_DAY_NAME = rf"(?:(?:{WEEKDAY}|mon|tue|wed|thu|fri|sat|sun),? )?(?:the )?"
_UNTIL = r"(?: ?- ?| (?:to|through|until|till) )(?:the )?"
# "May I see" and "it may help" name no month, where "in May I walked" does.
_BEFORE_A_MONTH = "".join(f"(?<!{word} may)" for word in (" in", " of", "during", "since", "for", "last", "until"))
_NOT_THE_VERB = rf"(?!(?<=may)(?<!^in may){_BEFORE_A_MONTH} (?:i|be|have|help|not)\b)"
_GRAIN = "(?P<grain>day|night|weekend|week|month|year)"
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
_QUARTERS = ("first", "second", "third", "fourth", "1st", "2nd", "3rd", "4th")
LENGTHS = {"days": 1, "week": 7, "weekend": 2, "month": 30, "year": 365}
_RECENT_DAYS = 14


@dataclass(frozen=True)
class Clock:
    today: date
    # The period that "the week before" counts from, when the text names none.
    earlier: Period | None = None
    # What a date without a year is the latest one before: today, or the end of data from years ago.
    horizon: date | None = None
    southern: bool = False


Match = re.Match[str]


def grain_of(match: Match) -> Grain:
    return "days" if match["grain"] in ("day", "night") else match["grain"]  # type: ignore[return-value]


def _latest(match: Match, clock: Clock, month: int, day: int = 1) -> date:
    named = match.groupdict().get("year")
    if named:
        return date(int(named) if named.isdigit() else clock.today.year - (named == "last year"), month, day)
    horizon = clock.horizon or clock.today
    return date(horizon.year - ((month, day) > (horizon.month, horizon.day)), month, day)


def _month_of(word: str) -> int:
    return [name[:3] for name in MONTHS].index(word[:3]) + 1


def _dates(match: Match, clock: Clock) -> Period:
    month = _month_of(match["month"])
    first = _latest(match, clock, month, int(match["day"].rstrip("stndrh")))
    last = first.replace(day=int((match["to"] or match["day"]).rstrip("stndrh")))
    return days(min(first, last), max(first, last))


def _iso_date(match: Match, clock: Clock) -> Period:
    month = around(date(int(match["year"]), int(match["month"]), 1), "month")
    return around(month.end.replace(day=int(match["day"])), "days") if match["day"] else month


def _numeric_date(match: Match, clock: Clock) -> Period:
    day, month = int(match["a"]), int(match["b"])
    if day != month and max(day, month) <= 12:
        raise Inexpressible("That date could be day first or month first. Please write the month as a word.")
    month, day = sorted((day, month))
    if match["short"]:
        return around(date(2000 + int(match["short"]), month, day), "days")
    return around(_latest(match, clock, month, day), "days")


def _day_of_month(match: Match, clock: Clock) -> Period:
    day = int(match["day"])
    return around(step(clock.today.replace(day=1), "month", -(day > clock.today.day)).replace(day=day), "days")


def _month(match: Match, clock: Clock) -> Period:
    first = _latest(match, clock, _month_of(match["month"]))
    if match["which"] == "last" and first == clock.today.replace(day=1):
        first = step(first, "year", -1)
    return around(first, "month")


def _season(match: Match, clock: Clock) -> Period:
    first = _latest(match, clock, (_SEASONS[match["season"]] + 6 * clock.southern - 1) % 12 + 1)
    if match["which"] == "last" and step(first, "month", 3) > clock.today:
        first = step(first, "year", -1)
    return days(first, step(first, "month", 3) - DAY)


def _quarter(match: Match, clock: Clock) -> Period:
    first = clock.today.replace(month=(clock.today.month - 1) // 3 * 3 + 1, day=1)
    if match["number"]:
        first = _latest(match, clock, int(match["number"]) * 3 - 2)
    elif match["place"]:
        first = _latest(match, clock, _QUARTERS.index(match["place"]) % 4 * 3 + 1)
    elif match["which"] == "last":
        first = step(first, "month", -3)
    return days(first, step(first, "month", 3) - DAY)


def _first_months(match: Match, clock: Clock) -> Period:
    first = _latest(match, clock, 1)
    return days(first, step(first, "month", int(match["count"])) - DAY)


def _rolling(match: Match, clock: Clock) -> Period:
    named = match.groupdict().get("count") or "1"
    count, grain = 3 if named in ("few", "several") else int(named), grain_of(match)
    if count < 1:
        raise ValueError(named)
    if grain == "month" and count > 1:
        return days(step(clock.today, grain, -count) + DAY, clock.today, f"in the last {count} months")
    return calendar.last_days(count * LENGTHS[grain], clock.today)


def _calendar(match: Match, clock: Clock) -> Period:
    grain, which = grain_of(match), match["which"]
    back = 0 if which in ("this", "current", "the") else 1
    if grain == "weekend" and clock.today.weekday() < 5:
        back = 1
    return around(step(clock.today, grain, -back), grain, f"{'last' if back else 'this'} {grain}")


def _ago(match: Match, clock: Clock) -> Period:
    named, grain = match.groupdict().get("count") or "2", grain_of(match)
    count = 1 if named == "a" else int(named)
    # Last night's sleep belongs to today.
    return around(step(clock.today, grain, (match["grain"] == "night") - count), grain)


def _weekday(match: Match, clock: Clock) -> Period:
    back = (clock.today.weekday() - WEEKDAYS.index(match["name"])) % 7
    if back == 0 and (match["which"] == "last" or match["night"]):
        back = 7
    if match["which"] == "next":
        back -= 7
    day = clock.today - DAY * back
    if match["week"]:
        day = clock.today + DAY * (
            WEEKDAYS.index(match["name"]) - clock.today.weekday() - 7 * ("last" in match["week"])
        )
    return days(day + DAY, day + DAY, f"on {match['name'].title()} night") if match["night"] else days(day, day)


def _named_day(back: int, label: str = "") -> Callable[[Match, Clock], Period]:
    return lambda _, clock: around(clock.today - DAY * back, "days", label)


def _holiday(month: int, day: int) -> Callable[[Match, Clock], Period]:
    return lambda match, clock: around(_latest(match, clock, month, day), "days")


# The first pattern to match takes the words, so longer phrases come first.
PATTERNS: tuple[tuple[str, Callable[[Match, Clock], Period]], ...] = (
    (r"(?P<year>(?:19|20)\d\d)[-/](?P<month>\d{1,2})(?:[-/](?P<day>\d{1,2}))?", _iso_date),
    (
        r"(?P<a>\d{1,2})(?:/|[.-](?=\d+[.-]\d))(?P<b>\d{1,2})(?:[/.-](?:(?P<year>\d{4})|(?P<short>\d\d)))?",
        _numeric_date,
    ),
    (rf"between (?:the )?(?P<day>{NTH}) and (?:the )?(?P<to>{NTH}) (?:of )?(?P<month>{MONTH}){_YEAR}", _dates),
    (rf"between (?P<month>{MONTH}) (?P<day>{NTH}) and (?:the )?(?P<to>{NTH})(?! {MONTH}){_YEAR}", _dates),
    (
        rf"{_DAY_NAME}(?P<month>{MONTH})(?:(?<=\b[a-z]{{3}})(?<!may)\.|(?<=sept)\.)? (?:the )?(?P<day>{NTH})"
        rf"{_NOT_AN_AMOUNT}(?! {MONTH})(?:{_UNTIL}(?P<to>{NTH})(?! {MONTH}))?{_YEAR}",
        _dates,
    ),
    (rf"{_DAY_NAME}(?P<day>{NTH})(?:{_UNTIL}(?P<to>{NTH}))? (?:of )?(?P<month>{MONTH}){_YEAR}", _dates),
    (r"the (?P<day>\d{1,2})(?:st|nd|rd|th)(?! [a-z]*(?:est|most|percentile|run|week|half|quarter))", _day_of_month),
    (
        r"(?:the )?first (?P<count>[1-9]|1[0-2]) months (?:of|in) (?:the year|(?P<year>20\d\d|last year|this year))",
        _first_months,
    ),
    (rf"christmas eve{_YEAR}", _holiday(12, 24)),
    (rf"christmas(?: day)?{_YEAR}", _holiday(12, 25)),
    (rf"new years eve{_YEAR}", _holiday(12, 31)),
    (rf"new years?(?: day)?{_YEAR}", _holiday(1, 1)),
    (rf"(?:(?P<which>last|this) |(?:the )?month of )?(?P<month>{MONTH}){_NOT_THE_VERB}{_YEAR}", _month),
    (rf"(?:(?P<which>last|this|the) )?(?P<season>{'|'.join(_SEASONS)})(?! asleep){_YEAR}", _season),
    (
        rf"(?:q(?P<number>[1-4])|(?:(?P<which>last|this)|(?:the )?(?P<place>{'|'.join(_QUARTERS)})) quarter)"
        rf"(?: of the year)?{_YEAR}",
        _quarter,
    ),
    (r"(?:the )?day before yesterday", _named_day(2)),
    (rf"(?:the )?{_GRAIN} before last(?! (?:week|month|year|night))", _ago),
    (rf"(?P<count>\d+|a) {_GRAIN}s? (?:ago|back)", _ago),
    (
        rf"(?:(?P<which>last|this past|this|past|next) )?(?P<name>{WEEKDAY})(?! nights)(?P<night> night)?"
        r"(?P<week> (?:of )?(?:last|this) week)?",
        _weekday,
    ),
    (r"last nights?|overnight(?= ?\??$)|yesterday night", _named_day(0, "last night")),
    (r"todays?|this morning|right now", _named_day(0, "today")),
    (r"yesterdays?", _named_day(1, "yesterday")),
    (r"(?:the )?(?:last|past) 24 (?:hours|h)", _named_day(0, "today")),
    (r"(?:the |this )?(?P<which>past|last) (?P<grain>weekend)s?", _calendar),
    (
        r"(?:the |this |these )?(?:last|past|recent|this) (?P<count>\d+|few|several) "
        r"(?P<grain>day|night|week|month|year)s?",
        _rolling,
    ),
    (
        r"(?:(?:the |this )?past|(?:(?<=in )|(?<=over )|(?<=during ))the last) (?P<grain>day|week|month|year)(?! of)",
        _rolling,
    ),
    (
        r"(?<!day of )(?<!days of )(?P<which>last|this|current) (?P<grain>weekend|week|month|year)s?(?! of (?!sleep))",
        _calendar,
    ),
    (
        r"(?:(?<=over )|(?<=for )|(?<=of ))(?P<which>the) (?P<grain>weekend|month|year|(?<=start of the )week)"
        r"(?! (?:of|before|after))",
        _calendar,
    ),
    (r"(?P<grain>week|month|year) to date", lambda m, clock: around(clock.today, grain_of(m), f"this {m[1]}")),
    (
        rf"(?:(?<=in )|(?<=for )|(?<=of )|(?<=vs )|(?<=since )|(?<=during )|(?<=about )|(?<=to )|(?<=with ))"
        rf"(?P<year>20[0-4]\d){_NOT_AN_AMOUNT}(?! or)",
        lambda match, _: around(date(int(match["year"]), 1, 1), "year"),
    ),
    (r"lately|(?<!most )recently|these days|nowadays", lambda _, clock: calendar.last_days(_RECENT_DAYS, clock.today)),
    (r"all time|ever|all (?:of )?(?:my|the|your) data|on record", lambda _, clock: calendar.all_time(clock.today)),
)
