"""Stories, calques and slips around a request leave it as it is."""

import pytest

from agents.team import Need


@pytest.mark.parametrize(
    ("message", "kind", "weekdays", "at"),
    [
        (
            "The vet told me off today. Remind me to walk Rex on Mondays and Fridays at 7pm.",
            "reminder",
            [0, 4],
            "19:00",
        ),
        ("It is possible to have all the Sundays at 18:30 a report with my steps?", "report", [6], "18:30"),
        ("How about a weekly report on my sleep, on Tuesdays at 8am?", "report", [1], "08:00"),
        (
            "I'm on a bus every Friday. How about a report on my steps, arriving at 7am that day?",
            "report",
            [4],
            "07:00",
        ),
        ("an overveiw of my sleep eatch monday at 9am", "report", [0], "09:00"),
        ("Is possible to receive all the Mondays at 18:30 a summary of my steps?", "report", [0], "18:30"),
        ("what about sending me a recap of my sleep on Fridays at 8am?", "report", [4], "08:00"),
        ("recurring report, steps, sat 10:15", "report", [5], "10:15"),
    ],
)
def test_a_weekly_task_is_saved(chat, message, kind, weekdays, at):
    reply = chat.schedule(message)
    [task] = [each for each in chat.participant.tasks.all() if not each.is_unasked]
    schedule = task.schedule
    assert (task.kind, list(schedule.weekdays), f"{schedule.times[0]:%H:%M}") == (kind, weekdays, at), reply


def test_what_others_now_do_is_a_reason_and_no_new_reminder(chat):
    chat.schedule("Remind me to book a table on Fridays at 11am")
    assert "book a table" in chat.schedule("Wait, they text me these days. Delete that reminder.")
    assert not chat.participant.tasks.filter(text="book a table")


@pytest.mark.parametrize(
    ("message", "kept"),
    [
        ("Store please the information that I have gout.", "I have gout"),
        ("There is one thing I would like you to bear in mind. I have gout.", "I have gout"),
    ],
)
def test_only_the_fact_is_kept(chat, message, kept):
    chat.tell(message)
    assert chat.memories == [kept]


def test_that_is_what_the_message_has_just_named(chat):
    chat.tell("I have large debts", "I work nights")
    chat.say(Need.FORGET, "I told you about my debts, didn't I? Erase that from your memory.")
    assert chat.memories == ["I work nights"]


def test_a_lead_that_only_touches_on_a_memory_is_asked_about(chat):
    chat.tell("I have large debts", "I work nights")
    assert "Shall I forget “I have large debts”?" in chat.say(Need.FORGET, "Debts are boring. Erase that.")


@pytest.mark.parametrize("order", ["delete this information", "I prefer that you delete this"])
def test_this_is_what_was_just_noted(chat, order):
    chat.tell("I work nights", "I have gout")
    chat.say(Need.FORGET, f"I changed my idea, {order}.")
    assert chat.memories == ["I work nights"]
