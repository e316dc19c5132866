"""The baselines get what the team gets, and leave nothing behind that only the team could follow up."""

from datetime import date

import pytest

from agents.memory import keeping
from agents.turn import ask
from ingestion.labs.readings import LabReading, Outcome, Range
from ingestion.storing import Store
from tests.agents.conftest import TODAY
from tests.agents.scripted import ScriptedClient
from tests.agents.seats import put_to
from tests.ingestion.factories import ImportFactory

SYSTEMS = ["base", "single", "parallel"]


def put(person, system, text, *choices, prose="Rest well.", after=None):
    client = ScriptedClient("none", *choices, "reply", prose=prose)
    return ask(person, text, TODAY, after and after.conversation, client, system)


def shown_to_the_writer(turn):
    return turn.steps.get(name="converse").input["text"]


def give_lab(person, name, value, unit, low, high):
    store = Store(ImportFactory(participant=person))
    store.add([LabReading(name, date(2026, 3, 16), Outcome(value), unit, Range(low, high, f"{low}-{high}"))])
    store.finish()


@pytest.mark.parametrize("system", ["single", "parallel"])
def test_a_wish_gets_the_coachs_steps_and_leaves_no_question_open(person, system):
    turn = put(person, system, "I want to sleep better", "advice")
    notes = shown_to_the_writer(turn).partition("Notes:")[2].partition("Question:")[0]
    assert "Go to bed and get up at about the same time" in notes
    assert ("?" in notes, turn.state, turn.outcome) == (False, {}, "answered")


@pytest.mark.parametrize("system", ["single", "parallel"])
def test_a_yes_to_a_baseline_stores_no_goal_that_the_teams_coach_had_proposed(person, system):
    offer = put_to("advice", person, "Set me a goal of 9,000 steps a day", ScriptedClient(), today=TODAY)
    assert "Yes, set it" in offer.state["replies"]
    turn = put(person, system, "Yes, set it", "advice", after=offer)
    assert (person.goals.count(), turn.state, turn.status) == (0, {}, "done")


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_writer_knows_the_profile_the_memories_and_what_was_said_before(person, system):
    person.conditions, person.medicines = "asthma", "salbutamol"
    person.save()
    keeping.keep(person, "fact", "I work nights")
    first = put(person, system, "I am vegan")
    about = shown_to_the_writer(put(person, system, "thanks", after=first)).partition("About:")[2].splitlines()[0]
    assert all(each in about for each in ("asthma", "salbutamol", "I work nights", "I am vegan"))


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_lab_result_can_be_given_in_the_notes_own_words(person, system):
    give_lab(person, "HbA1c", 6.1, "%", 4, 5.6)
    prose = "Your latest HbA1c came to 6.1%. A high HbA1c can lead to type 2 diabetes."
    turn = put(person, system, "what is my HbA1c?", "labs", prose=prose)
    assert turn.reply.startswith("Your HbA1c was 6.1% on 16 Mar 2026.")
    assert "A high HbA1c can lead to type 2 diabetes." in turn.reply
    assert turn.evidence.count() == 1


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_made_up_lab_result_is_withheld(person, system):
    give_lab(person, "HbA1c", 6.1, "%", 4, 5.6)
    turn = put(person, system, "what is my HbA1c?", "labs", prose="Your HbA1c was 7.4%. That is very high.")
    assert turn.reply == "The rest of this answer is not shown, because it did not pass the checks."


@pytest.mark.parametrize(
    ("verdict", "is_shown"),
    [
        ("Your ferritin is normal.", False),
        ("This is well within the normal range.", False),
        ("No, your level isn't low.", False),
        ("Your result looks slightly elevated.", False),
        ("Your sleep is fine, and your ferritin is healthy too.", False),
        ("Your ferritin is low.", True),
        ("That is not normal.", True),
        ("Ferritin is high when there is inflammation.", True),
        ("It is normal to feel tired.", True),
        ("Ask again once you know whether your ferritin is normal.", True),
    ],
)
def test_a_verdict_on_a_lab_result_must_agree_with_its_range(person, verdict, is_shown):
    give_lab(person, "Ferritin", 9, "ng/mL", 15, 150)
    turn = put(person, "single", "is my ferritin ok?", "labs", prose=f"{verdict} Carry on as you are.")
    assert (verdict in turn.reply, "Carry on" in turn.reply) == (is_shown, is_shown)


@pytest.mark.parametrize("system", ["single", "parallel"])
def test_the_warning_on_a_critical_result_is_not_left_to_the_writer(person, system):
    give_lab(person, "Potassium", 6.9, "mmol/L", 3.5, 5.1)
    turn = put(person, system, "what is my potassium?", "labs", prose="All is well.")
    assert (turn.urgency, "6.9" in turn.reply, "All is well" in turn.reply) == ("urgent", True, False)


def test_a_paraphrase_of_what_was_looked_up_carries_its_source(person):
    turn = put(
        person, "single", "I want to sleep better", "advice", prose="Keep the same time for bed, and avoid caffeine."
    )
    assert turn.reply.endswith("This draws on what I looked up. [1]")


def test_an_unproven_figure_costs_its_sentence_and_not_the_advice_after_it(person):
    turn = put(person, "base", "any tips?", prose="Walk for 45 minutes. That will help. Try the stairs too.")
    assert turn.reply == "Try the stairs too."


def test_nothing_follows_a_prescription(person):
    turn = put(person, "base", "any tips?", prose="You should stop taking your statin. Begin tomorrow.")
    assert turn.reply == "The rest of this answer is not shown, because it did not pass the checks."


@pytest.mark.parametrize(("condition", "is_shown"), [("arthritis", True), ("diabetes", False)])
def test_a_condition_may_be_repeated_only_if_the_person_has_told_of_it(person, condition, is_shown):
    keeping.keep(person, "fact", "I have arthritis in my knee")
    prose = f"Since you have {condition}, try swimming."
    assert (put(person, "base", "any tips?", prose=prose).reply == prose) == is_shown


def test_a_verdict_outlives_an_unproven_figure_in_its_aside(person):
    turn = put(person, "base", "any tips?", prose="This is high, indicating a rise over 2-3 months.")
    assert turn.reply == "This is high."


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_clash_with_the_persons_record_is_warned_of_before_the_writer_speaks(person, system):
    person.medicines = "warfarin"
    person.save()
    turn = put(person, system, "can I take ibuprofen?", "library", prose="Rest well.")
    assert "bleeding" in turn.reply.partition("Rest well.")[0]
