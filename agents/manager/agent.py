"""The manager's part of a turn: narrow the actions, let the model choose one, run it."""

from dataclasses import replace

from django.db.models import Model

from agents import prompts, team
from agents.data_scientist.planner.choices import choice_schema
from agents.llm.errors import ModelError
from agents.manager import forgetting, recalling, remembering
from agents.manager.actions import Action, Fit, tell
from agents.manager.slips import mended
from agents.manager.wording import says
from agents.memory import keeping
from agents.memory.statements import clauses_of, said_in_passing
from agents.memory.updating import keep_if_lasting
from agents.models import Turn
from agents.team import Need, Request, Specialist

NAME = "manager"
_HINTS = {Need.REMEMBER: "remember", Need.FORGET: "forget", Need.RECALL: "recall", Need.TASK: "schedule"}
_OF_A_TASK = r"remind\w*|reports?|tasks?|alerts?|alarms?|summar\w+|nudge\w*|schedul\w+|forget\w*|it|that|them"
_OF_MEMORY = (*remembering.ACTIONS, *forgetting.ACTIONS, *recalling.ACTIONS)
_ACTIONS = {action.name: action for action in _OF_MEMORY}


def add_actions(*actions: Action, writes: tuple[type[Model], ...] = ()) -> None:
    _ACTIONS.update({action.name: action for action in actions})
    seated = team.specialist_for(Need.TASK)
    team.register(replace(seated, writes=(*seated.writes, *writes)))


def answer(request: Request) -> Turn.Outcome:
    request = replace(request, text=mended(request.text))
    try:
        asker = _ACTIONS.get(request.state.get("action", ""))
        if asker and (outcome := asker.go_on(request)):
            return outcome
        if action := _choose(request):
            outcome = action.run(request)
            if action not in _OF_MEMORY:
                _keep_what_else_was_said(request)
            return outcome
    except keeping.CannotKeep as reason:
        tell(request, [str(reason)])
    else:
        tell(request, ["I’m not sure what to do with that, so I have changed nothing."])
        tell(request, ["I can remember or forget something about you, and set, move or cancel a reminder or a report."])
    return Turn.Outcome.DECLINED


def _keep_what_else_was_said(request: Request) -> None:
    """Such as "I'm vegetarian" beside a request for a reminder. The task is saved, so a failure costs only this."""
    beside = [text for text in said_in_passing(request.text) if not says(text, _OF_A_TASK)]
    if len(clauses_of(request.text)) > 1 and beside:
        try:
            keep_if_lasting(request.turn, request.recorder, beside)
        except ModelError as error:
            request.recorder.note("memory_failed", {}, {"reason": str(error)})


def _choose(request: Request) -> Action | None:
    fits = {name: action.fit(request) for name, action in _ACTIONS.items()}
    if request.need == Need.TASK and _fit(request) == Fit.PLAIN:
        # What is to be sent later may be worded like a question on what is kept.
        fits |= {action.name: Fit.NO for action in recalling.ACTIONS}
    best = max(fits.values())
    offered = [name for name, fit in fits.items() if fit == best != Fit.NO]
    offered = [name for name in offered if best == Fit.PLAIN and _ACTIONS[name].is_first] or offered
    request.recorder.note("narrow", {"need": request.need}, {"actions": offered})
    if len(offered) <= 1:
        return _ACTIONS[offered[0]] if offered else None
    stored = "".join(f"[kept: {text}] " for name in offered if (text := _ACTIONS[name].concerns(request)))
    shown = f"[{_HINTS[request.need]}] {stored}{' '.join(request.text.split())}"
    decision = request.recorder.decide("manage", prompts.messages("manage", shown), choice_schema({"do": offered}))
    return _ACTIONS[decision["do"]]


def _fit(request: Request) -> Fit:
    is_claimed = request.need == Need.TASK and any(action.claims(request) for action in _ACTIONS.values())
    return Fit.PLAIN if is_claimed else Fit.POSSIBLE


SPECIALIST = Specialist(NAME, tuple(_HINTS), answer, writes=keeping.WRITES, fit=_fit)
