"""Corrects typing slips towards the words that the planner knows."""

import re
from functools import cache

from rapidfuzz.distance import DamerauLevenshtein
from spellchecker import SpellChecker

from agents.data_scientist.planner.vocabulary import CUES, EVERYDAY, KEY_WORDS, SHORTHAND
from agents.language.calendar import MONTHS, WEEKDAYS
from agents.language.names import find_activities, find_names
from agents.language.quantities import UNIT_WORDS
from agents.language.text import Text, normalise
from ingestion.activities import ACTIVITIES
from ingestion.metrics import METRICS

_UNDERSTOOD = re.compile("|".join([*UNIT_WORDS.values(), *CUES.values(), *(name[:3] for name in MONTHS), "sept|pm"]))
_COMPARATIVE = "more|less|better|worse|higher|lower|longer|shorter|fewer"
_LIMITS = ("below", "under", "above", "over")
_WORKOUTS = ("runs", "run", "rides", "ride", "walks", "walk", "swims", "swim", "hikes", "hike", "jogs", "bike", "yoga")
_LEADS = ("many", "number of", "longest", "shortest", "fastest", "my last", "per", "bike", "cycle", "did i")
_BEFORE_A_WORKOUT = re.compile(rf"(?:{'|'.join(rf'(?<={lead} )' for lead in _LEADS)})[a-z]{{3,5}}\b")


@cache
def english() -> SpellChecker:
    return SpellChecker(distance=1)


@cache
def _targets() -> tuple[str, ...]:
    """In order of preference."""
    names = " ".join([each.name for each in METRICS.values()] + [each.name for each in ACTIVITIES.values()])
    registered = re.findall(r"[a-z]{4,}", normalise(names))
    common = sorted(EVERYDAY, key=lambda word: (-english()[word], word))
    return tuple(
        dict.fromkeys([*KEY_WORDS, *MONTHS, *WEEKDAYS, *(f"{day}s" for day in WEEKDAYS), *common, *registered])
    )


def correct(text: str, own_activities: frozenset[str] = frozenset(), own_words: frozenset[str] = frozenset()) -> str:
    """A real English word is left alone, since "wine" is no slip for "time", nor "height" for "weight"."""
    text = re.sub(r"\b[a-z]+/[a-z]+\b(?!/)", _without_slash, text)
    text = re.sub(r"\bb ?4\b", "before", text)
    text = re.sub(r"(?<!a )\b2 day(?= ?\??$)", "today", text)
    # In "add up to last month", nothing ends last month.
    text = re.sub(
        r"\b(add(?:s|ed)? up|total(?:s|led)? up|c[oa]mes?|amount(?:s|ed)?) to(?= last| this| in| over)", r"\1", text
    )
    text = re.sub(r"\b(last|this|past|per) weak\b", r"\1 week", text)
    text = re.sub(r"\b(in the (?:last|past) \d+)(?= (?:was|were|did|have|had)\b| ?\??$)", r"\1 days", text)
    text = re.sub(r"\b[a-z]{4,6}(?= \d)", lambda word: word[0] if word[0] in own_words else _as_a_limit(word[0]), text)
    text = _BEFORE_A_WORKOUT.sub(lambda word: word[0] if word[0] in own_words else _as_a_workout(word[0]), text)
    text = re.sub(
        r"(?<![\w/])[a-z]+(?![\w/])",
        lambda word: word[0] if word[0] in own_words else _correct_word(word[0], own_activities),
        text,
    )
    return re.sub(
        rf"\b((?:{_COMPARATIVE})(?:(?: \w+){{0,3}}|(?: \w+)+(?= then (?:on|in) )))(?<! and) then(?= \w)",
        r"\1 than",
        text,
    )


def _as_a_workout(word: str) -> str:
    """A short slip is near too many words to be mended, except where a workout is expected."""
    if word in EVERYDAY or word in SHORTHAND or word in _targets() or _UNDERSTOOD.fullmatch(word):
        return word
    if find_names(Text(word)) or find_activities(Text(word)):
        return word
    near = [known for known in _WORKOUTS if known[0] == word[0] and DamerauLevenshtein.distance(word, known) == 1]
    if word in english():
        # A dropped letter can leave a real word. With any other slip, "rums" would be runs.
        near = [known for known in near if len(known) > len(word) and known[:2] == word[:2]]
    return min(near, key=lambda known: known.endswith("s") != word.endswith("s"), default=word)


def _without_slash(match: re.Match[str]) -> str:
    """Between two measures it means "and". In a unit it stays."""
    both = [SHORTHAND.get(word, word) for word in match[0].split("/")]
    return " and ".join(both) if all(find_names(Text(word)) for word in both) else match[0]


def _as_a_limit(word: str) -> str:
    """Before a number, even a real word is a slip if it is all but "below" or the like."""
    near = (known for known in _LIMITS if known[0] == word[0] and DamerauLevenshtein.distance(word, known) == 1)
    return word if word in EVERYDAY else next(near, word)


def _consonants(word: str) -> str:
    return word[0] + re.sub(r"[aeiou]", "", word[1:])


def _unlikeness(word: str, known: str) -> tuple[int, bool, bool]:
    """Swapped letters are the commonest slip, and dropped ones the next, so those win a tie."""
    return DamerauLevenshtein.distance(word, known), sorted(word) != sorted(known), not {*word} <= {*known}


def _correct_word(word: str, own_activities: frozenset[str]) -> str:
    if word in SHORTHAND:
        return SHORTHAND[word]
    if len(word) < 3 or word in EVERYDAY or word in english() or _UNDERSTOOD.fullmatch(word) or word in _targets():
        return word
    if find_names(Text(word)) or find_activities(Text(word), own_activities):
        return word
    best = min(_targets(), key=lambda known: _unlikeness(word, known))
    distance = DamerauLevenshtein.distance(word, best)
    if distance == 1 or (distance == 2 and len(word) >= 9):
        return best
    # Vowels are the first thing that hurried typing drops.
    if shortened := next((known for known in KEY_WORDS if _consonants(known) == _consonants(word)), None):
        return shortened
    halves = ((word[:cut], word[cut:]) for cut in range(2, len(word) - 1))
    joined = next((pair for pair in halves if all(half in _targets() for half in pair)), None)
    if joined:
        return " ".join(joined)
    return best if distance == 2 and len(word) >= 7 else word
