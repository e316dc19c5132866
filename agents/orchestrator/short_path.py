"""Tells which messages may go to the data scientist without a call to the router.

This settles only who looks first. The data scientist's own model call can still turn a message away, to the router.
"""

import re

from agents.data_scientist.plan import Plan
from agents.data_scientist.planner.planning import parts_of, scan_for
from agents.data_scientist.planner.scan import Scan
from agents.data_scientist.rows import Records
from agents.language.text import Inexpressible
from agents.manager.preferences import chooses_units

MOST_UNKNOWN_WORDS = 3
# Words that a plan would pass over, although they ask for a judgement, advice or an action.
_ASKS_SOMETHING_ELSE = (
    r"why|should|shall|ought|(?:can|could|would|might) i(?! (?:see|have|get my))|how (?:to|do i(?! (?:sleep|do)\b))"
    r"|what (?:can|helps?|caus\w+)|help me|way to|need|want|wanna|goals?|targets?|feel\w*|think|matters?"
    r"|normal|ok(?= ?\??$| for)|okay|too|enough|health\w*|worr\w+|concern\w*|safe|dangerous|tips?|advice"
    r"|(?:is|are|was|thats?) .*\b(?:good|bad|low|high)(?= ?\??$| for)"
    r"|(?:does|do|would) .* mean|means|explain|tell me about|know|said|say|told|asked|mention\w*"
    r"|remind\w*|remember|forget|prefer\w*|always|never|from now|going forward|stop|cancel|delete|schedul\w+|send|set"
    r"|(?:every|each) (?:morning|evening|\w+days?|week|month)|(?:daily|weekly|monthly) (?:report|summary|recap|update)"
)
_GREETING = r"(?:(?:hey|hi|hello|ok|okay|so|yo|um|well|please|pls|and|thanks)\W+)*"
_QUESTION = (
    rf"{_GREETING}(?:(?:how|what|which|when)s?|did|do|was|were|am|is|are|has|have|on|in|average|total|count|compare"
    r"|(?:(?:can|could|would) you (?:please )?)?(?:tell|show|give) me)\b"
)
_STATEMENT = (
    rf"{_GREETING}(?:i|im|ive|id|ill|use|make|keep|put|change|no|not|actually)\b|my .*\b(?:is|are|was|has|keeps?)\b"
)


def is_plain_data_question(text: str, records: Records, last_plan: Plan | None = None) -> bool:
    """`last_plan` is that of the turn just before, if it was a question on data."""
    try:
        scan = scan_for(text, records, last_plan)
    except Inexpressible:
        return False
    if scan.says(_ASKS_SOMETHING_ELSE) or re.match(_STATEMENT, scan.text.whole) or chooses_units(text):
        return False
    # The planner passes over a remark, so the router and the safety gate must hear it.
    if any(remark.unknown or remark.says("i|im|ive") for remark in parts_of(text, records).remarks):
        return False
    if scan.unknown_words():
        return _is_one_question_on_oneself(scan)
    if not (scan.names or scan.activities):
        if scan.periods:
            return scan.says("i|my") or last_plan is not None
        changes_the_plan = scan.cues or scan.weekdays or scan.group or (scan.quantities and scan.says("about"))
        return last_plan is not None and bool(changes_the_plan)
    if "link" in scan.cues and len(scan.names) > 1:
        return True
    # "What is a typical pulse" is about people in general, where "typical pulse" looks up one's own.
    is_general = scan.says("a|an|is|are|does|do|whats|what is") or not (scan.cues or last_plan)
    return scan.says("i|my|me|ive") or bool(scan.periods) or not is_general


def _is_one_question_on_oneself(scan: Scan) -> bool:
    words = scan.text.whole
    has_subject = bool(scan.names or scan.activities) or (bool(scan.periods) and scan.says("how (?:much|many|far)"))
    is_one_question = bool(re.match(_QUESTION, words)) and not re.search(r"[.?!] \w", words)
    return has_subject and is_one_question and scan.says("i|my") and len(scan.unknown_words()) <= MOST_UNKNOWN_WORDS
