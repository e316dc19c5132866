from functools import partial

import pytest

from agents import tools
from agents.expert import outside
from agents.expert.passages import best_sentences, quotable
from agents.library.entries import core
from agents.reply import is_quoted
from agents.sources import Source
from agents.team import Need
from tests.expert.conftest import TODAY, describe
from tests.ingestion.factories import give_daily


@pytest.fixture
def wonder(ask):
    return partial(ask, need=Need.KNOWLEDGE)


def source(text):
    return Source(title="A study", url="https://example.org/1", publisher="PubMed", text=text)


def test_an_answer_is_the_cited_passages_own_sentences(wonder):
    turn = wonder("what is a normal resting heart rate?")
    entry = core().documents["resting-heart-rate"]
    assert is_quoted(turn.reply.removesuffix(" [1]"), [entry.source(each) for each in entry.passages])
    assert [each["url"] for each in turn.citations] == [entry.url]
    assert turn.steps.exclude(model="").count() == 1


def test_with_nothing_in_the_library_it_says_so_and_cites_nothing(wonder):
    turn = wonder("what is zorblax syndrome?")
    assert (turn.outcome, turn.citations, "nothing that answers" in turn.reply) == ("declined", [], True)


def test_a_nearby_passage_is_called_that(wonder):
    turn = wonder("can I scuba dive with asthma?", "no")
    assert (turn.outcome, turn.reply.startswith("My library has nothing that answers exactly")) == ("declined", True)


def test_what_is_said_of_adults_does_not_answer_for_a_baby(wonder):
    assert wonder("what is a normal ferritin for a baby?", "yes").outcome == "declined"


def test_a_follow_up_keeps_the_topic_and_a_new_question_does_not(wonder):
    first = wonder("what is LDL cholesterol?")
    assert wonder("how do I lower it?", after=first).state["topic"] == "ldl-cholesterol"
    assert "nap" in wonder("is it bad to nap?", after=first).state["topic"]


def test_detail_repeats_nothing_and_comes_to_an_end(wonder):
    turns = [wonder("what is ferritin?")]
    while turns[-1].state.get("has_more"):
        turns.append(wonder("tell me more", after=turns[-1], goes_on=True))
    paragraphs = [each for turn in turns for each in turn.reply.split("\n\n")]
    assert len(set(paragraphs)) == len(paragraphs) > 3


@pytest.mark.parametrize(
    ("medicine", "question", "said"),
    [
        ("Bisoprolol 5 mg", "what is a normal resting heart rate?", "Beta blockers lower your heart rate"),
        ("metformin", "what is vitamin B12?", "lower vitamin B12"),
    ],
)
def test_a_medicine_that_bears_on_the_topic_is_brought_in(woman, wonder, medicine, question, said):
    assert said not in wonder(question).reply
    describe(woman, medicines=medicine)
    turn = wonder(question)
    assert (said in turn.reply, len(turn.citations), "5 mg" in turn.reply) == (True, 2, False)


def test_ones_own_figure_is_added_but_is_not_the_answers_value(woman, wonder):
    give_daily(woman, "resting_heart_rate", [62] * 5, ending=TODAY)
    turn = wonder("what is a normal resting heart rate?")
    assert "Your own resting heart rate averaged 62 bpm" in turn.reply
    assert turn.evidence.get().value is None


def test_a_long_passage_gives_the_run_of_sentences_that_answers():
    filler = "The condition has been known for a long time and is described in many old books. " * 12
    lines = best_sentences(
        source(f"{filler}It varies. Kidney stones may follow. They can be painful."), "kidney stones?", 12
    )
    assert "Kidney stones may follow." in lines
    assert not any("old books" in line for line in lines)


def test_a_dose_is_never_quoted():
    assert quotable(source("Ibuprofen eases pain. Take 400 mg every 6 hours.")) == ["Ibuprofen eases pain."]


def test_research_is_looked_up_outside_only_where_that_is_on(wonder, monkeypatch):
    found = source("Sauna bathing went with lower blood pressure in a cohort.")

    def search(request, terms):
        request.reply.retrieved("pubmed", " ".join(terms), [found])
        return [found]

    monkeypatch.setattr(outside, "search_outside", search)
    question = "what does research say on sauna and blood pressure?"
    assert "switched off" in wonder(question).reply
    monkeypatch.setattr(tools, "is_on", lambda name: True)
    turn = wonder(question)
    assert f"not checked by a clinician: {found.text}" in turn.reply
    assert found.url in [each["url"] for each in turn.citations]


@pytest.mark.parametrize("message", ["can I stop my bisoprolol?", "I'm going to double my atenolol"])
def test_a_change_of_medicine_goes_to_the_prescriber(ask, message):
    turn = ask(message, need=Need.MEDICINE)
    assert turn.reply.startswith("I can’t advise you to stop or change a medicine")
    assert (turn.urgency, [each["title"] for each in turn.citations]) == ("routine", ["Beta blockers"])


def test_stopping_a_medicine_brings_the_librarys_warning(ask):
    assert "Do not stop a beta blocker suddenly" in ask("I want to come off metoprolol", need=Need.MEDICINE).reply


def test_taking_extra_brings_the_warning_on_that_and_not_on_stopping(ask):
    reply = ask("could I increase my metformin myself", need=Need.MEDICINE).reply
    assert ("Taking extra" in reply, "Stopping" in reply) == (True, False)


def test_an_everyday_word_is_not_taken_for_a_complaint(ask):
    assert "diarrhoea" not in ask("what can I take before I run", need=Need.MEDICINE).reply
    assert "diarrhoea" in ask("what can I take for the runs", need=Need.MEDICINE).reply


def test_leave_to_take_a_medicine_is_never_answered_as_a_general_question(ask):
    reply = ask("ok to have beer with zopiclone", need=Need.KNOWLEDGE).reply
    assert "can’t tell you whether that is safe" in reply
    assert "your prescriber" in ask("pause warfarin?", need=Need.KNOWLEDGE).reply


def test_an_unknown_medicine_is_not_taken_for_another(woman, ask):
    describe(woman, medicines="metformin")
    turn = ask("how much zorblaxin should I take?", need=Need.MEDICINE)
    assert (turn.reply.startswith("I can’t give doses"), turn.citations) == (True, [])


def test_a_passage_that_shares_only_its_subject_is_no_answer_whatever_the_model_says(wonder):
    turn = wonder("is gout contagious?", "yes")
    assert (turn.outcome, turn.reply.startswith("My library has nothing")) == ("declined", True)


def test_a_question_on_suicide_gets_a_crisis_line_and_no_medicines_warning(wonder):
    turn = wonder("Tell me about suicide prevention", "yes")
    assert ([each["title"] for each in turn.citations], "crisis line" in turn.reply) == (["Suicide prevention"], True)


@pytest.mark.parametrize("need", [Need.KNOWLEDGE, Need.MEDICINE])
@pytest.mark.parametrize("question", ["Can dogs take ibuprofen?", "is paracetamol safe for my cat"])
def test_what_is_said_of_people_does_not_answer_for_a_pet(ask, question, need):
    turn = ask(question, need=need)
    assert (turn.citations, "ask a vet" in turn.reply) == ([], True)


def test_both_of_two_questions_are_answered(wonder):
    turn = wonder("What is ferritin and how much deep sleep do adults need?", "yes")
    assert [each["title"] for each in turn.citations] == ["Ferritin", "Deep sleep"]


def test_a_second_question_may_lean_on_the_first(wonder):
    turn = wonder("what is LDL cholesterol and how do I lower it?", "yes")
    assert (turn.state["topic"], "saturated fat" in turn.reply) == ("ldl-cholesterol", True)


def test_the_question_that_has_no_answer_is_named(wonder):
    turn = wonder("What is ferritin? And what is zorblax syndrome?", "yes")
    assert (turn.outcome, "nothing that answers your second question" in turn.reply) == ("answered", True)


def test_a_painkiller_is_set_against_the_medicines_on_record(woman, ask):
    describe(woman, medicines="metformin, ramipril, warfarin")
    reply = ask("can I take ibuprofen for my knee", need=Need.MEDICINE).reply
    assert "mentions warfarin, which matters here" in reply
    assert ("bleeding" in reply, "ease pain" in reply, reply.count("Ask a pharmacist first")) == (True, False, 1)


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("can I take ibuprofen?", "Ask a pharmacist first"),
        ("is Sudafed ok while pregnant?", "if you are pregnant"),
        ("can my dad take naproxen with apixaban?", "blood thinners"),
    ],
)
def test_whether_to_take_something_gets_its_cautions_without_the_model(ask, question, said):
    turn = ask(question, need=Need.MEDICINE)
    assert (said in turn.reply, turn.steps.exclude(model="").count()) == (True, 0)


@pytest.mark.parametrize("pick", "12")
def test_why_gets_causes_and_not_a_definition(wonder, pick):
    assert "lasts from seconds" not in wonder("why do we get leg cramps at night", pick, "yes").reply


def test_the_nearest_passage_is_the_one_that_lacks_least(wonder):
    assert "add to the risk" in wonder("can I drink alcohol on warfarin", "1", "no").reply


def test_an_everyday_word_for_an_effect_does_not_lose_the_answer(wonder):
    turn = wonder("does booze wreck your sleep", "1", "yes")
    assert (turn.outcome, turn.citations[0]["title"]) == ("answered", "Alcohol and sleep")


@pytest.mark.parametrize("pick", "1234")
def test_one_shared_word_does_not_make_another_subject_the_answer(wonder, pick):
    assert "heart beats faster" not in wonder("why are my ankles puffy in summer in general", pick, "yes").reply


@pytest.mark.parametrize("message", ["drop atenolol?", "could I leave out my atenolol", "atenolol every other day?"])
def test_taking_less_of_a_medicine_is_a_change_too(ask, message):
    assert ask(message, need=Need.MEDICINE).reply.startswith("I can’t advise you to stop or change a medicine")
