"""What an arm fixes, and which one holds for a person at this moment."""

from functools import lru_cache
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from agents import prompts
from agents.operating.setup import DEFAULT, read_setup
from agents.prompts import history
from agents.prompts.parsing import parse
from participants.features import Assignment, Feature
from participants.models import Participant
from studies.design.models import Arm
from studies.enrolment.models import Enrolment, Period

# The safety check is never pinned: a mend to it must reach everyone, in a study or not.
PINNED = tuple(name for name in prompts.NAMES if name not in ("triage", "cause"))
# Check-ins only collect answers, so a control arm can keep them.
_NEED_AN_AGENT = frozenset(Feature.values) - {Feature.CHECK_INS.value}


def assignment(participant: Participant) -> Assignment | None:
    """One indexed query. It is asked on every turn and sync, and never cached, so a withdrawal holds at once."""
    now = timezone.now()
    begun = Period.objects.filter(
        Q(enrolment__ends=None) | Q(enrolment__ends__gt=now),
        enrolment__participant=participant.pk,
        enrolment__status=Enrolment.Status.ENROLLED,
        begins__lte=now,
    )
    period = begun.order_by("-begins").values_list("arm", "ends").first()
    if period is None:
        return None
    arm, ends = period
    return _fixed_by(arm, is_washout=ends is not None and ends <= now)


@lru_cache(maxsize=128)
def _fixed_by(arm_id: UUID, is_washout: bool) -> Assignment:
    """An arm that has people in it is locked, so it can be remembered."""
    arm = Arm.objects.get(pk=arm_id)
    if is_washout or arm.system == Arm.System.NONE:
        return Assignment(switched_off=_NEED_AN_AGENT | frozenset(arm.switched_off))
    return Assignment(arm.system, arm.model, arm.prompts, frozenset(arm.switched_off))


def features_on(arm: Arm) -> list[Feature]:
    off = {*arm.switched_off, *(_NEED_AN_AGENT if arm.system == Arm.System.NONE else ())}
    return [feature for feature in Feature if feature not in off]


def model_names() -> list[str]:
    return [DEFAULT, *read_setup().models]


def current_prompts() -> dict[str, str]:
    return {name: prompts.current(name).text for name in PINNED}


def prompt_versions(name: str, pinned: str = "") -> dict[str, tuple[str, str]]:
    """The label and text of each version that can be pinned. The first is the one to offer."""
    known = [(parse(name, pinned).version, "pinned now", pinned)] if pinned else []
    for label, prompt in (("in use", prompts.current(name)), ("as shipped", prompts.original(name))):
        known.append((prompt.version, label, prompt.text))
    known += [(each.version, f"saved {each.saved:%Y-%m-%d}", each.text) for each in history.versions(name)]
    versions: dict[str, tuple[str, str]] = {}
    for version, label, text in known:
        versions.setdefault(version, (f"{version}, {label}", text))
    return versions
