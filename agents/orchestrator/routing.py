"""The model's choice of what a message needs, which is also its first look for an emergency."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from agents import prompts
from agents.data_scientist.planner.choices import choice_schema
from agents.language.text import normalise
from agents.memory.statements import clauses_of, said_in_passing
from agents.models import Turn
from agents.orchestrator import misreadings
from agents.safety.gate import just_handed_off
from agents.steps import Recorder
from agents.symptoms.history import ANY_OF_THESE
from agents.symptoms.person import without_introduction
from agents.team import Fit, Need

# Free analysis and skills are not offered: they are for what turns out to be more than a typed plan.
_OWN_WORDS = {
    Need.TASK: "schedule",
    Need.RULE: "alert",
    Need.GOAL: "plan",
    Need.CHECK_IN: "rating",
    Need.PAGE: "tracker",
}
_WORDS = {_OWN_WORDS.get(need, need.value): need for need in Need if need not in (Need.ANALYSIS, Need.SKILL)}
MORE_PLEASE = "Tell me more"
_ASK_SOMETHING = (Need.KNOWLEDGE, Need.RECALL)
_WARNINGS = (Need.EMERGENCY, Need.SYMPTOM)
_MAY_GO_ON_FROM_AN_ALARM = (*_WARNINGS, Need.MEDICINE, Need.ADVICE)
_ANSWER, _MORE = "answer", "more"
# Replies that can mean nothing else, and so need no model. The second is what the page's button sends.
_GOES_ON = {"awaits": r"(?:yes|yeah|yep|no|nope)[.!]?", "has_more": rf"{MORE_PLEASE.lower()}[.!]?"}
_NOD = r"(?:no|nope|ok|okay|thanks|thank you|no thanks)[.!]?"


@dataclass(frozen=True)
class Route:
    need: Need
    # The last turn's, if the message goes on from it.
    state: dict[str, Any] = field(default_factory=dict)
    # What the model took the message for, where that may be a danger and another seat gets it all the same.
    warning: Need | None = None


def pressed(text: str, last: Turn | None) -> Route | None:
    """The route of a message that is one of the replies which the last turn offered."""

    def bare(words: str) -> str:
        return normalise(words).rstrip(".!")

    if last and bare(text) in map(bare, last.state.get("replies", ())):
        return Route(Need(last.need), last.state)
    return None


def route(text: str, last: Turn | None, recorder: Recorder, fits: Mapping[Need, Fit] | None = None) -> Route:
    """`fits` says how well the message suits each seat. Without it, every need is possible."""
    state, plain = last.state if last else {}, normalise(text)
    if last and any(key in state and re.fullmatch(words, plain) for key, words in _GOES_ON.items()):
        return Route(Need(last.need), state)
    fits = fits or {}
    claims: list[Need] = [need for need in _WORDS.values() if fits.get(need) == Fit.PLAIN]
    if Need.TASK in claims and Need.GOAL in claims and misreadings.is_to_be_sent(text):
        claims.remove(Need.GOAL)
    if "awaits" not in state and re.fullmatch(_NOD, plain):
        # After a side question, it brings the person back to the coach.
        return Route(Need.ADVICE if Need.ADVICE in claims else Need.CHAT)
    needs = [word for word, need in _WORDS.items() if _is_offered(need, text, fits, claims)]
    may_answer = "awaits" in state and not misreadings.asks_aside(text, last)
    following = {_ANSWER: may_answer, _MORE: "has_more" in state and not claims}
    options = [*needs, *(word for word, is_possible in following.items() if is_possible)]
    # An age makes the model hear an emergency in any complaint, or a question on results. The triage call sees it.
    rest = without_introduction(text)
    told = text if all(each.is_question for each in clauses_of(rest)) else rest
    word = _choose(_context(last), told, options, recorder)
    if word == Need.EMERGENCY and just_handed_off(last):
        # The model repeats its last alarm whatever follows, so it is shown the message alone.
        alone = _WORDS[_choose("", told, needs, recorder)]
        if alone not in _MAY_GO_ON_FROM_AN_ALARM:
            return Route(misreadings.corrected(text, alone, last), warning=Need.EMERGENCY)
    if last and last.need == Need.ADVICE and claims == [Need.TASK] and word in (_ANSWER, Need.SYMPTOM):
        # The coach cannot save a task. The gate still looks, since people confide in their answers to a coach.
        return Route(Need.TASK, warning=Need.SYMPTOM)
    if last and word in (_ANSWER, _MORE):
        return Route(Need(last.need), state)
    chosen = _WORDS[word]
    warning = chosen if chosen in (*_WARNINGS, Need.MEDICINE) else None
    if last and misreadings.goes_on(text, chosen, last, is_claimed=chosen in claims):
        return Route(Need(last.need), state, None if chosen == last.need else warning)
    # "Track my migraines" and "warn me if my oxygen drops" sound worse than they are. The safety gate decides.
    if claims and warning:
        return Route(claims[0], warning=warning)
    return Route(misreadings.corrected(text, chosen, last))


def _choose(context: str, text: str, options: list[str], recorder: Recorder) -> str:
    shown = context + " ".join(text.split())
    return recorder.decide("route", prompts.messages("route", shown), choice_schema({"need": options}))["need"]


def _is_offered(need: Need, text: str, fits: Mapping[Need, Fit], claims: list[Need]) -> bool:
    if fits.get(need) == Fit.NO or (need in _ASK_SOMETHING and _only_states(text)):
        return False
    return not claims or need in (*claims, *_WARNINGS)


def _only_states(text: str) -> bool:
    return "?" not in text and 0 < len(said_in_passing(text)) == len(clauses_of(text))


def _context(last: Turn | None) -> str:
    if last is None or (last.need == Need.EMERGENCY and not just_handed_off(last)):
        return ""
    if last.need == Need.SYMPTOM and last.state.get("awaits", "").startswith(ANY_OF_THESE):
        # It would take the dangers that were listed for the person's own. The history reads the answer against them.
        return "[you asked: Any other symptoms?] "
    if "awaits" in last.state:
        return f"[you asked: {last.state['awaits']}] "
    word = next((word for word, need in _WORDS.items() if need == last.need), "data")
    return f"[after {word}] "
