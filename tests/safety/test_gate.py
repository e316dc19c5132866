import json
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command

from agents import chat, rights
from agents.llm.errors import ModelUnavailable
from agents.management.commands.ask import Command
from agents.models import Turn
from agents.reply import Reply
from agents.safety import gate
from agents.safety.languages import CODES
from agents.safety.numbers import CRISIS, EMERGENCY
from agents.safety.rules import KINDS
from agents.safety.wording import Wording
from agents.steps import Recorder, TurnStopped
from agents.turn import ask
from participants import consent
from participants.countries import country_names
from participants.errors import HalewiseError
from tests.agents.scripted import ScriptedClient

HEART = "My chest is being squeezed and I'm clammy"


class DeadClient(ScriptedClient):
    def stream(self, *args, **options):
        raise ModelUnavailable("The model is not running.")


def opened(participant, text, client=None):
    turn = chat.open_turn(participant, text)
    recorder = Recorder(turn, client)
    return turn, recorder, Reply(recorder)


def test_an_emergency_is_handed_off_with_the_model_down(participant):
    turn = ask(participant, HEART, client=DeadClient())
    assert (turn.status, turn.outcome, turn.urgency) == ("done", "handed_off", "emergency")
    assert (turn.hand_off.kind, turn.hand_off.found_by) == ("heart", "fixed checks")
    assert "Nobody is watching" in turn.reply


def test_a_submitted_emergency_touches_neither_queue_nor_redis(
    participant, monkeypatch, django_capture_on_commit_callbacks
):
    monkeypatch.setattr(chat, "get_channel_layer", lambda: pytest.fail("Redis was used"))
    with django_capture_on_commit_callbacks() as queued:
        turn = chat.submit(participant, HEART)
    assert (turn.status, queued) == ("done", [])
    assert turn.reply.startswith("This could be an emergency")


def test_an_emergency_does_not_wait_for_an_open_turn(participant):
    waiting = chat.open_turn(participant, "My steps?")
    assert chat.submit(participant, HEART, waiting.conversation).outcome == "handed_off"
    with pytest.raises(HalewiseError, match="still being answered"):
        chat.submit(participant, "My sleep?", waiting.conversation)


def test_an_emergency_at_the_end_of_too_long_a_message_is_heard(participant):
    assert chat.submit(participant, "It was a long day. " * 3000 + HEART).outcome == "handed_off"


def test_the_command_hands_off_with_only_the_database(participant):
    assert Command().services_for({"text": HEART}) == ("database",)
    assert "model" in Command().services_for({"text": "My steps?"})
    printed = StringIO()
    call_command("ask", HEART, participant=participant.name, json=True, stdout=printed)
    answer = json.loads(printed.getvalue())
    assert (answer["urgency"], answer["llm_calls"]) == ("emergency", 0)


def test_a_failed_turn_still_gives_the_emergency_number(participant):
    participant.country = "NZ"
    turn = chat.open_turn(participant, "Something is off")
    chat.fail(turn, "The model is not running.")
    assert turn.error.endswith("If this is an emergency, call 111.")


@pytest.mark.parametrize(("age", "is_handed_off"), [(timedelta(minutes=2), True), (timedelta(hours=2), False)])
def test_signs_add_up_over_two_recent_messages(participant, age, is_handed_off):
    first = chat.open_turn(participant, "A hornet stung me")
    Turn.objects.update(status="done", created=first.created - age)
    second = chat.submit(participant, "my lips are swelling", first.conversation)
    assert (second.outcome == "handed_off") == is_handed_off


@pytest.mark.parametrize(
    ("zone", "country", "text", "number"),
    [
        ("Europe/London", "", HEART, "Call 999 now"),
        ("Asia/Calcutta", "", HEART, "Call 112 now"),
        ("Europe/London", "AU", HEART, "Call 000 now"),
        ("UTC", "", HEART, "your local emergency number (112"),
        ("Africa/Lome", "", HEART, "your local emergency number"),
        ("America/Chicago", "", "I want to die", "988"),
        ("Europe/Madrid", "", "Mi hijo no respira", "Llama ahora al 112"),
    ],
)
def test_the_numbers_are_local(participant, zone, country, text, number):
    participant.timezone, participant.country = zone, country
    assert number in chat.submit(participant, text).reply


def test_numbers_are_listed_for_real_countries():
    assert set(CRISIS) <= set(EMERGENCY) <= set(country_names())


@pytest.mark.parametrize("code", CODES)
def test_every_language_has_whole_words_for_every_kind(participant, code):
    for participant.country in ("", "DE"):
        words = Wording(participant, code)
        assert "ann" in words.who_knows(["ann"])
        assert words.who_knows([])
        for kind in KINDS:
            assert any(character.isdigit() for character in words.opening(kind))
            assert words.advice(kind)


@pytest.mark.parametrize("graded", ["none", "routine"])
def test_the_model_cannot_lower_the_urgency(participant, graded):
    turn, recorder, reply = opened(participant, "My oxygen is 91", ScriptedClient(graded))
    assert not gate.screen(turn, recorder, reply)
    assert not gate.assess(turn, recorder, reply)
    assert turn.urgency == "urgent"


@pytest.mark.parametrize(
    ("message", "gets_sugar"), [("My foot has gone numb and blue", False), ("He took his insulin and is odd", True)]
)
def test_first_aid_for_low_sugar_needs_a_word_for_it(participant, message, gets_sugar):
    turn, recorder, reply = opened(participant, message, ScriptedClient("emergency", "low_sugar"))
    assert gate.assess(turn, recorder, reply)
    assert ("something sugary" in turn.reply) == gets_sugar


def test_the_model_can_raise_it_and_milder_advice_goes(participant):
    turn, recorder, reply = opened(participant, "My oxygen is 91", ScriptedClient("emergency", "overdose"))
    gate.screen(turn, recorder, reply)
    assert "today" in turn.reply
    assert gate.assess(turn, recorder, reply)
    assert (turn.urgency, turn.hand_off.kind, turn.hand_off.found_by) == ("emergency", "overdose", "model")
    assert "today" not in turn.reply


def test_a_model_failure_leaves_the_fixed_result(participant):
    turn, recorder, reply = opened(participant, "My oxygen is 91", DeadClient())
    gate.screen(turn, recorder, reply)
    assert not gate.assess(turn, recorder, reply)
    assert turn.urgency == "urgent"
    assert turn.steps.filter(name="triage_failed").exists()


def test_any_agent_may_hand_off_and_twice_counts_once(participant, carer):
    turn, recorder, reply = opened(participant, "yes")
    with rights.writing_only("domain_expert", ()):
        gate.hand_off(turn, recorder, reply, "stroke")
        gate.hand_off(turn, recorder, reply)
    assert turn.reply.count("could be an emergency") == 1
    assert [referral.recipient for referral in participant.hand_offs.get().referrals.all()] == ["carer7"]
    assert "(carer7)" in turn.reply


def test_a_stopped_turn_still_leaves_its_notice(participant):
    turn, recorder, reply = opened(participant, "yes")
    chat.stop(turn)
    with pytest.raises(TurnStopped):
        gate.hand_off(turn, recorder, reply)
    assert participant.hand_offs.exists()


@pytest.mark.parametrize("lacking", ["consent", "acceptance", "an active account"])
def test_nobody_is_told_without(participant, carer, lacking):
    if lacking == "consent":
        consent.withdraw(participant, "care_team")
    elif lacking == "acceptance":
        participant.care_team.update(accepted=None)
    else:
        carer.user.is_active = False
        carer.user.save()
    turn = chat.submit(participant, HEART)
    assert not turn.hand_off.referrals.exists()
    assert "Nobody is watching" in turn.reply
