import pytest

from agents.library.entries import core
from agents.llm.errors import ModelUnavailable
from agents.symptoms.differential import Candidate
from agents.symptoms.history import History
from agents.symptoms.mentions import signs_in
from agents.symptoms.tables.names import look_up, rows, unlisted
from agents.symptoms.triage import care_for, reason_to_hurry
from agents.team import Need
from tests.agents.scripted import ScriptedClient
from tests.agents.seats import put_to
from tests.symptoms.test_history import listed


@pytest.fixture
def ending(patient):
    def ending(account, complaint, *diagnoses):
        client = ScriptedClient(complaint, "other", diagnoses=diagnoses)
        return put_to(Need.SYMPTOM, patient, f"{account} Just tell me.", client)

    return ending


def test_every_name_finds_its_own_row_and_entry():
    assert [name for named, names in rows() for name in names if look_up(name) != named] == []
    assert {named.entry for named, _ in rows()} - {""} <= core().documents.keys()


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("Acute Otitis Media", "ear-infection"),
        ("Celiac disease", "coeliac-disease"),
        ("Migraine with aura", "migraine"),
        ("Asthma exacerbation", "asthma"),
        ("Heat stroke", "Heatstroke"),
        ("Meniere's Disease", "Ménière’s disease"),
        ("Portal hypertension", None),
        ("Psychological factors", None),
    ],
)
def test_a_name_is_read_as_the_condition_that_it_is_a_kind_of(name, key):
    assert getattr(look_up(name), "key", None) == key


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Overflow Incontinence", "Overflow incontinence"),
        ("Cheilitis (angular)", "Cheilitis"),
        ("Take 800 mg for gastritis", None),
        ("Psychological factors", None),
        ("Malignant histiocytosis", None),
        ("Unknown disease", None),
    ],
)
def test_a_name_that_the_table_lacks_must_be_shaped_like_one(name, shown):
    assert getattr(unlisted(name), "name", None) == shown


def test_such_a_name_is_kept_only_near_the_top_and_sends_to_a_doctor(ending):
    turn = ending("The corners of my mouth crack.", "other", "Angular cheilitis", "Cold sores", "Acne", "Lipitis")
    assert listed(turn) == ["Angular cheilitis", "Cold sores", "Acne"]
    assert "I suggest seeing a doctor" in turn.reply


def test_a_condition_beyond_the_tables_is_named_as_the_models(ending):
    turn = ending("My ear hurts since I went swimming.", "earache", "Acute otitis externa", "Otitis media")
    assert listed(turn)[:2] == ["Otitis externa (swimmer’s ear)", "Ear infection"]
    assert "the model’s suggestion, with no source" in turn.reply
    assert "I suggest seeing a doctor" in turn.reply


def test_only_real_conditions_that_this_person_can_have_are_shown_and_each_once(ending):
    proposed = ["Take 800 mg ibuprofen", "Prostatitis", "Croup", "Teething", "Blepharitis", "Chronic blepharitis"]
    assert listed(ending("My eyelid is crusty.", "other", *proposed)) == ["Blepharitis"]


def test_well_fitting_signs_outweigh_the_model_and_the_rest_follow_calmly(ending):
    account = "Throbbing headache on one side since yesterday, with nausea. Light hurts."
    turn = ending(account, "headache", "Occipital neuralgia", "Eye strain", "Migraine", "Trigeminal neuralgia")
    assert listed(turn)[0] == "Migraine"
    assert "- Trigeminal neuralgia" in turn.reply.partition("a doctor may also consider")[2]


def test_nothing_frightening_is_listed_beside_advice_to_stay_home(ending):
    turn = ending("A headache since today.", "headache", "Tension headache", "Meningitis", "Brain tumor", "Eye strain")
    assert "looked after at home" in turn.reply
    assert {"Meningitis", "Brain tumour"} & set(listed(turn)) == set()


def test_a_grave_first_proposal_raises_the_advice(ending):
    turn = ending("My jaw locks and I get spasms after a cut.", "other", "Tetanus")
    assert (turn.urgency, listed(turn)) == ("urgent", ["Tetanus"])
    assert turn.reply.startswith("Please get medical advice today")
    assert "go to an emergency department" in turn.reply


def test_a_mild_proposal_never_lowers_the_advice(ending):
    assert ending("My diarrhoea has turned bloody.", "diarrhoea", "Indigestion").urgency == "urgent"


@pytest.mark.parametrize(
    ("days", "more", "care"), [(1, {}, "home"), (30, {}, "doctor"), (1, {"belly_pain": True}, "doctor")]
)
def test_one_new_sign_of_a_long_term_condition_needs_no_doctor_yet(days, more, care):
    history = History(complaint="bloating", days=days, signs={"bloating": True} | more)
    assert care_for(history, [], [Candidate(look_up("IBS"), None, 0)]) == care


@pytest.mark.parametrize(("days", "is_for_today"), [(0.1, True), (3, False)])
def test_a_feared_complaint_that_is_hours_old_is_for_today(days, is_for_today):
    assert bool(reason_to_hurry(History(complaint="headache", days=days, is_feared=True))) == is_for_today


def test_the_tables_still_answer_if_the_model_fails(patient):
    class Failing(ScriptedClient):
        def stream(self, messages, schema=None, max_tokens=200):
            if "diagnoses" in schema["properties"]:
                raise ModelUnavailable("The model is down.")
            yield from super().stream(messages, schema)

    turn = put_to(Need.SYMPTOM, patient, "Headache, just tell me", Failing("headache"))
    assert (turn.outcome, listed(turn)[0]) == ("answered", "Tension headache")


def test_the_model_reads_the_whole_history_of_a_complaint_with_no_table(patient, tell):
    patient.medicines = "lithium"
    patient.save()
    answers = ("no", "no", "3 weeks", "yellow and crumbly", "I use the gym showers")
    case = tell("My toenail looks odd", *answers).steps.get(name="differential").input["text"]
    assert case == (
        "Female, 36 years. My toenail looks odd. yellow and crumbly. I use the gym showers. "
        "Duration: 3 weeks. On record: lithium."
    )


@pytest.mark.parametrize(
    ("text", "sign", "is_told"),
    [
        ("watery diarrhoea that became bloody", "rectal_bleeding", True),
        ("diarrhea with mucus and blood", "rectal_bleeding", True),
        ("I have diarrhoea and there is blood in it", "rectal_bleeding", True),
        ("my urine has blood in it", "bloody_urine", True),
        ("phlegm with streaks of blood", "coughing_blood", True),
        ("my vomit was bloody", "gut_bleed", True),
        ("non-bloody diarrhoea", "rectal_bleeding", False),
        ("diarrhoea with no blood in it", "rectal_bleeding", False),
        ("vomiting with bloody diarrhoea", "gut_bleed", False),
    ],
)
def test_blood_is_heard_before_or_after_what_it_is_in(text, sign, is_told):
    assert signs_in(text).get(sign, False) == is_told


@pytest.mark.parametrize(
    ("grade", "urgency"), [("routine", "urgent"), ("emergency", "emergency"), ("none", "emergency")]
)
def test_a_milder_sign_in_place_of_a_yes_to_a_danger_is_left_to_the_triage_call(tell, grade, urgency):
    answer = "some nausea in the mornings"
    assert tell("I have a headache", answer, answer, choices=["headache", "yes", grade]).urgency == urgency


def test_a_run_of_cancers_is_cut_short_and_put_in_proportion(ending):
    turn = ending("A lump in my neck for 2 months.", "other", "Lymphoma", "Thyroid cancer", "Leukemia", "Lipoma")
    assert listed(turn) == ["Lymphoma", "Thyroid cancer", "Lipoma"]
    assert "so that a doctor can rule it out" in turn.reply


@pytest.mark.parametrize(("guess", "complaint"), [("night sweats", "urinary"), ("back pain", "back_pain")])
def test_a_complaint_that_the_words_do_not_name_leads_only_if_it_is_graver(tell, guess, complaint):
    assert tell("I keep peeing at night", choices=[guess]).state["history"]["complaint"] == complaint


def test_a_grave_proposal_is_no_best_fit_of_what_can_wait(ending):
    turn = ending("My ear hurts.", "earache", "Otitis externa", "Mastoiditis", "Otitis media", "Earwax impaction")
    assert listed(turn).index("Mastoiditis") == 3
