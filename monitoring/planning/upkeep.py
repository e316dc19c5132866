"""Listing, changing, pausing and cancelling tasks from plain words."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from django.db import transaction

from agents.manager.actions import Action, Fit, ask, tell
from agents.manager.wording import EVERY_ONE, agreement, is_enquiry, picked
from agents.memory import mentions
from agents.models import Turn
from agents.team import Need, Request
from monitoring import scheduling
from monitoring.models import Task
from monitoring.planning import choosing
from monitoring.planning.changes import Change, apply_change, new_timing_in, split_change
from monitoring.planning.clauses import Order, find_order, orders, says, without_its_term
from monitoring.planning.telling import described, now_of, tell_of, tell_rows
from monitoring.planning.when import Unclear

_PREDICATE = re.compile(r"(?<=\w) (?:is|are|was|comes?|keeps?|has|goes)\b.*", re.IGNORECASE)
# Unlike in "that yoga thing", the word stands for the task.
_ENDS_IN_IT = re.compile(r"\b(?:it|them|that(?: one)?(?=\W*$|,))\b", re.IGNORECASE)


@dataclass(frozen=True)
class Upkeep:
    name: str
    verbs: str
    # Given the tasks, and the message that asked.
    act: Callable[[Request, Sequence[Task], str], Turn.Outcome]


def _fit_list(request: Request) -> Fit:
    text = request.text
    if choosing.is_standing_order(request) or choosing.corrects_the_last(request):
        return Fit.NO
    is_asked = is_enquiry(text) or choosing.asks_to_see(text)
    if is_asked and says(text, choosing.TASK_NOUNS):
        return Fit.PLAIN
    if not choosing.own_tasks(request):
        return Fit.POSSIBLE if request.need == Need.TASK else Fit.NO
    mention = mentions.latest(request.turn)
    points_back = mention and mention.is_fresh and mention.table == "task" and says(text, "it|that")
    if is_asked and (points_back or says(text, choosing.ARRANGED) or request.need == Need.TASK):
        return Fit.PLAIN
    return Fit.POSSIBLE if is_asked or request.need in (Need.TASK, Need.RECALL) else Fit.NO


def _list(request: Request) -> Turn.Outcome:
    scheduling.give_defaults(request.participant)
    if says(request.text, "just|that|it") and (meant := choosing.tasks_meant(request, "")):
        return tell_of(request, "scheduled", meant)
    if not choosing.means_several(request.text) and (named := choosing.named_tasks(request, request.text)):
        return tell_of(request, "scheduled", named)
    if own := choosing.own_tasks(request):
        tell_of(request, "scheduled", own)
    else:
        tell(request, ["You have nothing scheduled of your own. Tell me what you’d like and when."])
    if unasked := [described(task) for task in scheduling.tasks_of(request.participant) if task.is_unasked]:
        tell(request, ["I also send these without being asked:", *(f"- {line}" for line in unasked)], unasked)
    return Turn.Outcome.ANSWERED


def _target_words(upkeep: Upkeep, request: Request, text: str) -> str:
    if upkeep.name == "change" and choosing.corrects_the_last(request) and not says(text, choosing.TASK_NOUNS):
        return "it"
    order = find_order(text, upkeep.verbs) or Order(text)
    words = split_change(order.words, request.today).target if upkeep.name == "change" else order.words
    words = without_its_term(words)
    if says(words, choosing.TASK_NOUNS) or not says(words, "it|that|them"):
        return words
    if choosing.named_tasks(request, words):
        return words
    # "It" is what the lead names, or else what was just spoken of.
    lead = _PREDICATE.sub("", order.lead)
    if says(lead, choosing.TASK_NOUNS):
        return lead
    if any(not task.is_unasked for task in choosing.named_tasks(request, order.lead) or ()):
        return order.lead
    return "it" if _ENDS_IN_IT.search(words) else words


def _fit(upkeep: Upkeep, request: Request) -> Fit:
    text = request.text
    if choosing.corrects_the_last(request):
        return Fit.PLAIN if upkeep.name == "change" else Fit.NO
    if is_enquiry(text):
        return Fit.NO
    if choosing.just_withdrawn(request):
        return Fit.PLAIN if upkeep.name == "cancel" else Fit.NO
    is_ordered = orders(text, upkeep.verbs) or (upkeep.name == "change" and says(text, "instead"))
    if upkeep.name == "change" and choosing.orders_upkeep(text):
        return Fit.NO
    if upkeep.name == "cancel" and orders(text, choosing.PAUSING):
        return Fit.NO
    if is_ordered and choosing.is_about_tasks(request, _target_words(upkeep, request, text)):
        return Fit.PLAIN
    if is_ordered and orders(text, "cancel|pause|resume|reschedule") and not says(text, "goals?"):
        return Fit.PLAIN
    if is_ordered:
        return Fit.POSSIBLE if request.need == Need.TASK else Fit.NO
    is_open = request.need in (Need.TASK, Need.FORGET) and not choosing.orders_upkeep(text)
    return Fit.POSSIBLE if is_open and choosing.own_tasks(request) else Fit.NO


def _run(upkeep: Upkeep, request: Request) -> Turn.Outcome:
    text = request.text
    scheduling.give_defaults(request.participant)
    if upkeep.name == "cancel" and (made := choosing.just_withdrawn(request)):
        return upkeep.act(request, [made], text)
    words = _target_words(upkeep, request, text)
    tasks = choosing.tasks_meant(request, words)
    if not tasks:
        tell(request, ["I found no such task, so I have changed nothing."])
        if others := scheduling.tasks_of(request.participant):
            lines = [described(task) for task in others]
            tell(request, ["You have:", *(f"- {line}" for line in lines)], lines)
        return Turn.Outcome.NO_DATA
    lines, ids = [described(task) for task in tasks], [task.pk for task in tasks]
    if len(tasks) > 1 and not choosing.means_several(words):
        return ask(request, upkeep.name, f"Which should I {upkeep.name}?", lines, step="which", ids=ids, asked=text)
    is_guess = not orders(text, upkeep.verbs)
    is_skip = (
        says(text, r"(?:just|only|for) (?:today|tonight|tomorrow|this week)") and tasks[0].schedule.repeat != "once"
    )
    if upkeep.name == "cancel" and (is_guess or is_skip):
        return ask(request, upkeep.name, "Shall I cancel this for good?", lines, step="confirm", ids=ids, asked=text)
    return upkeep.act(request, tasks, text)


def _take_answer(upkeep: Upkeep, request: Request) -> Turn.Outcome | None:
    text, state = request.text, request.state
    tasks = list(request.participant.tasks.filter(pk__in=state["ids"]))
    if agreement(text) is False and not choosing.names_a_time(request):
        return tell(request, ["All right. I have changed nothing."])
    if not tasks or is_enquiry(text):
        return None
    if state["step"] == "when":
        return _change(request, tasks, f"move it to {text}")
    if state["step"] == "confirm":
        return upkeep.act(request, tasks, state["asked"]) if agreement(text) else None
    named = [task for task in choosing.named_tasks(request, text) or () if task in tasks]
    chosen = named if len(named) == 1 and not says(text, EVERY_ONE) else picked(text, tasks, lambda task: task.text)
    return upkeep.act(request, chosen, state["asked"]) if chosen else None


def _cancel(request: Request, tasks: Sequence[Task], asked: str) -> Turn.Outcome:
    mine = request.participant.tasks.filter(pk__in=[task.pk for task in tasks])
    mine.delete()
    left = set(mine.values_list("pk", flat=True))
    return tell_rows(request, "cancelled", [task for task in tasks if task.pk not in left])


def _set_status(status: str, request: Request, tasks: Sequence[Task], asked: str) -> Turn.Outcome:
    with transaction.atomic():
        for task in tasks:
            scheduling.change(task, now_of(request), status=status)
    if status == Task.Status.PAUSED:
        tell_of(request, "paused", tasks)
        return tell(request, ["It stays paused until you ask me to resume it."])
    return tell_of(request, "resumed", tasks)


def _change(request: Request, tasks: Sequence[Task], asked: str) -> Turn.Outcome:
    order, timing = find_order(asked, choosing.CHANGING), new_timing_in(asked, request.today)
    change = Change("", timing) if timing and not order else split_change((order or Order(asked)).words, request.today)
    try:
        with transaction.atomic():
            for task in tasks:
                apply_change(task, change, now_of(request))
    except Unclear as question:
        ids = [task.pk for task in tasks]
        return ask(request, "change", str(question), step="when", ids=ids)
    return tell_of(request, "changed", tasks)


_UPKEEP = (
    Upkeep("change", choosing.CHANGING, _change),
    Upkeep("pause", choosing.PAUSING, partial(_set_status, Task.Status.PAUSED)),
    Upkeep("resume", choosing.RESUMING, partial(_set_status, Task.Status.ACTIVE)),
    Upkeep("cancel", choosing.CANCELLING, _cancel),
)
ACTIONS = (
    Action("list", _fit_list, _list),
    *(
        Action(
            each.name,
            partial(_fit, each),
            partial(_run, each),
            partial(_take_answer, each),
            claims=choosing.corrects_the_last,
        )
        for each in _UPKEEP
    ),
)
