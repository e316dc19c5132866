import pytest

from agents.expert.cautions import CAUTIONS, WORDS, clashes
from agents.expert.passages import quotable
from agents.expert.person import Person
from agents.expert.whether import asks_whether
from agents.safety.limits import objection


def test_every_caution_is_cited_quoted_whole_and_prescribes_nothing():
    assert {key for each in CAUTIONS for pair in each.pairs() for key in pair} == WORDS.keys()
    assert [each.says for each in CAUTIONS if " ".join(quotable(each.source)) != each.says] == []
    assert [each.says for each in CAUTIONS if objection(each.says)] == []


@pytest.mark.parametrize(
    ("fact", "message", "name", "point"),
    [
        ("duodenal ulcer in 2019", "Is diclofenac good for a sprain?", "an ulcer", "bleed"),
        ("Apixaban 5 mg twice daily", "is nurofen ok", "apixaban", "bleeding"),
        ("ibuprofen", "What does warfarin do?", "ibuprofen", "bleeding"),
        ("CKD stage 3", "Should I eat more protein?", "kidney disease", "kidneys"),
        ("", "I'm diabetic, is fasting worth a try?", "diabetes", "low blood sugar"),
    ],
)
def test_a_clash_is_found_by_any_name_of_either_side(fact, message, name, point):
    first = clashes(message, Person(facts=(fact,)))[0]
    assert (first.name, first.is_on_record) == (name, bool(fact))
    assert point in first.caution.says


@pytest.mark.parametrize(
    ("fact", "message"),
    [
        ("mouth ulcers", "Is ibuprofen good for a sprain?"),
        ("My sister has asthma", "Is ibuprofen good for a sprain?"),
        ("I stopped warfarin", "Is ibuprofen good for a sprain?"),
        ("warfarin", "I don't drink alcohol. How do I sleep better?"),
        ("asthma", "What is deep sleep?"),
        ("", "I don't have asthma. Is ibuprofen good for a sprain?"),
        ("", "Does coffee cause high blood pressure?"),
    ],
)
def test_what_is_irrelevant_denied_or_anothers_raises_nothing(fact, message):
    assert clashes(message, Person(facts=(fact,))) == []


@pytest.mark.parametrize(
    ("message", "has", "takes"),
    [
        ("can i take ibuprofin", (), ("warfarin",)),
        ("can i take ibuprofen", (), ("warfrin",)),
        ("starting potasium pills", ("kidney disease",), ()),
        ("i take warfarin, is asprin ok", (), ()),
    ],
)
def test_a_misspelt_name_still_gets_its_warning(message, has, takes):
    assert clashes(message, Person(conditions=has, medicines=takes))
    assert not clashes("can i take a parasol", Person(conditions=has, medicines=takes))


def test_a_plan_with_a_bid_for_approval_needs_no_question_mark():
    assert asks_whether("going to fast all week, thats fine right")
    assert not asks_whether("mornings are fine right now")
