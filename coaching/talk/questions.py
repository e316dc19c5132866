"""The coach's questions. All are open, but for the confidence ruler and a missing weight."""

from agents.memory.recall import wants_detailed_answers
from agents.team import Request
from coaching.talk import listening, speaking
from coaching.talk.areas import AREAS, OWN_HABIT, aim_of
from coaching.talk.state import Readiness, Talk, Topic

_QUESTIONS = {
    Topic.FOCUS: (
        "Where would you most like to start: sleep, moving more, food or stress?",
        "Which would you like to work on first: sleep, moving more, food or stress?",
    ),
    Topic.WHY: ("What would {change} mean for you, day to day?", "What makes this matter to you now?"),
    Topic.BARRIER: ("What tends to get in the way?", "What makes it hard at the moment?"),
    Topic.TRIED: ("What have you tried so far, if anything?", "What has helped before, even a little?"),
    Topic.LIKES: ("What kind of activity do you enjoy, or mind least?", "Which ways of moving appeal to you?"),
    Topic.READINESS: (
        "On a scale of 0 to 10, how confident do you feel about making one small change?",
        "From 0 to 10, how ready do you feel to try something small?",
    ),
    Topic.WEIGHT: ("To set a safe pace I need a starting point. Roughly what do you weigh now?",),
}
_IN_AN_AREA = {
    ("sleep", Topic.BARRIER): "What tends to get in the way of a good night?",
    ("stress", Topic.BARRIER): "What makes it hardest to switch off?",
    ("weight", Topic.WHY): "What makes losing weight matter to you now?",
    ("alcohol", Topic.BARRIER): "When is it hardest to say no to a drink?",
    ("vaping", Topic.BARRIER): "When is it hardest to leave the vape alone?",
    ("smoking", Topic.BARRIER): "When is it hardest to go without a cigarette?",
}
_WHEN_TORN = "If you did decide to {aim}, what would be in it for you?"
_OF_OWN_AIM = "What makes you want to {aim}?"
_FOCUSES = ["Sleep", "Moving more", "Food", "Stress"]


def ask(request: Request, talk: Talk, topic: Topic) -> None:
    area = AREAS[talk.area]
    torn = _WHEN_TORN if (topic, talk.readiness) == (Topic.WHY, Readiness.TORN) else ""
    aim = aim_of(talk)
    own = _OF_OWN_AIM if topic == Topic.WHY and aim != area.aim else ""
    # Someone who names a figure, or a habit, wants more than the area's general change.
    is_exact = topic == Topic.WHY and (talk.area == OWN_HABIT or any(map(str.isdigit, talk.wish)))
    usual = _QUESTIONS[topic][::-1] if is_exact else _QUESTIONS[topic]
    wordings = filter(None, (torn, own, _IN_AN_AREA.get((talk.area, topic)), *usual))
    question = speaking.fresh(request.turn, [each.format(aim=aim, change=area.change) for each in wordings])
    talk.asked.append(topic)
    talk.pending = topic
    shortcut = listening.SET_A_GOAL if talk.given else listening.ADVISE_NOW
    put(request, talk, question, {Topic.FOCUS: _FOCUSES, Topic.WEIGHT: []}.get(topic, [shortcut]))


def ask_again(request: Request, talk: Talk, topic: Topic) -> None:
    """In other words, for someone who comes back to the talk."""
    speaking.say(request, speaking.unsaid(request.turn, (f"Back to helping you {aim_of(talk)}.",)))
    talk.asked.remove(topic)
    ask(request, talk, topic)


def put(request: Request, talk: Talk, question: str, replies: list[str]) -> None:
    speaking.say(request, question, records=[question])
    more = {"has_more": True} if talk.given and not wants_detailed_answers(request.participant) else {}
    request.await_answer(question, talk=talk.model_dump(mode="json"), replies=replies, **more)
