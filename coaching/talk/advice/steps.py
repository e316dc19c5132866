"""Practical steps, quoted from the library's "What helps" passages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from agents.expert.knowledge import is_named
from agents.library.search import Hit, find_document, passages_of, search
from agents.reply import sentences
from agents.team import Request
from coaching.talk.limits import LIMITS

_TOPICS = ("sleep", "exercise", "habit", "metric", "lab", "condition", "symptom")
_AILMENTS = ("condition", "symptom")
_FOR_A_LIMIT = {key for limit in LIMITS for key in (limit.entry, limit.food_entry)} - {
    "cycling-and-swimming",
    "exercise-in-pregnancy",
    "shift-work",
}
_IDIOMS = re.compile(r"\brun(?:ning)?[ -](?:on (?:empty|fumes|no sleep)|down|ragged)\b", re.IGNORECASE)
_NEAR_THE_BEST = 0.7
_TREATMENT = re.compile(r"\b(?:medicines?|prescri\w+|surgery|operation|tablets?|antibiotics|is treated|hospital)\b")
# Such a sentence makes sense only after the one before it.
_LEANS_BACK = re.compile(
    r"^(?:Then|So do|Afterwards|This|These|They|It|Stop if|Practise at|\w+ (?:it|them)|When your mind)\b"
)


@dataclass(frozen=True)
class Step:
    text: str
    hit: Hit


def entries_on(query: str) -> list[Hit]:
    query = _IDIOMS.sub("tired", query)
    hits = (hit for hit in search(query, limit=4, topics=_TOPICS) if _is_theirs(hit, query))
    found = [(hit.relevance, helps) for hit in hits if (helps := what_helps(hit.key))]
    return [helps for relevance, helps in found if relevance >= _NEAR_THE_BEST * found[0][0]]


def _is_theirs(hit: Hit, query: str) -> bool:
    """A word in common with an illness, or with someone else's limit, is no reason to advise on it."""
    return (hit.topic not in _AILMENTS and hit.key not in _FOR_A_LIMIT) or is_named_in(hit, query)


def is_named_in(hit: Hit, text: str) -> bool:
    document = find_document(hit.key)
    return document is None or is_named(document, text)


def what_helps(key: str) -> Hit | None:
    return next((hit for hit in passages_of(key) if hit.section == "What helps"), None)


def steps_of(hit: Hit) -> list[Step]:
    texts: list[str] = []
    for sentence in sentences([hit.source.text]):
        if texts and _LEANS_BACK.match(sentence):
            texts[-1] += f" {sentence}"
        else:
            texts.append(sentence.removeprefix("- "))
    return [Step(text, hit) for text in texts if not _TREATMENT.search(text)]


def say_why(request: Request, key: str) -> None:
    """Quotes how an entry opens, which gives the reason for the advice."""
    request.credit("domain_expert")
    opening = passages_of(key)[0].source
    request.reply.retrieved("library", opening.title, [opening])
    request.reply.say(list(sentences([opening.text]))[:2], sources=[opening])


def say_steps(request: Request, steps: Sequence[Step]) -> None:
    request.credit("domain_expert")
    for source, group in groupby(steps, key=lambda step: step.hit.source):
        request.reply.retrieved("library", source.title, [source])
        request.reply.say([f"- {step.text}" for step in group], sources=[source])
