"""The domain expert's seats."""

import re

from agents.expert import choosing, knowledge, medicine, results
from agents.expert.labs import find_tests
from agents.expert.summary import seat as summary
from agents.expert.typed import typed_values
from agents.language.text import Text, normalise
from agents.models import Turn
from agents.safety.exams import impersonal_question
from agents.team import Need, Request, Specialist

_SEATS = {
    Need.KNOWLEDGE: knowledge.answer,
    Need.RESULTS: results.answer,
    Need.SUMMARY: summary.answer,
    Need.MEDICINE: medicine.answer,
}
_IN_THEORY = re.compile(r"^(?!.*\b(?:my|mine|i|our)\b).*\b(?:if|why|when|suppose)\b", re.IGNORECASE | re.DOTALL)
_A_VERDICT = r"(?:is|are|was) (?:my )?\W*(?:too )?(?:normal|ok|okay|fine|good|bad|high|low|in range)"
_IN_GENERAL = r"why|how|what|caus\w+|eat|foods?|can|could|should|would|when"
_PET = r"(?:(?:my|our|a|the) )?(?:dogs?|cats?|pupp(?:y|ies)|kittens?|pets?|rabbits?|horses?)"
_OF_A_PET = (
    rf"(?:can|could|should|do|does) {_PET} (?:take|have|eat|drink|get|need)|(?:give|feed) {_PET}"
    rf"|(?:safe|ok|okay|bad|good|toxic|poisonous|normal|rate|temperature|dose) (?:for|to|in) {_PET}"
    r"\b(?! allerg| owner| bite)"
)
_ONLY_PEOPLE = "My library is only about people, and what is safe for us can poison an animal. Please ask a vet."
_TOOLS = ("library", "ranges", "population", "pubmed", "data_commons", "web")


def answer(request: Request) -> Turn.Outcome:
    if Text(normalise(request.text)).find(_OF_A_PET):
        request.reply.say_recorded([_ONLY_PEOPLE])
        return Turn.Outcome.DECLINED
    if request.need == Need.KNOWLEDGE and (question := impersonal_question(request.turn.message)):
        return choosing.answer(request, question)
    # A figure in the message is held to its range however the message was sorted, since it may be a dangerous one.
    is_general = request.need == Need.KNOWLEDGE and _IN_THEORY.search(request.text)
    if (
        not is_general
        and request.need in (Need.KNOWLEDGE, Need.MEDICINE)
        and (typed := [each for each in typed_values(request.text) if each.readings])
    ):
        if request.need == Need.KNOWLEDGE:
            return results.explain_typed(request, typed)
        results.explain_typed(request, typed, is_brief=True)
    if request.need == Need.KNOWLEDGE and not request.state and _asks_how_own_result_stands(request):
        return results.answer(request)
    # A passage on one of two things would read as leave to mix them.
    if request.need == Need.KNOWLEDGE and medicine.asks_leave(request.text):
        return medicine.answer(request)
    return _SEATS[request.need](request)


def _asks_how_own_result_stands(request: Request) -> bool:
    text = Text(normalise(request.text))
    is_own = any(text.whole[: each.start].endswith("my ") for each in find_tests(text))
    return is_own and bool(text.find(_A_VERDICT)) and not text.find(_IN_GENERAL)


SPECIALIST = Specialist("domain_expert", tuple(_SEATS), answer, tools=_TOOLS)
