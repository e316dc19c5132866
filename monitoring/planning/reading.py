"""Takes a request apart into when it is for and what it is about."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from functools import partial

from agents.language.calendar import WEEKDAYS
from agents.language.text import Text
from monitoring.planning.clauses import set_apart
from monitoring.planning.days import take_days
from monitoring.planning.earlier_day import THAT_DAY, with_earlier_day
from monitoring.planning.hours import take_delay, take_hours
from monitoring.planning.slips import mended
from monitoring.planning.when import COUNT, Hour, Unclear, When, count_of

_PROMPTING = r"(?:remind|ping|nudge|prompt|notify|alert|warn|buzz|text|message|wake|nag|bug|poke)"
_WOULD_BE_NICE = r"it(?:['’]?d| would) be (?:\w+ ){1,2}(?:to|if(?= (?:you|i) could))"
_WHAT_BEGINS = re.compile(
    rf"\b(?:{_PROMPTING} me|reminder)\b.*?(?= (?:to|about|that|of) (?!\d|(?:the|every|each) month))"
)
_ASKING = re.compile(
    r"^(?:(?:hey|hi|ok(?:ay)?|please|pls|is it possible(?: to)?"
    r"|any chance(?: you could| of)?|hiya|hello|remind(?= (?!me\b))|make me remember"
    r"|also|and|then|just|so|(?:how|what) about(?= an? )"
    r"|actually|let['’]?s|(?:can|could|would|will) (?:you|u|we|i)"
    r"|i(?: want| need| would like|['’]?d l(?:ike|ove))(?: you)?(?: to)?"
    rf"|{_WOULD_BE_NICE}|i(?: would|['’]d) (?:really )?(?:appreciate|love)"
    r"|help me(?: remember)?|make sure(?: that)?(?: i)?"
    r"|keep me (?:posted|updated)(?: on)?|report(?= my)|(?:see|get)(?= how| my)|let me know|update me(?: on)?"
    r"|be reminded|don['’]?t let me forget|i don['’]?t want to (?:forget|miss)"
    rf"|{_PROMPTING} me(?= \w|$|[:,])(?! up)|(?:send|give|drop|make|show|tell|email|write|get) me"
    r"|set(?: me)?(?: up)?|schedule|create|add|make"
    r"|(?:put|place|pop|stick|pencil|program|log|save|start)(?: (?:in|on|up|down|me|for me|please|pls))*"
    r"(?= (?:an?|another|one more) (?:\w+ )?(?:reminder|task|alarm|nudge|report|summary|review|to|one)\b)"
    r"|(?:another|one more|an? (?:second|third))(?: (?:one|reminder|task|alarm|nudge)\b|(?= (?:to|for|about)\b))"
    rf"|(?:for me|{THAT_DAY})(?=,? (?:to|about|an?)\b)"
    r"|put together|book(?: in)?|plan(?= an? )|do(?= an? )|(?:get|have|receive)(?= an? )|send|new|recurring"
    r"|(?:an? )?(?:new |recurring |regular )?(?:reminder|task|alarm|nudge)|an? plan(?= to)"
    r"|an?(?= |$))\b[\s,:;-]*)+(?:(?:to|about|that|of|for|with)\b\s*(?:an? )?)?|^to ",
    re.IGNORECASE,
)
_TRAILING = re.compile(
    r"(?:(?:^|[\s,]+)(?:please|pls|thanks|thank you|cheers|and again|(?<=, )say"
    r"|(?<=, )(?:landing|arriving)|(?<=, )(?:landing|arriving) that day"
    r"|(?:waiting|ready) for me|(?<=, )(?:send|e?mail)(?: (?:it|that|me|over))*"
    r"|if you can|if possible|for me|to me|instead|from now on"
    r"|on (?:that|the same) day|repeating|and|on|at|for|then"
    r"|starting|reminder)"
    r"|[\s,.;:!?-])+$",
    re.IGNORECASE,
)
_BEFORE_THE_ASKING = re.compile(
    rf"(?<=[.!?]) |[,:] (?=(?:so |just |please |can you |could you )*"
    rf"(?:remind|any chance|{_PROMPTING} me|send me (?:an?|my)\b|{_WOULD_BE_NICE}))"
)
_BEFORE_THE_ASKING_SENTENCE = re.compile(
    r"[^.!?]*\b(?:today|yesterday|this \w+)\b[^.!?]*[.!?] (?=(?:please |could you |can you )*remind me)", re.IGNORECASE
)
# Words of time that may belong to what is to be said: "my weekly shop", "pack for the weekend", "with dinner".
_OWN_WORDING = re.compile(
    rf"\b(?:my|the|our|an?|some) (?:daily|nightly|weekly|monthly|weekend|weekday|{'|'.join(WEEKDAYS)})"
    r"(?= (?!(?:at|on|in|and|from|after|before|every|morning|afternoon|evening|night)s?\b)[a-z])"
    rf"|\b(?:for|plan|about) (?:the |next )?(?:weekend|week|day|month|tomorrow|{'|'.join(WEEKDAYS)})\b"
    r"|\b(?:before|after|with) (?:breakfast|lunch|dinner|bed(?:time)?)\b|\b(?:in|of|get|enough) sun\b"
    r"|\b(?:put|turn|switch) (?:[a-z]+ ){1,3}?on(?= (?:at|on|in|every|each|daily|tomorrow|tonight)\b)"
)
_LEFT_ON = re.compile(r"\b(?:put|turn|switch) (?:(?!on\b)\w+ ){1,3}on\b", re.IGNORECASE)
_LABELLED = re.compile(r"^(?:new |set )?reminders? ?[:-] ?(?!to |about )(?=\w)", re.IGNORECASE)
_FORGETFUL = re.compile(
    r"^i(?:['’]m| am)? (?:keep|always|often|tend to|sometimes) forget(?:ting)? (?:to |about )?", re.IGNORECASE
)
_SECOND_THOUGHT = re.compile(
    r"[,.;]? (?:(?:no|wait|sorry|oops|actually|i mean|i meant|make (?:it|that)|or rather),? )+(?P<timing>[^,]+)$",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(r"\b(?:it|them|this|that|one|so)$", re.IGNORECASE)
_AHEAD = re.compile(
    rf" (?:(?:the|a) (?P<eve>day|night|evening)|(?P<count>half an|{COUNT}) (?P<unit>min|hour|day)\w*)"
    r" (?:before(?:hand)?|ahead|in advance)(?: it| that| then)?(?=\W*$|,| at \d| to | about )",
    re.IGNORECASE,
)

Span = tuple[int, int]


@dataclass(frozen=True)
class Reading:
    when: When
    # In the person's own words. Empty if they did not say.
    what: str


def read_when(message: str, today: date, *, is_bare: bool = False) -> tuple[When, str]:
    """Also gives the message without the words that were understood."""
    return _read_around(mended(message), (), today, is_bare)


def timing_marked(message: str, today: date) -> str:
    """In lower case, with a dot for each letter that says when."""
    return _take_timing(message, (), today, is_bare=False)[1]


def _read_around(message: str, spared: Sequence[Span], today: date, is_bare: bool = False) -> tuple[When, str]:
    when, marked = _take_timing(message, spared, today, is_bare)
    rest = "".join(char if kept != "·" else " " for char, kept in zip(message, marked, strict=True))
    return when, re.sub(r"(?: ?,)+", ",", " ".join(rest.split()))


def _take_timing(message: str, spared: Sequence[Span], today: date, is_bare: bool) -> tuple[When, str]:
    letters = [char.lower()[0] for char in message]
    for start, end in spared:
        letters[start:end] = "x" * (end - start)
    text, when = Text("".join(letters)), When()
    readers: tuple[Callable[[Text, When], None], ...]
    readers = (take_delay, partial(take_days, today=today), partial(take_hours, is_bare=is_bare))
    for take in readers:
        try:
            take(text, when)
        except Unclear as question:
            when.doubt = when.doubt or str(question)
    return when, text.rest


def read_request(message: str, today: date) -> Reading:
    if second := _SECOND_THOUGHT.search(message):
        meant, rest = read_when(second["timing"], today, is_bare=True)
        first = read_request(message[: second.start()], today)
        if meant and first.when and not re.search(r"\w", _TRAILING.sub("", rest)):
            return Reading(first.when.overlaid(meant), first.what)
    ahead = _AHEAD.search(message)
    reading = _beside_remarks(_AHEAD.sub("", message), today)
    reading = replace(reading, when=with_earlier_day(reading.when, message))
    return Reading(_brought_forward(reading.when, ahead), reading.what) if ahead else reading


def _brought_forward(when: When, ahead: re.Match[str]) -> When:
    """For "an hour before" and "the day before", where `when` is that of the event."""
    count = 0.5 if (ahead["count"] or "").lower() == "half an" else count_of((ahead["count"] or "a").lower())
    unit = (ahead["unit"] or "day").lower()
    if unit == "day" and (when.day or when.weekdays) and not when.week_of_month:
        days, is_late = round(count), (ahead["eve"] or "day").lower() != "day"
        weekdays = {(each - days) % 7 for each in when.weekdays}
        when = replace(when, day=when.day and when.day - timedelta(days), weekdays=weekdays, skips_today=False)
        is_set = any(each.hour >= 17 or not each.is_sure for each in when.hours)
        return replace(when, hours=when.hours * is_set, parts=["evening"]) if is_late else when
    if unit != "day" and len(when.hours) == 1:
        hour = when.hours[0]
        event = datetime.combine(date(2000, 1, 2), time(hour.hour, hour.minute))
        early = event - timedelta(minutes=count * (60 if unit == "hour" else 1))
        if early.date() == event.date():
            return replace(when, hours=[Hour(early.hour, early.minute, hour.is_sure)])
    return When(doubt="On which day, and at what time, should I remind you?")


def _beside_remarks(message: str, today: date) -> Reading:
    """A remark gives only what the request leaves open."""
    if lead := _BEFORE_THE_ASKING_SENTENCE.match(message):
        # A day in a story before the request is not the day of a whole, repeating one.
        own = _beside_remarks(message[lead.end() :], today)
        if own.when.repeat and own.when.hours and own.what and not _POINTS_BACK.search(own.what):
            return own
    whole = _read(" ".join(mended(message).split()), today)
    remarks, asked = set_apart(message)
    if not (remarks and asked):
        return whole
    own = _read(asked, today)
    when = own.when if own.when.has_days else whole.when
    if own.when.has_time:
        when = replace(when, hours=own.when.hours, parts=own.when.parts)
    return Reading(when, own.what if own.when and own.what and not _POINTS_BACK.search(own.what) else whole.what)


def _read(message: str, today: date) -> Reading:
    when, rest = read_when(message, today)
    # In "remind me on Thursday about the dentist on Friday", Friday is part of what to say.
    if head := _WHAT_BEGINS.search(message.lower()):
        (first, lead), tail = read_when(message[: head.end()], today), message[head.end() :]
        second, _ = read_when(tail, today)
        if (first.has_days and second.has_days) or (first.hours and second.hours):
            return Reading(first, _subject(lead + tail))
        when, rest = _sparing_own_wording(message, head.end(), today)
    return Reading(when, _subject(rest))


def _sparing_own_wording(message: str, start: int, today: date) -> tuple[When, str]:
    """From `start` on, words of time stay in the text wherever the schedule can do without them."""
    when, rest = read_when(message, today)
    spared: list[Span] = []
    for match in _OWN_WORDING.finditer("".join(char.lower()[0] for char in message), start):
        without, longer = _read_around(message, [*spared, match.span()], today)
        if without.has_days or not when.has_days:
            spared.append(match.span())
            # "With dinner" stays, and still says which seven o'clock is meant.
            when, rest = replace(without, parts=when.parts), longer
    return when, rest


def _without_its_end(sentence: str) -> str:
    trimmed, left_on = _TRAILING.sub("", sentence), _LEFT_ON.search(sentence)
    return sentence[: left_on.end()] if left_on and left_on.end() > len(trimmed) else trimmed


def _subject(rest: str) -> str:
    """Of several sentences, the one that asks, unless it leaves the subject to the others."""
    # After a label, "book" and "make" are what to do, and no longer ask for a task.
    rest = _LABELLED.sub("remind me to ", rest)
    sentences = [each.strip(" ,") for each in _BEFORE_THE_ASKING.split(rest)]
    trimmed = [(_ASKING.match(each), _ASKING.sub("", _without_its_end(each))) for each in sentences]
    subjects = [
        (is_asked, words) for is_asked, words in trimmed if not re.fullmatch(r"\W*|it|this|do (?:it|so)", words)
    ]
    asked = [words for is_asked, words in subjects if is_asked]
    questions = [words for is_asked, words in subjects if not is_asked and re.match(r"(?i)how\b|what\b", words)]
    if len(questions) == 1 and [words.lower() for words in asked] == ["that"]:
        return questions[0]
    return ". ".join(asked or [_FORGETFUL.sub("", words) for _, words in subjects])
