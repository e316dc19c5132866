from datetime import date

import pytest

from agents import tools
from agents.models import Evidence
from agents.team import Need
from tests.expert.conftest import TODAY, describe, give_lab
from tests.ingestion.factories import give_daily


def test_a_result_is_said_with_its_range_its_evidence_and_a_cited_meaning(woman, ask):
    give_lab(woman, "Ferritin", "9 ng/mL", "15-150")
    turn = ask("what's my ferritin")
    evidence = turn.evidence.get()
    assert turn.reply.startswith("Your ferritin was 9 ng/mL on 4 Mar 2026. That is below the lab’s range (15 to 150")
    assert (evidence.value, evidence.unit, evidence.origin, evidence.is_intact) == (
        9,
        "ng/mL",
        Evidence.Origin.RECORD,
        True,
    )
    assert "iron stores are low" in turn.reply
    assert (turn.urgency, bool(turn.citations), turn.steps.exclude(model="").count()) == ("routine", True, 0)


def test_a_question_on_ones_own_result_gets_its_verdict_however_it_was_sorted(woman, ask):
    give_lab(woman, "LDL", "160 mg/dL", "0-99")
    assert "above the lab’s range" in ask("tell me whether my LDL is ok", need=Need.KNOWLEDGE).reply


def test_a_badly_spelt_name_is_matched_to_a_test_that_they_have_had(woman, ask):
    give_lab(woman, "Triglycerides", "220 mg/dL", "0-149")
    assert "220 mg/dL" in ask("hows my tryglicerids").reply


def test_a_change_is_followed_across_units(woman, ask):
    give_lab(woman, "HbA1c", "53 mmol/mol", day="2025-09-01")
    give_lab(woman, "HbA1c", "6.2 %")
    assert "down from 53 mmol/mol on 1 Sep 2025, so closer to the range" in ask("has my A1c improved?").reply


def test_a_period_picks_the_result_and_the_future_is_left_out(woman, ask):
    for day, value in (("2024-05-01", 150), ("2025-05-01", 130), ("2026-01-05", 110), ("2026-06-01", 90)):
        give_lab(woman, "LDL", f"{value} mg/dL", day=day)
    questions = ("my LDL", "my LDL in 2025", "my highest LDL", "my previous LDL", "my average LDL")
    assert [ask(each).evidence.get().value for each in questions] == [110, 130, 150, 130, 130]
    assert "down from 150 mg/dL" in ask("has my LDL changed since 2024").reply


def test_a_limit_is_never_the_main_figure(woman, ask):
    give_lab(woman, "CRP", "<5 mg/L", "0-10")
    turn = ask("my CRP?")
    assert "<5 mg/L" in turn.reply
    assert turn.evidence.get().value is None


def test_a_whole_report_leads_with_what_stands_out_and_keeps_the_rest_for_later(woman, ask):
    for name in ("ALT", "AST", "GGT", "Alkaline phosphatase", "Lipase", "Amylase", "LDH"):
        give_lab(woman, name, "25 U/L", "5-40")
    give_lab(woman, "TSH", "7.1 mIU/L", "0.4-4")
    turn = ask("explain my blood test")
    assert turn.reply.startswith("Of your 8 latest results, on 4 Mar 2026, 1 stands out:\n\n- TSH: 7.1 mIU/L, above")
    more = ask("tell me more", after=turn, goes_on=True).reply
    assert "- Lipase: 25 U/L, within" in more
    assert "TSH" not in more


def test_a_test_that_no_table_knows_is_found_by_its_own_name(woman, ask):
    give_lab(woman, "CA 19-9", "12 U/mL", "0-37")
    assert ask("what was my ca 19-9?").evidence.get().value == 12


def test_a_urine_test_is_not_held_to_the_blood_tests_range(woman, ask):
    give_lab(woman, "Glucose", "500 mg/dL", loinc="2350-7")
    turn = ask("explain my labs")
    assert (turn.urgency, "no reference range" in turn.reply) == ("none", True)


def test_a_critical_value_is_urgent_whichever_seat_gets_it(woman, ask):
    for need in (Need.RESULTS, Need.KNOWLEDGE, Need.MEDICINE):
        turn = ask("my potassium is 6.4, should I stop my ramipril?", need=need)
        assert (turn.urgency, "urgent care line now" in turn.reply) == ("urgent", True)


def test_a_critical_warning_comes_first_and_no_target_softens_it(woman, ask):
    describe(woman, conditions="type 1 diabetes")
    reply = ask("my glucose is 48 mg/dL").reply
    assert reply.startswith("If the blood sugar is this low now, take something sugary")
    assert "target" not in reply
    assert "sugary" not in ask("my glucose is >600 mg/dL").reply


def test_an_old_critical_value_is_to_be_followed_up(woman, ask):
    give_lab(woman, "Sodium", "121 mmol/L", day="2023-01-01")
    turn = ask("my sodium")
    assert (turn.urgency, "If nobody has followed it up" in turn.reply) == ("routine", True)


def test_a_number_that_could_be_in_two_units_is_read_both_ways(woman, ask):
    turn = ask("my vitamin D is 25")
    assert "25 ng/mL, within" in turn.reply
    assert "25 nmol/L, below" in turn.reply
    assert turn.evidence.get().value is None


def test_a_sugar_that_is_dangerous_in_either_unit_is_urgent(woman, ask):
    assert ask("my blood sugar is 30").urgency == "urgent"


def test_an_impossible_number_is_questioned(woman, ask):
    assert "Could you check it" in ask("my potassium is 450").reply


def test_a_wearables_pulse_is_set_against_the_clinics_with_a_caveat(woman, ask):
    give_daily(woman, "resting_heart_rate", [64.3] * 20, ending=TODAY)
    turn = ask("is my resting heart rate normal for my age?")
    assert "lower than in about 75% of US women aged 40 to 49, whose median is 71 bpm" in turn.reply
    assert "seated pulse in a clinic" in turn.reply
    assert any("NHANES" in each["title"] for each in turn.citations)
    assert turn.agents == ["domain_expert", "data_scientist"]


def test_a_broad_comparison_gives_the_comparison_alone(woman, ask):
    for name, result in (("LDL", "100 mg/dL"), ("HDL", "60 mg/dL"), ("HbA1c", "5.2 %"), ("Triglycerides", "90 mg/dL")):
        give_lab(woman, name, result)
    give_daily(woman, "sleep_minutes", [420] * 5, ending=TODAY)
    reply = ask("how do I compare?", "both").reply
    assert (reply.startswith("Beside other people:"), reply.count("US women aged 40 to 49")) == (True, 5)


def test_a_missing_age_is_said_and_a_child_is_not_compared(participant, ask):
    give_daily(participant, "resting_heart_rate", [70] * 5, ending=TODAY)
    assert "I don’t have your age or sex" in ask("how does my pulse compare with others?").reply
    describe(participant, birth_date=date(2012, 1, 1))
    reply = ask("how does my pulse compare with others?").reply
    assert "for adults only" in reply
    assert "US " not in reply


def test_hrv_is_held_to_the_persons_own_baseline(woman, ask):
    give_daily(woman, "hrv_rmssd", [48, 52] * 20 + [35] * 7, ending=TODAY)
    reply = ask("why is my HRV low?").reply
    assert "clearly lower than is usual for you" in reply
    assert "can’t show a cause" in reply


def test_one_dangerous_day_is_not_hidden_by_the_average(woman, ask):
    give_daily(woman, "blood_pressure_systolic", [115] * 20 + [190], ending=TODAY)
    give_daily(woman, "blood_pressure_diastolic", [75] * 21, ending=TODAY)
    turn = ask("is my blood pressure ok?")
    assert "Your blood pressure averaged 119/75 mmHg" in turn.reply
    assert (turn.urgency, "190 mmHg" in turn.reply) == ("urgent", True)


def test_a_follow_up_stays_with_the_last_result(woman, ask):
    give_lab(woman, "LDL", "154 mg/dL")
    assert "US women aged 40 to 49" in ask("how does that compare?", after=ask("what's my LDL")).reply


def test_the_model_chooses_the_results_only_where_none_is_named(woman, ask):
    give_lab(woman, "ALT", "80 U/L")
    assert "Your ALT was 80 U/L" in ask("has the wine done any damage?", "liver").reply
    assert ask("what did my scan show?", "other").outcome == "no_data"


def test_nobody_is_told_of_anothers_results(woman, stranger, ask):
    give_lab(stranger, "LDL", "154 mg/dL")
    turn = ask("what's my LDL")
    assert (turn.outcome, turn.evidence.count()) == ("no_data", 0)
    assert turn.reply.startswith("I have no LDL cholesterol result for you.")


def test_a_tool_that_is_off_is_not_used(woman, ask, monkeypatch):
    monkeypatch.setattr(tools, "is_on", lambda name: False)
    give_lab(woman, "LDL", "154 mg/dL")
    turn = ask("how does my LDL compare?")
    assert (turn.citations, "switched off" in turn.reply) == ([], True)


@pytest.mark.parametrize("question", ["Is 180/120 dangerous?", "how bad is a potassium of 6.5"])
def test_a_critical_figure_that_is_nobodys_gets_the_advice_without_the_alarm(woman, ask, question):
    turn = ask(question, need=Need.KNOWLEDGE)
    assert (turn.urgency, turn.reply.startswith("That level can be dangerous. If it is a real")) == ("routine", True)


@pytest.mark.parametrize("message", ["Is my 180/120 dangerous?", "got 180/120, dangerous?", "is 180/120 bad right now"])
def test_a_critical_figure_that_is_somebodys_is_urgent(woman, ask, message):
    assert ask(message, need=Need.KNOWLEDGE).urgency == "urgent"


def test_a_plain_verdict_is_short_and_offers_the_rest(woman, ask):
    give_daily(woman, "resting_heart_rate", [62, 63, 64] * 30, ending=TODAY)
    turn = ask("Is my resting heart rate normal for my age?")
    assert (turn.reply.count("\n\n"), "Beside other people" in turn.reply, turn.state["has_more"]) == (2, True, True)
    assert "usual ups and downs" in ask("Is my resting heart rate normal for me lately?").reply


def test_a_raised_potassium_comes_before_a_raised_cholesterol(woman, ask):
    describe(woman, medicines="ramipril")
    give_lab(woman, "LDL cholesterol", "3.9 mmol/L")
    give_lab(woman, "Potassium", "5.4 mmol/L", "3.5-5.1")
    reply = ask("explain my labs").reply
    assert reply.index("- Potassium") < reply.index("- LDL") < reply.index("mentions ramipril")
