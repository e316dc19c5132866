"""Holds a baseline's verdict on a lab result to its range. "This is normal" has no figure for the verifier to check."""

import re
from dataclasses import dataclass

from agents.expert.assessment import assess
from agents.expert.labs import find_tests
from agents.expert.person import profile_of
from agents.expert.readings import lab_histories
from agents.language.text import Text, normalise
from agents.team import Request

_VERDICT = re.compile(
    r"\b(?:is|are|was|were|looks?|seems?|appears?|falls?|came back|remains?)(?P<is_denied>nt| not)? "
    r"(?:(?:considered|still|well|very|too|quite|a|bit|little|on|in|the|to|be|\w+ly) )*"
    r"(?:(?P<low>low(?!er)|below|deficient)|(?P<high>high(?!er)|above|elevated|raised)"
    r"|(?P<within>normal|fine|healthy|ok|okay|within|range))\b(?! (?:in|to|risk)\b)"
)
_CLAUSE_END = re.compile(r";|,? (?:but|while|whereas|although|and(?= your)) ")
_OF_THEIRS = re.compile(r"^(?:yes |no )?(?:this|that|it|which)\b|\byours?\b")
_SUPPOSED = re.compile(r"\b(?:if|when|whether|unless|until|ensure|make sure)\b")
_OF_THE_RESULT = re.compile(r"^(?:yes |no )?(?:this|that|it)\b|\byour (?:\w+ )?(?:level|result|value|reading)s?\b")


@dataclass
class Verdicts:
    # By test, where it can be told: "low", "high" or "within".
    flags: dict[str, str]
    # The test that "this" stands for.
    subject: str = ""

    @classmethod
    def for_reply_to(cls, request: Request) -> "Verdicts":
        person = profile_of(request.participant, request.today)
        histories = lab_histories(request.participant, request.today)
        verdicts = cls({key: assess(history[-1], person).flag for key, history in histories.items()})
        verdicts._follow(normalise(request.text))
        return verdicts

    def is_wrong(self, sentence: str) -> bool:
        """To be called on each sentence in turn."""
        return sum(map(self._contradicts, _CLAUSE_END.split(normalise(sentence)))) > 0

    def _contradicts(self, clause: str) -> bool:
        verdict = _VERDICT.search(clause)
        lead = clause[: verdict.start()] if verdict else clause
        is_named = self._follow(lead)
        is_theirs = (_OF_THEIRS if is_named else _OF_THE_RESULT).search(lead.replace(",", ""))
        if not (verdict and is_theirs and (flag := self.flags.get(self.subject))) or _SUPPOSED.search(lead):
            return False
        return bool(verdict[flag]) == bool(verdict["is_denied"])

    def _follow(self, text: str) -> bool:
        """Whether it names a test."""
        named = {each.key for each in find_tests(Text(text))}
        if named:
            self.subject = next(iter(named)) if len(named) == 1 else ""
        return bool(named)
