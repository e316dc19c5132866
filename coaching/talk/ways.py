"""The goals that the coach can put forward in each area, and which of them suit a person."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from agents.language.text import normalise
from coaching.goals.drafts import Subject
from coaching.talk.limits import DISLIKE, Limit, breaks, limits_in

_CLAUSE_END = r"[.,;!?]| but | (?=instead of|rather than)| and (?=i |love|like|enjoy|want)"
_RULES_OUT = (
    r"\b(?:cant|cannot|couldnt|wont|dont(?! mind| we| i)|do not|never|not|unable|impossible|without"
    r"|(?:need|have) (?:to keep|my))\b"
    r"|\bno (?!(?:i|id|im|lets|make|how|what|maybe|rather)\b)\w"
)
_WITHOUT_MEANS = {
    "walk": "Walking is free and needs no gym, and what you do in and around your home counts too.",
    "strength": "You need no gym and nothing to buy: at home, your own body weight is enough to start with.",
    "run": "It needs no gym: a pair of comfortable shoes and the streets near you will do.",
    "yoga": "It needs no gym: a bit of floor at home is enough.",
    "pilates": "It needs no gym: a bit of floor at home is enough.",
    "dance": "It costs nothing: dancing at home to your own music counts.",
}


@dataclass(frozen=True)
class Way:
    areas: tuple[str, ...]
    subject: Subject
    # How a person names it, or the trouble that it answers.
    words: str
    # What it takes, in the words by which limits rule things out.
    involves: str = ""
    entry: str = ""
    # Days a week, for a habit.
    days: int = 5
    # Put forward only to someone who names it, in the first of its areas.
    is_by_request: bool = False

    @property
    def without_means(self) -> str:
        """How it is done with no money, equipment or time away from home. Empty if it cannot be."""
        if self.subject.field:
            return _WITHOUT_MEANS.get(self.subject.activities[0], "")
        if self.subject.metric == "steps":
            return _WITHOUT_MEANS["walk"]
        return "" if self.is_by_request else "It needs nothing that you don’t already have at home."

    def ruled_out_by(self, limits: Iterable[Limit]) -> Limit | None:
        # To refuse alcohol is no objection to going without it.
        binding = (each for each in limits if each.name != DISLIKE or "alcohol" not in self.areas)
        return next((limit for limit in binding if breaks(f"{self.involves} {self.subject.habit}", limit)), None)


def _sport(
    kind: str,
    words: str,
    involves: str,
    entry: str = "starting-exercise",
    *,
    is_by_request: bool = True,
    also: str = "",
) -> Way:
    subject = Subject(field="count", activities=(kind,))
    return Way(("activity", *also.split()), subject, words, f"increase {involves}", entry, is_by_request=is_by_request)


def _habit(areas: str, habit: str, words: str, entry: str, days: int = 5, involves: str = "") -> Way:
    return Way(tuple(areas.split()), Subject(habit=habit), words, involves, entry, days)


def _pastime(habit: str, words: str, involves: str = "") -> Way:
    return Way(("activity",), Subject(habit=habit), words, f"increase {involves}", days=3, is_by_request=True)


_ON_FOOT = r"walk\w*|steps?|hik\w+|the dog|stroll\w*|rambl\w+"
# Within an area, the first that suits is put forward. One on a metric needs data.
WAYS = {
    "weight": Way(("weight",), Subject(metric="weight"), "", entry="losing-weight"),
    "steps": Way(("activity",), Subject(metric="steps"), _ON_FOOT, "increase walking steps", "walking"),
    "walks": _sport("walk", _ON_FOOT, "walking", "walking", is_by_request=False),
    "bike": _sport("bike", r"cycl\w+|bik\w+|spinning", "cycling helmet", "cycling-and-swimming", is_by_request=False),
    "swim": _sport("swim", r"swim\w*|pool|aqua\w*", "swimming", "cycling-and-swimming", is_by_request=False),
    "run": _sport("run", r"run|runs|running|jog\w*|parkrun|marathon|5k", "running", "running"),
    "strength": _sport(
        "strength",
        r"strength|strong\w*|weights|lift\w*|muscle|gym",
        "strength training squats rows",
        "strength-training",
        also="strength",
    ),
    "chair": _habit("strength", "do 10 minutes of seated exercises for strength", r"chair|seated", "", 3),
    "stretching": _habit("flexibility", "stretch gently for 5 minutes", r"stretch\w*", "stretching"),
    "steadying": _habit("balance", "practise your balance for 5 minutes, beside a firm support", "", "balance", 3),
    "yoga": _sport("yoga", r"yoga", "yoga", "yoga", also="flexibility"),
    "pilates": _sport("pilates", r"pilates", "pilates", also="strength flexibility"),
    "dance": _sport("dance", r"danc\w+|zumba", "dancing jumps"),
    "tennis": _sport("tennis", r"tennis", "sprints jumps"),
    "row": _sport("row", r"rowing|rower", "rows"),
    "handcycle": _pastime("handcycle for 20 minutes", r"hand ?(?:cycl|bik)\w+"),
    "garden": _pastime("do 20 minutes of gardening", r"gardening|allotment"),
    "ball": _pastime(
        "play a sport for 30 minutes", r"football|soccer|netball|badminton|squash|padel|volleyball", "sprints jumps"
    ),
    "breaks": _pastime("get up and move once an hour", r"sit\w* less|less sitting|^sitting"),
    "gentle": _habit(
        "activity", "do 10 minutes of gentle movement at home", r"(?<=\w )at home|at home$|indoors|stretch\w*", "", 3
    ),
    "sleep": Way(("sleep",), Subject(metric="sleep_minutes"), "", entry="sleep-duration"),
    "bedtime": Way(
        ("sleep",),
        Subject(metric="bed_time"),
        r"bed earlier|earlier (?:bed\w*|nights?)",
        "your bedtime",
        "sleep-schedule",
    ),
    "wind down": _habit(
        "sleep stress",
        "wind down for 30 minutes before bed",
        r"wind\w* down|read\w*(?! (?:an? |my )?e ?mail)|bath",
        "falling-asleep",
    ),
    "screens": _habit(
        "sleep", "put screens away 30 minutes before bed", r"phone|scroll\w*|screens?|tv|netflix", "screens-and-sleep"
    ),
    "wake time": _habit("sleep", "get up at a fixed time", r"lie ins?|alarm", "sleep-schedule", involves="wake time"),
    "caffeine": _habit(
        "sleep caffeine", "have no caffeine in the 8 hours before bed", r"coffees?|caffeine", "caffeine-and-sleep"
    ),
    "decaf": _habit("caffeine", "swap one caffeinated drink for decaf or water", r"decaf", "caffeine"),
    "phone-free": _habit("screens", "spend one hour with your phone out of reach", "", "building-habits"),
    "meals unplugged": _habit("screens", "eat one meal without looking at a screen", "", "building-habits"),
    "vegetables": _habit(
        "eating weight", "fill half your plate with vegetables at one meal", r"veg\w*|salads?", "fruit-and-vegetables"
    ),
    "snacks": _habit(
        "eating weight", "swap one snack for fruit", r"snack\w*|sweets|biscuits|chocolate|sugar|fruit", "sugar"
    ),
    "cooking": _habit(
        "eating weight",
        "cook dinner at home",
        r"cook\w*|takeaways?|takeout|eat\w* out|meal prep\w*",
        "healthy-eating",
        4,
    ),
    "soft drinks": _habit(
        "eating weight",
        "drink water in place of sugary drinks",
        r"sodas?|fizzy|colas?|cokes?|pepsi|juice|(?:soft|sugary) drinks?",
        "sugar",
    ),
    "breakfast": _habit("eating", "eat breakfast", r"breakfast", "healthy-eating"),
    "salt": _habit("eating", "add no salt to your food", r"salt\w*", "salt"),
    "regular meals": _habit("eating", "eat breakfast, lunch and dinner", r"regular meals", "healthy-eating", 7),
    "water": Way(("water",), Subject(metric="water"), "", "drink more", "water"),
    "water at meals": _habit("water", "have a glass of water with each meal", "", "water"),
    "dry days": _habit("alcohol", "stay alcohol-free", "", "alcohol", 3),
    "spacing": _habit("alcohol", "follow any alcoholic drink with a glass of water", "", "alcohol", 3),
    "smoke-free": _habit("smoking", "go without cigarettes", "", "smoking", 7),
    "vape away": _habit("vaping", "keep your vape out of reach for 2 hours", "", "vaping"),
    "vape later": _habit("vaping", "wait an hour after waking before you vape", r"mornings?|wak\w+", "vaping"),
    "vape-free": _habit("vaping", "go without vaping", r"(?:quit|stop|give up) vap\w+", "vaping", 7),
    "in touch": _habit(
        "company", "call or meet someone for a chat", r"call\w*|phon\w+|ring\w*", "staying-connected", 2
    ),
    "group": _habit("company", "join in with a group or club", r"clubs?|groups?|volunteer\w*", "staying-connected", 1),
    "breathing": _habit(
        "stress", "take 5 minutes to breathe slowly", r"breath\w*|meditat\w+", "relaxation", involves="meditation"
    ),
    "outdoors": _habit(
        "stress weight", "take a 10-minute walk outside", r"walk\w*|outside|outdoors|fresh air", "stress"
    ),
    "writing": _habit("stress", "write down what is on your mind", r"journal\w*|writ\w+|overthink\w*", "stress"),
}
# Winding down is a way to sleep first, and only then a way to feel calmer.
_FIRST_IN = {"stress": ("breathing", "outdoors", "writing")}


def ways_named(area: str, texts: Iterable[str]) -> list[str]:
    """In the order of `texts`. What a clause refuses or blames is not named."""
    parts = (part for text in texts for part in re.split(_CLAUSE_END, normalise(text)))
    clauses = [part for part in parts if not limits_in([part]) and not re.match(r"instead of|rather than", part)]
    return [
        key
        for clause in clauses
        for key, way in WAYS.items()
        if area in way.areas and way.words and re.search(rf"\b(?:{way.words})\b", clause)
    ]


def ways_asked_for(area: str, text: str) -> list[str]:
    """In a word on a goal. There, what they cannot or will not do is no proposal."""
    parts = re.split(_CLAUSE_END, normalise(text))
    # What follows a refusal, as in "it's my alarm", gives its reason.
    is_refusal = any(re.search(_RULES_OUT, part) for part in parts)
    kept = (part for part in parts if not re.search(_RULES_OUT, part))
    return ways_named(
        area, (part for part in kept if not (is_refusal and re.match(r" ?(?:its?|thats|because|as|my)\b", part)))
    )


def ways_for(area: str, liked: list[str], limits: list[Limit], measured: set[str]) -> list[str]:
    """The best first: a measured outcome where the area has one, then what they like, then the table's order."""
    usual = [key for key, way in WAYS.items() if area in way.areas[way.is_by_request :]]
    outcomes = [key for key in usual if WAYS[key].subject.metric and not WAYS[key].words]
    first = [key for key in liked if WAYS[key].subject.metric]
    suited = [each.way for each in limits if each.way in usual]
    ranked = dict.fromkeys([*first, *outcomes, *liked, *suited, *_FIRST_IN.get(area, ()), *usual])
    return [key for key in ranked if WAYS[key].subject.metric in ("", *measured) and not WAYS[key].ruled_out_by(limits)]


def way_of(subject: Subject) -> str:
    """Empty for a goal of the person's own. A habit is the same way, however many minutes it takes."""

    def kind(each: Subject) -> Subject:
        return each.model_copy(update={"habit": re.sub(r"\d+", "", each.habit)})

    return next((key for key, way in WAYS.items() if kind(way.subject) == kind(subject)), "")
