"""Tells which of a person's tasks a message means."""

import re

from agents.language.text import normalise
from agents.manager.wording import EVERY_ONE, is_enquiry
from agents.memory import mentions
from agents.memory.matching import best_matches, terms
from agents.team import Need, Request
from monitoring import scheduling
from monitoring.models import Task
from monitoring.planning.changes import is_bare_timing, new_timing_in
from monitoring.planning.clauses import is_a_remark, orders, pieces_of, says, set_apart
from monitoring.planning.places import tasks_by_place
from monitoring.planning.reading import read_request, read_when
from monitoring.planning.when import When

TASK_NOUNS = (
    r"reminders?|reminding|to remind|schedul\w+|tasks?|reports?|reviews?|recaps?|summar\w+|plans?|nudges?|alarms?"
    r"|digest|overview|follow ups?"
)
_LISTING = r"show|tell me|read|recap|run me through|go (?:over|through)|remind me (?:of|about) (?:the|my)"
ARRANGED = (
    r"set(?: up)?|arranged?|booked|lined up|coming up|upcoming|planned|(?:going to|will you|you) (?:send"
    r"|ping\w*|prompt\w*)"
)
_FOR_NOW = (
    r".*\b(?:for now|for a (?:bit|while)|for the (?:moment|time being)|temporarily"
    r"|for (?:a|\d+) (?:few )?(?:days?|weeks?)|while im)\b"
)
CANCELLING = (
    r"cancel|delete|remove|drop(?! me)|scrap|clear|forget|undo|kill|ditch|unschedule|get rid of|call off"
    r"|(?:bin|axe)(?= it| th| my| all)|no need (?:for|to(?= remind| send| ping| nudge| warn| alert| tell))"
    rf"|(?:stop(?! me)|quit(?! smok| drink| vap)|no more|(?:dont|do not) (?:remind|send|ping|nudge))(?!{_FOR_NOW})"
    # "I don't want to miss a dose" is a reason, and no order.
    r"|i (?:dont|do not|no longer) (?:need|want)(?! to (?!be (?:remind|alert|warn|told|notif)|get (?:th|it|any))"
    r"| (?:it|them|that|my \w+) (?:to|\w+ing)\b)"
)
PAUSING = (
    r"pause|suspend|snooze|mute|disable|hold(?! me)|freeze(?= it| that| my| all)|silence"
    r"|(?:turn|switch)(?: \w+){0,4} off"
    r"|(?:put|place|set|keep)(?: \w+){1,6} on (?:hold|pause|ice|mute|snooze)|give(?: \w+){1,5} a (?:rest|break)"
    r"|(?:i (?:need|want)|take|have|give me) a break from"
    rf"|(?:stop|no more|(?:dont|do not) (?:remind|send|ping|nudge|alert|warn))(?={_FOR_NOW})"
)
RESUMING = (
    r"resume|unpause|restart|unmute|(?:re ?)?(?:enable|activate)|(?:turn"
    r"|switch)(?: \w+){0,4} (?:back )?on(?! \w+day)|start(?: \w+){1,6} again|unfreeze|bring back|reinstate"
    r"|(?:put|turn|switch)(?: \w+){1,6} back on|take(?: \w+){1,6} off (?:hold|pause|mute)"
)
CHANGING = (
    r"move|change|reschedule|shift|push|bring(?! back| \w+ to my attention)|switch|update(?! me)"
    r"|edit|rename|reword|delay|postpone"
    r"|(?:how|what) about(?! an? (?:\w+ ){0,2}(?:report|summary|recap|digest|overview|reminder|nudge))"
    r"|(?:make|set|do) (?:it|that|them|the|my)|include|add(?! an?\b)"
    r"|(?:send|have|get|put) (?:it|that|them)(?= (?:on|at|in|every|to)\b(?! me| hold| pause| ice| mute| snooze))"
)
_NOT_THE_SUBJECT = terms(
    "cancel delete remove drop scrap clear forget undo kill ditch unschedule rid stop call need want pause suspend "
    "snooze mute now bit moment temporarily disable hold turn switch put resume unpause restart unmute enable "
    "activate start back move change reschedule shift push bring update edit rename reword delay postpone make set "
    "include add remind reminder schedule task nudge alarm alert report send ping both list show ask made create time "
    "later earlier hour minute cover save upcoming coming next current active default built automatic standard "
    "same day place freeze unfreeze silence ice give rest break take bin axe quit reinstate"
)
_UNASKED = r"default|built in|automatic|standard"
_OF_THE_PAST = r"(?:last|past) (?:\d+ )?(?:week|month|year|day)s?|this (?:month|year)|in 20\d\d|since"
_DELIVERING = (
    r"send|e?mail|report(?= (?:on|back|to me|my|how|what)\b)|summari[sz]e|recap|update me|keep me (?:posted|updated)"
)
_WISHING = (
    r"(?:i|id|i would) (?:really |just )?(?:want|need|like|love|appreciate)|(?:can|could|may) (?:i|we) (?:have|get)"
    r"|(?:itd|would) be (?:\w+ ){1,2}to (?:have|get|receive|see)|if i (?:could (?:have|get)|had|got)"
    r"|(?:can|could|would|will) (?:you|u)(?: please)? (?:do|write|make|prepare|put together|set up)|any chance of"
    r"|(?:how|what) about|is it possible"
)
_WISHES_A_REPORT = (
    rf"(?:{_WISHING})(?: to (?:have|get|receive))? (?:me )?an? (?:\w+ ){{0,3}}"
    r"(?:report|summary|recap|digest|overview|rundown|round ?up|breakdown)"
)
_TO_BE_TOLD = (
    r"(?:send|tell|show|give|text|email) me|let me know"
    r"|(?:want|like) to (?:see|know|get(?! (?:out|rid|up|to|back|off|into|better|more|some|fit\w*)\b))"
)
_LABELS_A_REPORT = r"^(?!.*\b(?:my|the|i)\b)(?:\S+ ){1,6}(?:summary|report|recap|digest)(?=[,:])"
_WITHDRAWS = re.compile(
    r"(?:(?:actually|oh|no|nah|ok|okay|wait|sorry|so|please|pls|just|i|you can|lets) )*"
    r"(?:cancel|delete|remove|scrap|scratch|undo|bin|ditch|drop|forget(?: about)?|never ?mind|no need(?: for)?"
    r"|(?:dont|do not|wont|no longer) (?:need|want|bother(?: with)?))"
    r"(?: (?:it|that|this|the|1|reminder|report|task|after all|any ?more|now|actually|then|please|pls|thanks))*"
)


def orders_upkeep(text: str) -> bool:
    return orders(text, f"{CANCELLING}|{PAUSING}|{RESUMING}")


def asks_to_see(text: str) -> bool:
    """ "Show me my weekly review" is about one that exists. "Show me a review every week" asks for one."""
    is_new = says(
        text, r"every|each|tomorrow|tonight|(?:at|in) \d+|on \w+days?|an? (?:\w+ )?(?:review|report|summary|recap)"
    )
    return orders(text, _LISTING) and not is_new and says(text, f"{TASK_NOUNS}|{ARRANGED}")


def corrects_the_last(request: Request) -> bool:
    if not (new_timing_in(request.text, request.today) or _is_an_afterthought(request)):
        return False
    mention = mentions.latest(request.turn)
    return bool(mention and mention.is_fresh and mention.table == "task" and len(mention.ids) == 1)


def _is_an_afterthought(request: Request) -> bool:
    """A bare time may also answer a question, or a reminder that has just come."""
    if is_enquiry(request.text) or not is_bare_timing(request.text, request.today):
        return False
    last = request.turn.previous()
    if last is None or last.kind != last.Kind.MESSAGE or last.need != Need.TASK or "awaits" in last.state:
        return False
    return not (is_enquiry(last.message) or asks_to_see(last.message) or orders_upkeep(last.message))


def just_withdrawn(request: Request) -> Task | None:
    """The task that the last turn made, if the message only calls it off. Nothing older is at stake then."""
    pieces = [" ".join(re.findall(r"\w+", normalise(each))) for each in pieces_of(request.text)]
    reasons = [each for each in pieces if not _WITHDRAWS.fullmatch(each)]
    if len(reasons) == len(pieces) or not all(map(is_a_remark, reasons)) or names_a_time(request):
        return None
    last, mention = request.turn.previous(), mentions.latest(request.turn)
    if not (last and mention and mention.is_fresh and mention.table == "task" and len(mention.ids) == 1):
        return None
    task = request.participant.tasks.filter(pk__in=mention.ids, created__gte=last.created).first()
    reason = " ".join(reasons)
    is_in_doubt = says(reason, r"keep|leave|for now|while|until|pause|memor\w+|note") or "awaits" in last.state
    return None if is_in_doubt or any(each != task for each in named_tasks(request, reason) or ()) else task


def names_a_time(request: Request) -> bool:
    return bool(read_when(request.text, request.today)[0])


def orders_a_delivery(request: Request) -> bool:
    """Whether it asks for something to be sent, with a repeat and a clock time, whatever story goes with that."""
    text = request.text
    is_labelled = says(text, _LABELS_A_REPORT) and not orders(text, CHANGING)
    if not (orders(text, _DELIVERING) or says(text, _WISHES_A_REPORT) or is_labelled or _ends_in_an_order(request)):
        return False
    asked = " ".join(each for each in pieces_of(text) if not re.match(r"(?i)(?:last|since)\b", each))
    when = read_request(text, request.today).when
    if when.weekdays:
        # A weekly report is of the week before it.
        asked = re.sub(r"(?i)\bthe (?:last|past) week\b", "", asked)
    # A condition makes it an alert.
    if says(set_apart(asked)[1], rf"{_OF_THE_PAST}|whenever|if(?! (?:you|possible|thats|i (?:could|had|got))\b)"):
        return False
    return bool(when.repeat and when.hours) and not orders_upkeep(text)


def _ends_in_an_order(request: Request) -> bool:
    """An order that follows its subject or its time has no "it" to lead back to them."""
    if not says(request.text, _DELIVERING):
        return False
    return any(orders(read_when(piece, request.today)[1], _DELIVERING) for piece in pieces_of(request.text))


def is_standing_order(request: Request) -> bool:
    """ "Every evening at nine, tell me how far I walked" ends in a question, and asks for no answer now."""
    text = request.text
    if orders_a_delivery(request):
        return True
    if not says(text, _TO_BE_TOLD) or not says(text, "every|each"):
        return False
    when, _ = read_when(text, request.today)
    return bool(when.repeat and when.has_time) and not says(text, _OF_THE_PAST)


def named_tasks(request: Request, words: str) -> list[Task] | None:
    """Those that the words single out by subject, time or kind. None if they say no more than "it"."""
    tasks = scheduling.tasks_of(request.participant)
    when, rest = read_when(words, request.today)
    if subject := terms(rest) - _NOT_THE_SUBJECT:
        tasks = best_matches(subject, tasks, lambda task: task.text)
    # "The summary" is not "the review", if there are both.
    if noun := re.search(r"summary|review|recap|digest|overview|analysis", rest.lower()):
        tasks = [task for task in tasks if noun[0] in task.text.lower()] or tasks
    timed = [task for task in tasks if _falls_on(task, when)]
    tasks = (timed or tasks) if subject else timed
    kinds = [
        kind
        for kind, said in (("reminder", r"reminders?"), ("report", r"reports?|reviews?|summary|recap"))
        if says(words, said)
    ]
    if len(kinds) == 1:
        of_kind = [task for task in tasks if task.kind in kinds]
        tasks = (of_kind or tasks) if subject else of_kind
    if not (subject or when or kinds):
        return None
    by_name = [task for task in tasks if task.is_unasked and says(words, f"{_UNASKED}|{re.escape(task.text)}")]
    own = [task for task in tasks if not task.is_unasked]
    if means_several(words) and not says(words, _UNASKED):
        return tasks
    if says(words, _UNASKED) or not own:
        return by_name or tasks
    # "The weekly report" is the one that they asked for, if they did ask for one.
    return own


def tasks_meant(request: Request, words: str) -> list[Task]:
    """Several are a doubt, unless `means_several`."""
    if (placed := tasks_by_place(request, words)) is not None:
        return placed
    named = named_tasks(request, words)
    tasks = scheduling.tasks_of(request.participant, with_done=True) if named is None else named
    mention = mentions.latest(request.turn, "task")
    spoken = [task for task in tasks if mention and task.pk in mention.ids]
    points_back = named is None or says(words, "that|this|those")
    if spoken and points_back and not re.search(EVERY_ONE, words.lower()):
        return spoken
    # A bare "it" is never something that the person did not ask for and has not just been shown.
    return own_tasks(request) if named is None else named


def own_tasks(request: Request) -> list[Task]:
    return [task for task in scheduling.tasks_of(request.participant) if not task.is_unasked]


def means_several(words: str) -> bool:
    return says(words, f"{EVERY_ONE}|reminders|tasks|reports|them|those")


def is_about_tasks(request: Request, words: str) -> bool:
    if says(words, f"{TASK_NOUNS}|remind"):
        return True
    named = None if tasks_by_place(request, words) else named_tasks(request, words)
    if named is not None:
        # "Forget about my sleep" is not about the sleep review that everybody has.
        return any(not task.is_unasked for task in named) and not says(
            words, r"goals?|targets?|memor\w+|i (?:said|told)"
        )
    mention = mentions.latest(request.turn)
    return bool(mention and mention.table == "task") and not says(words, r"everything|memor\w+|about me")


def _falls_on(task: Task, when: When) -> bool:
    schedule = task.schedule
    days = set(schedule.weekdays) or ({schedule.start.weekday()} if schedule.repeat == "once" else set())
    is_morning = {part in ("morning", "breakfast") for part in when.parts}
    return (
        all(
            any(
                (at.hour - hour.hour) % (24 if hour.is_sure else 12) == 0 and at.minute == hour.minute
                for at in schedule.times
            )
            for hour in when.hours
        )
        and when.weekdays <= days
        and when.repeat in (None, schedule.repeat)
        and (when.day is None or (schedule.repeat, schedule.start) == ("once", when.day))
        and is_morning <= {at.hour < 12 for at in schedule.times}
    )
