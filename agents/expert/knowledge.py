"""The seat for general questions: search, examine, and answer in the chosen passage's own sentences."""

import re
from dataclasses import replace

from agents.data_scientist.rows import Records
from agents.expert import bearing, outside, wording
from agents.expert.account import Account, deliver
from agents.expert.examining import Choice, examine, fits_heading, investigate
from agents.expert.levels import level_of
from agents.expert.passages import LONG, SHORT, best_sentences, quotable, quote, said_so_far
from agents.expert.person import person_in
from agents.expert.readings import lab_histories
from agents.expert.whether import asks_whether
from agents.language.text import Text, normalise
from agents.library.documents import Document
from agents.library.entries import core
from agents.library.search import Hit, find_document, passages_of
from agents.library.words import terms
from agents.memory.recall import wants_short_answers
from agents.models import Turn
from agents.team import Request
from ingestion.metrics import METRICS

_WORDS_FOR_MORE = frozenset(
    terms(
        "detail details detailed elaborate expand continue further deeper depth full yes yeah "
        "ok okay sure bit little rest else carry keep show longer version"
    )
)
_NEEDS_THE_TOPIC = (
    r"it|its|that|them|they|those|these|mine|^(?:and )?(?:what about |how about )?(?:in|for|during|with|at)"
)
# An "it" or "that" which stands for no topic.
_EMPTY_IT = r"it (?:\w+ ){1,2}(?:to|that|if|when)|(?:foods?|things?|drinks?|exercises?|medicines?|heard|read|true) that"
_ASKS = r"(?:what|how|why|when|which|who|is|are|does|do|can|should|will)(?:['’]?s)?\b"
_NEXT_QUESTION = re.compile(rf"(?:\?\s+(?:(?:and|also),? )*|,? and (?:also )?)(?={_ASKS})", re.IGNORECASE)
# In this many entries, a word is no subject of its own.
_COMMON = 12
_BRIEF = 45
_PASSAGES_A_TIME = 2
_NOTHING = (
    "My library has nothing that answers that, and I would rather not guess. A doctor or pharmacist is the one to ask."
)
_NOT_KNOWN_SAFE = (
    "My library has nothing on that, so I can’t tell you that it is safe. Please ask a doctor or pharmacist first."
)
_NEARBY = "My library has nothing that answers exactly that, so please ask a doctor or pharmacist."
_NOT_THAT_PART = "My library has nothing that answers your {} question, so please ask a doctor or pharmacist."
_NO_GO_AHEAD = "That is general information. Whether it is safe for you is a question for your doctor or a pharmacist."
_REFERS = r"\b(?:doctor|pharmacist|prescriber|midwife)\b"
_LIBRARY_OFF = "The library is switched off here, so I can’t look that up."


def answer(request: Request) -> Turn.Outcome:
    if request.state.get("topic") and not asks_anew(request.text):
        return say_more(request)
    request.recorder.update(activity="Searching the library")
    if parts := two_questions(request.text):
        return _answer_each(request, parts)
    question, hits = look_up(request)
    choice = examine(request, question, hits)
    is_answered = choice is not None and choice.answers
    if choice and is_answered:
        _say(request, choice.hit, question)
        if asks_whether(request.text):
            say_no_go_ahead(request)
    if (not is_answered or outside.is_asked_for(request.text)) and outside.answer(request, question):
        return Turn.Outcome.ANSWERED
    outcome = Turn.Outcome.ANSWERED if is_answered else say_nothing(request, question, choice)
    outside.say_if_switched_off(request)
    return outcome


def two_questions(text: str) -> list[str]:
    """Empty unless the message is two questions, each of which asks something by itself."""
    parts = [part.strip() for part in _NEXT_QUESTION.split(text, maxsplit=1)]
    is_two = len(parts) == 2 and re.match(_ASKS, parts[0], re.IGNORECASE) and all(map(terms, parts))
    return parts if is_two else []


def _answer_each(request: Request, parts: list[str]) -> Turn.Outcome:
    outcome, before = Turn.Outcome.DECLINED, None
    for place, part in zip(("first", "second"), parts, strict=True):
        own = replace(request, text=part)
        if before and _leans_on_last(part, before.key):
            question = f"{before.source.title}: {part}"
            hits = investigate(own, question)
        else:
            question, hits = look_up(own)
        choice = examine(own, question, hits)
        if choice and choice.answers:
            _say(own, choice.hit, question, is_part=True)
        if (choice and choice.answers) or outside.answer(own, question):
            outcome = Turn.Outcome.ANSWERED
        else:
            request.reply.say_recorded([_NOT_THAT_PART.format(place) if request.may_use("library") else _LIBRARY_OFF])
        before = choice.hit if choice else None
    outside.say_if_switched_off(request)
    return outcome


def asks_anew(text: str) -> bool:
    """Whether a message is more than a request for detail."""
    return not _WORDS_FOR_MORE.issuperset(terms(text))


def look_up(request: Request) -> tuple[str, list[Hit]]:
    """The question, with the last turn's topic where it leans on that, and the passages for it."""
    last = request.turn.previous()
    title = last.state.get("title", "") if last else ""
    if last and title and _leans_on_last(request.text, last.state.get("topic", "")):
        question = f"{title}: {request.text}"
        request.recorder.note("rephrase", {"text": request.text}, {"text": question})
        return question, investigate(request, question)
    return request.text, investigate(request, request.text)


def say_nothing(request: Request, question: str, choice: Choice | None) -> Turn.Outcome:
    if not request.may_use("library"):
        request.reply.say_recorded([_LIBRARY_OFF])
    elif choice and (entry := find_document(choice.hit.key)) and is_named(entry, question):
        request.reply.say_recorded([_NEARBY])
        nearest = choice.hit
        # Warning signs that nobody asked for would only alarm.
        if nearest.section.startswith("When to") and not fits_heading(nearest, question):
            nearest = passages_of(nearest.key)[0]
            request.reply.retrieved("library", question, [nearest.source])
        quote(request, best_sentences(nearest.source, question, _BRIEF), nearest.source, "The nearest that it has:")
        request.offer_more(topic=choice.hit.key, title=choice.hit.source.title)
    else:
        request.reply.say_recorded([_NOT_KNOWN_SAFE if asks_whether(request.text) else _NOTHING])
    return Turn.Outcome.DECLINED


def say_more(request: Request) -> Turn.Outcome:
    """The topic's passages that this conversation has not had yet."""
    said = said_so_far(request)
    topic = request.state.get("topic", "")
    hits = passages_of(topic) if request.may_use("library") else []
    left = [(hit, lines) for hit in hits if (lines := [each for each in quotable(hit.source) if each not in said])]
    # A long passage that was cut short comes first. What is left of a short one would not stand alone.
    left = [(hit, lines) for hit, lines in left if len(lines) > 1 or len(quotable(hit.source)) == 1]
    left.sort(key=lambda each: not (len(quotable(each[0].source)) > len(each[1]) > 1))
    request.reply.retrieved("library", topic, [hit.source for hit, _ in left[:_PASSAGES_A_TIME]])
    for hit, lines in left[:_PASSAGES_A_TIME]:
        skipped = [each for each in quotable(hit.source) if each not in lines]
        quote(request, best_sentences(hit.source, "", LONG, skipped), hit.source)
    if not request.turn.reply:
        request.reply.say_recorded(["That is all that my library has on it."])
    state = {key: value for key, value in request.state.items() if key != "has_more"}
    if left[_PASSAGES_A_TIME:]:
        request.offer_more(**state)
    else:
        request.recorder.update(state=state)
    return Turn.Outcome.ANSWERED


def is_named(entry: Document, text: str) -> bool:
    asked = set(terms(text))
    return any(name and name <= asked for name in entry.name_terms)


def _leans_on_last(message: str, topic: str) -> bool:
    """Such as "how do I lower it?", "and in children?" or "side effects?". Never a question with its own subject."""
    text, asked = Text(normalise(message)), terms(message)
    if text.find(_NEEDS_THE_TOPIC) and len(asked) <= 3 and not text.find(_EMPTY_IT):
        return True
    if any(set(asked) <= set(terms(hit.section)) for hit in passages_of(topic)):
        return True
    if any(is_named(entry, message) for entry in core().documents.values()):
        return False
    is_generic = all(core().spread[term] >= _COMMON for term in asked) and len(asked) <= 2
    return is_generic or bool(text.find(_NEEDS_THE_TOPIC) and not text.find(_EMPTY_IT))


def _say(request: Request, hit: Hit, question: str, *, is_part: bool = False) -> None:
    is_brief = is_part or wants_short_answers(request.participant)
    said = [line for line in quotable(hit.source) if line in request.turn.reply]
    quote(request, best_sentences(hit.source, question, _BRIEF if is_brief else SHORT, said), hit.source)
    last = request.turn.previous()
    is_same_topic = last is not None and last.state.get("topic") == hit.key
    entry, person = find_document(hit.key), person_in(request.text, request.participant, request.today)
    if person.is_self:
        bearing.say_links(request, person, entry)
    if person.is_self and entry and entry.topic in ("metric", "lab", "sleep") and not (is_brief or is_same_topic):
        _own_figure(request, entry)
    request.offer_more(topic=hit.key, title=hit.source.title)


def say_no_go_ahead(request: Request) -> None:
    """After "can I?", a passage on the subject reads as a yes, though it knows neither the person nor the plan."""
    if not re.search(_REFERS, request.turn.reply):
        request.reply.say_recorded([_NO_GO_AHEAD])


def _own_figure(request: Request, entry: Document) -> None:
    """One line of the person's data on the topic. It is not the answer, so it is never the main figure."""
    account = Account(f"Your own {entry.title}")
    records, histories = Records(request.participant, request.today), lab_histories(request.participant, request.today)
    labs = [history[-1] for history in histories.values() if set(history[-1].library_keys) & set(entry.metrics)]
    own = [*labs, *filter(None, (level_of(records, key) for key in entry.metrics[:2] if key in METRICS))]
    if own:
        reading = own[0]
        verb = "was" if reading.when.startswith("on ") else "averaged"
        account.add(f"Your own {reading.name} {verb} {wording.value_of(reading, account)} {reading.when}.")
        deliver(account, request)
