"""A baseline's last step: the model words the reply from the notes, and each sentence is held to their proof."""

import re
from dataclasses import dataclass, field, replace
from textwrap import shorten

from agents import prompts
from agents.expert.person import profile_of
from agents.library.words import terms
from agents.llm.errors import ReplyCutOff
from agents.memory.context import conversation_so_far, earlier_turns
from agents.memory.recall import remembered
from agents.memory.statements import said_in_passing
from agents.models import Evidence, Turn
from agents.orchestrator import reflection
from agents.orchestrator.baseline_notes import Note, Notes
from agents.orchestrator.baseline_verdicts import Verdicts
from agents.reply import is_quoted, sentences
from agents.safety.limits import objection
from agents.team import Need, Request

MOST_NOTE_CHARACTERS = 1400
MOST_HISTORY_CHARACTERS = 600
MOST_PERSON_CHARACTERS = 400
_EARLIER_MESSAGES = 10
_WITHHELD = "The rest of this answer is not shown, because it did not pass the checks."
_WRONG_VERDICT = "it puts a lab result on the wrong side of its range"
_SOURCES = "This draws on what I looked up."
_FEWEST_SHARED_TERMS = 3
_NAME_WITH_A_DIGIT = re.compile(r"\b(?:hba1c|a1c|b6|b12|d3|t[34]|spo2|vo2|omega.[36]|type [12]|covid.19)\b", re.I)
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_ASIDE = re.compile(r", (?:indicating|suggesting|meaning|reflecting|which (?:means|indicates|suggests|reflects))\b")
# What stands around the name in "I have arthritis in my knee".
_TOLD = re.compile(r"^I (?:have|am) | in my .*|\.$", re.IGNORECASE)
_LEANS_BACK = re.compile(r"(?:that|this|these|those|it|they|so|then|do|doing|otherwise|if so)\b", re.IGNORECASE)


def write_from(notes: Notes, request: Request) -> Turn.Outcome:
    request.recorder.update(activity="Writing the answer", need=Need.CHAT, state={})
    history = conversation_so_far(request.turn, MOST_HISTORY_CHARACTERS)
    known = _known_of(request)
    about = shorten("; ".join(known), MOST_PERSON_CHARACTERS, placeholder="…") or "unknown"
    lines = [history, f"About: {about}", f"Notes: {_shortened(notes.kept)}", f"Question: {request.text}"]
    messages = prompts.messages("converse", "\n".join(filter(None, lines)))
    writer = _Writer(notes, request, known, Verdicts.for_reply_to(request))
    try:
        for sentence in sentences(request.recorder.stream("converse", messages, max_tokens=160)):
            if not writer.put(sentence):
                break
    except ReplyCutOff as error:
        request.recorder.note("withhold", {}, {"reason": str(error)})
    writer.finish()
    return reflection.review(request, Turn.Outcome.ANSWERED)


def _known_of(request: Request) -> list[str]:
    """What the team's specialists know too: the profile, the memories, and what they said of themselves."""
    person = profile_of(request.participant, request.today)
    earlier = earlier_turns(request.turn).filter(kind=Turn.Kind.MESSAGE)[:_EARLIER_MESSAGES]
    said = [text for turn in earlier for text in said_in_passing(turn.message)]
    known = [person.sex, f"age {person.age}" * bool(person.age), *person.conditions, *person.medicines]
    known += [*said, *remembered(request.participant)]
    return [*filter(None, dict.fromkeys(known))]


def _shortened(notes: list[Note]) -> str:
    """Every note's first sentence, then every second one, and so on while there is room."""
    places = sorted((depth, number) for number, note in enumerate(notes) for depth in range(len(note.sentences)))
    room, kept = MOST_NOTE_CHARACTERS, []
    for depth, number in places:
        room -= len(notes[number].sentences[depth]) + 1
        if room < 0:
            break
        kept.append((number, depth))
    return " ".join(notes[number].sentences[depth] for number, depth in sorted(kept)) or "none"


@dataclass
class _Writer:
    notes: Notes
    request: Request
    known: list[str]
    verdicts: Verdicts
    proofs: list[Evidence] = field(default_factory=list)
    has_withheld: bool = False

    def put(self, sentence: str) -> bool:
        """False if nothing more may follow: the rest could carry on from a prescription or a diagnosis."""
        if sentence in self.request.turn.reply or (self.has_withheld and _LEANS_BACK.match(sentence)):
            return True
        if self.verdicts.is_wrong(sentence):
            self.request.recorder.note("withhold", {"lines": [sentence]}, {"reason": _WRONG_VERDICT})
            self._say_its_note(sentence)
            self.has_withheld = True
            # What follows would reassure or alarm on the same mistake.
            return False
        self.has_withheld = not (self._say(sentence) or self._say_its_note(sentence) or self._say_its_start(sentence))
        if self.has_withheld:
            # The reply refuses it in its turn, which records the reason.
            self.request.reply.say([sentence])
        return not (self.has_withheld and objection(self._without_known(sentence)))

    def finish(self) -> None:
        turn, reply = self.request.turn, self.request.reply
        said = set(terms(turn.reply))
        drawn_on = (note for note in self.notes.kept if len(said & set(terms(note.text))) >= _FEWEST_SHARED_TERMS)
        sources = [each for note in drawn_on for each in note.sources if each.citation() not in turn.citations]
        if self.has_withheld:
            reply.say([_WITHHELD])
        if sources:
            Note((_SOURCES,), None, tuple(dict.fromkeys(sources))).say_through(reply)
        # Evidence gives the turn its value, so only what the reply quotes is kept.
        turn.evidence.exclude(pk__in=[each.pk for each in self.proofs]).delete()

    def _say(self, sentence: str) -> bool:
        notes = self.notes
        if sources := tuple(each for each in dict.fromkeys(notes.sources) if is_quoted(sentence, [each])):
            return self._publish(Note((sentence,), None, sources))
        plain = self._without_known(sentence)
        if notes.would_pass(_NAME_WITH_A_DIGIT.sub("marker", plain)) and not objection(plain):
            return self._publish(Note((sentence,), None, ()))
        proof = next((each for each in self.request.turn.evidence.all() if notes.would_pass(sentence, each)), None)
        return proof is not None and self._publish(Note((sentence,), proof, ()))

    def _say_its_note(self, sentence: str) -> bool:
        """Where a note's figures are in words that the verifier cannot follow, the note's own words stand in."""
        numbers, words = _numbers(sentence), {each for each in terms(sentence) if each[:1].isalpha()}
        for note in self.notes.kept if numbers else ():
            if numbers <= _numbers(note.text) and words & set(terms(note.text)):
                # A result's sentences belong together, where a passage's stand alone.
                wanted = (each for each in note.sentences if note.evidence or numbers & _numbers(each))
                unsaid = tuple(each for each in wanted if each not in self.request.turn.reply)
                return not unsaid or self._publish(replace(note, lines=unsaid))
        return False

    def _say_its_start(self, sentence: str) -> bool:
        """A verdict such as "This is high" need not fall with a figure in the aside that follows it."""
        start, *aside = _ASIDE.split(sentence, maxsplit=1)
        return bool(aside) and not objection(sentence) and self._say(f"{start}.")

    def _without_known(self, sentence: str) -> str:
        """To repeat a condition that the person has told of is no diagnosis."""
        for each in self.known:
            name = _TOLD.sub("", each)
            sentence = re.sub(rf"\b(you (?:have|are)) {re.escape(name)}\b", r"\1 this", sentence, flags=re.IGNORECASE)
        return sentence

    def _publish(self, note: Note) -> bool:
        note.say_through(self.request.reply)
        self.proofs += filter(None, [note.evidence])
        return True


def _numbers(text: str) -> set[str]:
    return {each.replace(",", "") for each in _NUMBER.findall(_NAME_WITH_A_DIGIT.sub(" ", text))}
