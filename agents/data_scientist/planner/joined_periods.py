"""Makes one period of two, where a question sets nothing against anything."""

import re
from datetime import date
from itertools import pairwise

from agents.data_scientist.planner.refusals import BeyondPlans
from agents.data_scientist.planner.vocabulary import CUES, OVER_TIME, SHARED_CUES
from agents.language.calendar import DAY, Period, days, write_date
from agents.language.periods import FoundPeriod
from agents.language.text import Text

_SIDE_BY_SIDE = rf"{CUES['compare']}|{SHARED_CUES['compare']}|each(?! day| night)|separately|respectively|chang\w+|gap"
_WEIGHED = r"against|normal|usual|better|worse|(?:more|less|fewer|higher|lower)(?! than)|share|percent\w*|%|out of|part"
_OF_MANY_DAYS = "|".join([*(CUES[cue] for cue in ("mean", "median", "deviation", "trend", "link")), OVER_TIME])
_LISTED = r",? ?(?:and|plus|\+|,) ?(?:in |on |for )?"


def joined(found: list[FoundPeriod], text: Text, today: date) -> list[FoundPeriod]:
    found = [_from_then_on(each, found, text, today) for each in found]
    if len(found) < 2:
        return found
    starts, ends = [each.period.start for each in found], [each.period.end for each in found]
    links = [text.whole[one.end : other.start] for one, other in pairwise(found)]
    is_a_range = len(found) == 2 and re.search(r"\b(?:between|from) $", text.whole[: found[0].start])
    is_listed = all(re.fullmatch(_LISTED, link) for link in links)
    is_unbroken = all(other.start == one.end + DAY for one, other in pairwise(_in_order(found)))
    first = None if None in starts else min(filter(None, starts))
    whole = first and [FoundPeriod(found[0].start, found[-1].end, days(first, max(ends)))]
    if _says(text, f"{CUES['trend']}|{OVER_TIME}") and not _says(text, rf"{CUES['compare']}|than"):
        return whole if whole and (is_a_range or (is_listed and is_unbroken)) else _overlap(found, links)
    if _says(text, _SIDE_BY_SIDE):
        return found
    is_spanned = re.search(r"\b(?:across|over|during|throughout) (?:the months of )?$", text.whole[: found[0].start])
    is_pooled = is_spanned or _says(text, f"{CUES['total']}|together|as 1|{CUES['link']}")
    if is_listed and is_pooled and not _says(text, "which(?! (?:is|was|are|were) (?:my|the))"):
        if whole and is_unbroken:
            text.drop("together")
            return whole
        if _says(text, "combined|together|altogether") and _overlap(found, links) == found:
            raise BeyondPlans("I can’t work out a single figure over separate periods.")
    return found if _says(text, _WEIGHED) else _overlap(found, links)


def _from_then_on(one: FoundPeriod, found: list[FoundPeriod], text: Text, today: date) -> FoundPeriod:
    """ "Steps from Monday" are Monday's, but a trend from Monday, or this week from Monday, runs to today."""
    start, before = one.period.start, text.whole[: one.start]
    if not (start and start < today - DAY and one.period.is_one_day and re.search(r"\bfrom (?:the )?$", before)):
        return one
    others = [each.period for each in found if each != one]
    is_within = bool(others) and all((each.start or start) <= start <= each.end for each in others)
    is_a_start = re.search(r"\b(?:start|begin|count|look|go|measur)\w* from (?:the )?$", before)
    is_a_start = is_a_start or re.match(r"(?:the )?(?:start|beginning) of", text.whole[one.start :])
    if is_within or (not others and (is_a_start or _says(text, _OF_MANY_DAYS))):
        return FoundPeriod(one.start, one.end, days(start, today, f"since {write_date(start)}"))
    return one


def _overlap(found: list[FoundPeriod], links: list[str]) -> list[FoundPeriod]:
    """One period narrows or repeats the other, as in "before March this year"."""
    if any(re.search(r"\b(?:and|or|plus|also|then|to)\b|[+/]", link) for link in links):
        return found
    starts = [each.period.start for each in found if each.period.start]
    first, last = max(starts, default=None), min(each.period.end for each in found)
    named = next((each.period for each in found if (each.period.start, each.period.end) == (first, last)), None)
    is_a_bound = any(each.period.start is None or each.period.label.startswith("since") for each in found)
    if first is None or first > last or not (named or is_a_bound):
        return found
    return [FoundPeriod(found[0].start, found[-1].end, named or days(first, last))]


def _in_order(found: list[FoundPeriod]) -> list[Period]:
    return sorted((each.period for each in found), key=lambda period: period.end)


def _says(text: Text, pattern: str) -> bool:
    return bool(re.search(rf"(?<!\w)(?:{pattern})(?!\w)", text.whole))
