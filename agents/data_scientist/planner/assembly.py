"""Builds plans from what code read and what the model chose, using every part of the question."""

import re

from agents.data_scientist.measures import Measure
from agents.data_scientist.plan import Plan, Selection, Statistic
from agents.data_scientist.planner.choices import SAME, STATISTICS
from agents.data_scientist.planner.reading import Reading
from agents.data_scientist.planner.refusals import BeyondPlans
from agents.data_scientist.planner.scan import Scan
from agents.data_scientist.planner.sides import CAUSES, Sides
from agents.data_scientist.rows import Records
from agents.language import calendar
from agents.language.calendar import DAY
from agents.language.quantities import UNIT_WORDS
from agents.language.text import Inexpressible

MOST_PLANS = 4
_OVERVIEW = ("sleep_minutes", "steps", "resting_heart_rate")
_STATISTIC_WORD = r"(?:average|mean|median|total|min\w*|max\w*|\w+est|most|least)"
_TALLIES = ("share", "streak", "current_streak", "days_since", "change")
_ASKABLE_UNITS = ("km/h", "mph", "km", "mi", "m", "ft", "kg", "lb", "kJ", "mmol/L", "°F", "°C")


def assemble(reading: Reading, ask: str, measure: Measure | None, records: Records, earlier: Plan | None) -> list[Plan]:
    """`measure` is None for an overview."""
    scan = reading.scan
    if measure is None:
        measures = [Measure(metric=key) for key in _OVERVIEW if key in records.coverage] or [Measure(metric="steps")]
        sides = Sides(reading, records.today, None, calendar.last_days(7, records.today))
        return [_plan(sides, ask, each) for each in measures]
    sides = Sides(reading, records.today, earlier, calendar.all_time(records.today))
    others = [each[0] for each in reading.subjects if measure not in each]
    if ask == "link":
        return [_correlation(sides, [measure, *others])]
    if len(others) == 1 and ask == "compare" and others[0].unit == measure.unit and len(sides.periods) < 2:
        return [_plan(sides, ask, measure, rival=others[0])]
    if measure.metric == "blood_pressure_systolic" and not scan.says("systolic"):
        others.append(Measure(metric="blood_pressure_diastolic"))
    asks = [ask]
    if ask != "range" and scan.says(rf"{_STATISTIC_WORD},? (?:and|or) (?:my |the )?{_STATISTIC_WORD}"):
        asks += [word for word, statistic in STATISTICS.items() if statistic in scan.cues and word != ask]
    if len(asks) * (1 + len(others)) > MOST_PLANS:
        raise BeyondPlans("That is too many things at once for me. Please ask about fewer.")
    return [_plan(sides, each_ask, each) for each in (measure, *others) for each_ask in asks]


def _plan(sides: Sides, ask: str, measure: Measure, rival: Measure | None = None) -> Plan:
    if ask == SAME and sides.earlier:
        return _again(sides, sides.earlier, measure)
    statistic = _statistic(sides, ask, measure)
    if statistic in ("days", "workouts", "days_since") and measure.of_workouts:
        measure = measure.model_copy(update={"field": "count"})
    selection, other = sides.named(measure, ask)
    if rival:
        other = selection.but(measure=rival)
    if statistic == "share" and other and other.measure != selection.measure:
        part, whole = sorted((selection, other), key=lambda side: not side.measure.activities)
        return Plan(statistic=statistic, selection=part, other=whole.but(conditions=()))
    if ask in ("latest", "since") and not selection.pick and not other:
        selection = selection.but(pick=-1)
    if ask == "compare" and not other and not sides.scan.group:
        selection, other = sides.implied(selection)
    plan = Plan(statistic=statistic, selection=selection, other=other, unit=_asked_unit(sides, measure))
    return _shaped(plan, sides.scan, ask)


def _correlation(sides: Sides, measures: list[Measure]) -> Plan:
    scan = sides.scan
    if len(set(measures)) != 2 or len(sides.periods) > 1 or scan.group or len(scan.weekdays) > 1:
        raise BeyondPlans("I can only measure the link between a pair of things, over a single period.")
    cause, effect = measures
    # In "is my HRV lower when I sleep less", the cause is named last.
    opener = re.search(r"\b(?:when|after|if|on days|depend\w*|affected by)\b", scan.text.whole)
    if opener and scan.names and scan.names[0].start < opener.start() <= scan.names[-1].start:
        cause, effect = effect, cause
    lag = int(scan.says("after")) if scan.lag is None else scan.lag
    # A night's sleep already belongs to the day after it, and a day can only bear on the night that follows.
    if cause.is_nightly and not effect.is_nightly:
        lag = max(lag - 1, 0)
    elif effect.is_nightly and not cause.is_nightly and scan.lag is None and scan.says(rf"{CAUSES}|lead to|make|give"):
        lag = 1
    selection, _ = sides.named(cause, "link")
    return _paired(selection, effect, lag)


def _paired(selection: Selection, effect: Measure, lag: int) -> Plan:
    period = selection.period
    moved = period.model_copy(
        update={"start": period.start and period.start + DAY * lag, "end": period.end + DAY * lag}
    )
    return Plan(analysis="correlation", selection=selection, other=Selection(measure=effect, period=moved), lag=lag)


def _again(sides: Sides, earlier: Plan, measure: Measure) -> Plan:
    """The last analysis, with whatever the follow-up names in place of what it had."""
    scan, before = sides.scan, earlier.other
    if earlier.analysis == "correlation" and before:
        selection, _ = sides.named(earlier.selection.measure, SAME)
        effect = measure if sides.reading.subjects else before.measure
        return _paired(selection, effect, earlier.lag if scan.lag is None else scan.lag)
    selection, other = sides.named(measure, SAME)
    if before and not other:
        if before.measure != earlier.selection.measure:
            other = before.but(period=selection.period)
        elif before.period != earlier.selection.period:
            other = None if sides.periods else selection.but(period=before.period)
        elif not (scan.weekdays or sides.reading.conditions):
            other = selection.but(conditions=before.conditions, pick=before.pick)
    statistic = earlier.statistic
    is_count = statistic in ("days", "workouts", "share", "streak", "current_streak", "days_since")
    has_lost_its_meaning = is_count and not (measure.field == "count" or selection.conditions)
    if has_lost_its_meaning or (statistic == "total" and not measure.adds_up):
        statistic = "total" if measure.of_workouts and measure.adds_up else "mean"
    elif statistic == "workouts" and not measure.of_workouts:
        statistic = "days"
    changes = {"statistic": statistic, "selection": selection, "other": other}
    plan = earlier.model_copy(update={**changes, "unit": _asked_unit(sides, measure) or earlier.unit})
    if statistic == "share" and before:
        return plan
    if other or scan.group or scan.per or earlier.analysis == "compare":
        return _shaped(plan.model_copy(update={"analysis": "statistic"}), scan, SAME)
    if (plan.analysis == "rate" and not measure.adds_up) or (plan.group == "activity" and not measure.of_workouts):
        return plan.model_copy(update={"analysis": "statistic", "group": None})
    return plan


def _statistic(sides: Sides, ask: str, measure: Measure) -> Statistic:
    scan = sides.scan
    ranks_groups = ask in ("highest", "lowest") and bool(scan.group or scan.per)
    chosen = None if ranks_groups else STATISTICS.get(ask)
    if measure.field == "count" and chosen not in ("days", *_TALLIES):
        return "workouts"
    if measure.field == "pace" and chosen in ("highest", "lowest") and scan.says(r"best|worst|(?:fast|slow|quick)est"):
        return "highest" if scan.says(r"worst|slowest") else "lowest"
    if chosen and (chosen != "total" or measure.adds_up) and (chosen != "workouts" or measure.of_workouts):
        return chosen
    fallbacks: tuple[Statistic, ...] = ("median", "mean", "total") if measure.adds_up else ("median", "mean")
    if said := [each for each in fallbacks if each in scan.cues]:
        return said[0]
    if sides.earlier and sides.earlier.selection.measure == measure and ask == "compare":
        return sides.earlier.statistic
    if not measure.adds_up or measure.is_nightly or ask == "trend":
        return "mean"
    is_filtered = sides.reading.conditions or scan.weekdays or scan.pick
    is_amount = measure.of_workouts or (
        len(sides.periods) == 2 and scan.says(r"how many (?:\w+ )?(?:more|fewer|less|extra)")
    )
    is_amount = is_amount or bool(measure.entry)
    return "total" if is_amount and not is_filtered else "mean"


def _shaped(plan: Plan, scan: Scan, ask: str) -> Plan:
    """The plan as a comparison, trend, rate or grouping, where the question is one."""
    measure, group = plan.selection.measure, scan.group or scan.per
    if (plan.statistic in _TALLIES and (plan.other or group)) or (plan.other and group):
        raise BeyondPlans("I can’t break that down or compare it in that way yet. Please ask for each part in turn.")
    if group == "activity" and not measure.of_workouts:
        raise Inexpressible("I can only group workouts by their kind.")
    if plan.other:
        return plan.model_copy(update={"analysis": "compare"})
    if ask == "trend" and not scan.group:
        return plan.model_copy(update={"analysis": "trend"})
    is_amount = plan.statistic in ("days", "workouts") or (measure.adds_up and not measure.is_nightly)
    is_average = ask not in ("highest", "lowest", "median", "variation", "range") and scan.cues != {"total"}
    if scan.per and not scan.group and is_amount and is_average:
        return plan.model_copy(update={"analysis": "rate", "group": scan.per})
    if group:
        rank = "lowest" if ask == "lowest" or "lowest" in scan.cues else "highest"
        if measure.adds_up and scan.says("worst"):
            rank = "lowest"
        if measure.field == "pace" and scan.says(r"best|worst|(?:fast|slow|quick)est"):
            rank = "highest" if scan.says(r"worst|slowest") else "lowest"
        return plan.model_copy(update={"analysis": "group", "group": group, "rank": rank})
    return plan


def _asked_unit(sides: Sides, measure: Measure) -> str:
    text = sides.scan.text
    if measure.unit != "%" and len(sides.periods) == 2 and text.find(r"percent(?:age)?|%"):
        return "%"
    if measure.unit == "min":
        return "min" if text.find(r"(?:in|how many|number of) (?:minutes|mins)") else ""
    return next((unit for unit in _ASKABLE_UNITS if text.find(UNIT_WORDS[unit])), "")
