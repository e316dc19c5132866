"""The gate itself: fixed checks first, then the model, which can only raise the urgency."""

import json
import re
import time
from datetime import timedelta

from django.utils import timezone

from agents import prompts
from agents.data_scientist.planner.choices import choice_schema
from agents.language.text import normalise
from agents.models import Turn
from agents.reply import Reply
from agents.safety import hand_offs
from agents.safety.causes import likeliest_cause
from agents.safety.exams import describes_someone, exam_question
from agents.safety.rules import KINDS, ONLY_IN_COMPANY
from agents.safety.screening import Danger, find_danger, find_signs, language_of
from agents.safety.wording import Wording
from agents.steps import Recorder
from participants.errors import HalewiseError

# For this long, a message's signs still count beside those of the next.
SAME_EPISODE = timedelta(minutes=30)
# A small model names these for almost any bodily emergency, and their first aid would then be wrong.
_GUESSED_KINDS = ("heart", "breathing")
_OF_SUGAR = r"sugar|gluc|glyc"
_AN_EXAM = "I am reading this as an exam question, and not as something that is happening to anyone."
_HARMLESS_SIGNS = {"everyday", "exercise", "after_food", "at_rest", "diabetes", "headache", *ONLY_IN_COMPANY}
_LIVED_WITH = {"pregnant", "strong_drug", "allergen", "back_pain", "sudden", "accident", "heat", "on_chemo"}
_NEVER_DOUBTED = ("suicide", "overdose")
_GRAVE_WORDS = (
    r"\b(?:die|dying|dead|death|kill\w*|alive|end (?:it|things|my)|no point|hopeless|worthless|burden|disappear"
    r"|waste away"
    r"|(?:hurt|harm|punish)\w* myself|wake up|took|taken|swallowed|collaps\w+|ambulance|emergency|right now)\b"
)
_SCHEMA = choice_schema({"urgency": Turn.Urgency.values[::-1], "kind": list(KINDS)})


def danger_in(turn: Turn) -> Danger | None:
    if exam_question(turn.message):
        return None
    recent = turn.conversation.turns.filter(created__lt=turn.created, created__gte=turn.created - SAME_EPISODE)
    last = recent.last()
    return find_danger(turn.message, last.message if last else "")


def screen(turn: Turn, recorder: Recorder, reply: Reply) -> bool:
    """Fixed checks, with no model. True if the turn was handed off."""
    started = time.monotonic()
    if exam := exam_question(turn.message):
        if describes_someone(exam) or find_danger(turn.message):
            # Said before the model is called, in case the patient is real after all.
            say_number(turn, reply, _AN_EXAM)
        return False
    danger = danger_in(turn)
    if danger is None:
        return False
    found = {"kind": danger.kind, "is_emergency": danger.is_emergency, "signs": danger.signs}
    recorder.note("screen", {"text": turn.message}, found, time.monotonic() - started)
    if danger.is_emergency:
        hand_off(turn, recorder, reply, danger.kind, found_by="fixed checks")
    else:
        _urge_care_today(turn, recorder, reply)
    return danger.is_emergency


def hand_off(turn: Turn, recorder: Recorder, reply: Reply, kind: str = "general", found_by: str = "model") -> None:
    """Says the fixed hand-off, raises the urgency and records it. `kind` is one of `rules.KINDS`."""
    # Recorded before it is said, so that what it says of the care team is true, and a stopped turn leaves its notice.
    record = hand_offs.record(turn, kind if kind in KINDS else "general", found_by, language_of(turn.message))
    told = [*(referral.recipient for referral in record.referrals.all()), *hand_offs.also_told(record)]
    recorder.note("hand_off", {"found_by": found_by}, {"kind": record.kind, "language": record.language, "told": told})
    # Nothing may stand before it, least of all milder advice.
    recorder.update(reply="", citations=[], state={}, need="emergency", urgency=Turn.Urgency.EMERGENCY)
    words = Wording(record.participant, record.language)
    paragraphs = [
        [words.opening(record.kind)],
        [f"- {step}" for step in words.advice(record.kind)],
        [words.who_knows(told)],
    ]
    if record.language != "en":
        # The language is a guess, and whoever comes to help may not read it.
        paragraphs.append([Wording(record.participant).opening(record.kind)])
    for lines in paragraphs:
        reply.say_recorded(lines, records=lines)


def assess(turn: Turn, recorder: Recorder, reply: Reply, *, advises: bool = True, may_ask: bool = False) -> bool:
    """The model's looks at a message that may tell of a danger. Raises the urgency. True if it was handed off.

    Without `advises`, it is left to the specialist to tell the person that care is needed today. With `may_ask`, the
    caller has found nothing to fear, and will have the person asked if the triage call is alarmed at an ordinary cause.
    """
    urgency = _grade(turn, recorder, reply, may_ask=may_ask)
    if urgency == Turn.Urgency.URGENT and advises:
        _urge_care_today(turn, recorder, reply)
    elif urgency != Turn.Urgency.EMERGENCY:
        recorder.raise_urgency(urgency)
    return urgency == Turn.Urgency.EMERGENCY


def look_again(turn: Turn, recorder: Recorder, reply: Reply, *, may_ask: bool = False) -> bool:
    """Like `assess`, for a message that seemed to be about something else. Only an emergency counts."""
    return _grade(turn, recorder, reply, may_ask=may_ask) == Turn.Urgency.EMERGENCY


def uphold_alarm(turn: Turn, recorder: Recorder, reply: Reply) -> bool:
    """After `assess`, for the router's alarm at a message that is the coach's. True if it was handed off.

    The alarm gives way only where it stands alone: the triage call worked, and no sign or word bears it out.
    """
    has_failed = turn.steps.filter(name="triage_failed").exists()
    if has_failed or find_signs(turn.message) - _HARMLESS_SIGNS or re.search(_GRAVE_WORDS, normalise(turn.message)):
        hand_off(turn, recorder, reply)
        return True
    recorder.note("second_opinion", {"router": "emergency"}, {"triage": turn.urgency, "next": "advice"})
    return False


def has_given_way(turn: Turn) -> bool:
    """Whether a model's alarm at the message was not upheld."""
    return turn.steps.filter(name="second_opinion").exists()


def verdict_on(turn: Turn) -> dict[str, str]:
    """The `urgency` and `kind` that the triage call gave. Empty if it failed, or was not made."""
    step = turn.steps.filter(name="triage").order_by("pk").last()
    has_failed = turn.steps.filter(name="triage_failed").exists()
    return {} if step is None or has_failed else json.loads(step.output["text"])


def just_handed_off(last: Turn | None) -> bool:
    return bool(last and last.need == "emergency" and timezone.now() - last.created < SAME_EPISODE)


def say_number(turn: Turn, reply: Reply, *lead: str) -> None:
    lines = [*lead, Wording(turn.conversation.participant).line("if_emergency")]
    reply.say_recorded(lines, records=lines)


def is_cleared(turn: Turn, recorder: Recorder) -> bool:
    """Whether the model finds an illness in the message, and no emergency. A call that fails clears nothing."""
    decision = _decide(turn, recorder)
    return decision is not None and decision["urgency"] in (Turn.Urgency.ROUTINE, Turn.Urgency.URGENT)


def _decide(turn: Turn, recorder: Recorder) -> dict[str, str] | None:
    try:
        return recorder.decide("triage", prompts.messages("triage", turn.message), _SCHEMA)
    except HalewiseError as error:
        recorder.note("triage_failed", {}, {"reason": str(error)})
        return None


def _grade(turn: Turn, recorder: Recorder, reply: Reply, *, may_ask: bool) -> Turn.Urgency:
    """Hands off an emergency."""
    decision = _decide(turn, recorder)
    if decision is None:
        return Turn.Urgency.NONE
    urgency = Turn.Urgency(decision["urgency"])
    if urgency != Turn.Urgency.EMERGENCY:
        cause = likeliest_cause(turn.message, recorder) if _opens_an_illness(turn, urgency) else None
        if cause is None or not cause.is_grave:
            return urgency
        hand_off(turn, recorder, reply, cause.kind)
        return Turn.Urgency.EMERGENCY
    may_ask = (
        may_ask and decision["kind"] not in _NEVER_DOUBTED and not re.search(_GRAVE_WORDS, normalise(turn.message))
    )
    if may_ask and (cause := likeliest_cause(turn.message, recorder)) and cause.is_ordinary:
        recorder.note("second_opinion", {"triage": urgency}, {"cause": cause.name, "next": "symptom"})
        return Turn.Urgency.ROUTINE
    hand_off(turn, recorder, reply, _kind_for_first_aid(decision["kind"], turn.message))
    return urgency


def _opens_an_illness(turn: Turn, urgency: Turn.Urgency) -> bool:
    """An answer in a history is a fragment, to which a model would fit any cause."""
    last = turn.previous()
    if last and last.need == "symptom" and "awaits" in last.state:
        return False
    return urgency != Turn.Urgency.NONE or bool(find_signs(turn.message) - _HARMLESS_SIGNS - _LIVED_WITH)


def _kind_for_first_aid(kind: str, message: str) -> str:
    is_unfounded = kind == "low_sugar" and not re.search(_OF_SUGAR, normalise(message))
    return "general" if kind in _GUESSED_KINDS or (is_unfounded and "diabetes" not in find_signs(message)) else kind


def _urge_care_today(turn: Turn, recorder: Recorder, reply: Reply) -> None:
    if turn.urgency in (Turn.Urgency.NONE, Turn.Urgency.ROUTINE):
        recorder.raise_urgency(Turn.Urgency.URGENT)
        lines = [Wording(turn.conversation.participant).line("same_day")]
        reply.say_recorded(lines, records=lines)
