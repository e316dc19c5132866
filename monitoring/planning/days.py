"""Finds the days that a request names: how it repeats, or its date."""

import re
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from agents.language.calendar import DAY, MONTHS, WEEKDAYS
from agents.language.text import Text
from monitoring.planning.when import COUNT, Unclear, When, count_of
from monitoring.schedules import LAST, Repeat

_WEEKDAY = rf"(?:{'|'.join(WEEKDAYS)}|mon|tues?|weds?|thu(?:rs?)?|fri|(?<!the )(?<!some )(?<!i )(?:sat|sun))"
_MONTH = rf"(?:{'|'.join(MONTHS)}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)"
_PART = r"(?:morning|afternoon|evening|night|lunchtime)"
_PLURAL_PART = rf" {_PART}s\b"
_EACH = r"(?:every|each)"
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": LAST, "start": 1, "beginning": 1, "end": LAST}
_ORDINAL = rf"(?:{'|'.join(_ORDINALS)}|\d\d?(?:st|nd|rd|th))"
_OF_THE_MONTH = rf"of (?:the|{_EACH}) month"
_PERIODS: dict[str, tuple[Repeat, int]] = {
    "day": ("daily", 1),
    "week": ("weekly", 1),
    "fortnight": ("weekly", 2),
    "month": ("monthly", 1),
    "quarter": ("monthly", 3),
    "year": ("monthly", 12),
}
_ADJECTIVES = {"daily": "day", "nightly": "day", "everyday": "day", "biweekly": "fortnight", "annually": "year"} | {
    f"{period}ly": period for period in _PERIODS if period != "day"
}
_DATE = (
    rf"\d{{4}}-\d\d-\d\d|(?:{_WEEKDAY},? )?(?:the )?\d\d?(?:st|nd|rd|th)? (?:of )?{_MONTH}(?:,? 20\d\d)?"
    rf"|(?:{_WEEKDAY},? )?{_MONTH} (?:the )?\d\d?(?:st|nd|rd|th)?(?![:.]\d| ?[ap]m)(?:,? 20\d\d)?"
    r"|(?:the )?day after tomorrow|(?:tomorrow|tomorow|tommorr?ow|tmrw?|today)(?!['’]s)|the \d\d?(?:st|nd|rd|th)"
    rf"|next (?:week|month)|(?:in )(?:{COUNT}) (?:day|week|fortnight|month|year)s?(?:['’]? time)?"
    rf"|(?:{COUNT}) (?:day|week|month)s? from (?:now|today)"
)
_ANY_DAY = rf"{_DATE}|(?:next |this )?{_WEEKDAY}"


def take_days(text: Text, when: When, today: date) -> None:
    if text.drop(r"(?:on|by|until) \d\d?/\d\d?(?:/\d+)?"):
        raise Unclear("Which date is that? Please give the month by name.")
    for match in text.take(rf"(?:starting|beginning|as of)(?: on| from)? ({_ANY_DAY})|from ({_DATE})"):
        when.day = _date(match[1] or match[2], today)
    _take_weekday_ranges(text, when)
    for match in text.take(rf"(?:until|till|through) ({_ANY_DAY})"):
        when.until = _date(match[1], today)
    for match in text.take(rf"for (?:the next )?({COUNT})? ?(day|week|month)s?"):
        when.lasts = DAY * count_of(match[1]) * {"day": 1, "week": 7, "month": 30}[match[2]]
    _take_monthly(text, when)
    _take_repeats(text, when)
    if text.find("monthly") and text.find(r"the \d\d?(?:st|nd|rd|th)"):
        when.repeat = "monthly"
    if when.repeat is None and not text.find(rf"{_EACH} (?:other )?(?:{_WEEKDAY}|week\w+)"):
        _take_date(text, when, today)
        for match in text.find(r"tonight|this (?:morning|afternoon|evening)"):
            text.blank(*match.span())
            when.day = today
            when.parts.append(match[0].removeprefix("this ").removeprefix("to"))
    _take_weekdays(text, when)
    if when.weekdays and not (when.repeat or when.day) and re.search(r"\b(?:recurring|repeating)\b", text.whole):
        when.repeat, when.skips_today = "weekly", False
    if when.day and when.repeat is None and len(when.weekdays) == 1:
        # "Next week on Tuesday".
        when.day += DAY * (when.weekdays.pop() - when.day.weekday())
    # "My weekly shop" says how often only if no date does.
    for match in text.take("|".join(_ADJECTIVES)) if when.repeat or not when.day else ():
        repeat, every = _PERIODS[_ADJECTIVES[match[0]]]
        # In "fortnightly, on Mondays", the weekday has only said that it is weekly.
        if when.repeat is None or (when.repeat == repeat and when.every == 1):
            when.repeat, when.every = repeat, every
        when.parts += ["night"] * (match[0] == "nightly")
    if when.repeat == "monthly" and not (when.month_day or when.week_of_month):
        _take_date(text, when, today)


def _take_date(text: Text, when: When, today: date) -> None:
    for match in text.find(rf"(?:on |for )?({_DATE})")[:1]:
        text.blank(*match.span())
        if day_of_month := when.repeat == "monthly" and re.fullmatch(r"the (\d+)\w\w", match[1]):
            when.month_day = _day_of_month(int(day_of_month[1]))
        else:
            when.day = _date(match[1], today)


def _take_monthly(text: Text, when: When) -> None:
    lead = rf"(?:on |at |for )?(?:the |{_EACH} )?"
    for match in text.take(rf"{lead}({_ORDINAL}) ({_WEEKDAY}) {_OF_THE_MONTH}"):
        if _ordinal(match[1]) not in _ORDINALS.values():
            raise Unclear("Not every month has that day. Which day should it be?")
        when.repeat, when.week_of_month, when.weekdays = "monthly", _ordinal(match[1]), {_weekday(match[2])}
    for match in text.take(rf"{lead}({_ORDINAL})(?: day)? {_OF_THE_MONTH}"):
        when.repeat, when.month_day = "monthly", _day_of_month(_ordinal(match[1]))


def _take_repeats(text: Text, when: When) -> None:
    periods = "|".join(_PERIODS)
    for match in text.take(
        rf"(?:once )?{_EACH} (?:single )?(?:({COUNT}|second) )?({periods})s?|once (?:a|per) ({periods})"
    ):
        if not count_of(match[1]):
            raise Unclear("How often should it be?")
        when.repeat, size = _PERIODS[match[2] or match[3]]
        when.every = size * count_of(match[1])
    if text.drop(rf"{_EACH}(?= {_PART})|all the(?= {_PART}s)|all (?:the )?days(?! of)"):
        when.repeat = when.repeat or "daily"
    for match in text.take(rf"(?:twice|(?:{COUNT}) times) (?:(?:a|per) ({periods})|(daily|weekly))"):
        when.repeat = _PERIODS[match[1] or _ADJECTIVES[match[2]]][0]
        when.needs_naming = "hours" if when.repeat == "daily" else "weekdays"


def _take_weekday_ranges(text: Text, when: When) -> None:
    for match in text.take(rf"(?:from |on |{_EACH} )?({_WEEKDAY})(?: ?[-–] ?| (?:to|through|thru) )({_WEEKDAY})"):
        first, last = _weekday(match[1]), _weekday(match[2])
        when.repeat, when.weekdays = "weekly", {(first + step) % 7 for step in range((last - first) % 7 + 1)}


def _take_weekdays(text: Text, when: When) -> None:
    name = rf"(?:{_WEEKDAY}|week ?day|week ?night|work(?:ing)? ?day|weekend)s?"
    listed = rf"{name}(?:(?:,? and |,? ?[+&/] ?|, ?| or | plus | )(?:on )?{name})*"
    skipped = {
        day
        for match in text.take(rf"(?:except|but not|apart from)(?: on| at| for)? ({listed})")
        for day in _named(match[1])
    }
    lead = r"(?:only )?(?:on |at |for |during )?(?:all )?(?:the )?"
    lead += rf"(?:({_EACH})( other| second)? |(next |this (?:coming )?))?"
    for match in text.take(rf"(?<!last ){lead}({listed})(?!['’]s)(?: only)?"):
        days = _named(match[4])
        is_one_weekend = match[4] == "weekend" and not match[1]
        when.weekdays |= {5} if is_one_weekend and not when.repeat else days
        is_plural = re.search(r"(?:day|night|end)s\b", match[4]) or re.match(_PLURAL_PART, text.rest[match.end() :])
        if match[1] or is_plural or (len(days) > 1 and not is_one_weekend):
            when.repeat = "monthly" if when.repeat == "monthly" else "weekly"
        when.every = 2 if match[2] else when.every
        when.skips_today = when.repeat is None and not (match[3] or "").startswith("this")
    if skipped:
        when.repeat, when.weekdays = "weekly", (when.weekdays or set(range(7))) - skipped


def _named(words: str) -> set[int]:
    days = {_weekday(name) for name in re.findall(rf"\b{_WEEKDAY}", words)}
    days |= {5, 6} if "weekend" in words else set()
    return days | set(range(5) if re.search(r"week ?(?:day|night)|work", words) else ())


def _weekday(name: str) -> int:
    return [each[:3] for each in WEEKDAYS].index(name[:3])


def _ordinal(word: str) -> int:
    return _ORDINALS.get(word) or int(word[:-2])


def _day_of_month(number: int) -> int:
    if number != LAST and not 1 <= number <= 31:
        raise Unclear("No month has that day. Which day should it be?")
    return number


def _date(words: str, today: date) -> date:
    """The next such day, from today on."""
    if span := re.search(rf"\b({COUNT}) (day|week|fortnight|month|year)", words):
        count = count_of(span[1]) * (14 if span[2] == "fortnight" else 1)
        return today + relativedelta(**{f"{span[2].replace('fortnight', 'day')}s": count})
    if re.search(r"\d", words):
        return _numbered_date(words, today)
    if weekday := re.search(rf"\b{_WEEKDAY}\b", words):
        return today + timedelta(days=(_weekday(weekday[0]) - today.weekday() - 1) % 7 + 1)
    named = {"today": today, "next week": today + DAY * (7 - today.weekday())}
    named["next month"] = today + relativedelta(months=1, day=1)
    return named.get(words, today + DAY * (2 if "after" in words else 1))


def _numbered_date(words: str, today: date) -> date:
    number, *year = map(int, re.findall(r"\d+", words))
    month = re.search(rf"\b{_MONTH}\b", words)
    if "-" in words:
        candidates = [(number, *year)]
    elif month:
        month_number = [each[:3] for each in MONTHS].index(month[0][:3]) + 1
        candidates = [(each, month_number, number) for each in year or (today.year, today.year + 1)]
    else:
        months = (today + relativedelta(months=ahead) for ahead in range(3))
        candidates = [(each.year, each.month, number) for each in months]
    for candidate in candidates:
        try:
            if date(*candidate) >= today:
                return date(*candidate)
        except ValueError:
            continue
    raise Unclear("That date has passed, or does not exist. Which day should it be?")
