"""Follows the thread: which talk a message belongs to, also after a side question, and what the talk is about."""

import re
from itertools import takewhile

from agents.data_scientist.planner.spelling import correct
from agents.data_scientist.rows import Records
from agents.language.text import normalise
from agents.library.words import terms
from agents.memory.context import earlier_turns
from agents.memory.effects import settings_in
from agents.memory.statements import clauses_of
from agents.orchestrator.short_path import is_plain_data_question
from agents.safety import stopping
from agents.team import Fit, Need, Request
from coaching.goals.measuring import baseline_of
from coaching.goals.proposing import SLEEP, usual_shape
from coaching.talk import aims, areas, listening, standing, unsafe, wishes
from coaching.talk.hearing import Background
from coaching.talk.state import Talk, Topic, interrupted_talk, talk_in
from participants.features import Feature, is_on

_NEW_REQUEST = (
    r"^(?:(?:and|also|ok|thanks|actually|now|no)\W+)*(?:how (?:can|do|should|to)|any tips|(?:can you )?help me"
    r"|give me)\b"
    r"|^(?:actually|instead|forget that)\b.*\b(?:want|like|rather|work on|talk about)\b"
    r"|\b(?:work on|talk about|focus on)\b"
)
_NEW_WISH = r"^(?:i (?:also |really )?(?:want|need)|id (?:also )?like) to\b"
_FOR_ANOTHER_SEAT = (
    r"(?:(?:please|also|and|now|ok|okay|oh)\W+)*(?:remind|schedule|send|show|list|cancel|delete|forget|remember|alert"
    r"|warn|tell me (?!what)|compare|chart|plot|track|log|thanks?(?: you)?\W*$|hi\b|hello)"
)
_BACK_TO_IT = (
    r"\b(?:back to (?:the|my|our|your|what|where|it|that|this|\w+ing)|where were we|as you were saying"
    r"|what was (?:the|your) question)\b|(?:^|[,.] |\b(?:lets|we|please|ok|anyway) )(?:carry on|continue)\b"
)
_ASKS_FOR_A_PLAN = r"\b(?:schedule|plan|routine|goal|programme|program|protocol|timetable)\b"
_POINTS_BACK = r"\b(?:for|with|on|about|around) (?:this|that|it)\W*$"
_OF_ANY_GOAL = frozenset(terms("help set make suggest pick need goal plan target aim number ok okay just up"))
_BRINGS_ITS_OWN = r"\?|\b(?:want|wanna|need|help|like to|love to|how|what|should|tips?|more|less)\b"
_SHORT_SLEEP = 420
_LOOKED_BACK = 4


def talk_for(request: Request) -> Talk:
    """The talk that the message goes on with, or else a new one."""
    talk = talk_in(request.state, request.turn) if request.state else interrupted_talk(request.turn)
    if talk and not _changes_the_subject(talk, request):
        talk.answers.append(request.text)
        return talk
    area = areas.area_of(request.text) or _area_of_a_habit(request) or areas.area_of(correct(normalise(request.text)))
    if area != areas.OWN_HABIT:
        area = wishes.area_meant(request.text) or area
    if area in ("", areas.GENERAL) and (
        re.search(_POINTS_BACK, normalise(request.text)) or only_asks_for_a_goal(request.text)
    ):
        area = _area_before(request) or area
    if area == wishes.ELSEWHERE or follows_a_wish_with_no_goal(request):
        area = _area_of_a_habit(request)
    can_plan = bool(area) and is_on(request.participant, Feature.COACHING)
    return Talk(began=request.turn.created, wish=request.text, area=area, wants_goal=can_plan)


def follows_a_wish_with_no_goal(request: Request) -> bool:
    """What they go on to tell of their days, or a bare request for a goal, must not turn it into another wish."""
    last, text = request.turn.previous(), request.text
    is_new = re.search(_BRINGS_ITS_OWN, normalise(text)) or listening.plain_move(text) or listening.only_nods(text)
    if not last or "awaits" in last.state or (is_new and not only_asks_for_a_goal(text)):
        return False
    turns = takewhile(lambda each: "awaits" not in each.state, earlier_turns(request.turn)[:_LOOKED_BACK])
    advised = (each.message for each in turns if each.need == Need.ADVICE and not only_asks_for_a_goal(each.message))
    wish = next(filter(wishes.states_one, advised), "")
    # After a question that was answered, what they tell next is a subject of its own.
    if listening.opening_move(wish) == listening.Move.WANTS_ADVICE and not only_asks_for_a_goal(text):
        return False
    return bool(wish) and wishes.area_meant(wish) in ("", wishes.ELSEWHERE)


def only_asks_for_a_goal(text: str) -> bool:
    """Without saying what for."""
    return listening.plain_move(text) == listening.Move.WANTS_GOAL and _OF_ANY_GOAL.issuperset(terms(text))


def only_returns(text: str) -> bool:
    """Whether it asks to pick the talk up, without answering."""
    is_of_themselves = re.search(r"\b(?:get|i)\b", text.lower())
    return bool(re.search(_BACK_TO_IT, normalise(text))) and len(text.split()) <= 8 and not is_of_themselves


def fit(request: Request) -> Fit:
    """After a side question, what is merely told is most likely the answer that the coach still waits for."""
    if _is_to_be_declined(request):
        return Fit.PLAIN
    last = request.turn.previous()
    if last is None or last.need == Need.ADVICE or "awaits" in last.state or not interrupted_talk(request.turn):
        return Fit.POSSIBLE
    text = request.text
    if only_returns(text) or listening.plain_move(text):
        return Fit.PLAIN
    return Fit.PLAIN if _is_only_told(request) else Fit.POSSIBLE


def _is_to_be_declined(request: Request) -> bool:
    """Such a message is the coach's, though it sounds like a schedule, a goal or an emergency."""
    text, last = request.text, request.turn.previous()
    if unsafe.is_planned(text) or (unsafe.is_plainly_unsafe(text) and re.search(_ASKS_FOR_A_PLAN, normalise(text))):
        return True
    if unsafe.is_asked_about(text):
        return True
    # A plain question on stopping is the domain expert's, who knows the medicine.
    if stopping.means_to_stop(text) and areas.area_of(text) not in ("", areas.GENERAL) and "?" not in text:
        return True
    if last is None or last.need != Need.ADVICE or not last.state.get("talk", {}).get("refused"):
        return False
    return _is_only_told(request) or standing.goes_on_about(last.state["talk"]["refused"], text)


def _is_only_told(request: Request) -> bool:
    text = request.text
    # Later in an answer, "anything outdoors" only begins like a question.
    is_told = "?" not in text and not any(clause.is_question for clause in clauses_of(text)[:1])
    is_for_another = (
        re.match(_FOR_ANOTHER_SEAT, normalise(text))
        or settings_in(text)
        or is_plain_data_question(text, Records(request.participant, request.today))
    )
    return is_told and not is_for_another


def settle_focus(talk: Talk, background: Background, *, is_due: bool) -> None:
    """Narrows a general wish to what they chose or, if they leave it open, to where their data has most room."""
    if talk.area != areas.GENERAL or not is_due:
        return
    chosen = wishes.area_meant(talk.heard.get(Topic.FOCUS, "")) if talk.heard.get(Topic.FOCUS) else ""
    if chosen == wishes.ELSEWHERE:
        talk.wish, talk.area, talk.wants_goal = talk.heard[Topic.FOCUS], "", False
        return
    if Topic.FOCUS not in talk.heard:
        chosen = areas.area_of(talk.heard.get(Topic.BARRIER, ""))
    if chosen in ("", areas.GENERAL):
        records = background.records
        sleep = baseline_of(records.participant, SLEEP, usual_shape(SLEEP), records.today)
        chosen = "sleep" if sleep and sleep < _SHORT_SLEEP else "activity"
    talk.area, talk.was_narrowed = chosen, True


def _changes_the_subject(talk: Talk, request: Request) -> bool:
    plain, area = normalise(request.text), areas.area_of(request.text)
    if talk.refused and not re.search(_NEW_REQUEST, plain):
        return False
    if area == talk.area or talk.pending == Topic.FOCUS or listening.asks_for_more(request.text):
        return False
    is_named = area not in ("", areas.GENERAL)
    if re.search(_NEW_REQUEST, plain):
        return is_named or not talk.area or (bool(re.search(r"^(?:how|any tips)", plain)) and not request.state)
    # "I want to lose weight" may well be why they want to move more.
    return is_named and talk.pending != Topic.WHY and not talk.proposed and bool(re.search(_NEW_WISH, plain))


def _area_of_a_habit(request: Request) -> str:
    if listening.opening_move(request.text) == listening.Move.WANTS_ADVICE:
        return ""
    wish = aims.aim_in(request.text, request.participant, request.today)
    return areas.OWN_HABIT if wish and wish.has_figure else ""


def _area_before(request: Request) -> str:
    """What "this" stands for. A wish that was unsafe is not taken up again."""
    messages = [each.message for each in earlier_turns(request.turn)[:_LOOKED_BACK]]
    if any(map(unsafe.is_plainly_unsafe, messages)):
        return ""
    wishes_first = sorted(messages, key=lambda text: not listening.states_a_wish(text))
    return next((area for area in map(wishes.area_meant, wishes_first) if area not in ("", areas.GENERAL)), "")
