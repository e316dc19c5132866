"""The data scientist's free analysis: read the question, hand over the tables, have code written, check it, speak."""

import re

from agents.data_scientist.agent import NAME, UNPROVEN
from agents.data_scientist.planner.gloss import explain_unknown_words
from agents.data_scientist.planner.refusals import NotAboutFigures
from agents.data_scientist.rows import Records
from agents.language.text import Inexpressible
from agents.models import Turn
from agents.sandbox import evidence
from agents.sandbox.analysis import Empty
from agents.sandbox.background import with_background
from agents.sandbox.briefing import set_task
from agents.sandbox.follow_up import standing_alone
from agents.sandbox.operations import BEYOND_PLANS
from agents.sandbox.process import Rejected, Sandbox, Unavailable, self_test
from agents.sandbox.program import Declined
from agents.sandbox.question import Question, read_question, tidy
from agents.sandbox.subjects import NoData, find_subjects
from agents.sandbox.tables import build_tables
from agents.sandbox.task import Task
from agents.sandbox.wording import word
from agents.sandbox.writing import write_analysis
from agents.team import Need, Request, Specialist

_STILL_POSSIBLE = "I can still give totals, averages and extremes, compare periods, and look for trends and links."
SWITCHED_OFF = "That needs free analysis, which the operator has switched off."
NO_SANDBOX = "That needs free analysis, which is off because this machine has no working sandbox to run it in."
_NOT_IN_THE_TABLES = "I can’t work that out from your wearable data."
_NO_ROWS = "I found no rows in your data that fit that question."
_NO_CODE = "I couldn’t write code for that which passed my checks, and I won’t guess a figure."
_TRY_SIMPLER = "Try asking for a single calculation at a time."
# A figure that has "been moving" asks for no moving average.
_SMOOTHED = r"(?:moving|rolling|trailing|sliding)(?= (?:\w+ ){0,3}(?:average|mean|median|sum|total|window))|smoothed"
_SMOOTHED += r"|\d+ (?:day|night|week)s? (?:moving|rolling)|(?:rolling|trailing|sliding) (?:\d+|weekly)"


def why_off(request: Request) -> str:
    """A sentence for the user, or nothing if free analysis is on."""
    if not request.may_use("sandbox"):
        return SWITCHED_OFF
    try:
        self_test()
    except Unavailable:
        return NO_SANDBOX
    return ""


def is_needed(request: Request) -> bool:
    """Whether the question, or the analysis that it follows up, names a calculation that no typed plan has."""
    try:
        question = _read(request, Records(request.participant, request.today))
    except Inexpressible:
        return False
    is_summarised = question.asks("max", "min", "very best", "very worst")
    return bool(
        question.asks(*BEYOND_PLANS)
        or (question.asks("moving") and (is_summarised or question.says(_SMOOTHED)))
        or (question.asks("gap") and (is_summarised or question.asks("mean")) and not question.flags)
        or (question.asks("change", "weekly change") and is_summarised)
        or (question.asks("cumulative") and question.asks("chart"))
    )


def can_try(request: Request) -> bool:
    """Whether the sandbox is on, and the question names something in the person's tables."""
    records = Records(request.participant, request.today)
    try:
        find_subjects(_read(request, records), records)
    except Inexpressible:
        return False
    return not why_off(request)


def answer(request: Request) -> Turn.Outcome:
    if off := why_off(request):
        return _decline(request, "free analysis is off", off, _STILL_POSSIBLE)
    try:
        return _analyse(request, _task_for(request))
    except Unavailable as reason:
        return _decline(request, reason, NO_SANDBOX, _STILL_POSSIBLE)
    except NoData as reason:
        _decline(request, reason, str(reason))
        return Turn.Outcome.NO_DATA
    except Empty as reason:
        _decline(request, reason, _NO_ROWS)
        return Turn.Outcome.NO_DATA
    except NotAboutFigures as reason:
        return _decline(request, reason, _NOT_IN_THE_TABLES)
    except Inexpressible as reason:
        return _decline(request, reason, str(reason))
    except Declined:
        return _decline(request, "the model wrote None", _NOT_IN_THE_TABLES)
    except Rejected as reason:
        return _decline(request, reason, _NO_CODE, _TRY_SIMPLER)


def _read(request: Request, records: Records) -> Question:
    return read_question(standing_alone(tidy(request.text, records), request.turn, records), records)


def _task_for(request: Request) -> Task:
    records = Records(request.participant, request.today)
    question = _read(request, records)
    if question.scan.unknown_words():
        question = _with_words_explained(question, records, request)
    if question.wants_population and not request.may_use("population"):
        raise Inexpressible("The operator has switched off comparisons with the population.")
    subjects = find_subjects(question, records)
    tables = with_background(build_tables(question, subjects, records), question, subjects, records)
    return set_task(question, subjects, tables)


def _with_words_explained(question: Question, records: Records, request: Request) -> Question:
    """Code that passed over a word it has no column for would answer a different question."""
    whole = question.scan.text.whole
    for unknown in question.scan.unknown_words():
        if re.match(r" (?:days?|nights?|weeks?)\b", whole[unknown.end() :]):
            raise Inexpressible("Your wearable data doesn’t tell me which days those are, so I can’t work that out.")
    explained = explain_unknown_words(question.scan, request.recorder)
    # Words that were only struck out stay, since the model may know them as the name of a calculation.
    return question if _words(explained) <= _words(whole) else read_question(explained, records)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def _analyse(request: Request, task: Task) -> Turn.Outcome:
    with Sandbox() as sandbox:
        wording = word(write_analysis(task, sandbox, request.recorder), task)
        stored = evidence.store(wording, request.turn, task.question.scan.text.whole, sandbox.walls)
    if not request.reply.say_or_discard(wording.answer, stored, wording.records):
        return _decline(request, "withheld", UNPROVEN)
    request.reply.say_recorded(wording.basis, wording.records, stored)
    return Turn.Outcome.ANSWERED


def _decline(request: Request, reason: Exception | str, *lines: str) -> Turn.Outcome:
    request.recorder.note("decline", {}, {"reason": str(reason)})
    # A metric's name can hold a digit, as VO2 max does.
    request.reply.say_recorded(lines, lines)
    return Turn.Outcome.DECLINED


SPECIALIST = Specialist(NAME, (Need.ANALYSIS,), answer, tools=("sandbox", "population"))
