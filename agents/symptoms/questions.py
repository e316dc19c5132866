"""Chooses the next question, or none."""

from collections.abc import Iterable

from agents.symptoms.history import DECISIVE, History, Question
from agents.symptoms.ranking import gain, rank
from agents.symptoms.tables import COMPLAINTS, OTHER, SIGNS

MOST_QUESTIONS = 5
# Someone who needs care today should not be kept talking.
_MOST_IF_URGENT = 3
_MOST_LISTED = {"danger": 5, "warning": 5}
_MOST_OF_MAIN = 4
_FULL_ACCOUNT = 5
_LEAST_GAIN = 0.06
_CLEAR_LEAD, _CLEAR_FITS = 0.8, 3
_LONG_ACCOUNT = 40
_DESCRIBE = "Tell me more, in your own words: what is it like, and what else has come with it?"
_WHAT_ELSE = "What else might matter, such as other symptoms, past illnesses, medicines or recent events?"
_RECHECK = "I want to be sure that I understand, since any of these means calling emergency services now."


def next_question(history: History, *, is_urgent: bool) -> Question | None:
    if history.doubted:
        return Question(
            kind="recheck", text=f"{_RECHECK} Is any of this happening, yes or no?", signs=tuple(history.doubted)
        )
    is_unchecked = history.is_feared and not history.asked
    if (history.wants_conclusion and not is_unchecked) or (_is_full_account(history) and not is_urgent):
        return None
    if danger := _danger(history):
        return danger
    # A check of a danger tells nothing of the cause, so it takes the place of no other question.
    asked = sum(each.kind != "recheck" for each in history.asked)
    if asked >= (_MOST_IF_URGENT if is_urgent else MOST_QUESTIONS) or history.concern:
        return None
    if history.is_child and history.age is None and not history.has_asked("age"):
        return Question(kind="age", text="How old is the child?")
    if not is_urgent and (warning := _warning(history)):
        return warning
    # Once it is for today, how long it has lasted changes no advice, and a description tells more of the cause.
    if is_urgent and not history.has_asked("open") and (describe := _open(history)):
        return describe
    if history.days is None and not history.has_asked("duration"):
        return Question(kind="duration", text="How long has this been going on?")
    return _open(history) or _most_telling(history)


def _is_full_account(history: History) -> bool:
    """Whether the opening message says enough by itself. A complaint that is grave in itself is always checked."""
    told = [key for key in history.signs if SIGNS[key].group != "background"]
    is_plain = history.days is not None and not COMPLAINTS[history.complaint].today and not history.is_child
    return not (history.asked or history.is_feared) and is_plain and len(told) >= _FULL_ACCOUNT


def _danger(history: History) -> Question | None:
    """Asked again only if it went unanswered, or a graver complaint has come up."""
    earlier = [each for each in history.asked if each.kind == "danger"]
    main, *others = (_unknown(history, COMPLAINTS[key].dangers) for key in history.complaints)
    if earlier:
        put = {key for each in earlier for key in each.signs}
        is_unanswered = history.asked[-1] == earlier[0] and not history.concern and put.isdisjoint(history.signs)
        is_graver = bool(COMPLAINTS[history.complaint].today and main and main[0] == _first_danger(history))
        if len(earlier) > 1 or not (is_unanswered or (is_graver and main[0] not in put)):
            return None
    for_child = _unknown(history, ["confusion"]) if history.is_child else []
    signs = _listed("danger", [*main[:_MOST_OF_MAIN], *for_child, *(key for each in others for key in each[:2])])
    if history.is_feared:
        signs += tuple(_unknown(history, [DECISIVE]))
    if len(signs) == 1 and SIGNS[signs[0]].ask:
        return Question(kind="danger", text=SIGNS[signs[0]].ask, signs=signs)
    text = "Before we go on, do any of these apply?" if earlier else "First, to be safe: do any of these apply?"
    return Question(kind="danger", text=text, signs=signs) if signs else None


def _first_danger(history: History) -> str:
    return COMPLAINTS[history.complaint].dangers[0]


def _warning(history: History) -> Question | None:
    main, *others = (_unknown(history, COMPLAINTS[key].warnings) for key in history.complaints)
    signs = _listed("warning", [*main, *(key for each in others for key in each[:1])])
    if history.has_asked("warning") or not signs:
        return None
    own_words = SIGNS[signs[0]].ask if len(signs) == 1 else ""
    return Question(kind="warning", text=own_words or "Thank you. What about any of these?", signs=signs)


def _open(history: History) -> Question | None:
    """A yes or a no finds only what the tables know of."""
    asked = [each for each in history.asked if each.kind == "open"]
    ranked = rank(history)
    if not asked:
        fitting = (key for each in ranked for key in each.fits if key != history.complaint)
        is_described = any(SIGNS[key].group != "background" for key in fitting)
        text = _DESCRIBE if is_described else COMPLAINTS[history.complaint].ask or _DESCRIBE
        return Question(kind="open", text=text) if len(history.words.split()) < _LONG_ACCOUNT else None
    is_explained = bool(ranked) and len(ranked[0].fits) >= _CLEAR_FITS
    has_more_to_say = history.asked[-1] == asked[0] and bool(history.told)
    return Question(kind="open", text=_WHAT_ELSE) if has_more_to_say and not is_explained else None


def _most_telling(history: History) -> Question | None:
    ranked = rank(history)
    put = {key for each in history.asked if each.kind == "sign" for key in each.signs}
    if not ranked:
        is_due = history.complaint == OTHER and not put
        return Question(kind="sign", text=SIGNS["daily_life"].ask, signs=("daily_life",)) if is_due else None
    if ranked[0].share >= _CLEAR_LEAD and len(ranked[0].fits) >= _CLEAR_FITS:
        return None
    signs = _unknown(history, (key for each in ranked for key in each.condition.signs if key not in put))
    gains = {key: gain(key, ranked) for key in signs if SIGNS[key].ask}
    best = max(gains, key=gains.__getitem__, default=None)
    if best is None or gains[best] < _LEAST_GAIN:
        return None
    return Question(kind="sign", text=SIGNS[best].ask, signs=(best,))


def _unknown(history: History, signs: Iterable[str]) -> list[str]:
    return [key for key in signs if history.may_ask(key)]


def _listed(kind: str, signs: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(signs))[: _MOST_LISTED[kind]]
