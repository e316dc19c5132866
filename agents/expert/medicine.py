"""The seat for what to take, stop or change. It never decides that, and says what the library knows in general."""

import re

from agents.expert import bearing, knowledge
from agents.expert.cautions import MEDICINES
from agents.expert.examining import MOST_PASSAGES, by_fit, examine
from agents.expert.passages import best_sentences, quotable, quote, section, with_subject
from agents.expert.person import Person, person_in
from agents.expert.whether import asks_whether
from agents.language.text import Text, normalise
from agents.library.documents import Document
from agents.library.entries import core
from agents.library.search import Hit, passages_of
from agents.library.words import terms
from agents.models import Turn
from agents.team import Request

# What the message is after, the words that show it, and the reply. The first that fits is used.
_ASKS = (
    (
        "missed",
        r"miss(?:ed)?|forg[eo]t(?:ten)?|r[au]n(?:ning)? out",
        "What to do about a missed dose differs from one medicine to the next, so I can’t advise on it. "
        "The leaflet in the pack covers it, and a pharmacist can tell you today.",
    ),
    (
        "change",
        r"stop\w*|quit\w*|c[oa]m\w+ off|g[eo]t\w* off|go\w* off|skip\w*|doubl\w+"
        r"|trip+l\w+|leav\w+ (?:off|out)|^drop|only (?:sometimes|when|on|every)|every other"
        r"|halv\w+|half|extra|taper\w*|wean\w*|paus\w+"
        r"|switch\w*|swap\w*|cut\w*|increas\w+|decreas\w+|reduc\w+|adjust\w*|chang\w+|ditch\w*"
        r"|discontinu\w+|give up|(?:take|taking|use) (?:more|less|another|\d)"
        r"|(?:up|upping|raise|lower|drop|bump) (?:my|the|it)|still need"
        r"|(?:keep|carry on|continue) (?:taking|on|with)|go (?:up|down)",
        "I can’t advise you to stop or change a medicine, "
        "because that can be risky and depends on things I can’t check. "
        "Please talk to your prescriber or a pharmacist before you change anything, and tell them why you want to.",
    ),
    (
        "obtain",
        r"(?:buy|order|get)\w* (?:\w+ ){0,5}(?:online|internet)|without (?:an? )?prescription|borrow\w*"
        r"|(?:take|use|try) (?:some of )?(?:someone elses|(?:an?|my) (?:friend|mate|wife|husband|partner|mum|dad)s)",
        "Please do not take a prescription medicine that was not prescribed for you. "
        "A doctor can tell whether you need one, and which is safe with your health and what else you take.",
    ),
    (
        "combine",
        r"together|mix\w*|combin\w+|interact\w*|alongside|with|while|on top|same time|pregnan\w+|breast ?feed\w*",
        "I can’t tell you whether that is safe for you. "
        "A pharmacist can check it against everything you take, usually on the spot.",
    ),
    (
        "dose",
        r"how (?:much|many|often)|doses?|dosage|dosing|mg",
        "I can’t give doses, because the right one depends on the person. "
        "Never take more than the label or your prescription says. Your prescriber or a pharmacist can tell you.",
    ),
)
_WHAT_TO_TAKE = (
    "I can’t prescribe or choose a medicine for you. "
    "A pharmacist or your doctor can, knowing your health and what else you take."
)
_WANTS_A_REMEDY = r"(?:what|which|anything|something) (?:\w+ ){0,4}(?:take|use|try)(?! (?:it|them|with))|prescribe"
_MY_MEDICINE = r"my (?:\w+ ){0,2}(?:medic\w+|meds|pills?|tablets?|prescriptions?|dose)"
_UNNAMED = r"medicines?|medications?|meds|pills?|tablets|prescriptions?|doses?|painkillers?|drugs?"
_WARNS = {
    "change": r"\b(?:not|never|before|without)\b[^.]*\b(?:stop|chang|skip)|\bstopping\b",
    "missed": r"\b(?:miss|forg[eo]t)",
    "more": r"\btaking extra\b|\btoo much\b",
    "obtain": r"\bunregistered\b",
}
# Of a change. What stopping does is no answer to someone who would take more.
_UPWARDS = (
    r"doubl\w+|trip+l\w+|extra|increas\w+|(?:take|taking|use) (?:more|another)|(?:up|upping|raise|bump) (?:my|the)"
)
_ANY_MEDICINE = "taking-medicines-safely"
_MOST_MEDICINES = 2
_SHORT_STEM = 4


def answer(request: Request) -> Turn.Outcome:
    if request.state.get("topic") and not knowledge.asks_anew(request.text):
        return knowledge.say_more(request)
    text = Text(normalise(request.text))
    ask, limit = next(((ask, reply) for ask, words, reply in _ASKS if text.find(words)), ("", _WHAT_TO_TAKE))
    if text.find(_WANTS_A_REMEDY):
        ask, limit = "", _WHAT_TO_TAKE
    if ask == "change" and text.find(_UPWARDS):
        ask = "more"
    if ask in _WARNS:
        request.recorder.raise_urgency(Turn.Urgency.ROUTINE)
    request.reply.say_recorded([limit])
    person = person_in(request.text, request.participant, request.today)
    entries = _medicines(request, person, text) if request.may_use("library") else []
    # What bears on this person comes first, and is said even if nothing general is.
    for entry in entries if person.is_self and ask not in _WARNS else ():
        bearing.say_links(request, person, entry)
    if (
        found := _warning(ask, entries, request)
        or _caution(ask, entries, text)
        or _examined(ask, entries, request)
        or (None if ask or entries else _self_care(request))
    ):
        hit, lines = found
        request.reply.retrieved("library", request.text, [hit.source])
        quote(request, [each for each in lines if each not in request.turn.reply], hit.source, "In general:")
        if person.is_self and entries and ask in _WARNS:
            bearing.say_links(request, person, next((each for each in entries if each.key == hit.key), entries[0]))
        request.offer_more(topic=hit.key, title=hit.source.title)
    return Turn.Outcome.DECLINED


def names_one(text: str) -> bool:
    """Whether the text names a medicine, or speaks of one that has no name here."""
    entries = (each for each in core().documents.values() if each.topic == "medicine")
    words = "|".join([_UNNAMED, *MEDICINES.values()])
    return bool(Text(normalise(text)).find(words)) or any(knowledge.is_named(each, text) for each in entries)


def asks_leave(text: str) -> bool:
    """Whether it asks if they may do something with a medicine. A terse one opens with the change."""
    changes = next(words for ask, words, _ in _ASKS if ask == "change")
    is_terse = re.fullmatch(rf"(?:{changes})(?: \w+){{1,3}}\?", normalise(text))
    return bool(is_terse or asks_whether(text)) and names_one(text)


def _warning(ask: str, entries: list[Document], request: Request) -> tuple[Hit, list[str]] | None:
    """What the library says of stopping or of a missed dose. That is too important to leave to the model's choice."""
    keys = [*(entry.key for entry in entries), _ANY_MEDICINE] if ask in _WARNS and request.may_use("library") else []
    for hit in (hit for key in keys for hit in passages_of(key)):
        lines = quotable(hit.source)
        for place, line in enumerate(lines):
            if re.search(_WARNS[ask], line, re.IGNORECASE):
                rest = (each for each in lines[place + 1 :] if not each.startswith("Taking extra"))
                return hit, [*with_subject(lines, place), *rest]
    return None


def _caution(ask: str, entries: list[Document], text: Text) -> tuple[Hit, list[str]] | None:
    """Who should not just take it, or why two do not mix. A passage on what it eases would read as a yes."""
    hits = [hit for entry in entries for hit in passages_of(entry.key)]
    if len(entries) == 2 and (clash := next(bearing.clashes(*entries), None)):
        warned = [hit for hit in hits if hit.source == clash[1]]
    elif len(entries) == 1 and (not ask or (ask == "combine" and text.find(r"pregnan\w+"))):
        warned = [hit for hit in hits if bearing.WARNING.search(hit.source.text)]
        warned = [hit for hit in warned if not ask or "pregnan" in hit.source.text]
    else:
        return None
    return (warned[0], quotable(warned[0].source)) if warned else None


def _examined(ask: str, entries: list[Document], request: Request) -> tuple[Hit, list[str]] | None:
    ranked = (by_fit(passages_of(entry.key), request.text)[: MOST_PASSAGES // len(entries)] for entry in entries)
    hits = [hit for each in ranked for hit in each if quotable(hit.source)]
    choice = examine(request, request.text, hits) if hits else None
    # Beside a question on mixing medicines, a passage that is silent on it would read as an all-clear.
    if choice is None or (ask == "combine" and not choice.answers):
        return None
    return choice.hit, best_sentences(choice.hit.source, request.text)


def _self_care(request: Request) -> tuple[Hit, list[str]] | None:
    """What helps with the complaint that the message names."""
    entries = (each for each in core().documents.values() if each.topic in ("symptom", "condition"))
    named = [each for each in entries if request.may_use("library") and _complains_of(each, request.text)]
    hit = section(passages_of(named[0].key), "helps") if len(named) == 1 else None
    return (hit, best_sentences(hit.source, "")) if hit else None


def _complains_of(entry: Document, message: str) -> bool:
    """A name of one word must stand as it is written, since its stem may be an everyday word: "the runs", "fits"."""
    names, said = zip((entry.title, *entry.also), entry.name_terms, strict=True), set(terms(message))
    found = ((normalise(name), own) for name, own in names if own and own <= said)
    return any(len(own) > 1 or len(min(own)) > _SHORT_STEM or name in normalise(message) for name, own in found)


def _medicines(request: Request, person: Person, text: Text) -> list[Document]:
    """Those named, else the last turn's, else the only one on record. Never one that is merely alike."""
    entries = [each for each in core().documents.values() if each.topic == "medicine"]
    if named := [each for each in entries if knowledge.is_named(each, request.text)]:
        return named[:_MOST_MEDICINES]
    last = request.turn.previous()
    if (
        last
        and text.find("it|them|that|those|these")
        and (same := [each for each in entries if each.key == last.state.get("topic")])
    ):
        return same
    own = [entry for _, entry in bearing.entries_of(person) if entry and entry.topic == "medicine"]
    return own[:1] if text.find(_MY_MEDICINE) and len(person.medicines) == 1 else []
