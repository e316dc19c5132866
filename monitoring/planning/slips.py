"""Corrects typing slips in the words that a request hangs on."""

import re
from functools import lru_cache
from itertools import accumulate

from rapidfuzz.distance import DamerauLevenshtein

from agents.data_scientist.planner.spelling import correct, english
from agents.language.calendar import WEEKDAYS
from agents.language.names import find_activities, find_names
from agents.language.text import Text

_KNOWN = (
    *("goes", "drops", "falls", "rises", "stays", "spikes", "exceeds", "above", "below", "under", "whenever"),
    *("alert", "alerts", "warn", "notify", "remind", "reminder", "reminders", "report", "summary", "review"),
    *("overview", "recap", "update", "each", "recurring"),
    *("cancel", "delete", "remove", "pause", "resume", "change", "instead"),
    *("every", "daily", "weekly", "monthly", "morning", "evening", "tonight", "tomorrow", "minutes"),
    *(f"{day}{plural}" for plural in ("", "s") for day in (*WEEKDAYS, "weekday", "weekend")),
)
# Text-message spellings, and turns of phrase carried over from other languages.
_SHORTHAND = (
    (r"\b(to|week)?nite(s?)\b", r"\1night\2"),
    (r"\b2(?:moro|morrow|mrw)\b", "tomorrow"),
    (
        r"\b(remind me) 2 (?!(?:min|h(?:ou)?r|day|week|month|time)s?\b|minute|[ap]\.?m\b|o['’]?clock)(?=[a-z])",
        r"\1 to ",
    ),
    (r"\b(send|give|show|tell|remind) to me\b", r"\1 me"),
    (r"\b(want|like|need) that you\b", r"\1 you to"),
    (r"\bmy (?:goes|gols|goels)\b", "my goals"),
    (r"^(?:it )?is possible (?=to .*\?)", "is it possible "),
    (r"\b(?:how|what) about (send|remind|text|email)ing me\b", r"can you \1 me"),
    (rf"\ball the ({'|'.join(WEEKDAYS)}|day|morning|evening|night)s\b", r"every \1"),
    (r"\bplease to (?=remind|send)", "please "),
)
_SHORTEST_CAPITALISED = 7
_LIKE_A_DAY = re.compile(r"(?<![\w'’])(?!work)([mtwfs][a-z]{2,7}d(?:[aeiy]{1,2}))(s?)(?!\w)", re.IGNORECASE)
_BEFORE_A_DAY = re.compile(r"(?:\b(?:on|every|each|next|this) |[+&/] ?)$", re.IGNORECASE)


@lru_cache(maxsize=256)
def mended(text: str) -> str:
    text = _LIKE_A_DAY.sub(_mended_day, text)
    text = re.sub(r"(?<![\w/'’])[A-Za-z]{3,}(?![\w/'’])", _mended_word, text)
    for pattern, plain in _SHORTHAND:
        text = re.sub(pattern, plain, text, flags=re.IGNORECASE)
    return text


@lru_cache(maxsize=256)
def with_measures_mended(text: str, own_words: frozenset[str] = frozenset()) -> str:
    """Takes only the corrections that make a measure's name, since the rest is the person's own wording."""
    pieces = re.split(r"((?<![\w/'’])[A-Za-z]{3,}(?![\w/'’]))", re.sub(r"(?i)\bhart(?= ?rate)", "heart", text))
    guesses = [correct(each.lower(), own_words=own_words) if at % 2 else each for at, each in enumerate(pieces)]
    guessed = Text("".join(char.lower()[0] for char in "".join(guesses)))
    find_names(guessed)
    find_activities(guessed)
    guessed.drop("goals?|progress|activity|recovery|heart|vitals")
    starts = accumulate(map(len, guesses), initial=0)
    return "".join(
        guess if guess != piece.lower() and guessed.rest[start : start + 1] == "·" else piece
        for piece, guess, start in zip(pieces, guesses, starts, strict=False)
    )


def _mended_day(match: re.Match[str]) -> str:
    """Weekdays are spelt by ear, so they are often more than one letter off."""
    word = match[1].lower()
    may_be_a_name = match.start() and match[0].istitle() and len(match[0]) < _SHORTEST_CAPITALISED
    if word in english() or (may_be_a_name and not _BEFORE_A_DAY.search(match.string[: match.start()])):
        return match[0]
    days = (day for day in (*WEEKDAYS, "weekday") if day[0] == word[0])
    distance, day = min((DamerauLevenshtein.distance(word, day), day) for day in days)
    return day + match[2] if 0 < distance <= len(day) // 3 else match[0]


def _mended_word(match: re.Match[str]) -> str:
    word = match[0].lower()
    may_be_a_name = match.start() and match[0].istitle() and len(word) < _SHORTEST_CAPITALISED
    near = [known for known in _KNOWN if known[0] == word[0] and DamerauLevenshtein.distance(word, known) <= 1]
    if not near or word in near or may_be_a_name or word in english() or find_names(Text(word)):
        return match[0]
    return near[0]
