"""Puts the English of people who think in another language into the words that the planner reads."""

import re

from agents.language.period_phrases import MONTH

_STEMS = {
    "low": "low", "high": "high", "short": "short", "long": "long", "big": "bigg", "small": "small", "large": "larg",
    "great": "great", "heavy": "heavi", "fast": "fast", "slow": "slow", "quick": "quick", "early": "earli",
    "late": "lat", "far": "farth", "elevated": "high", "few": "few", "little": "small",
}  # fmt: skip
_GRADED = re.compile(rf"\b(the more|my more|the less|most|more) ({'|'.join(_STEMS)})(?:er|est)?\b(?! (?:sleep|days)\b)")
_SPANS = r"(?:days|nights|weeks|months|years)"
_CALQUES = (
    # Many languages have one word for "more" and "most".
    (r"\b((?:the|which|what) (?:day|night|week|month) with) more\b(?!.* than\b)", r"\1 the most"),
    (r"\b((?:the|which|what) (?:day|night|week|month) with) (?:less|fewer)\b(?!.* than\b)", r"\1 the least"),
    (r"^(?!(?:.*\bthe (?:more|less)\b){2})(.*\bthe) less\b(?!.* than\b)", r"\1 least"),
    (r"^(?!(?:.*\bthe (?:more|less)\b){2})(.*\bthe) more\b(?!.* than\b)", r"\1 most"),
    (r"\b(more|less|fewer|higher|lower|longer|shorter|bigger|smaller) (?:of|that|as|from)(?= \d)", r"\1 than"),
    (r"\b(under|over|above|below|before|after|during|since) (?:of|than|from)\b", r"\1"),
    (r"\b(?:superior|major|upper) (?:to|of|than)(?= \d)", "over"),
    (r"\b(?:inferior|minor) (?:to|of|than)(?= \d)", "under"),
    (r"\bsuperior (?:to|than)\b", "higher than"),
    (r"\binferior (?:to|than)\b", "lower than"),
    (rf"(?<=than )the 1 (?:of|in|from)(?= {MONTH}\b)", "in"),
    (r"\b(?:in|at) week(?= chang| \w+s\b|\W*$)", "per week"),
    (r"\b(calories?|energy) actives?\b", r"active \1"),
    (r"\bsleep (deep|rem|light)\b(?! sleep)", r"\1 sleep"),
    (r"\b(?:make|makes|made) (?:the |a )?(?:bike|bicycle)\b", "cycle"),
    (r"\b(?:the )?(week|month|year) (?:past|passed|previous|precedent)\b", r"last \1"),
    (r"\b(?:the )?(?:rate|frequency|beats) of (?:my |the )?heart\b|\b(?:cardiac|heart) frequency\b", "heart rate"),
    (r"\b(?:the )?ends? of (?:the )?week\b(?=,? saturday)|\bends of (?:the )?week\b", "weekends"),
    (r"\bhow (?:many|much) (?:there (?:was|were|is|are) |of )?(day|night)s?\b(?! (?:time|sleep))", r"how many \1s"),
    (r"\bhow (?:many time|much times)\b", "how many times"),
    (r"\b(?:less|least) (?:of|than) all\b", "least"),
    (r"\b(?:more|most) (?:of|than) all\b", "most"),
    (r"\b(?:de|over|sur)pass(?:ed|es)?(?= (?:the )?\d)", "exceeded"),
    (r"\b(max|min)imal\b", r"\1imum"),
    (r"\baveragely\b|\bin (?:the )?(?:mean|middle|medium|media)(?=\W*$|,)", "on average"),
    (r"\bmedium(?= (?:value|number|of)\b)", "average"),
    (r"\btendenc(?:y|ies|e)\b", "trend"),
    (r"\bfor (day|night|week)\b(?! (?:of|\d))", r"per \1"),
    (r"^(.*\b(?:average|median|mean)\b(?!.*\b(?:day|night) by\b).*) by (day|night)\b", r"\1 per \2"),
    (rf"\b(\d+) (?:last|past|latest|previous|recent) ({_SPANS})", r"last \1 \2"),
    (rf"\b(?:ultimate|latest|most recent|recent|precedent)(?= \d+ {_SPANS})", "last"),
    (r"\b(?:the |this )?(?:actual|present|running|ongoing) (week|month|year)\b", r"this \1"),
    (r"\b(?:the )?begin (?:of )?(?=(?:the |this |last )?(?:week|month|year)\b)", "the start of "),
    (r"\b(start|beginning|end) of (week|month|year)\b", r"\1 of the \2"),
    (r"\b(?:working|labou?r|business) days\b", "weekdays"),
    (r"^since when (?:i (?:dont|do not|didnt|havent|have not)|havent i|have i not)\b", "how many days since my last"),
    (r"\b(?:sessions|workouts|trainings) of (\w+ing)\b", r"\1 sessions"),
    (r"\b(?:do|doing|did|done|make|making|made|practi[sc]\w+) sports?\b", "exercising"),
    (r"\b(?:every|all|any|whatever|whichever)(?: the| my)?(?: (?:kinds?|types?)(?: of)?)? sports?\b", "all workouts"),
    (r"\b(?:with|by|in|on)(?: the| my| a)? (?:bicycle|bike)\b(?! (?:rides?|days?|trips?))", "cycling"),
    (r"\b(?:exit|outing|sortie)(s?) cycling\b", r"bike ride\1"),
    (r"\bhas reason\b", "is right"),
)  # fmt: skip


def in_native_words(plain: str) -> str:
    plain = _GRADED.sub(_graded, plain)
    for said, meant in _CALQUES:
        plain = re.sub(said, meant, plain)
    return plain


def _graded(match: re.Match[str]) -> str:
    """ "Most low" is lowest, and "more heavy" is heavier."""
    grade, stem = match[1], _STEMS[match[2]]
    if grade == "the less":
        return match[0]
    is_compared = grade == "more" or (grade != "most" and " than " in match.string[match.end() :])
    return f"{grade.removesuffix('more').removesuffix('most')}{stem}{'er' if is_compared else 'est'}"
