"""Mends slips in the names that a warning hangs on, which are the words that people find hardest to spell."""

import re
from collections.abc import Collection

from rapidfuzz.distance import DamerauLevenshtein

from agents.data_scientist.planner.spelling import english

_LONG_NAME = 9


def names_in(patterns: Collection[str]) -> frozenset[str]:
    return frozenset(re.findall(r"(?<![\\a-z])[a-z]{6,}", " ".join(patterns)))


def with_names_mended(plain: str, names: Collection[str]) -> str:
    def mended(match: re.Match[str]) -> str:
        word = match[0]
        if word in names or word in english():
            return word
        near = ((DamerauLevenshtein.distance(word, name), name) for name in names if name[0] == word[0])
        distance, name = min(near, default=(len(word), word))
        return name if distance <= 1 + (len(name) >= _LONG_NAME) else word

    return re.sub(r"[a-z]{5,}", mended, plain)
