"""Tells whether a statement corrects a memory, and what the memory should then say."""

import re
from collections.abc import Sequence

from agents.language.calendar import MONTHS, WEEKDAYS
from agents.language.text import NUMBER_WORDS, normalise
from agents.memory.matching import subjects_of, telling_terms, terms
from agents.memory.models import Memory

_CORRECTS = (
    r"\b(?:actually|correction|meant|i mean|my (?:mistake|bad)|was wrong|instead|no longer|any ?more|scratch that|sorry"
    r"|oops|make (?:that|it)|switched|moved|changed?|update|stopped|quit|gave up|given up|healed|recovered)\b"
    r"|, not\b|^no,"
)
_HINTS_AT_CHANGE = r"\b(?:now|these days|nowadays|new|started|again|back (?:on|to))\b"
_ADDS = r"\b(?:also|too|as well|another|second|both|plus|in addition)\b(?! (?:much|many|busy|tired|high|low)\b)"
_DENIES = r"\b(?:not|no|dont|never|stopped|quit|gave up|given up)\b"
_GOAL = r"(?=.*\b(?:goal|aim\w*|target|want to|trying to)\b)"
# A person has one of each at a time.
_ONE_AT_A_TIME = (
    r"\b(?:(?:day|night|early|late|evening|morning|rotating) shifts?|work(?:ing)? (?:nights|days|evenings"
    r"|earlies|lates)"
    r"|(?:on|to) (?:nights|days)(?: now)?$)",
    r"^(?:im|i am|ive (?:gone|become)|i (?:went|became))(?: (?:a|an|now|not|no longer))* (?:vegan|vegetarian"
    r"|pescatarian)"
    r"|^i (?:\w+ )?eat meat",
    r"^(?:i (?:now )?live|i moved|ive moved) (?:in|to) (?!.*\b(?:shifts?|nights|days)\b)",
    r"^(?:im|i am) \d+(?: years old)?(?: now)?$",
    r"^i (?:now )?weigh \d",
    r"^i (?:now )?work as\b",
    r"^i (?:\w+ )?(?:go to bed|turn in) (?:at|around|by)\b",
    r"^i (?:\w+ )?(?:wake|get) up (?:at|around|by)\b",
    rf"^{_GOAL}.*\bsteps?\b",
    rf"^{_GOAL}(?=.*\bsleep\b).*\b(?:hours?|h)\b",
    rf"^{_GOAL}(?!.*\b(?:lift|squat|bench|deadlift|press)\b).*\b(?:kgs?|kilos|lbs?|pounds|stone)\b",
)
# Taking or reacting to one more thing does not end the last.
_COMES_IN_NUMBERS = r"\b(?:allerg\w+|intoleran\w+|take|taking|diagnosed|have)\b"
_NUMBER = rf"(?:\d+(?:[,.:]\d+)*(?:k\b| ?[ap]m\b)?|\b(?:{'|'.join(NUMBER_WORDS)}|once|twice)\b(?: thousand)?)"
# A correction that names one of a group swaps it for the one in the memory.
_GROUPS = (
    r"\b(?:left|right)\b",
    r"\b(?:knee|ankle|hip|shoulder|elbow|wrist|foot|hand|neck|back|leg|arm|calf|heel)s?\b",
    rf"\b(?:{'|'.join(WEEKDAYS)})s?\b",
    rf"\b(?:{'|'.join(MONTHS)})\b",
    r"\b(?:morning|afternoon|evening|night)s?\b",
)
_NO_DETAIL = r"\b(?:no|not|wrong|true|false|fine|better|gone|healed|over|other|changed)\b"
_FRAGMENT = re.compile(
    r"(?:i meant?(?: to say)?|(?:let['’]?s )?(?:make|change) (?:that|it)(?: to)?|(?:it|that)(?:['’]?s| is"
    r"| was| should be))"
    r"[\s,:]+(?:actually )?",
    re.IGNORECASE,
)
_REJECTED = re.compile(r"(?:,| and| but)? (?:not|instead of|rather than) (?:my |the |an? )?([^,]+)$", re.IGNORECASE)
_THIS_NOT_THAT = re.compile(
    r"(?!(?:it|that|i)\b)(?P<subject>.+)(?: (?:is|are|was|should be)|['’]s| ?[=:]) (?:actually |called |named )*"
    r"(?P<right>.+?)(?:,| and)? (?:not|instead of|rather than) (?:my |the |an? )?(?P<wrong>[^,]+)",
    re.IGNORECASE,
)
_OBJECT = re.compile(
    r"\b(?:allergic to|i take|live in|work as an?|training for an?|i play|i have|i['’]?m an?) (\w+)$", re.I
)


def is_correction(message: str) -> bool:
    return bool(re.search(_CORRECTS, normalise(message)))


def may_be_change(message: str) -> bool:
    plain = normalise(message)
    return bool(re.search(f"{_CORRECTS}|{_HINTS_AT_CHANGE}", plain)) and not re.search(_ADDS, plain)


def is_fragment(text: str, message: str) -> bool:
    """Whether it means nothing without the memory that it corrects: "make that 9,000", "it is my left knee"."""
    if match := _FRAGMENT.match(text):
        return is_correction(message) or bool(re.match(r"(?:my|the) |\d", text[match.end() :]))
    is_bare = len(_REJECTED.sub("", text).split()) <= 3 and not re.match(r"(?:i|im|ive|my)\b", normalise(text))
    return is_bare and is_correction(message)


def outdated_by(text: str, message: str, memories: Sequence[Memory]) -> list[Memory]:
    """The memories that a whole statement plainly replaces. When in doubt, both stay."""
    plain = normalise(text)
    if re.search(_ADDS, normalise(message)):
        return []
    if re.match(r"i (?:\w+ )?take|(?:im|i am) (?:\w+ )?(?:on|taking)\b", plain) and "allerg" not in plain:
        # What they take says nothing on what they react to.
        memories = [each for each in memories if not re.search(r"allerg|intoleran", each.text.lower())]
    slots = [slot for slot in _ONE_AT_A_TIME if re.search(slot, plain)]
    rivals = [
        memory
        for memory in memories
        if any(re.search(slot, normalise(memory.text)) for slot in slots) or _differs_in_detail(text, memory.text)
    ]
    if denied := re.match(r"i (?:dont|do not) (have|take) (?:an? |any )?(\w+)", plain):
        claim = rf"\bi {denied[1]}\b.*\b{denied[2]}\b"
        rivals += [each for each in memories if re.search(claim, normalise(each.text)) and _is_one_thing(each.text)]
    if rivals or not is_correction(message):
        return rivals
    rejected = _REJECTED.search(text)
    if rejected and (named := [each for each in memories if terms(rejected[1]) & terms(each.text)]):
        return _closest(text, named)
    related = [each for each in memories if telling_terms(text) & telling_terms(each.text)]
    return _closest(text, [each for each in related if is_all_addressed(text, each.text)])


def _differs_in_detail(new: str, old: str) -> bool:
    """The same words, but for a number or a denial."""
    first, second = (terms(re.sub(_DENIES, "", normalise(text))) for text in (new, old))
    return bool(first) and first == second


def is_all_addressed(new: str, old: str) -> bool:
    """ "I stopped taking iron" must not erase "I take iron and warfarin"."""
    is_list = re.search(_COMES_IN_NUMBERS, normalise(old)) and not _is_one_thing(old)
    return not is_list or telling_terms(old) <= telling_terms(new)


def _is_one_thing(text: str) -> bool:
    return not re.search(r", | and ", text)


def _closest(text: str, memories: Sequence[Memory]) -> list[Memory]:
    return sorted(memories, key=lambda each: -len(terms(text) & terms(each.text)))[:1]


def without_rejected(text: str) -> str:
    """ "I hurt my left knee, not my right" is kept as its first half."""
    match = _REJECTED.search(text)
    return text[: match.start()] if match and match[0].startswith(",") else text


def patched(old: str, fragment: str) -> str | None:
    """The old memory with the fragment's detail in place of its own. None where that place is not clear."""
    said = _FRAGMENT.sub("", fragment, count=1)
    rejected = _REJECTED.search(said)
    wanted = (said[: rejected.start()] if rejected else said).removesuffix(" one")
    text = old
    for group in (_NUMBER, *_GROUPS):
        new, before = (re.findall(group, each, re.IGNORECASE) for each in (wanted, text))
        if len(before) > 1:
            before = _singled_out(before, text, wanted, rejected[1] if rejected else "")
        if len(new) == len(before) == 1:
            text = _swap(text, before[0], new[0])
    side, part = re.search(_GROUPS[0], wanted, re.IGNORECASE), re.search(_GROUPS[1], text, re.IGNORECASE)
    if side and part and not re.search(_GROUPS[0], text, re.IGNORECASE):
        text = _swap(text, part[0], f"{side[0]} {part[0]}")
    if text != old:
        return text if telling_terms(wanted) <= terms(text) else None
    wanted = re.sub(r"^(?:my|the|an?) ", "", wanted, flags=re.IGNORECASE)
    # "A half marathon" takes the place of "marathon".
    noun = re.search(rf"\b({re.escape(wanted.rpartition(' ')[2])})\b", old, re.IGNORECASE) if terms(wanted) else None
    wrong = rejected or noun or _OBJECT.search(old)
    if wrong and len(wanted.split()) <= 2 and terms(wanted) and not re.search(rf"\d|{_NO_DETAIL}", wanted.lower()):
        text = _swap(old, wrong[1], wanted)
    return text if text != old else None


def put_right(text: str, memories: Sequence[Memory]) -> tuple[Memory, str] | None:
    """For "X is A, not B": the one memory that holds B, and its text with A in that place."""
    match = _THIS_NOT_THAT.fullmatch(text)
    if not match:
        return None
    holders = [
        each
        for each in memories
        if re.search(rf"\b{re.escape(match['wrong'])}\b", each.text, re.IGNORECASE)
        and not re.search(_DENIES, normalise(each.text))
        # "My knee is sore, not broken" is not about a broken toe.
        and (terms(match["subject"]) & subjects_of(each.text) or telling_terms(each.text) == terms(match["wrong"]))
    ]
    new = patched(holders[0].text, f"{match['right']}, not {match['wrong']}") if len(holders) == 1 else None
    return (holders[0], new) if new else None


def _singled_out(details: list[str], old: str, wanted: str, rejected: str) -> list[str]:
    """Of several, the one that was called wrong, or that is followed by the same word: "4 times"."""
    unit = re.search(rf"{_NUMBER} ?([^\W\d]+)", wanted, re.IGNORECASE)
    return [each for each in details if each.lower() in rejected.lower().split()] or [
        each for each in details if unit and re.search(rf"{re.escape(each)} ?{unit[1]}\b", old, re.IGNORECASE)
    ]


def _swap(text: str, old: str, new: str) -> str:
    return re.sub(rf"(?<!\w){re.escape(old)}(?![\d])", lambda _: new, text, count=1, flags=re.IGNORECASE)
