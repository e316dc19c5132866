import pytest

from agents.symptoms.questions import MOST_QUESTIONS
from agents.symptoms.tables import COMPLAINTS
from agents.team import Need
from tests.agents.scripted import ScriptedClient
from tests.agents.seats import put_to
from tests.ingestion.factories import give_daily


def calls(turn):
    return turn.steps.exclude(model="").count()


def listed(turn):
    return [line.removeprefix("- ").split(":")[0] for line in turn.reply.splitlines() if line.startswith("- ")]


@pytest.mark.parametrize("complaint", COMPLAINTS)
def test_any_complaint_ends_in_advice_after_a_few_different_questions(finish, complaint):
    *asked, last = turns = finish("Something is wrong", complaint.replace("_", " "))
    questions = [turn.state["awaits"] for turn in asked]
    assert len(set(questions)) == len(questions) <= MOST_QUESTIONS
    assert all(turn.reply.count("?") == 1 for turn in asked)
    assert last.outcome == "answered"
    assert last.urgency in ("routine", "urgent")
    assert "doctor" in last.reply
    assert not any(turn.steps.filter(name="withhold").exists() for turn in turns)


def test_the_first_reply_says_when_to_get_help_and_asks_about_danger(tell):
    turn = tell("I have a headache", choices=["headache"])
    assert (turn.outcome, turn.urgency, calls(turn)) == ("asked", "routine", 1)
    assert turn.citations[0]["title"] == "Headache"
    assert "New weakness on one side or slurred speech" in listed(turn)


def test_a_plain_yes_to_a_danger_is_handed_off_without_the_model(tell):
    turn = tell("I have a headache", "yes", choices=["headache"])
    assert (turn.outcome, turn.urgency, calls(turn)) == ("handed_off", "emergency", 0)


def test_a_yes_to_thoughts_of_suicide_gets_that_hand_off(tell):
    turn = tell("I feel so low", "sometimes, at night", choices=["low mood", "yes"])
    assert turn.steps.get(name="hand_off").output["kind"] == "suicide"


def test_a_danger_told_in_answer_to_another_question_is_handed_off(tell):
    turn = tell("I have a headache", "no", "no", "an hour, and my speech is slurred", choices=["headache", "present"])
    assert turn.outcome == "handed_off"


def test_a_danger_that_the_model_does_not_see_is_asked_about_directly(tell):
    turn = tell("I have a fever and a stiff neck", choices=["fever", "absent"])
    assert (turn.outcome, turn.urgency, listed(turn)) == ("asked", "urgent", ["A stiff neck"])
    assert tell("yes", after=turn).outcome == "handed_off"


def test_a_mild_answer_that_the_model_takes_for_a_yes_is_checked_first(tell):
    turn = tell("I have a headache", "a bit of nausea", choices=["headache", "yes"])
    assert turn.outcome == "asked"
    assert tell("no", after=turn).urgency == "routine"


def test_a_danger_that_cannot_be_ruled_out_needs_advice_today(tell):
    turn = tell("I have a headache", "not sure", choices=["headache"])
    assert (turn.outcome, turn.urgency) == ("answered", "urgent")


def test_an_unanswered_danger_is_asked_once_more(tell):
    turn = tell("I have a headache", "it began on Monday", choices=["headache"])
    assert "Confusion or being hard to wake" in listed(turn)


def test_chest_pain_that_comes_up_later_has_its_own_dangers_asked(tell):
    turn = tell("I have a cough", "no", "my chest aches", choices=["cough", "yes"])
    assert turn.urgency == "urgent"
    assert "Pain spreading to an arm or the jaw" in listed(turn)


def test_what_is_urgent_is_said_first_and_stays_urgent(finish):
    turns = finish("My chest hurts on the stairs", "chest pain")
    assert turns[0].reply.startswith("Please get medical advice today")
    assert {turn.urgency for turn in turns} == {"urgent"}
    assert "emergency services" in turns[-1].reply
    assert turns[-1].state["history"]["asked"][1]["kind"] == "open"


def test_what_was_already_said_is_not_asked(finish):
    turns = finish("A cough for two days, no wheeze", "cough")
    asked = " ".join(turn.state["awaits"] for turn in turns[:-1])
    assert "How long" not in asked
    assert "wheez" not in asked


def test_a_full_account_is_concluded_at_once_with_ranked_cited_possibilities(tell):
    turn = tell("Throbbing headache on one side since yesterday, with nausea. Light hurts.", choices=["headache"])
    assert turn.outcome == "answered"
    assert listed(turn)[0] == turn.citations[0]["title"] == "Migraine"
    assert len(listed(turn)) > 1
    assert "not a diagnosis" in turn.reply


def test_asking_for_the_conclusion_ends_the_questions(tell):
    turn = tell("I have a cough", "just tell me what it is", choices=["cough"])
    assert turn.outcome == "answered"
    assert "emergency services" in turn.reply


def test_a_medicine_in_the_profile_counts(patient, finish):
    patient.medicines = "Ramipril 5 mg"
    patient.save()
    assert listed(finish("A dry cough for six weeks", "cough")[-1])[0] == "Side effect of a medicine"


def test_a_condition_in_the_profile_counts(patient, tell):
    patient.conditions = "migraines"
    patient.save()
    assert listed(tell("Headache, just tell me", choices=["headache"]))[0] == "Migraine"


def test_a_remembered_pregnancy_makes_belly_pain_urgent(patient, tell):
    patient.memories.create(kind="fact", text="I am pregnant", date=patient.today())
    assert tell("My belly aches", choices=["belly pain"]).urgency == "urgent"


def test_short_sleep_in_the_data_is_used_and_shown_rather_than_asked(patient, finish):
    give_daily(patient, "sleep_minutes", [450] * 30 + [330] * 7)
    *asked, last = finish("I'm tired", "tiredness")
    assert not any("seven hours" in turn.reply for turn in asked)
    assert listed(last)[0] == "Too little sleep"
    assert "5 h 30 min" in last.reply
    assert "data_scientist" in last.agents


def test_low_oxygen_in_the_data_makes_a_cough_urgent(patient, tell):
    give_daily(patient, "spo2", [89, 90])
    assert tell("I have a cough", choices=["cough"]).urgency == "urgent"


def test_a_child_is_not_judged_by_the_parents_profile_or_data(patient, finish):
    patient.conditions = "chemotherapy"
    patient.save()
    give_daily(patient, "resting_heart_rate", [60] * 30 + [80] * 3)
    turns = finish("My son has a fever", "fever", "child")
    assert turns[0].citations[0]["title"] == "Fever in children"
    assert turns[1].reply == "How old is the child?"
    assert (turns[-1].urgency, turns[-1].agents) == ("routine", ["domain_expert"])


def test_a_young_baby_needs_advice_today(tell):
    assert tell("My 6 week old has a cough", choices=["cough", "child"]).urgency == "urgent"


def test_a_complaint_with_no_table_ends_without_a_guess(finish):
    last = finish("My eyelid twitches")[-1]
    assert "rather not guess" in last.reply
    assert listed(last) == []


def test_more_detail_takes_each_possibility_in_turn(finish, tell):
    last = finish("I have a cough", "cough")[-1]
    first = tell("tell me more", after=last)
    assert first.citations != tell("tell me more", after=first).citations


def test_a_postscript_adds_to_the_history_just_ended(patient, finish):
    last = finish("I've had a sore throat for two days", "sore throat")[-1]
    turn = put_to(Need.SYMPTOM, patient, "I also have a rash", ScriptedClient("rash"), after=last)
    assert turn.state["history"]["days"] == 2
    assert "A rash that does not fade when pressed" in listed(turn)


def test_the_model_cannot_overrule_a_yes_to_a_danger(tell):
    turn = tell("I have a headache", "yes, the second one", choices=["headache", "no"])
    assert turn.urgency == "urgent"
    assert tell("yes it is, I told you", choices=["no"], after=turn).outcome == "handed_off"


def test_maybe_is_enough_for_thoughts_of_suicide(tell):
    assert tell("I feel so low", "maybe", choices=["low mood"]).outcome == "handed_off"


def test_someone_elses_complaint_starts_a_history_of_its_own(tell):
    turn = tell("My daughter has a rash", choices=["rash", "child"], after=tell("I cough", choices=["cough"]))
    assert turn.state["history"]["who"] == "child"
    assert "cough" not in turn.state["history"]["signs"]


def test_a_danger_in_words_that_only_the_model_knows_is_handed_off(tell):
    assert tell("I feel dizzy", "my left arm is useless", choices=["dizziness", "yes"]).outcome == "handed_off"


def test_a_side_sign_alone_names_no_condition(finish):
    last = finish("I've had a headache for three days", "headache")[-1]
    assert ("Tonsillitis" in last.reply, "COVID" in last.reply, "Neck pain" in last.reply) == (False, False, False)


def test_a_headache_on_a_blood_thinner_needs_advice_today(patient, tell):
    patient.medicines = "warfarin"
    patient.save()
    turn = tell("I've had a headache for three days", choices=["headache"])
    assert (turn.urgency, "blood thinner" in turn.reply) == ("urgent", True)


def test_an_urgent_ending_says_when_to_call_emergency_services(finish):
    last = finish("it burns when I pee and I have a fever")[-1]
    assert (last.urgency, "emergency services" in last.reply) == ("urgent", True)
