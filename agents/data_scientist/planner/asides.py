"""Sets apart what only surrounds a question: a lead-in, a reaction, a hunch, a claimed figure.

Where the clause that asks names its measure, the others give only what it lacks or points back to. Otherwise a clause
is set apart only where it plainly is an aside, and any other stays, to be understood or declined.
"""

import re
from dataclasses import dataclass, field

from agents.data_scientist.planner import claims
from agents.data_scientist.planner.confirming import with_claim_bare
from agents.data_scientist.planner.pieces import Piece, cut, read_piece
from agents.data_scientist.planner.pointers import with_period_of
from agents.data_scientist.planner.vocabulary import CUES, SOMEONE_ELSE
from agents.data_scientist.rows import Records

_MOST_CLAUSES = 16
_JOINT = r"(?:(?:and|but|so|also|well|oh|ok|okay|hey|hi|because|cos|coz|cause|honestly|anyway|btw|that) )*"
_EXCLAIMED = (
    r"(?:(?:oh|ah|aha|huh|hm+|wow|whoa|oof|ouch|ugh|yikes|phew|ha|lol|ok|okay|alright|right|well|so|very|really"
    r"|interesting|nice|cool|great|good|perfect|brilliant|lovely|awesome|weird|odd|strange|fair enough|not bad|got it"
    r"|i see|makes sense|good to know|thanks|thank you|cheers|hey|hi|hello|there|(?:good )?(?:morning|evening)(?=$)"
    r"|anyway|btw|by the way|sorry|please|honestly|be honest|how are you|no rush|help me out|remind me) ?)+"
)
# Talk about the asking itself, whatever else it holds.
_OF_ASKING = (
    r"(?:just )?(?:\w+ ){0,3}(?:question|favou?r|query)\b"
    r"|(?:just )?(?:(?:a )?quick 1|1 (?:more|last) thing|curious|wondering|checking|asking)\b"
    r"|(?:just )?(?:out of|for) (?:\w+ )?(?:curiosity|interest|fun|the record|my records)\b|sorry\b|thanks\b"
    r"|(?:if|when|whenever) you\b|(?:can|could|may) (?:i ask|you help)\b|so (?:that )?i can\b|hope\b|settle\b"
    r"|(?:before|while) (?:i|im|we) (?:forget|remember|leave|dash|wait\w*|go$|(?:head|log|sign|set|pop) (?:out|off))"
    r"|(?:its |this is )?for (?:my|a|the) (?:\w+ )?(?:doctor|gp|coach|trainer|physio|form|diary|journal|spreadsheet)$"
)
_VERB = (
    r"(?:is|are|was|were|has|have|had|keeps?|wants?|needs?|says?|said|thinks?|asks?|got|went|came|makes?|seems?|feels?"
    r"|hurts?|and i|\w{3,}ed|\w+s(?= (?:me|a|an|the|about|\d+)\b))"
)
_STATEMENT = (
    r"(?:since |as )?(?:i|im|ive|id|we|weve)\b|(?:its|thats|theres|s?hes?|they|theyre)\b"
    rf"|(?:my|our|the|this|that|it|work|life|things|someone|everyone)\b(?: \S+){{0,6}}? {_VERB}\b"
    r"|(?:last \w+|today|yesterday) (?:was|is|has been) (?!my|i\b|the|it\b|there)"
    r"|(?:just |been |still )?(?:got|back|trying|doing|filling|sitting|waiting|planning|thinking|feeling|getting"
    r"|writing|updating|having|making)\b"
)
_ASKS = (
    r"(?:want|need|like|love|wanted|trying) to (?:know|see|check|find|work out|compare|understand)|wonder\w*|curious"
    r"|(?:want|need|like) (?:my|the)|how (?:much|many|far|long|often)|whats?|which|whether|(?:tell|show|give) me"
)
_NARROWS = (
    r"only (?:want|care|count|need|interested|the|on|in|for|those|include|look)\w*|(?:want|need) (?:only|just)|except"
    r"|exclud\w+|includ\w+|ignor\w+|leav(?:e|ing) out|left out|skip|without|counts?(?<!step count)|counting"
    r"|apart from|i meant?|interested in|care about|(?:talking|asking|thinking) (?:about|of)(?! \w+ing)|referring"
    r"|(?:stick|keep it|limit it|restrict it) to|specifically|only$"
    r"|never mind|^the (?:days?|nights?|week|month|time) (?:i|we|that|where|with|of|after|before)"
)
# These narrow a question only if it does not say itself which days it is about.
_MAY_NARROW = (
    r"when(?:ever)?(?! you)|(?<!a )while|during|(?:the|those|on|for) (?:\w+ )?(?:days|nights)"
    r"|(?:days|nights|the (?:day|night|week|month|time)) (?:i|we|that|where|with|of|after|before)"
)
_OPENS_A_QUESTION = (
    r"(?:hows?|whats?|which|when|why|who|where|(?:did|do|does|is|was|were|are|am|have|has|can|could|should|would|will)"
    r"(?:nt)? (?:i|my|it|that|this|there|the|you)|any|tell|show|give|compare)\b"
)
# How a clause begins that hangs on the question, rather than stands beside it.
_HANGS_ON = (
    r"(?:in|on|at|for|with|without|after|before|since|if|only|just|while|during|from|over|under|until|not|no|or|vs|per"
    r"|by|as|grouped|among|around|versus|compared|unless|assuming|provided|given"
    r"|especially|mainly|minus|besides|other than)\b"
)
_WEEKDAYS = r"week ?(?:end|day)s?|(?:mon|tues|wednes|thurs|fri|satur|sun)days"
_REFERS_BACK = (
    r"then|those|them|it|(?<!is )(?<!was )(?<!hi )there|(?<!days )(?<!nights )(?<!day )(?<!before )that|such"
    r"|this(?! (?:week|month|year|morning|past|spring|summer|autumn|winter)\w*)|(?:before|after|during|since)(?=\W*$)"
    r"|s?he|hers?|his|him|they|theirs?|we|our|us|both"
)
_COMPARES = r"differ\w+|compar\w+|better|worse|more|less|higher|lower|than|before|after|same|too"
_A_PHRASE = r"(?:in|on|at|for|with|after|before|since|if|only|just|how|what|which)\b"
_GOES_ON = r"(?:and|(?:what|how) about|same for|now)\b"
# The period of an appointment, or of a beginning, is not the one that is asked about.
_OTHER_TIME = r"appointment|check ?up|seeing|see (?:my|the)|going|will|ill|next|start\w*|began|bought|joined|signed"
_AN_EPISODE = r"(?:i|we) (?:was|were|went|had|spent|stayed|took|travell?ed)(?! (?:just )?(?:wonder|think|talk|chat))"
_A_GUESS = r"(?:(?:was it|is it|like|about|around|maybe|roughly|surely|probably|not) )*\d\S*(?: [a-z]+){0,3}"


@dataclass(frozen=True)
class Parted:
    question: str
    # What was set apart and may still tell of something, such as a symptom.
    remarks: list[Piece] = field(default_factory=list)
    # Whether the question is a figure that the person claimed, and asked to have confirmed.
    is_a_claim: bool = False


def set_apart(plain: str, records: Records) -> Parted:
    """`plain` is the message, normalised and with its slips corrected."""
    told: dict[int, Piece] = {}
    asked: dict[int, Piece] = {}
    remarks: list[Piece] = []
    clauses = cut(plain)
    if len(clauses) > _MOST_CLAUSES:
        return Parted(plain)
    whole = "".join(words for words, _ in clauses)
    claimed, clauses = with_claim_bare(clauses, records) or (None, clauses)
    is_doubted = claimed is not None
    for place, (words, end) in enumerate(clauses):
        bare = claims.HEDGE.sub("", words)
        is_tag = bool((place or claimed) and claims.TAG.fullmatch(bare))
        is_doubted = is_doubted or is_tag or bare != words
        if is_tag or re.fullmatch(_EXCLAIMED, bare):
            continue
        piece = read_piece(bare, end, records)
        following = clauses[place + 1][0] if place + 1 < len(clauses) else ""
        if place == claimed:
            told[place] = piece
        elif _is_of_asking(piece) or _is_a_reaction(piece, following, place):
            remarks.append(piece)
        elif _is_told(piece, following):
            told[place] = piece
        elif not (asked and _is_a_guess(piece, list(asked.values()))):
            asked[place] = piece
    askers = [place for place, piece in asked.items() if _asks_by_itself(piece)] if claimed is None else [claimed]
    for place in [place for place in asked if askers and place not in askers]:
        piece = asked[place]
        if _is_idle(piece):
            remarks.append(asked.pop(place))
        elif claims.names_a_statistic(piece) and not any(
            claims.names_a_statistic(asked.get(at) or told[at]) for at in askers
        ):
            continue  # It has what the question lacks.
        elif _stands_beside(piece, is_apart=all(_is_a_stop_between(clauses, place, each) for each in askers)):
            told[place] = asked.pop(place)
    kept = {
        place: claims.without_figure(piece) if claims.doubts_a_figure(piece) else piece.words
        for place, piece in asked.items()
    }
    dated = [piece for piece in told.values() if piece.periods and not piece.says(_NARROWS)]
    if askers and len(dated) == 1 and not any(piece.periods for piece in asked.values()):
        kept = {place: with_period_of(dated[0], words) for place, words in kept.items()}
    question = read_piece(" ".join(kept.values()), "", records)
    is_doubted = is_doubted or bool(asked) or "?" in plain
    for place, piece in told.items():
        kept[place] = _what_bears_on(question, piece, is_doubted=is_doubted)
        if not _is_needed(question, piece):
            remarks.append(piece)
    text = "".join(words + (clauses[place][1] or " ") for place, words in sorted(kept.items()) if words)
    if not text or "".join(kept.values()) == whole:
        return Parted(plain)
    return Parted(" ".join(re.sub(r"[()]", " ", text).split()).rstrip(",;:- "), remarks, claimed is not None)


def _asks_by_itself(piece: Piece) -> bool:
    is_terse = claims.names_a_statistic(piece) and not _has_foreign_words(piece)
    return piece.has_subject and bool(
        is_terse or piece.says(_ASKS) or re.match(_JOINT + _OPENS_A_QUESTION, piece.words)
    )


def _has_foreign_words(piece: Piece) -> bool:
    understood = "|".join([*CUES.values(), _WEEKDAYS, r"weekends?|standard|deviation|added|under|above|below"])
    return any(not re.fullmatch(understood, word) for word in piece.unknown)


def _is_idle(piece: Piece) -> bool:
    """Whether it only urges an answer, as "could you fish that out?" does."""
    if piece.has_subject or piece.periods:
        return False
    urges = rf"{_JOINT}(?:can|could|would|will) you (?:please )?\w+ (?:it|that|this) (?:out|up)(?: for me| please)*$"
    return bool(piece.unknown and re.match(urges, piece.words))


def _stands_beside(piece: Piece, *, is_apart: bool) -> bool:
    """Whether a clause is talk of its own. `is_apart` says that it is in another sentence than the question."""
    if not _has_foreign_words(piece) or re.match(rf"{_JOINT}(?:{_OPENS_A_QUESTION}|{_HANGS_ON})", piece.words):
        return False
    # A few words, such as "holiday nights", may be a filter.
    is_a_label = piece.says(r"(?:days|nights|weeks|1s|ones)$|days? of the week|week ?days?") and not piece.periods
    return not is_a_label and len(piece.words.split()) >= (2 if is_apart else 5)


def _is_a_stop_between(clauses: list[tuple[str, str]], one: int, other: int) -> bool:
    return any(re.search(r"[.!?]", end) for _, end in clauses[min(one, other) : max(one, other)])


def _is_told(piece: Piece, following: str) -> bool:
    if piece.has_data and piece.says(_ASKS):
        return False
    if re.match(rf"{_JOINT}(?:{_STATEMENT})", piece.words):
        return True
    # People drop the "I" from a sentence of small talk: "Been painting all week. How far did I walk?"
    is_clipped = "." in piece.end and re.match(
        r"(?:was |been |just )?[a-z]+ing (?:for|an?|the|with|at|all)\b", piece.words
    )
    is_exclaimed = "!" in piece.end and not (piece.has_subject or re.match(_A_PHRASE, piece.words))
    return bool(following and (is_clipped or is_exclaimed))


def _is_of_asking(piece: Piece) -> bool:
    is_bare = not (piece.has_subject or piece.periods or piece.says(r"only|except|days|nights|about (?:my|the)"))
    return is_bare and bool(re.match(rf"{_JOINT}(?:{_OF_ASKING})", piece.words))


def _is_a_reaction(piece: Piece, following: str, place: int) -> bool:
    """A few words on the last answer, before "and what about...?"."""
    if piece.has_data or piece.says(f"{_NARROWS}|{_MAY_NARROW}"):
        return False
    if re.match(rf"{_JOINT}(?:thats|that (?:is|was|seems|sounds|looks|makes|explains))\b", piece.words):
        return bool(following)
    is_a_phrase = re.match(_A_PHRASE, piece.words)
    return not place and not is_a_phrase and len(piece.words.split()) <= 4 and bool(re.match(_GOES_ON, following))


def _is_a_guess(piece: Piece, before: list[Piece]) -> bool:
    """As in "what was my average, about 8 hours?"."""
    is_a_figure = len(piece.quantities) == 1 and piece.quantities[0].unit not in ("days", "weeks", "months", "years")
    return (
        is_a_figure
        and "?" in piece.end
        and bool(re.fullmatch(_A_GUESS, piece.words))
        and not (piece.periods or piece.activities or piece.unknown or piece.says(r"or|plus|20\d\d|days|nights"))
        and any(each.has_subject for each in before)
        and not any(each.says(claims.COUNTING) for each in before)
    )


def _what_bears_on(question: Piece, told: Piece, *, is_doubted: bool) -> str:
    """The part of a statement that the question needs."""
    if _is_needed(question, told):
        if not is_doubted or told.says(SOMEONE_ELSE):
            return told.words
        return claims.without_figure(
            told,
            keeps_limits=question.says(claims.COUNTING) and not question.quantities,
            names_statistic=claims.names_a_statistic(question),
        )
    if question.periods or not told.periods or told.says(_OTHER_TIME):
        return ""
    lead = re.search(r"(?:\b(?:in|over|for|from|between) )?$", told.words[: told.periods[0].start])
    return told.words[lead.start() if lead else 0 : told.periods[-1].end]


def _is_needed(question: Piece, told: Piece) -> bool:
    if told.says(_NARROWS) or told.has_unread_period or (told.has_data and not question.words):
        return True
    names_its_days = question.periods or question.says(rf"(?:on|for) \w+ (?:days|nights)|days (?:with|i)|{_WEEKDAYS}")
    if told.says(_MAY_NARROW) and not (question.has_subject and names_its_days):
        return True
    if told.says(_WEEKDAYS) and not (question.says(_WEEKDAYS) or told.periods):
        return True
    if question.says(_REFERS_BACK) and (told.has_data or question.has_subject):
        return True
    if told.says(SOMEONE_ELSE) and (not question.says("i|my|me|ive|mine") or question.says("compar\\w+")):
        return bool(question.words)
    if told.has_subject and not question.has_subject:
        return True
    if told.quantities and not question.quantities and question.says(claims.COUNTING):
        return True
    new_periods = {each.period for each in told.periods} - {each.period for each in question.periods}
    if new_periods and told.has_subject and question.says(_COMPARES):
        return True
    if question.periods:
        return False
    # After "I went for a run", "how far" is asked of the run. After "I was abroad", the question may be of that time.
    is_of_the_workout = told.activities and not question.activities and all(name.field for name in question.names)
    is_of_that_time = (
        not (told.periods or told.has_subject) and told.says(_AN_EPISODE) and question.says("did|was|were")
    )
    return bool(is_of_the_workout) or is_of_that_time
