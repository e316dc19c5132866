"""After the reply: keeps the lasting things that a person said of themselves in passing."""

from agents import prompts
from agents.data_scientist.planner.choices import choice_schema
from agents.memory import corrections, effects, keeping, mentions
from agents.memory.matching import terms
from agents.memory.medicines import mixup_in
from agents.memory.models import MOST_CHARACTERS, Memory
from agents.memory.statements import kind_of, said_in_passing
from agents.models import Turn
from agents.steps import Recorder

MOST_STATEMENTS = 3
_PASSING = "passing"


def update_memory(turn: Turn, recorder: Recorder) -> None:
    """Makes one model call if the message holds a new statement in the first person, and otherwise none."""
    if turn.kind == Turn.Kind.MESSAGE:
        mentions.note(recorder, keep_if_lasting(turn, recorder, said_in_passing(turn.message)))


def keep_if_lasting(turn: Turn, recorder: Recorder, said: list[str]) -> list[Memory]:
    participant = turn.conversation.participant
    known = {memory.text.lower() for memory in participant.memories.all()}
    statements = [
        text
        for text in said
        # A setting is applied only where the reply can say so.
        if terms(text) and len(text) <= MOST_CHARACTERS and text.lower() not in known and not effects.settings_in(text)
    ]
    numbered = {str(number): text for number, text in enumerate(statements[:MOST_STATEMENTS], 1)}
    if not numbered:
        return []
    shown = "\n".join(f"{number}. {text}" for number, text in numbered.items())
    schema = choice_schema({number: [_PASSING, *Memory.Kind.values] for number in numbered})
    kinds = recorder.decide("keep", prompts.messages("keep", shown), schema)
    kept: list[Memory] = []
    try:
        for number, stated in numbered.items():
            text = stated
            if kinds[number] != _PASSING:
                earlier = list(participant.memories.exclude(turn=turn))
                outdated = corrections.outdated_by(text, text, earlier)
                if (mixup := mixup_in(text, earlier)) and len(mixup.texts) == 1:
                    text, outdated = mixup.texts[0], mixup.holders
                kept.append(keeping.keep(participant, kind_of(text, kinds[number]), text, turn, outdated))
    except keeping.CannotKeep as reason:
        recorder.note("memory_failed", {}, {"reason": str(reason)})
    return kept
