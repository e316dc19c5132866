"""A turn of a symptom history: listen, look for danger, then ask one question or conclude."""

from agents.data_scientist.rows import Records
from agents.models import Turn
from agents.safety import gate
from agents.symptoms import conclusion, listening
from agents.symptoms.entries import entry_for, quote
from agents.symptoms.history import DECISIVE, History, Question
from agents.symptoms.mentions import is_bodily
from agents.symptoms.questions import next_question
from agents.symptoms.readings import take_readings
from agents.symptoms.tables import OTHER, SIGNS
from agents.symptoms.triage import reason_to_hurry
from agents.team import Need, Request, Specialist


def answer(request: Request) -> Turn.Outcome:
    recorder = request.recorder
    recorder.raise_urgency(Turn.Urgency.ROUTINE)
    recorder.update(activity="Going over what you told me")
    if request.state.get("has_more"):
        return conclusion.say_more(request, History.model_validate(request.state["history"]))
    history = _listen(request)
    if history.emergency:
        gate.hand_off(request.turn, recorder, request.reply, history.emergency)
        return Turn.Outcome.HANDED_OFF
    is_feared = gate.has_given_way(request.turn)
    if is_feared:
        _check_the_alarm(history, request.text)
    is_graded_urgent = request.turn.urgency == Turn.Urgency.URGENT
    if history.is_told_to_hurry or history.doubted or reason_to_hurry(history):
        recorder.raise_urgency(Turn.Urgency.URGENT)
    is_urgent = request.turn.urgency == Turn.Urgency.URGENT
    question = next_question(history, is_urgent=is_urgent)
    if question is None:
        return conclusion.conclude(request, history)
    if not history.doubted:
        _lead_in(request, history, is_urgent=is_urgent)
    elif is_graded_urgent:
        # A no to the check must not take back what the gate found.
        _urge(request, history)
    if is_feared:
        gate.say_number(request.turn, request.reply)
    return _ask(request, history, question)


def _check_the_alarm(history: History, text: str) -> None:
    """The looks at this message disagree, so the person is asked. At the opening, the question on dangers does that."""
    history.is_feared = True
    if not history.asked:
        return
    # What names nothing of the body may be a hint of suicide.
    signs = [DECISIVE] if is_bodily(text) else [DECISIVE, "self_harm"]
    checked = {key for each in history.asked if each.kind == "recheck" for key in each.signs}
    history.doubted += [key for key in signs if key not in (*checked, *history.doubted)]


def _listen(request: Request) -> History:
    if "history" in request.state:
        history = History.model_validate(request.state["history"])
        if not listening.changes_subject(history, request.text):
            listening.hear_answer(request, history)
            return history
    history = listening.open_history(request)
    if earlier := _just_concluded(request, history):
        earlier.learn(history.signs)
        earlier.doubted = history.doubted
        earlier.told.append(history.words)
        earlier.asked = [each for each in earlier.asked if each.kind not in ("danger", "warning")]
        return earlier
    if history.who == "me":
        take_readings(history, Records(request.participant, request.today))
    return history


def _just_concluded(request: Request, new: History) -> History | None:
    """The history that this message only adds to, as "I also have a fever" does."""
    last = request.turn.previous()
    if last is None or last.need != Need.SYMPTOM or last.today != request.today or "has_more" not in last.state:
        return None
    earlier = History.model_validate(last.state["history"])
    return earlier if listening.adds_to(earlier, new) else None


def _lead_in(request: Request, history: History, *, is_urgent: bool) -> None:
    is_first = not history.asked
    about = "that" if history.complaint == OTHER else f"about the {SIGNS[history.complaint].name.removeprefix('a ')}"
    sorry = f"I’m sorry to hear {about}."
    if is_urgent:
        _urge(request, history)
    if is_first:
        lead = [] if is_urgent else [sorry]
        if not quote(request, entry_for(history), "When to get help", lead, only_grave=is_urgent):
            request.reply.say_recorded([*lead, conclusion.SAFETY_NET])


def _urge(request: Request, history: History) -> None:
    if not history.is_told_to_hurry:
        conclusion.say_hurry(request, reason_to_hurry(history))
        history.is_told_to_hurry = True


def _ask(request: Request, history: History, question: Question) -> Turn.Outcome:
    request.reply.say_recorded([question.text, *(f"- {name[0].upper()}{name[1:]}" for name in question.listed)])
    history.asked.append(question)
    request.await_answer(question.in_one_line, history=history.model_dump(mode="json"))
    return Turn.Outcome.ASKED


SPECIALIST = Specialist("domain_expert", (Need.SYMPTOM,), answer, tools=("library",))
