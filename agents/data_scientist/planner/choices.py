"""What the model may choose for one question. Options that contradict the question's own words are left out."""

import re
from dataclasses import dataclass
from typing import Any

from agents.data_scientist.measures import Measure
from agents.data_scientist.plan import Plan, Statistic
from agents.data_scientist.planner.reading import Reading
from agents.data_scientist.planner.scan import Scan
from agents.data_scientist.planner.terse import is_terse_figure
from agents.data_scientist.planner.vocabulary import JOINING, OVER_TIME, THE_OTHER_DAYS
from agents.data_scientist.rows import Records
from agents.language.names import ActivityName

# The model's word for each statistic.
STATISTICS: dict[str, Statistic] = {
    "average": "mean",
    "total": "total",
    "highest": "highest",
    "lowest": "lowest",
    "median": "median",
    "variation": "deviation",
    "range": "range",
    "days": "days",
    "workouts": "workouts",
    "share": "share",
    "streak": "streak",
    "current": "current_streak",
    "change": "change",
    "since": "days_since",
}
# A small model over-uses a catch-all, so each reason to decline has a word of its own.
DECLINES = ("advice", "explain", "chat")
SOMETHING_ELSE = "something else"
EVERYTHING = "everything"
SAME = "same"
_FIELD_LABELS = {"distance": "distance", "duration": "duration", "count": "sessions"}
# For these, the first and last readings tell how much has changed. For the rest, single days are too noisy.
_SLOW_METRICS = ("weight", "body_fat", "bmi", "lean_body_mass", "vo2_max")
_HOW_MUCH_CHANGE = (
    r"how (?:much|many).* (?:los[et]|gain(?:ed)?|put(?:ting)? on|chang\w+|dropp?\w*)"
    r"|(?:weight|total) (?:loss|gain|change)"
)
_UNEVENNESS = r"var(?:y|ies|ied|iation|iable)|consisten\w+|spread|steady|regular|stable|up and down|all over"
_PER_DAY = r"(?:per |\w+ ?/ ?)(?:day|night)"
_LENGTHS = r"kms?|miles?|kilomet\w+|met(?:er|re)s"
_BEFORE_A_COUNT = (
    r"\b(?:how many(?: more| fewer| less| extra| of(?: \w+){0,2})?"
    r"|(?:number|count|quantity) of(?: all)?(?: my| the)?|count(?: up)?(?: the| my| all)*) $"
)
_DURATIONS = r"how long|duration|time(?! (?:did|do) i)|minutes|mins|hours|hrs"


@dataclass(frozen=True)
class Choices:
    asks: list[str]
    # None stands for an overview, or for something that is not on offer.
    measures: dict[str, Measure | None]

    @property
    def is_settled(self) -> bool:
        """Whether the question's own words leave a single plan."""
        return len({*self.asks} - {*DECLINES}) == 1 and len(self.measures) == 1 and SOMETHING_ELSE not in self.measures

    def schema(self) -> dict[str, Any]:
        options = {"ask": self.asks} | ({"of": list(self.measures)} if len(self.measures) > 1 else {})
        return choice_schema(options)


def choice_schema(options: dict[str, list[str]]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": {key: {"type": "string", "enum": values} for key, values in options.items()},
        "required": list(options),
        "additionalProperties": False,
    }


def choices_for(reading: Reading, records: Records, earlier: Plan | None, *, is_a_claim: bool = False) -> Choices:
    measures = _measures(reading, records, earlier)
    declines = () if is_a_claim or is_terse_figure(reading.scan) else DECLINES
    return Choices([*_asks(reading, [each for each in measures.values() if each], earlier), *declines], measures)


def _measures(reading: Reading, records: Records, earlier: Plan | None) -> dict[str, Measure | None]:
    scan = reading.scan
    if reading.subjects and (not reading.activities or reading.subjects[0][0].of_workouts):
        return {each.name: each for each in reading.subjects[0]}
    is_far, is_timed = bool(scan.text.find(_LENGTHS)), bool(scan.text.find(_DURATIONS))
    if reading.activities or scan.group == "activity":
        kinds = tuple(filter(None, reading.activities))
        has_distance = kinds and records.has_row(Measure(field="distance", activities=kinds), lambda row: row.value)
        fields = [*(["distance"] if has_distance else []), "duration", *([] if scan.pick else ["count"])]
        if _counted(reading, of_workouts=True):
            fields = ["count"]
        elif is_far != is_timed:
            fields = ["distance" if is_far else "duration"]
        elif earlier and earlier.selection.measure.of_workouts:
            fields = [earlier.selection.measure.field]
        return {_FIELD_LABELS.get(key, key): Measure(field=key, activities=kinds) for key in fields}
    tested = [each.measure for each in reading.conditions if each.measure]
    if earlier and earlier.selection.measure.of_workouts and is_far != is_timed and not scan.quantities:
        key = "distance" if is_far else "duration"
        return {key: earlier.selection.measure.model_copy(update={"field": key})}
    if is_far and not earlier:
        return {"distance": Measure(metric="distance")}
    if earlier and not (tested and _counted(reading, tested[0].of_workouts) and scan.names):
        return {SAME: earlier.selection.measure}
    if tested and (scan.names or scan.activities or scan.quantities or _counted(reading, tested[0].of_workouts)):
        return {tested[0].name: tested[0]}
    known = [records.measure(key) for key in records.coverage if not key.endswith("_percent")]
    workouts = {"workouts": Measure(field="duration")} if records.activities else {}
    return {
        **{each.name.replace("step count", "steps"): each for each in known},
        **workouts,
        EVERYTHING: None,
        SOMETHING_ELSE: None,
    }


def _counted(reading: Reading, of_workouts: bool) -> list[str]:
    """The ways of counting that the question's words ask for."""
    scan = reading.scan
    things = r"(?:days|nights|mornings|week ?days|weekends|[a-z]+days)"
    if of_workouts and scan.says(r"(?:how long|how many days)(?: \w+){0,3} since|(?:how long|days) ago"):
        return ["since"]
    is_of_entries = any(each.measure and each.measure.entry for each in reading.conditions) and not reading.subjects
    if is_of_entries and (scan.says(r"since (?:my|i|the) last|ago|when (?:was|did)") or scan.pick == -1):
        return ["since"]
    if "current_streak" in scan.cues:
        return ["current"]
    if "streak" in scan.cues:
        return ["streak", "current"] if scan.says(r"now|current|am i|have i been|at the moment") else ["streak"]
    is_stage = any(each[0].unit == "%" for each in reading.subjects)
    is_share = scan.says(r"percent(?:age)?|share|fraction|proportion|portion|(?<!\d )%") and not is_stage
    of_what = rf"of (?:the |my |all )?(?:{things}|time)|(?:what|which) (?:%|\w+) of"
    if is_share and scan.says(of_what) and (reading.conditions or of_workouts):
        return ["share"]
    if scan.says(rf"(?:how many|number of|(?<!step )count(?: of| the)?|any) (?:\w+ )?{things}|which {things}"):
        return ["days"]
    if reading.conditions and not reading.subjects and scan.says(rf"^{things}"):
        return ["days"]
    if any(each[0].entry for each in reading.subjects[:1]) and not scan.cues & {"mean", "highest", "lowest"}:
        counts = scan.says(r"how many|number of|how often|how frequently|count|any") and not reading.conditions
        return ["total"] if counts else []
    counts_workouts = any(
        re.search(_BEFORE_A_COUNT, scan.text.whole[: each.start])
        or re.search(r"^ count\b|\W count\W*$", scan.text.whole[each.end :])
        or _is_a_total_of_sessions(scan, each)
        for each in scan.activities
    )
    is_left_open = scan.says(r"how many(?= ?\??$)") and not (scan.group or scan.cues - {"total", "compare"})
    if counts_workouts or is_left_open or scan.says(r"how many times|number of times|how often|how frequently"):
        return ["workouts" if of_workouts else "days"]
    return []


def _is_a_total_of_sessions(scan: Scan, name: ActivityName) -> bool:
    """ "Total rides" counts them, unless something says what is to be added up."""
    is_plural = scan.text.whole[: name.end].endswith("s") and scan.text.whole[: name.start].endswith("total ")
    return is_plural and not (scan.names or scan.text.find(f"{_LENGTHS}|{_DURATIONS}"))


def _only_swaps_a_part(reading: Reading) -> bool:
    """Whether a follow-up, such as "and in June?", names something new and asks nothing else."""
    scan = reading.scan
    if reading.conditions and scan.says(THE_OTHER_DAYS):
        return True
    names_something = scan.periods or scan.names or scan.activities or scan.quantities or scan.weekdays or scan.per
    return bool(names_something or scan.group or scan.text.find(_LENGTHS)) and JOINING.issuperset(
        re.findall(r"[a-z]+", scan.text.rest)
    )


def _asks_without_a_cue(reading: Reading, measures: list[Measure]) -> list[str]:
    scan = reading.scan
    if any(each.comparator in ("highest", "lowest") for each in reading.conditions):
        # A single row is left, and that is its own average.
        return ["average"]
    # More steps or sleep is better. For a pulse or a bedtime, the model must say which end is meant.
    if len(measures) == 1 and measures[0].metric in ("steps", "sleep_minutes") and not (scan.group or scan.per):
        is_best, is_worst = (
            scan.says(r"best|(?:my|steps?|sleep|personal) record(?! (?:for|of|from|in))"),
            scan.says("worst"),
        )
        if is_best != is_worst:
            return ["highest" if is_best else "lowest"]
    return []


def _asks(reading: Reading, measures: list[Measure], earlier: Plan | None) -> list[str]:
    scan = reading.scan
    of_workouts = any(each.of_workouts for each in measures)
    relates = len(reading.subjects) > 1
    if reading.activities and reading.subjects and not reading.subjects[0][0].of_workouts:
        return ["link"]
    if (len(reading.subjects) > 1 and not reading.are_listed) or ("link" in scan.cues and relates):
        return ["link"]
    if earlier and scan.cues == {"compare"} and scan.periods and not (reading.subjects or reading.activities):
        return ["compare"]
    if earlier and not scan.cues - {"compare"} and _only_swaps_a_part(reading):
        return ["compare"] if scan.cues else [SAME]
    if counted := _counted(reading, of_workouts):
        return counted
    said = [word for word, statistic in STATISTICS.items() if statistic in scan.cues]
    if scan.per == "week" and not scan.group and len(scan.periods) < 2 and scan.says(OVER_TIME):
        return ["trend"]
    if (
        any(each.metric in _SLOW_METRICS for each in measures[:1])
        and len(scan.periods) < 2
        and scan.says(_HOW_MUCH_CHANGE)
    ):
        return ["change"]
    if "trend" in scan.cues and not scan.group:
        return ["trend"]
    if {"median", "variation", "range"} & {*said}:
        return [word for word in said if word in ("median", "variation", "range")]
    is_per_day = scan.says(_PER_DAY) and not (scan.group or scan.quantities or of_workouts)
    if is_per_day and said == ["total"]:
        said = ["average"]
    adds_up = any(each.adds_up for each in measures) and not is_per_day
    said = [word for word in said if word != "total" or adds_up]
    # The total of one's best day is that day's figure.
    if said == ["total"] and scan.says("(?:best|worst) day") and (plain := _asks_without_a_cue(reading, measures)):
        return plain
    shapes = ["compare"] if "compare" in scan.cues or "link" in scan.cues else []
    if said:
        return [*said, *(shapes if len(scan.periods) < 2 else [])]
    if not shapes and (plain := _asks_without_a_cue(reading, measures)):
        return plain
    asks = ["average", *(["total"] if adds_up else []), "highest", "lowest", "compare", "trend"]
    if not scan.periods:
        asks.append("latest")
    if scan.says(_UNEVENNESS):
        asks.append("variation")
    if abs(scan.pick) == 1 and not shapes:
        asks = ["latest"]
    elif shapes and not scan.group:
        asks = ["compare", *(["link"] if relates else [])]
    elif relates:
        asks.append("link")
    if reading.conditions and not reading.subjects:
        asks.append("days")
    if any(each.field == "count" for each in measures):
        asks.append("workouts")
    return [*asks, *([SAME] if earlier and not shapes else [])]
