"""Files what a person says, and what is already known of them, under the questions that it answers."""

import re
from dataclasses import dataclass

from agents.data_scientist.rows import Records
from agents.language.text import normalise
from agents.memory.context import earlier_turns
from agents.memory.recall import remembered
from agents.memory.statements import clauses_of, is_about_self
from agents.team import Request
from coaching.talk import areas, themes
from coaching.talk.limits import DISLIKE, Limit, is_of_another, limits_in
from coaching.talk.state import Readiness, Talk, Topic
from coaching.talk.ways import ways_named

_MARKS = {
    Topic.WHY: r"because|so that|so i (?:can|could|dont)|to keep up|be able to|enough to|in order to|scared me"
    r"|doctor (?:said|says|told|wants)"
    r"|(?:for|before) (?:my|a|an|the|our) (?:\w+ )?(?:wedding|holiday|trip|race|marathon|kids|children|family|health"
    r"|reunion|birthday|operation|surgery|heart|summer)|(?<!want )(?<!like )(?<!need )(?<!me )(?<!how )to (?:feel"
    r"|have more|lower|bring)",
    Topic.TRIED: r"tried|used to|gave up|i (?:once |have |also )?(?:did|went|joined|took up|signed up|started|lasted)"
    r"|i had an? (?:\w+ )?(?:routine|membership|trainer|coach|app|plan)"
    r"|ive (?:done|been doing)|last (?:time|year) i|didnt (?:work|help|last|stick)",
    Topic.BARRIER: r"but i|cant|cannot|struggle\w*|hard to|trouble is|problem is|in the way|stops me"
    r"|keeps? me (?:up|awake)"
    r"|end up|too (?:tired|busy)|no time",
    Topic.LIKES: r"(?<!would )(?<!id )(?<!dont )(?:love|adore|enjoy|prefer|like(?= \w+ing))(?! to)"
    r"|i (?:do|really) like|i like(?! to be)"
    r"|is (?:lovely|fun)",
}
_NOTHING = re.compile(
    r"(?:(?:um+|hmm+|well|honestly|really|i|im|have|ive)\W+)*(?:no|nope|none|nothing|not (?:much|really|sure|a lot|yet)"
    r"|(?:dont|do not) (?:really )?know|dunno|idk|no (?:idea|clue|reason)|havent|never|yes|yeah|ok|okay|maybe"
    r"|pass|skip)"
    r"(?:\W+(?:really|much|yet|so far|at all|tbh|to be honest|in particular|like that|anything|tried))*\W*"
)
_TORN = (
    r"i suppose|i guess i should|(?:know|says?|said|thinks?) i (?:should|need|ought)|be bothered"
    r"|not sure (?:i|if|whether)"
    r"|keep meaning|part of me|2 minds|never stick|always (?:give up|fail)|whats the point|doubt i"
)
# In the wish itself, these say why.
_OCCASION = (
    r"(?:test|assessment|medical|race|marathon|match|tournament|season|wedding|party|reunion|holiday|vacation|trip|trek"
    r"|operation|surgery|birthday|baby)\b[^.!?]{0,30}\b(?:in (?:\d+|an?|a few) (?:weeks?|months?)|next \w+"
    r"|coming up|this \w+)"
    r"|(?:training|signed up|ready|in time) for|before i (?!go|sleep|eat|get (?:up|to|in)|start|leave)\w+"
    r"|(?:sick|tired|fed up) of (?:being|feeling)"
)
_SUFFERS = r"\b(?:i (?:\w+ )?feel (?!like (?:i|it))|(?:makes?|making|leaves?) me (?:feel )?)\w+"
_OF_ENERGY = r"\b(?:energy|energetic|tired)\b"
_CONFIDENT_FROM = 7
# Words in one answer.
_TALKATIVE = 20
_EARLIER_MESSAGES = 10


@dataclass(frozen=True)
class Background:
    """What is known from outside the talk."""

    # The profile, the memories and what they said of themselves earlier in the conversation.
    statements: list[str]
    barriers: list[str]
    records: Records

    def limits(self, talk: Talk) -> list[Limit]:
        return limits_in([*self.statements, *talk.declined, *talk.told])


def background_of(request: Request) -> Background:
    person = request.participant
    barriers = remembered(person, ["barrier"])
    earlier = earlier_turns(request.turn).filter(kind="message")[:_EARLIER_MESSAGES]
    said = [each.text for turn in earlier for each in clauses_of(turn.message) if is_about_self(each.text)]
    known = [person.conditions, person.medicines, *barriers, *remembered(person, ["fact", "preference", "goal"]), *said]
    statements = [text for text in dict.fromkeys(known) if text and not is_of_another(text)]
    return Background(statements, barriers, Records(person, request.today))


def says_nothing(text: str) -> bool:
    return bool(_NOTHING.fullmatch(normalise(text)))


def topics_in(text: str) -> set[Topic]:
    plain = normalise(text)
    found = {topic for topic, words in _MARKS.items() if re.search(rf"\b(?:{words})\b", plain)}
    return found | ({Topic.BARRIER} if any(_is_an_obstacle(limit) for limit in limits_in([text])) else set())


def hear(talk: Talk, text: str, also: Topic | None = None) -> Topic | None:
    """Adds a message to the talk. Returns what it was chiefly about."""
    asked, talk.pending = talk.pending, None
    sentences = _sentences(text)
    # "I have a bad knee" is worth hearing whatever was asked, but it is no reason why.
    if asked == Topic.WHY and len(clauses_of(text)) == 1 and limits_in([text]) and Topic.WHY not in topics_in(text):
        asked = Topic.BARRIER
    if asked:
        talk.heard[asked] = "" if says_nothing(text) else text
    for place, sentence in enumerate(sentences):
        # Asked why, people often tell what stands in the way.
        is_an_aside = place > 0 or not asked or (asked == Topic.WHY and _is_no_reason(sentence))
        has_obstacle = is_an_aside and text != talk.wish and themes.theme_in(sentence, themes.OBSTACLES)
        for topic in topics_in(sentence) or ({Topic.BARRIER} if has_obstacle else set()):
            talk.heard.setdefault(topic, sentence)
    if also:
        talk.heard.setdefault(also, sentences[-1])
    if asked == Topic.READINESS:
        talk.readiness = _readiness_in(text)
    elif talk.readiness == Readiness.UNKNOWN and re.search(rf"\b(?:{_TORN})", normalise(text)):
        talk.readiness = Readiness.TORN
    return asked or next((topic for topic in _MARKS if talk.heard.get(topic) in sentences), None)


def already_known(talk: Talk, background: Background) -> set[Topic]:
    """What must not be asked."""
    known = {*talk.heard, *talk.asked}
    wish = normalise(talk.wish)
    # How they feel is a reason only beside a wish for something else.
    suffers = re.search(_SUFFERS, wish) and re.search(r"\b(?:want|like|need) to\b", wish) and talk.area != "stress"
    if suffers or re.search(rf"\b(?:{_OCCASION})\b", wish):
        known.add(Topic.WHY)
    if re.search(_OF_ENERGY, wish):
        known.add(Topic.FOCUS)
    # Whoever tells more than was asked has most likely said what they tried, in words that no mark knows.
    if any(len(_sentences(answer)) > 1 and len(answer.split()) >= _TALKATIVE for answer in talk.answers):
        known.add(Topic.TRIED)
    for statement in background.statements:
        if areas.is_about(talk.area, statement):
            known |= topics_in(statement) - {Topic.BARRIER}
    topic = "exercise" if talk.area in areas.MOVING else {"sleep": "sleep"}.get(talk.area)
    # A barrier that names no area, such as a lack of time, stands in the way of any.
    has_said = any(
        areas.is_about(talk.area, each) or not (areas.area_of(each) or limits_in([each]))
        for each in background.barriers
    )
    if has_said or any(topic in each.topics and _is_an_obstacle(each) for each in background.limits(talk)):
        known.add(Topic.BARRIER)
    if talk.area == "activity" and (background.records.workouts or ways_named(talk.area, talk.told)):
        known.add(Topic.LIKES)
    return known


def _sentences(text: str) -> list[str]:
    return [each for each in re.split(r"(?<=[.!?])\s+", text) if each]


def _is_no_reason(sentence: str) -> bool:
    return not themes.theme_in(sentence, themes.REASONS) and Topic.WHY not in topics_in(sentence)


def _is_an_obstacle(limit: Limit) -> bool:
    return not limit.is_a_diet and limit.name not in (DISLIKE, "your pregnancy", "your blood pressure")


def _readiness_in(text: str) -> Readiness:
    plain = normalise(text)
    if score := re.search(r"\b(?:10|\d)\b", plain):
        return Readiness.READY if int(score[0]) >= _CONFIDENT_FROM else Readiness.LOW
    is_sure = re.search(r"\b(?:very|pretty|quite|fairly|confident|ready|sure)\b", plain)
    return Readiness.READY if is_sure and not re.search(r"\bnot\b|nt\b(?<!ent)", plain) else Readiness.LOW
