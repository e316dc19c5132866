"""Finds the periods in a text, and joins them into ranges and relative periods."""

import re
from dataclasses import dataclass

from dateutil.relativedelta import relativedelta

from agents.language import calendar
from agents.language.calendar import DAY, WEEKDAYS, Grain, Period, around, days, step
from agents.language.period_phrases import LENGTHS, MONTH, NTH, PATTERNS, Clock, Match, grain_of
from agents.language.text import Inexpressible, Text

_PLACES = {"first": 0, "1st": 0, "second": 1, "2nd": 1, "third": 2, "3rd": 2, "fourth": 3, "4th": 3}
_RELATIVE = (
    r"(?:the )?(?:(?P<count>\d+) )?(?P<grain>day|night|weekend|week|month|year|period|1)s? "
    r"(?:(?P<back>before|prior|earlier)|after(?= that| it| ?[?.!]*$))(?: to)?(?: that| it| this)?(?: 1)?"
    r"(?! (?:i|a|an|my)\b)",
    r"(?:the )?(?:(?P<back>previous|prior|preceding)|following) (?:(?P<count>\d+) ?)?"
    r"(?P<grain>day|night|weekend|week|month|year|period|)s?(?<!following day)(?<!following night)",
    r"(?:the )?(?P<count>\d+)(?P<grain>) (?P<back>before)(?: that)?",
    r"(?P<count>)(?P<grain>)(?P<back>before) (?:that|then)",
)
_SHORT_DAYS = [name[:3] for name in WEEKDAYS]
_ANY_DAY = "|".join([*WEEKDAYS, *_SHORT_DAYS])
# A hyphen between words has become a space.
WEEKDAY_SPAN = (
    rf"(?<!last )(?:from )?(?P<first>{_ANY_DAY})s? (?:(?:to|through|until|till|-) )?(?P<last>{_ANY_DAY})s?"
    rf"(?! (?:the )?{NTH} (?:of )?{MONTH})(?! {MONTH} \d)(?! the \d)"
)
_WITHOUT_YEAR = rf"\D*(?:{NTH}\D*)?{MONTH}\D*(?:{NTH})?"
# A shorter range that has begun and not ended is this year's, and not last year's.
_STILL_RUNNING = DAY * 93
_TO_NOW = (
    r",? ?(?:(?:up )?(?:to|until|till|through|-) ?(?:now|(?:the )?present|this day|date)|and now(?=\W*$)"
    r"|onwards?|forwards?|on(?= ?[?.!]*$))"
)
NAMED_WEEK = r"(?:the )?(?P<which>last|past|previous|this|current) week"


@dataclass(frozen=True)
class FoundPeriod:
    start: int
    end: int
    period: Period


def find_periods(text: Text, clock: Clock) -> list[FoundPeriod]:
    """In the order of the text. "The week before" counts from the period named before it."""
    try:
        anniversaries = list(text.take(r"(?:the same|this|same) (?:time|period) last year|the same \w+ last year"))
        found = _spans_of_weekdays(text, clock)
        found += [
            FoundPeriod(*match.span(), read(match, clock)) for pattern, read in PATTERNS for match in text.take(pattern)
        ]
        found = _join_ranges(text, sorted((_narrow(text, item) for item in found), key=_position))
        moves = [match for pattern in _RELATIVE for match in text.take(pattern)]
        for match in sorted([*moves, *anniversaries], key=Match.start):
            found = sorted([*found, _resolve(match, found, clock)], key=_position)
        return [_open_end(text, item, clock) for item in found]
    except (ValueError, OverflowError) as error:
        raise Inexpressible("I could not find that date or period on the calendar. Please check it.") from error


def span_of_weekdays(match: Match) -> tuple[int, int]:
    """The first day of a `WEEKDAY_SPAN`, with Monday as 0, and how many days it has."""
    first, last = (_SHORT_DAYS.index(match[end][:3]) for end in ("first", "last"))
    return first, (last - first) % 7 + 1


def _spans_of_weekdays(text: Text, clock: Clock) -> list[FoundPeriod]:
    """Reads "Monday to Friday" as those days of each week that is named, or else as the latest such days."""
    spans = text.find(WEEKDAY_SPAN)
    if len(spans) != 1 or re.search(r"\b(?:compar|chang|differ)\w* (?:\w+ ){0,3}$", text.rest[: spans[0].start()]):
        return []
    first, length = span_of_weekdays(spans[0])
    text.blank(*spans[0].span())
    found = []
    for week in text.take(NAMED_WEEK):
        monday = clock.today - DAY * (clock.today.weekday() + 7 * (week["which"] not in ("this", "current")))
        # A week from Sunday to Saturday starts the day before.
        start = monday + DAY * (first - 7 * (first == 6))
        label = "this week" if monday + DAY * 7 > clock.today else "last week"
        period = around(monday, "week", label) if (first, length) == (0, 7) else days(start, start + DAY * (length - 1))
        found.append(FoundPeriod(*week.span(), period))
    end = clock.today - DAY * ((clock.today.weekday() - (first + length - 1)) % 7)
    return found or [FoundPeriod(*spans[0].span(), days(end - DAY * (length - 1), end))]


def _position(found: FoundPeriod) -> int:
    return found.start


def _narrow(text: Text, found: FoundPeriod) -> FoundPeriod:
    """Reads "the first week of", "the second half of" and "the week of" before a period."""
    start, end = found.period.start, found.period.end
    if start is None:
        return found
    part = (
        rf"(?:the )?(?P<place>{'|'.join(_PLACES)}|last|final) (?:(?P<count>\d+) )?(?P<part>day|week|half)s? (?:of|in)"
    )
    if match := text.take_before(found.start, part):
        whole = (end - start).days + 1
        length = {"day": 1, "week": 7, "half": whole // 2}[match["part"]] * int(match["count"] or 1)
        if match["part"] == "half":
            is_first = _PLACES.get(match["place"]) == 0
            period = days(start, start + DAY * (length - 1)) if is_first else days(start + DAY * length, end)
        else:
            offset = _PLACES[match["place"]] * length if match["place"] in _PLACES else whole - length
            period = days(start + DAY * offset, start + DAY * (offset + length - 1))
        return FoundPeriod(match.start(), found.end, period)
    if found.period.is_one_day and (match := text.take_before(found.start, r"(?:the )?(?P<grain>weekend|week) of")):
        return FoundPeriod(match.start(), found.end, around(start, grain_of(match)))
    if match := text.take_before(found.start, r"(?:the )?(?:very )?(?P<edge>start|beginning|end) of"):
        # As a bound it is one day. Otherwise it is about a third of a month.
        is_bound = re.search(r"\b(?:since|from|between|and|to|until|till|through|by) $", text.rest[: match.start()])
        reach = DAY * (0 if is_bound else min(9, (end - start).days))
        period = days(end - reach, end) if match["edge"] == "end" else days(start, start + reach)
        return FoundPeriod(match.start(), found.end, period)
    return found


def _join_ranges(text: Text, found: list[FoundPeriod]) -> list[FoundPeriod]:
    joined: list[FoundPeriod] = []
    for item in found:
        last = joined[-1] if joined else None
        if last and last.period.start and _is_range(text, last, item):
            start, end = last.period.start, item.period.end
            has_no_year = [re.fullmatch(_WITHOUT_YEAR, text.whole[each.start : each.end]) for each in (last, item)]
            if all(has_no_year) and start > end and step(end, "year", 1) - start < _STILL_RUNNING:
                end = step(end, "year", 1)
            elif has_no_year[0]:
                # A first date without a year is the latest one before the second.
                start += relativedelta(year=end.year - ((start.month, start.day) > (end.month, end.day)))
            if start > end:
                raise ValueError("The range ends before it starts.")
            text.blank(last.end, item.start)
            joined[-1] = FoundPeriod(last.start, item.end, days(start, end))
        else:
            joined.append(item)
    return joined


def _is_range(text: Text, first: FoundPeriod, second: FoundPeriod) -> bool:
    link, before = text.rest[first.end : second.start].strip(), text.rest[: first.start]
    # The hyphen of "Jan-Mar" has become a space.
    if not link and first.period.grain == second.period.grain == "month":
        return not re.search(r"\b(?:compar|differ)", text.whole)
    if re.search(r"\b(compar\w*|differ\w*|chang\w*|improv\w*|(go|gone|went) (up|down))\b", before):
        return link in ("-", "through", "until", "till")
    link = re.sub(
        r"^up |,? ?(?:up )?(?:to|through) and including$", lambda found: "" if found[0] == "up " else "to", link
    )
    return link in ("-", "to", "through", "until", "till") or (link == "and" and before.endswith("between "))


def _resolve(match: Match, found: list[FoundPeriod], clock: Clock) -> FoundPeriod:
    parts = match.groupdict()
    named = [item.period for item in found if item.start < match.start()][-1:]
    anchor = named[0] if named else clock.earlier
    word = parts.get("grain", "")
    grain: Grain | None = grain_of(match) if word not in ("", "1", "period") else None
    count = int(parts.get("count") or 1)
    if anchor is None or anchor.start is None:
        if parts and (grain is None or not parts["back"]):
            raise Inexpressible("I could not tell which period you mean. Please name it, such as “last week”.")
        if count > 1 and grain:
            return FoundPeriod(*match.span(), calendar.last_days(count * LENGTHS[grain], clock.today))
        anchor = around(clock.today, grain or "month")
    assert anchor.start is not None
    direction = -1 if parts.get("back") else 1
    if not parts:
        period = days(step(anchor.start, "year", -1), step(min(anchor.end, clock.today), "year", -1))
    elif grain is None or (count == 1 and grain == anchor.grain != "days"):
        period = calendar.neighbour(anchor, direction)
    elif count == 1 and (anchor.grain != "days" or anchor.is_one_day):
        period = around(step(anchor.start, grain, direction), grain)
    else:
        length = DAY * count * LENGTHS[grain]
        edge = anchor.start - length if direction < 0 else anchor.end + DAY
        period = days(edge, edge + length - DAY)
    if named and count == 1 and grain and direction < 0:
        period = period.model_copy(update={"label": f"the {word} before"})
    return FoundPeriod(*match.span(), period)


def _open_end(text: Text, found: FoundPeriod, clock: Clock) -> FoundPeriod:
    start, end = found.period.start, found.period.end
    if start and (onwards := text.take_after(found.end, _TO_NOW)):
        lead = text.take_before(found.start, r"from|since|between")
        period = days(start, max(start, clock.today), f"since {calendar.write_date(start)}")
        return FoundPeriod(lead.start() if lead else found.start, onwards.end(), period)
    match = start and text.take_before(found.start, r"since|after|before|until|till|up to|prior to")
    if not (match and start):
        return found
    word = match[0].strip()
    if word == "since" and re.search(r" (?:to|until|till|through) ", text.whole[found.start : found.end]):
        period = found.period
    elif word in ("since", "after"):
        first = start if word == "since" else end + DAY
        period = days(first, max(first, clock.today), f"since {calendar.write_date(first)}")
    else:
        last = end if word in ("until", "till", "up to") else start - DAY
        period = calendar.up_to(last)
    return FoundPeriod(match.start(), found.end, period)
