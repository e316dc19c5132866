"""Finds the area of a wish by its meaning, where its own words name none."""

import re

from agents.library.likeness import likeness
from coaching.talk.areas import GENERAL, area_of, is_passing
from coaching.talk.limits import without_limits
from coaching.talk.spelling import mended

# A wish for which the coach has no goal.
ELSEWHERE = "elsewhere"
# Model-written.
_EXAMPLES = {
    "weight": (
        "lose weight",
        "get rid of my belly",
        "get a few pounds off",
        "fit into smaller clothes",
        "be lighter on the scales",
    ),
    "sleep": (
        "sleep better",
        "drop off faster at night",
        "stop tossing and turning",
        "wake up refreshed",
        "get more rest",
        "doze off",
    ),
    "activity": ("exercise more", "get fit", "climb stairs without getting out of breath", "be less sedentary"),
    "strength": ("get stronger", "tone my arms and legs", "lift and carry heavy things", "do push-ups", "be less weak"),
    "flexibility": ("be more flexible", "loosen tight hips and back", "bend down to my toes", "limber up my joints"),
    "balance": ("be steady on my feet", "stop wobbling and stumbling", "avoid falling over"),
    "eating": ("eat healthier meals", "have a good breakfast", "cut down on salt", "have fewer desserts and treats"),
    "alcohol": ("drink less alcohol", "have fewer pints at the pub", "cut down on gin and vodka"),
    "smoking": ("stop smoking cigarettes", "give up roll-ups"),
    "vaping": ("vape less", "give up disposable vapes", "use fewer nicotine pods"),
    "company": (
        "make new friends",
        "spend time with other people",
        "feel less isolated and alone",
        "call my family more often",
        "be more sociable",
        "hang out with mates",
        "have someone to talk to",
    ),
    "stress": ("feel less stressed", "be less tense and on edge", "quiet my racing mind"),
    "screens": ("use my phone less", "spend less time on TikTok and Instagram"),
    GENERAL: (
        "be healthier",
        "feel better in myself",
        "have more energy",
        "build healthy habits",
        "lower my cholesterol",
        "set a goal",
    ),
    ELSEWHERE: (
        "save money",
        "stop gambling",
        "read more",
        "learn a language or an instrument",
        "stop procrastinating at work",
        "keep my home tidy",
        "look after my teeth",
        "stop picking my skin or nails",
        "remember my medication",
        "be a better parent or partner",
        "improve my posture",
        "play fewer computer games",
        "improve my memory",
        "have clearer skin",
        "spend time outside in nature",
        "stop snoring",
        "ease my pain",
    ),
}
# Cosines. To overrule an area that the rest of the message names takes more.
_ALIKE, _LEAD, _LEAD_TO_OVERRULE = 0.42, 0.04, 0.2
_WISHED = re.compile(
    r"\b(?:(?:want|like|love|need|ought|trying|hoping|goal|how) to|wanna|help me(?: to)?|i should|how (?:can|do) i) "
    r"(.+?)(?=[.,;!?]|$| (?:because|so that|so i|since|but)\b)"
)


def states_one(text: str) -> bool:
    return bool(_WISHED.search(mended(text)))


def area_meant(text: str) -> str:
    """A key of `AREAS`, or ELSEWHERE. Empty if nothing shows."""
    named, plain = area_of(text), mended(without_limits(text))
    wished = next((match[1] for match in _WISHED.finditer(plain)), "")
    # In "I want to cut it down", the rest of the message says what is meant.
    if not wished or re.search(r"\b(?:it|that|this|them)\b", wished):
        wished = plain
    if is_passing(plain) or area_of(wished) not in ("", GENERAL):
        return named
    if area_of(re.sub(r"\b(?:goals?|habits?|coach\w*|myself)\b", "", wished)) == GENERAL:
        return named
    cosines = likeness(wished.rstrip("?.!"), _EXAMPLES)
    if not cosines:
        return named
    area, second = sorted(cosines, key=cosines.__getitem__, reverse=True)[:2]
    is_clear = cosines[area] >= _ALIKE and cosines[area] - cosines[second] >= _LEAD
    if named not in ("", GENERAL):
        is_clear = is_clear and area != GENERAL and cosines[area] - cosines.get(named, 0) >= _LEAD_TO_OVERRULE
    return area if is_clear else named
