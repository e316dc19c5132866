"""Puts roundabout wordings, and slips that leave a real word, into the words that the planner reads."""

import re

from agents.language.period_phrases import MONTH, WEEKDAY

_A_DATE = rf"(?=(?:the )?(?:\d+\w* (?:of )?)?{MONTH}\b|\d{{4}}-|last \w+)"
_DEVICE = r"(?:this|my|the|an?) (?:smart ?|fitness |apple )?(?:watch|tracker|fitbit|garmin|ring|band|device|app)"
_REWORDINGS = (
    # The spelling corrector leaves real words alone, so only their neighbours give these away.
    (r"\b(?:hart|heat|hear|heard|hearth|hurt)(?= rates?\b)", "heart"),
    (r"\b(the|this) (?:passed|paste|pass|lest|lats)(?= (?:\d+ |few )?(?:day|night|week|month|year)s?\b)", r"\1 past"),
    (r"\b(last|this|past|per) (?:mouth|moth)\b", r"\1 month"),
    (r"\b(deep|rem|light) (?:sheep|sleet|seep)\b", r"\1 sleep"),
    # Without its apostrophe, "I'll" is an everyday word.
    (r"\b(was|am|im|been|being|feel|felt|fell|got|while|when) ill\b", r"\1 unwell"),
    (r"\bi (?:try|aim) (?:for|to)\b", "i want to"),
    (r"\bto work out(?= (?:whether|how|what|why)\b)", "to see"),
    (r"\b(?:(?:the )?(?:last|past) )?(\d+) d\b", r"the last \1 days"),
    (r"\b(over|across) (\d+ (?:days|weeks|months))(?=\W*$)", r"\1 the last \2"),
    (r"(?:\bno\.?|#) of\b|#(?= ?[a-z])", "number of "),
    (r"\bsaturdays? ?(?:and|or|/|\+) ?sundays\b|\b(?:an? )saturday or (?:a )?sunday\b", "weekends"),
    (r"\b(days?|nights?) (?:that |which )?follow(?:s|ed)?\b", r"\1 after"),
    (r"^(?!.*\bsle[ep])(.*\b(?:shortest|longest|best|worst)) night\b", r"\1 sleep night"),
    (rf"\b(?:an? |my )(?:average|typical|normal|usual) ({WEEKDAY})\b", r"\1s on average"),
    # Many languages have one word for "more" and "most".
    (r"\b((?:the|which|what) (?:day|night|week|month) with) more\b(?!.* than\b)", r"\1 the most"),
    (r"\b((?:the|which|what) (?:day|night|week|month) with) (?:less|fewer)\b(?!.* than\b)", r"\1 the least"),
    (r"^since when (?:i (?:dont|do not|didnt|havent|have not)|havent i|have i not)\b", "how many days since my last"),
    (rf"\bday (?=\d\d?\b(?: (?:to|until|till|through|and) (?:day )?\d\d?)? (?:of )?{MONTH}\b)", ""),
    (r"\b(?:sessions|workouts|trainings) of (\w+ing)\b", r"\1 sessions"),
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
    (
        rf"\bfrom {_A_DATE}(\S+(?: \S+){{0,3}}?) (?:onwards?|on(?=\W*$|,)|(?:up )?(?:until|till) now|up to now)\b",
        r"since \1",
    ),
)


def reworded(plain: str) -> str:
    for said, meant in _REWORDINGS:
        plain = re.sub(said, meant, plain)
    return " ".join(plain.split())
