"""What is known so far. It passes from turn to turn in `Turn.state`."""

from typing import Literal

from pydantic import BaseModel

from agents.symptoms.tables import COMPLAINTS, OTHER, SIGNS

Who = Literal["me", "child", "another adult"]
ADULT = 16
# The sign that puts the question to the person, where one look fears what no other does.
DECISIVE = "very_ill"
ANY_OF_THESE = "Any of these:"
_ALWAYS_WARNINGS = ("severe", "worsening", "coughing_blood", "jaundice", "no_fluids", "testicle_pain")
_CHILDBEARING = (12, 55)


class Question(BaseModel, frozen=True):
    kind: Literal["danger", "recheck", "warning", "age", "duration", "open", "sign"]
    text: str
    signs: tuple[str, ...] = ()

    @property
    def listed(self) -> list[str]:
        """The signs to show beneath it, unless it names its own."""
        return [SIGNS[key].name for key in self.signs if self.text != SIGNS[key].ask]

    @property
    def in_one_line(self) -> str:
        return f"{ANY_OF_THESE} {'; '.join(self.listed)}?" if self.listed else self.text


class History(BaseModel):
    complaint: str = OTHER
    # The opening message, by which the library is searched for a complaint that has no table.
    words: str = ""
    # The later messages that said more than yes or no.
    told: list[str] = []
    who: Who = "me"
    age: float | None = None
    sex: str = ""
    days: float | None = None
    # A sign that is not here is unknown.
    signs: dict[str, bool] = {}
    # Dangers that the words suggest and the model does not see. They are asked about before anything else.
    doubted: list[str] = []
    # Conditions that the profile or a memory names.
    known: list[str] = []
    # The kind of hand-off, after a yes to a list of dangers that does not say which.
    unnamed_danger: str = ""
    asked: list[Question] = []
    # Why it needs advice today, where no sign says so.
    concern: str = ""
    # Whether a lone look took some part of it for an emergency. No question on danger is then skipped.
    is_feared: bool = False
    is_told_to_hurry: bool = False
    wants_conclusion: bool = False

    @property
    def is_child(self) -> bool:
        return self.who == "child" if self.age is None else self.age < ADULT

    @property
    def complaints(self) -> list[str]:
        """The main one first."""
        return list(dict.fromkeys([self.complaint, *(key for key in COMPLAINTS if self.has(key))]))

    @property
    def dangers(self) -> list[str]:
        possible = (key for each in (*self.complaints, OTHER) for key in COMPLAINTS[each].dangers)
        return [key for key in dict.fromkeys(possible) if self.has(key) and key not in self.doubted]

    @property
    def emergency(self) -> str:
        """The kind of hand-off that is due, if one is."""
        return SIGNS[self.dangers[0]].kind if self.dangers else self.unnamed_danger

    @property
    def warnings(self) -> list[str]:
        possible = (key for each in self.complaints for key in COMPLAINTS[each].warnings)
        return [key for key in dict.fromkeys((*possible, *_ALWAYS_WARNINGS)) if self.has(key)]

    def has(self, key: str) -> bool:
        return self.signs.get(key, False)

    def has_asked(self, kind: str) -> bool:
        return any(question.kind == kind for question in self.asked)

    def may_ask(self, key: str) -> bool:
        sign = SIGNS[key]
        is_settled = key in self.signs or any(self.signs.get(part) is False for part in sign.both)
        if is_settled or sign.group == "background" or sign.sex not in ("", self.sex):
            return False
        if sign.sex == "female" and self.age is not None:
            return _CHILDBEARING[0] <= self.age <= _CHILDBEARING[1]
        return not (sign.sex and self.is_child)

    def learn(self, signs: dict[str, bool]) -> None:
        """Takes in signs, and all that follows from them."""
        # "No bad headache" does not take back the headache that it all began with.
        self.signs |= {key: is_so or (key == self.complaint and self.has(key)) for key, is_so in signs.items()}
        for key, sign in SIGNS.items():
            if sign.both and all(map(self.has, sign.both)) and signs.keys() & set(sign.both):
                self.signs[key] = True
            if sign.sex and self.has(key):
                self.sex = self.sex or sign.sex
        for key, complaint in COMPLAINTS.items():
            if any(map(self.has, complaint.shown_by)):
                self.signs[key] = True
        # The table lists the gravest first.
        self.complaint = next((key for key, each in COMPLAINTS.items() if each.today and self.has(key)), self.complaint)
