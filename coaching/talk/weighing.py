"""A question on whether to do something. Tips or a reflection would read as a yes, so the domain expert answers it."""

import re

from agents.expert import medicine
from agents.expert.whether import asks_whether
from agents.library.words import terms
from agents.team import Need
from coaching.talk import listening
from coaching.talk.advice.fitting import is_plain_wish
from coaching.talk.cues import Move
from coaching.talk.limits import limits_in
from coaching.talk.spelling import mended
from coaching.talk.state import Talk
from coaching.talk.ways import WAYS

_WORDS_OF_A_TALK = frozenset(
    terms(
        "instead try maybe start begin bit little few idea tip advice suggestion help goal plan target set choose pick"
    )
)
_OPEN = r"\b(?:how|what(?! if)|whats|which|when|where|why|any\w*|you|tips?|ideas?|advice|ways?|help\w*|suggest\w*)\b"
# A verb before its subject asks for a yes or a no.
_INVERTED = r"(?:^|[,.!] )(?:is|are|would|will|does|could|can) (?!you\b|u\b|there\b|any|i\b)\w+ \w[^.!]*\?$"
_INVERTED += r"|, (?:is|would|will|does) (?:that|it|this) \w"
_HESITATES = r"\b(?:maybe|perhaps|probably|i (?:guess|think|suppose)|because|um+|hmm+|dunno)\b"
# Fewer telling words only name a subject, as "better meals?" does, or give a doubtful answer.
_FEWEST_TERMS = 4
# A figure, a going without, or a short question after a statement.
_OF_A_PLAN = r"\d|\b(?:no|without|only|instead)\b|[,.!] (?:\w+ ){0,2}\w+\?$"


def seat_for(talk: Talk, text: str) -> Need | None:
    """None where the message is the coach's own to answer."""
    plain = mended(text)
    is_whether = asks_whether(text) or bool(re.search(_INVERTED, plain))
    is_closed = is_whether or (plain.endswith("?") and not re.search(_OPEN, re.split(r"(?<=[.!]) ", plain)[-1]))
    # "Can I exercise on a beta blocker?" too, since the answer turns on the medicine.
    if is_closed and medicine.names_one(text):
        return Need.MEDICINE
    # Once a goal is put forward, "can I do less?" is a word on that.
    if not is_closed or talk.awaits_agreement or _is_harmless(talk, text):
        return None
    move = listening.plain_move(text)
    if is_whether:
        return None if move in (Move.WANTS_GOAL, Move.LEAVES) else Need.KNOWLEDGE
    if move or listening.states_a_wish(text) or (talk.answers and re.search(_HESITATES, plain)):
        return None
    is_a_plan = len(terms(plain)) >= _FEWEST_TERMS and re.search(_OF_A_PLAN, plain)
    return Need.KNOWLEDGE if is_a_plan or not talk.area or listening.hints_at_harm(plain) else None


def _is_harmless(talk: Talk, text: str) -> bool:
    """Whether it names nothing but what the coach would put forward itself."""
    own = "|".join(way.words for way in WAYS.values() if talk.area in way.areas and way.words and not way.is_by_request)
    rest = re.sub(rf"\b(?:{own})\b", "", mended(text))
    left = [word for word in re.findall(r"\w+", rest) if not _WORDS_OF_A_TALK.issuperset(terms(word))]
    return not (limits_in([text]) or re.search(r"\d", rest)) and (not left or is_plain_wish(" ".join(left)))
