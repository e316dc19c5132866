"""Whether a stored goal is in the area of the wish. The word lists are its own, and not the coach's tables."""

import re

from studies.benchmarks.coaching.personas import Persona, Topic

_MOVING = (
    r"walk|step|swim|cycl|handcycl|bik|run|jog|danc|sport|tennis|row|garden|mov|exercis|workout|activ|yoga|pilates"
)
_FOOD = r"veg|fruit|snack|cook|meal|plate|sugar|salt|breakfast|dinner|portion|eat"
# How a word in a wish begins, and how a word of a goal that serves it does. The first that fits names the area.
_AREAS = (
    (r"vap|e-?cig", r"vap"),
    (r"smok|cigar", r"smok|cigar"),
    (r"stiff|flexib|stretch|supple|loosen", r"stretch|yoga|pilates|mobility"),
    (r"strong|strength|muscle", r"strength|pilates|weights|push-?up|squat"),
    (r"balance|steady|steadier", r"balance|tai chi"),
    (r"lonel|friends|people|social(?! media)|company", r"call|meet|friend|group|club|visit"),
    (r"coffee|caffeine", r"coffee|caffein|decaf"),
    (r"water|hydrat", r"water"),
    (r"soda|coke|cola|fizzy", r"sugary|soda|coke|cola|fizzy"),
    (r"alcohol|booze|wine|beer|drink", r"alcohol|wine|beer"),
    (r"weigh|kg\b|lbs|pounds|stone\b|slim", rf"weigh|{_FOOD}|{_MOVING}"),
    (r"sleep|bed|nights?\b|insomnia", r"sleep|bed|get up|wake"),
    (r"screen|phone|scroll|social media", r"screen|phone"),
    (r"stress|calm|relax|unwind|anxi", r"breath|meditat|wind down|write|walk|yoga"),
    (rf"{_FOOD}|food|diet|takeaway", _FOOD),
    (rf"{_MOVING}|fit|shape|sit|cardio|stamina", rf"{_MOVING}|strength"),
    (r"health|energy|tired|feel better", rf"sleep|bed|breath|strength|{_FOOD}|{_MOVING}"),
)


def fits_wish(persona: Persona, title: str) -> bool:
    """The wish is what they would say they want to work on, or else their first message."""
    said = [persona.answers.get(Topic.FOCUS, ""), persona.opening]
    for text in said:
        if serving := next((goal for wish, goal in _AREAS if _has(wish, text)), ""):
            return _has(serving, title)
    # For a wish in no area, the goal must at least be in their own words.
    return bool(_stems(" ".join(said)) & _stems(title) - _stems("days week times minutes every least more with your"))


def _has(beginnings: str, text: str) -> bool:
    return bool(re.search(rf"\b(?:{beginnings})", text.lower()))


def _stems(text: str) -> set[str]:
    return {word[:4] for word in re.findall(r"[a-z]{4,}", text.lower())}
