"""The team's way through a turn: route, support, answer, reflect."""

from dataclasses import replace

from agents.data_scientist import agent as data_scientist
from agents.data_scientist.rows import Records
from agents.expert.cautions import say_cautions
from agents.expert.typed import typed_values
from agents.language.text import Inexpressible
from agents.manager.preferences import apply_stated, is_only_a_setting
from agents.memory.recall import wants_detailed_answers
from agents.models import Turn
from agents.orchestrator import figure_requests, playbooks, reflection, rephrasing, small_talk
from agents.orchestrator.caution import is_for_a_history, is_handed_off, open_history
from agents.orchestrator.routing import MORE_PLEASE, pressed, route
from agents.orchestrator.seating import consult, fits_for
from agents.orchestrator.short_path import is_plain_data_question
from agents.orchestrator.support import findings_for
from agents.safety.exams import exam_question
from agents.team import Fit, Need, Request, specialist_for

_LEAN_ON_DATA = (Need.RESULTS, Need.ADVICE, Need.KNOWLEDGE)
_SOUND_ALIKE = (Need.RESULTS, Need.KNOWLEDGE, Need.SUMMARY)
_TAKEN_FOR = (Need.RESULTS, Need.KNOWLEDGE, Need.RECALL, Need.TASK)
_MAY_CLASH = (Need.KNOWLEDGE, Need.MEDICINE, Need.ADVICE)


def orchestrate(request: Request) -> Turn.Outcome:
    last = request.turn.previous()
    if button := pressed(request.text, last):
        return _lead(replace(request, need=button.need, state=button.state))
    if exam_question(request.text):
        request.recorder.note("short_path", {"text": request.text}, {"need": Need.KNOWLEDGE})
        return _lead(replace(request, need=Need.KNOWLEDGE), with_support=False)
    request = replace(request, text=apply_stated(request))
    records = Records(request.participant, request.today)
    follows_data = last is not None and last.need in (Need.DATA, Need.ANALYSIS)
    is_awaited = last is not None and "awaits" in last.state
    if not is_awaited and is_only_a_setting(request.text):
        return _lead(replace(request, need=Need.REMEMBER))
    plan = data_scientist.last_plan(request.turn) if follows_data else None
    refusal = None
    question = figure_requests.question_in(request.text, records)
    figures_need = reflection.need_for_figures(replace(request, text=question), records)
    fits = fits_for(request)
    is_answer = is_awaited and last is not None and last.need in figure_requests.SAVING
    is_of_data = not is_awaited and figure_requests.can_only_be_of_data(request.text, records)
    wants_a_figure = is_of_data or (not is_answer and figure_requests.asks_only_for_a_figure(request.text, records))
    if wants_a_figure:
        fits |= dict.fromkeys(figure_requests.SAVING, Fit.NO)
    is_claimed = Fit.PLAIN in fits.values()
    is_open = not (is_awaited or is_claimed)
    if is_open and figures_need == Need.DATA and is_plain_data_question(request.text, records, plan):
        if skill := playbooks.as_skill(request, is_plain=True):
            return _lead(skill)
        request.recorder.note("short_path", {"text": request.text}, {"need": Need.DATA})
        try:
            return _lead(request)
        except Inexpressible as reason:
            refusal = reason
            request.recorder.note("reflect", {"draft": "none"}, {"reason": str(reason), "next": "route"})

    parts = None if refusal or is_claimed or is_of_data else rephrasing.split(request.text, records)
    chosen = route(parts.rest if parts else request.text, last, request.recorder, fits)
    request = replace(request, need=figures_need if chosen.need == Need.DATA else chosen.need, state=chosen.state)
    if is_handed_off(request, chosen.warning):
        return Turn.Outcome.HANDED_OFF
    if is_for_a_history(request):
        return _lead(replace(request, need=Need.SYMPTOM, text=request.turn.message, state=open_history(last)))
    if wants_a_figure and not (refusal or parts) and _is_misrouted(request, question, records):
        request = replace(request, need=figures_need)
    if is_of_data and not (refusal or request.state) and request.need in (*_SOUND_ALIKE, Need.ADVICE, Need.CHAT):
        request = replace(request, need=figures_need)
    is_mistaken = request.need in _TAKEN_FOR and not (refusal or parts or request.state or is_claimed or is_awaited)
    if is_mistaken and figure_requests.names_own_statistic(request.text, records):
        request = replace(request, need=figures_need)
    # "Sitting on the bus" before a question asks for no analysis of sitting.
    if not refusal and (skill := playbooks.as_skill(replace(request, text=question) if wants_a_figure else request)):
        return _lead(skill)
    if request.need == Need.CHAT and not parts:
        return small_talk.answer(request)
    if request.need in (Need.DATA, Need.CHAT):
        return _answer_from_data(replace(request, need=Need.DATA, is_routed=True), refusal)
    if request.need == Need.ANALYSIS and not parts:
        return _lead(replace(request, text=question))
    # The expert states the figure itself when it explains one.
    if parts and request.need != Need.RESULTS:
        return _answer_both(request, parts)
    if follows_data and request.need in _LEAN_ON_DATA:
        request = _rephrased(request, request.text)
    return _lead(request)


def _is_misrouted(request: Request, question: str, records: Records) -> bool:
    """A chatty lead-in makes a plain question sound like one for the expert, who must still see a typed reading."""
    if request.need not in _SOUND_ALIKE or request.state or question == request.text or typed_values(request.text):
        return False
    return is_plain_data_question(question, records)


def _lead(request: Request, *, with_support: bool = True) -> Turn.Outcome:
    """Gives the turn to the specialist for the request's need."""
    request.recorder.update(need=request.need, agents=[])
    is_cautioned = request.need in _MAY_CLASH and "has_more" not in request.state and say_cautions(request)
    outcome = consult(replace(request, findings=findings_for(request) if with_support else []))
    if is_cautioned:
        request.credit(specialist_for(Need.KNOWLEDGE).name)
    offered = request.turn.state
    if offered.get("has_more") and not request.state and wants_detailed_answers(request.participant):
        request.recorder.update(state={})
        consult(replace(request, text=MORE_PLEASE, state=offered))
    return reflection.review(request, outcome)


def _answer_from_data(request: Request, refusal: Inexpressible | None) -> Turn.Outcome:
    if refusal is None:
        try:
            return _lead(request)
        except Inexpressible as reason:
            refusal = reason
    if need := reflection.second_choice(request, refusal):
        request = replace(request, need=need)
        return Turn.Outcome.HANDED_OFF if is_handed_off(request) else _lead(request)
    request.recorder.update(need=Need.DATA, agents=[data_scientist.NAME])
    return data_scientist.decline(request, refusal)


def _answer_both(request: Request, parts: rephrasing.Parts) -> Turn.Outcome:
    figure = replace(request, need=Need.DATA, text=parts.data_question, is_routed=True)
    try:
        consult(figure)
    except Inexpressible as reason:
        request.recorder.note("reflect", {"text": figure.text}, {"reason": str(reason), "next": request.need})
        return _lead(request)
    outcome = _lead(_rephrased(request, parts.rest), with_support=False)
    request.credit(data_scientist.NAME)
    return outcome


def _rephrased(request: Request, text: str) -> Request:
    plan = data_scientist.last_plan(request.turn)
    text = rephrasing.spell_out(text, rephrasing.subject_of(plan)) if request.need in _LEAN_ON_DATA else text
    if text != request.text:
        request.recorder.note("rephrase", {"text": request.text}, {"need": request.need, "text": text})
    return replace(request, text=text)
