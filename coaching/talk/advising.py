"""Gives advice: the person's own level from the data scientist, and cited steps from the domain expert's library."""

import re

from agents.data_scientist.support import say_finding, usual_level
from agents.language.names import find_names
from agents.language.text import Text, normalise
from agents.library.search import Hit
from agents.memory.recall import wants_short_answers
from agents.team import Request
from coaching.goals.drafts import GoalDraft
from coaching.talk import speaking, tastes, themes
from coaching.talk.advice.fitting import bearing, entries_for, suitable
from coaching.talk.advice.steps import Step, is_named_in, say_steps, say_why, steps_of, what_helps
from coaching.talk.areas import AREAS, GENERAL, MOVING, OWN_HABIT, is_about, names_two
from coaching.talk.hearing import Background
from coaching.talk.limits import DISLIKE, Limit, without_limits
from coaching.talk.state import Talk, Topic
from coaching.talk.ways import WAYS, ways_named

# In these areas, only a limit that bears on one of these topics is spoken of.
_NAMED_IN = {
    "stress": (),
    "smoking": (),
    "vaping": (),
    "company": (),
    **dict.fromkeys(MOVING, ("exercise",)),
    "sleep": ("sleep",),
}
# Their steps name activities, which need not be that of the goal.
_OF_SOME_WAYS = ("exercise-with-sore-joints", "exercise-with-back-pain", "exercise-for-free")
_NOT_OF_FOOD = ("alcohol", "caffeine", "water")
# These say little that a limit's own entry does not say better.
_GENERAL = (
    "starting-exercise",
    "activity-guidelines",
    "walking",
    "steps",
    "sitting",
    "losing-weight",
    "building-habits",
    "vo2-max",
)
SAFER = ("A safer start would be:", "These are safe to try:")
_FIRST = ("Here is where I would start:", "These are worth a try:")
_MORE = ("You could also try these:", "A few more ideas:", "Some others:", "And these:")
FOR_A_GOAL = ("Some things that could help:", "These could help too:")
_NOTHING = (
    "My library has no advice on that, and I would rather not make some up. "
    "If it could affect your health, ask a doctor or pharmacist first. "
    "I can help with sleep, exercise, eating, stress and everyday habits."
)
_NOTHING_SUITS = "My library has no steps for that which suit {limits}. A doctor or physiotherapist could tailor some."
_NO_MORE = "That is all that my library has on this. Pick the step that feels easiest, and give it a week or two."


def entries_on_request(request: Request, talk: Talk, limits: list[Limit], text: str = "") -> list[Hit]:
    """`text` is a later request within the talk."""
    if not request.may_use("library"):
        return []
    if talk.was_narrowed:
        return entries_for_goal(request, talk, limits, "")
    usual = _entries(AREAS[talk.area].entries if talk.area else ())
    if text:
        found = entries_for([talk.wish, text], limits) or usual
        return _distinct([*_entries(against_obstacle(talk)), *found, *_fitted(talk, limits, found)])
    found = _within_area(talk, entries_for([talk.wish], []), usual) or usual
    fitted = _fitted(talk, limits, found)
    is_general = talk.area == "sleep" or (talk.area == "activity" and all(hit.key in _GENERAL for hit in found[:1]))
    return _distinct([*_entries(against_obstacle(talk)), *found[: not is_general], *fitted, *found])


def _within_area(talk: Talk, found: list[Hit], usual: list[Hit]) -> list[Hit]:
    """A word in common with an entry says less than the area does."""
    if talk.area in ("", GENERAL, OWN_HABIT) or names_two(talk.wish):
        return found
    if not is_about(talk.area, talk.wish):
        return [*(hit for hit in found if is_named_in(hit, talk.wish) and hit.topic == usual[0].topic), *usual]
    # A wish to cook well for their health is not one to exercise for it.
    others = {"exercise": "activity", "sleep": "sleep"} if talk.area == "eating" else {}
    return [hit for hit in found if hit.topic not in others or is_about(others[hit.topic], talk.wish)]


def _fitted(talk: Talk, limits: list[Limit], found: list[Hit]) -> list[Hit]:
    """The entries that were written for their limits, on what they asked about."""
    about = {
        talk.area,
        *(area for area in ("sleep", "activity", "eating") if names_two(talk.wish) and is_about(area, talk.wish)),
    }
    if talk.area in ("", GENERAL):
        steps = [step.text for hit in found[:1] for step in steps_of(hit)]
        about = {
            area
            for area in ("eating", "activity", "sleep")
            if 2 * sum(is_about(area, each) for each in steps) >= len(steps) > 0
        }
    topics = {"sleep"} & about | ({"exercise"} if about & {"activity", "weight"} else set())
    keys = [limit.food_entry for limit in limits if about & {"eating", "weight"}]
    return _entries((*keys, *(limit.entry for limit in limits if topics.intersection(limit.topics))))


def with_a_fitted_step(chosen: list[Step], offered: list[Step], limits: list[Limit]) -> list[Step]:
    """Advice that says it allows for a limit has the first step written for one, whatever the model picked."""
    keys = {key for limit in limits for key in (limit.entry, limit.food_entry)}
    fitted = next((step for step in offered if step.hit.key in keys), None)
    return chosen if fitted is None or fitted in chosen else sorted([*chosen[:-1], fitted], key=offered.index)


def entries_for_goal(request: Request, talk: Talk, limits: list[Limit], way: str) -> list[Hit]:
    if not request.may_use("library"):
        return []
    usual = _entries(AREAS[talk.area].entries)
    # An entry on cycling suits a bad knee, but not a goal of walking.
    topic = usual[0].topic if talk.area not in MOVING[1:] else ""
    for_limits = [each.entry for each in limits if topic in each.topics and not _is_of_a_way(each.entry)]
    for_food = tuple(each.food_entry for each in limits if talk.area in ("eating", "weight"))
    own, against = [WAYS[way].entry if way else ""], against_obstacle(talk)
    # Steps towards one activity must not be about another.
    keys = (*for_limits, *own, *against) if talk.area in MOVING else (*for_limits, *against, *own)
    return _distinct([*_entries(keys), *usual, *_entries(for_food)])


def offered(request: Request, talk: Talk, entries: list[Hit], limits: list[Limit]) -> list[Step]:
    """Without those that they have had from the coach, or have named as tried."""
    steps = suitable(entries, limits, [*talk.given, *speaking.listed_before(request.turn)])
    return [step for step in steps if not tastes.was_tried(step.text, talk)]


def beside(draft: GoalDraft | None, steps: list[Step]) -> list[Step]:
    """Without those that name another length of time than the goal does."""
    own = _minutes(f"{draft.subject.habit} {draft.cue}") if draft else set()
    return [step for step in steps if not own or not (named := _minutes(step.text)) or own & named]


def _minutes(text: str) -> set[int]:
    plain = normalise(text).replace("last hour", "1 hour")
    return {int(count) * (60 if unit == "hour" else 1) for count, unit in re.findall(r"(\d+) (min|hour)", plain)}


def step_count(request: Request, talk: Talk) -> int:
    return 2 if wants_short_answers(request.participant) or talk.given else 3


def say_level(request: Request, talk: Talk, background: Background) -> None:
    """Once in a talk."""
    # The stairs in "my knee hurts on stairs" are no request for a count of floors.
    asked = {key for name in find_names(Text(normalise(without_limits(talk.wish)))) for key in name.metrics}
    named = (each for each in request.findings if each.plan.selection.measure.metric in asked)
    # A step count says little to someone who wants to swim.
    sports = set(ways_named("activity", [talk.wish])) - {"steps", "walks"} if talk.area == "activity" else set()
    metric = AREAS[talk.area].metric if talk.area and not sports else ""
    if metric == "steps" and WAYS["steps"].ruled_out_by(background.limits(talk)):
        metric = ""
    finding = next(named, None) or usual_level(background.records, metric)
    # Where the message also asked for a figure, the data scientist has given it already.
    if finding and not talk.has_shown_level and not request.turn.evidence.exists():
        del finding.answer[1:]
        if speaking.unsaid(request.turn, finding.answer):
            say_finding(request, finding)
    talk.has_shown_level = talk.has_shown_level or bool(finding)


def advise(
    request: Request,
    talk: Talk,
    steps: list[Step],
    entries: list[Hit],
    limits: list[Limit],
    *,
    leads: tuple[str, ...] = (),
) -> None:
    new = [each for each in bearing(limits, entries) if _is_worth_naming(each, talk)]
    if new:
        names = speaking.listed(limit.name for limit in new)
        wordings = (f"With {names} in mind, here is what I would try:", f"These also allow for {names}:")
        lead = speaking.fresh(request.turn, wordings)
    else:
        lead = speaking.fresh(request.turn, leads or (_MORE if talk.given else _FIRST))
    if not leads and steps[0].hit.key in {limit.entry for limit in new}:
        say_why(request, steps[0].hit.key)
    speaking.say(request, lead)
    say_steps(request, steps)
    speaking.say(request, *dict.fromkeys(speaking.unsaid(request.turn, [limit.caution]) for limit in new))
    talk.given += [step.text for step in steps]
    talk.acknowledged += [limit.name for limit in new]


def _is_worth_naming(limit: Limit, talk: Talk) -> bool:
    """The others are respected in silence: a bad knee needs no mention in a talk on stress."""
    if limit.name in (DISLIKE, *talk.acknowledged):
        return False
    if limit.is_a_diet and talk.area in _NOT_OF_FOOD:
        return False
    return not limit.topics or any(topic in _NAMED_IN.get(talk.area, limit.topics) for topic in limit.topics)


def say_nothing_fits(request: Request, talk: Talk, entries: list[Hit], limits: list[Limit]) -> None:
    names = [limit.name for limit in bearing(limits, entries)]
    if talk.given or (entries and not names):
        speaking.say(request, _NO_MORE)
    else:
        speaking.say(request, _NOTHING_SUITS.format(limits=speaking.listed(names)) if names else _NOTHING)


def against_obstacle(talk: Talk) -> tuple[str, ...]:
    theme = themes.theme_in(talk.heard.get(Topic.BARRIER, ""), themes.OBSTACLES)
    return (theme.entry,) if theme and talk.area in theme.areas else ()


def _is_of_a_way(entry: str) -> bool:
    return entry in _OF_SOME_WAYS or any(way.entry == entry for way in WAYS.values())


def _entries(keys: tuple[str, ...]) -> list[Hit]:
    return [hit for key in keys if key and (hit := what_helps(key))]


def _distinct(entries: list[Hit]) -> list[Hit]:
    return list({hit.key: hit for hit in entries}.values())
