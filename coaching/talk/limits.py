"""What a person cannot or will not do, from their own words, and the steps that this rules out."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from agents.language.text import normalise
from coaching.talk.spelling import mended

_HURT = (
    r"bad|dodgy|sore|injur\w+|pain\w*|hurts?|ach(?:e|es|y|ing)|arthrit\w+|surgery|replace\w+|torn|tore|sprain\w*"
    r"|problems?|weak|issues?|trouble|(?:plays?|playing|acts?|acting|flares?) up|gives? (?:out|way)|shot|wrecked"
    r"|ruined|damaged|fractur\w+|busted|broken?|twisted|creaky|stiff|swollen|bum|gammy|frozen"
    r"|operat\w+|cant (?:take|handle)"
)
_IMPACT = r"run\w*|jog\w*|jump\w*|squats?|lunges?|hills|stairs|intervals|sprint\w*|hard efforts"
_STRAIN = r"intervals|hard efforts|sprint\w*|add weight|repetitions hard|faster spells"
_ASK_FIRST = "Check with your doctor how much exercise is right for you before you do more."
_DAIRY = r"dairy|milk|yoghurt|cheese"
_INHALER = "If you have a reliever inhaler, keep it with you."
_DENIED = re.compile(
    r"\b(?:no|not|never|without|no longer|(?:dont|do not) have|used to \w+|prevent\w*|family history of"
    r"|(?:afraid|scared|worried|fear) (?:of|about) (?:getting|having|developing)|dont want(?: to (?:get|have))?)"
    r"(?: an?| any)? $"
)

_OF_ANOTHER = re.compile(
    r"(?:and |because )?(?:s?hes?|his|her|who)\b(?!.*\b(?:i|im|ive|my|me|said|says|told|diagnosed)\b)"
    r"|(?:and |because )?(?:my|our) (?:\w+ )?(?:wife|husband|partner|\w*friend|m[ou]m|mother|dad|father|son|daughter"
    r"|kid|child|brother|sister|gran\w+|aunt|uncle|colleague)s?\b(?!.*\b(?:i|im|ive|my|me)\b)"
)
_CLAUSE_END = r"[.,;!?\n]|(?<!anything) but | (?:and|so) (?=(?:i|im|ive|id|my)\b)| (?=who (?:has|is|uses)\b)"
_ONLY_MINUTES = re.compile(
    r"\b(?:only|just|at most|no more than|spare|max\w*|have|got|manage) (?:(?!sleep"
    r"|get)[a-z]+ ){0,3}(\d\d?) min\w*\b(?! of \w* ?sleep)"
    r"|\b(\d\d?) min\w* (?:a day )?(?:max|tops|at most|is all)"
)


def _hurt(part: str) -> str:
    return rf"(?:{_HURT}) (?:\w+ ){{0,3}}(?:{part})|(?:{part}) (?:\w+ ){{0,3}}(?:{_HURT})"


@dataclass(frozen=True)
class Limit:
    # As in "I have kept your knee in mind".
    name: str
    words: str
    rules_out: str
    # The library topics in which it always bears on the advice.
    topics: tuple[str, ...] = ()
    # An entry that suits it, in those topics.
    entry: str = ""
    caution: str = ""
    # The key of the way to put first, where the usual ones are doubtful.
    way: str = ""
    # What is refused, in their own word.
    refused: str = ""
    # An entry that suits it in advice on food.
    food_entry: str = ""
    # Whether it is about what they eat, and about nothing else.
    is_a_diet: bool = False


def _diet(name: str, words: str, rules_out: str, entry: str = "") -> Limit:
    return Limit(name, words, rules_out, _EATING, food_entry=entry, is_a_diet=True)


BUDGET, HOME = "your budget", "your need to stay near home"
PHONE = "your need to keep your phone by you"
_MOVING, _EATING = ("exercise",), ("habit",)
LIMITS = (
    Limit("your knee", _hurt("knees?") + "|acl|meniscus", _IMPACT, _MOVING, "exercise-with-sore-joints"),
    Limit("your hip", _hurt("hips?"), _IMPACT, _MOVING, "exercise-with-sore-joints"),
    Limit(
        "your foot or ankle",
        _hurt("ankles?|foot|feet|heels?|achilles|shins?") + "|plantar|shin splints",
        f"{_IMPACT}|brisk walk\\w*|one leg",
        _MOVING,
        "cycling-and-swimming",
    ),
    Limit(
        "your back",
        _hurt("(?<!get )(?<!getting )(?<!cut )(?<!come )(?<!me )back(?! (?:in|to|on|into))") + "|sciatica|slipped disc",
        f"{_IMPACT}|{_STRAIN}|rows",
        _MOVING,
        "exercise-with-back-pain",
    ),
    Limit(
        "your shoulder or arm",
        _hurt("shoulders?|wrists?|elbows?|arms?|collar ?bone") + "|rotator cuff|tennis elbow|carpal tunnel",
        r"push ups?|rows|swim\w*|add weight|a load",
        _MOVING,
    ),
    Limit("your neck", _hurt("neck") + "|whiplash", f"{_STRAIN}|push ups?|rows|jump\\w*", _MOVING),
    Limit("your leg", _hurt("hamstrings?|calf|groin|thigh|leg"), _IMPACT, _MOVING),
    Limit("your hernia", r"(?<!hiatus )hernia", f"{_STRAIN}|a load|squats?|push ups?", _MOVING, caution=_ASK_FIRST),
    Limit("your joints", r"\w*arthritis", r"run\w*|jog\w*|jump\w*|sprint\w*", _MOVING, "exercise-with-sore-joints"),
    Limit(
        "your bones",
        r"osteoporosis",
        r"run\w*|jog\w*|jump\w*|sprint\w*",
        _MOVING,
        caution="A physiotherapist can show you which movements are safe for your bones.",
    ),
    Limit(
        "your mobility",
        r"wheelchair|crutches|(?:cant|cannot|unable to) (?:walk(?! (?:to|in|at|on|after|before|when|every|that|\d))"
        r"|stand(?= *$| (?:up|for|long|very|or|and|unaided|without)\b))",
        rf"{_IMPACT}|walk\w*|stand\w*|get up and move|steps|cycl\w+",
        _MOVING,
        caution="A physiotherapist can adapt exercise to what you can do.",
        way="gentle",
    ),
    Limit(
        "your heart",
        r"heart (?:disease|failure|condition|attack|problem\w*)|angina|stents?|atrial fib\w*|afib|\w+olol"
        r"|(?:heart|cardiac) (?:doctor|nurse|team|clinic|specialist|rehab\w*|surgery|bypass)|my cardiologist",
        _STRAIN,
        _MOVING,
        caution=_ASK_FIRST,
    ),
    Limit("your blood pressure", r"hypertension|high blood pressure", _STRAIN, _MOVING),
    Limit("your asthma", r"asthma\w*", "", _MOVING, "exercise-with-asthma", _INHALER),
    Limit("your breathing", r"copd", "", _MOVING, caution=_INHALER),
    Limit(
        "your energy limits",
        r"me/cfs|chronic fatigue|long covid",
        rf"{_IMPACT}|{_STRAIN}|add (?:a few|time|distance)|increase|150|most days",
        _MOVING,
        caution=_ASK_FIRST,
    ),
    Limit(
        "your pregnancy",
        r"(?<!get )(?<!getting )pregnant|my pregnancy|trimester|expecting (?:a baby|twins|my|our)",
        rf"{_STRAIN}|lose weight|smaller portions|fasting|alcohol\w*|helmet",
        _MOVING,
        "exercise-in-pregnancy",
    ),
    Limit(
        "your diabetes medicine",
        r"insulin(?! resist)|gliclazide|glipizide|glimepiride|type 1",
        r"fasting|skip\w* meals",
        (*_MOVING, *_EATING),
        caution="Changes in food or exercise can make your blood sugar drop, so plan them with your diabetes team.",
    ),
    Limit(
        "your kidneys",
        r"kidney (?:disease|failure)|ckd|dialysis|fluid restrict\w+",
        r"protein|potassium|glass of water|drink (?:extra|more|plenty|enough)|bottle",
        _EATING,
        caution="Check changes in food or drink with your kidney team.",
    ),
    Limit(
        "your shifts",
        r"night ?shifts?|shift work\w*|work\w* (?:\w+ )?(?:nights|shifts)|(?:on|rotating) (?:nights|shifts)"
        r"|(?:graveyard|overnight) shifts?|work\w* overnight|do nights",
        r"same time every day|same sleep|late in the day|after (?:midday|lunch)"
        r"|to the morning|wake time|mid afternoon|early afternoon"
        r"|during the day|daylight|outdoor light|regular (?:sleep )?hours|lunchtime|evening|your bedtime",
        ("sleep",),
        "shift-work",
    ),
    Limit(
        "your baby",
        r"(?:(?:have|got|with|had) an?|my|our) (?:\w+ ){0,3}(?:baby|newborn|infant)|new (?:m[ou]m|dad|parent)"
        r"|night feeds?",
        r"same time every day|same sleep|wake time|ear ?plugs|regular (?:sleep )?hours"
        r"|(?:avoid|no|skip) (?:\w+ )?naps?",
        ("sleep",),
        "sleep-with-a-baby",
    ),
    Limit(
        BUDGET,
        r"(?:cant|cannot) afford|money is (?:\w+ )?tight|(?:tight|small|on a) budget|no money|skint|im broke"
        r"|too expensive|short (?:of|on) (?:money|cash)|low income",
        r"gym|class|teacher|trainer|massage|bedding",
        _MOVING,
        "exercise-for-free",
        food_entry="eating-on-a-budget",
    ),
    Limit(
        HOME,
        r"house ?bound|(?:cant|cannot|unable to) (?:\w+ )?(?:leave|be (?:out(?:side)?|away)(?: of| from)?|get out of)"
        r" (?:the |my )?(?:house|home|flat)|(?:have|need|has) to (?:stay|be) (?:at |near |close to )?home"
        r"|(?:cant|cannot) leave (?:\w+ ){1,2}(?:alone|on (?:her|his|their) own)|(?:only|has to|must) .*\bat home",
        r"gym|class|swim\w*|helmet|journey|walk outside",
    ),
    Limit(
        PHONE,
        r"(?:glucose|sugar|hypo|insulin|cgm|diabetes|seizure|epilepsy|heart|medical|medic\w+|fall"
        r"|care) (?:\w+ )?(?:alarms?|alerts?)"
        r"|(?:phone|mobile) (?:\w+ ){0,5}(?:cgm|dexcom|libre|pump|pacemaker|hearing aids?|glucose|emergenc\w+)"
        r"|(?:im|am) on call"
        r"|(?:need|(?:have|got) to (?:keep|have)|must (?:keep|have)) (?:my|the) (?:phone|mobile) (?:by|near|next"
        r"|beside|on|with|in|at|close|for)"
        r"|(?:cant|cannot) (?:(?:put|leave|keep|charge) (?:my|the) (?:phone|mobile) (?:in|out\w*|down ?stairs"
        r"|elsewhere)"
        r"|(?:turn|switch) (?:off (?:my|the) phone|(?:my|the) phone off))",
        r"phone (?:out\w*|in another|away|off)|(?:turn|switch) off (?:screens|your phone)|screens away",
    ),
    Limit("your fast", r"ramadan|ramzan", r"regular meals|lunch\w*|(?:through\w*|during) the day|bottle", _EATING),
    _diet("your pescatarian diet", r"pescatarian", r"meat|poultry|chicken"),
    _diet(
        "your vegan diet",
        r"vegan|plant based",
        r"meat|fish|poultry|chicken|eggs?|dairy|milk|yoghurt|cheese|honey",
        "vegetarian-eating",
    ),
    _diet("your vegetarian diet", r"vegetarian|veggie", r"meat|fish|poultry|chicken", "vegetarian-eating"),
    _diet(
        "your gluten-free diet",
        r"co?eliac|gluten",
        r"bread|pasta|whole ?grains?|oats?|wheat|cereals",
        "eating-without-gluten",
    ),
    _diet("your lactose intolerance", r"lactose", _DAIRY, "eating-without-lactose"),
    _diet("your dairy-free diet", r"dairy free", _DAIRY, "eating-without-lactose"),
    _diet(
        "your nut allergy", r"(?:pea)?nut allergy|allergic to (?:\w+ )?(?:pea)?nuts", r"nuts?", "eating-without-nuts"
    ),
    _diet("your fish allergy", r"(?:fish|seafood) allergy|allergic to (?:fish|seafood)", r"fish"),
    _diet("your egg allergy", r"egg allergy|allergic to eggs?", r"eggs?"),
    _diet("your soya allergy", r"soya? allergy|allergic to soya?", r"soya?|tofu"),
)

# What people say they hate, cannot do or have given up, and how the library's steps name it.
_REFUSABLE = {
    r"run\w*|jog\w*": r"run\w*|jog\w*",
    r"swim\w*|pools?": r"swim\w*",
    r"cycl\w+|bik\w+": r"cycl\w+|bik\w+|helmet",
    r"walk\w*": r"walk\w*",
    r"gyms?": r"gym|add weight|a load",
    r"weights|lifting": r"gym|add weight|a load|strength \w+",
    r"(?:push|press) ?ups?": r"push ups?",
    **{rf"{move}\w*": rf"{move}\w*" for move in ("squat", "lunge", "jump", "stair", "sprint", "hill")},
    r"yoga": r"yoga",
    r"danc\w+": r"danc\w+",
    r"class(?:es)?": r"class",
    r"breathing (?:exercises?|techniques?|stuff)|breath ?work|deep breath\w+": r"breath\w*",
    r"naps?|napping": r"naps?",
    r"coffee|caffeine": r"coffee|caffeine|decaf",
    r"alcohol|drink(?= *$| or| and| at all)": r"alcohol\w*",
    r"smok\w+": r"smok\w+",
    r"cook\w*": r"cook\w*",
    r"meditat\w+": r"meditat\w+",
    **{food: food for food in ("fish", "meat", "eggs", "nuts", "dairy", "beans")},
}
_REFUSES = (
    r"hates?|hated|loathe|detest|dislike|sick of|bored of|anything but|avoid|wont|rather not|cant|cannot|dont"
    r"|do not|never|no|not|without|allergic to|(?:stay|keep) (?:off|away from)"
    r"|gave up|given up|(?:^i|ive|have|and) quit|stopped"
)
_DISTASTE = r"boring|bores me|awful|horrible|out$|not for me|isnt for me|not my thing|isnt my thing|not an option|hurts"
DISLIKE = "what you prefer to avoid"
_BETWEEN = (
    r"(?: (?:like|enjoy|want|to|do|go|going|eat|drink|drinking|have|a|an|any|the|stand|really|allowed|into"
    r"|(?:\w+ ){1,2}or|hot|heavy|steep|keen on|fan of|much|for|afford|own|access|use|more|face|bear|fancy|near))*"
)


def limits_in(texts: Iterable[str]) -> list[Limit]:
    parts = (part.strip() for text in texts for part in re.split(_CLAUSE_END, mended(text)))
    clauses = [part for part in parts if not is_of_another(part)]
    found = [limit for limit in LIMITS if any(_is_stated(limit.words, clause) for clause in clauses)]
    for words, steps in _REFUSABLE.items():
        refusal = rf"\b(?:{_REFUSES}){_BETWEEN} (?:{words})\b(?! (?:far|fast\w*|for|enough|much|more|very|as|at night))"
        distaste = rf"\b(?:{words}) (?:(?:is|are|just|so|really|too) )*(?:{_DISTASTE})\b"
        if said := next(filter(None, (re.search(f"{refusal}|{distaste}", clause) for clause in clauses)), None):
            found.append(Limit(DISLIKE, words, steps, refused=re.findall(rf"\b(?:{words})\b", said[0])[-1]))
    minutes = minutes_to_spare(clauses)
    return [*found, _time_limit(minutes)] if minutes else found


def minutes_to_spare(texts: Iterable[str]) -> int | None:
    """By the last of `texts` that says."""
    minutes = [int(match[1] or match[2]) for text in texts for match in _ONLY_MINUTES.finditer(normalise(text))]
    return minutes[-1] if minutes else None


def is_of_another(clause: str) -> bool:
    return bool(_OF_ANOTHER.match(normalise(clause)))


def _time_limit(minutes: int) -> Limit:
    longer = "|".join(str(each) for each in range(5, 155, 5) if each > minutes)
    return Limit("your time", "", rf"(?:{longer}) min\w*(?! before| earlier)" + "|half hour walk" * (minutes < 30))


def breaks(step: str, limit: Limit) -> bool:
    return bool(limit.rules_out and re.search(rf"\b(?:{limit.rules_out})\b", normalise(step)))


def without_limits(text: str) -> str:
    """The request alone, so that a search does not lead to the very thing that is ruled out."""
    clauses = re.split(r"(?<=[.,;!?])\s|\b(?:but|so|with|because|despite|when|if)\b", text)
    return " ".join(clause for clause in clauses if not limits_in([clause])).strip() or text


def _is_stated(words: str, clause: str) -> bool:
    return any(not _DENIED.search(clause[: match.start()]) for match in re.finditer(rf"\b(?:{words})\b", clause))
