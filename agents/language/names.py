"""Finds the metrics, workout fields and activities that a text names."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from agents.language.text import Text, normalise
from ingestion.activities import ACTIVITIES
from ingestion.metrics import METRICS


@dataclass(frozen=True)
class Name:
    start: int
    end: int
    # The daily metrics that the words can mean, likeliest first.
    metrics: tuple[str, ...]
    # What they mean when said of a workout.
    field: str = ""


@dataclass(frozen=True)
class ActivityName:
    start: int
    end: int
    # Empty for any workout.
    activity: str


_HEART = r"(?:heart ?rates?|hr|pulse|heart ?beat|bpm)"
_IN_STAGE = r"(?: sleep(?:ing)?)?"
# Words, daily metrics, workout field. The first to match takes the words, so longer phrases come first.
_EVERYDAY = (
    (r"rmssd(?: hrv)?|hrv rmssd", "hrv_rmssd", ""),
    (r"sdnn(?: hrv)?|hrv sdnn", "hrv_sdnn", ""),
    (r"(?:heart(?: ?rate)?|hr) variability|hrv", "hrv_rmssd hrv_sdnn", ""),
    (
        rf"rest(?:ing)? (?:{_HEART}|heart|rate)|rhr"
        rf"|{_HEART} (?:(?:at|in|of|on) (?:rest|repose)|(?:when|while|in) resting)",
        "resting_heart_rate",
        "",
    ),
    (r"fat ?burn(?:ing)?(?: active)?(?: zone)?(?: minutes)?(?! calories)", "fat_burn_zone_minutes", ""),
    (r"cardio (?:active )?zone(?: minutes)?", "cardio_zone_minutes", ""),
    (r"peak (?:active )?zone(?: minutes)?", "peak_zone_minutes", ""),
    (r"(?:active )?zone (?:minutes|mins?|time)|active zones?|azms?", "active_zone_minutes", "active_zone_minutes"),
    (r"very active(?: minutes| mins)?", "very_active_minutes", ""),
    (r"(?:fairly|moderately) active(?: minutes| mins)?", "fairly_active_minutes", ""),
    (r"light(?:ly)? activ(?:e|ity)(?: minutes| mins)?", "lightly_active_minutes", ""),
    (
        r"active (?:minutes|mins|time)",
        "active_zone_minutes exercise_minutes very_active_minutes",
        "active_zone_minutes",
    ),
    (r"sedentary|sitting(?! at\b)|(?<=i )sit|sat(?= (?:around|down|still))|inactive", "sedentary_minutes", ""),
    (r"sleep (?:quality )?scores?", "sleep_score", ""),
    (r"sleep quality|quality of (?:my )?sleep", "sleep_score sleep_efficiency", ""),
    (r"(?:sleep )?efficiency", "sleep_efficiency", ""),
    (
        r"bed ?times?|(?:go|goes|going|went|gone|get|got|getting|head|headed) (?:to )?(?:bed|to sleep)"
        r"|(?:fall|fell|falling) asleep"
        r"|(?:stay|stayed|staying) up|hit(?:ting)? the (?:hay|sack)|in bed(?= (?:by|before|after))",
        "bed_time",
        "",
    ),
    (r"(?:time )?in bed", "time_in_bed_minutes", ""),
    (r"(?:wake|woke|woken|waking)(?: ?up)?(?: times?)?|(?:get|got|getting) (?:up(?! to)|out of bed)", "wake_time", ""),
    (rf"(?:deep|slow wave){_IN_STAGE}", "deep_sleep_minutes", ""),
    (rf"rem{_IN_STAGE}", "rem_sleep_minutes", ""),
    (rf"light{_IN_STAGE}|core sleep", "light_sleep_minutes", ""),
    (r"awake(?: (?:at|in the|during the) night| during (?:my )?sleep)?|wakefulness", "awake_minutes", ""),
    (r"(?:blood )?oxygen(?: saturation| levels?)?|spo ?2|o ?2(?: sat)?", "spo2", ""),
    (r"(?:respiratory|respiration|breathing|breath|resp) rate|breathing", "respiratory_rate", ""),
    (r"(?:(?:blood )?glucose|(?:blood |(?<=my ))sugars?)(?: levels?)?", "glucose", ""),
    (r"diastolic(?: blood pressure| pressure| bp)?", "blood_pressure_diastolic", ""),
    (r"systolic(?: blood pressure| pressure| bp)?|blood pressure|bp", "blood_pressure_systolic", ""),
    (r"stress(?: management)?(?: scores?| levels?)?", "stress_management_score", ""),
    (r"vo ?2(?: ?max)?|cardio fitness", "vo2_max", ""),
    (r"body fat(?: percent(?:age)?)?", "body_fat", ""),
    (r"(?:body|skin) temp(?:erature)?|(?<=my )temp(?:erature)?", "body_temperature", ""),
    (
        r"(?:body )?weight(?! (?:training|lifting|sessions?))|weigh(?:ed|ing|s)?(?: ins?)?"
        r"|heavie(?:st|r)|lighte(?:st|r)(?! sleep)|how heavy|(?<=the )scales?(?= (?:say|said|show|read))",
        "weight",
        "",
    ),
    (
        r"(?:calories|cals) (?:\w+ ){0,2}(?:eat|ate|eaten|consumed?)|calori[ec] intake"
        r"|(?:dietary|food) energy|energy eaten",
        "dietary_energy",
        "",
    ),
    (r"active (?:calories?|cals?|energy|kcals?)(?: burn(?:ed|t)?)?", "active_energy", "energy"),
    (r"(?:basal|resting) (?:calories?|energy)(?: burn(?:ed|t)?)?|bmr", "basal_energy", ""),
    (
        r"(?:calories?|caloric|cals?|energy(?= burn| expend))(?: burn(?:ed|t)?| expenditure)?|burn(?:s|ed|t|ing)?",
        "total_energy active_energy",
        "energy",
    ),
    (r"water(?: (?:\w+ ){0,2}(?:drink|drank|drunk|drinking|intake))?|hydration", "water", ""),
    (r"readiness(?: scores?)?", "readiness_score", ""),
    (r"(?:floors?|flights(?: of stairs)?|stairs)(?: (?:\w+ ){0,2}climb(?:ed)?)?", "floors", ""),
    (r"elevation(?: gain(?:ed)?)?|ascent|climb(?:ed|ing)?|vert(?:ical)?", "", "elevation_gain"),
    (_HEART, "heart_rate", "average_heart_rate"),
    (r"steps?(?: counts?)?", "steps", "steps"),
    (r"distances?|how far|mileage|ground|f[au]rthest|f[au]rther", "distance", "distance"),
    (r"pace", "", "pace"),
    (r"speed|how (?:fast|quick)|fast(?:est|er)|slow(?:est|er)|quick(?:est|er)", "", "speed"),
    (r"sleep(?:s|ing)?|slept|asleep|shut ?eye|z{2,}s?", "sleep_minutes", ""),
)
_VERBS = {
    "run": r"runs?|running|ran|jog(?:s|ged|ging)?",
    "bike": r"(?:outdoor )?(?:bik(?:e|es|ed|ing)|cycl(?:e|ed|ing))(?: rides?)?|rid(?:e|es|den|ing)|rode",
    "walk": r"walk(?:s|ed|ing)?",
    "swim": r"swim(?:s|ming)?|swam|swum",
    "hike": r"hik(?:e|es|ed|ing)",
    "strength": r"(?:weight ?)?lift(?:s|ed|ing)?(?: weights)?|weights|gym|(?:strength|weight)(?: training)?",
    "row": r"(?<!in a )(?:rowed|rowing|rower)",
    "treadmill": r"(?:(?:run|ran|running|walk|walked) on (?:the |a )?)?treadmill(?: runs?| running)?",
    "aerobic": r"aerobics?",
}
# "Cycling distance" and "exercise time" are read as a field of those workouts.
_SAID_OF_WORKOUTS = ("cycling_distance", "swimming_distance", "exercise_minutes")
_SESSION = r"(?:work ?outs?|sessions?|trainings?|exercises?|activit(?:y|ies)|class(?:es)?)"
_ANY_WORKOUT = r"work(?:ed|ing)? ?outs?|exercis(?:e|es|ed|ing)|train(?:ed|ings?)?|sessions?|activities"


@cache
def _name_table() -> tuple[tuple[str, tuple[str, ...], str], ...]:
    """Everyday wordings, with the registry's own name for every metric that they do not cover."""
    everyday = [
        (words, tuple(key for key in keys.split() if key in METRICS), field) for words, keys, field in _EVERYDAY
    ]
    covered = {key for _, keys, _ in everyday for key in keys[:1]}
    registered = [
        (re.escape(normalise(metric.name)).replace(r"\ ", " "), (key,), "")
        for key, metric in METRICS.items()
        if key not in (*covered, *_SAID_OF_WORKOUTS) and not key.endswith("_percent")
    ]
    return (*sorted(registered, key=lambda row: -len(row[0])), *everyday)


def find_names(text: Text) -> list[Name]:
    found = [Name(*match.span(), keys, field) for words, keys, field in _name_table() for match in text.take(words)]
    if any(name.metrics in (("active_energy",), ("basal_energy",)) for name in found):
        # In "how many active calories did I burn", the verb names nothing more.
        found = [name for name in found if not text.whole[name.start : name.end].startswith("burn")]
    return sorted(found, key=lambda name: name.start)


@lru_cache(maxsize=512)
def activity_words(key: str) -> str:
    spellings = (ACTIVITIES[key].name, key) if key in ACTIVITIES else (key,)
    return _VERBS.get(key) or "|".join(re.escape(normalise(word)).replace(r"\ ", " ") + "s?" for word in spellings)


@lru_cache(maxsize=128)
def _activity_table(own: frozenset[str]) -> tuple[tuple[str, str], ...]:
    keys = dict.fromkeys([*sorted(own - set(ACTIVITIES), key=len, reverse=True), "treadmill", *ACTIVITIES])
    named = (key for key in keys if normalise(key) not in ("", "other", "workout"))
    return tuple((key, rf"(?:{activity_words(key)})(?: {_SESSION})?") for key in named)


def find_activities(text: Text, own: frozenset[str] = frozenset()) -> list[ActivityName]:
    """`own` are the activities in the person's data, which may be ones that the registry lacks."""
    found = [
        ActivityName(*match.span(), key) for key, words in _activity_table(frozenset(own)) for match in text.take(words)
    ]
    found += [ActivityName(*match.span(), "") for match in text.take(rf"(?:{_ANY_WORKOUT})(?: {_SESSION})?")]
    return sorted(found, key=lambda name: name.start)
