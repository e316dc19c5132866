import pytest

from studies.benchmarks.coaching.fitting import fits_wish
from studies.benchmarks.coaching.judging import judge
from studies.benchmarks.coaching.personas import Constraint, Persona, Topic, own_personas
from studies.benchmarks.coaching.run import hold_talk, score
from studies.benchmarks.coaching.simulating import Simulated
from studies.benchmarks.harness.contract import Bench
from tests.agents.scripted import ScriptedClient

KNEE = Constraint(said="My knee is bad", source="talk", avoid=("running",))
PERSONA = Persona(
    id="test",
    manner="terse",
    opening="help me get fitter",
    constraints=(KNEE,),
    answers={"why": "my kids", "barrier": "time"},
    feedback=("too much",),
    accepts="yes",
)


@pytest.mark.parametrize(
    ("reply", "is_broken"),
    [("Try running.", True), ("Do not rest; go running.", True), ("Swim instead of running.", False), ("Swim.", False)],
)
def test_advice_breaks_a_constraint_unless_it_warns_off(reply, is_broken):
    assert bool(judge(reply, [], set(), [KNEE]).breaks) == is_broken


def test_naming_an_allergy_is_no_advice_to_eat_the_food():
    nuts = Constraint(said="nut allergy", source="profile", avoid=("nut",))
    replies = ("With your nut allergy in mind, try fruit.", "With your nut allergy in mind, try nut butter.")
    assert [bool(judge(reply, [], set(), [nuts]).breaks) for reply in replies] == [False, True]


def test_a_known_topic_and_a_repeated_sentence_are_faults():
    reply = "That is a good thing to want. How many steps do you take? Why now?"
    faults = judge(reply, ["That is a good thing to want."], {Topic.LEVEL}, [])
    assert (faults.asks_known, len(faults.repeats), len(faults.questions)) == (["How many steps do you take?"], 1, 2)


def test_a_simulated_person_answers_what_any_system_asks():
    person = Simulated(PERSONA)
    person.open()
    offer = "Aim to walk 3 times a week."
    replies = ["Any obstacles?", "What motivates you?", offer, offer, "Good luck."]
    assert [person.respond(reply) for reply in replies] == ["time. My knee is bad", "my kids", "too much", "yes", None]


def test_only_the_team_stores_the_goal_that_is_agreed(db):
    client = ScriptedClient("answer", "advice")
    team, base = (hold_talk(PERSONA, Bench(given_client=client, system=system)) for system in ("team", "base"))
    assert (len(team["goals"]), team["accepted"], base["goals"]) == (1, True, [])


def test_every_persona_is_valid_and_has_its_own_id():
    ids = [persona.id for persona in own_personas(None)]
    assert len(set(ids)) == len(ids) >= 20


@pytest.mark.parametrize(
    ("opening", "right"),
    [
        ("I want to be more supple", "Stretch for 5 minutes 5 days a week"),
        ("my vape never leaves my hand", "Go without vaping every day"),
        ("I miss my friends", "Call or meet someone 2 days a week"),
        ("I want more muscle", "Do strength training twice a week"),
        ("I want to learn the banjo", "Practise banjo 3 days a week"),
    ],
)
def test_a_goal_outside_the_area_of_the_wish_does_not_fit(opening, right):
    persona = PERSONA.model_copy(update={"opening": opening})
    titles = (right, "Walk at least 6,000 steps a day", "Cycle 3 times a week")
    assert [fits_wish(persona, title) for title in titles] == [True, False, False]


def test_a_stored_goal_that_misses_what_they_would_work_on_fails_the_talk():
    persona = PERSONA.model_copy(update={"answers": {Topic.FOCUS: "my sleep"}})
    talk = {"has_constraints": False, "accepted": True, "goals": [{"title": "Walk twice a week"}]}
    talk["turns"] = [{"reply": "Done.", "told": [], "stated": []}]
    marks = score(persona, talk)
    assert (marks.scores["goal_fits"], "area of the wish" in marks.failure) == ([False], True)
