"""Has the model put a roundabout message as one plain question, and holds that to what the message says.

Patterns read plain questions well and stories badly. A small model cuts a story down well, but now and then drops or
adds something, so its words are used only where code finds nothing of either kind.
"""

import re

from agents import prompts
from agents.data_scientist.planner.claims import is_a_count, without_figure
from agents.data_scientist.planner.pieces import Piece, cut, read_piece
from agents.data_scientist.planner.pointers import fills_its_period, words_of_period
from agents.data_scientist.planner.scan import Scan
from agents.data_scientist.planner.vocabulary import CUES, OVER_TIME, PLAIN, SHARED_CUES, SOMEONE_ELSE
from agents.data_scientist.rows import Records
from agents.language.names import find_names
from agents.language.period_phrases import MONTH, WEEKDAY
from agents.language.text import NUMBER, Text
from agents.llm.errors import ReplyCutOff
from agents.steps import Recorder

_MOST_TOKENS = 48
# On a CPU, the model would take a quarter of a minute to read more.
_MOST_CHARACTERS = 700
_ASKS = r"how (?:many|much|far|long|often)|whats?|which|(?:tell|show|give) me|i (?:need|want) (?:the|my)"
_LIMITS_ROWS = r"days|nights|times|often|when|where|if|with|streak|in a row|over|under|above|below|than|at least|[<>]"
_LATER = r"after\w*|follow\w*|next|later|mornings?|post|lag\w*|before|previous|prior|yesterday\w*|tomorrow\w*|\+ ?1"
_COUNTS = r"how many|number of|how often|count"
# What a restatement may not lose, if the clause that asks has it, nor bring in, unless the message has it.
_MARKS = (CUES["median"] + "|middle", CUES["deviation"], CUES["streak"], OVER_TIME + "|" + CUES["trend"])
_WEEKDAYS = rf"week ?(?:end|day)s?|{WEEKDAY}s?"
_A_CONDITION = r"when|while|during|with\w*|after|(?<!\d )(?:days|nights)|(?<!per )day|exclud\w+|except"
_AT_A_PLACE = r"\b(?:in|at|on|around) (?:the |my |an? )?$"
_BY_WEEKDAY = r"(?<!that )(?<!same )days? of the week|(?:per|by|each|which) week ?day"
_ONWARDS = r"since|onwards?|from (?:then|that)"
_POOLED = r"together|combined"
_WHO_DID_IT = r"\b(?:did|does|has) (?:my|our) $"
_SOME_DAYS_ONLY = r"only (?:\w+ ){0,3}(?:days|nights)|exclud\w+|except|leav\w+ out|not counting"
_UNDERSTOOD = "|".join([*CUES.values(), *SHARED_CUES.values(), _WEEKDAYS, "standard|deviation|row|next|them|they"])
_OF_A_PERIOD = re.compile(rf"\b(?:\d+|{MONTH}|{WEEKDAY}|last|past|yesterday|today)")


def is_plain(scan: Scan) -> bool:
    """Whether code has given a meaning to every word that can have one."""
    # A number that limits no days or workouts is a claim, or part of a story.
    if scan.quantities and not scan.says(_LIMITS_ROWS):
        return False
    return bool(scan.names or scan.activities) and PLAIN.issuperset(re.findall(r"[a-z]+", scan.text.rest))


def restate(message: str, recorder: Recorder) -> str:
    """The model's words, unchecked. Empty if it has none."""
    if len(message) > _MOST_CHARACTERS:
        return ""
    asked = prompts.messages("restate", " ".join(message.split()))
    try:
        return " ".join("".join(recorder.stream("restate", asked, max_tokens=_MOST_TOKENS)).split())
    except ReplyCutOff:
        return ""


def in_words_of(message: str, restated: str, records: Records) -> str:
    """Takes back what the model says in words of its own. Both are normalised, with their slips corrected."""
    # "The last week" is another seven days than "last week".
    for match in re.finditer(r"\bthe (last (?:week|month|year))\b", restated):
        if match[0] not in message and match[1] in message:
            restated = restated.replace(match[0], match[1])
    restated = _with_whole_period(restated, message, records)
    restated = _without_episode(restated, message, records)
    restated = _with_exact_measure(restated, message, records)
    short = read_piece(restated, "", records)
    if len(short.periods) == 2 and re.search(rf"\b(?:{_POOLED})\b", message) and not short.says(_POOLED):
        return f"{restated.rstrip('?. ')} together"
    # A figure that the person only claims is no limit on the days.
    if len(short.quantities) == 1 and not short.says(_LIMITS_ROWS):
        claim = short.quantities[0]
        if is_a_count(claim, short):
            return without_figure(short)
        if link := re.search(r" (?:was|were|is|=) (?:about )?$", restated[: claim.start]):
            restated = restated[: link.start()] + restated[claim.end :]
        elif held := re.fullmatch(r"compare (.+) (?:to|with|against) ", restated[: claim.start]):
            restated = held[1] + restated[claim.end :]
    scan = _scan_of(read_piece(restated, "", records))
    for word in reversed(scan.unknown_words()):
        is_meant = word[0][:4] in message or scan.is_a_condition(word) or re.fullmatch(_UNDERSTOOD, word[0])
        if not (is_meant or scan.says(SOMEONE_ELSE)):
            restated = restated[: word.start()] + restated[word.end() :]
    return " ".join(restated.split())


def _with_whole_period(restated: str, message: str, records: Records) -> str:
    """The model clips a period's name, as in "March" for "the first week of March"."""
    found, said = read_piece(restated, "", records).periods, read_piece(message, "", records).periods
    if len(found) != 1 or len(said) != 1:
        return restated
    clipped, whole = restated[found[0].start : found[0].end], message[said[0].start : said[0].end]
    return restated.replace(clipped, whole) if clipped in whole else restated


def _without_episode(restated: str, message: str, records: Records) -> str:
    """After "I was in Rome from 3 to 9 May", "during the Rome trip" says no more than the dates do."""
    clauses = [read_piece(words, end, records) for words, end in cut(message)]
    dated = [each for each in clauses if each.periods]
    if len(dated) != 1 or dated[0] in _asking(message, records) or not fills_its_period(dated[0]):
        return restated
    told, found = dated[0], dated[0].periods[0]
    periods = read_piece(restated, "", records).periods
    if any(each.period != found.period for each in periods):
        return restated
    lead = restated[: periods[0].start] if periods else f"{restated} "
    episode = re.search(r" (?:during|while|when|on) (.+?)(?= (?:from |between |in )?$)", lead)
    named = episode and read_piece(episode[1], "", records)
    if not (episode and named) or named.has_data or not any(word[:4] in told.words for word in named.unknown):
        return restated
    return restated[: episode.start()] + (restated[episode.end() :] if periods else f" {words_of_period(told)}")


def _with_exact_measure(restated: str, message: str, records: Records) -> str:
    """The model writes "calories" for "active calories", and "pulse" for "resting pulse"."""
    found, said = read_piece(restated, "", records).names, read_piece(message, "", records).names
    meant = {name.metrics: message[name.start : name.end] for name in said}
    if len(found) != 1 or len(meant) != 1 or found[0].metrics in meant:
        return restated
    [(metrics, words)] = meant.items()
    is_narrower = metrics and any(metrics[0] == key or metrics[0].endswith(f"_{key}") for key in found[0].metrics)
    return restated[: found[0].start] + words + restated[found[0].end :] if is_narrower else restated


def fault_in(restated: str, message: str, records: Records) -> str:
    """What it changes, or nothing."""
    short, whole = read_piece(restated, "", records), read_piece(message, "", records)
    if not short.has_subject:
        return "names no measure"
    if whole.says(_SOME_DAYS_ONLY) and not short.says(f"{_A_CONDITION}|{_WEEKDAYS}"):
        return "loses a condition"
    if whole.says(_BY_WEEKDAY) and not short.says(rf"{_BY_WEEKDAY}|(?:the|which) (?:week)?day|{WEEKDAY}s?"):
        return "loses the grouping"
    if any(_limits_weekdays(each, records) for each in cut(message)) and not short.says(_WEEKDAYS):
        return "loses a condition"
    return _added(short, whole) or next(filter(None, (_lost(short, each) for each in _asking(message, records))), "")


def _limits_weekdays(clause: tuple[str, str], records: Records) -> bool:
    piece = read_piece(*clause, records)
    is_a_phrase = re.match(r"(?:in|on|at|for|only|just)\b", piece.words) and not piece.says("i|im|ive|we")
    return piece.says(rf"week ?(?:end|day)s|{WEEKDAY}s") and bool(is_a_phrase or piece.says(_ASKS))


def clause_like(restated: str, message: str, records: Records) -> str:
    """The one clause that asks, if even a faulty restatement took no period or condition from the others."""
    short = read_piece(restated, "", records)
    asking = [each for each in _asking(message, records) if each.has_subject]
    if len(asking) != 1 or not short.has_subject:
        return ""
    is_limited, has_own_limit = (
        _scan_of(each).text.find(_LIMITS_ROWS) or each.quantities for each in (short, asking[0])
    )
    is_same_period = [each.period for each in asking[0].periods] == [each.period for each in short.periods]
    is_whole = has_own_limit if is_limited else short.periods
    return asking[0].words if is_same_period and is_whole else ""


def _asking(message: str, records: Records) -> list[Piece]:
    """Where no clause asks, as in a list of shorthand, those that code can read stand for the question."""
    clauses = [read_piece(words, end, records) for words, end in cut(message)]
    if len(clauses) < 2:
        return clauses
    asking = [each for each in clauses if each.says(_ASKS) or "?" in each.end]
    return asking or [each for each in clauses if not (each.unknown or each.says("i|im|ive|my"))]


def _scan_of(piece: Piece) -> Scan:
    """With what the piece names taken out, so that its other words can be asked about."""
    scan = Scan(Text(piece.words))
    for spans in (piece.names, piece.activities, piece.periods, piece.quantities):
        for each in spans:
            scan.text.blank(each.start, each.end)
    return scan


def _added(short: Piece, whole: Piece) -> str:
    numbers = {*map(float, re.findall(NUMBER, whole.words)), *(each.value for each in whole.quantities)}
    if any(each.value not in numbers for each in short.quantities):
        return "adds a number"
    if len(short.periods) == 2 and len(whole.periods) == 1 and not whole.says(rf"{CUES['compare']}|than|chang\w+"):
        return "adds a comparison"
    named = {each.period for each in whole.periods}
    for found in (each for each in short.periods if each.period not in named):
        parts = _OF_A_PERIOD.findall(short.words[found.start : found.end])
        is_rolling = any(map(str.isdigit, parts)) and found.period.grain == "days"
        if not all(_is_said(part, whole) or (is_rolling and part in ("last", "past")) for part in parts):
            return "adds a period"
    if not whole.unknown and any(short.says(mark) and not whole.says(mark) for mark in _MARKS[:-1]):
        return "adds a statistic"
    if short.says("(?:days?|nights?) after|next day") and not whole.says(_LATER):
        return "adds a day’s delay"
    return ""


def _is_said(part: str, whole: Piece) -> bool:
    if part.isdigit():
        return whole.says(rf"0?{part}(?:st|nd|rd|th)?") or (part == "1" and whole.says("start|beginning|first"))
    return whole.says(rf"{part[:3]}\w*")


def _lost(short: Piece, asking: Piece) -> str:
    if any(each.period.start for each in asking.periods) and not (short.periods or short.says(_WEEKDAYS)):
        return "loses the period"
    if asking.says(_ONWARDS) and any(each.period.is_one_day for each in short.periods):
        return "loses the period"
    if any(asking.says(mark) and not short.says(mark) for mark in _MARKS):
        return "loses the statistic"
    if _counts(asking) and not (short.says(_COUNTS) or (short.activities and not short.names)):
        return "loses the count"
    if _counts(asking) and asking.quantities and not short.quantities:
        return "loses the limit"
    if asking.says(SOMEONE_ELSE) and not asking.says("i|me") and not short.says(SOMEONE_ELSE):
        return "loses whose it is"
    if asking.names and not any(_is_kept(asking.words[each.start : each.end], short) for each in asking.names):
        return "loses the measure"
    scan = _scan_of(asking)
    unknown = [word for word in scan.unknown_words() if not re.fullmatch(_UNDERSTOOD, word[0])]
    is_anothers = any(
        re.search(_WHO_DID_IT, asking.words[: word.start()]) for word in unknown if word[0] not in short.words
    )
    if is_anothers and not asking.says("i|me|ive"):
        return "loses whose it is"
    places = [word for word in unknown if re.search(_AT_A_PLACE, asking.words[: word.start()])]
    is_narrowed = any(map(scan.is_a_condition, unknown)) or any(word[0] not in short.words for word in places)
    return "loses a condition" if is_narrowed and not short.says(_A_CONDITION) else ""


def _counts(piece: Piece) -> bool:
    counted = any(
        piece.words[: each.start].endswith(("how many ", "number of ", "number of the ")) for each in piece.activities
    )
    return counted or piece.says(r"(?:how many|number of) (?:days|nights|times)")


def _is_kept(name: str, short: Piece) -> bool:
    """Whether the restatement has that measure, or a narrower one, as "resting pulse" is of "pulse"."""
    kept = {key for each in short.names for key in (*each.metrics, each.field) if key}
    meant = {key for each in find_names(Text(name)) for key in (*each.metrics, each.field) if key}
    return not meant or any(key in each for key in meant for each in kept)
