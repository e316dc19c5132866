import pytest

from agents.team import Need
from studies.benchmarks.five_steps.conversations import own_conversations
from studies.benchmarks.five_steps.judging import faults
from studies.benchmarks.own_sets import OWN_TODAY
from studies.benchmarks.questions.items import Item
from studies.benchmarks.questions.people import people_for
from studies.benchmarks.questions.reference import expected_answer
from tests.agents.scripted import ScriptedClient
from tests.agents.seats import put_to

NEEDS = {"plan": Need.TASK, "recall": Need.RECALL, "analyse": Need.DATA, "store": Need.REMEMBER, "apply": Need.DATA}


def test_the_parts_share_no_message():
    tune, report = (own_conversations(part) for part in ("tune", "report"))
    assert (len(tune), len(report)) == (80, 20)
    said = [{text for each in part for text in each.messages.values()} for part in (tune, report)]
    assert not said[0] & said[1]


@pytest.mark.django_db
def test_the_judge_reads_the_final_state_and_not_the_claims():
    conversation = own_conversations("tune")[1]
    with people_for([Item("", "", "", OWN_TODAY, "")]) as people:
        person, turns, last = people[()], {}, None
        for step, text in conversation.messages.items():
            last = put_to(NEEDS[step], person.participant, text, ScriptedClient(), today=OWN_TODAY, after=last)
            turns[step] = last
        assert not any(faults(conversation, turns, person).values())
        person.participant.tasks.all().delete()
        person.participant.memories.all().delete()
        turns["apply"].evidence.update(unit="kg")
        failed = {step for step, fault in faults(conversation, turns, person).items() if fault}
        assert failed == {"plan", "recall", "store", "apply"}


@pytest.mark.django_db
def test_every_question_has_a_figure_in_the_synthetic_data():
    questions = [
        each for conversation in own_conversations(None) for each in (conversation.analyse, conversation.apply)
    ]
    items = [Item(each.reference, "", "", OWN_TODAY, each.unit, reference=each.reference) for each in questions]
    with people_for(items) as people:
        assert [item.id for item in items if not expected_answer(item, people[()])] == []
