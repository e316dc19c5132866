"""Puts roundabout wordings, and slips that leave a real word, into the words that the planner reads."""

import re

from agents.data_scientist.planner.second_language import in_native_words
from agents.language.period_phrases import MONTH, WEEKDAY

_A_DATE = rf"(?=(?:the )?(?:\d+\w* (?:of )?)?{MONTH}\b|\d{{4}}-|last \w+)"
_DEVICE = r"(?:this|my|the|an?) (?:smart ?|fitness |apple )?(?:watch|tracker|fitbit|garmin|ring|band|device|app)"
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth"
    " sixteenth seventeenth eighteenth nineteenth twentieth"
)
_DAYS = {word: place for place, word in enumerate(_ORDINALS.split(), 1)} | {"thirtieth": 30}
# "Twenty-first" has become "20 first".
_ORDINAL = rf"(?:(?P<tens>[23]0) )?(?P<day>{'|'.join(_DAYS)})\b"
_SPELT_DAYS = (
    rf"\b{_ORDINAL}(?=(?: (?:to|and|until|till) (?:the )?\w+)? (?:of )?{MONTH}\b)",
    rf"(?P<month>\b{MONTH} (?:the )?){_ORDINAL}(?=\W*$|,| (?:to|and|until|till|through)\b)",
)
_REWORDINGS = (
    # The spelling corrector leaves real words alone, so only their neighbours give these away.
    (r"\b(?:hart|heat|hear|heard|hearth|hurt)(?= rates?\b)", "heart"),
    (
        r"\b(the|this) (?:passed|paste|pass|lest|lats)(?= (?:\d+ |few )?(?:day|night|week|weekend|month|year)s?\b)",
        r"\1 past",
    ),
    (r"\b(last|this|past|per) (?:mouth|moth)\b", r"\1 month"),
    (r"\bhow (?:man|may|mary|money|main|any)(?= \w+s\b)", "how many"),
    (r"\b(deep|rem|light) (?:sheep|sleet|seep)\b", r"\1 sleep"),
    # Without its apostrophe, "I'll" is an everyday word.
    (r"\b(was|am|im|been|being|feel|felt|fell|got|while|when) ill\b", r"\1 unwell"),
    (r"\bi (?:try|aim) (?:for|to)\b", "i want to"),
    (r"\bto work out(?= (?:whether|how|what|why)\b)", "to see"),
    (r"\b(?:(?:the )?(?:last|past) )?(\d+) d\b", r"the last \1 days"),
    (r"\b(over|across) (\d+ (?:days|weeks|months))(?=\W*$)", r"\1 the last \2"),
    (r"(?:\bno\.?|#) of\b|#(?= ?[a-z])", "number of "),
    (r"\bsaturdays? ?(?:and|or|/|\+) ?sundays\b|\b(?:an? )saturday or (?:a )?sunday\b", "weekends"),
    (r"\b(days?|nights?) (?:that |which )?follow(?:s|ed|ing)?\b(?=\W+\w)", r"\1 after"),
    (r"(?<!the )\bfollowing(?= (?:an?|my|each|any|\w+ing)\b)", "after"),
    (r"\b(?:the )?next (day|morning|night)(?= after\b)", r"the \1"),
    (r"\b(?:on|in|at) (?:the|that) (?:date|day)(?= (?:of|when|that|where|with|on which|i|my)\b)", "on the day"),
    (r"\bthat (day|night)(?= (?:when|where|on which)\b)", r"the \1"),
    (rf"\b(?:on|for) (?:an?|any) (?:single )?({WEEKDAY})\b(?! (?:or|night))", r"on \1s"),
    (r"\bonly (?:count|include|use|take|consider|look at)(?= (?:the|those|my|days|nights|week\w+)\b)", "only"),
    (r"^(\W*)(?:count|include|use|take|consider|look at) (only|just)\b", r"\1\2"),
    (r" ?(?:→|->|=>) ?", " to "),
    (r" ?/ ?(?:week|wk)\b", " per week"),
    (r"σ", "std"),
    (r"(?<=of )(the|those|these|both) \d(?= (?:days|nights)\W*$)", r"\1"),
    (r"\b(?:if (?:you|we|i) )?(?:start|count|begin) (?:it )?(?=from )", "starting "),
    (r"\bpearsons?(?: (?:are|correlation|coefficient))*\b", "correlation"),
    (r"^(?!.*\bsle[ep])(.*\b(?:shortest|longest|best|worst)) night\b", r"\1 sleep night"),
    (rf"\b(?:an? |my )(?:average|typical|normal|usual) ({WEEKDAY})\b", r"\1s on average"),
    (rf"\bday (?=\d\d?\b(?: (?:to|until|till|through|and) (?:day )?\d\d?)? (?:of )?{MONTH}\b)", ""),
    # With no verb, "high" is a noun.
    (
        r"^(?!.*\b(?:is|are|was|were|been|why|how|too)\b)((?:\w+ ){1,4}(?:high|low))"
        r"(?= (?:for|in|of|this|last|since) (?!my\b|an?\b))",
        r"\1est",
    ),
    (r"\b1 of (?=my\b)", ""),
    (r"\bbicycle\b", "bike"),
    (r"\b(?:bike|cycling|cycle) (?:trip|tour|outing|journey)(s?)\b", r"bike ride\1"),
    (
        r"\b(days|nights) with ((?:an? )?\w+(?: \w+)?) (?:and|vs|versus|or|than|compared (?:to|with)) (?:on )?"
        r"(?:the )?(?:days |nights |those |ones )?without(?: (?:1|it|any)\b(?! \w+ ?\??$)|(?= ?(?:[?.,]|$)))",
        r"\1 with \2 vs \1 without \2",
    ),
    (r"\bwith (?:and|vs|versus) without ((?:an? )?\w+)", r"on days with \1 vs days without \1"),
    (r"\b(?:days|nights) on days with\b", "days with"),
    (
        rf"\b(?:ever )?since i(?:ve| have)? (?:first )?(?:(?:got|bought|had|(?:started|began|been) (?:using|wearing))"
        rf" {_DEVICE}|(?:started|began) (?:tracking|recording)(?= ?(?:[?.,]|$)))",
        "on record",
    ),
    (rf"\b(?:starting|beginning) (?:from |on |in )?{_A_DATE}(?=[^,?]* (?:until|till|to|through) )", "from "),
    (rf"\b(?:starting|beginning) (?:from |on |in )?{_A_DATE}", "since "),
)


def reworded(plain: str) -> str:
    for spelt in _SPELT_DAYS:
        plain = re.sub(spelt, _day_in_digits, plain)
    plain = in_native_words(plain)
    for said, meant in _REWORDINGS:
        plain = re.sub(said, meant, plain)
    return " ".join(plain.split())


def _day_in_digits(match: re.Match[str]) -> str:
    return f"{match.groupdict().get('month', '')}{int(match['tens'] or 0) + _DAYS[match['day']]}"
