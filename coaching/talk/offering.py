"""Puts a goal forward, changes it on the person's word, and stores it once they agree."""

import re

from agents.models import Turn
from agents.team import Request
from coaching.goals import keeping, telling
from coaching.goals.bounds import CannotPlan
from coaching.goals.drafts import GoalDraft, Shape
from coaching.talk import listening, questions, speaking, tastes, worries
from coaching.talk.areas import AREAS
from coaching.talk.cues import Move
from coaching.talk.drafting import TOWARDS, Drafter
from coaching.talk.limits import DISLIKE, PHONE, limits_in
from coaching.talk.state import Talk, Topic
from coaching.talk.ways import WAYS, way_of, ways_asked_for, ways_named

_REPLIES = [listening.AGREE, listening.EASIER, listening.ANOTHER_WAY, listening.NO_GOAL]
_FIRST = ("Here is a goal that could fit:", "This could be your goal:")
_AGREEMENT = (
    "How does that sound?",
    "Would that suit you better?",
    "Is that closer?",
    "Shall we go with that?",
    "Does that feel doable?",
    "Shall I set it?",
    "Would that work for you?",
)
_LEADS = {
    Move.EASIER: (
        "A goal that you keep beats one that you dread, so let’s make it smaller:",
        "Smaller again:",
        "Or less:",
    ),
    Move.HARDER: ("Good, let’s aim a little higher:", "Higher again:", "Or more:"),
    Move.ANOTHER_WAY: ("Fair enough. Here is another way to get there:", "Then how about this:", "One more idea:"),
    Move.UNSURE: (
        "It is fine to be unsure. A smaller start may feel easier:",
        "We could go smaller still:",
        "Or less:",
    ),
}
_AS_ASKED = ("You know best what fits your week. That makes it:", "Of course. That makes it:", "Now it is:")
_WHAT_TO_CHANGE = (
    "No problem. What would you change about it?",
    "What would you rather aim for?",
    "What would suit you?",
)
_OUT_OF_IDEAS = (
    "I have no other goal of my own to offer here. If you name one, with how often, I’ll set it up. What would "
    "suit you?",
    "What would you rather aim for?",
)
_CAN_CHANGE = "It is only a starting point, and you can change any part of it."
_PHONE_STAYS = "Then your phone stays with you, switched on. This goal asks nothing of it."
_NOT_NEEDED = "Understood, and this goal needs none of that."
_SMALLEST = ("That goal goes no smaller, so here is a different one:", *_LEADS[Move.ANOTHER_WAY])
_SET = ("Done.", "Good.", "That is settled, then.", "A good start.", "Right.", "Here we go.")


def first_draft(request: Request, drafter: Drafter) -> GoalDraft | None:
    try:
        return drafter.first()
    except CannotPlan as reason:
        speaking.say(request, str(reason))
        return drafter.another()


def put_first(request: Request, drafter: Drafter, draft: GoalDraft) -> None:
    talk = drafter.talk
    liked = ways_named(talk.area, [talk.wish, talk.heard.get(Topic.LIKES, "")])
    blocked = next(filter(None, (drafter.obstacle_to(WAYS[key].subject) for key in liked[:1])), None)
    is_explained = blocked and blocked.name != DISLIKE and talk.area != "strength"
    reason = (
        f"Because of {blocked.name}, I would not start with what you had in mind." if blocked and is_explained else ""
    )
    speaking.say(request, tastes.pastime_line(talk, drafter.background.limits(talk)))
    _put(request, talk, draft, f"{reason} {speaking.fresh(request.turn, _FIRST)}".strip())


def take_change(request: Request, drafter: Drafter) -> bool:
    """Acts on feedback that needs no model: a limit, a figure, another activity, or a question about the goal."""
    talk, text, now = drafter.talk, request.text, drafter.current
    try:
        revised = drafter.revised(text)
    except CannotPlan as reason:
        speaking.say(request, str(reason))
        hold(request, talk)
        return True
    if revised:
        _put(request, talk, revised, speaking.fresh(request.turn, _AS_ASKED))
    elif (line := worries.answer_to(text, now)) and not _is_settled_otherwise(drafter, text):
        speaking.say(request, speaking.unsaid(request.turn, (line, _CAN_CHANGE)))
        hold(request, talk)
    elif limit := drafter.obstacle_to(now.subject):
        talk.acknowledged.append(limit.name)
        lead = "Then that is out." if limit.name == DISLIKE else f"Thanks for telling me. That won’t suit {limit.name}."
        _put_another(request, drafter, (f"{lead} Here is another way:", *_LEADS[Move.ANOTHER_WAY]))
    elif (named := ways_asked_for(talk.area, text)) and not any(WAYS[key].subject == now.subject for key in named):
        if listening.opens_with_yes(text):
            return False
        if limit := drafter.obstacle_to(WAYS[named[0]].subject):
            speaking.say(request, f"Because of {limit.name}, I would not plan that without a professional’s advice.")
            hold(request, talk)
        else:
            _put_another(request, drafter, ("Good idea. Then it could be:", *_AS_ASKED))
    elif any(each.name == PHONE for each in limits_in([text])) and not _is_settled_otherwise(drafter, text):
        speaking.say(request, speaking.unsaid(request.turn, (_PHONE_STAYS, _CAN_CHANGE)))
        hold(request, talk)
    elif _only_rules_out_others(drafter, text):
        speaking.say(request, speaking.unsaid(request.turn, (_NOT_NEEDED, _CAN_CHANGE)))
        hold(request, talk)
    elif worries.is_about_means(text) and talk.way and not listening.opens_with_yes(text):
        talk.turned_down += [key for key, way in WAYS.items() if not way.without_means]
        _put_another(request, drafter, ("Then here is something that costs nothing:", *_LEADS[Move.ANOTHER_WAY]))
    else:
        return False
    return True


def _is_settled_otherwise(drafter: Drafter, text: str) -> bool:
    """By a yes, by a plain wish for a change, or by a limit that rules the goal out."""
    is_plain = listening.plain_move(text, of_a_goal=True) in _LEADS
    return listening.opens_with_yes(text) or is_plain or bool(drafter.obstacle_to(drafter.current.subject))


def _only_rules_out_others(drafter: Drafter, text: str) -> bool:
    """Whether it refuses something that the goal does not involve, and asks for nothing."""
    limits = limits_in([text])
    is_refusal = bool(limits) and all(each.name == DISLIKE for each in limits) and not worries.is_about_means(text)
    return is_refusal and not (
        re.search(r"[,.;!?] \w", text) or listening.leaning(text) or _is_settled_otherwise(drafter, text)
    )


def take_feedback(request: Request, drafter: Drafter, move: Move) -> None:
    talk = drafter.talk
    if move == Move.UNSURE and listening.plain_move(request.text, of_a_goal=True):
        questions.put(request, talk, speaking.fresh(request.turn, _WHAT_TO_CHANGE), _REPLIES[1:])
    elif move == Move.WANTS_GOAL:
        speaking.say(request, speaking.unsaid(request.turn, ("I have a goal ready for you.", _CAN_CHANGE)))
        hold(request, talk)
    elif move not in _LEADS:
        speaking.say(request, speaking.unsaid(request.turn, ("Thanks, I have kept that in mind.", "Noted.")))
        hold(request, talk)
    elif move != Move.ANOTHER_WAY and (draft := drafter.resized(drafter.current, 1 if move == Move.HARDER else -1)):
        _put(request, talk, draft, speaking.fresh(request.turn, _LEADS[move]))
    elif move == Move.HARDER:
        speaking.say(
            request, speaking.unsaid(request.turn, ("I would not go higher at first. We can raise it later.",))
        )
        hold(request, talk)
    else:
        _put_another(request, drafter, _LEADS[move] if move == Move.ANOTHER_WAY else _SMALLEST)


def hold(request: Request, talk: Talk) -> None:
    """The goal stays on the table as it is."""
    title = GoalDraft.model_validate(talk.proposed[-1]).title(request.participant.units)
    goal = f"“{title[:1].lower()}{title[1:]}”"
    wordings = (f"Shall we stay with {goal}?", f"Would {goal} work for you?", f"Shall I set {goal}?")
    questions.put(request, talk, speaking.fresh(request.turn, wordings), _REPLIES)


def store(request: Request, drafter: Drafter) -> Turn.Outcome:
    try:
        goal = keeping.keep(request.participant, drafter.current, turn=request.turn)
    except CannotPlan as reason:
        speaking.say(request, str(reason))
        return Turn.Outcome.DECLINED
    line = f"{speaking.varied(request.turn, _SET)[0]} Your goal is set: {goal.title[:1].lower()}{goal.title[1:]}."
    speaking.say(request, line, records=[goal.title[1:]])
    telling.say_plan(request, goal)
    return Turn.Outcome.ANSWERED


def _in_words(draft: GoalDraft, units: str) -> str:
    title = draft.title(units)
    is_climb = draft.baseline is not None and not draft.subject.habit and draft.is_beyond(draft.target, draft.baseline)
    span = (
        "over"
        if draft.shape == Shape.LEVEL or TOWARDS in draft.cue
        else "working up to it over"
        if is_climb
        else "for the next"
    )
    cue = f" ({draft.cue})" if draft.cue else ""
    return f"{title[:1].lower()}{title[1:]}{cue}, {span} {draft.weeks} week{'s' * (draft.weeks > 1)}."


def _put_another(request: Request, drafter: Drafter, leads: tuple[str, ...]) -> None:
    talk = drafter.talk
    # Daily steps and walks are one idea to the person who has refused either.
    on_foot = ("steps", "walks")
    for way in (way_of(GoalDraft.model_validate(each).subject) for each in talk.proposed):
        talk.turned_down += on_foot if way in on_foot else [way]
    if draft := drafter.another(request.text):
        _put(request, talk, draft, speaking.fresh(request.turn, leads))
    else:
        questions.put(request, talk, speaking.fresh(request.turn, _OUT_OF_IDEAS), [listening.NO_GOAL])


def _put(request: Request, talk: Talk, draft: GoalDraft, lead: str) -> None:
    request.credit("planner")
    is_shown = talk.has_shown_level and draft.subject.metric == AREAS[talk.area].metric
    if draft.baseline and not is_shown and talk.way != (way_of(draft.subject) or None):
        speaking.say(request, lead)
        telling.say_draft(request, draft)
    else:
        # Their baseline has been given with its evidence, and once is enough.
        words = _in_words(draft, request.participant.units)
        speaking.say(request, f"{lead} {words}", telling.SLOWED * draft.is_slowed, records=[words])
    replaced = [goal for goal in keeping.live_goals(request.participant) if goal.draft.subject.key == draft.subject.key]
    if replaced:
        speaking.say(
            request, speaking.unsaid(request.turn, ("It would take the place of the goal that you have now.",))
        )
    talk.proposed.append(draft.model_dump(mode="json"))
    talk.way, talk.pending = way_of(draft.subject), None
    questions.put(request, talk, speaking.fresh(request.turn, _AGREEMENT), _REPLIES)
