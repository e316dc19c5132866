"""Rewords a message for each agent: takes it apart where it asks two things, and spells out "it" and "that"."""

import re
from dataclasses import dataclass

from agents.data_scientist.plan import Plan
from agents.data_scientist.rows import Records
from agents.language.names import find_names
from agents.language.text import Text, normalise
from agents.orchestrator.short_path import is_plain_data_question

_SECOND_REQUEST = re.compile(
    r"(?:[?.!;]\s+(?:(?:and|also)\b,?\s*)*|,?\s+(?:and|also)\s+(?:also\s+)?)"
    r"(?=(?:how|hw|what|wat|wot|why|is|should|can|could|any|give|help|remind|tell|please|set|send|remember|explain"
    r"|i(?: want| need| would like|['’]d like) to (?:understand|know (?:why|what)))\b)",
    re.IGNORECASE,
)
_PRONOUN = re.compile(r"\b(?:it|that|this|them|those)\b(?! (?:week|month|year|morning|evening))", re.IGNORECASE)


@dataclass(frozen=True)
class Parts:
    data_question: str
    rest: str


def split(text: str, records: Records) -> Parts | None:
    """A plain question on one's data, and then a request of another kind."""
    joint = _SECOND_REQUEST.search(text)
    if joint is None:
        return None
    parts = Parts(text[: joint.start()], text[joint.end() :])
    is_data = (is_plain_data_question(part, records) for part in (parts.data_question, text))
    return parts if tuple(is_data) == (True, False) else None


def subject_of(plan: Plan | None) -> str:
    return plan.selection.measure.about.name if plan and plan.selection.measure.metric else ""


def spell_out(text: str, subject: str) -> str:
    """ "Is that normal?" becomes "Is my resting heart rate normal?"."""
    if not subject or find_names(Text(normalise(text))):
        return text
    return _PRONOUN.sub(f"my {subject}", text, count=1)
