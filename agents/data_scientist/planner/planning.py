"""The planner's flow."""

import re
from datetime import timedelta

from agents import prompts
from agents.data_scientist.plan import Plan
from agents.data_scientist.planner import spelling
from agents.data_scientist.planner.asides import Parted, set_apart
from agents.data_scientist.planner.assembly import assemble
from agents.data_scientist.planner.choices import DECLINES, SOMETHING_ELSE, choices_for
from agents.data_scientist.planner.gloss import explain_unknown_words, refuse_illness
from agents.data_scientist.planner.own_names import own_words
from agents.data_scientist.planner.pieces import Piece, cut, read_piece
from agents.data_scientist.planner.reading import read
from agents.data_scientist.planner.refusals import NotAboutFigures, Untracked
from agents.data_scientist.planner.restating import clause_like, fault_in, in_words_of, is_plain, restate
from agents.data_scientist.planner.rewordings import reworded
from agents.data_scientist.planner.scan import Scan, scan_question
from agents.data_scientist.rows import Records
from agents.language.period_phrases import Clock
from agents.language.text import Inexpressible, normalise
from agents.steps import Recorder

NOT_ABOUT_DATA = "I couldn’t find a figure in your wearable data that answers that."
_CONTINUES = (
    r"^\W*(?:(?:ok|okay|thanks|cool|nice|great|hmm|oh|so|right|well|yeah|lol|haha)\W+)*"
    r"(?:and|(?:what|how) about|(?:do )?(?:the )?same|now|also|just|only|but|what if"
    r"|(?:make|change|stretch|extend|widen|narrow|cut) (?:that|it)|try)\b"
    r"|\b(?:too|as well|instead)(?:\W+please)?\W*$"
)
_AN_AMOUNT = r"how (?:many|much|long|often)(?! (?:km|kms|kilomet\w+|miles)\b)"
_SOUTHERN_ZONES = re.compile(r"Australia/|Antarctica/|Argentina/|Auckland|Johannesburg|Sao_Paulo|Santiago|Montevideo")


def scan_for(question: str, records: Records, last_plan: Plan | None) -> Scan:
    plain = _corrected(question, records)
    plain = _with_span_of(last_plan, plain) if last_plan else plain
    return scan_question(plain, _clock(records, last_plan), records.activities, records)


def _with_span_of(last_plan: Plan, plain: str) -> str:
    """After a question on the last ten days, "make that 40 days" and "the past 15" are as many days back."""
    if not last_plan.selection.period.label.startswith("in the last") or not re.search(_CONTINUES, plain):
        return plain
    plain = re.sub(r"\b(last|past) (\d+)(?=\W*$)", r"\1 \2 days", plain)
    return re.sub(
        r"\b(that|it|to|about|and|now|try|for) (\d+ (?:days|nights|weeks|months))\b(?! ago)", r"\1 the last \2", plain
    )


def parts_of(message: str, records: Records) -> Parted:
    return set_apart(_corrected(message, records), records)


def _corrected(text: str, records: Records) -> str:
    return reworded(_spelt(text, records))


def _spelt(text: str, records: Records) -> str:
    return spelling.correct(normalise(text), records.activities, own_words(records))


def plan_message(
    message: str, records: Records, last_plan: Plan | None, recorder: Recorder, is_routed: bool = False
) -> list[Plan]:
    """Like `plan_question`, but what code cannot read word for word is first put plainly by the model."""
    parted = parts_of(message, records)
    is_roundabout, refusal = _is_roundabout(message, parted, records, last_plan), None
    if is_roundabout and not is_routed:
        # No router has heard it, so a word that may name an illness must not be cut away unseen.
        try:
            message = _explained(message, parted, records, recorder)
            is_roundabout = _is_roundabout(message, parts_of(message, records), records, last_plan)
        except Untracked as reason:
            refusal = reason
    if is_roundabout and (restated := _restated(message, records, recorder)):
        refuse_illness(parted.remarks)
        try:
            return plan_question(restated, records, None, recorder, is_routed)
        except (Untracked, NotAboutFigures):
            raise
        except Inexpressible as reason:
            recorder.note("restatement_unused", {"text": restated}, {"reason": str(reason)})
    if refusal:
        raise refusal
    return plan_question(message, records, last_plan, recorder, is_routed)


def _is_roundabout(message: str, parted: Parted, records: Records, last_plan: Plan | None) -> bool:
    plain = _corrected(message, records)
    is_one_clause = len(cut(plain)) == 1
    try:
        scan = scan_question(parted.question, _clock(records, last_plan), records.activities, records)
    except Inexpressible:
        # In a longer message, what no plan can express may be only a part of the story.
        return not is_one_clause
    if last_plan and _is_follow_up(scan, last_plan):
        return False
    stands_alone = len(cut(parted.question)) == 1 and parted.question.rstrip("?.! ") in plain
    stands_alone = stands_alone and not any(each.has_subject for each in parted.remarks)
    is_a_list = parted.question == plain and not re.search(r"[.!?] |\b(?:i|im|ive|my)\b", plain)
    return not (is_plain(scan) and (is_one_clause or stands_alone or is_a_list or parted.is_a_claim))


def _explained(message: str, parted: Parted, records: Records, recorder: Recorder) -> str:
    scan = scan_for(parted.question, records, None)
    return _with_words_explained(scan, records, recorder, parted.remarks) if scan.unknown_words() else message


def _with_words_explained(
    scan: Scan, records: Records, recorder: Recorder, remarks: list[Piece], *, may_follow_up: bool = False
) -> str:
    explained = explain_unknown_words(scan, recorder, remarks)
    left = read_piece(explained, "", records)
    # Once the only word for what is counted has been struck out, no other measure may stand in for it.
    if scan.unknown_words() and left.says(_AN_AMOUNT) and not (left.has_subject or left.quantities or may_follow_up):
        raise Untracked(NOT_ABOUT_DATA)
    return explained


def _restated(message: str, records: Records, recorder: Recorder) -> str:
    """Empty if the model's words cannot be trusted."""
    spelt = _spelt(message, records)
    plain = reworded(spelt)
    # Code mends a slip better than the model, which reads a story better as it was written.
    written = restate(message if len(cut(plain)) > 1 else spelt, recorder)
    restated = in_words_of(plain, _corrected(written, records), records)
    if fault := fault_in(restated, plain, records):
        recorder.note("restatement_unused", {"text": restated}, {"reason": fault})
        return clause_like(restated, plain, records)
    return restated


def plan_question(
    question: str, records: Records, last_plan: Plan | None, recorder: Recorder, is_routed: bool = False
) -> list[Plan]:
    """Raises `Inexpressible` rather than plan a different question.

    `is_routed` says that the model has already taken it for a question on data, and need not be asked that again.
    """
    parted, clock = parts_of(question, records), _clock(records, last_plan)
    asked = _with_span_of(last_plan, parted.question) if last_plan else parted.question
    scan = scan_question(asked, clock, records.activities, records)
    if scan.unknown_words() or parted.remarks:
        explained = _with_words_explained(scan, records, recorder, parted.remarks, may_follow_up=last_plan is not None)
        scan = scan_question(explained, clock, records.activities, records)
    earlier = last_plan if last_plan and _is_follow_up(scan, last_plan) else None
    reading = read(scan, records, earlier)
    choices = choices_for(reading, records, earlier, is_a_claim=parted.is_a_claim)
    shown = f"Follow-up: {scan.text.whole}" if earlier else scan.text.whole
    if is_routed and choices.is_settled:
        decision = {"ask": choices.asks[0]}
    else:
        decision = recorder.decide("plan", prompts.messages("plan", shown), choices.schema())
    if decision["ask"] in DECLINES or decision.get("of") == SOMETHING_ELSE:
        raise NotAboutFigures(NOT_ABOUT_DATA, decision["ask"])
    measure = choices.measures[decision.get("of") or next(iter(choices.measures))]
    return assemble(reading, decision["ask"], measure, records, earlier)


def _clock(records: Records, last_plan: Plan | None) -> Clock:
    earlier = None
    if last_plan:
        sides = [
            last_plan.selection,
            *([last_plan.other] if last_plan.other and last_plan.analysis == "compare" else []),
        ]
        earlier = min((side.period for side in sides), key=lambda period: period.end)
    is_old = records.extent is not None and records.today - records.extent[1] > timedelta(days=365)
    return Clock(
        records.today,
        earlier=earlier,
        horizon=records.extent[1] if records.extent and is_old else None,
        southern=bool(_SOUTHERN_ZONES.search(records.participant.timezone)),
    )


def _is_follow_up(scan: Scan, last_plan: Plan) -> bool:
    """Whether the question leans on the one before it."""
    stands_alone = scan.says(r"(?:how|what)s? (?:\w+ ){0,3}(?:i|my)|(?:did|do|am|have) i|(?:is|was) my")
    if re.search(_CONTINUES, scan.text.whole) and (
        scan.says(r"(?:what|how) about") or not (stands_alone and scan.periods)
    ):
        return True
    if scan.names or scan.activities:
        is_of_one_workout = last_plan.selection.measure.of_workouts and last_plan.selection.pick
        if is_of_one_workout and not (scan.activities or scan.periods) and all(name.field for name in scan.names):
            return True
        if not scan.periods and scan.says(r"what was the (?:heaviest|lightest)") and not scan.says("ever|my"):
            return True
        return scan.says(
            r"then|(?:was|is|were|are|do|does) (?:that|it|they|those)(?! (?:true|possible|normal|week|month))"
            r"|that (?:day|week|month|period|time)|those (?:days|nights)|instead|same (?:period|time)"
        )
    return not scan.says(
        r"everything|overview|summary|(?:am|did|have) i (?:been )?do(?:ing)?|my (?:day|week|month|health|stats)|active"
    )
