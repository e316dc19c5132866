"""The planner's part of a turn on an experiment."""

import re
from datetime import date

from django.urls import reverse

from agents import prompts
from agents.data_scientist.planner.choices import choice_schema
from agents.language.text import Text, normalise
from agents.models import Turn
from agents.team import Fit, Need, Request, Specialist
from coaching.experiments import designs, keeping, reading, reminding, telling
from coaching.experiments.designs import Design
from coaching.experiments.models import Experiment
from coaching.experiments.reading import Question
from coaching.goals.announcing import NAME
from coaching.goals.bounds import CannotPlan
from coaching.goals.declining import answer_or_decline
from coaching.goals.hearing import NO, YES
from coaching.goals.plans import DAY
from monitoring.planning.choosing import is_standing_order
from participants.features import Feature

ANSWERED, ASKED = Turn.Outcome.ANSWERED, Turn.Outcome.ASKED
START, NOT_NOW, STOP, GO_ON = "Start the experiment", "Not now", "Stop it", "Keep going"
_BUTTONS = {
    START: "yes",
    NOT_NOW: "no",
    STOP: "yes",
    GO_ON: "no",
    reminding.KEPT: "kept",
    reminding.NOT_KEPT: "slipped",
}
_ON_WHAT = "What should I measure it by? It could be your sleep, resting heart rate, steps or mood, for example."
_HOW_TO_ASK = (
    "You have no experiment yet. Name a habit and what it might change, such as "
    "“test whether an evening walk helps my sleep”."
)
_WHICH_DAY = r"\b(?:test day|(?:kind|type|sort) of day is (?:it|today|tomorrow)|(?:it|today|tomorrow) a usual day)\b"
_ASKS = (
    r"\?|\b(?:whether|if|wonder\w*|curious|test\w*|try|see|find out|effects?|impact)\b"
    r"|(?:^|[.,:;!-] |\b(?:so|and|but|hey|hi|ok) )(?:does|do|would|will|can|could|is|are)\b"
)
_OF_A_RUNNING_ONE = r"\b(?:usual day|(?:kind|type|sort) of day|(?:stuck|kept) to|slipped|is it working|my trial)\b"


def fit(request: Request) -> Fit:
    plain, participant = normalise(request.text), request.participant
    if re.search(r"\b(?:my|the|this|that|our) (?:\w+ )?experiments?\b", plain) and participant.experiments.exists():
        return Fit.PLAIN
    question = (
        reading.read_question(request.text, participant)
        if re.search(r"\b(?:my|me|i|myself)\b|experiment", plain)
        else None
    )
    if re.search(reading.ASKS_FOR_A_TEST, plain):
        return Fit.PLAIN if question else Fit.POSSIBLE if "experiment" in plain else Fit.NO
    if question and question.outcome and _wonders(request, plain):
        is_testable = reading.is_a_habit(question.change) and not designs.is_medicine(question.change, participant)
        if is_testable and not reading.is_on_record(question.change, participant):
            return Fit.POSSIBLE if reading.only_looks_back(plain, question.change) else Fit.PLAIN
    if re.search(_WHICH_DAY, plain) and keeping.running(participant):
        return Fit.PLAIN
    return Fit.POSSIBLE if re.search(_OF_A_RUNNING_ONE, plain) and keeping.running(participant) else Fit.NO


def _wonders(request: Request, plain: str) -> bool:
    """A story with a habit and a measure in it has the words of a question on cause, but asks none."""
    if re.search(r"^(?:how|why|what|which|when)\b|\bi \w+ how (?:many|much)\b", plain) or is_standing_order(request):
        return False
    return bool(re.search(_ASKS, plain))


def answer(request: Request) -> Turn.Outcome:
    return answer_or_decline(request, "Looking at your experiment", _answer)


def _answer(request: Request) -> Turn.Outcome:
    participant, state = request.participant, request.state
    latest = participant.experiments.first()
    is_about_theirs = latest and re.search(r"\b(?:my|the|this) (?:\w+ )?experiment", normalise(request.text))
    question = None if is_about_theirs else reading.read_question(request.text, participant)
    if question:
        return _design(request, question)
    if amended := _amended(request):
        return _design(request, amended, is_vetted=True)
    if "change" in state:
        raise CannotPlan("I have no daily record of that. Ask me to make a tracker for it, and then we can test it.")
    act = _act(request, latest)
    if act in ("yes", "no"):
        return _settle(request, latest, agrees=act == "yes")
    if latest is None:
        request.reply.say_recorded([_HOW_TO_ASK])
        request.recorder.update(state={"links": [["Experiments", reverse("experiments")]]})
        return Turn.Outcome.NO_DATA
    if act == "stop":
        asked = "Shall I stop it? An experiment that is cut short gives no result."
        request.reply.say_recorded([asked])
        request.await_answer(asked, stopping=True, replies=[STOP, GO_ON])
        return ASKED
    if act == "progress":
        telling.of_now(latest, request.today).say(request)
    else:
        _record(request, latest, was_kept=act == "kept")
    return _leave(request, latest)


def _amended(request: Request) -> Question | None:
    """What was on offer, if the message gives it another outcome or length."""
    state = request.state
    if "design" in state:
        design = Design.model_validate(state["design"])
        offered = Question(design.change, design.outcome, design.weeks)
    elif "change" in state:
        offered = Question(state["change"], None, state["weeks"])
    else:
        return None
    outcome = reading.outcome_in(request.text, request.participant) or offered.outcome
    wanted = Question(offered.change, outcome, reading.weeks_in(Text(normalise(request.text))) or offered.weeks)
    return None if wanted == offered else wanted


def _act(request: Request, latest: Experiment | None) -> str:
    plain, state = normalise(request.text).strip(".! "), request.state
    is_offered = "design" in state or "stopping" in state
    # "Stop it" is a yes only to the question that offered it.
    buttons = (*state.get("replies", ()), reminding.KEPT, reminding.NOT_KEPT)
    if pressed := next(
        (act for words, act in _BUTTONS.items() if words in buttons and normalise(words) == plain), None
    ):
        return pressed
    if not is_offered and re.search(_WHICH_DAY, plain) and re.match(r"is|what|which", plain):
        return "progress"
    if re.fullmatch(f"{YES}|{NO}", plain) and (is_offered or "day" in state):
        return (("no", "yes") if is_offered else ("slipped", "kept"))[bool(re.fullmatch(YES, plain))]
    acts = ["yes", "no"] * is_offered
    if latest and latest.status == Experiment.Status.RUNNING and "design" not in state:
        acts += ["progress", "stop", *["kept", "slipped"] * ("?" not in plain)]
    return _choose(request, "[offered] " * is_offered + " ".join(request.text.split()), acts) if acts else "progress"


def _choose(request: Request, shown: str, options: list[str]) -> str:
    return request.recorder.decide("experiment", prompts.messages("experiment", shown), choice_schema({"do": options}))[
        "do"
    ]


def _design(request: Request, question: Question, *, is_vetted: bool = False) -> Turn.Outcome:
    participant = request.participant
    designs.refuse_harm(question.change, participant)
    keeping.require_none_running(participant, request.today)
    # No list knows every drug, so the model looks too.
    kind = "habit" if is_vetted else _choose(request, f"[new] {question.change}", ["habit", "medicine", "risky"])
    if kind != "habit":
        raise CannotPlan(designs.NOT_ON_MEDICINES if kind == "medicine" else designs.NOT_SAFE)
    if question.outcome is None:
        request.reply.say_recorded([_ON_WHAT])
        request.await_answer(_ON_WHAT, change=question.change, weeks=question.weeks)
        return ASKED
    design = designs.design_for(question.change, question.outcome, participant, question.weeks)
    request.reply.say_recorded(["The way to know is to test it on yourself. Here is a fair test:"])
    telling.of_design(design, participant, request.today).say(request)
    asked = "Shall I start it?"
    request.reply.say_recorded([asked])
    request.await_answer(asked, design=design.model_dump(mode="json"), replies=[START, NOT_NOW])
    return ASKED


def _settle(request: Request, latest: Experiment | None, *, agrees: bool) -> Turn.Outcome:
    if agrees and "design" in request.state:
        started = keeping.start(request.participant, Design.model_validate(request.state["design"]), request.today)
        request.reply.say_recorded(["The days are drawn."])
        telling.of_progress(started, request.today).say(request)
        return _leave(request, started)
    if agrees and latest and "stopping" in request.state:
        keeping.stop(latest, request.today)
        request.reply.say_recorded(["It is stopped, and so are its reminders."])
    else:
        request.reply.say_recorded(["All right, nothing has changed."])
    return ANSWERED


def _record(request: Request, experiment: Experiment, *, was_kept: bool) -> None:
    plain = normalise(request.text)
    day = request.today - DAY * bool(re.search(r"\b(?:yesterday|last night)\b", plain))
    if "day" in request.state and "today" not in plain:
        day = date.fromisoformat(request.state["day"])
    keeping.record(experiment, day, request.today, was_kept=was_kept)
    request.reply.say_recorded(
        ["Noted, thank you." if was_kept else "Noted, and no harm done. Just carry on with the schedule."]
    )


def _leave(request: Request, experiment: Experiment) -> Turn.Outcome:
    request.recorder.update(state={"links": [["Your experiment", experiment.get_absolute_url()]]})
    return ANSWERED


SPECIALIST = Specialist(NAME, (Need.EXPERIMENT,), answer, writes=keeping.WRITES, fit=fit, feature=Feature.EXPERIMENTS)
