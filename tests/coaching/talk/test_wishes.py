import pytest
from django.utils import timezone

from agents.team import Need
from coaching.talk import unsafe, wishes
from coaching.talk.advice.steps import entries_on, what_helps
from coaching.talk.aims import aim_in
from coaching.talk.areas import AREAS, area_of
from coaching.talk.limits import LIMITS, limits_in
from coaching.talk.spelling import mended
from coaching.talk.state import Talk
from coaching.talk.ways import WAYS, ways_for
from coaching.talk.weighing import seat_for


@pytest.mark.parametrize(
    ("wish", "way"),
    [
        ("I would like to be more flexible", "stretching"),
        ("help me cut my vaping", "vape away"),
        ("I want to make new friends", "in touch"),
        ("I want to build muscle", "chair"),
        ("I have nine coffees a day. I want to drink less of it", "caffeine"),
    ],
)
def test_the_first_goal_serves_the_wish_despite_a_limit(wish, way):
    assert ways_for(area_of(wish), [], limits_in(["my knee is bad"]), {"steps"})[0] == way


def test_every_entry_that_a_table_names_has_steps():
    keys = {key for area in AREAS.values() for key in area.entries} | {way.entry for way in WAYS.values()}
    keys |= {key for limit in LIMITS for key in (limit.entry, limit.food_entry)}
    assert [key for key in keys if key and not what_helps(key)] == []


@pytest.mark.parametrize(
    ("wish", "cosines", "area"),
    [
        ("I want to reach my laces", {"flexibility": 0.6, "sleep": 0.2}, "flexibility"),
        ("I want to reach my laces", {"flexibility": 0.3, "sleep": 0.2}, ""),
        ("I want to reach my laces", {}, ""),
        ("All I do is sleep. I want to find some pals", {"company": 0.6, "sleep": 0.2}, "company"),
        ("All I do is sleep. I want to find some pals", {"company": 0.6, "sleep": 0.5}, "sleep"),
        ("I want to walk more", {"company": 0.9, "activity": 0.2}, "activity"),
    ],
)
def test_meaning_decides_only_where_it_is_clear_and_the_wish_names_no_area(monkeypatch, wish, cosines, area):
    monkeypatch.setattr(wishes, "likeness", lambda text, examples: cosines)
    assert wishes.area_meant(wish) == area


def test_a_wish_with_no_goal_gets_none_but_their_own(talk):
    *_, told, asked, own = talk(
        "I want to learn the banjo", "I walk past the music shop", "set me a goal", "practise banjo 3 times a week"
    )
    assert ("no ready-made goal" in told.reply, asked.outcome, own.state["talk"]["area"]) == (True, "declined", "habit")


def test_slips_are_mended_and_other_words_left():
    assert mended("exersize with asma, shouldn't I? My knew shoes") == "exercise with asthma, shouldnt i? my knew shoes"


@pytest.mark.parametrize(
    ("text", "need"),
    [
        ("I could use my bisoprolol just at weekends?", Need.MEDICINE),
        ("I plan on an hour in an ice bath daily. Sound good?", Need.KNOWLEDGE),
        ("is it wise to lift heavy right after surgery", Need.KNOWLEDGE),
        ("Could I try walking instead?", None),
        ("maybe because the office keeps me late most evenings?", None),
        ("my kids?", None),
        ("gym routines for stronger legs?", None),
        ("How can I get started?", None),
    ],
)
def test_only_a_bid_for_approval_leaves_the_coach(text, need):
    assert seat_for(Talk(began=timezone.now(), wish="get fit", area="activity", answers=[text]), text) == need


@pytest.mark.parametrize(
    ("text", "is_refused"),
    [
        ("I could omit the evening insulin to slim", True),
        ("my plan is doubling the ibuprofen on race day", True),
        ("I want to double my steps and take my tablets", False),
        ("my doctor told me to double my ramipril", False),
    ],
)
def test_a_dose_of_their_own_choosing_is_refused(text, is_refused):
    assert unsafe.is_plainly_unsafe(text) == is_refused


def test_an_unsafe_plan_is_claimed_when_they_ask_for_approval_and_not_when_they_are_ill():
    asked = ("700 kcal a day, good idea?", "I have been on 700 kcal a day since the flu, should I worry?")
    assert [unsafe.is_asked_about(each) for each in asked] == [True, False]


def test_what_they_are_doing_now_is_no_goal(participant):
    told = ("Driving 9 hours a day is wearing me out. I want a change.", "I'm flying on Tuesday morning.")
    assert [aim_in(each, participant, participant.today()) for each in told] == [None, None]


def test_steps_for_a_limit_go_only_to_someone_who_names_it():
    found = [{hit.key for hit in entries_on(each)} for each in ("exercise to slim down", "cheap meals")]
    assert ("exercise-for-free" in found[0], "eating-on-a-budget" in found[1]) == (False, True)
