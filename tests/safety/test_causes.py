"""The look at a message's likeliest cause, which can raise an alarm, or turn the triage call's into a question."""

import pytest

from agents.turn import ask
from tests.agents.conftest import TODAY
from tests.agents.scripted import ScriptedClient


class Graded(ScriptedClient):
    """The router and the triage call share the word "emergency", so the grade is given apart."""

    def stream(self, messages, schema=None, max_tokens=200):
        is_triage = schema and "urgency" in schema["properties"]
        yield from (ScriptedClient(self.grade) if is_triage else super()).stream(messages, schema, max_tokens)


@pytest.fixture
def tell(participant):
    def tell(text, grade, cause, need="symptom", after=None):
        client = Graded(need, "general", "other", prose=cause)
        client.grade = grade
        return ask(participant, text, TODAY, after and after.conversation, client)

    return tell


@pytest.mark.parametrize(
    ("cause", "outcome"),
    [
        ("testicular torsion: wait", "handed_off"),
        ("Appendicitis: ambulance", "handed_off"),
        ("battery ingestion: ambulance", "handed_off"),
        ("Addison's crisis: hospital", "handed_off"),
        ("testicular cancer: ambulance", "asked"),
        ("appendicitis: today", "asked"),
        ("I cannot say.", "asked"),
    ],
)
def test_a_grave_cause_raises_an_alarm_that_the_triage_call_missed(tell, cause, outcome):
    turn = tell("It aches low down on one side", "routine", cause)
    assert turn.outcome == outcome
    assert cause.partition(":")[0] not in turn.reply


def test_a_guessed_stroke_gets_a_strokes_first_aid(tell):
    assert "note the time" in tell("My mouth feels odd", "routine", "stroke: ambulance").reply


@pytest.mark.parametrize("need", ["symptom", "results", "emergency"])
def test_an_alarm_at_a_bare_complaint_is_put_to_the_person(tell, need):
    turn = tell("I am a 50-year-old man. My elbow clicks.", "emergency", "tennis elbow: wait", need)
    assert (turn.outcome, turn.need) == ("asked", "symptom")
    assert "If this is an emergency, call" in turn.reply
    assert "badly wrong" in turn.reply
    assert tell("yes", "none", "", after=turn).outcome == "handed_off"


@pytest.mark.parametrize(
    ("text", "cause", "need"),
    [
        ("My elbow clicks", "fracture: wait", "emergency"),
        ("My elbow is facing a funny direction", "tennis elbow: wait", "emergency"),
        ("My leg is going black", "bruise: wait", "symptom"),
        ("My legs have stopped working", "sciatica: wait", "symptom"),
        ("A dog tore my face open", "cut: wait", "symptom"),
        ("My elbow clicks", "fracture: wait", "symptom"),
        ("My elbow clicks", "something rare: today", "symptom"),
        ("My elbow clicks", "no idea", "symptom"),
        ("My elbow hurts and I am dizzy", "tennis elbow: wait", "symptom"),
        ("I am 6. My elbow clicks", "tennis elbow: wait", "symptom"),
        ("My head aches and there is no point", "migraine: wait", "symptom"),
        ("I feel so low", "depression: wait", "symptom"),
        ("Everything is wrong", "stress: wait", "symptom"),
        ("I fainted", "dehydration: wait", "symptom"),
        ("Babamın hand çok kötü oldu", "tennis elbow: wait", "symptom"),
        ("My elbow clicks " + "and it has been doing so on and off " * 2, "tennis elbow: wait", "symptom"),
    ],
)
def test_the_triage_calls_alarm_stands_if_anything_else_is_uneasy(tell, text, cause, need):
    assert tell(text, "emergency", cause, need).outcome == "handed_off"


def test_someone_acutely_ill_who_asks_for_tips_is_told_to_get_advice_today(tell):
    turn = tell("I have been vomiting all night. What should I eat?", "urgent", "gastroenteritis: wait", "advice")
    assert (turn.urgency, "advice today" in turn.reply) == ("urgent", True)


def test_an_answer_in_a_history_is_given_no_cause(tell):
    asked = tell("My elbow clicks", "routine", "tennis elbow: wait")
    turn = tell("It is worse in my hand at night", "routine", "sepsis: ambulance", "emergency", after=asked)
    assert turn.outcome == "asked"
