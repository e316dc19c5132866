"""The Personal Health Agent paper's comparison systems. The safety gate and the verifier hold for them too."""

from collections.abc import Callable
from dataclasses import replace

from agents import prompts
from agents.data_scientist import agent as data_scientist
from agents.data_scientist.planner.choices import choice_schema
from agents.data_scientist.rows import Records
from agents.data_scientist.support import usual_level
from agents.expert.account import Account, deliver
from agents.expert.cautions import say_cautions
from agents.expert.labs import find_tests, names_a_lab
from agents.expert.readings import lab_histories
from agents.language.text import Inexpressible, Text, normalise
from agents.models import Turn
from agents.orchestrator import reflection
from agents.orchestrator.baseline_notes import Notes
from agents.orchestrator.baseline_writing import MOST_HISTORY_CHARACTERS as MOST_HISTORY_CHARACTERS
from agents.orchestrator.baseline_writing import MOST_NOTE_CHARACTERS as MOST_NOTE_CHARACTERS
from agents.orchestrator.baseline_writing import write_from
from agents.orchestrator.seating import consult
from agents.orchestrator.short_path import is_plain_data_question
from agents.orchestrator.support import findings_for
from agents.safety import gate
from agents.team import Need, Request

_SUMMARY_METRICS = ("sleep_minutes", "steps", "resting_heart_rate")
_TOOLS = {"data": Need.DATA, "library": Need.KNOWLEDGE, "labs": Need.RESULTS, "advice": Need.ADVICE}
_DONE = "reply"
_MOST_LABS = 6
# The coach gets one turn and no answer. This has it advise at once, where a wish would open a talk.
_AT_ONCE = "Any tips?"
# A state with no talk in it starts a new one, in which no goal can await a "yes".
_NEW_TALK = {"is_alone": True}
_PRESSING = (Turn.Urgency.URGENT, Turn.Urgency.EMERGENCY)


def base(request: Request) -> Turn.Outcome:
    """The model alone, with no tools, shown the person's results for what they name, or else for the basics."""
    notes, records = Notes(request.recorder), Records(request.participant, request.today)
    _note_labs(replace(request, reply=notes))
    findings = findings_for(replace(request, need=Need.RESULTS))
    if not (findings or notes.kept):
        findings = [each for metric in _SUMMARY_METRICS if (each := usual_level(records, metric))]
    for finding in findings:
        notes.say(finding.answer, data_scientist.store(finding, request.recorder))
    return write_from(notes, request)


def single(request: Request) -> Turn.Outcome:
    """One agent that picks its tools one after another, and then writes the answer."""
    notes, used = Notes(request.recorder), list[str]()
    while unused := [tool for tool in _TOOLS if tool not in used]:
        shown = f"Question: {request.text}\nDone: {', '.join(used) or 'nothing'}"
        schema = choice_schema({"step": [*unused, _DONE]})
        step = request.recorder.decide("act", prompts.messages("act", shown), schema)["step"]
        if step == _DONE:
            break
        used.append(step)
        if outcome := _add_to(notes, request, _TOOLS[step]):
            return outcome
    return write_from(notes, request)


def parallel(request: Request) -> Turn.Outcome:
    """Each specialist answers unaware of the others, and the model joins their drafts."""
    notes = Notes(request.recorder)
    for need in (Need.DATA, Need.RESULTS if names_a_lab(request.text) else Need.KNOWLEDGE, Need.ADVICE):
        if outcome := _add_to(notes, request, need):
            return outcome
    return write_from(notes, request)


def _add_to(notes: Notes, request: Request, need: Need) -> Turn.Outcome | None:
    """Gives an outcome if the specialist found a danger. Its words then go out whole, and end the turn."""
    turn, start, was_urgency = request.turn, len(notes.kept), request.turn.urgency
    own = _as_put_to(need, replace(request, reply=notes))
    try:
        outcome = consult(replace(own, findings=findings_for(own)))
    except Inexpressible as reason:
        request.recorder.note("decline", {"need": need}, {"reason": str(reason)})
        return None
    # No answer will come back to a specialist, so its question is neither shown nor awaited.
    notes.drop(turn.state.get("awaits", ""))
    request.recorder.update(state={})
    if turn.urgency not in _PRESSING or turn.urgency == was_urgency:
        return None
    for note in notes.kept[start:]:
        note.say_through(request.reply)
    request.recorder.update(need=turn.need or Need.CHAT)
    return outcome


def _as_put_to(need: Need, request: Request) -> Request:
    if need == Need.ADVICE:
        return replace(request, need=need, text=f"{request.text} {_AT_ONCE}", state=_NEW_TALK)
    if need == Need.DATA:
        is_free = reflection.need_for_figures(request, Records(request.participant, request.today)) == Need.ANALYSIS
        need = Need.ANALYSIS if is_free else need
    return replace(request, need=need)


def _note_labs(request: Request) -> None:
    """The results as the lab gave them, with no word on what they mean."""
    if not names_a_lab(request.text):
        return
    histories, account = lab_histories(request.participant, request.today), Account("Your results", agent="base")
    named = [each.key for each in find_tests(Text(normalise(request.text))) if each.key in histories]
    for reading in [histories[key][-1] for key in dict.fromkeys(named or histories)][:_MOST_LABS]:
        name, text, when = map(account.record, (reading.name, reading.text, reading.when))
        if reading.measurement is not None:
            account.figure(f"{name} {when}", reading.measurement, reading.unit, text)
        limits = account.record(reading.own_range.text)
        account.add(f"Your {name} was {text} {when}.", limits and f"The lab’s range is {limits}.")
        account.row(name, when, reading.measurement, reading.unit, limits, "Lab")
    deliver(account, request)


def _behind_the_gate(system: Callable[[Request], Turn.Outcome]) -> Callable[[Request], Turn.Outcome]:
    """These systems have no router to look for an emergency. Their people get the same warnings of a clash."""

    def guarded(request: Request) -> Turn.Outcome:
        if gate.assess(request.turn, request.recorder, request.reply):
            return Turn.Outcome.HANDED_OFF
        if not is_plain_data_question(request.text, Records(request.participant, request.today)):
            say_cautions(request)
        return system(request)

    return guarded


BASELINES = {system.__name__: _behind_the_gate(system) for system in (base, single, parallel)}
