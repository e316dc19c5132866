"""The model's one look at a whole history, for what the tables lack. Only names of conditions come out of it."""

from agents import prompts
from agents.llm.errors import ModelError
from agents.reply import sentences
from agents.symptoms.history import History
from agents.symptoms.mentions import signs_in
from agents.symptoms.person import own_records
from agents.symptoms.tables import SIGNS
from agents.symptoms.tables.names import Named, look_up, unlisted
from agents.team import Request

_ASKED_FOR = 10
_NAMES = {"type": "array", "items": {"type": "string"}, "minItems": _ASKED_FOR, "maxItems": _ASKED_FOR}
_SCHEMA = {
    "type": "object",
    "properties": {"diagnoses": _NAMES},
    "required": ["diagnoses"],
    "additionalProperties": False,
}
# Further down its list, a small model starts to make names up.
_TRUSTED = 3
_MOST_TOKENS = 220
_MOST_TOLD, _MOST_ON_RECORD = 1400, 200
_UNITS = (("years", 365), ("months", 30), ("weeks", 7), ("days", 1))


def propose(request: Request, history: History) -> list[Named]:
    """The likeliest first. If the model fails, the history still ends, on the tables alone."""
    request.recorder.update(activity="Weighing what it could be")
    records = own_records(request.participant) if history.who == "me" else []
    messages = prompts.messages("differential", case_of(history, records))
    try:
        names = request.recorder.fill("differential", messages, _SCHEMA, _MOST_TOKENS)["diagnoses"]
    except ModelError as error:
        request.recorder.note("differential_failed", {}, {"reason": str(error)})
        return []
    found = (look_up(name) or (unlisted(name) if place < _TRUSTED else None) for place, name in enumerate(names))
    return list(dict.fromkeys(filter(None, found)))


def case_of(history: History, records: list[str]) -> str:
    """The person's own words, and what their plain answers add."""
    said = sentences(f"{each}\n" for each in (history.words, *history.told))
    told = " ".join(dict.fromkeys(each if each[-1] in ".?!" else f"{each}." for each in said))[:_MOST_TOLD]
    in_words = signs_in(told)
    answered = [key for each in history.asked if len(each.signs) == 1 for key in each.signs if key not in in_words]
    parts = {
        "Duration": "" if history.days is None else _span(history.days),
        "Present": ", ".join(SIGNS[key].name for key in answered if history.has(key)),
        "Absent": ", ".join(SIGNS[key].name for key in answered if history.signs.get(key) is False),
        "On record": " ".join("; ".join(records).split())[:_MOST_ON_RECORD],
    }
    age = ("a child" if history.is_child else "adult") if history.age is None else _span(history.age * 365)
    who = ", ".join(filter(None, (history.sex, age))).capitalize()
    return " ".join([f"{who}.", told, *(f"{name}: {text}." for name, text in parts.items() if text)])


def _span(days: float) -> str:
    whole = (f"{round(days / length)} {unit}" for unit, length in _UNITS if days >= 2 * length)
    return next(whole, "a day or less")
