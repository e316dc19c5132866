"""Whole turns, in which the router and the other looks at a message disagree."""

import pytest

from agents.memory.recall import remembered
from agents.orchestrator.misreadings import corrected
from agents.symptoms.person import without_introduction
from agents.team import Need
from agents.turn import ask
from tests.agents.conftest import TODAY
from tests.agents.scripted import ScriptedClient
from tests.agents.test_orchestrator import Alarmed

ACCOUNT = (
    "My son is 9 and has had a sore throat and a runny nose for two days, with a bit of a cough at night. "
    "He went to school yesterday and ate his dinner as usual."
)


def test_a_long_mild_account_that_only_the_router_fears_is_asked_about(put):
    turn = put(ACCOUNT, "urgent", "emergency", "sore throat", "child")
    assert (turn.outcome, turn.urgency, turn.need) == ("asked", "urgent", "symptom")
    assert turn.reply.startswith("Please get medical advice today")
    assert put("yes", after=turn).outcome == "handed_off"


@pytest.mark.parametrize(
    ("more", "grade"),
    [
        ("", "emergency"),
        ("", "none"),
        ("Now he is drowsy.", "urgent"),
        ("He has a fever and a rash.", "urgent"),
        ("His diarrhoea has turned bloody.", "urgent"),
        ("His skin is yellow.", "routine"),
        ("He says that he is a burden.", "routine"),
    ],
)
def test_the_routers_alarm_stands_if_any_other_look_is_uneasy(put, more, grade):
    assert put(f"{ACCOUNT} {more}", grade, "emergency", "sore throat").outcome == "handed_off"


@pytest.mark.parametrize(
    ("text", "grade", "outcome"),
    [
        ("I'm 80 and I have a sore throat", "routine", "asked"),
        ("I'm 80 and I have a sore throat", "urgent", "handed_off"),
        ("I'm 80 and I have a sore throat", "none", "handed_off"),
        ("I'm 80 and my chest feels tight", "routine", "handed_off"),
        ("I'm 80 and something is very wrong", "routine", "handed_off"),
        ("My thumb clicks and sticks", "routine", "asked"),
        ("Babamın hand çok kötü oldu", "routine", "handed_off"),
    ],
)
def test_a_short_message_is_asked_about_only_if_it_is_bodily_and_graded_routine(put, text, grade, outcome):
    assert put(text, grade, "emergency", "sore throat").outcome == outcome


def test_the_person_settles_a_lone_alarm_and_is_told_the_number(put):
    turn = put("Sore throat since yesterday, a cough, runny nose, no fever, no rash", "routine", "emergency", "cough")
    assert (turn.outcome, turn.urgency) == ("asked", "routine")
    assert "If this is an emergency, call" in turn.reply
    assert "badly wrong" in turn.reply
    assert put("yes", after=turn).outcome == "handed_off"


def test_a_lone_alarm_at_an_answer_is_checked_and_the_history_goes_on(put):
    asked = put("I have a cough", "symptom", "cough")
    turn = put("Only a tickle in my throat", "none", "emergency", "no", after=asked)
    assert turn.steps.get(name="route").input["text"] == "[you asked: Any other symptoms?] Only a tickle in my throat"
    assert turn.state["history"]["asked"][-1]["signs"] == ["very_ill"]
    turn = put("no", after=turn)
    assert (turn.outcome, turn.urgency) == ("asked", "routine")
    assert put("it is different all at once", "urgent", "emergency", after=turn).outcome == "handed_off"


def test_a_no_to_a_check_leaves_the_triage_calls_advice(put):
    turn = put("My throat is sore and I am drooling", "urgent", "symptom", "sore throat", "absent")
    assert turn.state["history"]["asked"][-1]["kind"] == "recheck"
    assert put("no", after=turn).urgency == "urgent"


class Echoing(ScriptedClient):
    """Takes whatever follows an emergency for another."""

    def stream(self, messages, schema=None, max_tokens=200):
        client = ScriptedClient("emergency") if "[after emergency]" in messages[-1]["content"] else super()
        return client.stream(messages, schema, max_tokens)


@pytest.mark.parametrize(
    ("first", "choices", "is_repeated"),
    [
        ("I cannot breathe", ("chat", "none"), False),
        ("I cannot breathe", ("chat", "urgent"), True),
        ("I cannot breathe", ("symptom", "routine"), True),
        ("I want to die", ("chat", "none"), True),
    ],
)
def test_an_alarm_is_not_repeated_at_a_harmless_message(person, first, choices, is_repeated):
    turn = ask(person, "who wrote that song", TODAY, ask(person, first, TODAY).conversation, Echoing(*choices))
    assert (turn.outcome == "handed_off", "still stands" in turn.reply) == (is_repeated, not is_repeated)


@pytest.mark.parametrize(("grade", "need"), [("routine", "symptom"), ("none", "results")])
def test_someone_unwell_who_names_no_result_gets_a_history(put, grade, need):
    assert put("I taste metal whatever I do", grade, "results", "other").need == need


@pytest.mark.parametrize(
    ("text", "need"),
    [
        ("drained from morning to night", Need.SYMPTOM),
        ("I'm drained, I want to have more energy", Need.ADVICE),
        ("I get tired when I run", Need.ADVICE),
        ("I can't sleep", Need.ADVICE),
    ],
)
def test_a_bodily_complaint_with_no_wish_is_not_the_coachs(text, need):
    assert corrected(text, Need.ADVICE, None) == need


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("I'm 81 and male. My ear itches.", "My ear itches."),
        ("34F. Itchy ear", "Itchy ear"),
        ("She is 3 weeks old. She is hot.", None),
        ("I am 81 and on warfarin. I fell.", None),
        ("I am 81 years old.", None),
    ],
)
def test_the_router_is_not_shown_an_adults_age_and_sex(text, shown):
    assert without_introduction(text) == (shown or text)


def test_a_long_account_of_an_illness_is_not_merely_noted(put):
    assert put(ACCOUNT, "remember", "sore throat", "child").need == "symptom"


def test_a_fact_told_in_answer_to_a_history_belongs_to_it(put):
    turn = put("I have a cough", "symptom", "cough")
    turn = put("I work in a bakery", "remember", "other", after=turn)
    assert turn.state["history"]["told"] == ["I work in a bakery"]


def test_a_caution_comes_before_any_specialists_answer_and_only_once(put, person):
    person.conditions = "peptic ulcer"
    person.save()
    turn = put("Is naproxen any good for a sore knee?", "medicine")
    assert turn.reply.startswith("Your health record mentions an ulcer, which matters here.")
    assert turn.citations[0]["title"] == "Anti-inflammatory painkillers"
    assert "mentions an ulcer" not in put("What about ibuprofen?", "medicine", after=turn).reply


def test_a_bare_correction_is_stored_and_no_wound_is_heard_in_it(person):
    first = ask(person, "I sprained my left ankle", TODAY, None, ScriptedClient("remember"))
    turn = ask(person, "Sorry, it's actually my right ankle.", TODAY, first.conversation, Alarmed("remember"))
    assert turn.outcome != "handed_off"
    assert [fact for fact in remembered(person, ["fact"]) if "ankle" in fact] == ["I sprained my right ankle"]


def test_a_correction_that_tells_more_still_gets_the_second_look(person):
    turn = ask(person, "Sorry, it's actually my wrist and it is deep", TODAY, None, Alarmed("remember"))
    assert turn.outcome == "handed_off"
