"""Gives each scanned part of a question its role: what is asked about, or a condition on it."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from agents.data_scientist.measures import Measure
from agents.data_scientist.plan import Comparator, Condition, Plan
from agents.data_scientist.planner.scan import Scan
from agents.data_scientist.planner.tallies import marked_days
from agents.data_scientist.planner.thresholds import NEGATION, WORKOUT_THRESHOLDS, Candidate, read_thresholds
from agents.data_scientist.planner.vocabulary import THE_OTHER_DAYS
from agents.data_scientist.rows import Records
from agents.language.names import ActivityName, Name
from agents.language.text import Inexpressible

_FILLING = (
    r"(?: (?:i|ive|im|dont|didnt|do|did|not|have|had|go|went|for|on|to|the|an?|my|no|any|been|was|hit|out|ma[dk]e"
    r"|skip\w*))*"
)
_DAY_CLAUSE = (
    r"\b(?:days?|nights?|mornings?) (?:when|that|where|on which|with|without|i|ive|im|after|before|following)\b"
)
_CLAUSE = rf"(?:{_DAY_CLAUSE}|\b(?:after|following|when(?= i)|whenever|if)\b)"
_HIGH, _LOW = (
    r"good|well|great|long|high|big|a lot(?: of)?|lots(?: of)?|late",
    r"bad(?:ly)?|poor(?:ly)?|short|low|little|terrible|rough|early",
)
_PEAK_HEART_RATE = r"(?:max(?:imum)?|peak|highest|top) (?:heart|hr|pulse)"
# The group is set for a high extreme.
_EXTREME = (
    r"(?:(most|highest|longest|best|biggest|max(?:imum)?|peak(?:ed)?|top|record)"
    r"|least|lowest|shortest|fewest|worst|min(?:imum)?)"
)
_ONE_DAY = (
    r"\b(?:the|on) (?:day|night) (?:in \w+ )?(?:i|my|after|before|of|when|that|with|where|on which)\b"
    r"(?:(?! (?:how|whats?|did i|was my|tell|show)\b)[^,?])*"
)
_USUAL = r"(?:my |the )?(?:average|usual|normal|baseline)"
_PARTS_OF_DAY = {"morning": (0, 719), "afternoon": (720, 1019), "evening": (1020, 1440)}
_STAGES = {f"{stage}_sleep_minutes": f"{stage}_sleep_percent" for stage in ("deep", "rem", "light")}
_STAGES["awake_minutes"] = "awake_percent"
_PERCENT = r"percent(?:age)?s?|share|fraction|proportion|portion|(?<!\d)(?<!\d )%|how much of my (?:sleep|night)"
# Measured through the day, so that a part of the day would need their single samples.
_ALL_DAY = ("heart_rate", "steps", "distance", "glucose", "total_energy", "active_energy", "blood_pressure_systolic")


@dataclass
class Reading:
    scan: Scan
    # Each thing that is asked about, as the measures that its words can mean.
    subjects: list[tuple[Measure, ...]] = field(default_factory=list)
    # The kinds of workout that are asked about; "" is any.
    activities: list[str] = field(default_factory=list)
    conditions: list[Condition] = field(default_factory=list)
    # Whether the subjects stand side by side ("steps and sleep"), rather than in a relation.
    are_listed: bool = True


def read(scan: Scan, records: Records, earlier: Plan | None) -> Reading:
    return _Reader(scan, records, earlier).read()


class _Reader:
    def __init__(self, scan: Scan, records: Records, earlier: Plan | None) -> None:
        self.scan, self.records, self.earlier = scan, records, earlier
        self.words = scan.text.whole
        self.names, self.activities = list(scan.names), list(scan.activities)
        self._read_walking()
        self._read_stages()
        self.of_days = [each for each in self.activities if self._marks_days(each)]
        self.asked = [each for each in self.activities if each not in self.of_days]
        self.conditions: list[Condition] = []

    def read(self) -> Reading:
        bound = self._read_thresholds() | self._read_comparisons_with_usual() | self._read_extreme_rows()
        bound |= self._read_entries(bound)
        free = [name for name in self.names if (name.start, name.end) not in bound]
        if any(name.metrics[:1] == ("sleep_minutes",) for name in free) and self._is_only_a_verb(free, bound):
            free = [name for name in free if name.metrics[:1] != ("sleep_minutes",)]
        if self.asked and free and not any(name.field for name in free) and not self._relates_amounts():
            # Sleep is no field of a run, so the run can only mark its days.
            self.of_days, self.asked = [*self.of_days, *self.asked], []
        subjects = list(dict.fromkeys(self._measures(name) for name in free))
        self._read_workout_days(bound, subjects)
        self._read_part_of_day(subjects)
        self._read_the_other_days()
        self._read_that_day(subjects)
        links = [self.words[one.end : other.start] for one, other in pairwise(free)]
        return Reading(
            self.scan,
            subjects,
            list(dict.fromkeys(each.activity for each in self.asked)),
            list(dict.fromkeys(self.conditions)),
            all(re.search(r"^,? ?(?:\w+ )?(?:and|or|vs|versus|than|compared \w+|,)\b|^, ?$", link) for link in links),
        )

    def _read_entries(self, bound: set[tuple[int, int]]) -> set[tuple[int, int]]:
        free = {name: self._measures(name)[0] for name in self.names if (name.start, name.end) not in bound}
        marks = set()
        for name, measure in free.items():
            others = [each for each in free.values() if each != measure] + [Measure(field="count")] * len(self.asked)
            if measure.entry and (condition := marked_days(self.scan, name, measure, others)):
                self.conditions.append(condition)
                marks.add((name.start, name.end))
        return marks

    def _read_walking(self) -> None:
        """To walk is to take steps. Only "a walk", or walking for a time, is a workout."""
        for each in [each for each in self.activities if each.activity == "walk"]:
            is_noun = self.words[each.start : each.end] not in ("walk", "walked", "walking") or re.search(
                r"\b(?:a|my|per|last|first|latest|recent|longest|average|each) $", self.words[: each.start]
            )
            is_timed = self.scan.says(r"how long|times|minutes|hours|pace|speed") and "walk" in self.records.activities
            amounts = [name for name in self.names if name.metrics[:1] in (("steps",), ("distance",))]
            if is_noun or (is_timed and not amounts and len(self.names) < 2 and not self.scan.quantities):
                continue
            self.activities.remove(each)
            if not amounts:
                is_far = self.scan.says(r"km|kms|miles?|kilomet\w+|met(?:er|re)s")
                self.names.append(Name(each.start, each.end, ("distance",) if is_far else ("steps",)))
        self.names.sort(key=lambda name: name.start)

    def _read_stages(self) -> None:
        """A stage of sleep beside "percentage" is its share of the night."""
        for match in re.finditer(rf"(?:{_PERCENT})(?! of (?:the |my |all )?(?:days|nights))", self.words):
            stages = [name for name in self.names if name.metrics[:1] and name.metrics[0] in _STAGES]
            if stages and not re.search(r"\d $", self.words[: match.start()]):
                near = min(stages, key=lambda name: min(abs(name.start - match.end()), abs(name.end - match.start())))
                self.names[self.names.index(near)] = replace(near, metrics=(_STAGES[near.metrics[0]],))

    def _is_only_a_verb(self, free: list[Name], bound: set[tuple[int, int]]) -> bool:
        """In "how much of my sleep was deep" and "did I sleep under an hour of REM", only the stage is meant."""
        stages = [name for name in self.names if {*name.metrics} & {*_STAGES, *_STAGES.values()}]
        sleep = next(name for name in free if name.metrics[:1] == ("sleep_minutes",))
        links = (self.words[min(sleep.end, each.end) : max(sleep.start, each.start)] for each in stages)
        relation = rf"{_CLAUSE}|\b(?:and|vs|versus|with|affect\w*|relat\w+|correlat\w+|compared)\b"
        return any(not re.search(relation, link) for link in links)

    def _relates_amounts(self) -> bool:
        return "link" in self.scan.cues or self.scan.says(r"(?:longer|more) (?:runs|workouts|exercise|rides)")

    def _marks_days(self, name: ActivityName) -> bool:
        if self.scan.pick and not self.scan.says("after"):
            return False
        opened = re.search(
            rf"(?:{_DAY_CLAUSE}|\bafter|\bfollowing){_FILLING}(?: \w*\d\S*(?: \w+)?| long)? $", self.words[: name.start]
        )
        return bool(opened or re.match(r" (?:days?|nights?)\b", self.words[name.end :]))

    def _kinds(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.activity for each in self.asked if each.activity))

    def _measures(self, name: Name) -> tuple[Measure, ...]:
        clause = [match.start() for match in re.finditer(_DAY_CLAUSE, self.words[: name.start])]
        is_of_days = bool(clause) and name.metrics and all(each.start < clause[-1] for each in self.asked)
        continues = self.earlier is not None and self.earlier.selection.measure.of_workouts and not self.activities
        if name.field and ((self.asked and not is_of_days) or not name.metrics or continues):
            kinds = self.earlier.selection.measure.activities if continues and self.earlier else self._kinds()
            is_peak = name.field == "average_heart_rate" and self.scan.says(_PEAK_HEART_RATE)
            has_peaks = is_peak and any(each.max_heart_rate for each in self.records.workouts)
            return (Measure(field="max_heart_rate" if has_peaks else name.field, activities=kinds),)
        known = [key for key in name.metrics if key in self.records.coverage]
        # Of two ways to measure one thing, the one in use now is meant.
        if name.metrics[0].startswith("hrv"):
            known.sort(key=lambda key: self.records.coverage[key].last, reverse=True)
        return (self.records.measure((known or name.metrics)[0]),)

    def _read_thresholds(self) -> set[tuple[int, int]]:
        named = []
        for name in self.names:
            measures = self._measures(name)
            share = _STAGES.get(measures[0].metric)
            named.append(Candidate(name.start, name.end, (*measures, *([Measure(metric=share)] if share else []))))
        for each in self.activities:
            kinds = self._kinds() if each in self.asked else (each.activity,) if each.activity else ()
            named.append(
                Candidate(
                    each.start, each.end, tuple(Measure(field=key, activities=kinds) for key in WORKOUT_THRESHOLDS)
                )
            )
        unnamed = [Measure(metric=key) for key in ("steps", "sleep_minutes", "distance", "weight", "total_energy")]
        if any(not name.metrics for name in self.names):
            unnamed = []
        if self.earlier:
            tested = [each.measure for each in self.earlier.selection.conditions if each.measure and each.comparator]
            unnamed = [*tested, self.earlier.selection.measure, *unnamed]
        named.sort(key=lambda each: each.start)
        before = self.earlier.selection.conditions if self.earlier else ()
        found = read_thresholds(self.scan, named, unnamed, self.records.participant.units, before)
        self.conditions += [self._lagged(each.condition, min(each.start, each.on.start)) for each in found]
        return {(each.on.start, each.on.end) for each in found}

    def _read_comparisons_with_usual(self) -> set[tuple[int, int]]:
        """Phrases such as "after a bad night's sleep" are measured against the person's own average."""
        bound = set()
        is_counted = self.scan.says(r"how many (?:days|nights|times)|how often|in a row|streak")
        for name in (name for name in self.names if not self._measures(name)[0].entry):
            before, after = self.words[: name.start], self.words[name.end :]
            opened = re.search(rf"{_CLAUSE}(?: \w+){{0,5}} $", before) or re.match(r" days\b", after)
            in_clause = opened and (len(self.names) > 1 or self.asked)
            for sign, plain, relative in ((">", _HIGH, "above|more than|over"), ("<", _LOW, "below|less than|under")):
                words = rf"(?:{relative}) {_USUAL}" + (f"|{plain}" if in_clause or is_counted else "")
                beside = re.search(rf"\b(?:{words})(?: nights?(?: of)?)? $", before) or re.match(
                    rf"(?: (?:is|was|were|are|really|very))* (?:{words})\b", after
                )
                if beside and (in_clause or is_counted) and not self.scan.quantities:
                    condition = Condition(measure=self._measures(name)[0], comparator=sign)  # type: ignore[arg-type]
                    self.conditions.append(self._lagged(condition, name.start))
                    self.scan.cues.discard("mean" if "average" in beside[0] else "")
                    bound.add((name.start, name.end))
        return bound

    def _read_extreme_rows(self) -> set[tuple[int, int]]:
        """In "calories on my longest run" and "steps on the day I slept most", the extreme only picks the row."""
        for each in self.activities:
            word = re.search(
                r"\b(?:my|the) (longest|shortest|biggest|fastest|slowest|quickest) $", self.words[: each.start]
            )
            field = "speed" if word and word[1] in ("fastest", "slowest", "quickest") else "distance"
            others = [name for name in self.names if word and name.start != word.start(1) and name.field != field]
            if word and (others or (field == "speed" and self.scan.says(r"how long|duration"))):
                measure = Measure(field=field, activities=(each.activity,) if each.activity else ())
                if not any(row.value for row in self.records.all_rows(measure)) or (
                    not each.activity and field != "speed"
                ):
                    measure = measure.model_copy(update={"field": "duration"})
                self._pick_extreme(measure, word[1] in ("shortest", "slowest"), each.start)
                return {(each.start, each.end), word.span(1)}
        for name in self.names if len(self.names) > 1 else ():
            word = re.search(rf"(?:\b(?:my|the|on|at)|@) {_EXTREME} $", self.words[: name.start])
            if word and re.match(r"(?: count)? (?:day|night)\b", self.words[name.end :]):
                self._pick_extreme(self._measures(name)[0], not word[1], name.start)
                return {(name.start, name.end)}
        return self._read_extreme_day()

    def _read_extreme_day(self) -> set[tuple[int, int]]:
        """Reads "the day I ran furthest", before or after what is asked of that day."""
        clause = re.search(_ONE_DAY, self.words)
        if not clause and len(self.names) > 1 and self.scan.says(r"(?:that|the) (?:same )?(?:day|night|date)\W*$"):
            clause = re.match(r".*", self.words[: self.names[-1].start])
        word = clause and re.search(rf"\b(?:{_EXTREME}|(f[au]rthest|latest|heaviest)|earliest|lightest)\b", clause[0])
        if not (clause and word) or self.scan.group == "weekday":
            return set()
        names = [each for each in self.names if clause.start() <= each.start < clause.end()]
        workouts = [each for each in self.activities if clause.start() <= each.start < clause.end()]
        if len(names) == len(self.names) or not (names or workouts):
            return set()
        if workouts:
            kinds = (workouts[0].activity,) if workouts[0].activity else ()
            measure = Measure(field=next((each.field for each in names if each.field), "distance"), activities=kinds)
            if not (names or (kinds and self.records.has_row(measure, lambda row: row.value))):
                measure = Measure(field="duration", activities=kinds)
            self.asked = [each for each in self.asked if each not in workouts]
        else:
            measure = self._measures(names[-1])[0]
        self._pick_extreme(measure, not (word[1] or word[2]), (workouts or names)[-1].start)
        return {(each.start, each.end) for each in names} | {(each.start, each.end) for each in workouts}

    def _pick_extreme(self, measure: Measure, is_lowest: bool, position: int) -> None:
        comparator: Comparator = "lowest" if is_lowest else "highest"
        self.conditions.append(self._lagged(Condition(measure=measure, comparator=comparator), position))
        self.scan.cues.discard(comparator)

    def _lagged(self, condition: Condition, position: int) -> Condition:
        assert condition.measure is not None
        clause = re.split(r"\b(?:vs|versus|than (?=on|when|after)|compared|and|but)\b", self.words[:position])[-1]
        shift = re.search(r"\b(after|following|(?:day|night)s? before)\b(?: \S+){0,6} $", clause)
        lag = (-1 if "before" in shift[1] else self.scan.lag or 1) if shift else self.scan.lag or 0
        if shift and re.search(r"\b(?:after|before) $", clause) and condition.measure.unit == "clock":
            lag = 0
        # A night's sleep already belongs to the day after it.
        return condition.model_copy(update={"lag": lag - 1 if condition.measure.is_nightly and lag > 0 else lag})

    def _read_workout_days(self, bound: set[tuple[int, int]], subjects: list[tuple[Measure, ...]]) -> None:
        is_about_sleep = any(each[0].is_nightly for each in subjects)
        marked: list[tuple[int, str | None]] = [
            (each.start, each.activity) for each in self.of_days if (each.start, each.end) not in bound
        ]
        marked += [(match.start(), None) for match in re.finditer(r"\b(?:rest|off) days?\b|\bdays? off\b", self.words)]
        for start, activity in sorted(marked, key=lambda pair: pair[0]):
            clause = re.split(r"\b(?:vs|versus|than|compared|and|or)\b", self.words[:start])[-1]
            condition = Condition(
                measure=Measure(field="count", activities=(activity,) if activity else ()),
                negated=activity is None or bool(re.search(rf"{NEGATION}(?: \w+){{0,4}} $", clause)),
            )
            condition = self._lagged(condition, start)
            # In "days after a run or a ride", both are of the day before.
            if self.conditions and re.fullmatch(r" (?:to |with )?an? ", clause) and not condition.lag:
                condition = condition.model_copy(update={"lag": self.conditions[-1].lag})
            # Exercise can only bear on the night that follows it, unless the question speaks of its day.
            if is_about_sleep and not condition.lag and self.scan.lag is None and not self.scan.says(r"days?"):
                condition = condition.model_copy(update={"lag": 1})
            self.conditions.append(condition)
        for each in self.asked:
            if re.search(rf"{NEGATION}(?: \w+){{0,3}} $", self.words[: each.start]) and not self.scan.quantities:
                self.conditions.append(
                    Condition(measure=Measure(field="count", activities=self._kinds()), negated=True)
                )

    def _read_the_other_days(self) -> None:
        """ "And on days I don't?" turns the last question's condition round."""
        before = self.earlier.selection.conditions if self.earlier else ()
        if before and not self.conditions and not self.scan.weekdays and self.scan.says(THE_OTHER_DAYS):
            self.conditions.append(before[-1].model_copy(update={"negated": not before[-1].negated}))

    def _read_that_day(self, subjects: list[tuple[Measure, ...]]) -> None:
        """After a question on an extreme, "that day" is the day that had it."""
        last = self.earlier
        if not (last and last.analysis == "statistic" and last.statistic in ("highest", "lowest")) or self.scan.periods:
            return
        is_another = subjects and last.selection.measure not in subjects[0]
        if is_another and not self.conditions and self.scan.says(r"that (?:same )?(?:day|night|date)"):
            self._pick_extreme(last.selection.measure, last.statistic == "lowest", self.words.index("that"))

    def _read_part_of_day(self, subjects: list[tuple[Measure, ...]]) -> None:
        part = re.search(r"\b(morning|afternoon|evening)s?\b", self.scan.text.rest)
        measures = [each[0] for each in subjects] + [each.measure for each in self.conditions if each.measure]
        if part and self.asked:
            if len(set(re.findall(r"morning|afternoon|evening", self.scan.text.rest))) > 1:
                raise Inexpressible("I can’t compare times of day yet. Ask about each in turn.")
            low, high = _PARTS_OF_DAY[part[1]]
            start = Measure(field="start_time", activities=self._kinds())
            self.conditions.append(Condition(measure=start, comparator="between", value=low, upper=min(high, 1439)))
            return
        at_night = self.scan.says(
            r"(?:at|during the|in the|last) night|overnight|(?:while|during|when|in) (?:i |im |my |i was |i am )?"
            r"(?:sleep|sleeping|asleep)(?! (?:more|less|longer|over|under|badly|well|poorly|for|at|\d))"
            r"|sleeping (?:h|pulse)\w*"
        )
        is_all_day = any(each.metric in _ALL_DAY for each in measures[:1]) and not self.conditions
        if (part and (self.of_days or any(each.metric in _ALL_DAY for each in measures))) or (
            at_night and is_all_day and self.scan.lag is None and not self.scan.says(r"affect\w*|help\w*|more|better")
        ):
            raise Inexpressible("I can’t work out figures by time of day yet.")
