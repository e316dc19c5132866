"""Finds the condition that a name stands for. A name that the table lacks must at least be shaped like one."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from agents.symptoms.tables import CONDITIONS

_RANKED = "ranked"
_ADD_NOTHING = frozenset(("s", "disease", "disorder", "syndrome"))
_ASIDE = re.compile(
    r"[,/:]| (?:-|with|without|due to|from|of|in|or|secondary to|(?:infection|exacerbation|flare|attack)s?)(?!\w)",
    re.IGNORECASE,
)
# "Portal hypertension" is no kind of high blood pressure. Only a grade may stand before these.
_CHANGED_BY_A_WORD = ("hypertension", "diabete", "diabetemellitu", "pregnancy", "angina", "depression", "stroke")
_GRADES = frozenset(("acute", "chronic", "early", "essential", "primary", "uncontrolled", "major", "ischemic"))
_SHAPED_LIKE_A_NAME = re.compile(
    r"(?:[a-z'’-]{3,20} ){0,2}"
    r"(?:[a-z'’-]{3,20} (?:disease|syndrome|deficiency|incontinence|palsy|spasm|cyst|obstruction)"
    r"|[a-z]{3,20}(?:itis|osis|iasis|opathy|algia))"
)
# How grave such a name is cannot be known, so one that sounds grave or vague is left out.
_UNFIT = re.compile(
    r"cancer|carcin|malign|metasta|neoplas|oma\b|diagnosis|\b(?:other|unknown|unspecified|the|and|not)\b"
)
_SPELLINGS = (("ae", "e"), ("oe", "e"), ("our", "or"), ("carcinoma", "cancer"))


@dataclass(frozen=True)
class Named:
    # That of conditions.toml, or else the name.
    key: str
    # Empty if the library's title serves.
    name: str
    # "home", "doctor", "cancer", "today" or "emergency".
    care: str
    entry: str = ""
    sex: str = ""
    ages: tuple[int, int] = (0, 120)
    # False for the model's own name, of which the table knows nothing.
    is_listed: bool = True


def ranked(key: str) -> Named:
    condition = CONDITIONS[key]
    care = "cancer" if key.endswith("-cancer") else condition.care
    return Named(key, condition.name, care, condition.entry, condition.sex, condition.ages)


def look_up(name: str) -> Named | None:
    """By the longest known name that ends it, so "aspiration pneumonia" is a pneumonia."""
    for form in (each for whole in _forms(name) for each in (whole, _ASIDE.split(whole)[0])):
        words = _words(form)
        for start in range(len(words)):
            key = "".join(words[start:])
            if key in index() and (key not in _CHANGED_BY_A_WORD or _GRADES.issuperset(words[:start])):
                return index()[key]
    return None


def unlisted(name: str) -> Named | None:
    """For a name that `look_up` does not find. The shape leaves no room for a dose, a link or an instruction."""
    plain = " ".join(re.sub(r"\(.*?\)", " ", name).lower().split())
    if not _SHAPED_LIKE_A_NAME.fullmatch(plain) or _UNFIT.search(plain):
        return None
    return Named(plain, plain.capitalize(), "doctor", is_listed=False)


@cache
def index() -> dict[str, Named]:
    return {"".join(_words(form)): named for named, names in rows() for name in names for form in _forms(name)}


def rows() -> Iterator[tuple[Named, list[str]]]:
    care = ""
    for line in Path(__file__).with_name("names.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            care = line.strip("[]")
        elif line and not line.startswith("#"):
            listed, _, limits = line.partition(" | ")
            names = listed.split("; ")
            yield ranked(names[0]) if care == _RANKED else _named(names[0], care, limits), names


def _named(name: str, care: str, limits: str) -> Named:
    entry, sex, ages = (re.search(each, limits) for each in (r"@(\S+)", r"\b(?:fe)?male\b", r"(\d+)-(\d+)"))
    span = (int(ages[1]), int(ages[2])) if ages else (0, 120)
    return Named(name, name, care, entry[1] if entry else "", sex[0] if sex else "", span)


def _forms(name: str) -> list[str]:
    return [re.sub(r"\(.*?\)", " ", name), *re.findall(r"\((.*?)\)", name)]


def _words(name: str) -> list[str]:
    text = "".join(each for each in unicodedata.normalize("NFKD", name.lower()) if not unicodedata.combining(each))
    for one, other in _SPELLINGS:
        text = text.replace(one, other)
    return [word.removesuffix("s") for word in re.findall(r"[a-z0-9]+", text) if word not in _ADD_NOTHING]
