"""How soon a history needs care, short of an emergency."""

from agents.symptoms.differential import Candidate
from agents.symptoms.history import History
from agents.symptoms.ranking import Possibility
from agents.symptoms.tables import COMPLAINTS, CONDITIONS, SIGNS, Care

_FEW_DAYS, _NEW_DAYS = 4, 14
_YOUNG_BABY, _BABY = 0.25, 1
_GRAVE_IN_A_BABY = ("fever", "vomiting", "diarrhoea")
_FRAIL_AGE = 75
# Something serious need not lead the list to be worth ruling out.
_WORTH_RULING_OUT = 0.2


def reason_to_hurry(history: History) -> str:
    """What makes it a matter for today, as a phrase. Empty if nothing does."""
    complaint = COMPLAINTS[history.complaint]
    if history.warnings:
        return " and ".join(SIGNS[key].name for key in history.warnings[:2])
    if history.age is not None:
        if history.age < _YOUNG_BABY or (history.age < _BABY and any(map(history.has, _GRAVE_IN_A_BABY))):
            return "how young the baby is"
        if history.age >= _FRAIL_AGE and history.has("fever"):
            return "a fever at this age"
    is_new = history.has_asked("duration") if history.days is None else history.days < _NEW_DAYS
    if complaint.today == "always" or (complaint.today and is_new):
        return SIGNS[history.complaint].name
    # Most emergencies are hours old, so a lone alarm at such a complaint never ends in home care.
    if history.is_feared and history.days is not None and history.days < 1:
        return "how recently it came on"
    return history.concern


def needs_ruling_out(possibilities: list[Possibility]) -> bool:
    return any(
        each.condition.care == "today" and (place == 0 or each.share >= _WORTH_RULING_OUT)
        for place, each in enumerate(possibilities)
    )


def is_pressing(history: History, possibilities: list[Possibility]) -> bool:
    """Whether an appointment should come within days rather than weeks."""
    courses = [each.condition.course for each in possibilities[:1]]
    is_grave = any(each.condition.care == "today" for each in possibilities)
    return is_grave or courses == ["short"] or (history.days or 0) < _NEW_DAYS


def needs_doctor(history: History, possibilities: list[Possibility]) -> bool:
    patience = min(COMPLAINTS[key].patience for key in history.complaints)
    has_lasted = (history.days or 0) >= COMPLAINTS[history.complaint].patience
    is_grave = any(each.condition.care == "today" for each in possibilities)
    leads = any(each.condition.care != "home" and not _is_too_soon(each.key, history) for each in possibilities[:1])
    return not patience or has_lasted or is_grave or leads


def care_for(history: History, possibilities: list[Possibility], candidates: list[Candidate]) -> Care:
    """The model's proposals can raise what the tables advise, and never lower it."""
    if needs_ruling_out(possibilities) or any(each.is_grave for each in candidates[:1]):
        return "today"
    leads = any(each.named.care != "home" and not _is_too_soon(each.named.key, history) for each in candidates[:1])
    is_feared = any(each.place == 0 and each.named.care not in ("home", "doctor") for each in candidates)
    return "doctor" if needs_doctor(history, possibilities) or leads or is_feared else "home"


def _is_too_soon(key: str, history: History) -> bool:
    """A day of bloating, with no other sign, is no reason to see a doctor about a long-term condition."""
    condition = CONDITIONS.get(key)
    if condition is None or (condition.care, condition.course) != ("doctor", "long") or history.days is None:
        return False
    return history.days < _FEW_DAYS and not any(map(history.has, set(condition.signs) - {history.complaint}))
