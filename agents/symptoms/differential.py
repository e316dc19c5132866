"""Merges the tables' ranking with the model's proposals, and holds each proposal to what is known of the person."""

from collections import Counter
from dataclasses import dataclass

from agents.symptoms.history import History
from agents.symptoms.ranking import MOST_SHOWN, Possibility
from agents.symptoms.tables import CONDITIONS
from agents.symptoms.tables.names import Named, ranked

# The tables' say, by the signs that fit beside the complaint. The model's first choice has a say of 1.
_SAY_OF_TABLES = (0.15, 0.4, 0.8, 1.4)
# For each usual sign that was denied, and for an age at which it is unusual.
_AGAINST = 0.4
_LASTING_DAYS = 14
_MODELS_BEST = 3
_MOST_CANCERS = 2
_MOST_NAMED, _MOST_IF_MILD = 10, 6
_GRAVE = ("today", "emergency")


@dataclass(frozen=True)
class Candidate:
    named: Named
    # None if it is only the model's.
    possibility: Possibility | None
    # Its place among the model's proposals, from 0.
    place: int | None

    @property
    def is_grave(self) -> bool:
        return self.named.care in _GRAVE


def merge(history: History, possibilities: list[Possibility], proposed: list[Named]) -> list[Candidate]:
    """The best first."""
    backed = {ranked(each.key): each for each in possibilities}
    places = {named: place for place, named in enumerate(each for each in proposed if _credit(each, history))}
    says = Counter[Named]()
    says.update({named: _say_of_tables(each, history) for named, each in backed.items()})
    says.update({named: _credit(named, history) / (1 + place) for named, place in places.items()})
    return [Candidate(named, backed.get(named), places.get(named)) for named, _ in says.most_common()]


def fit_to_name(candidates: list[Candidate], history: History, care: str) -> list[Candidate]:
    """Nothing is put in someone's head, on the model's word alone, that is graver than the `care` they are sent to."""

    def is_fit(each: Candidate) -> bool:
        if not each.named.is_listed:
            return care != "home"
        if each.possibility or each.named.care in ("home", "doctor"):
            return True
        if each.named.care == "cancer":
            is_likely = each.place is not None and each.place < _MODELS_BEST
            return care != "home" and (is_likely or (history.days or 0) >= _LASTING_DAYS)
        return care == "today" or (care, each.named.care) == ("doctor", "today")

    fit = list(filter(is_fit, candidates))
    if care != "today":
        # What would need care today, if it were likely, is not among the best fits of something that can wait.
        best = [each for each in fit if each.possibility or not each.is_grave][:MOST_SHOWN]
        fit = [*best, *(each for each in fit if each not in best)]
    # Once a small model has named one cancer, it names every other.
    too_many = [each for each in fit if each.named.care == "cancer" and not each.possibility][_MOST_CANCERS:]
    return [each for each in fit if each not in too_many][: _MOST_IF_MILD if care == "home" else _MOST_NAMED]


def _say_of_tables(possibility: Possibility, history: History) -> float:
    fits = len(set(possibility.fits) - {history.complaint}) + (possibility.key in history.known)
    # A model seldom thinks of a side effect, and the medicine is a fact on record.
    fits += 2 * (possibility.condition.entry == "medicine-side-effects")
    return possibility.share * _SAY_OF_TABLES[min(fits, len(_SAY_OF_TABLES) - 1)]


def _credit(named: Named, history: History) -> float:
    """From 1, if nothing speaks against a proposal, to 0, if it cannot be."""
    if history.sex and named.sex not in ("", history.sex):
        return 0
    youngest, oldest = named.ages
    low, high = (history.age,) * 2 if history.age is not None else (0, 15) if history.is_child else (16, 120)
    is_of_age = youngest <= high and low < oldest + 1
    condition = CONDITIONS.get(named.key)
    if condition is None:
        return is_of_age
    # These ages are only the usual ones.
    if history.signs.get(condition.needs) is False or high < youngest / 2 or low > 3 * oldest:
        return 0
    return _AGAINST ** (sum(history.signs.get(key) is False for key in condition.usual) + (not is_of_age))
