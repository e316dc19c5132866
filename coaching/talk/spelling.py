"""Mends slips in the words by which the coach knows a wish or a limit."""

import re
from functools import lru_cache

from rapidfuzz.distance import DamerauLevenshtein

from agents.data_scientist.planner.spelling import english
from agents.language.text import normalise
from agents.library.entries import core
from agents.library.words import SMALL_WORDS, term_of

# In order of preference, since "fiter" is as near to "fibre".
_WORDS = """
exercise exercising fitter fitness active walking running swimming cycling stronger strength muscle stretch flexible
sleep sleeping asleep better tired energy weight eating diet food meals breakfast dinner healthy healthier healthily
vegetables snacking sugar water alcohol drinking coffee caffeine smoking cigarettes vaping stress stressed relax
anxious lonely friends advice suggestions improve vegetarian vegan lactose intolerant allergic allergy peanuts coeliac
gluten asthma arthritis knee knees ankle shoulder pregnant shifts night nights baby afford money budget wheelchair
"""
_KNOWN = tuple(_WORDS.split())
_LONG = 8


def mended(text: str) -> str:
    """Normalised too. A word of English or of the library is left alone."""
    return re.sub(r"\b[a-z]{4,}\b", lambda word: _mended(word[0]), normalise(text))


@lru_cache(maxsize=4096)
def _mended(word: str) -> str:
    if word in _KNOWN or word in SMALL_WORDS or word in english() or term_of(word) in core().spread:
        return word
    slips = {known: DamerauLevenshtein.distance(word, known) for known in _KNOWN if known[0] == word[0]}
    most = 2 if len(word) >= _LONG else 1
    near = [known for known, count in slips.items() if count <= most or (count <= 3 and _sound(known) == _sound(word))]
    return min(near, key=slips.__getitem__, default=word)


def _sound(word: str) -> str:
    """Much the same for a word and for its spelling by ear."""
    for letters, sound in (("xc|xs", "x"), ("c(?=[eiy])|z", "s"), ("c", "k"), ("(?<=s)th", ""), (r"(.)\1", r"\1")):
        word = re.sub(letters, sound, word)
    return re.sub("[aeiouy]+", "a", word.removesuffix("e"))
