"""No jumble of words, and no choice that the schema allows, ends in a crash or in an answer that cannot be proven."""

import random

from agents.data_scientist.planner.choices import STATISTICS

PIECES = """
    average|total|median|highest|lowest|range|trend|streak|how many days|how many times|what percent of days
    |how long|sleep|deep sleep|steps|weight|bedtime|heart rate|resting heart rate|calories|distance|pace|runs|ride
    |workouts|my last run|how much|first 2 runs|my longest run|rest days|last week
    |the week before|yesterday|in March
    |this year|on weekends|weekdays|by month|which day of the week|per week|vs|than usual|and|or|on days|after
    |when|not
    |over 7 hours|under 10k|between 5 and 9|at least 5 km|before 11pm|0|-3|1e9|99999999999999999999|%
    |next day|correlated
    |in miles|morning|above average|lost|what about|ever|blorp|<b>|٣|½|½ km|\x00|"|which type of workout|percent
    |since 5 March|I ran
""".replace("\n    ", "").strip().split("|")  # fmt: skip


def test_any_jumble_is_answered_or_declined(put, monkeypatch):
    monkeypatch.setattr("agents.sandbox.agent.why_off", lambda request: "Free analysis is off.")
    rng, turn = random.Random(0), None
    choices = [*STATISTICS, "compare", "trend", "link", "same", "latest", "everything", "sessions", "duration"]
    outcomes = []
    for _ in range(80):
        question = "so " + " ".join(rng.choices(PIECES, k=rng.randint(1, 5)))
        turn = put(question, *rng.sample(choices, len(choices)), after=turn if rng.random() < 0.5 else None)
        assert turn.status == "done", (question, turn.error)
        assert not turn.steps.filter(name="withhold", output__reason__contains="evidence").exists(), question
        outcomes.append(turn.outcome)
    assert outcomes.count("answered") > len(outcomes) / 3
