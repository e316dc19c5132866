"""Works out which rows a question is about, and what it sets them against."""

import re
from datetime import date

from agents.data_scientist.measures import Measure
from agents.data_scientist.plan import Condition, Plan, Selection
from agents.data_scientist.planner.reading import Reading
from agents.data_scientist.planner.refusals import BeyondPlans
from agents.language import calendar
from agents.language.calendar import DAY, Period
from agents.language.text import Inexpressible

CAUSES = r"affect\w*|effect|impact\w*|influenc\w+|help\w*|depend\w*"
_USUAL = (
    r"(?:than|to|with|vs|versus|above|below|against) (?:my |the |i )?"
    r"(?:usual\w*|normal\w*|average|baseline|before|used to)"
)
_RECENT_DAYS = 14
Pair = tuple[Selection, Selection]


class Sides:
    def __init__(self, reading: Reading, today: date, earlier: Plan | None, default_period: Period) -> None:
        self.reading, self.scan, self.today, self.earlier = reading, reading.scan, today, earlier
        self.default_period = earlier.selection.period if earlier else default_period
        self.periods = list(dict.fromkeys(found.period for found in self.scan.periods))
        # "Ever" and "all time" add nothing beside a narrower period, unless that is compared with them.
        if len(self.periods) > 1 and "compare" not in self.scan.cues:
            self.periods = [each for each in self.periods if each.start] or self.periods[:1]
        if len(self.periods) > 2:
            raise BeyondPlans("I can only take a pair of periods at a time. Try asking by week or by month.")

    def named(self, measure: Measure, ask: str) -> tuple[Selection, Selection | None]:
        """The selection, and a second one where the question names two of something."""
        is_contrast = ask == "compare" or "compare" in self.scan.cues
        weekdays = self._weekday_sets(is_contrast)
        conditions = self._conditions(measure, weekdays)
        base = Selection(
            measure=measure,
            period=self._period(0, measure) if self.periods else self.default_period,
            conditions=(*conditions, *weekdays[:1]),
            pick=self.scan.pick or self._earlier_pick(),
        )
        pairs: list[Pair] = []
        if len(self.periods) == 2:
            second = base.but(period=self._period(1, measure))
            # A change "from March to April" is April's figure less March's.
            is_change = self.scan.text.whole[: self.scan.periods[0].start].endswith("from ")
            pairs.append((second, base) if is_change else (base, second))
        if len(weekdays) == 2:
            pairs.append((base, base.but(conditions=(*conditions, weekdays[1]))))
        if len(conditions) == 2 and _are_alike(*conditions):
            one, other = conditions
            if is_contrast or (one.negated != other.negated and one.measure == other.measure and not one.comparator):
                pairs.append((base.but(conditions=(one, *weekdays)), base.but(conditions=(other, *weekdays))))
        kinds = self.reading.activities
        are_rivals = all(kinds) and (is_contrast or "compare" in self.scan.cues or self.scan.says("or"))
        if len(kinds) == 2 and measure.of_workouts and (are_rivals or ask == "share"):
            pairs.append((_of_kind(base, kinds[0]), _of_kind(base, kinds[1])))
        if len(pairs) > 1:
            raise BeyondPlans("I can only make a single comparison at a time. Please ask for each in turn.")
        return pairs[0] if pairs else (base, None)

    def implied(self, selection: Selection) -> Pair:
        """The two sides of a comparison that names only one."""
        if not selection.conditions and self.scan.says(CAUSES):
            raise Inexpressible("I could not tell which things in your data you want to relate.")
        earlier_period = self.earlier.selection.period if self.earlier else selection.period
        if earlier_period != selection.period:
            return selection.but(period=earlier_period), selection
        if selection.pick:
            if not self.scan.says(_USUAL):
                raise BeyondPlans("I can compare a workout with your usual, but not yet with another single workout.")
            return selection, selection.but(pick=0)
        if selection.conditions:
            *shared, last = selection.conditions
            opposite = last.model_copy(update={"negated": not last.negated})
            return selection, selection.but(conditions=(*shared, opposite))
        first, second = self._implied_periods(selection.period)
        return selection.but(period=first), selection.but(period=second)

    def _implied_periods(self, period: Period) -> tuple[Period, Period]:
        if period.start is None or self.scan.says(_USUAL):
            recent = period if period.start else calendar.last_days(_RECENT_DAYS, self.today)
            assert recent.start is not None
            return recent, calendar.up_to(recent.start - DAY)
        lead_in = self.scan.text.whole[: self.scan.periods[0].start] if self.scan.periods else ""
        if period.end >= self.today or not re.search(r"\b(?:than|to|with|vs|versus|against)(?: in| on)? $", lead_in):
            return period, calendar.neighbour(period, -1)
        # In "more than last week", it is now that is compared.
        if period.grain == "days":
            return calendar.last_days((period.end - period.start).days + 1, self.today), period
        return calendar.around(self.today, period.grain, f"this {period.grain}"), period

    def _period(self, place: int, measure: Measure) -> Period:
        if self.periods[place].label == "last night" and measure.of_workouts:
            return calendar.around(self.today - DAY, "days", "yesterday")
        return self.periods[place]

    def _weekday_sets(self, is_contrast: bool) -> list[Condition]:
        """Two where they are set against each other, and otherwise at most one."""
        sets = [Condition(weekdays=days, negated=out) for days, out in dict.fromkeys(self.scan.weekdays)]
        wanted = [each for each in sets if not each.negated]
        unwanted = {day for each in sets if each.negated for day in each.weekdays}
        if wanted and not is_contrast and not any(unwanted & {*each.weekdays} for each in wanted):
            # Beside "weekdays", "not weekends" says the same again.
            sets = wanted
        every = tuple(sorted({day for each in sets for day in each.weekdays}))
        if len(sets) < 2 or (len(sets) == 2 and (is_contrast or len(every) == 7 or self.scan.says("or"))):
            return sets
        return [Condition(weekdays=every, negated=sets[0].negated)]

    def _conditions(self, measure: Measure, weekdays: list[Condition]) -> list[Condition]:
        """A follow-up keeps the earlier conditions, but for those that it replaces or that no longer apply."""
        new = self.reading.conditions
        if self.earlier is None:
            return list(new)
        before = self.earlier.selection
        is_same_rows = measure == before.measure or (
            measure.of_workouts and measure.activities == before.measure.activities
        )
        kept = [
            old
            for old in before.conditions
            if not any(_are_alike(old, each) for each in (*new, *weekdays))
            and (is_same_rows or not before.tests_own_rows(old))
        ]
        return [*kept, *new]

    def _earlier_pick(self) -> int:
        is_same_rows = not self.periods and not self.scan.cues - {"mean", "total"}
        return self.earlier.selection.pick if self.earlier and is_same_rows else 0


def _of_kind(selection: Selection, activity: str) -> Selection:
    return selection.but(measure=selection.measure.model_copy(update={"activities": (activity,) if activity else ()}))


def _are_alike(one: Condition, other: Condition) -> bool:
    """Whether two conditions test the same kind of thing, and so are alternatives."""
    if one.measure is None or other.measure is None:
        return one.measure is other.measure
    return (one.measure.metric, one.measure.field) == (other.measure.metric, other.measure.field)
