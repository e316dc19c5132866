"""Warns where what someone asks about clashes with what they have or take, whichever specialist answers."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from agents import tools
from agents.expert.bearing import lead_for
from agents.expert.passages import quotable, quote, said_so_far
from agents.expert.person import Person, person_in, profile_of
from agents.expert.slips import names_in, with_names_mended
from agents.language.multiple_choice import read_question
from agents.language.text import normalise
from agents.library.documents import Passage
from agents.library.entries import core
from agents.sources import Source
from agents.team import Request

MOST_CAUTIONS = 2
_OWNED = re.compile(
    r"\b(?:i (?:have|had|take|use|get|suffer from|live with|was diagnosed)"
    r"|ive|im|i am|as an?|my|taking|i(?= smoke))\b.*"
)
_ASKS_FOR_SELF = re.compile(r"\b(?:can|could|should|may) i (?!give|help|tell|get (?:him|her|them|my))")
_NOT_DONE = re.compile(r"\b(?:dont|do not|never|no|quit|stopped|gave up) (?:\w+ )?$")


class Caution(BaseModel, frozen=True, extra="forbid"):
    has: str
    about: str
    entry: str
    says: str

    @property
    def source(self) -> Source:
        return core().documents[self.entry].source(Passage("", self.says))

    def pairs(self) -> Iterator[tuple[str, str]]:
        for own in self.has.split():
            for subject in self.about.split():
                yield own, subject
                if own in MEDICINES and subject in MEDICINES:
                    yield subject, own


@dataclass(frozen=True)
class Clash:
    name: str
    caution: Caution
    is_on_record: bool


_TABLE = tomllib.loads((Path(__file__).parent / "tables" / "cautions.toml").read_text(encoding="utf-8"))
CAUTIONS = [Caution(**row) for row in _TABLE["cautions"]]
MEDICINES: dict[str, str] = _TABLE["medicines"]
_NAMES: dict[str, str] = {key: row["name"] for key, row in _TABLE["conditions"].items()}
WORDS = MEDICINES | _TABLE["subjects"] | {key: row["words"] for key, row in _TABLE["conditions"].items()}
_SPELLINGS = names_in(WORDS.values())


def say_cautions(request: Request) -> bool:
    """Each is said once in a conversation. True if any was said."""
    if not tools.is_on("library") or read_question(request.text) or not _subjects_in(request.text):
        return False
    is_self = person_in(request.text, request.participant, request.today).is_self
    if not (is_self or _ASKS_FOR_SELF.search(normalise(request.text))):
        return False
    said = said_so_far(request)
    found = clashes(request.text, profile_of(request.participant, request.today))
    fresh = [each for each in found if each.caution.says not in said][:MOST_CAUTIONS]
    for clash in fresh:
        source = clash.caution.source
        request.reply.retrieved("cautions", clash.name, [source])
        quote(request, quotable(source), source, lead_for(clash.name, is_on_record=clash.is_on_record))
    return bool(fresh)


def clashes(message: str, person: Person) -> list[Clash]:
    """The gravest first, and one for each thing that the person has."""
    subjects = _subjects_in(message)
    clauses = re.split(r"[.;?!](?!\d)|\bbut\b|, (?=(?:can|is|should|what|how|do)\b)", _plain(message))
    told = Person(facts=tuple(clauses)).history
    own = [(_plain(each), True) for each in person.history]
    own += [(match[0], False) for each in told if (match := _OWNED.search(each))]
    found: dict[str, Clash] = {}
    for caution in CAUTIONS:
        pairs = ((key, subjects[subject]) for key, subject in caution.pairs() if subject in subjects)
        fitting = (
            Clash(_NAMES.get(key, match[0]), caution, is_on_record)
            for key, asked in pairs
            for text, is_on_record in own
            if (match := re.search(rf"\b(?:{WORDS[key]})\b", text)) and match[0] != asked
        )
        if clash := next((each for each in fitting if each.name not in found), None):
            found[clash.name] = clash
    return list(found.values())


def _subjects_in(message: str) -> dict[str, str]:
    """Each with the words that name it."""
    plain = _plain(message)
    matches = ((key, match) for key, words in WORDS.items() for match in re.finditer(rf"\b(?:{words})\b", plain))
    return {key: match[0] for key, match in matches if not _NOT_DONE.search(plain, 0, match.start())}


def _plain(text: str) -> str:
    return with_names_mended(normalise(text), _SPELLINGS)
