"""Has the model read each fixed prompt ahead of time. On a CPU that takes most of a minute, and is needed only once."""

import hashlib
import json
from datetime import timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from agents import chat, prompts
from agents.llm.client import default_client
from agents.models import Turn

_EMPTY_REPLY = {"type": "object", "properties": {}, "required": [], "additionalProperties": False}
# The others wait for an idle moment or their first use, so that a first start is not held up.
_MOST_USED = ("route", "plan")
_FOR_STUDIES = ("act", "converse", "rate")
_QUIET_FOR = timedelta(seconds=30)


def warm_up() -> None:
    for name in _MOST_USED:
        _read(name)


def warm_one_if_idle() -> None:
    """Reads one prompt that is not saved yet. The server does one thing at a time, so never while someone chats."""
    waiting = [
        name
        for name in ("triage", "cause", "restate", "gloss", "examine", *prompts.NAMES)
        if name not in _FOR_STUDIES and not _is_saved(name)
    ]
    in_use = Q(status__in=chat.OPEN) | Q(updated__gt=timezone.now() - _QUIET_FOR)
    if waiting and not Turn.objects.filter(in_use).exists():
        keep_warm(waiting[0])


def keep_warm(name: str) -> None:
    """Without `up`, the embedded server ends with each command, so a prompt is worth saving on its first use."""
    if settings.HALEWISE_LLM_EMBEDDED and not _is_saved(name):
        _read(name)


def _read(name: str) -> None:
    # A greeting stands in for the question, so that nobody's words are saved.
    default_client().complete(prompts.messages(name, "Hello"), schema=_EMPTY_REPLY)
    if settings.HALEWISE_LLM_EMBEDDED and not _is_saved(name):
        default_client().save_prompt(_file_name(name))


def _file_name(name: str) -> str:
    return f"{name}-{hashlib.sha256(json.dumps(prompts.messages(name, '')).encode()).hexdigest()[:12]}"


def _is_saved(name: str) -> bool:
    return any(settings.HALEWISE_PROMPT_CACHE.glob(f"*/{_file_name(name)}"))
