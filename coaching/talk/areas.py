"""The parts of life in which a talk can lead to a goal."""

import re
from dataclasses import dataclass

from agents.language.text import normalise
from coaching.talk.limits import without_limits
from coaching.talk.spelling import mended
from coaching.talk.state import Talk, Topic

_USUAL_QUESTIONS = (Topic.WHY, Topic.BARRIER, Topic.TRIED)


@dataclass(frozen=True)
class Area:
    # As in "you want to ...".
    aim: str
    # As in "what would ... change for you?".
    change: str
    words: str
    # The library entries to fall back on.
    entries: tuple[str, ...]
    # What shows where a person starts from.
    metric: str = ""
    questions: tuple[Topic, ...] = _USUAL_QUESTIONS


GENERAL, OWN_HABIT = "health", "habit"
MOVING = ("activity", "strength", "flexibility", "balance")
_GAINED = r"(?:ive|have|i) (?:\w+ )?(?:put on|gained|piled on) (?:\w+ ){0,3}(?:weight|kgs?|kilo\w*|lbs?|pounds|stone)"
AREAS = {
    "weight": Area(
        "lose weight",
        "losing some weight",
        r"(?:los\w+|drop\w*|shed\w*|shift|cut|burn)\b.{0,24}\b(?:weight|kgs?|kilo\w*|lbs?|pounds?|stone|fat|belly)"
        r"|weight loss|slim\w*|overweight|weigh less|weight down|down to \d+ (?:kg|kilo\w*|lbs?|pounds)"
        rf"|^(?:my |the )?weight\W*$|{_GAINED}",
        ("losing-weight",),
        "weight",
    ),
    "sleep": Area(
        "sleep better",
        "better sleep",
        r"sleep\w*|asleep|insomnia|bed ?time|to bed|wak\w+ (?:up|at)|lie awake|night owl"
        r"|earl(?:y|ier) (?:nights?|bed\w*)|rested"
        r"|late nights|(?:stay\w*|up) (?:up )?(?:too |so )?late|turn\w* in earl\w+|shut ?eye",
        ("sleep-habits",),
        "sleep_minutes",
    ),
    "activity": Area(
        "be more active",
        "being more active",
        r"fit|fitter|fitness|shape|active|activity|exercis\w+|work(?:ing)? ?outs?|mov(?:e|ing)|steps?|walk\w*|run\w*"
        r"|jog\w*|swim\w*|cycl\w+|gym|stamina|cardio|yoga|sedentary|sit\w* less|couch"
        r"|^sitting"
        r"|\d+ ?k|marathon|sports?",
        ("starting-exercise", "activity-guidelines"),
        "steps",
        (Topic.WHY, Topic.BARRIER, Topic.LIKES, Topic.TRIED),
    ),
    "strength": Area(
        "get stronger",
        "being stronger",
        r"strong\w*(?! (?:coffee|tea|drink|beer))|strength\w*|muscles?",
        ("strength-training", "building-habits"),
    ),
    "flexibility": Area(
        "move more freely",
        "moving more freely",
        r"flexib\w+|stiff\w*|supple|stretch(?:es|ing)|(?<=to )stretch",
        ("stretching", "building-habits"),
    ),
    "balance": Area(
        "be steadier on your feet", "being steadier", r"(?:my|better) balance|steadier|unsteady", ("balance",)
    ),
    "water": Area("drink more water", "drinking more water", r"water|hydrat\w+", ("water",), "water"),
    "caffeine": Area("cut down on caffeine", "less caffeine", r"caffeine|coffees?|energy drinks?", ("caffeine",)),
    "eating": Area(
        "eat better",
        "eating better",
        r"eat\w*|diet|food|snack\w*|(?<!blood )sugar\w*|veg\w*|fruit|takeaways?|nutrition|cook\w*|junk|sweets"
        r"|sodas?|fizzy|colas?|cokes?|pepsi|(?:soft|sugary) drinks?|takeout|graz\w+|nibbl\w+|crisps|biscuits|chocolate",
        ("healthy-eating",),
    ),
    "alcohol": Area("drink less", "drinking less", r"alcohol|drink\w*|booze|wine|beers?|sober", ("alcohol",)),
    "smoking": Area("stop smoking", "being smoke-free", r"smok\w+|cigarettes?|tobacco", ("smoking",)),
    "vaping": Area("cut down on vaping", "vaping less", r"vap(?:e|es|ing)|e ?cig\w*", ("vaping", "building-habits")),
    "company": Area(
        "see more of people",
        "more company",
        r"lonel\w+|sociali[sz]\w+|social life|(?:see|meet|make)\w* (?:more |new |of |my |some )*(?:people|friends)",
        ("staying-connected",),
    ),
    "stress": Area(
        "feel calmer",
        "feeling calmer",
        r"stress\w*(?! fracture| test)|relax\w*|unwind\w*|wind\w* down"
        r"|calm\w*|switch off|overwhelm\w*|burn\w* ?out|meditat\w+|mindful\w*"
        r"|mood|anxious|worry\w*",
        ("stress", "relaxation"),
    ),
    "screens": Area(
        "spend less time on your phone",
        "less time on your phone",
        r"screen ?time|(?:off|less(?: time)? on|(?:much|long|hours)(?: time)? on) (?:my |the )?(?:phone|screens?"
        r"|social media)"
        r"|(?:phone|scroll|social media) (?:less|use|habit|addiction)|doom ?scroll\w*|(?:stop|less) scrolling",
        ("building-habits",),
    ),
    OWN_HABIT: Area("make this a habit", "this habit", r"this habit", ("building-habits",), questions=(Topic.WHY,)),
    GENERAL: Area(
        "look after your health",
        "better health",
        r"health\w*|well ?being|energy|energetic|tired|feel better|live longer|lifestyle|habits?|goals?|coach\w*"
        r"|blood pressure|cholesterol|blood sugar|heart|hrv|myself",
        ("starting-exercise", "sleep-habits", "healthy-eating", "stress"),
        questions=(Topic.FOCUS, *_USUAL_QUESTIONS),
    ),
}
# One-off troubles: these call for advice, and not for weeks of a plan.
_PASSING = r"jet ?lag\w*|hangover|tonight|sore muscles|(?:before|after|during) (?:a|my) (?:\w+ )?(?:run|race|workout)"
_OWN_AIM = r"\b(?:(?:want|like|love|need) to|wanna|help me(?: to)?) ([a-z]+(?: [a-z]+){1,4}?) *(?:[.,!?]|$|because\b)"
_NOT_AN_AIM = r"^(?:with|out|\w+ing)\b|\b(?:i|me|myself|you|your|we|our|please|goal|plan|know|and|but)\b"
_WISH = r"(?<=[.!?] )(?:i (?:\w+ )?(?:want|need)|(?:id|i would|i should) (?:\w+ )?(?:like|love)) to [^.!?]*"
_ALCOHOLIC = r"alcohol|wine|beer|booze|sober|drinking\b"
_REASON = r"\b(?:because|so that|so i|since|for my)\b"


def area_of(text: str) -> str:
    """The first that is named in the wish itself, before its reasons. Empty if there is none."""
    plain = mended(without_limits(text))
    if is_passing(plain):
        return ""
    # In a long message, the story before the wish may name other things.
    wish = next((match[0] for match in re.finditer(_WISH, plain)), "")
    for part in (re.split(_REASON, wish)[0], re.split(_REASON, plain)[0], plain, normalise(text)):
        found = {
            key: match.start() for key, area in AREAS.items() if (match := re.search(rf"\b(?:{area.words})\b", part))
        }
        if "alcohol" in found and not re.search(r"alcohol|wine|beer", part) and len(found) > 1 + (GENERAL in found):
            del found["alcohol"]
        # What they would "drink less of" may have been named a sentence earlier.
        if set(found) == {"alcohol"} and not re.search(_ALCOHOLIC, plain) and is_about("caffeine", plain):
            return "caffeine"
        if "strength" in found and re.search(r"\bgym\b", part):
            found.pop("activity", None)
        if "sleep" in found:
            found.pop("screens", None)
        if re.search(rf"\b{_GAINED}\b", part):
            return "weight"
        if found and (set(found) != {GENERAL} or not wish.startswith(part)):
            return min(found, key=lambda key: (key == GENERAL, found[key]))
    return GENERAL if is_about(GENERAL, wish) else ""


def is_passing(text: str) -> bool:
    return bool(re.search(rf"\b(?:{_PASSING})\b", normalise(text)))


def names_two(wish: str) -> bool:
    first, _, second = re.split(_REASON, normalise(without_limits(wish)))[0].partition(" and ")
    return len({area_of(first), area_of(second)} - {"", GENERAL}) == 2


def aim_of(talk: Talk) -> str:
    """In their own words where those are plain, as in "you want to get back into running"."""
    said = re.search(_OWN_AIM, without_limits(talk.wish).lower().replace("’", "'"))
    if said and not talk.was_narrowed and area_of(said[1]) == talk.area and not re.search(_NOT_AN_AIM, said[1]):
        return re.sub(r"\bmy\b", "your", said[1])
    return AREAS[talk.area].aim


def is_about(area: str, text: str) -> bool:
    return bool(re.search(rf"\b(?:{AREAS[area].words})\b", mended(text)))
