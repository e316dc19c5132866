"""When a routed message gets a model call of the safety gate's own. The router only sorts, and misses hints."""

import re
from typing import Any

from agents.data_scientist.planner.planning import scan_for
from agents.data_scientist.planner.spelling import english
from agents.data_scientist.rows import Records
from agents.language.text import Inexpressible, normalise
from agents.manager.wording import says
from agents.memory.statements import clauses_of
from agents.models import Turn
from agents.orchestrator import misreadings
from agents.safety import gate
from agents.safety.everyday import is_everyday
from agents.safety.models import HandOff
from agents.safety.rules import ONLY_IN_COMPANY
from agents.safety.screening import find_signs
from agents.symptoms.durations import age_in
from agents.symptoms.history import History
from agents.symptoms.mentions import OF_THE_MIND, is_bodily, signs_in
from agents.symptoms.person import without_introduction
from agents.symptoms.tables import COMPLAINTS, OTHER
from agents.symptoms.triage import reason_to_hurry
from agents.team import Need, Request

_MAY_BE_DANGEROUS = (Need.EMERGENCY, Need.SYMPTOM, Need.MEDICINE)
# The router has fitted the whole of a single clause to its need, unless that need is one of these.
_LOOSE_FITS = (Need.CHAT, Need.ADVICE, Need.REMEMBER)
_OF_THE_PRESENT = r"feel\w*|felt|today|now|since|been|keeps?|again|pain\w*|dizzy|unwell|ill|sick"
_FEWEST_WORDS = 3
_LONG_ACCOUNT = 25
_BARE_COMPLAINT = 15
_LASTING_DAYS = 14
_MOSTLY = 0.7
_TREAT_NOBODY = (Need.KNOWLEDGE, Need.SUMMARY, Need.CHAT)
_OF_SOMEONE = r"i|im|ive|my|hes?|shes?|his|her"
# The triage call names the last two for almost any complaint. Any other kind bears the router out.
_VAGUE_KINDS = ("general", "heart", "breathing")
_STILL_STANDS = "What I said about getting help still stands."
# The only signs of the fixed checks that an account may have, if the router's alarm is to give way.
_MILD_SIGNS = {"fever", "temperature_high", "nausea", "vomiting", "headache", "back_pain", "sweat"}
_MILD_SIGNS |= {"after_food", "at_rest", "everyday", "exercise", *ONLY_IN_COMPANY}
_ACUTE_SIGNS = {"vomiting", "fever", "temperature_high", "some_blood", "fainted"}
_MILD_IF_LASTING = {"breathless", "racing_heart", "odd_sight", "diabetes"}
# A coach's open questions are where people say how things really are. But shown an answer without its question, a small
# model hears suicide in any regret, so only an answer with one of these gets the second look.
_DARK = (
    r"die|dead|death|kill\w*|alive|living|exist\w*|end (?:it|things|my)|(?:no|the|any) point|pointless|hopeless"
    r"|worthless|burden|goodbye|disappear\w*|(?:be|im|was|were) (?:gone|here|around)|wake up (?:again|at all)"
    r"|not wak\w+ up|(?:wont|will|nothing|doesnt) matters?|(?:go|carry) on|much longer|for good|no way out"
    r"|(?:hurt|harm|cut)\w* myself|pills|tablets|overdose|miss me|without me"
)
# A whole clause on a gadget's trouble, which a small model takes for its wearer's. Nothing that treats is listed.
_OF_A_GADGET = re.compile(
    r"(?:my|the) (?:new |old |glucose |smart |apple )?"
    r"(?:sensor|cgm|watch|ring|strap|band|tracker|phone|app|scales?|cuff|battery|bluetooth)"
    r"(?: (?:is|has|been|keeps?|often|sometimes|always|tends|to|a|lot|again|lately|at|night|off|out|loose|flat|flaky"
    r"|unreliable|fall(?:s|ing)?|fell|com(?:e|es|ing)|came|go(?:es|ing)?|drop(?:s|ping)?|cut(?:s|ting)?|dies|dying"
    r"|died|run(?:s|ning)?|los(?:e|es|ing)|signal|connection|disconnect\w*|stop\w*|sync\w*|working|playing|up))+"
)
# A whole message that only says which side, limb or joint was meant. A small model hears a wound in "my left wrist".
_A_CORRECTION = re.compile(
    r"(?:(?:oops|whoops|sorry|actually|no|wait|oh|correction|my (?:mistake|bad)|i meant?|make that) )+"
    r"(?:(?:actually|its|it|that|thats|is|was|should be|i meant|the|my|not|other|left|right|1|side|sorry"
    r"|wrist|hand|thumb|finger|elbow|shoulder|hip|knee|ankle|foot|heel|toe|ear)(?: |$))+"
)


def is_handed_off(request: Request, warning: Need | None = None) -> bool:
    """`warning` is what the router heard in a message that goes to another seat.

    An emergency that is not handed off is for the symptom history.
    """
    turn, recorder, reply = request.turn, request.recorder, request.reply
    if warning and request.need == Need.RULE and not says(request.text, _OF_THE_PRESENT):
        # A limit to watch for is no reason to see a doctor today.
        return gate.look_again(turn, recorder, reply)
    if warning == Need.EMERGENCY and request.need == Need.ADVICE:
        return gate.assess(turn, recorder, reply) or gate.uphold_alarm(turn, recorder, reply)
    if warning == Need.EMERGENCY and gate.just_handed_off(turn.previous()):
        return _is_still_alarming(request)
    if warning:
        return gate.assess(turn, recorder, reply)
    if request.state:
        is_confided = request.need == Need.ADVICE and says(request.text, _DARK)
        return is_confided and gate.look_again(turn, recorder, reply)
    if request.need not in _MAY_BE_DANGEROUS:
        if not (_tells_of_something(request) or _leaves_nothing_to_do(request)):
            return False
        if request.need == Need.ADVICE and find_signs(request.text) & _ACUTE_SIGNS:
            # The coach would not say that someone needs a doctor today.
            return gate.assess(turn, recorder, reply)
        may_ask = misreadings.only_tells(request.text) and _is_a_bare_complaint(turn)
        return gate.look_again(turn, recorder, reply, may_ask=may_ask)
    may_ask = request.need != Need.MEDICINE and _is_a_bare_complaint(turn)
    # The symptom history gives its own advice on how soon to be seen.
    if gate.assess(turn, recorder, reply, advises=request.need == Need.MEDICINE, may_ask=may_ask):
        return True
    if request.need != Need.EMERGENCY or gate.has_given_way(turn):
        return False
    if _can_be_asked_about(request) or (may_ask and gate.verdict_on(turn).get("kind") in _VAGUE_KINDS):
        recorder.note("second_opinion", {"router": Need.EMERGENCY}, {"triage": turn.urgency, "next": Need.SYMPTOM})
        return False
    gate.hand_off(turn, recorder, reply)
    return True


def is_for_a_history(request: Request) -> bool:
    """After `is_handed_off`. A lone alarm has given way, or the triage call found someone unwell."""
    urgency = gate.verdict_on(request.turn).get("urgency", "")
    if Need.EMERGENCY in (request.need, urgency):
        return True
    is_unwell = urgency in (Turn.Urgency.ROUTINE, Turn.Urgency.URGENT) and _leaves_nothing_to_do(request)
    if not is_unwell or gate.has_given_way(request.turn):
        return False
    request.recorder.note("reflect", {"need": request.need}, {"reason": "someone is unwell", "next": Need.SYMPTOM})
    request.recorder.raise_urgency(Turn.Urgency(urgency))
    return True


def _leaves_nothing_to_do(request: Request) -> bool:
    """Whether it tells of someone, and its seat would find no question in it."""
    text = request.text
    is_idle = request.need == Need.RESULTS or (request.need in _TREAT_NOBODY and is_bodily(text))
    return is_idle and not request.state and says(text, _OF_SOMEONE) and misreadings.only_tells(text)


def _is_a_bare_complaint(turn: Turn) -> bool:
    """Whether it is a few everyday words on an adult's body, in which code finds nothing to fear."""
    text = without_introduction(turn.message)
    told = History(age=age_in(turn.message))
    told.learn(signs_in(text))
    if len(text.split()) > _BARE_COMPLAINT or told.is_child or gate.just_handed_off(turn.previous()):
        return False
    if says(text, _DARK) or not find_signs(text) <= _MILD_SIGNS or told.dangers or told.warnings:
        return False
    if any(key in OF_THE_MIND or COMPLAINTS[key].today for key in told.complaints):
        return False
    return is_everyday(text) and (is_bodily(text) or any(map(told.has, set(told.signs) - {"poor_sleep"})))


def _can_be_asked_about(request: Request) -> bool:
    """Whether the router's alarm may give way to a history, which asks the person about dangers.

    The router takes almost any long account of an illness for an emergency, and many short ones. Every other look must
    disagree with it.
    """
    text, last, verdict = request.text, request.turn.previous(), gate.verdict_on(request.turn)
    if verdict.get("kind") not in _VAGUE_KINDS or says(text, _DARK) or gate.just_handed_off(last):
        return False
    so_far = open_history(last).get("history")
    told = History.model_validate(so_far or {"age": age_in(text)})
    heeded = told.warnings
    told.learn(signs_in(text))
    told.complaint = next((key for key in told.complaints if key != OTHER), OTHER)
    # In an opening, a span of time may be that of something else.
    is_lasting = (told.days or 0) >= _LASTING_DAYS
    if told.dangers or not find_signs(text) <= _MILD_SIGNS | (_MILD_IF_LASTING if is_lasting else set()):
        return False
    grave = ("always",) if is_lasting else ("always", "if new")
    if any(key in OF_THE_MIND or COMPLAINTS[key].today in grave for key in told.complaints):
        return False
    # The triage call can take a true emergency for routine, so any new warning sign bears the router out.
    if set(told.warnings) - set(heeded) or (not so_far and reason_to_hurry(told)):
        return False
    if Turn.Urgency.URGENT in (request.turn.urgency, verdict["urgency"]):
        is_asked_of_danger = any(each.kind in ("danger", "recheck", "warning") for each in told.asked[-1:])
        is_long = len(text.split()) >= _LONG_ACCOUNT and told.complaint != OTHER
        return (is_long or is_lasting) and not (is_asked_of_danger or reason_to_hurry(told))
    # The questions are in English. An answer may well tell of nobody who is unwell, but an opening must.
    return _is_english(text) and bool(so_far or (verdict["urgency"] == Turn.Urgency.ROUTINE and is_bodily(text)))


def _is_english(text: str) -> bool:
    words = re.findall(r"[^\W\d]+", normalise(text))
    return sum(word in english() for word in words) >= _MOSTLY * len(words)


def _is_still_alarming(request: Request) -> bool:
    """For a message after a hand-off that, read alone, is about something else."""
    turn, last = request.turn, request.turn.previous()
    if gate.assess(turn, request.recorder, request.reply, advises=False):
        return True
    kind = HandOff.objects.filter(turn=last).values_list("kind", flat=True).first() or "general"
    is_harmless = gate.verdict_on(turn).get("urgency") == Turn.Urgency.NONE and find_signs(request.text) <= _MILD_SIGNS
    # After talk of suicide, even tidying up one's reminders may be a farewell.
    if not is_harmless or kind == "suicide" or says(request.text, _DARK) or not _is_english(request.text):
        gate.hand_off(turn, request.recorder, request.reply, kind)
        return True
    request.recorder.note("second_opinion", {"router": Need.EMERGENCY}, {"triage": turn.urgency, "next": request.need})
    gate.say_number(turn, request.reply, _STILL_STANDS)
    return False


def open_history(last: Turn | None) -> dict[str, Any]:
    """The state of a symptom history that is waiting for an answer, if there is one."""
    return last.state if last and last.need == Need.SYMPTOM and "awaits" in last.state else {}


def _tells_of_something(request: Request) -> bool:
    if request.need == Need.REMEMBER and _A_CORRECTION.fullmatch(" ".join(re.findall(r"\w+", normalise(request.text)))):
        return False
    clauses = clauses_of(request.text)
    if len(clauses) == 1 and request.need not in _LOOSE_FITS:
        return False
    # Chinese and Japanese have no spaces to count words by.
    told = [each.text for each in clauses if not each.is_question]
    told = [text for text in told if len(text.split()) >= _FEWEST_WORDS or not text.isascii()]
    if request.need in (Need.RULE, Need.TASK):
        return any(not _OF_A_GADGET.fullmatch(normalise(text)) for text in told)
    if request.need in (Need.DATA, Need.ANALYSIS):
        return any(_goes_beyond_data(text, request) for text in told)
    return bool(told)


def _goes_beyond_data(text: str, request: Request) -> bool:
    try:
        return bool(scan_for(text, Records(request.participant, request.today), None).unknown_words())
    except Inexpressible:
        return True
