"""Puts roundabout wordings, and slips that leave a real word, into the words that the planner reads."""

import re

from agents.data_scientist.planner.second_language import in_native_words
from agents.language.period_phrases import MONTH, NTH, WEEKDAY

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
_DAYS_OF_IT = rf"(?:from )?(?:the )?({NTH})(?: to | ?- ?)(?:the )?({NTH})\b\)?(?! ?[a-z])"
_WHOLE_WEEK = r"(?:monday to sunday|sunday to saturday)"
_BEFORE_A_YEAR = rf"{MONTH}|spring|summer|autumn|fall|winter|in|for|of|vs|since|during|about|to|with|and|quarter"
_BEFORE_A_YEAR += "|than|over|under|above|below|least|most|hit|reach|reached|christmas|day|eve|was|is"
_ONE_WEEKDAY = re.compile(
    rf"\b(?:(last|this|past|next|since|from|until|till|to|before|after) )?({WEEKDAY})\b(?!,? (?:the )?\d)"
)
_OVER_MANY_DAYS = r"\b(?:averag\w+|mean|median|usual\w*|typical\w*|normally|deviation|std)\b"
# These are read many times a day, so that a single day has an average.
_ALL_DAY = (
    r"\b(?<!resting )(?:heart|hr|pulse|glucose|sugar|oxygen|spo ?2|pace|speed|pressure|stress)\b(?! rate at rest)"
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
    (r"^(.*\b(?:when|if|days)\b.*) (?:in|on) these days\b", r"\1 on those days"),
    (rf"\b(?!(?:{_BEFORE_A_YEAR})\b)([a-z]+),? (20[2-4]\d)(?=\W*$)", r"\1 in \2"),
    (r"\b(?:the |this )(?:whole|entire|full) (year|month|week)\b(?! (?:of|before|after))", r"this \1"),
    (r"\bwork(s|ed)? out(?= (?:at|to|as)\W*$| (?:to|as) )", "come"),
    (r"\btodays? (.+?) (?:predicts?|affects?|influences?) (?:my )?tomorrows?\b", r"\1 correlate with next days"),
    (rf"\b(?:(every |each )(?:week )?|(?:the )?days of )({WEEKDAY})s?\b", r"\1\2s"),
    (r"\b(?:the )?days of (?:the )?week,? (?:from )?monday (?:to|through) friday\b", "weekdays"),
    (r"\b(week ?ends?),? \(?saturdays? and sundays?\)?", r"\1"),
    (r"\b(?:up )?(?:to|until|till|through) and including\b", "until"),
    (rf"(?<=\w),? \(?(?:including|counting) (?:today|{WEEKDAY}|that day)(?: itself)?\)?(?=\W*$|,)", ""),
    # Days of the month that spell out "the first two weeks" take its place.
    (
        rf"\b(?:the )?(?:first|second|last|final) (?:\d+ )?(?:weeks?|days|half) of ({MONTH})\W+{_DAYS_OF_IT}",
        r"\2 to \3 \1",
    ),
    (r"\bhow many of (?=(?:the |my )?(?:last|past) \d+ (days|nights)\b)", r"how many \1 in "),
    (r"(^|[,.?!:] |\b(?:you|please|to|and) )work out(?= (?:my|the)\b)", r"\1calculate"),
    (r"\b(with|after) ((?:an? )?\w+)\b(.* (?:days|nights) without) (?:1|it|any)(?= ?(?:[?.,]|$))", r"\1 \2\3 \2"),
    (r"\b(get|got|go|went|gone|getting) past(?= \d)", r"\1 over"),
    (rf"(?<=day),? (?:from |out of |of )?{_WHOLE_WEEK}\b|(?<=of the week),? (?:from )?{_WHOLE_WEEK}\b", ""),
    (r"\b(?:grouped|broken down|split|sorted) (?=by\b)", ""),
    (r"\b(the day) (?:in )?which\b", r"\1 when"),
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
    (r"\bwhat did (my (?:\w+ ){1,3})(?:read|show)\b ?", r"what was \1"),
    (r"\b(?:over|for|in|on|during) (?:those|these|the|that) same (?:days|nights|dates|stretch)(?=\W*$)", "then"),
    (r"\b(?:got|get|went|go|been) out (?=cycling\b)", "went "),
    (
        r"\b(?:(?:taken|counted|treated) )?(?:as|like) (?:1|a) (?:only |single |whole )?(?:period|block|stretch)\b",
        "together",
    ),
    (r"\bhow (?:far apart|different|close) (?:are|were) (?:they|those|these|the 2)\b", "whats the difference"),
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
    return " ".join(_with_recurring_weekdays(plain).split())


def _with_recurring_weekdays(plain: str) -> str:
    """One Saturday has no average step count, so "my average on Saturday" is of Saturdays."""
    is_of_one_week = re.search(r"\b(?:was|were|did|(?:last|this|past) week|yesterday|today|night)\b", plain)
    is_a_habit = re.search(_OVER_MANY_DAYS, plain) and not (is_of_one_week or re.search(_ALL_DAY, plain))
    if any(each[1] for each in _ONE_WEEKDAY.finditer(plain)):
        return plain
    return _ONE_WEEKDAY.sub(lambda day: f"{day[2]}s" if is_a_habit or f"{day[2]}s" in plain else day[0], plain)


def _day_in_digits(match: re.Match[str]) -> str:
    return f"{match.groupdict().get('month', '')}{int(match['tens'] or 0) + _DAYS[match['day']]}"
