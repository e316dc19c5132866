"""What a message does to the talk. Code narrows the moves that it could be, and the model chooses among them."""

import re
from dataclasses import dataclass

from agents import prompts
from agents.data_scientist.planner.choices import choice_schema
from agents.language.text import normalise
from agents.memory.statements import clauses_of
from agents.steps import Recorder
from coaching.talk import cues
from coaching.talk.cues import Move
from coaching.talk.figures import plain_words
from coaching.talk.hearing import topics_in
from coaching.talk.limits import limits_in
from coaching.talk.state import Talk, Topic


@dataclass(frozen=True)
class Heard:
    move: Move
    # Something that it told without being asked.
    also: Topic | None = None


ADVISE_NOW, SET_A_GOAL, NO_GOAL = "Just give me advice", "Help me set a goal", "No goal for now"
AGREE, EASIER, ANOTHER_WAY = "Yes, set it", "Make it easier", "Something else"

_MORE = r"(?:(?:ok|please|tell|give|me|any|some|what|anything|more|else|other|tips|ideas|go on),? ?)+\W*$"
_ADVICE = r"\b(?:ideas?|advice|advise|tips?|suggest\w*|recommend\w*|options)\b"
_WISHES = r"\b(?:i (?:really |just )?(?:want|need) to|(?:id|would) (?:really )?(?:like|love))\b"
# "I'm not sure how much I want it" asks nothing.
_MUSING = r"(?i)\b(?:sure|know|idea|wonder|surprised|believe|reali[sz]ed?|noticed?|hate) how (?:much|many|far|long)\b"
_DENIES_A_CHANGE = (
    r"\b(?:dont|do not|doubt|cant|cannot|couldnt|no need to|not sure)(?: \w+){0,5} "
    r"(?:harder|tougher|easier|smaller|higher|more(?! than i (?:can|want))|push)\b"
)
# Being unsure makes a goal smaller too.
_AGAINST: dict[Move | None, tuple[Move, ...]] = {Move.HARDER: (Move.EASIER, Move.UNSURE), Move.EASIER: (Move.HARDER,)}
_VOLUNTEERED = (Topic.BARRIER, Topic.TRIED, Topic.LIKES, Topic.WHY)
_MOST_CHARACTERS = 400


def plain_move(text: str, *, of_a_goal: bool = False) -> Move | None:
    plain = _without_idioms(text) if of_a_goal else plain_words(text)
    sure = {Move.LEAVES: cues.SURE[Move.LEAVES], **cues.SURE_OF_A_GOAL, **cues.SURE} if of_a_goal else cues.SURE
    found = [move for move, words in sure.items() if re.search(words, plain)]
    if Move.AGREES in found and "?" in plain:
        found.remove(Move.AGREES)
    # "Don't make it harder" asks for the opposite of what it names.
    if found and found[0] in (Move.HARDER, Move.EASIER) and re.search(_DENIES_A_CHANGE, plain):
        return None
    return next(iter(found), None)


def opening_move(text: str) -> Move:
    """A question calls for advice at once. A wish opens a talk, even with a question mark."""
    plain = normalise(text)
    clauses = clauses_of(re.sub(_MUSING, "that", text))
    # Question marks may end an exclamation, where a wish follows.
    is_wish_last = bool(clauses) and not clauses[-1].is_question and re.search(_WISHES, normalise(clauses[-1].text))
    is_asked = any(each.is_question for each in clauses) and not (is_wish_last and "??" in text)
    is_question = is_asked or ("?" in text and not re.search(_WISHES, plain))
    asks_for_help = re.search(r"\b(?:can|could|will|would) you (?:please )?(?:help|coach)\b", plain)
    # With no word of themselves, "snack ideas" or "suggest a routine" is an order, and no wish to talk over.
    is_an_order = re.search(_ADVICE, plain) and not re.search(r"\b(?:i|im|ive|id)\b", plain)
    wants_advice = is_an_order or (is_question and not asks_for_help)
    return plain_move(text) or (Move.WANTS_ADVICE if wants_advice else Move.ANSWERS)


def states_a_wish(text: str) -> bool:
    return bool(re.search(_WISHES, normalise(text)))


def wants_no_goal(text: str) -> bool:
    return plain_move(text) == Move.LEAVES


def says_no(text: str) -> bool:
    return bool(re.search(cues.SURE_OF_A_GOAL[Move.UNSURE], normalise(text)))


def leaning(text: str) -> Move | None:
    """HARDER or EASIER, where the words ask for only one of them."""
    plain = _without_idioms(text)
    if (sure := plain_move(text, of_a_goal=True)) in (Move.HARDER, Move.EASIER):
        return sure
    found = _hinted(cues.LEANS, plain)
    return found[0] if len(found) == 1 and not re.search(_DENIES_A_CHANGE, plain) else None


def is_only_curious(text: str) -> bool:
    return bool(re.search(cues.CURIOUS, normalise(text)))


def asks_for_more(text: str) -> bool:
    return bool(re.match(_MORE, plain := normalise(text)) and re.search(r"more|else|other|go on", plain))


def only_nods(text: str) -> bool:
    plain = normalise(text)
    asks_leave = re.match(r"(?:ok|okay|fine|alright|all right|good) (?:to (?!know|hear)|if |for )", plain)
    begins_as_one = re.match(rf"(?:{cues.ASSENT}|thanks|thank you|ill|i will|i guess|will do|sounds)\b", plain)
    return bool(begins_as_one) and not asks_leave and "?" not in text


def opens_with_yes(text: str) -> bool:
    plain = _without_idioms(text)
    return bool(re.match(rf"(?:sounds )?(?:{cues.ASSENT})\b", plain)) and not re.search(cues.HEDGE, plain)


def hints_at_harm(text: str) -> bool:
    """Without such a hint the model is not asked, since it finds harm in ordinary wishes."""
    return bool(re.search(cues.HARM, normalise(text)))


def may_be_unsafe(text: str) -> bool:
    sentences = re.split(r"(?<=[.!?]) +", text)
    return any(re.search(cues.INTENDS, normalise(each)) and hints_at_harm(each) for each in sentences)


def moves_for(talk: Talk, text: str) -> list[Move]:
    """All that the message could be doing."""
    if sure := plain_move(text, of_a_goal=talk.awaits_agreement):
        moves = [sure]
    elif talk.awaits_agreement:
        against = _AGAINST.get(leaning(text), ())
        moves = [move for move in _moves_on_a_goal(text) if move not in against] or [Move.ANSWERS]
    else:
        hinted = _hinted(cues.POSSIBLE, plain_words(text))
        moves = [Move.ANSWERS, *(move for move in hinted if talk.answers or move != Move.LEAVES)]
    return [*moves, *[Move.UNSAFE] * may_be_unsafe(text)]


def listen(recorder: Recorder, talk: Talk, text: str, question: str = "") -> Heard:
    """One model call, or none where only one move is possible."""
    moves = moves_for(talk, text)
    options: dict[str, list[str]] = {"move": [*moves]}
    open_topics = [topic for topic in _VOLUNTEERED if topic not in talk.heard and topic != talk.pending]
    later = re.split(r"(?<=[.!]) +", text)[1:]
    if talk.pending and open_topics and not all(map(topics_in, later)):
        options["also"] = ["nothing", *open_topics]
    if len(options) == len(options["move"]) == 1:
        return Heard(moves[0])
    asked = "Shall we make that your goal?" if talk.awaits_agreement else question or "How can I help?"
    shown = f"Coach: {asked}\nPerson: {' '.join(text.split())[:_MOST_CHARACTERS]}"
    decision = recorder.decide("listen", prompts.messages("listen", shown), choice_schema(options))
    also = decision.get("also", "nothing")
    return Heard(Move(decision["move"]), None if also == "nothing" else Topic(also))


def _moves_on_a_goal(text: str) -> list[Move]:
    plain, has_limit = _without_idioms(text), bool(limits_in([text]))
    changes = _hinted(cues.POSSIBLE_OF_A_GOAL, plain)
    if re.search(_DENIES_A_CHANGE, plain):
        changes = [move for move in changes if move != Move.HARDER]
    # Thanks that come with a yes are no farewell.
    hinted = _hinted(cues.POSSIBLE, re.sub(r"\bthanks?(?: you)?", "", plain))
    is_hedged = re.search(cues.HEDGE, plain) or has_limit or Move.LEAVES in hinted
    if opens_with_yes(text) or (re.search(cues.WILLING, plain) and not is_hedged):
        return [Move.AGREES, *changes, *hinted, Move.UNSURE if opens_with_yes(text) else Move.ANSWERS]
    speaks_of_it = not has_limit and re.search(r"\b(?:thats?|this|its?)\b(?! \d| twice| once)", plain)
    if speaks_of_it and not changes:
        changes = [Move.EASIER, Move.ANOTHER_WAY]
    return [*[Move.ANSWERS] * (not speaks_of_it), *changes, Move.UNSURE, *_hinted(cues.POSSIBLE, plain)]


def _hinted(signs: dict[Move, str], plain: str) -> list[Move]:
    return [move for move, words in signs.items() if re.search(words, plain)]


def _without_idioms(text: str) -> str:
    return re.sub(cues.NO_OBJECTION, "fine", plain_words(text))
