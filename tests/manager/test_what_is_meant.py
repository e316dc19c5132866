"""Requests whose meaning lies beside their words: in a story, a pronoun, a slip or the turn before."""

import pytest

from agents.manager.slips import mended
from agents.team import Need
from agents.turn import ask
from monitoring.planning.pronouns import without_pronoun
from monitoring.planning.reading import read_request
from tests.agents.scripted import ScriptedClient
from tests.manager.conftest import TODAY


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        (
            "We do the crossword over tea and my mind wanders, so it would be handy to get a summary of my steps "
            "every Friday at 6pm",
            "summary of my steps",
        ),
        ("what my weight is doing, email each tue 07:30", "what my weight is doing"),
        ("how am I doing on my targets? Send that every Thursday at 9am", "targets"),
    ],
)
def test_a_regular_report_wins_over_the_seats_that_it_sounds_like(chat, text, subject):
    chat.tell("My goal is to walk more")
    ask(chat.participant, text, TODAY, client=ScriptedClient("experiment", "plan", "schedule", "notes"))
    task = chat.participant.tasks.get(owner="")
    assert task.kind == "report" and subject in task.text and "crossword" not in task.text


@pytest.mark.parametrize(
    ("text", "choice", "count"),
    [
        ("Could you report on that each Friday at 7am", "answer", 1),
        ("Summarise my sleep on Saturdays at 10am", "schedule", 1),
        ("I report to my manager every Friday at 7am", "answer", 0),
    ],
)
def test_a_report_can_be_asked_for_while_the_coach_waits(chat, text, choice, count):
    talk = chat.say(Need.ADVICE, "I want to sleep better")
    assert "awaits" in chat.last.state, talk
    ask(chat.participant, text, TODAY, conversation=chat.last.conversation, client=ScriptedClient(choice))
    assert chat.participant.tasks.filter(owner="", kind="report").count() == count


@pytest.mark.parametrize(
    ("text", "what"),
    [
        ("My hips ache if I skip the bridges. Remind me to do them daily at 7am", "do the bridges"),
        ("I was given ramipril for my blood pressure, remind me to take it daily at 8am", "take ramipril"),
        ("My ferns keep wilting, so remind me to water them on Fridays at 6pm", "water my ferns"),
        ("I have ramipril and warfarin. Remind me to take it daily at 8am", ""),
        ("My knees are stiff without squats. Remind me to do them daily at 7am", ""),
        ("Remind me to take it easy on Fridays at 6pm", "take it easy"),
    ],
)
def test_a_pronoun_stands_for_the_one_thing_that_is_named(text, what):
    assert without_pronoun(read_request(text, TODAY).what, text) == what


def test_a_pronoun_for_nothing_is_asked_about(chat):
    chat.schedule("Remind me to put them in daily at 9pm")
    assert not chat.tasks
    chat.answer("my eye drops")
    assert "“put my eye drops in”" in chat.tasks[0]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("pleese rememebr i take Keppra, remeron", "please remember i take Keppra, remeron"),
        ("i get vertgo plz remembr that", "i get vertgo please remember that"),
        ("foregt abt my forteo", "forget about my forteo"),
        ("i take iron, kepp", "i take iron, kepp"),
    ],
)
def test_slips_are_mended_only_in_the_words_that_ask(typed, meant):
    assert mended(typed) == meant


@pytest.mark.parametrize("order", ["sory, dnt save tht", "bit embarassing, delte that"])
def test_that_means_the_note_just_made(chat, order):
    chat.tell("I play the oboe", "plz remmber i get vertgo")
    assert chat.memories == ["I play the oboe", "i get vertgo"]
    chat.say(Need.FORGET, order)
    assert chat.memories == ["I play the oboe"]


@pytest.mark.parametrize(
    ("old", "text", "new"),
    [
        ("I take atenolol", "got the name rong, im on bisoprolol not atenolol", "I take bisoprolol"),
        ("I take atenolol and iron", "I take bisoprolol, not atenolol", "I take bisoprolol and iron"),
        ("I'm on atenolol", "not atenolo, it's bisoprolol", "I'm on bisoprolol"),
        ("I take atenolol", "my GP switched me from atenolol to bisoprolol", "I take bisoprolol"),
        ("I take atenolol 50mg", "I take bisoprolol 5mg, not atenolol", "I take bisoprolol 5mg"),
        ("I take atenolol 50mg", "my pill is bisoprolol, not atenolol", None),
        ("I take atenolol", "the box says zebeta not atenolol", None),
    ],
)
def test_a_wrong_medicine_is_replaced_or_asked_about(chat, old, text, new):
    chat.participant.memories.create(kind="fact", text=old, date=TODAY)
    chat.tell(text)
    if new is None:
        assert chat.memories == [old]
        chat.answer(new := "I take bisoprolol 5mg")
    assert chat.memories == [new]


def test_an_allergy_is_no_medicine_to_replace(chat):
    chat.tell("I'm allergic to amoxicillin", "I take doxycycline, not amoxicillin")
    assert "I'm allergic to amoxicillin" in chat.memories


@pytest.mark.parametrize(
    ("between", "text", "left"),
    [
        ((), "no need, scrap", 0),
        ((), "I've changed my mind, never mind", 0),
        ((), "thanks", 1),
        (("What are my reminders?",), "won't need it, bin", 1),
    ],
)
def test_only_a_task_just_made_is_called_off_without_a_question(chat, between, text, left):
    chat.schedule("Remind me to floss daily at 10pm", *between)
    chat.say(Need.TASK, text, "cancel")
    assert (len(chat.tasks), chat.last.outcome == "asked") == (left, bool(left))
