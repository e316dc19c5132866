"""Which signs, alone or together, make an emergency. The signs' words are in languages/."""

from collections.abc import Set
from dataclasses import dataclass

KINDS = {
    "general": "Possible emergency",
    "heart": "Possible heart emergency",
    "stroke": "Possible stroke",
    "breathing": "Trouble breathing",
    "choking": "Choking",
    "anaphylaxis": "Possible severe allergic reaction",
    "overdose": "Possible overdose or poisoning",
    "suicide": "Risk of suicide or self-harm",
    "bleeding": "Serious bleeding",
    "collapse": "Collapse",
    "seizure": "Seizure",
    "low_sugar": "Dangerously low blood sugar",
}

# These complete a danger, and by themselves are no reason for a closer look.
ONLY_IN_COMPANY = frozenset(("all_of_us", "fumes", "feels_hot", "trunk_pain", "red_eye", "noisy_in", "off_feeds"))
ONLY_IN_COMPANY |= {"infection", "neck_hurts", "limbs_tingle", "foraged"}


@dataclass(frozen=True)
class Rule:
    kind: str
    # Groups joined by " + ". The rule needs one sign of every group.
    needs: str
    unless: str = ""
    # Otherwise it calls for medical advice on the same day.
    is_emergency: bool = True

    @property
    def groups(self) -> list[set[str]]:
        return [set(group.split()) for group in self.needs.split(" + ")]

    def met_by(self, signs: Set[str]) -> set[str]:
        """The signs that meet it, or none."""
        found = [group & signs for group in self.groups]
        return set().union(*found) if all(found) and signs.isdisjoint(self.unless.split()) else set()


# The first that is met decides, so the kinds whose first aid cannot wait come first.
RULES = (
    Rule("choking", "choking"),
    Rule("choking", "stuck + silent cannot_breathe blue"),
    Rule("collapse", "not_breathing"),
    Rule("overdose", "overdose poison"),
    Rule("overdose", "all_pills + at_once suicide despair farewell drowsy unresponsive"),
    Rule("overdose", "strong_drug + mistake"),
    Rule("overdose", "fumes + all_of_us + headache faint drowsy confused nausea"),
    Rule("overdose", "foraged + vomiting nausea trunk_pain confused"),
    Rule("anaphylaxis", "anaphylaxis throat_closing"),
    Rule("anaphylaxis", "hives allergen + swollen_face tight_throat cannot_breathe"),
    Rule("anaphylaxis", "hives allergen swollen_face + breathless fainted", unless="everyday"),
    Rule("anaphylaxis", "hives allergen swollen_face + changed_voice", unless="everyday"),
    Rule("anaphylaxis", "after_food sudden + changed_voice tight_throat + breathless"),
    Rule("anaphylaxis", "after_food + changed_voice + tight_throat", unless="everyday"),
    Rule("anaphylaxis", "after_food + swollen_face + tight_throat breathless faint vomiting"),
    Rule("anaphylaxis", "hives + faint vomiting swollen_face"),
    Rule("anaphylaxis", "swollen_face + tight_throat cannot_breathe sudden"),
    Rule("seizure", "seizure"),
    Rule("seizure", "jerking + foaming unresponsive down"),
    Rule("low_sugar", "glucose_very_low"),
    Rule("low_sugar", "glucose_low + confused drowsy unresponsive fainted lost_speech"),
    Rule("collapse", "unresponsive"),
    Rule("collapse", "down + still"),
    Rule("bleeding", "bleeding"),
    Rule("bleeding", "wound + soaked"),
    Rule("bleeding", "black_stool + faint cold_sweat breathless"),
    Rule("bleeding", "bloody_diarrhoea + fainted cold_sweat confused"),
    Rule("suicide", "suicide suicide_method"),
    Rule("suicide", "means + despair farewell leaving"),
    Rule("suicide", "farewell + despair leaving"),
    Rule("stroke", "stroke face_droop lost_speech one_side"),
    Rule("heart", "heart_attack chest_crushed tearing_pain spray_fails"),
    Rule("heart", "chest_pain", unless="everyday"),
    Rule("heart", "chest_pain + spreading cold_sweat fainted cannot_breathe doom pressure_very_high pulse_high"),
    Rule("heart", "chest_pain + breathless + sweat nausea vomiting faint sudden at_rest"),
    Rule("heart", "chest_pain + sweat + nausea vomiting faint"),
    Rule("heart", "chest_unease spreading + cold_sweat breathless", unless="everyday"),
    Rule("heart", "chest_unease + spreading cold_sweat"),
    Rule("heart", "spreading + sweat + nausea vomiting faint breathless"),
    Rule("heart", "racing_heart + fainted"),
    Rule("heart", "pulse_high pulse_low + fainted confused cannot_breathe"),
    Rule("heart", "pulse_high + faint breathless", unless="exercise"),
    Rule("heart", "pulse_very_high", unless="exercise"),
    Rule("heart", "pulse_very_low"),
    Rule("general", "weak_limb + accident head_blow"),
    Rule("general", "neck_hurts + limbs_tingle + accident head_blow"),
    Rule("stroke", "weak_limb weak_side", unless="everyday exercise"),
    Rule("stroke", "numb_limb + sudden confused unsteady", unless="everyday"),
    Rule("stroke", "lost_sight + sudden headache numb_limb"),
    Rule("stroke", "eye_gone_dark", unless="everyday"),
    Rule("stroke", "sudden + confused unsteady"),
    Rule("stroke", "thunderclap"),
    Rule("stroke", "bad_headache + sudden confused stiff_neck"),
    Rule("stroke", "pressure_very_high + headache bad_headache odd_sight confused numb_limb breathless vomiting"),
    Rule("breathing", "cannot_breathe blue oxygen_very_low"),
    Rule("breathing", "drooling + noisy_in hard_breathing breathless"),
    Rule("breathing", "drawing_in", unless="exercise"),
    Rule("breathing", "hard_breathing", unless="everyday exercise"),
    Rule("breathing", "breathless + inhaler_fails swollen_calf oxygen_low confused drowsy"),
    Rule("breathing", "breathless + sudden at_rest", unless="everyday exercise"),
    Rule("general", "injury violence calls_for_help temperature_very_high glucose_extreme"),
    Rule("general", "doom", unless="everyday exercise"),
    Rule("general", "burn + skin_lost"),
    Rule("general", "head_blow + vomiting drowsy confused fainted odd_sight bad_headache"),
    Rule("general", "fever temperature_high + stiff_neck glass_rash confused drowsy newborn"),
    Rule("general", "pregnant + some_blood bad_belly bad_headache fainted pressure_very_high"),
    Rule("general", "pregnant + shoulder_tip baby_still"),
    Rule("general", "pregnant + headache + odd_sight swollen_face"),
    Rule("general", "eye_burn hard_belly fails_glass_test cord_first out_of_shape"),
    Rule("general", "infection + confused"),
    Rule("general", "red_eye + haloes + headache vomiting nausea sudden"),
    Rule("general", "trapped_hernia + vomiting nausea trunk_pain"),
    Rule("general", "aneurysm + trunk_pain cold_sweat fainted", unless="everyday"),
    Rule("general", "cold_limb + cannot_feel sudden"),
    Rule("general", "on_chemo + fever temperature_high"),
    Rule("general", "newborn + feels_hot + drowsy off_feeds"),
    Rule("general", "bad_belly + sudden faint cold_sweat fever vomiting"),
    Rule("general", "glucose_very_high meter_high + vomiting confused drowsy breathless"),
    Rule("general", "diabetes heat drowsy + confused"),
    Rule("general", "pressure_very_low + faint confused cold_sweat"),
    Rule("general", "back_pain + numb_saddle"),
    Rule("general", "testicle + sudden vomiting nausea"),
    Rule("general", "oxygen_low pressure_very_high glucose_low glucose_very_high black_stool", is_emergency=False),
    Rule("general", "bloody_diarrhoea", is_emergency=False),
    Rule("general", "pulse_high", unless="exercise", is_emergency=False),
)
