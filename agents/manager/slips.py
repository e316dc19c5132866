"""Mends typing slips in the words that make a request, and never in what the request is about."""

import re

from rapidfuzz.distance import DamerauLevenshtein

from agents.data_scientist.planner.spelling import english
from agents.memory.medicines import medicines_in

_ASKING = (
    *("please", "remember", "forget", "delete", "remove", "erase", "ignore", "scratch", "keep", "note", "save"),
    *("store", "actually", "sorry", "wrong", "meant", "mistake", "correction", "that", "this", "about", "everything"),
    *("could", "would", "thanks", "don't", "what", "know", "told", "mind", "cancel"),
)
_SHORTHAND = {
    **dict.fromkeys(("plz", "pleas", "pleese", "plse"), "please"),
    **dict.fromkeys(("rmbr", "rember", "rmember", "remba"), "remember"),
    **{"u": "you", "abt": "about", "dnt": "don't", "tht": "that", "ment": "meant", "rong": "wrong"},
    **dict.fromkeys(("sry", "sory", "soz"), "sorry"),
}
_BETWEEN = re.compile(
    r"i|you|it|the|an?|to|in|do|dont|not|no|can|will|just|and|but|so|also|oh|ok|okay|hey|hi|wait|pls|got|name"
)
# After a statement, only these can open a request without a pause.
_SIGNING_OFF = re.compile(r"(?<= )([a-z]{3,}(?: [a-z]{5,})?)( (?:that|this|it))?(?=\W*$)")
_PIECE = re.compile(r"[^,.;:!?\n]+")
_WORD = re.compile(r"[^\W_]+(?:['’]\w+)?")
_LONG_WORD = 8


def mended(message: str) -> str:
    return _PIECE.sub(lambda piece: _with_its_end_mended(_with_its_start_mended(piece)), message)


def _with_its_start_mended(piece: re.Match[str]) -> str:
    """Stops at the first word that is no part of a request, since the person's own wording begins there."""
    text, done, end = piece[0], "", 0
    # A lone word after a comma may be the next in a list of medicines.
    if piece.start() and len(text.split()) == 1 and _meant(text.strip()) not in ("please", "thanks", "actually"):
        return text
    for word in _WORD.finditer(text):
        meant = _meant(word[0])
        if meant.lower() not in _ASKING and not _BETWEEN.fullmatch(re.sub(r"['’]", "", meant.lower())):
            break
        done, end = done + text[end : word.start()] + meant, word.end()
        if meant.lower() == "about":
            break
    return done + text[end:]


def _with_its_end_mended(text: str) -> str:
    def in_full(match: re.Match[str]) -> str:
        words = [each if (meant := _meant(each)) not in ("please", "remember") else meant for each in match[1].split()]
        return " ".join(words) + (match[2] or "")

    return _SIGNING_OFF.sub(in_full, text)


def _meant(word: str) -> str:
    plain = word.lower()
    if plain in _SHORTHAND:
        return _SHORTHAND[plain]
    if len(plain) < 4 or not plain.isalpha() or plain == "dont" or word.isupper() or plain in english():
        return word
    distance, known = min((DamerauLevenshtein.distance(plain, each), each) for each in _ASKING)
    is_near = distance <= 1 + (len(known) >= _LONG_WORD) and known[0] == plain[0]
    return known if is_near and not medicines_in(word) else word
