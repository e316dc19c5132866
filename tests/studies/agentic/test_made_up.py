from datetime import date

import pytest

from agents.turn import ask
from ingestion.queries import daily_values, workouts_between
from studies.benchmarks.made_up.answers import Calculation, Rows
from studies.benchmarks.made_up.figures import grounds_of, states, unproven
from studies.benchmarks.made_up.people import Habits, History, Session, history_of, participant_with
from tests.agents.scripted import ScriptedClient

# From Monday 18 May.
DAYS = [date(2026, 5, day) for day in range(18, 22)]
HISTORY = History(
    {"steps": dict(zip(DAYS, [1000, 3000, 2000, 6000], strict=True)), "weight": {DAYS[1]: 70, DAYS[3]: 68}},
    [Session(DAYS[0], "run", 30, 5000), Session(DAYS[2], "run", 20, 3000)],
)


def test_the_account_holds_just_what_the_answers_are_worked_out_from(db):
    habits = Habits(seed="test", first=date(2026, 4, 20), missing=0.2, outliers=0.2)
    history = history_of(habits)
    with participant_with(habits) as participant:
        assert {key: daily_values(participant, key) for key in history.daily} == history.daily
        stored = {Session(w.day, w.activity, w.duration, w.distance) for w in workouts_between(participant)}
    assert stored == set(history.workouts) != set()


@pytest.mark.parametrize(
    ("how", "rows", "answer"),
    [
        ({}, [Rows(of="steps", first=DAYS[1], last=DAYS[2])], 2500),
        ({"statistic": "total"}, [Rows(of="run.distance")], 8000),
        ({"statistic": "count"}, [Rows(of="steps", where="steps >= 2000")], 3),
        ({}, [Rows(of="steps", where="after run")], 4500),
        ({}, [Rows(of="weight", where="steps highest")], 68),
        ({}, [Rows(of="steps", where="weekdays 0 3")], 3500),
        ({"kind": "compare"}, [Rows(of="steps", where="run"), Rows(of="steps", where="no run")], -3000),
        ({"kind": "trend"}, [Rows(of="weight")], -7),
        ({"kind": "correlation", "lag": 1}, [Rows(of="steps"), Rows(of="weight")], -1),
        ({"kind": "group", "rank": "lowest"}, [Rows(of="steps")], 1000),
    ],
)
def test_an_answer_is_the_one_worked_out_on_paper(how, rows, answer):
    assert Calculation(rows=rows, **how).answer(HISTORY) == pytest.approx(answer)


@pytest.mark.parametrize(
    ("text", "value", "unit", "is_stated"),
    [
        ("7 h 12 min", 432.2, "min", True),
        ("7 hours and 12 minutes", 432, "min", True),
        ("about 7.2 hours", 433, "min", True),
        ("about 7 hours", 432, "min", False),
        ("7 h 12 min", 12, "min", False),
        ("8,596 steps", 8596.3, "count", True),
        ("about 8,600", 8596.3, "count", True),
        ("8,569 steps", 8596.3, "count", False),
        ("86.1 km", 86099, "m", True),
        ("86.1 miles", 86099, "m", False),
        ("62 ms", 62, "bpm", False),
        ("4.3 mmol/L", 4.3, "", True),
        ("from 1 to 30 Apr 2026 [3]", 30, "count", False),
        ("your HbA1c and type 1 diabetes", 1, "", False),
    ],
)
def test_a_figure_counts_if_it_is_rightly_rounded_and_in_a_fitting_unit(text, value, unit, is_stated):
    assert states(text, value, unit) == is_stated


def test_a_figure_is_unproven_unless_its_number_and_unit_have_a_ground():
    reply = "On 4 May 2026 you slept 7 h 12 min, at 62 bpm, and took 9,999 steps by 18:00."
    assert list(unproven([reply], ["432.0000 min", "62 ms", "at 18:00"])) == ["62 bpm", "9,999 steps"]


def test_a_number_to_dial_is_no_unproven_figure(participant):
    turn = ask(participant, "I have crushing chest pain", DAYS[0], client=ScriptedClient())
    assert "911" in turn.reply
    assert list(unproven([turn.reply, "You slept 9 hours."], grounds_of(turn))) == ["9 hours"]
