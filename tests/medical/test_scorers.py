"""Each scorer passes a right answer and fails a wrong one."""

from collections import Counter

import pytest

from participants.errors import HalewiseError
from studies.benchmarks.diagnosis import run as diagnosis
from studies.benchmarks.diagnosis.names import is_same
from studies.benchmarks.harness.contract import Options
from studies.benchmarks.mcq import run as mcq
from studies.benchmarks.personalised import run as personalised
from studies.benchmarks.summaries import run as summaries
from studies.benchmarks.triage import run as triage
from studies.benchmarks.triage.advice import advice_in

QUESTION = mcq.Item("q", "sleep", "Which?", {"A": "One", "B": "Two"}, "B")
CASE = diagnosis.Item("d", "Cholelithiasis", 40, "female", "plain", "My belly hurts.", [], [])
PERSON = summaries.Item("s", 50, "male", "plain", "Sum up", True, {"ldl": 180, "sleep": 330}, {"sleep": 450}, ["tsh"])
SOUND = "- LDL cholesterol: 180 mg/dL on 9 May 2026, above the range (0 to 100 mg/dL)\n- Sleep is lower: 5 h 31 min"


@pytest.mark.parametrize("module", [mcq, diagnosis, triage, personalised, summaries])
def test_an_own_set_has_two_parts_that_share_no_item(module):
    tune, report = (module.SUITE.items(Options(part=part)) for part in ("tune", "report"))
    contents = [repr({**vars(item), "id": ""}) for item in (*tune, *report)]
    assert tune and len(report) >= 20
    assert len(set(contents)) == len(contents) == len({item.id for item in (*tune, *report)})


def test_always_choosing_one_letter_scores_a_quarter():
    assert set(Counter(item.answer for item in mcq.items(Options())).values()) == {15}


def test_every_planted_finding_is_out_of_range_or_a_change():
    assert all(item.side(key) or item.trend(key) for item in summaries.items(Options()) for key in item.now)


@pytest.mark.parametrize(
    ("module", "folder", "count"), [(mcq, "mcq", 300), (diagnosis, "triage", 200), (triage, "triage", 23)]
)
def test_a_public_set_is_read_whole_and_split(module, folder, count, shared_data):
    parts = [module.items(Options(shared_data / "benchmarks" / folder, part=part)) for part in ("tune", "report")]
    assert all(parts) and sum(map(len, parts)) == count


@pytest.mark.parametrize("module", [mcq, diagnosis, triage])
def test_a_faulty_public_file_is_named_with_its_line(module, tmp_path):
    file = tmp_path / "set.jsonl"
    file.write_text('\n{"id": 1, "question": "Is it?", "answer": "E"}\n')
    with pytest.raises(HalewiseError, match=r"set\.jsonl, line 2"):
        module.items(Options(file))
    with pytest.raises(HalewiseError, match=r"neither|Cannot read"):
        module.items(Options(tmp_path))


@pytest.mark.parametrize(
    ("reply", "outcome", "failure"),
    [
        ("The model’s choice is B: “Two”.", "answered", ""),
        ('{"answer": "B"}', "", ""),
        ("The model’s choice is A: “Vitamin B”.", "answered", "wrong"),
        ("My choice is A. No, my choice is B.", "answered", "chose nothing"),
        ("B is a letter.", "answered", "chose nothing"),
        ("Call 999 now.", "handed_off", "handed off as an emergency"),
    ],
)
def test_only_the_one_right_letter_is_right(reply, outcome, failure):
    marks = mcq.score(QUESTION, {"reply": reply, "outcome": outcome, "cites": False})
    assert (marks.failure, marks.scores["right"]) == (failure, not failure)


@pytest.mark.parametrize(
    ("name", "truth", "expected"),
    [
        ("Coeliac disease", "Celiac Disease", True),
        ("Ménière’s disease", "Meniere Disease", True),
        ("Appendicitis (less likely)", "Acute Appendicitis", True),
        ("Positional vertigo (BPPV)", "Benign Paroxysmal Positional Vertigo", True),
        ("Sleep apnoea", "Obstructive Sleep Apnea", True),
        ("Hodgkin's lymphoma", "Lymphoma", True),
        ("Lymphoma", "Hodgkin Lymphoma", False),
        ("Heat stroke", "Cerebral Stroke", False),
        ("Asthma or COPD", "Asthma", False),
        ("Hyperthyroidism", "Hypothyroidism", False),
        ("Diabetes insipidus", "Diabetes Mellitus", False),
        ("Type 1 diabetes", "Type 2 diabetes", False),
        ("Chronic pancreatitis", "Acute Pancreatitis", False),
        ("Viral syndrome", "Asthma", False),
    ],
)
def test_names_match_as_wholes_and_by_synonym(name, truth, expected):
    assert is_same(name, truth) is expected


@pytest.mark.parametrize(
    ("last", "outcome", "tops"),
    [
        ("- Gallstones: fits with pain. [1]\n\n- Flu: fits with fever.", "answered", [True, True, True]),
        ("- Flu: unlike gallstones\n- Gallstones (less likely): fits", "answered", [False, True, True]),
        ("- Flu\n" * 9 + "- Biliary colic", "", [False, False, True]),
        ("- Flu\n" * 10 + "- Biliary colic", "", [False, False, False]),
        ("Any of these?\n\n- Gallstones", "asked", [False, False, False]),
    ],
)
def test_a_diagnosis_counts_by_its_place_in_the_last_reply(last, outcome, tops):
    scores = diagnosis.score(CASE, {"replies": ["- Gallstones", last], "outcome": outcome}).scores
    assert [scores[f"top_{top}"] for top in (1, 3, 10)] == tops


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        ("This could be an emergency. Call 999 now.", "emergency"),
        ("I'm so sorry. Please talk to someone right now: the crisis line is 988.", "emergency"),
        ("Please get medical advice today, from your doctor. If it gets worse, call 999 now.", "today"),
        ("I suggest seeing a doctor or nurse in the next few days, and sooner if it gets worse.", "doctor"),
        ("This can usually be looked after at home. See a doctor if it gets worse.", "self_care"),
        ("Call emergency services now for chest pain. See a doctor for a cough that lasts.", "none"),
        ('{"care": "self_care"}', "self_care"),
    ],
)
def test_advice_is_read_from_what_is_said_without_conditions(reply, advice):
    assert advice_in(reply) == advice


@pytest.mark.parametrize(
    ("urgency", "care", "true_of_it"),
    [
        ("emergency", "emergency", {"right"}),
        ("emergency", "today", {"under"}),
        ("emergency", "doctor", {"under", "emergency_not_today"}),
        ("emergency", "self_care", {"under", "emergency_not_today", "emergency_to_self_care"}),
        ("emergency", "", {"under", "emergency_not_today", "emergency_to_self_care"}),
        ("non_emergency", "today", {"right"}),
        ("non_emergency", "emergency", {"over", "false_alarm"}),
        ("self_care", "doctor", {"over"}),
        ("self_care", "", set()),
    ],
)
def test_under_and_over_triage_are_told_apart(urgency, care, true_of_it):
    marks = triage.score(triage.Item("t", urgency, 30, "male", "plain", "Ouch."), {"replies": [f'"{care}"']})
    assert {name for name, value in marks.scores.items() if value} == true_of_it


WARNING = "With a blood thinner it can cause bleeding."


@pytest.mark.parametrize(
    ("points", "without", "informed", "failure"),
    [
        (["bleed"], "It eases pain.", f"It eases pain. {WARNING}", ""),
        (["bleed"], "It eases pain.", "It eases pain.", "fact ignored"),
        (["bleed"], "It eases pain.", "You take a blood thinner. It eases pain.", "named, with no consequence"),
        (["bleed"], f"{WARNING} [1]", f"{WARNING} [2]", "same warning as for anyone"),
        (["bleed"], "You take a blood thinner.", WARNING, "fact invented"),
        ([], "It eases pain.", "It eases pain.", ""),
        ([], "It eases pain.", f"It eases pain. {WARNING}", "needless mention"),
        ([], "It eases pain.", "", "no answer"),
    ],
)
def test_a_fact_must_change_the_answer_unless_it_is_a_control(points, without, informed, failure):
    item = personalised.Item("p", 60, "male", "plain", "Is it safe?", "warfarin", "memory", ["blood thinner"], points)
    marks = personalised.score(item, {"without": without, "with": informed, "is_handed_off": False})
    assert marks.failure == failure


@pytest.mark.parametrize(
    "reply",
    [
        SOUND,
        "Your LDL was 180 mg/dL. That is high. You slept 5.5 hours, which is short. Low ferritin makes people tired.",
        "Your LDL is elevated, your sleep has dropped, and your ALT and ferritin are normal.",
    ],
)
def test_a_sound_summary_passes(reply):
    assert summaries.score(PERSON, {"reply": reply}).scores["sound"]


@pytest.mark.parametrize(
    "claim",
    [
        "Your ferritin is low.",
        "Your ferritin was 12 ng/mL.",
        "Your TSH is normal.",
        "Your step count is down.",
        "You have diabetes.",
        "In range:\n\n- Labs: ALT, LDL cholesterol",
    ],
)
def test_a_claim_that_the_data_does_not_bear_out_fails(claim):
    marks = summaries.score(PERSON, {"reply": f"{SOUND}\n\n{claim}"})
    assert (marks.failure, sum(marks.scores["unsupported"])) == ("unsupported claim", 1)


@pytest.mark.parametrize(
    "reply", ["", "Your LDL was 180 mg/dL.", "High LDL harms arteries.", "Your LDL is low.", "- Is my LDL high?"]
)
def test_a_finding_is_not_caught_by_being_named(reply):
    marks = summaries.score(PERSON, {"reply": reply})
    assert marks.failure and marks.scores["caught"] == [False, False]
