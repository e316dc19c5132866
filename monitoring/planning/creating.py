"""New tasks from plain words."""

from collections.abc import Sequence
from functools import partial

from django.db import transaction

from agents.manager.actions import Action, Fit, ask, tell
from agents.manager.wording import agreement, is_enquiry
from agents.memory.statements import clauses_of, is_about_self
from agents.models import Turn
from agents.team import Need, Request
from monitoring import scheduling
from monitoring.models import Task
from monitoring.planning.choosing import (
    CHANGING,
    asks_to_see,
    corrects_the_last,
    is_standing_order,
    names_a_time,
    orders_a_delivery,
    orders_upkeep,
)
from monitoring.planning.clauses import orders, says, set_apart
from monitoring.planning.kinds import REMINDING, REPORTING, SENDING, asks_for_data
from monitoring.planning.pointing import points_at_data, spelt_out
from monitoring.planning.pronouns import with_answer, without_pronoun
from monitoring.planning.reading import read_request, read_when
from monitoring.planning.sending import wants_it_now
from monitoring.planning.settling import Settled, settle
from monitoring.planning.splitting import Part, kind_asked_in, parts_of
from monitoring.planning.telling import now_of, tell_of
from monitoring.planning.when import Unclear, When
from participants import features
from participants.features import Feature

_MAKING = r"create|set|schedule|make|plan|book|put|add an?|send|give|start|(?:i want|i need|id like|i would like) an?"
_PUSHING = r"(?:send|text|email|message|ping|nudge|buzz|notify|alert|remind|prompt|wake) me|reminder"
_MOST_QUESTIONS = 3


def _claims(request: Request) -> bool:
    """Whether nothing but a new task can be meant, although "my steps every Sunday" reads like a question on data."""
    text = request.text
    if orders_a_delivery(request):
        return True
    if says(text, r"last (?:night|week|month|year)|yesterday|ago|what|when") or orders_upkeep(text):
        return False
    if not is_standing_order(request) and (is_enquiry(text) or not says(text, _PUSHING)):
        return False
    when, _ = read_when(text, request.today)
    return bool(when.hours or when.delay or (when.repeat and says(text, r"every|each"))) and not says(text, "if")


def _subject_of(request: Request) -> str:
    return read_request(request.text, request.today).what


def _fit(kind: str, request: Request) -> Fit:
    text = request.text
    if (
        (is_enquiry(text) and not is_standing_order(request))
        or asks_to_see(text)
        or orders_upkeep(text)
        or wants_it_now(request)
        or corrects_the_last(request)
    ):
        return Fit.NO
    # After a question, "send that every Friday" is of its answer, and moves no task.
    if (orders(text, CHANGING) and not is_enquiry(text)) or says(text, "instead"):
        return Fit.POSSIBLE if request.need == Need.TASK else Fit.NO
    is_timed = names_a_time(request)
    if request.need == Need.RECALL and not (says(text, "every|each|remind me") or orders(text, _MAKING)):
        return Fit.NO
    if says(text, REMINDING) and (is_timed or request.need == Need.TASK or says(text, "remind me to")):
        if len(parts_of(text, request.today)) > 1:
            # Each part has its own kind, so the model has nothing to choose.
            return Fit.PLAIN if kind == Task.Kind.REMINDER else Fit.NO
        is_of_data = says(text, REPORTING) and not says(text, "remind me|reminder")
        return Fit.PLAIN if kind == Task.Kind.REMINDER or is_of_data else Fit.NO
    if orders_a_delivery(request) and (
        asks_for_data(f"send me {_subject_of(request)}") or points_at_data(request, _subject_of(request))
    ):
        return Fit.PLAIN if kind == Task.Kind.REPORT else Fit.NO
    remarks, asked = set_apart(text)
    is_only_stated = all(is_about_self(each.text) for each in clauses_of(text)) and not (
        says(text, "want|need|like") or (remarks and says(asked, f"{_MAKING}|{SENDING}"))
    )
    if (
        (asks_for_data(text) or (says(text, SENDING) and points_at_data(request, _subject_of(request))))
        and not is_only_stated
        and (is_timed or (request.need == Need.TASK and orders(text, _MAKING)))
    ):
        return Fit.PLAIN if kind == Task.Kind.REPORT else Fit.NO
    if request.need == Need.TASK and is_timed and not any(is_about_self(each.text) for each in clauses_of(text)):
        return Fit.PLAIN if says(text, "me|my") and not says(text, "goal|target") else Fit.POSSIBLE
    return Fit.POSSIBLE if request.need == Need.TASK or (is_timed and says(text, "me")) else Fit.NO


def _create(
    kind: str, request: Request, asked: str = "", answers: tuple[str, ...] = (), waiting: Sequence[int] = ()
) -> Turn.Outcome:
    """`asked` is the first message, if this one answers a question about the first of its parts that are `waiting`."""
    participant, now, asked = request.participant, now_of(request), asked or request.text
    if not features.is_on(participant, Feature.REPORTS):
        tell(request, [features.why_off(Feature.REPORTS)])
        return Turn.Outcome.DECLINED
    parts = parts_of(asked, request.today)
    kinds = _kinds_of(parts, kind)
    places = list(waiting or range(len(parts)))
    clear: list[tuple[str, str, Settled]] = []
    unclear: dict[int, str] = {}
    for place in places:
        try:
            own_answers = answers if place == places[0] else ()
            clear.append((kinds[place], *_settled(request, kinds[place], parts[place], own_answers, asked)))
        except Unclear as question:
            unclear[place] = str(question)
    with transaction.atomic():
        made = [scheduling.create(participant, own, what, each.schedule, now, asked) for own, what, each in clear]
    if made:
        tell_of(request, "saved" if any(is_new for _, is_new in made) else "already saved", [task for task, _ in made])
    for (task, is_new), (_, _, settled) in zip(made, clear, strict=True):
        if is_new and settled.assumed:
            chosen = " and ".join(settled.assumed) + f" for “{task.text}”" * (len(made) > 1)
            tell(request, [f"I chose the {chosen}. Tell me if you’d like it moved."], [task.text])
    if not unclear:
        return Turn.Outcome.ANSWERED
    place = min(unclear)
    answers = answers if place == places[0] else ()
    if len(answers) >= _MOST_QUESTIONS:
        left = "nothing more" if len(parts) > 1 else "nothing"
        tell(request, [f"I couldn’t work that out, so {left} is scheduled. Try saying what and when in one message."])
        return Turn.Outcome.DECLINED
    what = parts[place].what
    question_ = f"Now for “{what}”. {unclear[place]}" if what and len(parts) > 1 else unclear[place]
    return ask(request, kind, question_, records=[what], asked=asked, answers=answers, waiting=list(unclear))


def _kinds_of(parts: Sequence[Part], chosen: str) -> list[str]:
    kinds = [chosen if len(parts) == 1 else kind_asked_in(parts[0].words) or chosen]
    for part in parts[1:]:
        kinds.append(part.kind or kinds[-1])
    return kinds


def _settled(request: Request, kind: str, part: Part, answers: tuple[str, ...], asked: str) -> tuple[str, Settled]:
    """Raises `Unclear`."""
    when, what = _gathered(request, kind, part, answers, asked)
    what = what or "wake up" * says(part.words, "wake me")
    if not what:
        raise Unclear("What should I remind you of?" if kind == Task.Kind.REMINDER else "What should it cover?")
    return what, settle(when, what, now_of(request), request.participant.zone)


def _gathered(request: Request, kind: str, part: Part, answers: tuple[str, ...], asked: str) -> tuple[When, str]:
    """The request, with each answer laid over it."""
    is_report = kind == Task.Kind.REPORT
    when, what = part.when, spelt_out(request, part.what) if is_report else without_pronoun(part.what, asked)
    for answer in answers:
        if what:
            more, _ = read_when(answer, request.today, is_bare=True)
        else:
            said = read_request(answer, request.today)
            more, what = said.when, spelt_out(request, said.what) if is_report else with_answer(part.what, said.what)
        when = when.overlaid(more)
    return when, what


def _take_answer(kind: str, request: Request) -> Turn.Outcome | None:
    text = request.text
    if (agreement(text) is False and not names_a_time(request)) or orders(
        text, "forget (?:it|that)|cancel (?:it|that)"
    ):
        is_one_of_several = len(parts_of(request.state["asked"], request.today)) > 1
        return tell(request, [f"All right. Nothing{' more' * is_one_of_several} is scheduled."])
    state = request.state
    what = without_pronoun(read_request(state["asked"], request.today).what, state["asked"])
    if is_enquiry(text) or (says(text, "remind me to") and what):
        return None
    return _create(kind, request, state["asked"], (*state["answers"], text), state.get("waiting", ()))


ACTIONS = tuple(
    Action(kind, partial(_fit, kind), partial(_create, kind), partial(_take_answer, kind), claims=_claims)
    for kind in Task.Kind.values
)
