"""The mistakes that a small model is known to make when it sorts a message, and their corrections."""

import re

from agents.expert.labs import find_panels, find_tests
from agents.language.names import find_names
from agents.language.text import Text, normalise
from agents.manager.preferences import chooses_units
from agents.memory.effects import settings_in
from agents.memory.statements import clauses_of
from agents.models import Turn
from agents.safety.stopping import means_to_stop
from agents.symptoms.durations import days_in
from agents.symptoms.listening import asks_to_conclude
from agents.symptoms.mentions import complaints_in, is_bodily
from agents.symptoms.person import without_introduction
from agents.team import Need

_EASILY_MISTAKEN = (Need.DATA, Need.RESULTS, Need.SUMMARY, Need.ADVICE, Need.KNOWLEDGE)
_THAT_TASK = r"\b(?:that|this|the) (?:\w+ )?(?:review|report|reminder|recap|task|check in)\b"
_WISH = r"\b(?:i(?: really| just| do)? (?:want to|wanna|need to|wish)|(?:id|i would) (?:\w+ )?(?:like|love) to)\b"
_TO_BE_KEPT = r"\b(?:remember|note|keep in mind|bear in mind|save|record|fyi|so you know|you to)\b"
# What breaks into a talk with the coach, although it has no question mark.
_INSTRUCTION = (
    r"(?:(?:please|also|and|now|ok|okay|oh)\W+)*"
    r"(?:remind|schedule|send|show|give|list|cancel|delete|forget|remember|alert|warn|ping|tell|compare|chart|plot"
    r"|report on|summari[sz]e)\b"
)
_LEAVE_IT = r"^(?:thanks|thank you|bye|goodbye|never ?mind|leave it|stop)\b"
_ACTS = (Need.FORGET, Need.TASK, Need.RULE, Need.PAGE, Need.EXPERIMENT, Need.DATA)
_HEAR_NO_ILLNESS = (Need.KNOWLEDGE, Need.SUMMARY, Need.CHAT, Need.REMEMBER, Need.RECALL)
_LONG_ACCOUNT, _RECENT_DAYS = 25, 90
_NEVER_ASKED = (Need.CHAT, Need.REMEMBER)
_OF_RESULTS = r"\b(?:results?|tests?|labs?|blood\w*|levels?|readings?|numbers|values?|reports?|data)\b"
_OF_THE_BODY = r"\bmy (?:\w+ ){1,2}(?:is|are|feels?|keeps?|gets?|looks?|(?:has|have) been)\b"
_OF_A_LEVEL = r"\b(?:high\w*|low\w*|raised|elevated|(?:ab)?normal|positive|negative|range|(?:is|are|been) \d+)\b"
_OF_A_HABIT = (
    r"\b(?:help|tips?|advice|ideas?|want\w*|need\w*|try\w*|plan|goal|habits?|routine|train\w*|work ?outs?|exercis\w+"
    r"|gym|runs?|running|fit\w*|diet\w*|eat\w*|snack\w*|drink\w*|coffee|smok\w+|sleep\w*|bed\w*|stress\w*|motivat\w+)\b"
)
_OF_THE_WHOLE = r"summar|overview|overall|doctor|\bgp\b|health|everything|report"
_A_STATISTIC = r"\b(?:averaged?|avg|mean|median|total|highest|lowest|how (?:many|much|far|long))\b"
_OF_WHAT_IS_KEPT = (
    r"\b(?:told|tell you|said|say|mention\w*|remember\w*|not(?:e|ed|es)|goals?|targets?|aim\w*|want\w*|prefer\w*"
    r"|reminders?|reports?|reviews?|schedul\w+)\b"
)
_ASKS_WHAT_TO_DO = r"\b(?:(?:any|some)thing i (?:can|could|should) do|what (?:can|should) i do) (?:so|to|about|for)\b"
_GENERAL_QUESTION = (
    r"(?:(?:but|and|also|so|btw|by the way)\W+)*(?:why )?(?:does|do|is|are|can|will) "
    r"(?!(?:it|that|this|i|you|we|there|they|these|those|\d+)\b)"
    r"(?!.*\b(?:instead|counts?|ok|okay|fine|goal|plan|enough|allowed|option|possible|work)\b)"
)
_FROM_OWN_DATA = (Need.DATA, Need.RESULTS, Need.SUMMARY)


def goes_on(text: str, chosen: Need, last: Turn, *, is_claimed: bool) -> bool:
    """Whether a message answers the last turn's question, though the model took it for something new."""
    if "awaits" not in last.state or chosen == Need.EMERGENCY:
        return False
    # An answer to a question on a symptom usually reads as a symptom itself.
    if chosen == last.need:
        return True
    if last.need == Need.SYMPTOM:
        # Asked what else matters, people tell of their conditions, medicines and habits.
        return asks_to_conclude(text) or (chosen not in _ACTS and not is_claimed and _is_an_account(text, chosen))
    # To a coach, a bad knee, a night shift or "three times a week" is an answer.
    return last.need == Need.ADVICE and not (is_claimed and chosen != Need.GOAL) and _is_only_told(text, chosen)


def asks_aside(text: str, last: Turn | None) -> bool:
    """Whether it puts a general question to the coach, which is no answer to the coach's own."""
    questions = (normalise(each) for each in re.findall(r"(?i)[^.!?]+\?|^(?:does|is|are)(?: [\w'’]+){3,}$", text))
    return bool(last and last.need == Need.ADVICE) and any(re.match(_GENERAL_QUESTION, each) for each in questions)


def is_to_be_sent(text: str) -> bool:
    """Of a message with a time: "how my goal is going" is then a report's subject, and no question for now."""
    plain = normalise(text)
    return bool(re.search(r"\b(?:send|e?mail|summary|recap)\b", plain)) and not re.search(r"\bset\b", plain)


def corrected(text: str, chosen: Need, last: Turn | None) -> Need:
    plain = normalise(text)
    if last and last.need == Need.TASK and chosen in _EASILY_MISTAKEN and re.search(_THAT_TASK, plain):
        return Need.RECALL
    if chosen in _HEAR_NO_ILLNESS and _tells_of_an_illness(text):
        return Need.SYMPTOM
    if chosen == Need.RESULTS and _complains_of_no_result(text):
        return Need.SYMPTOM
    if chosen == Need.ADVICE and _complains_without_a_wish(text, last):
        return Need.SYMPTOM
    if chosen in (Need.CHAT, Need.REMEMBER, Need.GOAL, Need.EXPERIMENT) and means_to_stop(text):
        return Need.ADVICE
    if _is_a_setting(text, chosen):
        return Need.REMEMBER
    if chosen == Need.SUMMARY and find_names(Text(plain)) and not re.search(_OF_THE_WHOLE, plain):
        return Need.DATA
    if chosen == Need.RECALL and _asks_for_a_figure(plain):
        return Need.DATA
    if chosen == Need.CHAT and re.search(_ASKS_WHAT_TO_DO, plain):
        return Need.ADVICE
    is_a_wish = re.search(_WISH, plain) and not re.search(_TO_BE_KEPT, plain) and not settings_in(text)
    return Need.ADVICE if chosen == Need.REMEMBER and is_a_wish else chosen


def _tells_of_an_illness(text: str) -> bool:
    """A long account of recent symptoms, whose past conditions are not what it is about."""
    if "?" in text or len(text.split()) < _LONG_ACCOUNT or re.search(_TO_BE_KEPT, normalise(text)):
        return False
    return len(complaints_in(text)) > 1 and (days_in(text) or 0) < _RECENT_DAYS


def _complains_of_no_result(text: str) -> bool:
    """A small model takes a complaint that a test could explain for a question on that test."""
    plain = normalise(text)
    if _names_a_measure(plain):
        return False
    # The tables know neither every complaint nor every test.
    return bool(complaints_in(text)) or (only_tells(text) and (is_bodily(text) or bool(re.search(_OF_THE_BODY, plain))))


def _complains_without_a_wish(text: str, last: Turn | None) -> bool:
    """The coach works on a wish or a habit. A bodily complaint with neither has a cause to be looked for."""
    if (last and last.need == Need.ADVICE) or re.search(_OF_A_HABIT, normalise(text)) or means_to_stop(text):
        return False
    return only_tells(text) and bool(complaints_in(text)) and is_bodily(text)


def only_tells(text: str) -> bool:
    """Whether it asks nothing, wishes nothing and names no measure, which leaves most seats nothing to work on."""
    plain = normalise(without_introduction(text))
    if "?" in text or any(clause.is_question for clause in clauses_of(text)) or re.match(_INSTRUCTION, plain):
        return False
    return not (re.search(f"{_WISH}|{_TO_BE_KEPT}|{_OF_A_LEVEL}", plain) or _names_a_measure(plain))


def _names_a_measure(plain: str) -> bool:
    finders = (find_tests, find_panels, find_names)
    return bool(re.search(_OF_RESULTS, plain)) or any(find(Text(plain)) for find in finders)


def _is_an_account(text: str, chosen: Need) -> bool:
    return _is_only_told(text, chosen) and not re.search(f"{_WISH}|{_TO_BE_KEPT}|{_LEAVE_IT}", normalise(text))


def _is_only_told(text: str, chosen: Need) -> bool:
    plain = normalise(text)
    if settings_in(text) or re.match(_INSTRUCTION, plain):
        return False
    # "Anything outdoors" and "when I'm bored" only begin like questions.
    asked = [normalise(each.text) for each in clauses_of(text) if each.is_question]
    if asked and chosen not in _NEVER_ASKED and ("?" in text or not re.match(r"any|when|where", asked[0])):
        return False
    # "Steps last week" asks for a figure, where "about six hours" gives one.
    return not (
        chosen in _FROM_OWN_DATA and re.match(r"(?:my |average |total )?\w+(?: \w+)? (?:last|this|yesterday)\b", plain)
    )


def _asks_for_a_figure(plain: str) -> bool:
    """A question that also states a figure sounds like one on what was said before."""
    return bool(find_names(Text(plain)) and re.search(_A_STATISTIC, plain)) and not re.search(_OF_WHAT_IS_KEPT, plain)


def _is_a_setting(text: str, chosen: Need) -> bool:
    """A small model takes any talk of miles or calories for a question on data, or for a wish to slim."""
    if chosen == Need.CHAT and settings_in(text):
        return True
    return chosen in _EASILY_MISTAKEN and chooses_units(text)
