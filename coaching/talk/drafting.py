"""Works out the goal to put forward: the person's own if they named one, or else one from their baseline."""

import re
from dataclasses import dataclass, replace
from typing import Any

from agents.language.quantities import find_quantities
from agents.language.text import Text, normalise
from agents.memory.recall import remembered
from agents.memory.statements import clauses_of
from coaching.goals.bounds import CannotPlan
from coaching.goals.drafts import GoalDraft, Subject
from coaching.goals.measuring import baseline_of
from coaching.goals.paces import pace_at, rounded
from coaching.goals.proposing import SLEEP, STEPS, WEIGHT, propose, usual_shape
from coaching.goals.reading import Wish, read_wish
from coaching.goals.timing import take_often, take_weeks
from coaching.talk import aims, areas, figures, listening, tastes
from coaching.talk.cues import Move
from coaching.talk.hearing import Background
from coaching.talk.limits import Limit, breaks, limits_in, minutes_to_spare
from coaching.talk.state import Readiness, Talk, Topic
from coaching.talk.ways import WAYS, way_of, ways_asked_for, ways_for, ways_named
from ingestion.units import convert

_SESSION_MINUTES = 20
_STEPS_A_MINUTE = 100
# How the cue of a goal such as "run 5k" begins.
TOWARDS = "working towards"
_WEEKS_TO_A_DISTANCE = 8
# With this much sleep already, more of it is not the goal.
_ENOUGH_SLEEP = 465
_PLAUSIBLE_KG = (30, 350)
_OWN_WEIGHT = (
    r"\bi (?:currently |now )?weigh\b|\b(?:im|i am|my weight is) (?:about |around |currently |at )?\d+\S* (?:k|l|p|st)"
)
_LEAST_SLEEP = 360
_LENGTH = r"\d+(?=[ -]min)"


@dataclass(frozen=True)
class Drafter:
    talk: Talk
    background: Background

    @property
    def current(self) -> GoalDraft:
        return GoalDraft.model_validate(self.talk.proposed[-1])

    def needs_weight(self) -> bool:
        is_open = self.talk.area == "weight" and Topic.WEIGHT not in self.talk.asked and not self.talk.proposed
        return is_open and self._baseline(WEIGHT) is None and self._stated_weight() is None

    def first(self) -> GoalDraft | None:
        """None if nothing suits. Raises `CannotPlan` for a goal of their own that cannot be planned."""
        wish = self._stated()
        if wish and not self.obstacle_to(wish.subject) and (wish.subject != WEIGHT or self._can_measure(WEIGHT)):
            return self._propose(wish)
        draft = self.another()
        return (self.resized(draft, -1) or draft) if draft and self.talk.readiness == Readiness.LOW else draft

    def another(self, text: str = "") -> GoalDraft | None:
        """By the best way that they have not turned down. One that `text` names comes first."""
        talk, heard = self.talk, self.talk.heard
        fond = [talk.wish, heard.get(Topic.LIKES, ""), heard.get(Topic.FOCUS, ""), *self._remembered_likes()]
        troubles = [heard.get(Topic.BARRIER, "")] if talk.area not in areas.MOVING else []
        liked = [*ways_named(talk.area, [*fond, *troubles]), *self._practised()]
        measured = {
            way.subject.metric for way in WAYS.values() if talk.area in way.areas and self._can_measure(way.subject)
        }
        named = ways_asked_for(talk.area, text)
        keys = ways_for(talk.area, [*named, *liked], self.background.limits(talk), measured)
        failed = set(ways_named(talk.area, [tastes.tried_in_vain(talk)])) - set(ways_named(talk.area, fond))
        # Whoever came to swim is not offered a step count because they also like a stroll.
        wished = ways_named(talk.area, [talk.wish]) if talk.area == "activity" else []

        def rank(key: str) -> tuple[bool, ...]:
            return key not in named, key not in wished, key in failed and not WAYS[key].subject.metric

        for key in sorted(keys, key=rank):
            way = WAYS[key]
            if key in named or key not in talk.turned_down:
                try:
                    return self._propose(Wish(way.subject, way.days if way.subject.habit else None))
                except CannotPlan:
                    continue
        return None

    def revised(self, text: str) -> GoalDraft | None:
        """The goal with the figure, days or deadline that `text` asks for. None if it asks for no change of these."""
        now, plain = self.current, figures.asked_for(text)
        if days := figures.days_more(plain):
            is_possible = now.subject.is_ticked and 1 <= now.target + days <= 7
            if is_possible:
                return self._propose(Wish(now.subject, now.target + days, cue=now.cue))
            return self.resized(now, 1 if days > 0 else -1)
        draft, leaning = self._as_asked(plain), listening.leaning(text)
        if draft and leaning and draft.subject == now.subject and draft.target != now.target and not now.at_most:
            # A figure that goes against their words was misread.
            return draft if (draft.target > now.target) == (leaning == Move.HARDER) else None
        return draft

    def _as_asked(self, plain: str) -> GoalDraft | None:
        now, records = self.current, self.background.records
        if timed := self._retimed(plain):
            return timed
        plain = re.sub(
            r"\b(\d|once|twice)( times| days| nights| ?x|(?<=ce))\b(?! ?(?:a|per|each|/|in))", r"\1\2 a week", plain
        )
        rest = Text(plain)
        weeks, often = take_weeks(rest, records.today), take_often(rest)
        about = now.subject
        if about.metric and often.times not in (None, 7) and not find_quantities(rest):
            # A figure for each day cannot be met on only some of them.
            fallback = WAYS["walks"].subject if about.is_exertion else self._first_habit()
            about = fallback or about
        wish = read_wish(plain, records.participant, records.today, about=about)
        if wish is None or not wish.has_figure:
            if not (weeks or often.cue) or (wish and wish.subject != now.subject and not wish.subject.habit):
                return None
            wish = Wish(now.subject, now.target, shape=now.shape, at_most=now.at_most, cue=often.cue)
            wish = replace(wish, weeks=weeks or now.weeks)
        if self.obstacle_to(wish.subject):
            return None
        if wish.subject == now.subject:
            wish = replace(wish, cue=wish.cue or now.cue, baseline=wish.baseline or now.baseline)
        draft = self._propose(wish)
        is_same = (draft.subject, draft.target, draft.cue) == (now.subject, now.target, now.cue)
        return None if is_same and weeks in (None, now.weeks) else draft

    def resized(self, draft: GoalDraft, direction: int) -> GoalDraft | None:
        """Smaller for -1, and larger for 1. None if it can go no further."""
        if draft.subject.is_ticked:
            target = draft.target + (-2 if direction < 0 and draft.target >= 5 else direction)
            if not 1 <= target <= 7:
                return None
        else:
            pace = pace_at(draft, draft.baseline or draft.target)
            gap = draft.target - draft.baseline if draft.baseline is not None else 0
            move = gap / 2 if abs(gap) >= 2 * pace.grain else (-1 if draft.at_most else 1) * pace.weekly
            target = rounded(draft.target + direction * move, pace)
            if draft.subject == SLEEP and target < _LEAST_SLEEP < draft.target:
                target = _LEAST_SLEEP
            if draft.baseline is not None and not draft.is_beyond(target, draft.baseline):
                return None
        wish = Wish(draft.subject, target, None, draft.shape, draft.at_most, draft.baseline, cue=draft.cue)
        try:
            return self._propose(wish)
        except CannotPlan:
            return None

    def obstacle_to(self, subject: Subject) -> Limit | None:
        limits = self.background.limits(self.talk)
        if key := way_of(subject):
            return WAYS[key].ruled_out_by(limits)
        ways = [WAYS[key] for each in subject.activities if (key := way_of(Subject(field="count", activities=(each,))))]
        involved = " ".join([subject.name, *(way.involves for way in ways)])
        return next((limit for limit in limits if breaks(involved, limit)), None)

    def _retimed(self, plain: str) -> GoalDraft | None:
        """With the minutes that are asked for, where the goal has a length and no other activity is named."""
        now, minutes = self.current, figures.minutes_in(plain)
        named = set(ways_named(self.talk.area, [plain])) - {way_of(now.subject)}
        if not minutes or named or not now.subject.is_ticked or not re.search(_LENGTH, now.subject.habit + now.cue):
            return None
        subject = now.subject.model_copy(update={"habit": re.sub(_LENGTH, str(minutes), now.subject.habit)})
        times, cue = take_often(Text(plain)).times or now.target, re.sub(_LENGTH, str(minutes), now.cue)
        is_same = (subject, times, cue) == (now.subject, now.target, now.cue)
        return None if is_same else self._propose(Wish(subject, times, cue=cue))

    def _stated(self) -> Wish | None:
        talk, records = self.talk, self.background.records
        meant = [
            each.text
            for text in talk.answers
            for each in clauses_of(text)
            if re.search(aims.INTENDS, normalise(each.text))
        ]
        kept = [each for each in remembered(records.participant, ["goal"]) if areas.is_about(talk.area, each)]
        # A wish that was declined may have been remembered too.
        kept = [each for each in kept if not each.startswith("My goal:") and not talk.declined]
        for text in (*map(figures.asked_for, reversed(meant)), talk.wish, *kept):
            wish = aims.aim_in(text, records.participant, records.today)
            if wish and (wish.has_figure or wish.cue.startswith(TOWARDS)):
                return wish
        return None

    def _propose(self, wish: Wish) -> GoalDraft:
        talk, records = self.talk, self.background.records
        terms: dict[str, Any] = vars(wish).copy()
        if wish.subject == WEIGHT and wish.baseline is None:
            terms["baseline"] = self._stated_weight()
        spare = minutes_to_spare([*self.background.statements, *talk.told])
        if wish.subject.field == "count" and not re.search(r"\d", wish.cue):
            length = f"about {min(spare or _SESSION_MINUTES, _SESSION_MINUTES)} minutes each time"
            terms["cue"] = ", ".join(filter(None, (length, wish.cue)))
        is_rushed = wish.cue.startswith(TOWARDS) and (wish.weeks or 0) < _WEEKS_TO_A_DISTANCE
        if is_rushed:
            terms["weeks"] = _WEEKS_TO_A_DISTANCE
        limits = [each.text for text in talk.told for each in clauses_of(text) if limits_in([each.text])]
        draft = propose(records.participant, records.today, **terms, limits=limits, why=talk.heard.get(Topic.WHY, ""))
        if wish.subject == WEIGHT and draft.is_slowed:
            # With the deadline lost anyway, the pace may as well be a comfortable one.
            return self._propose(replace(wish, weeks=None)).model_copy(update={"is_slowed": True})
        if spare and wish == Wish(STEPS) and draft.baseline and draft.target - draft.baseline > spare * _STEPS_A_MINUTE:
            return self._propose(Wish(STEPS, (draft.baseline + spare * _STEPS_A_MINUTE) // 100 * 100))
        return draft.model_copy(update={"is_slowed": True}) if is_rushed and wish.weeks else draft

    def _baseline(self, subject: Subject) -> float | None:
        records = self.background.records
        return baseline_of(records.participant, subject, usual_shape(subject), records.today)

    def _can_measure(self, subject: Subject) -> bool:
        if not subject.metric:
            return True
        level = self._baseline(subject)
        if subject == WEIGHT:
            return bool(level or self._stated_weight())
        return level is not None and (subject != SLEEP or level < _ENOUGH_SLEEP)

    def _stated_weight(self) -> float | None:
        """In kilograms."""
        talk = self.talk
        clauses = (
            each.text for text in (*reversed(talk.told), *self.background.statements) for each in clauses_of(text)
        )
        texts = [
            talk.heard.get(Topic.WEIGHT, ""),
            *(each for each in clauses if re.search(_OWN_WEIGHT, normalise(each))),
        ]
        usual_unit = WEIGHT.shown_unit(self.background.records.participant.units)
        for text in texts:
            plain = re.sub(
                r"(\d+(?:\.\d)?) (?:stones?|st)\b(?: (\d+)(?: lbs?)?)?",
                lambda match: f"{float(match[1]) * 14 + float(match[2] or 0):g} lb",
                normalise(text),
            )
            for amount in find_quantities(Text(plain)):
                kilograms = (
                    convert(amount.value, amount.unit or usual_unit, "kg") if amount.unit in ("", "kg", "lb") else 0
                )
                if _PLAUSIBLE_KG[0] <= kilograms <= _PLAUSIBLE_KG[1]:
                    return kilograms
        return None

    def _remembered_likes(self) -> list[str]:
        return [each for each in self.background.statements if re.search(r"\b(?:love|enjoy|like|prefer)\b", each)]

    def _practised(self) -> list[str]:
        """The kinds of workout that they have recorded lately, the most frequent first."""
        records = self.background.records
        kinds = [each.activity for each in records.workouts if (records.today - each.day).days < 60]
        ranked = sorted(set(kinds) & set(WAYS), key=lambda kind: (-kinds.count(kind), kind))
        return ranked if self.talk.area == "activity" else []

    def _first_habit(self) -> Subject | None:
        keys = ways_for(self.talk.area, [], self.background.limits(self.talk), set())
        return next((WAYS[key].subject for key in keys if WAYS[key].subject.habit), None)
