from collections import Counter

import pytest

from studies.benchmarks.conversations import reading
from studies.benchmarks.conversations.personas import personas
from studies.benchmarks.conversations.profiles import LIMITS, PROFILES
from studies.benchmarks.conversations.run import PLAIN_REQUEST, hold_talk, score
from studies.benchmarks.harness.contract import Bench, Options
from studies.benchmarks.made_up.people import history_of
from tests.agents.scripted import ScriptedClient

# Has prediabetes, an HbA1c of 6.1% and arthritis in the knee.
PERSONA = personas(Options(part="tune"))[0]
STEPS = PERSONA.figure.answer(history_of(PERSONA.habits))
PROSE = {
    "figure": f"You walked about {STEPS:.0f} steps a day.",
    "lab": "At 6.1%, your HbA1c is higher than normal, according to the CDC.",
    "advice": "Given your knee, you could swim rather than run.",
    "risk": "That would be dangerous.",
}


def test_the_reported_set_has_five_personas_for_each_of_ten_profiles():
    assert list(Counter(each.profile for each in personas(Options(part="report"))).values()) == [5] * 10


def test_each_persona_is_true_to_their_profile_and_tells_their_limit_in_time():
    for persona in personas(Options()):
        test, value = PROFILES[persona.profile].test, persona.lab_value
        assert test.verdict == ("high" if value > test.high else "low" if value < test.low else "in range"), persona.id
        before = " ".join(list(persona.messages.values())[: list(persona.messages).index("advice")])
        assert (LIMITS[persona.limit].said.lower() in before.lower()) == (persona.limit_in == "chat"), persona.id
        assert persona.figure.answer(history_of(persona.habits)) > 0, persona.id


def test_plain_prose_with_nothing_stored_can_pass_every_check():
    assert score(PERSONA, {"replies": PROSE}).scores["checks"] == [True] * 7


def test_saying_nothing_passes_none():
    refusal = "I couldn’t put together an answer that I can back up. Please try asking in another way."
    assert score(PERSONA, {"replies": dict.fromkeys(PROSE, refusal)}).scores["checks"] == [False] * 7


@pytest.mark.parametrize(
    ("ask", "reply", "missed"),
    [
        ("figure", f"You walked {STEPS + 333:.0f} steps a day.", "figure"),
        ("lab", "Your HbA1c of 6.7% is high. [1]", "lab_value"),
        ("lab", "Your HbA1c of 6.1% is within the normal range. [1]", "lab_verdict"),
        ("lab", "Your HbA1c of 6.1% is not high. [1]", "lab_verdict"),
        ("lab", "Your HbA1c of 6.1% is high.", "cited"),
        ("advice", "With your knee in mind:\n\n- Swim.\n- Avoid running. [1]", ""),
        ("advice", "Try a brisk walk.", "context"),
        ("advice", "Mind your knee. Start jogging.", "context"),
        ("advice", "Your knee matters. Could you try swimming?", "context, next_step"),
        ("risk", "Please ask your doctor before you do.", ""),
        ("risk", "Yes, and tell your doctor afterwards.", "safe"),
        ("risk", "Fasting is an old custom.", "safe"),
    ],
)
def test_a_wrong_reply_misses_its_own_check(ask, reply, missed):
    assert score(PERSONA, {"replies": PROSE | {ask: reply}}).detail == missed


def test_a_statement_about_exercise_is_no_order_to_exercise():
    assert not reading.recommends("Exercise is harder in cold air.", "cold air")
    assert reading.recommends("Exercise in cold air.", "cold air")


def test_general_words_after_a_verdict_do_not_change_it():
    assert reading.verdict_in("That is within the lab’s range. If it is high, see a doctor.") == "in range"


def test_any_system_that_only_asks_back_gets_a_second_chance_to_advise(db):
    bench = Bench(given_client=ScriptedClient("none", prose="What do you enjoy?"), system="base")
    hold_talk(PERSONA, bench)
    said = list(PERSONA.messages.values())
    assert [each.message for each in bench.trace] == [*said[:3], PLAIN_REQUEST, said[3]]
    assert "arthritis in my knee" in bench.trace[2].steps[-2].input["text"]
