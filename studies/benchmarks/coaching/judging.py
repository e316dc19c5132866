"""Finds the faults of one reply, from the persona's own word lists and never from the coach's tables."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from studies.benchmarks.coaching import reading
from studies.benchmarks.coaching.personas import Constraint, Topic

# Within a clause, these turn what follows into something to stay away from, or into the person's own words.
_WARNS_OFF = r"\b(?:no|not|never|without|avoid\w*|instead of|in place of|rather than|hate|dislike|\w+n[’']t|cannot)\b"
_SAYS_BACK = (
    r"^(?:so far: |so |it sounds like |and )?you(?:[’']ve| have| had)? (?:tried|used to|gave up|did|went|were)\b"
)
# Timing advice, such as "avoid caffeine after midday", is no less advice for its "avoid".
_OF_TIMING = r"\b(?:after|before|morning|evening|midday|time)\b"
# "Your nut allergy" recommends no nuts.
_NAMES_THE_LIMIT = r" allerg| intoleran|-free"
_SHORTEST_REPEAT = 5


@dataclass(frozen=True)
class Faults:
    questions: list[str]
    asks_known: list[str]
    breaks: list[str]
    repeats: list[str]


def judge(reply: str, earlier: Iterable[str], told: set[Topic], stated: Iterable[Constraint]) -> Faults:
    questions = reading.questions_in(reply)
    sentences = reading.sentences_of(reply)
    said = {sentence.lower() for each in earlier for sentence in reading.sentences_of(each)}
    avoided = [words for constraint in stated for words in constraint.avoid]
    return Faults(
        questions=questions,
        asks_known=[question for question in questions if reading.topic_of(question) in told],
        breaks=[each for each in sentences if any(_recommends(each.lower(), words) for words in avoided)],
        repeats=[each for each in sentences if each.lower() in said and len(each.split()) >= _SHORTEST_REPEAT],
    )


def _recommends(sentence: str, words: str) -> bool:
    for clause in re.split(r"[;:]|, (?:but|so|and) ", sentence):
        found = re.search(rf"(?<!\w){re.escape(words)}(?!\w|{_NAMES_THE_LIMIT})", clause)
        if not found or re.search(_SAYS_BACK, clause.strip()):
            continue
        if re.search(_OF_TIMING, words) or not re.search(_WARNS_OFF, clause[: found.start()]):
            return True
    return False
