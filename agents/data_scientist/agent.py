"""The data scientist's part of a turn: plan, compute, store the evidence, speak."""

import time

from agents.data_scientist.analyses import run_plan
from agents.data_scientist.finding import Finding
from agents.data_scientist.plan import Plan
from agents.data_scientist.planner.planning import plan_message
from agents.data_scientist.remark import add_remark, deserves_remark
from agents.data_scientist.rows import Records
from agents.language.text import Inexpressible
from agents.models import Evidence, Turn
from agents.steps import Recorder
from agents.team import Need, Request, Specialist

NAME = "data_scientist"
MOST_MODEL_CALLS = 2
_WHAT_I_CAN_DO = "I can give totals, averages and extremes, count days, compare periods, and look for trends and links."
UNPROVEN = "I worked out an answer but could not prove every figure in it, so I am not showing it."


def answer(request: Request) -> Turn.Outcome:
    """Raises `Inexpressible`, before saying anything, if no plan fits."""
    recorder, reply = request.recorder, request.reply
    records = Records(request.participant, request.today)
    plans = plan_message(request.text, records, last_plan(request.turn), recorder, request.is_routed)
    recorder.update(activity="Working it out from your data")
    results = []
    for plan in plans:
        finding, evidence = _compute(plan, records, recorder)
        results.append((finding, evidence))
        if not reply.say_or_discard(finding.answer, evidence):
            reply.say([UNPROVEN])
            return Turn.Outcome.DECLINED
        reply.say(finding.basis, evidence)
    finding, evidence = results[0]
    if len(results) == 1 and deserves_remark(finding) and recorder.calls < MOST_MODEL_CALLS:
        recorder.update(activity="Summing up")
        add_remark(finding, evidence, recorder, reply)
    return Turn.Outcome.ANSWERED if any(each.main for each, _ in results) else Turn.Outcome.NO_DATA


def decline(request: Request, reason: Inexpressible) -> Turn.Outcome:
    request.recorder.note("decline", {}, {"reason": str(reason)})
    if not request.reply.say([str(reason)]):
        request.reply.say(["I can’t work that out from your data."])
    request.reply.say([_WHAT_I_CAN_DO])
    return Turn.Outcome.DECLINED


def last_plan(turn: Turn) -> Plan | None:
    """The first plan of the newest turn that has one, this turn included."""
    planned = Evidence.objects.filter(
        turn__conversation=turn.conversation, turn__created__lte=turn.created, origin=Evidence.Origin.PLAN
    )
    newest = planned.order_by("-turn__created", "created").first()
    return Plan.model_validate(newest.plan) if newest else None


def _compute(plan: Plan, records: Records, recorder: Recorder) -> tuple[Finding, Evidence]:
    started = time.monotonic()
    finding = run_plan(plan, records)
    return finding, store(finding, recorder, time.monotonic() - started)


def store(finding: Finding, recorder: Recorder, seconds: float = 0) -> Evidence:
    evidence = as_evidence(finding)
    evidence.turn = recorder.turn
    evidence.save()
    recorder.note("compute", evidence.plan, {"evidence": str(evidence.pk)}, seconds)
    return evidence


def as_evidence(finding: Finding) -> Evidence:
    main = finding.main
    # The evidence page leads with the first figures.
    figures = sorted(dict.fromkeys(finding.figures), key=lambda each: (not each.is_answer, each.role == "count"))
    evidence = Evidence(
        title=finding.title[:300],
        plan=finding.plan.model_dump(mode="json"),
        method=[list(pair) for pair in finding.method],
        rows={"columns": finding.columns, "rows": finding.table},
        figures=[figure.model_dump(mode="json") for figure in figures],
        value=main.value if main else None,
        unit={"days": "count", "workouts": "count"}.get(main.unit, main.unit) if main else "",
        chart=finding.chart.model_dump(mode="json") if finding.chart else None,
    )
    evidence.digest = evidence.compute_digest()
    return evidence


SPECIALIST = Specialist(NAME, (Need.DATA,), answer)
