"""Deleting memories. Whatever is sweeping or unclear is asked about first."""

from collections.abc import Sequence

from agents.manager.actions import Action, Fit, ask, tell
from agents.manager.profile import profile_lines
from agents.manager.recalling import kinds_named
from agents.manager.remembering import FORGETTING, keep_and_tell, statements_in
from agents.manager.retracting import pointed_at, taken_back
from agents.manager.wording import EVERY_ONE, agreement, is_enquiry, orders, picked, says
from agents.memory import effects, keeping, mentions
from agents.memory.corrections import is_all_addressed
from agents.memory.matching import best_matches, subjects_of, telling_terms, terms
from agents.memory.models import Memory
from agents.memory.statements import clauses_of, is_about_self
from agents.models import Turn
from agents.team import Need, Request

_FORGET = "forget"
_NOT_THE_SUBJECT = terms(
    "forget erase wipe delete remove drop clear scrap scratch discard disregard purge reset undo unlearn rid "
    "stop memory "
    "note fact preference barrier info information detail bit part saved stored learned want need latest "
    "previous recent "
    "most true wrong entire whole both habit"
)
_MOST_OPTIONS = 5
_A_REASON = r"wrong|mistake|joking|kidding|not|dont|didnt|no longer|changed my (?:mind|idea)|heal\w+|fine|better"
_HAVING_TOLD = r"i (?:\w+ )?(?:told you|mentioned|said|(?:over)?shared|let slip)"


def _order(request: Request) -> str:
    """The clause that orders it. In "Forget that, I work days" the second clause is not what to forget."""
    text, clauses = request.text, clauses_of(request.text)
    for clause, following in zip(clauses, [*clauses[1:], None], strict=False):
        if orders(clause.text, FORGETTING):
            goes_on = following and not is_about_self(following.text) and not orders(following.text, FORGETTING)
            return text[clause.start :] if goes_on else clause.text
    return text


def _subject(request: Request) -> frozenset[str]:
    return terms(_order(request)) - _NOT_THE_SUBJECT


def _matching(request: Request) -> list[Memory]:
    subject, memories = _subject(request), request.participant.memories.all()
    kinds = kinds_named(_order(request))
    if kinds and not subject - terms("goal"):
        return list(memories.filter(kind__in=kinds))
    return best_matches(subject, memories.filter(kind__in=kinds), str) or best_matches(
        subject, memories, lambda memory: f"{memory.text} {memory.kind}"
    )


def _fit(request: Request) -> Fit:
    if is_enquiry(request.text):
        return Fit.NO
    if pointed_at(request):
        return Fit.PLAIN
    if not orders(request.text, FORGETTING):
        return Fit.POSSIBLE if request.need == Need.FORGET or says(request.text, "(?:not|no longer) true") else Fit.NO
    if _subject(request) or kinds_named(request.text):
        return Fit.PLAIN if _matching(request) else Fit.POSSIBLE
    mention = mentions.latest(request.turn)
    is_about_another_table = mention and mention.table != "memory" and not says(request.text, f"{EVERY_ONE}|memor\\w+")
    return Fit.POSSIBLE if is_about_another_table else Fit.PLAIN


def _forget(request: Request) -> Turn.Outcome:
    memories, order = list(request.participant.memories.all()), _order(request)
    noted, named = taken_back(request, _subject(request)), _named_before(request, order)
    if noted and (not named or set(named) & set(noted)):
        return _delete(request, noted)
    if memories and says(order, "except|but|apart from|other than"):
        return _ask_which(request, memories)
    if _subject(request) or kinds_named(order):
        return _forget_subject(request)
    if not memories:
        return tell(request, ["I have no memories of you, so there is nothing to forget."])
    if named:
        is_clear = len(named) == 1 and says(request.text, _HAVING_TOLD) and orders(order, FORGETTING)
        return _delete(request, named) if is_clear else _ask_which(request, named)
    if says(
        order, rf"{EVERY_ONE}|memories|(?<!from )(?:your|the|my) (?:\w+ )?memory|forget (?:about )?me|know about me"
    ):
        question = (
            "Delete everything I remember about you? It can’t be undone. Your health data and profile would stay."
        )
        return ask(request, _FORGET, question, ids=[memory.pk for memory in memories], is_yes_or_no=True)
    mention = mentions.latest(request.turn, "memory")
    spoken = [memory for memory in memories if mention and memory.pk in mention.ids]
    is_one_message = len({memory.turn_id or -memory.pk for memory in spoken}) == 1
    if mention and mention.is_fresh and is_one_message and orders(order, FORGETTING):
        return _delete(request, spoken)
    if says(order, "last|latest|most recent") and orders(order, FORGETTING):
        return _delete(request, memories[:1])
    return _ask_which(request, spoken or memories[:1])


def _named_before(request: Request, order: str) -> list[Memory]:
    """What "that" stands for in "I told you about my debts. Forget that"."""
    if not says(order, "that|this|it") or says(order, EVERY_ONE):
        return []
    lead = request.text.partition(order)[0]
    return best_matches(telling_terms(lead) - _NOT_THE_SUBJECT, request.participant.memories.all(), str)


def _forget_subject(request: Request) -> Turn.Outcome:
    matching, order = _matching(request), _order(request)
    if not matching:
        tell(request, ["I have no memory about that, so nothing was deleted."])
        _point_to_profile(request)
        return Turn.Outcome.NO_DATA
    asked = telling_terms(order) - _NOT_THE_SUBJECT
    # "About my knee" covers every memory of the knee, but "my goal" or "that I run" is one of several.
    is_broad = says(order, f"{EVERY_ONE}|goals|preferences|barriers|allergies") or (asked and says(order, "about"))
    is_covered = all(2 * len(asked & subjects_of(each.text)) >= len(asked) for each in matching)
    is_whole = all(is_all_addressed(order, each.text) for each in matching)
    if orders(order, FORGETTING) and is_covered and is_whole and (is_broad or len(matching) == 1):
        return _delete(request, matching)
    return _ask_which(request, matching)


def _ask_which(request: Request, memories: Sequence[Memory]) -> Turn.Outcome:
    texts, ids = zip(*((memory.text, memory.pk) for memory in memories[:_MOST_OPTIONS]), strict=True)
    if len(ids) == 1:
        return ask(request, _FORGET, f"Shall I forget “{texts[0]}”?", records=texts, ids=ids, is_yes_or_no=True)
    return ask(request, _FORGET, "Which should I forget?", texts, ids=ids, is_yes_or_no=False)


def _take_answer(request: Request) -> Turn.Outcome | None:
    by_id = request.participant.memories.in_bulk(request.state["ids"])
    offered = [by_id[pk] for pk in request.state["ids"] if pk in by_id]
    agrees = agreement(request.text)
    if agrees is False:
        return tell(request, ["All right. Nothing was deleted."])
    if request.state["is_yes_or_no"]:
        insists = orders(request.text, FORGETTING) and not _subject(request)
        chosen = offered if agrees or insists else []
    else:
        chosen = picked(request.text, offered, str)
    return _delete(request, chosen, is_answer=True) if chosen else None


def _delete(request: Request, memories: Sequence[Memory], *, is_answer: bool = False) -> Turn.Outcome:
    participant = request.participant
    units = participant.units
    keeping.forget(participant, memories, request.turn)
    left = set(participant.memories.values_list("pk", flat=True))
    gone = [memory.text for memory in memories if memory.pk not in left]
    if len(gone) == 1:
        tell(request, [f"I’ve forgotten “{gone[0]}”."], gone)
    elif left:
        tell(request, ["I’ve forgotten these:", *(f"- {text}" for text in gone)], gone)
    else:
        tell(request, ["I’ve forgotten everything I had noted about you. Your chats stay until you delete them."])
    if participant.units != units:
        tell(request, [f"I’ll now {effects.in_words(effects.settings_of_units(participant.units))}."])
    _point_to_profile(request)
    # "Forget that. I work days now."
    stated = [text for text in statements_in(request.text) if is_about_self(text) or effects.settings_in(text)]
    if not is_answer and (news := [text for text in stated if _is_news(text, gone)]):
        keep_and_tell(request, news)
    return Turn.Outcome.ANSWERED


def _is_news(text: str, gone: Sequence[str]) -> bool:
    """A reason for forgetting ("my knee has healed") would bring its subject back."""
    return not says(text, f"{_A_REASON}|{_HAVING_TOLD}") and all(terms(text) != terms(each) for each in gone)


def _point_to_profile(request: Request) -> None:
    subject = _subject(request)
    if any(subject & terms(line.partition(": ")[2]) for line in profile_lines(request.participant)):
        tell(request, ["Your profile mentions it. You can change that on the Profile page."])


ACTIONS = (Action(_FORGET, _fit, _forget, _take_answer),)
