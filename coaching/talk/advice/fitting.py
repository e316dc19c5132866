"""Narrows the library to the steps that suit a person, before the model chooses among them."""

import re

from agents.data_scientist.planner.spelling import correct
from agents.language.text import normalise
from agents.library.entries import core
from agents.library.search import Hit
from agents.library.words import terms
from coaching.talk.advice.steps import Step, entries_on, steps_of, what_helps
from coaching.talk.limits import Limit, breaks, without_limits
from coaching.talk.spelling import mended

_MOST_OFFERED = 8
_HEAD_START = 2
_ALWAYS_WELCOME = ("starting-exercise", "activity-guidelines", "walking", "sleep-habits", "healthy-eating")
# Wishes that no one entry is named for, and the entries that speak to them.
WISHES = {
    r"snack\w*|cravings?|junk food|overeat\w*": ("healthy-eating", "sugar"),
    r"(?:more|my|low|no) energy|energy (?:up|levels?)|energetic|less tired|sluggish": ("tiredness", "healthy-eating"),
    r"fit|fitter|in shape|more active|(?:work ?out|exercise|training) (?:plan|routine)": (
        "activity-guidelines",
        "starting-exercise",
    ),
    r"(?:wake|waking)(?: up)? (?:at [1-4]|in the (?:middle|night)|during)|stay\w* asleep": ("waking-at-night",),
    r"(?:be|get|live|stay) health\w+|my (?:overall )?health|well ?being|live longer": (
        "starting-exercise",
        "sleep-habits",
        "healthy-eating",
        "stress",
    ),
}
# Advice that many entries give, each in its own words.
_THEMES = (
    r"caffeine|decaf",
    r"alcohol",
    r"same (?:\w+ )*times?|regular (?:\w+ )?(?:hours|times?)|wake time|usual time",
    r"(?:bed)?room (?:\w+,? )?dark",
    r"wind(?:ing)? down|last hour",
    r"half your plate",
    r"sugary drinks",
)


def entries_for(told: list[str], limits: list[Limit]) -> list[Hit]:
    """The most fitting first: those on the latest answer, those that suit a limit, then those on the request."""
    asked, *answers = (mended(without_limits(text)) for text in told)
    wished = [key for words, keys in WISHES.items() if re.search(rf"\b(?:{words})\b", normalise(asked)) for key in keys]
    searched = entries_on(asked) or ([] if wished else entries_on(told[0]))
    if "tiredness" in wished:
        # The energy that they wish for is not the kind that is counted in calories.
        searched = entries_on(re.sub(r"(?i)\benergy\b", "", asked))
    found = [*filter(None, map(what_helps, wished)), *searched]
    topic = found[0].topic if found else ""
    # "Sleep better and get fitter" has two.
    topics = {topic, *(hit.topic for hit in searched[:1])}
    suited = [what_helps(limit.entry) for limit in limits if limit.entry and topics.intersection(limit.topics)]
    answered = (entries_on(answers[-1]) or entries_on(f"{answers[-1]} {topic}"))[:2] if answers else []
    return list({hit.key: hit for hit in (*answered, *suited, *found) if hit}.values())


def is_plain_wish(text: str) -> bool:
    """Whether, but for the limits that it states, it only names something that the library recommends."""
    asked = without_limits(text)
    healthy = (each for each in core().documents.values() if each.key in _ALWAYS_WELCOME)
    names = {term for entry in healthy for name in entry.name_terms for term in name}
    names |= set(terms("fit fitter active start improve better more tips"))
    named = set(terms(correct(mended(asked))))
    return bool(named or asked != text) and named <= names


def suitable(entries: list[Hit], limits: list[Limit], given: list[str]) -> list[Step]:
    allowed = [
        [step for step in steps_of(hit) if not _is_ruled_out(step, limits) and not _repeats(step.text, given)]
        for hit in entries
    ]
    chosen: list[Step] = []
    # The first entry has a head start, and then the entries take turns.
    places = {
        step: place - (_HEAD_START if steps is allowed[0] else 0)
        for steps in allowed
        for place, step in enumerate(steps)
    }
    for step in sorted(places, key=places.__getitem__):
        if not _repeats(step.text, [each.text for each in chosen]):
            chosen.append(step)
    return sorted(chosen[:_MOST_OFFERED], key=lambda step: entries.index(step.hit))


def _is_ruled_out(step: Step, limits: list[Limit]) -> bool:
    """An entry that is wholly about what is ruled out goes with it. One written for the limit is exempt from it."""
    others = [limit for limit in limits if step.hit.key not in (limit.entry, limit.food_entry)]
    return any(breaks(step.text, limit) or breaks(step.hit.source.title, limit) for limit in others)


def _repeats(text: str, earlier: list[str]) -> bool:
    def telling(sentence: str) -> set[str]:
        return {word[:5] for word in re.findall(r"\w{4,}", normalise(sentence))}

    themes = [theme for theme in _THEMES if re.search(theme, normalise(text))]
    if themes and all(re.search(theme, normalise(" ".join(earlier))) for theme in themes):
        return True
    words = telling(text)
    return any(len(words & other) >= 0.6 * min(len(words), len(other)) > 0 for other in map(telling, earlier))


def bearing(limits: list[Limit], entries: list[Hit]) -> list[Limit]:
    steps = [step for hit in entries for step in steps_of(hit)]
    return [
        limit
        for limit in limits
        if (entries and entries[0].topic in limit.topics)
        or any(hit.key in (limit.entry, limit.food_entry) for hit in entries)
        or any(_is_ruled_out(step, [limit]) for step in steps)
    ]
