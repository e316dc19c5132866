"""Tells by its grammar a question on whether to do something. What is to be done can be anything."""

import re

from agents.language.text import normalise

_LEAD_IN = r"(?:(?:so|and|but|also|well|ok|okay|oh|hey|btw|just|please)\W+)*"
_ALL_RIGHT = (
    r"(?:ok|okay|fine|safe|alright|all right|wise|sensible|risky|bad|dangerous|harmful|terrible|a problem"
    r"|(?:an? )?(?:good|bad) (?:idea|plan))"
)
_FORMS = (
    # "Can I", but not "how can I" or "can I ask".
    r"(?:can|could|cud|should|shud|shall|may|must|cant|couldnt) i (?!(?:just |please )?(?:ask|see|know|check|tell)\b)",
    r"(?:am i|do i (?:really |still )?(?:need|have)) (?:allowed |ok |okay |safe |fine )?to ",
    r"i (?:can|could|may|should) .*\?",
    rf"(?:(?:is|would|will)(?: it| that)?(?: be)? (?:\w+ )?|its )?{_ALL_RIGHT} (?:for me )?(?:to (?!know|hear)|if i )",
    r"(?:any (?:harm|reason|problem)|what if i|do you think i|would it (?:hurt|matter))\b",
    # A plan, and then a bid for approval.
    rf"(?:(?:is|thats|its|that is|sounds?|would|that would|should)(?: that| it| this)?(?: be)? )?{_ALL_RIGHT}"
    r"(?:(?:,? (?:right|rite|yeah|isnt it|innit))? ?\?|,? (?:right|rite|isnt it|innit)$)",
)
_ASKED = re.compile(rf"(?:^|(?<=[.,;!?] )){_LEAD_IN}(?:{'|'.join(_FORMS)})")
_OPEN = re.compile(r"\b(?:how|what(?! if)|which|when|where|why)(?: \w+){0,3},? $")


def asks_whether(text: str) -> bool:
    plain = normalise(text)
    return any(not _OPEN.search(plain[: match.start()]) for match in _ASKED.finditer(plain))
