"""Asks the model what the words that code does not know stand for."""

import re
from collections.abc import Sequence

from agents import prompts
from agents.data_scientist.planner.choices import choice_schema
from agents.data_scientist.planner.pieces import Piece
from agents.data_scientist.planner.refusals import NotAboutFigures, Untracked
from agents.data_scientist.planner.scan import Scan
from agents.data_scientist.planner.vocabulary import SOMEONE_ELSE
from agents.language.text import Inexpressible
from agents.steps import Recorder
from agents.symptoms.mentions import complaints_in
from agents.symptoms.tables import COMPLAINTS

# What the model may answer, and the words that then stand in the question.
_MEANINGS = {
    "filler": "",
    "sleep": "sleep",
    "going to bed": "go to bed",
    "waking up": "wake up",
    "steps": "steps",
    "heart rate": "heart rate",
    "body weight": "weight",
    "calories": "calories",
    "running": "run",
    "cycling": "bike",
    "exercising": "workout",
    "highest": "highest",
    "lowest": "lowest",
    "uneven": "variable",
    "adjective": "",
    "verb": "",
}
# Things that no table holds. A plan that passed over one would answer a different question.
_UNTRACKED = (
    "food or drink",
    "medicine",
    "illness",
    "mood",
    "place",
    "person",
    "weather",
    "event",
    "object",
    "hobby",
    "lab test",
    "gym move",
)
MOST_WORDS = 8
_OVER = r"(?<!ive )(?<!have )had|was|were|got over|recovered"
_GOING_ON = r"since|still|now|today|yesterday|last night|this morning|again|keeps?|ive|have|im|am"
# People give these as their reason for wanting a figure. The router and the safety gate have heard them.
_REASONS_TO_ASK = {"tiredness", "poor_sleep", "worry"}
# A small model hears illness in any inability. The word after it says what the person cannot do.
_NEVER_AN_ILLNESS = {"cannot", "couldnt", "wouldnt", "shouldnt", "wont", "unable"}
_UNWELL = "I can’t work that out from your wearable data. If you feel unwell, tell me what is wrong."


def explain_unknown_words(scan: Scan, recorder: Recorder, remarks: Sequence[Piece] = ()) -> str:
    """The question in words that code knows. `remarks` stood beside it, and matter only if they tell of an illness."""
    own = _of_oneself(remarks)
    refuse_illness(own)
    found = scan.unknown_words()
    options = {word[0]: _options(word[0]) for word in found}
    if len(options) > MOST_WORDS:
        raise Inexpressible("I could not follow all of that. Please ask a single, shorter question.")
    unknown = dict.fromkeys(word for each in own for word in each.unknown if word not in _NEVER_AN_ILLNESS)
    beside = list(unknown)[: MOST_WORDS - len(options)]
    options = {word: _options(word) for word in beside} | options
    if not options:
        return scan.text.whole
    shown = ", ".join([*(each.words for each in own), scan.text.whole])
    meanings = recorder.decide("gloss", prompts.messages("gloss", shown), choice_schema(options))
    if any(meanings[word] == "illness" for word in beside):
        raise NotAboutFigures(_UNWELL, "illness")
    question = scan.text.whole
    for word in reversed(found):
        question = question[: word.start()] + _plain_word(scan, word, meanings[word[0]]) + question[word.end() :]
    return " ".join(question.split())


def refuse_illness(remarks: Sequence[Piece]) -> None:
    for remark in _of_oneself(remarks):
        complaints = complaints_in(remark.words) - _REASONS_TO_ASK
        # "I had a cold in March" explains the figures, and asks for no history.
        is_over = remark.says(_OVER) and not remark.says(_GOING_ON)
        if complaints and not (is_over and not any(COMPLAINTS[key].today for key in complaints)):
            raise NotAboutFigures(_UNWELL, "illness")


def _of_oneself(remarks: Sequence[Piece]) -> list[Piece]:
    return [each for each in remarks if not re.match(SOMEONE_ELSE, each.words) or each.says("i|im|ive|me")]


def _options(word: str) -> list[str]:
    # Only a superlative can ask for an extreme: "my sleep is rubbish" does not.
    plain = [meaning for meaning in _MEANINGS if word.endswith("est") or meaning not in ("highest", "lowest")]
    return [*plain, *_UNTRACKED]


def _plain_word(scan: Scan, word: re.Match[str], meaning: str) -> str:
    if meaning in ("illness", "mood") and not scan.is_a_condition(word):
        raise NotAboutFigures(_UNWELL, "illness")
    if meaning == "lab test":
        raise NotAboutFigures("That question is about a lab test.", meaning)
    plain = _MEANINGS.get(meaning)
    if (
        meaning == "exercising"
        and scan.names
        and re.search(r"\b(?:did|do|have) i $|\bive $", scan.text.whole[: word.start()])
    ):
        plain = ""  # In "how many calories did I torch", the verb narrows nothing.
    if plain is None or (not plain and scan.is_a_condition(word)):
        quoted = f" (“{word[0]}”)" if re.fullmatch(r"[a-z]{1,30}", word[0]) else ""
        raise Untracked(
            f"Part of that is about something that isn’t in your wearable data{quoted}, so I can’t work it out."
        )
    return plain
