"""Tells a message that asks for a figure, once and now, so that nothing is saved or scheduled from it."""

import re

from agents.data_scientist.planner.asides import set_apart
from agents.data_scientist.planner.pieces import read_piece
from agents.data_scientist.planner.planning import parts_of, scan_for
from agents.data_scientist.planner.terse import is_terse_figure
from agents.data_scientist.rows import Records
from agents.expert.labs import names_a_lab
from agents.expert.typed import typed_values
from agents.language.calendar import DAY
from agents.language.text import Inexpressible, normalise
from agents.sandbox.question import tidy
from agents.team import Need

# The needs whose seats can save a rule or a task.
SAVING = (Need.RULE, Need.TASK, Need.REMEMBER, Need.FORGET, Need.RECALL)
_FIGURE = (
    r"averag\w+|mean|median|total|sum|highest|lowest|longest|shortest|fastest|maximum|minimum|max|most|fewest"
    r"|best|worst"
    r"|percentiles?|quartiles?|deviation|variance|ratio|correlation|trend|difference|number of|streak"
    r"|how (?:many|much|far|long|often)"
)
_REQUEST = (
    r"(?:(?:and|so|now|also|please|kindly|just|(?:can|could|would|will) you"
    r"|i (?:want|need)(?: you)? to|id like to)\W+)*"
    r"(?:tell|say|show|give|get|make|do|calculate|compute|count|find|work out|check|let me (?:know|see)|know|see"
    rf"|i (?:want|need)|id like|how|whats?|which|(?:the |my )?(?:{_FIGURE}))\b"
)
_FOR_LATER = (
    r"alerts?|alarms?|warn\w*|notif\w+|ping|nudge|flag|watch (?:my|for|out)|monitor|keep|remind\w*|schedul\w+|rules?"
    r"|reports?|reviews?|recaps?|summar\w+|tasks?|send|e?mail|text me|message me|limit|threshold|make sure|instead"
    r"|remember|forget|note|save|goals?|targets?|prefer\w*|always|from now|going forward|in future|as soon as"
    r"|(?:every|each) \w+|(?:any|next) ?time|whenever|once|tomorrow|tonight|later|next (?:week|month|\w+day)"
    r"|at (?:\d+|noon|midnight|bedtime)|\d+ [ap]m(?=\W*$)|in (?:\d+|an?) (?:minutes?|mins?|hours?|days?|weeks?)"
    r"|(?:daily|weekly|monthly|nightly|mornings|evenings|morning|evening)(?=\W*$| please| on| at)"
    r"|(?:you|i) (?:told|said|mentioned|asked)|did (?:you|i) (?:tell|say|mention)"
)
# "Tell me if my average drops" waits for something, where "tell me my average when I sleep well" does not.
_WAITS_FOR_A_CHANGE = (
    r"\b(?:if|when|should) (?:it|its|that|they)\b"
    r"|\b(?:if|when)\b.*\b(?:goes|drops|falls|rises|gets|exceeds|passes|reaches|hits|climbs|dips|changes)\b"
)
_WAITS = rf"^(?:(?!\b(?:{_FIGURE})\b).)*\b(?:if|when|should)\b|{_WAITS_FOR_A_CHANGE}"
_A_STATISTIC = (
    r"averaged?|avg|median|total|highest|lowest|longest|shortest|heaviest|lightest|how many times|\d+ times"
    r"|by (?:month|week|weekday)"
)
# Any of these asks for more than the figure.
_A_JUDGEMENT = (
    r"normal|ok|okay|fine|health\w*|good|bad|high|low|should|ought|why|means?|meaning|worr\w+|concern\w*|too \w+"
    r"|enough|safe|danger\w*|risk\w*|recommend\w*|ideal|advice|tips?|help|improve|raise|lower|caus\w+|explain"
    r"|aged?|people|person|adults?|wom[ae]n|m[ae]n|someone|others|athletes?|(?:can|could) i|accura\w+"
    r"|how (?:is|are|does|do)"
)


def question_in(text: str, records: Records) -> str:
    """The message without what only surrounds its question."""
    plain = tidy(text, records)
    question = set_apart(plain, records).question
    return text if question == plain else question


def can_only_be_of_data(text: str, records: Records) -> bool:
    """Whether it asks to confirm a figure, or only names a statistic and a measure."""
    if re.search(rf"\b(?:{_FOR_LATER})\b", re.sub(r"\bi (?:told|said|remember)\b(?! you)", "", normalise(text))):
        return False
    parted = parts_of(text, records)
    try:
        scan = scan_for(parted.question, records, None)
    except Inexpressible:
        return False
    if parted.is_a_claim:
        # A single typed reading may be a dangerous one, which the expert must see.
        return bool(scan.cues) or not typed_values(text)
    # "My average sleep 7 hours" tells a figure, and a remark in the first person may ask for more than one.
    is_told = scan.quantities and not scan.says("when|days|nights")
    return is_terse_figure(scan) and not is_told and not any(each.says("i|im|ive") for each in parted.remarks)


def names_own_statistic(text: str, records: Records) -> bool:
    """Whether it is about a statistic of one's own data, and asks for no judgement of it, however it is worded."""
    whole = read_piece(tidy(text, records), "", records)
    if not (whole.has_subject and whole.says(_A_STATISTIC)) or names_a_lab(text):
        return False
    if whole.says(f"{_FOR_LATER}|{_A_JUDGEMENT}") or re.search(_WAITS_FOR_A_CHANGE, whole.words):
        return False
    # A figure with no past period may be a reading, which the expert must see.
    if whole.quantities and not any(each.period.end < records.today - DAY for each in whole.periods):
        return False
    return "?" in text and whole.says("my|i") if whole.quantities or whole.says("i|my") else whole.says(r"by \w+")


def asks_only_for_a_figure(text: str, records: Records) -> bool:
    plain = tidy(text, records)
    if re.search(rf"\b(?:{_FOR_LATER})\b", f"{normalise(text)}\n{plain}", re.MULTILINE):
        return False
    question = read_piece(set_apart(plain, records).question, "", records)
    # "Make the average 9,000" sets something.
    is_a_change = question.says("make") and question.says(r"\d+(?:\.\d+)?k?(?! (?:days|weeks|months|percentile))")
    is_asked = re.search(rf"(?:^|, ){_REQUEST}", question.words) and question.has_subject and question.says(_FIGURE)
    return bool(is_asked) and not is_a_change and not re.search(_WAITS, plain)
