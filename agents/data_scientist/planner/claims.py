"""Takes out a figure that the person claims or doubts. It is a guess at the answer, and no filter."""

import re

from agents.data_scientist.planner.pieces import Piece
from agents.data_scientist.planner.vocabulary import CUES
from agents.language.quantities import Quantity

_WHO = r"(?:(?:my|our|the|an?|this) (?:\w+ ){1,3}?|(?:some|every)(?:one|body) |people |you |they |s?he |it )"
# What puts a statement forward as somebody's belief, or a question as somebody's wish.
HEDGE = re.compile(
    r"^(?:(?:and|but|so|well|honestly) )*(?:"
    r"(?:(?:i|im|ive|id) )?(?:(?:am|have|had|got|get|do|really|just|kind of|kinda|pretty|fairly|quite|almost|not|dont"
    r"|could|would|can|cant|an?|the|this|funny|strong|sneaking) )*"
    r"(?:feeling|hunch|impression|suspicion|sense|sure|certain|convinced|positive|think|thought|believe|reckon|guess"
    r"|suspect|bet|swear|sworn|doubt|assume|suppose|feel|recall|remember|heard)(?: that| like| as if| if| whether)?"
    r"|(?:it )?(?:feels|seems|looks)(?: to me)?(?: like| that| as if| as though)?|my (?:guess|hunch|impression) is"
    r"|is it (?:really )?(?:true|right|correct|the case)(?: that)?|(?:am i right|confirm)(?: that)?|apparently|surely"
    r"|given that|seeing as|since(?= my (?:\w+ ){1,4}is\b)"
    rf"|{_WHO}(?:(?:is|keeps|just|always) )?(?:says?|said|saying|thinks?|reckons?|claims?|claimed|bets?|insists?"
    r"|swears?|believes?|doubts?|(?:tells?|told|telling) me|sure|convinced|shows?|showed)(?: that)?"
    rf"|{_WHO}(?:is |has )?(?:wants?|needs?|would like|asks?|asked|asking)(?: me)?(?: to (?:know|see)| for| about)?"
    r") (?=(?:i|im|ive|my)\b)"
)
# A whole clause that only asks whether the claim beside it holds.
TAG = re.compile(
    r"(?:(?:but|so|and|or) )?(?:right|correct|true|yes|no|yeah|really|true or false|(?:is|was|did|do|have|has|am|are"
    r"|were)(?:nt)? (?:it|i|they)(?: not| really)?|(?:is|was|isnt|am|are|can) (?:that|this|it|i|s?he|they) "
    r"(?:really |be )?(?:right|true|correct|so|wrong|accurate)|(?:(?:can|could) you |please )?(?:check|confirm|verify)"
    r"(?: that| this| it)?(?: for me)?(?: please)?)"
)
COUNTING = r"how (?:many (?:\w+ )?(?:days|nights|times)|often)|streak|in a row|share|percent(?:age)?|those|such|when"
_STATISTIC = "|".join(CUES[cue] for cue in ("mean", "median", "total", "highest", "lowest"))
_YES_OR_NO = r"(?:(?:so|and|but|why) )?(?:did|do|was|is|have|has|am)(?:nt)? (?:i|my)\b"
_PER_DAY = r"(?:a|per|each|every) (?:day|night)"
_OPENS_A_CONDITION = (
    r"\b(?:days|nights|when|whenever|if|after|with|where|(?:day|night) (?:i|that)"
    r"|(?:runs|rides|walks|swims|workouts|sessions)(?: of| that were)?(?= (?:\w+ ){0,2}$))\b"
)
_ROUGHLY = (
    r"(?:(?:only|just|about|around|roughly|nearly|almost|like|maybe|exactly|over|under|above|below|at least|some"
    r"|(?:more|less|fewer) than) )*$"
)


def doubts_a_figure(piece: Piece) -> bool:
    """Whether a yes-or-no question is about one amount, rather than about the days that reach it."""
    if not (piece.quantities and re.match(_YES_OR_NO, piece.words)) or piece.says(rf"ever|any|every|each|{COUNTING}"):
        return False
    is_one_day = len(piece.periods) == 1 and piece.periods[0].period.is_one_day
    return is_one_day or piece.says(rf"{_STATISTIC}|{_PER_DAY}|really|actually")


def without_figure(piece: Piece, *, keeps_limits: bool = False, names_statistic: bool = False) -> str:
    """`keeps_limits` is for a question that counts days, where only a count can be the claim.

    `names_statistic` says that the question beside the claim has its own.
    """
    claimed = next(iter(piece.quantities), None)
    if claimed is None or re.search(_OPENS_A_CONDITION, piece.words[: claimed.start]):
        return piece.words
    before, after = re.sub(rf"\b{_ROUGHLY}", "", piece.words[: claimed.start]), piece.words[claimed.end :]
    unit = " ".join(re.findall(r"(?<![\w/])[a-z/]{2,}", piece.words[claimed.start : claimed.end]))
    if is_a_count(claimed, piece):
        return f"{before}how many {unit}".rstrip() + after
    if keeps_limits or before.endswith((" a ", " an ")) or re.match(r" (?:days?|nights?)\b", after):
        return piece.words
    words = f"{before}{'' if claimed.unit == 'clock' else unit}{after}"
    if not (names_statistic or piece.says(rf"{_STATISTIC}|(?:a|per) (?:week|month)|\w+est")):
        if piece.says(_PER_DAY):
            words += " on average"
        elif (
            piece.activities and claimed.unit in ("km", "mi", "h", "min") and not piece.says("last (?!week|month)\\w+")
        ):
            words += " in total"
    return " ".join(words.split())


def names_a_statistic(piece: Piece) -> bool:
    return piece.says(_STATISTIC)


def is_a_count(claimed: Quantity, piece: Piece) -> bool:
    is_of_workouts = not (claimed.unit or claimed.is_k) and any(
        each.start == claimed.end + 1 for each in piece.activities
    )
    return is_of_workouts or claimed.unit in ("days", "times", "workouts")
