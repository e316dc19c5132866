"""Takes a question apart into periods, names, numbers and cues, and keeps what is left over."""

import re
from dataclasses import dataclass, field

from agents.data_scientist.plan import Grouping
from agents.data_scientist.planner.joined_periods import joined
from agents.data_scientist.planner.own_names import find_own_names
from agents.data_scientist.planner.refusals import BeyondPlans, NotAboutFigures, Untracked
from agents.data_scientist.planner.vocabulary import (
    CUES,
    EVERYDAY,
    FOR_FREE_ANALYSIS,
    OTHER_PEOPLE,
    OVER_TIME,
    SHARED_CUES,
    UNSUPPORTED,
)
from agents.data_scientist.rows import Records
from agents.language.calendar import WEEKDAYS
from agents.language.names import ActivityName, Name, find_activities, find_names
from agents.language.period_phrases import WEEKDAY, Clock
from agents.language.periods import NAMED_WEEK, WEEKDAY_SPAN, FoundPeriod, find_periods, span_of_weekdays
from agents.language.quantities import UNIT_WORDS, Quantity, find_quantities
from agents.language.text import Text

_GROUPINGS: tuple[tuple[str, Grouping], ...] = (
    (r"(?<!that )(?<!same )days? of (?:the )?week|(?:which|what|by|each|per|best|worst) week ?days?", "weekday"),
    (r"(?:(?<=est )|(?<=est sleep )|(?<=est step )|(?<=active ))week ?day(?! (?:average|mean|sleep|step))", "weekday"),
    (r"(?<=top )week ?day|(?:week ?)?day(?= with (?:the |my )?\w+est (?:average|mean)\b)", "weekday"),
    (r"week ?day(?= with (?:the |my )?(?:\w+est|most|least)\b)", "weekday"),
    (r"(?:by|each|per|which|what) (?:\w+ )?(?:types?|kinds?|activity|sport)(?: of)?", "activity"),
    (r"(?:which|what)(?= (?:workout|exercise)s? (?:burns?|do i|gets?|gives?)\b)", "activity"),
    *(
        (rf"(?:which|what|by|each|every|best|worst|biggest|busiest) {unit}s?|{unit} (?:by|to|over|on) {unit}", unit)
        for unit in ("week", "month", "year")
    ),
    (r"day by day|by day|daily breakdown", "day"),
)
_OF_A_CHANGE = r"climb|how (?:fast|quick)|speed"
_LIMIT_WORDS = "than|least|most|over|under|above|below|exactly|between|was|is|rated|scored|at"
_LAGS = (
    (r"(?:on )?(?:the )?(?:next|following) (?:day|morning|night)s?|that (?:same )?night|next days", 1),
    (r"(?:the )?(?:day|morning|night) (?:after|later)(?= ?[?.!]*$)", 1),
    (r"(?:on )?the same (?:day|night)", 0),
)
# The words that open a condition, up to the first word that says what it is.
_OPENER = (
    r"\b(?:(?<!^)when(?! (?:did|was|do|is|have|were)\b)|when(?= i\b)|whenever|while|after|before|during|since|until|if"
    r"|without|(?:days|nights) (?:that |where )?(?:i|ive|im|it|its|with))\b"
)
# A condition made of everyday words alone, which no unknown word gives away.
_UNRECORDED_DAYS = (
    r"(?:when(?:ever)?|while|days|nights)(?: that| when| where)?(?: (?:i|im|am|was|have|had|to|dont|didnt|do|not|at))+"
    r" (?:work(?:ed|ing)?|travel\w*|feel (?:good|bad|great|well|low))(?! ·)"
)


@dataclass
class Scan:
    text: Text
    periods: list[FoundPeriod] = field(default_factory=list)
    names: list[Name] = field(default_factory=list)
    activities: list[ActivityName] = field(default_factory=list)
    quantities: list[Quantity] = field(default_factory=list)
    # Each named set of weekdays, and whether it is to be left out.
    weekdays: list[tuple[tuple[int, ...], bool]] = field(default_factory=list)
    cues: set[str] = field(default_factory=set)
    pick: int = 0
    group: Grouping | None = None
    # "Per week" and "monthly": an amount for each, or their average.
    per: Grouping | None = None
    lag: int | None = None

    def says(self, pattern: str) -> bool:
        return bool(re.search(rf"(?<!\w)(?:{pattern})(?!\w)", self.text.whole))

    def unknown_words(self) -> list[re.Match[str]]:
        """The words that nothing has understood."""
        understood = re.compile("|".join([*UNIT_WORDS.values(), *_READ_LATER]))
        words = re.finditer(r"[^\W_]+", self.text.rest)
        return [word for word in words if word[0] not in EVERYDAY and not understood.fullmatch(word[0])]

    def is_small_talk(self, word: re.Match[str]) -> bool:
        """Whether a word is in a remark before a question that is complete without it.

        Kept for programs that call it. The planner uses `asides.set_apart`.
        """
        question = re.search(r"\b(?:how|what)\w*", self.text.whole)
        starts = [name.start for name in self.names] + [name.start for name in self.activities]
        if not (question and starts and word.end() < question.start() < min(starts)):
            return False
        return (
            not self.is_a_condition(word)
            and not self.says(r"then|those|that|it|since")
            and bool(re.search(r"\b(?:i|im|ive|feel\w*|so|been)\b", self.text.whole[: word.end()]))
        )

    def is_a_condition(self, word: re.Match[str]) -> bool:
        """Whether a word is all that follows "when", "after" or the like, and so cannot be mere filler."""
        before, after = self.text.rest[: word.start()], self.text.rest[word.end() :]
        opened = re.search(rf"(?:{_OPENER})(?: [a-z]+){{0,3}} $", before)
        opened = opened or re.search(
            r"(?:\b(?:with|without|from|because of|due to)|^(?:does|do|did|can))(?: the| my| an?)? $", before
        )
        if re.search(r"\b(?:on|for) (?:the |my )?$", before) and re.match(r" (?:days|nights)\b", after):
            return True
        return bool(opened) and not re.match(r"(?: (?!how|what|do|did|is|was)[a-z]+){0,2} ·", after)


# Words that `reading` gives a meaning once it knows what stands beside them.
_READ_LATER = (
    r"under|below|above|exceed\w*|surpass\w*|greater|beyond|past|equal|plus|beat|broke|topped|crack\w*|least|most",
    r"miss\w*|fail\w*|skip\w*|non|rest|mornings?|afternoons?|evenings?|overnight|poor|little|terrible|rough|baseline",
    r"exclud\w+|except|ignor\w+|leav(?:e|ing)|fraction|proportion|portion|following|goals?|targets?|everything|previous|prior",
)


def scan_question(question: str, clock: Clock, own_activities: frozenset[str], records: Records | None = None) -> Scan:
    """With `records`, it also knows the names of the person's trackers and feelings."""
    scan = Scan(Text(question))
    text = scan.text
    # First, since a tracker may be of naps, or of anything else that no device's data could answer.
    own = find_own_names(text, records) if records else []

    if text.find(OTHER_PEOPLE):
        raise NotAboutFigures("I can’t work out a comparison with other people.", "explain")
    for refusal, kinds in ((Untracked, UNSUPPORTED), (BeyondPlans, FOR_FREE_ANALYSIS)):
        for what, pattern in kinds.items():
            if text.find(pattern):
                raise refusal(f"I can’t work out {what}.")
    _take_lag_and_grouping(scan)
    _take_span_of_weekdays(scan, clock)
    scan.periods = joined(find_periods(text, clock), text, clock.today)
    _take_weekdays(scan)
    for match in text.take(r"(?:per|a) (week|month|year)|(week|month|year)ly"):
        scan.per = match[1] or match[2]  # type: ignore[assignment]
    scan.cues = {cue for cue in ("current_streak", "streak") if text.drop(CUES[cue])}
    scan.names = sorted([*own, *find_names(text)], key=lambda name: name.start)
    if scan.says(f"{CUES['trend']}|{OVER_TIME}"):
        # Beside another measure, these say how it changes.
        measures = [name for name in scan.names if not re.match(_OF_A_CHANGE, text.whole[name.start :])]
        scan.names = measures or scan.names
    scan.activities = find_activities(text, own_activities)
    _take_pick(scan)
    if own:
        text.drop(r"entry|entries|felt|feeling|rated?|(?<=· )free")
    for name in scan.activities:
        text.take_before(name.start, r"(?:in|on|during|for) 1(?: single)?")
    text.drop(r"(?:in |on )?(?:1|a single) (?:day|night|go)(?! (?:later|after))|(?:this|that|which|the) 1")
    if scan.periods:
        # "March and April, those two months" only says it again.
        text.drop(
            r"(?:these|those|both|the|all) \d+ (?:days?|nights?|weeks?|months?)(?! (?:with|when|where|i|in a row))"
        )
    scan.quantities = [each for each in find_quantities(text) if not _is_only_one(each, text)]
    scan.cues |= {cue for cue, pattern in CUES.items() if text.drop(pattern)}
    scan.cues |= {cue for cue, pattern in SHARED_CUES.items() if scan.says(pattern)}
    if scan.says(r"how (?:much|many(?: \w+)?) (?:higher|lower|more|less|fewer|longer|shorter) (?:was|is) (?:it|that)"):
        scan.cues.add("compare")
    if scan.says(r"total sleep(?: time)?\W*$") and not (scan.periods or scan.says("total(?! sleep)|sum")):
        # Beside its stages, that is the name of all of a night's sleep.
        scan.cues.discard("total")
    if "mean" in scan.cues and scan.says(r"combined|together|total sleep") and not scan.says("total(?! sleep)|sum"):
        scan.cues.discard("total")
    if text.find(_UNRECORDED_DAYS):
        raise Untracked("Your wearable data doesn’t tell me which days those are, so I can’t work that out.")
    return scan


def _is_only_one(quantity: Quantity, text: Text) -> bool:
    """ "One" is far more often a pronoun or an article than a limit."""
    if quantity.value != 1 or quantity.unit not in ("", "days", "times", "workouts"):
        return False
    is_a_limit = re.search(rf"(?:\b(?:{_LIMIT_WORDS})|[<>=]) ?$", text.whole[: quantity.start])
    return not (is_a_limit or re.match(r"\+| (?:or|to|and) ", text.whole[quantity.end :]))


def _take_lag_and_grouping(scan: Scan) -> None:
    for match in scan.text.take(r"(\d{1,2}) (?:days?|nights?) later|(?:with )?(?:a )?(\d{1,2}) days? lag"):
        scan.lag = int(match[1] or match[2])
    for match in scan.text.take(r"(\d) (?:days?|nights?)(?= after (?:a|an|i|my|\w+ing)\b)"):
        scan.lag = int(match[1])
    for pattern, lag in _LAGS:
        is_follow_up = re.match(r"(?:and|what about|how about) (?:the )?(?:next|following|day|night)", scan.text.whole)
        if not is_follow_up and scan.text.drop(pattern):
            scan.lag = lag
    if scan.says(OVER_TIME) and not scan.says(r"which|what week|breakdown|list|show"):
        # "Falling by how much each week" asks for one slope, and not for every week's figure.
        scan.per = (
            "week" if scan.text.drop(r"(?:for |in |by )?(?:each|every) week|week (?:by|to|over|on) week") else None
        )
    for pattern, grouping in _GROUPINGS:
        if scan.text.drop(pattern):
            scan.group = scan.group or grouping


def _take_span_of_weekdays(scan: Scan, clock: Clock) -> None:
    """Beside a longer period, "Monday to Friday" picks days of the week, and names no dates."""
    text = scan.text
    if scan.says(r"week ?ends?"):
        text.drop(r"sat(?:urday)?s? (?:and |to )?sun(?:day)?s?")
    for match in text.find(WEEKDAY_SPAN):
        if scan.says(r"(?:week|work) ?days"):
            text.blank(*match.span())
        elif not text.find(NAMED_WEEK):
            others = find_periods(Text(text.rest[: match.start()] + text.rest[match.end() :]), clock)
            first, length = span_of_weekdays(match)
            # Only an amount that is told in the past ("how far did I walk") is of the latest working week.
            is_of_one_week = scan.says("did|was|were|total") and not scan.says(f"{CUES['mean']}|median")
            is_a_habit = (first, length) == (0, 5) and not is_of_one_week
            if others or is_a_habit or match[0].endswith("s") or scan.says("usually|typically|normally"):
                scan.weekdays.append((tuple(sorted((first + step) % 7 for step in range(length))), False))
                text.blank(*match.span())


def _take_weekdays(scan: Scan) -> None:
    sets = (
        r"(?P<end>(?:the )?week ?ends?)|(?P<week>week ?(?:days?|nights?)|midweek"
        r"|(?<!i )work ?(?:days?|nights?)(?! shifts?)"
        rf"|(?:during|in) the (?:work )?week(?! of))|(?P<day>{WEEKDAY})s?"
    )
    out = r"excluding|except|not counting|apart from|not|ignor(?:e|ing)|never mind|leav(?:e|ing) out"
    for match in scan.text.take(rf"(?P<out>(?:{out}) (?:on |for )?)?(?:{sets})"):
        chosen = (5, 6) if match["end"] else (0, 1, 2, 3, 4) if match["week"] else (WEEKDAYS.index(match["day"]),)
        if match["day"] and scan.text.take_after(match.end(), r"nights?"):
            # Friday night's sleep belongs to Saturday.
            chosen = ((chosen[0] + 1) % 7,)
        scan.weekdays.append((chosen, bool(match["out"])))


def _take_pick(scan: Scan) -> None:
    ends = r"(?P<end>first|last|latest|most recent|recent|past|previous|current)(?: (?P<count>\d+|few))?(?: recorded)?"
    named: list[Name | ActivityName] = [*scan.activities, *scan.names]
    for name in named:
        is_time = isinstance(name, Name) and name.metrics[:1] in (("bed_time",), ("wake_time",))
        if not (is_time and scan.says("latest")) and (match := scan.text.take_before(name.start, ends)):
            count = 3 if match["count"] == "few" else int(match["count"] or 1)
            if match["end"] in ("recent", "past") and not match["count"]:
                count = 5
            scan.pick = count if match["end"] == "first" else -count
    if scan.text.drop(r"(?:the )?last time|(?<=i )last|most recent(?:ly)?"):
        scan.pick = scan.pick or -1
