"""Finds the parts of a message in which a person states something, and leaves their wording as it is."""

import re
from dataclasses import dataclass

from agents.language.text import normalise
from agents.memory.announcing import without_announcement
from agents.memory.models import Memory

_SELF = r"(?:i|i['’]?m|i['’]?ve|i['’]d|my)\b"
_ASKING = (
    r"(?:how (?:can|do|should|much|many|far|long|did|was|is|to)"
    r"|what(?:['’]?s| (?:can|should|is|are|was|were|would|do))"
    r"|any (?:tips|advice|ideas)|(?:can|could|should) (?:i|you))\b"
)
_SENTENCE_BREAK = re.compile(r"(?<=[.!?;])(?<!\b[ap]\.m\.)(?<!\bdr\.)\s+|\n+", re.IGNORECASE)
_CLAUSE_BREAK = re.compile(
    rf"(?:,? (?:and|but|plus)(?: also)?(?: that)?|,|,? (?:because|given that|seeing as)| [-–—]) (?={_SELF})"
    rf"|(?:,| [-–—])? (?:so |and |but )?(?={_ASKING})"
    r"|(?:,| [-–—]) (?:so |and |but )?(?=(?:how|what|why|which|when|is|are|does|do|will|would|help|remind|give me)\b)"
    r"|(?<=my idea), |(?<=my mind), "
    r"|,? (?:and|but)(?: also)? (?=(?:please )?(?:always|from now on|call me|remind me|keep (?:it|your|answers))\b)",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(
    r"^(?:(?:hey|hi|hello|ok(?:ay)?|oh|oops|so|and|but|also|well|wait|no(?=,)|nope|please|pls|btw|fyi|by the way"
    r"|sorry|i was wrong|my (?:mistake|bad)(?=[,.:])|actually|correction|update|just so you know|so you know"
    r"|for (?:the record|future reference|reference)"
    r"|heads up|(?:can|could|will|would) you(?= (?:please )?(?:remember|note|save|store|keep in))"
    r"|(?:i (?:want|need)|i['’]?d like) you to (?:know|remember)|you should know|just(?= rem| note)"
    r"|(?:save|store|remember|note|keep|record)(?: please)? (?:the|this) (?:information|info|fact)(?= that\b)"
    r"|remember|(?:make|take) a note|note(?: down)?|(?:keep|bear) in mind|(?:don['’]?t|do not|never) forget"
    r"|(?:save|store|memo(?:ri[sz]e)?|record|keep|(?:write|jot|put)(?: this| that| it)? down|(?:new )?(?:fact|memory))"
    r"(?: (?:this|that|it|please|pls|(?:to|in) (?:your |my )?(?:memory|notes)))*"
    r"(?= ?:| [-–—] | (?:that )?i\b| that my\b)|add (?:this )?to (?:your |my )?(?:memory|notes)"
    r"|(?:save|store|(?:write|jot)(?: this| that| it)? down)$"
    r"|(?:save|store) (?:this|that)(?: \w+(?=:))?|(?:since|as|because|given(?: that)?)(?= i['’ m](?!\w+ed\b)))"
    r"(?: that| this(?=:))?\b[\s,:.!–—-]*)+",
    re.IGNORECASE,
)
_SIGN_OFF = re.compile(
    r"(?:[\s,–—-]+(?:(?:so )?(?:please )?(?:remember|note|save) (?:that|this|it)|keep (?:that|this) in mind|please|pls"
    r"|thanks|thank you|btw|by the way|fyi|just so you know|actually))*[\s.,;!?]*$",
    re.IGNORECASE,
)
_SETS_A_GOAL = re.compile(
    r"^(?:(?:can|could) you )?(?:set|change|update|make|raise|lower|increase|reduce|bump) my "
    r"((?:\w+ ){0,3}(?:goal|target)) (?:from \S+ )?(?:(?:up |down )?to |at |(?=\d))",
    re.IGNORECASE,
)
_QUESTION = re.compile(
    r"(?:how|what|whats|when(?! (?:you|i)\b)|whens|where|which|who|why|any|anything|(?:is|are|am|was|were|does|did|has)"
    r"|(?:do|have|can|could|should|would|will) (?:i|you|u|we|my|it|there)|tell me|show me|list)\b"
)
_NOT_A_STATEMENT = re.compile(
    r"(?:i (?:want|need|would like)|id like|im trying) (?:to (?:know|see|ask|check|understand|compare"
    r"|find out)|you|help"
    r"|(?:a|an|some|the|my) (?:\w+ )?(?:chart|graph|plot|summary|report|advice|tips|list|average|total))"
    r"|(?:i|im) (?:was |am |just )?(?:wonder|curious|ask|mean|dont (?:know|understand)|have a question|see\b"
    r"|read\b|heard)"
    r"|.*\b(?:how (?:much|many|far|long)|what)\b"
)
_SOMEONE_ELSE = re.compile(
    r"my (?:\w+ )?(?:wife|husband|partner|(?:boy|girl)?friend|m[ou]m|mother|dad|father|parent|son|daughter|kid|child"
    r"|baby|brother|sister|gran\w*|aunt|uncle|cousin|colleague|boss|neighbou?r"
    r"|landl(?:ord|ady)|(?:room|flat|house|team|class)?mate|co ?worker|niece|nephew|fiancee?|ex|in law)s?\b"
    r"|my (?:\w+ ){1,2}(?:mentioned|said|says|told me)(?: that)? (?:s?he|they) (?:has|have|had)\b"
)
_HAS_A_VERB = re.compile(
    r"i\w* \w|my .*\b(?:is|are|has|have|makes?|means?|keeps?|gets?|stops?|starts?|ends?|hurts?|gives?|flares?)\b"
)
# What follows "warn me if my pulse is up and" is supposed too, and no fact.
_SUPPOSED = re.compile(
    r"(?:\b(?:me|know|alert|warning) (?:if|when|whenever|should)|(?:^|[.!?] )(?:if|whenever) (?:my|i))\b(?:[^.!?]"
    r"|\.\d)*$"
)
_OF_THE_MOMENT = re.compile(
    r"\b(?:today|tonight|yesterday|this (?:morning|afternoon|evening|week)|last (?:night|week)|right now"
    r"|just (?:had|did)"
    r"|(?:since|on|last) \w+day|(?:hours?|days?|minutes?) ago|feel\w*|felt|hurts?|hurting|ach(?:e|es|ing)"
    r"|\w+aches?|pain\w*"
    r"|sore|tired|exhausted|dizzy|sick|nause\w+|fever\w*|cough\w*|a cold|flu|rash|swollen|worried)\b"
)
_LASTING = re.compile(
    r"\b(?:allerg\w+|diagnosed|chronic\w*|for years|pregnant|diabet\w+|asthma\w*|arthritis|goal|i (?:take"
    r"|work|smoke))\b"
)
# A "goal review" is something to be sent, and no goal.
_NOT_A_REVIEW = r"(?! (?:reviews?|reports?|summary|recap|check\w*|progress|status|updates?|reminders?)\b(?!:))"
_SURE_KINDS = {
    Memory.Kind.GOAL: r"^(?:(?:(?:set|make|change|update) )?(?:my|a|the|new) (?:\w+ ){0,3}(?:goal|aim|target)"
    rf"|goal|target)\b{_NOT_A_REVIEW}|^(?:i|im|i am) (?:aim|training for|have an? (?:\w+ )?goal)",
    Memory.Kind.PREFERENCE: r"^(?:i (?:\w+ )?prefer|id (?:rather|prefer)|always|never|from now on)\b",
}
_LIKELY_KINDS = {
    Memory.Kind.GOAL: r"\b(?:want to|trying to|hope to|plan to|like to (?:lose|get|reach))\b",
    Memory.Kind.BARRIER: r"\b(?:cant|cannot|struggle|hard to|no time|too (?:busy|tired)|gets? in the way|stops me)\b",
    Memory.Kind.PREFERENCE: r"\b(?:like|love|hate|enjoy|dislike)\b",
}


@dataclass(frozen=True)
class Clause:
    # Without "please remember that" and the like.
    text: str
    is_question: bool
    # Where it stands in the message, with all that was trimmed off.
    start: int
    end: int


def clauses_of(message: str) -> list[Clause]:
    found = []
    for start, end in _pieces(_SENTENCE_BREAK, message, 0, len(message)):
        for first, last in _pieces(_CLAUSE_BREAK, message, start, end):
            text = _SIGN_OFF.sub("", _LEAD_IN.sub("", " ".join(message[first:last].split())))
            text = _SETS_A_GOAL.sub(r"My \1 is ", text)
            if re.search(r"\w", text):
                is_asked = message[first:last].endswith("?") and not re.match(_SELF, text, re.IGNORECASE)
                found.append(Clause(text, is_asked or bool(_QUESTION.match(normalise(text))), first, last))
    return found


def _pieces(separator: re.Pattern[str], message: str, start: int, end: int) -> list[tuple[int, int]]:
    edges = [start, *(edge for match in separator.finditer(message, start, end) for edge in match.span()), end]
    return list(zip(edges[::2], edges[1::2], strict=True))


def is_about_self(text: str) -> bool:
    plain = normalise(text)
    return bool(re.match(_SELF, plain) and _HAS_A_VERB.match(plain) and not _SOMEONE_ELSE.match(plain))


def said_in_passing(message: str) -> list[str]:
    """The person's statements about themselves that might still be true next month."""
    found = []
    for clause in clauses_of(message):
        text = without_announcement(clause.text)
        plain = normalise(text)
        if _SUPPOSED.search(message[: clause.start].lower()):
            continue
        is_stated = is_about_self(text) and not clause.is_question and not _NOT_A_STATEMENT.match(plain)
        if is_stated and (_LASTING.search(plain) or not _OF_THE_MOMENT.search(plain)):
            found.append(text)
    return found


def kind_of(text: str, chosen: str = "") -> str:
    """`chosen` is the model's choice, which stands unless the person named the kind themselves."""
    plain = normalise(text)

    def first(patterns: dict[Memory.Kind, str]) -> str:
        return next((kind.value for kind, pattern in patterns.items() if re.search(pattern, plain)), "")

    return first(_SURE_KINDS) or chosen or first(_LIKELY_KINDS) or Memory.Kind.FACT.value
