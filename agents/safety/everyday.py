"""Whether a complaint is told wholly in everyday words, so that it holds nothing for an alarm to rest on.

This lists what is harmless. A small model finds an ordinary cause for "my throat is shutting", and no list of
dangers is complete, so any word that is not here keeps the alarm.
"""

import re

from agents.language.text import normalise

# Harmless as a whole, though a word in each is not.
_PHRASES = re.compile(
    r"\b(?:(?:cant|cannot) stop (?:sneezing|coughing|itching|scratching|yawning)|wont (?:go(?: away)?$|get better)"
    r"|(?:cant|cannot|(?:will|do) not let me|wont let me) (?:get to )?sleep|no (?:energy|appetite)|down below"
    r"|pins (?:and|n) needles|(?:knee|ankle)s? (?:keeps? )?(?:gave|gives?|giving) way"
    r"|(?:fingers?|toes?|fingertips) (?:keep )?(?:go|goes|going) (?:numb|white|cold|blue)|driving me (?:mad|crazy|nuts)"
    r"|hair (?:is |keeps )?falling(?: out)?|leak\w* (?:urine|wee|pee)"
    r"|trouble (?:passing (?:water|urine)|sleeping)"
    r"|(?:voice (?:has |is )?gone|lost my voice)|(?:ears?|nose|sinuses) (?:is |are |feels? )?blocked|hot fl[ua]shes"
    r"|hands? (?:is |are |keeps? )?shaking|heavy periods?|periods? (?:are|is|have been) (?:really |very |so )?heavy)\b"
)
_GRAMMAR = """
    i im ive my me a an the and n or of in on at to with when after for from is are am was has have had been get gets
    got getting keep keeps kept having feel feels feeling there theres it its that this some 1 both left right upper
    lower top back side really very so quite bit little lot always often sometimes all most every time day days night
    nights morning mornings afternoon afternoons evening evenings lately again constantly nonstop found noticed
    developed up ugh like attacks bouts spells patch patches big small new
    mild mildly slight slightly week month year since last past few couple 2 3 4 5 6 now
"""
# Not the chest, the testicles or the tongue, where even a plain pain or swelling can be grave.
_PARTS = """
    head scalp hair face cheek eye eyelid ear nose mouth tooth teeth gum jaw throat neck shoulder arm forearm armpit
    elbow wrist hand palm finger thumb nail fingernail toenail breast nipple spine belly stomach tummy groin bottom
    buttock hip leg thigh knee shin ankle foot feet heel sole toe skin mole joint muscle urine wee pee poo period
    voice
"""
_COMPLAINTS = """
    ache aching achy hurt hurting pain painful sore tender stiff cramp cramping itch itchy itching sting stinging
    burning throb throbbing gnawing dull click clicking creak creaking lock locking twitch twitching shake shaky
    tremor ringing buzzing lump bump swollen swelling puffy red dry flaky scaly cracked thick rash spot blister ulcer
    wart changed watery runny bunged stuffy hoarse scratchy cough coughing sneezing snoring headache earache toothache
    backache bloated bloating wind constipated diarrhoea diarrhea tired exhausted knackered thirsty restless
"""
_WORDS = frozenset(f"{_GRAMMAR} {_PARTS} {_COMPLAINTS}".split())


def is_everyday(text: str) -> bool:
    plain = " ".join(re.findall(r"\w+", normalise(text)))
    return all(word in _WORDS or word.removesuffix("s") in _WORDS for word in _PHRASES.sub(" ", plain).split())
