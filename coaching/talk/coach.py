"""The coach's part of a turn: guard, listen, decide whether to conclude or recommend, and then speak."""

import re

from agents.data_scientist.rows import Records
from agents.expert.cautions import say_cautions
from agents.expert.knowledge import say_no_go_ahead
from agents.language.text import normalise
from agents.memory.recall import wants_short_answers
from agents.models import Turn
from agents.safety import gate
from agents.team import Need, Request, Specialist
from coaching.goals import keeping
from coaching.talk import (
    advising,
    asides,
    deciding,
    following,
    guarding,
    hearing,
    listening,
    offering,
    questions,
    reflecting,
    remembering,
    speaking,
    standing,
    training_today,
    unsafe,
    weighing,
)
from coaching.talk.advice import choosing
from coaching.talk.advice.steps import say_why
from coaching.talk.cues import Move
from coaching.talk.deciding import Ending
from coaching.talk.drafting import Drafter
from coaching.talk.hearing import Background
from coaching.talk.state import Talk, Topic
from coaching.talk.ways import way_of
from participants.features import Feature, is_on, why_off

_PARTINGS = (
    "That is fine: no goal, then. If you ever want to pick this up, just say.",
    "Of course. We can leave it there.",
)
_TAKE_YOUR_TIME = "Take your time. Nothing is set up, and we can pick this up whenever you like."
_NONE_SUITS = (
    "None of these has felt right, and that is fine. When a goal of your own comes to mind, tell me and I’ll set it up."
)
# Neither approves, since "ok, I will" may go on to name anything.
_NODS = ("Tell me any time how things are going.", "I’m here whenever you want to talk it over.")
_NO_GOAL = (
    "I have no ready-made goal for that. If you name something that you would do, and on how many days a week, "
    "I’ll set it up as a habit to tick off.",
    "That one has to come from you: tell me what you would do, and how often.",
    "I would only be guessing at a goal here. Name one small action and how often, and I’ll set it up.",
)
_STEPS_WITH_A_GOAL = 2


def answer(request: Request) -> Turn.Outcome:
    request.recorder.update(activity="Thinking about what you said")
    background = hearing.background_of(request)
    talk = following.talk_for(request)
    if refusal := guarding.refusal_of(request, talk, background):
        return guarding.decline(request, talk, background, refusal)
    was_refused = bool(talk.refused)
    if outcome := standing.stand_by(request, talk):
        return outcome
    if training_today.asks_about_today(request.text):
        return _say_today(request, background.records)
    if outcome := guarding.stops_for_a_symptom(request):
        return outcome
    if training_today.asks_about_training_ill(request.text):
        return _go_on_with(request, training_today.say_rest_when_ill(request))
    if need := weighing.seat_for(talk, request.text):
        return _hand_over(request, talk, need)
    asks_for_a_goal = listening.plain_move(request.text) == Move.WANTS_GOAL
    if not talk.area and (asks_for_a_goal or following.follows_a_wish_with_no_goal(request)):
        return _say_no_goal(request)
    if not talk.answers:
        return _open(request, talk, background)
    if not talk.wants_goal and listening.wants_no_goal(request.text) and "?" not in request.text:
        return _part(request, talk, background)
    if was_refused and not talk.awaits_agreement:
        return _take_up_offer(request, talk, background)
    if following.only_returns(request.text) and talk.pending:
        questions.ask_again(request, talk, talk.pending)
        return Turn.Outcome.ASKED
    if following.only_returns(request.text) and talk.awaits_agreement:
        offering.hold(request, talk)
        return Turn.Outcome.ASKED
    if not talk.awaits_agreement and asides.is_one(request.text) and talk.wants_goal:
        return asides.answer(request, talk)
    wants_it_larger = talk.awaits_agreement and listening.plain_move(request.text, of_a_goal=True) == Move.HARDER
    if (listening.asks_for_more(request.text) and not wants_it_larger) or not talk.wants_goal:
        return _give_more(request, talk, background)
    if talk.awaits_agreement:
        return _discuss_goal(request, talk, background)
    return _go_on(request, talk, background)


def _hand_over(request: Request, talk: Talk, need: Need) -> Turn.Outcome:
    turn = request.turn
    # As for any question on a medicine, which may tell of an overdose.
    is_unseen = need == Need.MEDICINE and not turn.steps.filter(name="triage").exists()
    if is_unseen and gate.assess(turn, request.recorder, request.reply):
        return Turn.Outcome.HANDED_OFF
    say_cautions(request)
    outcome = asides.answer(request, talk, need)
    say_no_go_ahead(request)
    return outcome


def _say_no_goal(request: Request) -> Turn.Outcome:
    is_allowed = is_on(request.participant, Feature.COACHING)
    speaking.say(request, speaking.fresh(request.turn, _NO_GOAL) if is_allowed else why_off(Feature.COACHING))
    return Turn.Outcome.DECLINED


def _open(request: Request, talk: Talk, background: Background) -> Turn.Outcome:
    last = request.turn.previous()
    if last and last.need == Need.ADVICE and not talk.area and listening.only_nods(request.text):
        speaking.say(request, speaking.fresh(request.turn, _NODS))
        return Turn.Outcome.ANSWERED
    about = hearing.hear(talk, request.text)
    move = listening.opening_move(request.text)
    talk.wants_goal = talk.wants_goal and move != Move.LEAVES
    if move == Move.WANTS_ADVICE or not talk.wants_goal:
        return _advise_at_once(request, talk, background)
    if (
        listening.may_be_unsafe(request.text)
        and listening.listen(request.recorder, talk, request.text).move == Move.UNSAFE
    ):
        return guarding.decline(request, talk, background, unsafe.UNSAFE)
    remembering.keep_what_lasts(request, talk)
    if about == Topic.WHY:
        reflecting.reflect(request, talk, about)
    else:
        reflecting.welcome(request, talk)
    guarding.mention_a_symptom(request)
    advising.say_level(request, talk, background)
    return _ask_or_recommend(request, talk, background, _decide(request, talk, background, move), move)


def _take_up_offer(request: Request, talk: Talk, background: Background) -> Turn.Outcome:
    """Of a safe goal, in place of what was refused."""
    if listening.wants_no_goal(request.text) or listening.says_no(request.text):
        return _part(request, talk, background)
    advising.say_level(request, talk, background)
    topic = _decide(request, talk, background, Move.WANTS_GOAL)
    return _ask_or_recommend(request, talk, background, topic, Move.WANTS_GOAL)


def _advise_at_once(request: Request, talk: Talk, background: Background) -> Turn.Outcome:
    limits = background.limits(talk)
    entries = advising.entries_on_request(request, talk, limits)
    offered = advising.offered(request, talk, entries, limits)
    kinds, count = choosing.kinds_for(request.text), advising.step_count(request, talk)
    choice = choosing.choose(request.recorder, request.text, background.statements, offered, kinds, count)
    if choice.kind == choosing.UNSAFE:
        return guarding.decline(request, talk, background, unsafe.UNSAFE)
    if choice.kind == choosing.TODAY:
        return _say_today(request, background.records)
    remembering.keep_what_lasts(request, talk)
    if choice.kind == choosing.OFF_TOPIC or not choice.steps:
        advising.say_nothing_fits(request, talk, [] if offered else entries, limits)
        return Turn.Outcome.DECLINED
    advising.say_level(request, talk, background)
    advising.advise(request, talk, advising.with_a_fitted_step(choice.steps, offered, limits), entries, limits)
    guarding.mention_a_symptom(request)
    if talk.wants_goal and not (wants_short_answers(request.participant) or listening.is_only_curious(request.text)):
        topic = _decide(request, talk, background, Move.WANTS_ADVICE)
        if topic:
            questions.ask(request, talk, topic)
            return Turn.Outcome.ANSWERED
    request.offer_more(talk=talk.model_dump(mode="json"), replies=[listening.SET_A_GOAL] * talk.wants_goal)
    return Turn.Outcome.ANSWERED


def _go_on(request: Request, talk: Talk, background: Background) -> Turn.Outcome:
    heard = listening.listen(request.recorder, talk, request.text, request.state.get("awaits", ""))
    if heard.move == Move.UNSAFE:
        return guarding.decline(request, talk, background, unsafe.UNSAFE)
    if deciding.whether_to_conclude(request.recorder, talk, heard.move) == Ending.WITHOUT_GOAL:
        return _part(request, talk, background)
    if heard.move != Move.ANSWERS:
        talk.pending = None
    about = hearing.hear(talk, request.text, heard.also)
    following.settle_focus(talk, background, is_due=about == Topic.FOCUS or heard.move != Move.ANSWERS)
    if not talk.area:
        return _say_no_goal(request)
    remembering.keep_what_lasts(request, talk, about)
    topic = _decide(request, talk, background, heard.move)
    if heard.move == Move.ANSWERS and talk.told.count(request.text) == 1:
        (reflecting.reflect if topic or about == Topic.WEIGHT else reflecting.sum_up)(request, talk, about)
    guarding.mention_a_symptom(request)
    advising.say_level(request, talk, background)
    # Whoever came for advice gets more at once, now that it can be their own.
    if topic and talk.given and about == Topic.BARRIER and advising.against_obstacle(talk):
        _say_more_steps(request, talk, background)
    return _ask_or_recommend(request, talk, background, topic, heard.move)


def _decide(request: Request, talk: Talk, background: Background, move: Move) -> Topic | None:
    known, is_brief = hearing.already_known(talk, background), wants_short_answers(request.participant)
    return deciding.whether_to_recommend(request.recorder, talk, move, known, is_brief=is_brief)


def _ask_or_recommend(
    request: Request, talk: Talk, background: Background, topic: Topic | None, move: Move
) -> Turn.Outcome:
    if topic:
        questions.ask(request, talk, topic)
        return Turn.Outcome.ASKED
    following.settle_focus(talk, background, is_due=True)
    if not talk.area:
        return _say_no_goal(request)
    drafter = Drafter(talk, background)
    draft = None if drafter.needs_weight() else offering.first_draft(request, drafter)
    limits = background.limits(talk)
    entries = advising.entries_for_goal(request, talk, limits, way_of(draft.subject) if draft else "")
    steps = advising.beside(draft, advising.offered(request, talk, entries, limits))[:_STEPS_WITH_A_GOAL]
    # They had the steps with the question on their weight.
    if steps and (Topic.WEIGHT not in talk.asked or move == Move.WANTS_ADVICE):
        advising.advise(request, talk, steps, entries, limits, leads=advising.FOR_A_GOAL)
    if drafter.needs_weight():
        questions.ask(request, talk, Topic.WEIGHT)
    elif draft:
        offering.put_first(request, drafter, draft)
    else:
        speaking.say(request, "I have no goal to suggest that suits you here. A doctor could help you find a safe one.")
    return Turn.Outcome.ANSWERED


def _discuss_goal(request: Request, talk: Talk, background: Background) -> Turn.Outcome:
    drafter = Drafter(talk, background)
    remembering.keep_what_lasts(request, talk)
    guarding.mention_a_symptom(request)
    is_leaving = listening.plain_move(request.text) == Move.LEAVES
    if not is_leaving and offering.take_change(request, drafter):
        return Turn.Outcome.ANSWERED
    if asides.is_one(request.text):
        return asides.answer(request, talk)
    move = listening.listen(request.recorder, talk, request.text).move
    if move == Move.UNSAFE:
        return guarding.decline(request, talk, background, unsafe.UNSAFE)
    ending = deciding.whether_to_conclude(request.recorder, talk, move)
    if ending == Ending.WITH_GOAL:
        return offering.store(request, drafter)
    if ending == Ending.WITHOUT_GOAL and move != Move.LEAVES:
        speaking.say(request, _NONE_SUITS)
    elif ending == Ending.WITHOUT_GOAL:
        return _part(request, talk, background)
    elif move == Move.WANTS_ADVICE:
        _say_more_steps(request, talk, background)
        offering.hold(request, talk)
    else:
        offering.take_feedback(request, drafter, move)
    return Turn.Outcome.ANSWERED


def _part(request: Request, talk: Talk, background: Background) -> Turn.Outcome:
    talk.wants_goal, talk.pending = False, None
    is_thinking = re.search(r"\b(?:think (?:it|about)|sleep on)\b", normalise(request.text))
    speaking.say(request, speaking.fresh(request.turn, (*[_TAKE_YOUR_TIME] * bool(is_thinking), *_PARTINGS)))
    if not talk.given and re.search(r"\b(?:tips?|ideas?|advice|suggestions?|pointers)\b", normalise(request.text)):
        _say_more_steps(request, talk, background)
    return Turn.Outcome.ANSWERED


def _give_more(request: Request, talk: Talk, background: Background) -> Turn.Outcome:
    """Whatever was asked stays open, and is not asked again."""
    has_more = _say_more_steps(request, talk, background)
    kept = {key: request.state[key] for key in ("awaits", "replies") if key in request.state}
    if has_more:
        request.offer_more(talk=talk.model_dump(mode="json"), **kept)
    elif kept:
        request.recorder.update(state=kept | {"talk": talk.model_dump(mode="json")})
    return Turn.Outcome.ANSWERED


def _say_more_steps(request: Request, talk: Talk, background: Background) -> bool:
    limits = background.limits(talk)
    is_specific = bool(talk.answers) and not listening.asks_for_more(request.text) and "?" in request.text
    entries = advising.entries_on_request(request, talk, limits, request.text if is_specific else "")
    steps = advising.offered(request, talk, entries, limits)[: advising.step_count(request, talk)]
    if steps:
        advising.advise(request, talk, steps, entries, limits)
    else:
        advising.say_nothing_fits(request, talk, entries, limits)
    return bool(steps)


def _say_today(request: Request, records: Records) -> Turn.Outcome:
    return _go_on_with(request, training_today.say_readiness(request, records))


def _go_on_with(request: Request, entry: str) -> Turn.Outcome:
    if request.may_use("library") and not wants_short_answers(request.participant):
        say_why(request, entry)
    talk = Talk(began=request.turn.created, wish=entry.replace("-", " "), wants_goal=False)
    request.offer_more(talk=talk.model_dump(mode="json"))
    return Turn.Outcome.ANSWERED


SPECIALIST = Specialist("coach", (Need.ADVICE,), answer, ("library",), keeping.WRITES, following.fit)
