"""Works out which of a person's results a message is about."""

import re
from dataclasses import dataclass, field

from rapidfuzz.distance import DamerauLevenshtein

from agents import prompts
from agents.data_scientist.planner.choices import choice_schema
from agents.data_scientist.planner.spelling import english
from agents.data_scientist.rows import Records
from agents.expert.labs import ANY_LAB, PANELS, STANDS_FOR, find_panels, find_tests, spoken
from agents.expert.levels import level_of
from agents.expert.readings import Reading
from agents.language.names import find_names
from agents.language.text import Text, normalise
from agents.library.entries import core
from agents.library.words import term_of
from agents.team import Request
from ingestion.metrics import METRICS

KEY_METRICS = ("resting_heart_rate", "blood_pressure_systolic", "blood_pressure_diastolic", "sleep_minutes", "steps",
               "bmi", "spo2", "respiratory_rate", "hrv_rmssd", "hrv_sdnn", "vo2_max", "glucose", "waist")  # fmt: skip
_GOES_WITH = {"weight": "bmi", "blood_pressure_systolic": "blood_pressure_diastolic"}
_BUILD = r"bmi|body mass index|(?:over|under) ?weight|obese"
_LACKING = {
    "bmi": "height and weight",
    "blood_pressure_systolic": "blood pressure readings",
    "hrv_rmssd": "heart rate variability data",
}
_LEANS_ON_LAST = r"it|its|that|this|these|those|they|them|mine|^(?:and|so|but|why|what about|how about)"


@dataclass
class Subjects:
    tests: list[str] = field(default_factory=list)
    metrics: list[str] = field(default_factory=list)
    # What was asked for and is not on record, in words.
    lacking: list[str] = field(default_factory=list)
    is_every_lab: bool = False

    def __bool__(self) -> bool:
        return bool(self.tests or self.metrics or self.lacking or self.is_every_lab)


def subjects_of(request: Request, histories: dict[str, list[Reading]], records: Records) -> Subjects:
    """By the names in the message, else by the last turn's, else by the model's choice."""
    if named := _named(request.text, histories, records) or _named(
        _as_own_tests(request.text, histories), histories, records
    ):
        return named
    last = request.turn.previous()
    earlier = request.state or (last.state if last and Text(normalise(request.text)).find(_LEANS_ON_LAST) else {})
    tests = [key for key in earlier.get("tests", ()) if key in histories]
    if found := Subjects(tests, list(earlier.get("metrics", ()))) or _named(
        earlier.get("title", ""), histories, records
    ):
        return found
    options = ["labs", "tracker", "both", *PANELS, "other"]
    request.recorder.update(activity="Finding the results you mean")
    shown = prompts.messages("subject", " ".join(request.text.split())[:400])
    choice = request.recorder.decide("subject", shown, choice_schema({"about": options}))["about"]
    found = Subjects(is_every_lab=choice == "labs" or (choice == "both" and bool(histories)))
    if choice in PANELS:
        _add_panel(found, choice, histories)
    if choice in ("tracker", "both"):
        found.metrics = [key for key in KEY_METRICS if _has(records, key)]
        found.lacking = [] if found else ["wearable data or lab results" if choice == "both" else "wearable data"]
    return found


def _as_own_tests(message: str, histories: dict[str, list[Reading]]) -> str:
    """Among the few tests that a person has had, a name can be known through more slips than among all."""
    own = sorted({word for each in histories.values() for word in re.findall(r"\w{5,}", normalise(each[-1].name))})

    def mended(match: re.Match[str]) -> str:
        word = match[0]
        if word in english() or term_of(word) in core().spread:
            return word
        slips = {name: DamerauLevenshtein.distance(word, name) for name in own if name[0] == word[0]}
        return min((name for name in slips if slips[name] <= len(name) // 4), key=slips.__getitem__, default=word)

    return re.sub(r"\w{5,}", mended, normalise(message))


def _named(message: str, histories: dict[str, list[Reading]], records: Records) -> Subjects:
    text, found = Text(normalise(message)), Subjects()
    is_of_labs = bool(text.find(ANY_LAB))
    # Tests that no table knows are found by the names that the person's own reports give them.
    own = {key: normalise(history[-1].name) for key, history in histories.items() if ":" in key}
    for key, name in sorted(own.items(), key=lambda pair: -len(pair[1])):
        if len(name) > 2 and text.drop(re.escape(name)):
            found.tests.append(key)
    for mention in find_tests(text):
        key, words = mention.key, text.whole[mention.start : mention.end]
        if key == "Glucose" and "glucose" in records.coverage and not is_of_labs:
            found.metrics.append("glucose")
        elif (
            key in STANDS_FOR
            and "total" not in words
            and (key not in histories or key in ("Total cholesterol", "Iron"))
        ):
            _add_panel(found, STANDS_FOR[key], histories, first=key)
        elif key == "Glucose":
            found.tests += [each for each in (key, "Fasting glucose") if each in histories]
        elif key in histories:
            found.tests.append(key)
        elif key == "Fasting glucose" and "Glucose" in histories:
            found.tests.append("Glucose")
        else:
            found.lacking.append(f"{spoken(key)} result")
    _add_metrics(found, text, records)
    for panel in find_panels(text) if not found else ():
        _add_panel(found, panel, histories)
    found.is_every_lab = is_of_labs and not (found.tests or found.lacking)
    found.tests = list(dict.fromkeys(found.tests))
    return found


def _add_panel(found: Subjects, panel: str, histories: dict[str, list[Reading]], first: str = "") -> None:
    tests = [key for key in (first, *PANELS[panel]) if key in histories]
    found.tests += tests
    found.lacking += [] if tests else [f"{panel} results"]


def _add_metrics(found: Subjects, text: Text, records: Records) -> None:
    named: list[tuple[str, ...]] = [("bmi",)] if text.drop(_BUILD) else []
    named += [name.metrics for name in find_names(text) if name.metrics]
    for keys in named:
        # The all-day mean has no range, so "is my heart rate normal?" is about the rate at rest.
        keys = ("resting_heart_rate", *keys) if keys == ("heart_rate",) else keys
        if key := next((each for each in keys if _has(records, each)), ""):
            found.metrics += [each for each in (key, _GOES_WITH.get(key, "")) if _has(records, each)]
        elif not found.tests:
            found.lacking.append(_LACKING.get(keys[0]) or f"{METRICS[keys[0]].name} data")
    found.metrics = list(dict.fromkeys(found.metrics))


def _has(records: Records, metric: str) -> bool:
    return level_of(records, metric) is not None
