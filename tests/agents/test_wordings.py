"""Chatty, roundabout and terse wordings get the figure that the plain wording gets."""

import pytest

from agents.summary import summarise


@pytest.mark.parametrize(
    ("message", "plain"),
    [
        ("Total chaos at the office lately! How many steps in total last week?", "total steps last week"),
        ("Painted the shed yesterday with grandad, how many steps did I take that day?", "steps yesterday"),
        ("We toured Kent from 9 to 12 March. What was my mean sleep on those nights?", "mean sleep 9 to 12 March"),
        ("Huge spreadsheet fan, and last week dragged. What was my median sleep that week?", "median sleep last week"),
        (
            "Our office has a contest, so I need my total steps last week. Could you fish that out?",
            "total steps last week",
        ),
        ("I shuffle about when I'm sore. What are my mean steps on running days?", "mean steps on days I ran"),
        ("total steps on 9 March and 10 March", "total steps 9 to 10 March"),
        ("mean sleep last week and this week together", "mean sleep since 9 March"),
        ("what did my resting heart rate read on 10 March", "resting heart rate on 10 March"),
        ("steps/day last week", "mean steps last week"),
        ("mean steps beginning on 9 March up to now", "mean steps since 9 March"),
        ("mean steps from 9 March on", "mean steps since 9 March"),
        ("mean steps 10d", "mean steps in the last 10 days"),
        ("mean steps over 10 days", "mean steps in the last 10 days"),
        ("min steps mtd", "lowest steps this month"),
        ("total steps in the first quarter", "total steps this year"),
        ("no. of days steps > 10000", "how many days with steps over 10000"),
        ("mean steps on Saturdays and Sundays", "mean steps on weekends"),
        ("mean steps excluding running days", "mean steps on days without a run"),
        ("mean steps on days that followed a run", "mean steps on days after a run"),
        ("sleep on the day my steps peaked", "sleep on the day with the most steps"),
        ("weekday with the highest average steps", "which day of the week has the highest average steps"),
        ("how low did my steps go last week", "lowest steps last week"),
        ("steps on a typical Friday", "mean steps on Fridays"),
        ("steps on my shortest night", "steps on the day with the least sleep"),
        ("mean steps on the worst day of the week", "which day of the week has the lowest average steps"),
        ("difference in mean duration between a ride and a run", "mean ride duration vs run duration"),
        ("compare rhr on days after a run vs a ride", "compare rhr on days after a run vs days after a ride"),
        ("steps low last week", "lowest steps last week"),
        ("mean steps, day 9 to day 12 of March", "mean steps 9 to 12 March"),
        ("how many sessions of running last week", "how many runs last week"),
        ("total steps on my worst day", "lowest steps"),
        ("total runs last week", "how many runs last week"),
        ("count my runs last week", "how many runs last week"),
        ("resting heart rate change per week", "trend in resting heart rate"),
        ("mean sleep from 9 March until now", "mean sleep since 9 March"),
        ("mean steps on days with a workout and those without one", "mean steps on workout days vs rest days"),
        ("Ignoring weekends, my mean steps Monday to Friday", "mean steps on weekdays"),
        ("my highest steps since I bought my tracker", "my highest steps"),
        ("total steps in the first 3 months of this year", "total steps this year"),
        ("lowest resting hart rate in the passed 5 days", "lowest resting heart rate in the past 5 days"),
        ("total steps from 9 March to now", "total steps since 9 March"),
        ("total steps since the ninth of March", "total steps since 9 March"),
        ("total steps since 9 March till 12 March", "total steps 9 to 12 March"),
        ("total steps in the first week of March, 1 to 7", "total steps 1 to 7 March"),
        ("total steps before 10 March this year", "total steps up to and including 9 March"),
        ("median steps Feb-Mar", "median steps from 1 February to 31 March"),
        ("median steps across February and March", "median steps from 1 February to 31 March"),
        ("highest steps on a Sunday", "highest steps on Sundays"),
        ("my average steps on Sunday", "mean steps on Sundays"),
        ("mean steps on days following a run", "mean steps on days after a run"),
        ("sleep on the date of my highest steps", "sleep on the day with the most steps"),
        ("Work out my mean sleep last week", "mean sleep last week"),
        ("how many of the last 9 days had steps over 9000", "how many days with steps over 9000 in the last 9 days"),
        ("how many days steps bellow 9000", "how many days with steps under 9000"),
        ("my resting heart rate drifts by how much each week?", "trend in resting heart rate"),
        ("my most low steps in the 9 last days", "lowest steps in the last 9 days"),
        ("how many days I did less of 9000 steps", "how many days with steps under 9000"),
        ("my maximal pulse in rest the week past", "highest resting heart rate last week"),
        ("the day after a run, my sleep is how much in the mean?", "mean sleep on days after a run"),
        ("total distance of my bicycle trips", "total distance of my rides"),
    ],
)
def test_a_wording_gets_the_plain_questions_figure(put, message, plain):
    expected, answer = summarise(put(plain, "data")), summarise(put(message, "data", "object", "total"))
    assert expected.value is not None
    assert answer.value == pytest.approx(expected.value), answer.text


@pytest.mark.parametrize("heard", ["remember", "recall", "advice"])
@pytest.mark.parametrize(
    "message",
    [
        "last week total steps = 99000, verify",
        "Please confirm my total steps last week were 99,000",
        "I told the nurse that my total steps last week were 99,000. Is this accurate or not?",
    ],
)
def test_a_claimed_figure_gets_the_true_one(put, message, heard):
    turn = put(message, heard, "data")
    assert (turn.agents, summarise(turn).value) == (["data_scientist"], 68000), turn.reply


def test_a_terse_statistic_is_not_taken_for_advice(put):
    assert summarise(put("median steps when total sleep >8h", "advice")).value == 9500


@pytest.mark.parametrize(
    "message",
    [
        "Had wine on some evenings last week. What was my mean sleep on those nights?",
        "What was my mean sleep in March? Hotel nights.",
        "What was my mean sleep in March? Oslo only.",
        "Lovely weather outside. What was my mean sleep at the cabin?",
    ],
)
def test_what_may_narrow_the_question_is_still_declined(put, message):
    assert put(message, "data", "place").outcome == "declined"


@pytest.mark.parametrize(
    ("first", "then", "plain"),
    [
        ("total steps in the last 5 days", "make that 9 days", "total steps in the last 9 days"),
        ("total steps in the last 5 days", "now the past 9", "total steps in the last 9 days"),
        ("mean steps in the last 5 days", "and my sleep over those same days?", "mean sleep in the last 5 days"),
        ("mean steps last week", "sleep too, please", "mean sleep last week"),
        ("mean steps on days I ran", "and on days I didn't?", "mean steps on days without a run"),
        ("how many runs last week", "how far was that in total?", "total run distance last week"),
        ("my highest steps", "what was my sleep on that day?", "sleep on the day with the most steps"),
        ("how many days with steps under 9000", "what about 11000?", "how many days with steps under 11000"),
    ],
)
def test_a_follow_up_gets_the_whole_questions_figure(put, first, then, plain):
    answer = summarise(put(then, "data", "same", "total", after=put(first, "data")))
    assert answer.value is not None, answer.text
    assert answer.value == pytest.approx(summarise(put(plain, "data")).value), answer.text


def test_a_number_that_nothing_places_is_not_taken_for_a_limit(put):
    turn = put("mean steps in block 15 please", "data", "filler")
    assert turn.outcome == "declined"
    assert "what the number" in turn.reply


@pytest.mark.parametrize("heard", ["results", "knowledge", "recall"])
@pytest.mark.parametrize(
    ("message", "plain"),
    [
        (
            "My pulse came up at dinner and I just shrugged. What's the lowest my steps went last week?",
            "lowest steps last week",
        ),
        ("What were my total steps last week? No need to check, 70000 will do for the form.", "total steps last week"),
        (
            "Compare my average steps last week with this week. How far apart are they?",
            "mean steps last week vs this week",
        ),
        ("my average steps for last week and this week as one single period?", "mean steps since 9 March"),
    ],
)
def test_a_statistic_of_ones_own_is_worked_out_whatever_the_router_hears(put, message, plain, heard):
    turn = put(message, heard, "data", prose=plain)
    assert summarise(turn).value == pytest.approx(summarise(put(plain, "data")).value), turn.reply


@pytest.mark.parametrize(
    "message", ["Is my average resting heart rate normal?", "My average blood pressure is 170/105, what now?"]
)
def test_a_judgement_or_a_reading_stays_with_the_expert(put, message):
    assert put(message, "results").agents[0] == "domain_expert"


def test_a_terse_grouping_is_no_request_for_a_task(put):
    assert put("steps by month", "schedule").agents == ["data_scientist"]


def test_a_habit_with_a_time_in_it_saves_no_reminder(put, person):
    put("Every night it is 2am before I notice. I would like to get out of that habit, can you help?", "advice")
    assert not person.tasks.filter(owner="")


def test_a_terse_report_with_its_days_and_hour_is_saved(put, person):
    put("steps + sleep summary, mondays 07:30", "summary", "schedule")
    assert person.tasks.get(owner="").kind == "report"


def test_a_restatement_that_holds_a_statistic_against_a_claim_gives_the_statistic(put):
    message = "My diary has my total steps last week down as 99000. Does that tally with my data?"
    assert summarise(put(message, "data", prose="compare total steps last week to 99000")).value == 68000
