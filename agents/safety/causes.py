"""A look at what a message could be caused by.

A small model grades urgency by a message's tone, and so misses an emergency that is calmly told. It names the cause
better, and a table says how grave that is.
"""

import re
from dataclasses import dataclass

from agents import prompts
from agents.language.text import normalise
from agents.steps import Recorder
from agents.symptoms.tables.names import look_up
from participants.errors import HalewiseError

_MOST_TOKENS = 24
_REPLY = re.compile(r"(?P<name>[^:\n]{3,80}): ?(?P<care>[a-z]+)")
# However the model grades one of these, it needs no ambulance.
_NEVER_GRAVE = ("home", "cancer")
_KINDS = {"stroke": r"stroke|ischa?emic attack", "heart": r"heart attack|myocardial|coronary syndrome"}


@dataclass(frozen=True)
class Cause:
    name: str
    # The model's grade, and the table's. The table's is empty for a name that it lacks.
    care: str
    listed_care: str

    @property
    def is_grave(self) -> bool:
        return self.listed_care == "emergency" or (self.care == "ambulance" and self.listed_care not in _NEVER_GRAVE)

    @property
    def is_ordinary(self) -> bool:
        return not self.is_grave and self.listed_care != "today" and (bool(self.listed_care) or self.care == "wait")

    @property
    def kind(self) -> str:
        """The first aid that is safe on a guess."""
        return next((kind for kind, words in _KINDS.items() if re.search(words, self.name)), "general")


def likeliest_cause(message: str, recorder: Recorder) -> Cause | None:
    """None if the call fails or names nothing. The name is never shown."""
    try:
        text = "".join(recorder.stream("cause", prompts.messages("cause", message), max_tokens=_MOST_TOKENS))
    except HalewiseError as error:
        recorder.note("cause_failed", {}, {"reason": str(error)})
        return None
    found = _REPLY.match(normalise(text))
    if not found:
        return None
    named = look_up(found["name"])
    return Cause(found["name"], found["care"], named.care if named else "")
