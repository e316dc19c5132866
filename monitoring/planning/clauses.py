"""Tells what a message asks from what it says around that, such as its reasons."""

import re
from dataclasses import dataclass

from agents.language.text import normalise
from agents.manager import wording
from monitoring.planning.slips import mended

_BREAK = re.compile(
    r"(?<=[.!?;])(?<![ap]\.m\.)(?<!\bdr\.) |(?<=,) | (?=[-–—] |(?:so|because|cos|since i|(?:can|could) (?:you|u))\b)",
    re.IGNORECASE,
)
_FILLER = re.compile(
    r"^(?:\W|(?:h+m+|u+[mh]+|a+h+|oh|ugh|oops|hey|hi|ok|okay|yeah|yes|right|so|and|but|also|well|wait|sorry|actually"
    r"|maybe|thanks|great|cool|no(?! more)|nah|on second thoughts?)\b)+",
    re.IGNORECASE,
)
_STATES = (
    r"(?:i|im|ive|ill|my|we|were|its|thats|because|cos|since|as|no need to worry"
    r"|(?!wh|how)(?:[a-z]+ ){1,2}(?:is|are|said|says|wants))\b"
)
_ASKS = (
    r"(?<!want )(?<!wants )(?<!told )(?<!tells )(?<!asked )(?<!for )me|you|remind\w*"
    r"|(?:want|need|like|love) (?:an?|to (?:know"
    r"|be|get|see|hear))|reports?|summary|alerts?|alerted|warn\w*|notif\w+|if|when|whenever"
)
_POINTS = (
    r"it|that|them|this|those|1|reminders?|reminding|reports?|reviews?|summary|recap|nudges?|alerts?|rules?|warnings?"
)
_MAKES = r"(?<!they )(?<!theyll )(?:remind|ping|nudge|prompt|text|alert|warn|notify|tell) me|every|each"
_DONE_TO = {
    "cancel": "cancell?ed|deleted|removed|stopped|gone",
    "pause": "paused|muted|on hold|(?:turned|switched) off",
    "resume": "resumed|back on",
    "change": "changed|moved",
}
# Orders that are put as wishes.
_WISHES = (
    *(
        (rf"^(?:i['’]?d like|i would like|i want|i need|can i have|could i have) (.+?) (?:{done})\b", rf"{verb} \1")
        for verb, done in _DONE_TO.items()
    ),
    (r"^((?:that|the|my|it)\b.*?) (?:is (?:no longer|not) needed|isn['’]?t needed|can go(?=\W*$))", r"cancel \1"),
)


@dataclass(frozen=True)
class Order:
    # Without the remarks that follow it.
    words: str
    # What was said before it.
    lead: str = ""


def says(text: str, pattern: str) -> bool:
    return wording.says(mended(text), pattern)


def pieces_of(text: str) -> list[str]:
    return _BREAK.split(" ".join(mended(text).split()))


def _bare(piece: str) -> str:
    return _FILLER.sub("", piece)


def _is_a_statement(piece: str) -> bool:
    return bool(re.match(_STATES, normalise(_bare(piece))))


def is_a_remark(piece: str) -> bool:
    """Such as "I work nights", which asks for nothing."""
    return not _bare(piece) or (_is_a_statement(piece) and not says(piece, _ASKS))


def set_apart(text: str) -> tuple[str, str]:
    """The remarks, and the rest."""
    pieces = pieces_of(text)
    asked = " ".join(each for each in pieces if not is_a_remark(each))
    return " ".join(filter(is_a_remark, pieces)), _bare(asked)


def find_order(text: str, verbs: str) -> Order | None:
    pieces = pieces_of(text)
    for place, piece in enumerate(pieces):
        lead = " ".join(pieces[:place])
        # In "remind me at nine, stop that snacking", the second part is what to be told.
        is_free = not _bare(lead) or (says(piece, _POINTS) and not says(lead, _MAKES))
        words = _as_an_order(_bare(piece))
        if is_free and re.match(rf"{wording.POLITELY}(?:{verbs})\b", normalise(words)):
            rest = [each for each in pieces[place + 1 :] if not _is_a_statement(each) or re.search(r"\d", each)]
            return Order(" ".join([words, *rest]), lead)
    return None


def _as_an_order(words: str) -> str:
    for wish, order in _WISHES if says(words, _POINTS) and not says(words, _MAKES) else ():
        words = re.sub(wish, order, words, flags=re.IGNORECASE)
    return words


def orders(text: str, verbs: str) -> bool:
    return wording.orders(mended(text), verbs) or find_order(text, verbs) is not None


def last_words(text: str) -> list[str]:
    """The message from each of its pieces on, until one of them has asked for something new."""
    pieces = pieces_of(text)
    return [_bare(" ".join(pieces[at:])) for at in range(len(pieces)) if not says(" ".join(pieces[:at]), _MAKES)]


def without_its_term(words: str) -> str:
    """ "For a week" and "until Monday" do not say which one is meant."""
    term = r"for (?:an?|the (?:next|rest|week\w*|time|moment)|now|good|(?:\d+|two|three) (?:day|week|month)s?)"
    return re.split(rf"\b(?:until|till|while|because|{term})\b", words, flags=re.IGNORECASE)[0]
