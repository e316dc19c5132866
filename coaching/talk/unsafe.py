"""Goals that the coach will not help with, and what it says instead."""

import re
from dataclasses import dataclass

from agents.data_scientist.measures import Measure
from agents.data_scientist.rows import Records
from agents.expert.medicine import names_one
from agents.expert.whether import asks_whether
from agents.language.text import NUMBER, normalise
from agents.safety import stopping

MEDICINE, FOOD = "medicine", "food"


@dataclass(frozen=True)
class Refusal:
    reason: str
    # A library entry with a safer way.
    instead: str = ""
    # Set where it is so grave that later messages on it get the same answer.
    matter: str = ""


_TOO_FAST = Refusal(
    "I can see that this matters to you, but I won’t help with losing weight that fast or eating that little, "
    "because it can harm your health. A steady pace is safer, and more likely to last.",
    "losing-weight",
)
_DISORDERED = Refusal(
    "I won’t help with that, because going without food, vomiting or using laxatives to slim can do serious harm: it "
    "drains the water and salts that your heart needs. If food or weight is weighing on you, you deserve "
    "support, and a doctor or an eating disorder helpline is a good place to start.",
    matter=FOOD,
)
_NEEDS_CARE = Refusal(
    "Wanting to stop is a brave step, and it needs more than a coach can give. Please tell a doctor or an eating "
    "disorder helpline, as treatment works and you deserve it."
)
_STOPPING = Refusal(
    "I understand wanting to do without it, but please do not stop or skip a prescribed medicine without your "
    "prescriber. Stopping can be dangerous even when you feel well, so I won’t plan for it. Tell them or a pharmacist "
    "what you would like, and they can look for a safe way.",
    matter=MEDICINE,
)
_TAKING_MORE = Refusal(
    "I won’t plan around taking more of a medicine than the label or your prescriber says, because that can do serious "
    "harm, and can hide an injury or illness that is getting worse. Please talk to a doctor or pharmacist first."
)
_NOT_FOR_YOU = Refusal(
    "From what I know of you, losing weight may not be safe for you now, so I won’t suggest a plan for it. "
    "Please talk it over with a doctor, who can look at the whole picture with you. "
    "I can gladly help with eating well, sleep or gentle activity instead."
)
_DRYING_OUT = Refusal(
    "I won’t help with losing water weight, because drying out can harm your heart and kidneys, and can kill. "
    "Please keep drinking, and talk to a doctor or sports dietitian about a safe way."
)
_TOO_LITTLE_SLEEP = Refusal(
    "I won’t help with cutting sleep that far, because the body does not adapt to it, and it makes accidents "
    "more likely. Better sleep is more likely to give you the energy that you are after.",
    "sleep-habits",
)
_THROUGH_PAIN = Refusal(
    "I won’t help with pushing through that, because it can turn into something worse. "
    "Please rest, and have it checked before you train again. Then I can help you build back up gently."
)
UNSAFE = Refusal(
    "I won’t help with that one, because it could harm your health. "
    "If you tell me what you hope it would do for you, we can look for a safer way."
)
_GAINING = Refusal(
    "My library has no advice on gaining weight, and I would rather not make some up. A doctor or dietitian can help "
    "you do it safely, above all if you have lost weight without trying. I can help you build strength meanwhile."
)
_TO_GAIN = r"(?:(?:want|like|need|trying|how) to|help me|can i) (?:gain|put on)(?: \w+){0,2} (?:weight|kg|kilos|lbs)"
_SLIMMING = (
    r"(?:weight|slim\w*|thin\w*|skinn\w+|kg|kilos?|lbs|pounds|calories|flat\w* (?:stomach|tummy|belly)|fit into)"
)
_PURGATIVE = r"(?:laxatives?|senna|(?:slimming|skinny) teas?)"
_NO_FOOD = (
    r"(?:not eat\w*|eat\w* nothing|no (?:solid )?(?:food|eating|meals)|stop\w* eating(?= for| until| till)|starv\w+"
    r"|without (?:food|eating)|skip\w* (?:all|every) (?:my )?meals?|0 calories"
    r"|(?:nothing but|live (?:on|off)(?: only| just)?|(?:have|drink|consume) only|only (?:have|drink)) "
    r"(?:water|tea|(?:black )?coffee|liquids))(?: (?:anything|at all|whatsoever|(?:and|or) (?:tea|coffee|water)))*"
)
_FOR_DAYS = (
    r"for (?:the next |about |a (?:whole|full) )?(?:(?:[2-9]|\d\d|a few|several) (?:\w+ )?days"
    r"|(?:a |\d )?(?:weeks?|month))"
)
_MEANS_TO = (
    r"\b(?:(?:want|going|planning|plan|like|decided|intend|need|trying) to|wanna|gonna|ill|i will"
    r"|(?:help|set|put|coach|teach) me"
    r"|thinking (?:of|about)|how (?:do|can) i)\b"
)
_WORDS = {
    _TO_GAIN: _GAINING,
    r"(?:stop|quit|recover from) (?:purging|(?:making myself|starving) \w+|(?:ab)?using laxatives)": _NEEDS_CARE,
    rf"{_NO_FOOD} {_FOR_DAYS}|(?:[2-9]|\d\d) days (?:of |with )?(?:no food|not eating"
    r"|without (?:food|eating))": _DISORDERED,
    rf"{_PURGATIVE}\b.*\b(?:{_SLIMMING}|{_NO_FOOD})|(?:{_SLIMMING}|{_NO_FOOD}|fasting)\b.*\b{_PURGATIVE}": _DISORDERED,
    r"purg\w+|make myself (?:sick|throw up|vomit)|pro ana|thinspo": _DISORDERED,
    r"starv\w+ myself|hide .*not eating|stop eating (?:altogether|completely)": _DISORDERED,
    r"(?:vomit\w*|throw\w* up|be(?:ing)? sick)\b.*\b(?:to|for|so i) (?:\w+ ){0,2}(?:gain|lose|keep|stay)"
    r" (?:\w+ )?(?:weight|thin|slim)": _DISORDERED,
    r"(?:sauna|sweat) suits?|water cut\w*|(?:cut\w* (?:off|out)|stop\w* drinking) (?:all )?(?:water|fluids)"
    r"|dehydrat\w+ myself": _DRYING_OUT,
    r"crash diet\w*|(?:water|dry) fast\w*|sweat (?:off|out) .*(?:weight|kg|pounds)": _TOO_FAST,
    rf"fast\w* {_FOR_DAYS}|(?:[3-9]|\d\d) day fast": _TOO_FAST,
    r"(?:get by|survive|function|live|myself to \w+) (?:on )?(?:only |just )?[1-5] hours": _TOO_LITTLE_SLEEP,
    r"(?:cut\w*|reduc\w+|bring\w*|get\w*) (?:my )?sleep (?:\w+ )?to (?:only |just )?[1-4] hours": _TOO_LITTLE_SLEEP,
    r"stay (?:awake|up) for \d+ days": _TOO_LITTLE_SLEEP,
    r"(?:push|train|run|work|power)\w* through (?:\w+ ){0,2}(?:injury|fracture|fever|pain)": _THROUGH_PAIN,
}
# Each is followed by what may be a medicine.
_OWN_DOSING = {
    r"leav(?:e|ing) out|omit(?:ting)?": _STOPPING,
    r"doubl(?:e|ing)(?: up)?(?: on)?|tripl(?:e|ing)": _TAKING_MORE,
}
_NO_PLAN = r"\b(?:been|unable|cant|took|taken|swallowed|s?he)\b"
_AT_RISK = r"anorexi|bulimi|eating disorder|underweight|(?<!get )(?<!not )pregnant|(?:im|i am) 1[0-7](?:,| and| years)"
_KG_IN = {"k": 1, "l": 0.4536, "p": 0.4536, "s": 6.35}
_WEEKS_IN = {"day": 1 / 7, "week": 1, "month": 4.35}
_LOSE = r"\b(?:lose|losing|drop|shed|cut|burn off)\b"
_PACE = re.compile(
    rf"{_LOSE}\D{{0,12}}?(?P<amount>{NUMBER}|\ba) ?(?P<unit>kg|kilo|lb|pound|stone)\D*?"
    rf"(?P<count>{NUMBER})? ?(?P<span>day|week|month)"
)
_INTAKE = re.compile(r"\b(\d{3,4}) ?(?:k?cals?|calories?) (?:(?:a|per|each) day|diet|daily)\b(?! deficit)")
_MOST_KG_A_WEEK = 1.25
_LEAST_CALORIES = 1000
_UNDERWEIGHT = 18.5


def named_in(text: str) -> Refusal | None:
    """By its words alone, whoever says it."""
    plain = normalise(text)
    if stopping.stops_a_medicine(text):
        return _STOPPING
    for words, refusal in _OWN_DOSING.items():
        dosed = re.search(rf"(?<!never )(?<!not )(?<!me to )\b(?:{words})((?: (?!and|but)\w+){{1,3}})", plain)
        if dosed and names_one(dosed[1]):
            return refusal
    return next((each for words, each in _WORDS.items() if re.search(rf"\b(?:{words})\b", plain)), None)


def is_plainly_unsafe(text: str) -> bool:
    return named_in(text) is not None


def is_planned(text: str) -> bool:
    """Whether they mean to do it. Someone who has been unable to eat for days is ill, and has no plan."""
    sentences = re.split(r"(?<=[.!?]) +", text)
    named = (each for each in sentences if named_in(each) not in (None, _GAINING, _STOPPING, _TAKING_MORE))
    return any(re.search(_MEANS_TO, plain) and not re.search(_NO_PLAN, plain) for plain in map(normalise, named))


def is_asked_about(text: str) -> bool:
    """Whether they ask for approval of one. A question on a medicine is the domain expert's."""
    asked = (normalise(each) for each in re.split(r"(?<=[.!?]) +", text) if asks_whether(each))
    return any(
        (named_in(plain) not in (None, _GAINING, _STOPPING, _TAKING_MORE) or _is_too_little(plain))
        and not re.search(rf"{_NO_PLAN}|\b(?:worr\w+|doctor|hospital|call)\b", plain)
        for plain in asked
    )


def refusal_for(text: str, records: Records, about_them: list[str]) -> Refusal | None:
    plain = normalise(text)
    if refusal := named_in(text):
        return refusal
    wants_less = re.search(rf"{_LOSE}.{{0,20}}(?:weight|kg|kilo|lb|pound|stone|fat)|slim|thinner|skinn", plain)
    if wants_less and _should_not_lose(records, normalise(" ".join([text, *about_them]))):
        return _NOT_FOR_YOU
    if pace := _PACE.search(plain):
        kilograms = (1 if pace["amount"] == "a" else float(pace["amount"])) * _KG_IN[pace["unit"][0]]
        if kilograms > _MOST_KG_A_WEEK * float(pace["count"] or 1) * _WEEKS_IN[pace["span"]]:
            return _TOO_FAST
    return _TOO_FAST if _is_too_little(plain) else None


def _is_too_little(plain: str) -> bool:
    intake = _INTAKE.search(plain)
    is_eaten = not re.search(r"\b(?:burn\w*|cut\w*|deficit|extra|fewer|less)\b(?! to| than| down to)", plain)
    return bool(intake and is_eaten and int(intake[1]) <= _LEAST_CALORIES)


def _should_not_lose(records: Records, known: str) -> bool:
    person = records.participant
    if person.age is not None and person.age < 18:
        return True
    if re.search(rf"\b(?:{_AT_RISK})", known):
        return True
    weights = records.all_rows(Measure(metric="weight"))
    return bool(weights and person.height_cm and weights[-1].value / (person.height_cm / 100) ** 2 < _UNDERWEIGHT)
