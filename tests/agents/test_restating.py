"""The model's plain version of a roundabout question is used only where it keeps to the message."""

import pytest

from agents.data_scientist.planner.restating import fault_in, in_words_of
from agents.data_scientist.rows import Records
from agents.language.text import normalise
from agents.summary import summarise
from tests.agents.conftest import TODAY

STORY = "The ferry strike had me on foot all last week, and my trainers show it. What did that come to in steps?"


def test_a_story_is_answered_as_its_plain_question(put):
    turn = put(STORY, "data", prose="total steps in the last week")
    assert summarise(turn).value == 68000
    assert turn.steps.filter(name="restate").count() == 1


@pytest.mark.parametrize("message", ["total steps last week", "How many runs did I do in March?", "mean sleep 10d"])
def test_a_plain_question_is_not_restated(put, message):
    assert not put(message, "data").steps.filter(name="restate").exists()


def test_a_follow_up_is_not_restated(put):
    turn = put("cor, and what about this week then", "data", after=put("total steps last week"))
    assert not turn.steps.filter(name="restate").exists()


def test_a_restatement_that_changes_the_question_is_not_answered(put):
    turn = put("blimey what were my total steps last week", "data", prose="total steps in February")
    assert summarise(turn).value == 68000
    assert turn.steps.get(name="restatement_unused").output == {"reason": "adds a period"}


def test_a_condition_that_only_the_restatement_spells_out_is_declined(put):
    message = "Harvest was brutal. So what was my sleep like throughout all that?"
    turn = put(message, "data", "event", prose="average sleep during harvest")
    assert (turn.outcome, summarise(turn).value) == ("declined", None)


def test_a_symptom_beside_the_question_is_not_cut_away(put):
    turn = put(
        "I keep getting dizzy. Anyhow, wot did me steps come to last week?", "data", prose="total steps last week"
    )
    assert turn.need == "symptom"


def test_each_change_of_meaning_is_found(person):
    records = Records(person, TODAY)
    cases = [
        ("Rough month. What did I sleep on average?", "average sleep", ""),
        ("I did 90k steps in May, no?", "total steps in May", ""),
        ("hrv 14 d pls", "average hrv in the last 14 days", ""),
        ("my pulse in rest, what is it", "average resting pulse", ""),
        ("What did I sleep on average?", "In short, nothing.", "names no measure"),
        ("How often did I walk a lot?", "how many days with steps over 10000", "adds a number"),
        ("What did I sleep in May?", "average sleep in June", "adds a period"),
        ("What did I sleep since 3 May?", "average sleep since 13 May", "adds a period"),
        ("What did I sleep in May?", "median sleep in May", "adds a statistic"),
        ("my hrv on days I ran", "average hrv on days after a run", "adds a day’s delay"),
        ("What did I sleep in May?", "average sleep", "loses the period"),
        ("What was my median sleep?", "average sleep", "loses the statistic"),
        ("Grim. How many runs did I do?", "total run distance", "loses the count"),
        ("How many nights was my sleep under 6 hours?", "how many nights of sleep", "loses the limit"),
        ("What is my sister's sleep?", "average sleep", "loses whose it is"),
        ("How many nights in May was my sleep under 6 hours?", "how many nights of sleep in May", "loses the limit"),
        ("What is my median sleep ever?", "average sleep", "loses the statistic"),
        ("How many steps did I do in Ghent?", "total steps per day", "loses a condition"),
        ("How many steps did I do in Ghent?", "total steps in Ghent", ""),
        ("What is my hrv? Count only the foggy days.", "average hrv", "loses a condition"),
        ("What is my hrv?", "average heart rate", "loses the measure"),
        ("What is my sleep after curry?", "average sleep", "loses a condition"),
    ]
    found = [(said, short, fault_in(normalise(short), normalise(said), records)) for said, short, _ in cases]
    assert found == cases


def test_the_models_own_words_are_taken_back(person):
    def kept(said, restated):
        return in_words_of(said, restated, Records(person, TODAY))

    assert kept("my steps last week", "steps in the last week") == "steps in last week"
    assert kept("steps over the last week", "steps in the last week") == "steps in the last week"
    assert kept("say my hrv in may was 90", "average hrv in may was 90") == "average hrv in may"
    assert kept("steps in the first week of march", "steps in march") == "steps in the first week of march"
    assert kept("how far did i run", "total run distance tally") == "total run distance"
    assert kept("sleep with the builders in", "sleep during construction") == "sleep during construction"


def test_the_clause_that_asks_stands_in_for_a_faulty_restatement(put):
    turn = put("Christmas, what a racket. How many runs did I do last week?", "data", prose="run distance last week")
    assert summarise(turn).value == 2


def test_an_amount_of_something_unknown_is_not_answered_with_another_measure(put):
    turn = put("How long did I spend yawning yesterday?", "data", "filler", "sleep")
    assert (turn.outcome, summarise(turn).value) == ("declined", None)


def test_a_filter_before_the_request_schedules_nothing(put, person):
    turn = put("For Fridays alone, give me my mean steps", "schedule", "data", prose="average steps on Fridays")
    assert (summarise(turn).value, person.tasks.filter(owner="").count()) == (10250, 0)


def test_a_word_for_an_illness_is_heard_before_anything_is_cut(put):
    turn = put("how many steps did i do yesterday all woozy", "illness", "symptom", prose="total steps yesterday")
    assert turn.need == "symptom"


def test_a_word_that_only_sounds_like_a_thing_is_no_reason_to_decline(put):
    turn = put("what was my haul of steps last week in total", "object", "data", prose="total steps last week")
    assert summarise(turn).value == 68000
