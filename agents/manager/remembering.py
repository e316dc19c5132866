"""Keeping what a person states, and correcting what was kept."""

import re
from collections.abc import Sequence
from functools import partial

from django.db import transaction

from agents.manager.actions import Action, Fit, ask, tell
from agents.manager.profile import profile_lines
from agents.manager.retracting import pointed_at
from agents.manager.wording import agreement, is_enquiry, orders, says
from agents.memory import corrections, effects, keeping, mentions
from agents.memory.announcing import without_announcement
from agents.memory.matching import best_matches, telling_terms, terms
from agents.memory.medicines import Mixup, mixup_in
from agents.memory.models import Memory
from agents.memory.recall import preferred_name
from agents.memory.statements import clauses_of, is_about_self, kind_of
from agents.models import Turn
from agents.team import Need, Request

FORGETTING = (
    r"forget|erase|wipe|delete|remove|drop|clear|scrap|scratch(?= that\W*$)|discard|disregard|purge|reset|undo|unlearn"
    r"|get rid of|take (?:that|it) (?:out|off|back)|stop remembering|(?:i )?(?:dont"
    r"|do not) (?:want you to )?(?:remember|keep|store|save)"
)
_CORRECT = "correct"
_AS = {"fact": "", "preference": " as a preference", "goal": " as a goal", "barrier": " as something in your way"}
_FILLER = (
    r"from now on|in (?:the )?future|going forward|scratch that|my (?:mistake|bad)|i made a mistake"
    r"|that(?:['’]?s| is| was) (?:wrong|(?:not|no longer) (?:right|true)(?: any ?more)?)|yes|yeah|yep|no|sure"
    r"|thanks|thank you|this|that|it|never ?mind"
)


def statements_in(message: str) -> list[str]:
    """A polite request such as "Can you use miles?" counts, since it sets something."""
    found = [
        text
        for clause in clauses_of(message)
        if (text := clause.text if effects.settings_in(clause.text) else without_announcement(clause.text))
        and (effects.settings_in(text) or not clause.is_question)
        and not re.fullmatch(_FILLER, text, re.IGNORECASE)
        and not orders(clause.text, FORGETTING)
    ]
    if any(map(effects.settings_in, found)):
        # Beside a setting, what is not about the person only leads up to it: "One more thing, use miles".
        return [text for text in found if effects.settings_in(text) or is_about_self(text)]
    return found


def keep_and_tell(
    request: Request, statements: Sequence[str], kind: str = "", replacing: Sequence[Memory] = ()
) -> None:
    """`kind` and `replacing` are about the first statement."""
    participant = request.participant
    before = list(participant.memories.all())
    with transaction.atomic():
        for text in statements:
            is_setting = bool(effects.settings_in(text))
            if not (is_setting or replacing):
                earlier = list(participant.memories.exclude(turn=request.turn).filter(settings={}))
                replacing = corrections.outdated_by(text, request.text, earlier)
            wording = corrections.without_rejected(text) if replacing and not is_setting else text
            own_kind = Memory.Kind.PREFERENCE if is_setting else kind_of(text, kind)
            keeping.keep(participant, own_kind, wording, request.turn, replacing)
            kind, replacing = "", ()
    _tell_changes(request, before)


def _tell_changes(request: Request, before: list[Memory]) -> None:
    """From the rows as they are now that the transaction has ended."""
    now = list(request.participant.memories.order_by("pk"))
    new = [memory for memory in now if memory not in before]
    texts = {memory.text.lower() for memory in now}
    gone = [memory for memory in before if memory not in now and memory.text.lower() not in texts]
    name = preferred_name(request.participant)
    lines = [f"Got it, {name}." if name else "Got it."]
    if settings := {key: value for memory in new for key, value in memory.settings.items()}:
        lines.append(f"From now on I’ll {effects.in_words(settings)}.")
    lines += [f"I’ve noted “{memory.text}”{_AS[memory.kind]}." for memory in new if not memory.settings]
    lines += [f"That replaces “{memory.text}”." for memory in gone if not memory.settings]
    if any(
        memory.kind == Memory.Kind.PREFERENCE and not (memory.settings or is_about_self(memory.text)) for memory in new
    ):
        lines.append("It is only a note: I have no setting for that.")
    tell(request, lines, [name, *(memory.text for memory in (*new, *gone))])
    mentions.note(request.recorder, new)


def _fit_to_keep(kind: str, request: Request) -> Fit:
    statements = statements_in(request.text)
    if is_enquiry(request.text) or not statements:
        return Fit.NO
    if corrections.is_fragment(statements[0], request.text) and not effects.settings_in(request.text):
        return Fit.NO
    if any(map(effects.settings_in, statements)):
        return Fit.PLAIN if kind == Memory.Kind.PREFERENCE else Fit.NO
    if (named := kind_of(statements[0], "unnamed")) != "unnamed":
        return Fit.NO if kind != named else Fit.PLAIN if kind == Memory.Kind.GOAL else Fit.POSSIBLE
    is_meant = request.need == Need.REMEMBER or says(request.text, "remember|note|in mind")
    return Fit.POSSIBLE if is_meant or is_about_self(statements[0]) else Fit.NO


def _keep(kind: str, request: Request) -> Turn.Outcome:
    statements = statements_in(request.text)
    keep_and_tell(request, statements, "" if any(map(effects.settings_in, statements)) else kind)
    return Turn.Outcome.ANSWERED


def _just_spoken_of(request: Request) -> list[Memory]:
    mention = mentions.latest(request.turn)
    return (
        list(request.participant.memories.filter(pk__in=mention.ids)) if mention and mention.table == "memory" else []
    )


def _in_doubt(request: Request) -> Memory | None:
    """The memory that a whole statement may have outdated, where code cannot tell."""
    statements = statements_in(request.text)
    if not statements or not corrections.may_be_change(request.text) or effects.settings_in(request.text):
        return None
    memories = list(request.participant.memories.filter(settings={}))
    if corrections.outdated_by(statements[0], request.text, memories):
        return None
    shared = terms(statements[0]) if corrections.is_correction(request.text) else frozenset()
    related = best_matches(telling_terms(statements[0]), memories, str) or [
        memory for memory in _just_spoken_of(request) if shared & terms(memory.text)
    ]
    return next((each for each in related if corrections.is_all_addressed(statements[0], each.text)), None)


def _put_right(request: Request, said: str) -> tuple[Memory, str] | None:
    return corrections.put_right(said, list(request.participant.memories.filter(settings={})))


def _mixup(request: Request) -> Mixup | None:
    """None too where a whole statement replaces the one memory, and nothing else in it is lost."""
    statements, memories = statements_in(request.text), list(request.participant.memories.filter(settings={}))
    if not statements or is_enquiry(request.text) or orders(request.text, FORGETTING):
        return None
    mixup = mixup_in(request.text, memories)
    if mixup is None or mixup.texts:
        return mixup
    said, old = statements[0], mixup.holders[0].text
    is_whole = says(said, r"^(?:i (?:now )?take|(?:im|i am) (?:now |not )?(?:on|taking))")
    is_replaced = is_whole and corrections.outdated_by(said, request.text, memories) == mixup.holders
    return None if is_replaced and not re.search(r", | and ", old) else mixup


def _replace_medicine(request: Request, mixup: Mixup) -> Turn.Outcome:
    if not mixup.texts:
        texts = [each.text for each in mixup.holders]
        question = f"I have “{'” and “'.join(texts)}”. What should it say instead, as a whole sentence?"
        first, *others = (each.pk for each in mixup.holders)
        return ask(request, _CORRECT, question, records=texts, id=first, others=others)
    before = list(request.participant.memories.all())
    with transaction.atomic():
        for old, text in zip(mixup.holders, mixup.texts, strict=True):
            keeping.keep(request.participant, old.kind, text, request.turn, [old])
    _tell_changes(request, before)
    if any(says(line, mixup.wrong) for line in profile_lines(request.participant)):
        tell(request, ["Your profile still has the old one. You can change that on the Profile page."])
    return Turn.Outcome.ANSWERED


def _fit_to_correct(request: Request) -> Fit:
    if request.need != Need.TASK and _mixup(request):
        return Fit.PLAIN
    statements = statements_in(request.text)
    if is_enquiry(request.text) or not statements or effects.settings_in(request.text) or pointed_at(request):
        return Fit.NO
    if _put_right(request, statements[0]):
        return Fit.PLAIN
    if corrections.is_fragment(statements[0], request.text):
        mention = mentions.latest(request.turn)
        return Fit.POSSIBLE if mention and mention.table != "memory" else Fit.PLAIN
    return Fit.POSSIBLE if _in_doubt(request) else Fit.NO


def _correct(request: Request) -> Turn.Outcome:
    if mixup := _mixup(request):
        return _replace_medicine(request, mixup)
    said, *others = statements_in(request.text)
    if swap := _put_right(request, said):
        keep_and_tell(request, [swap[1], *others], swap[0].kind, [swap[0]])
        return Turn.Outcome.ANSWERED
    if not corrections.is_fragment(said, request.text):
        old = _in_doubt(request)
        keep_and_tell(request, [said, *others], old.kind if old else "", [old] if old else [])
        return Turn.Outcome.ANSWERED
    memories = list(request.participant.memories.all())
    spoken = _just_spoken_of(request)
    related = best_matches(telling_terms(said), memories, str)
    candidates = [each for each in related if each in spoken] or related or spoken or memories[:1]
    patches = [(old, text) for old in candidates if (text := corrections.patched(old.text, said))]
    if len(patches) == 1:
        old, text = patches[0]
        keep_and_tell(request, [text, *others], old.kind, [old])
        return Turn.Outcome.ANSWERED
    if len(candidates) == 1:
        old = candidates[0]
        question = f"I have “{old.text}”. What should it say instead, as a whole sentence?"
        return ask(request, _CORRECT, question, records=[old.text], id=old.pk)
    return ask(request, _CORRECT, "I can’t tell what that corrects. What should I keep, as a whole sentence?")


def _take_correction(request: Request) -> Turn.Outcome | None:
    statements = statements_in(request.text)
    old = request.participant.memories.filter(pk=request.state.get("id", 0)).first()
    if (
        old
        and statements
        and says(statements[0], "i|im|ive|my")
        and not corrections.is_fragment(statements[0], request.text)
    ):
        others = request.participant.memories.filter(pk__in=request.state.get("others", ()))
        keep_and_tell(request, statements, old.kind, [old, *others])
        return Turn.Outcome.ANSWERED
    return tell(request, ["All right. I have changed nothing."]) if agreement(request.text) is False else None


ACTIONS = (
    *(Action(kind, partial(_fit_to_keep, kind), partial(_keep, kind)) for kind in Memory.Kind.values),
    Action(_CORRECT, _fit_to_correct, _correct, _take_correction, lambda request: str(_in_doubt(request) or "")),
)
