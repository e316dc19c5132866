"""Tells words that only announce a fact, such as "one more thing", from the fact itself."""

import re

from agents.language.text import normalise

_OF_TELLING = (
    r"know|knew|aware|tell|telling|told|mention\w*|say|said|share|sharing|add|note\w*|remember\w*|\w*things?|facts?"
    r"|details?|info\w*|background|context|news|updates?|records?|files?|notes|matters?|helps?|relevant|important"
    r"|useful|forget|guess|listen|question|myself"
)
_AROUND_IT = (
    r"a|an|the|\d|i|im|id|ive|ill|me|my|you|u|youd|your|it|its|this|that|thats|there|theres|here|heres|what|is|are|be"
    r"|have|has|got|should|must|might|may|could|can|would|will|ought|need|needs|want|wanted|like|meant|forgot|thought"
    r"|think|figured|hope|let|to|of|on|in|for|about|before|if|case|so|and|also|just|more|other|another|else|last|few"
    r"|some|bit|little|quick|quickly|small|new|fun|good|worth|personal|probably|maybe|really|very|please|now|do|by|way"
    r"|never|not|dont|didnt|havent|yet|knowing|keep|bear|mind|future|later|first|too|well|as|oh|sure|whether|idk"
)
# Only where it stands alone: "I'm afraid of dogs" is a fact.
_COURTESY = re.compile(
    r"(?:(?:im|i am) (?:so |very |really |terribly )?(?:afraid|sorry|grateful)(?: to (?:say|ask|be a \w+|bother you))?"
    r"|i (?:must |have to |do )?(?:admit|confess|apologi[sz]e|suppose|reckon|fear|beg your pardon)|my apologies"
    r"|(?:i|id|i would) (?:really )?(?:appreciate (?:it|that)|be (?:very |so )?grateful)"
    r"|i hope (?:thats|that is|its) (?:ok|okay|fine|all ?right)|(?:i hope|if) you dont mind"
    r"|i hate to (?:ask|be a \w+)|to be (?:honest|fair|frank)|unfortunately|sadly|no offen[cs]e)\W*"
)
_PAUSE = re.compile(r"\s*[:,–—]\s+|\s+-\s+|\s+(?:is )?that\s+(?=i\b|my\b)|\s+(?:is\s+)?(?=i\b|my\b)", re.IGNORECASE)
_AFTERTHOUGHT = re.compile(r"(?:,| [-–—]) ([^,]+)$")


def only_announces(text: str) -> bool:
    words = re.findall(r"\w+", normalise(text))
    is_all_frame = all(re.fullmatch(f"{_OF_TELLING}|{_AROUND_IT}", word) for word in words)
    # "I forget things" is made of the same words, and is a fact.
    is_a_habit = re.fullmatch(
        r"i (?:\w+ )?(?:forget|remember|need help)(?: remembering| to remember)?(?: things)?", " ".join(words)
    )
    return is_all_frame and not is_a_habit and bool(re.search(rf"\b(?:{_OF_TELLING}|about me)\b", " ".join(words)))


def without_announcement(text: str) -> str:
    """Empty if it is nothing else."""
    if only_announces(text) or _COURTESY.fullmatch(normalise(text)):
        return ""
    for pause in reversed(list(_PAUSE.finditer(text))):
        lead = text[: pause.start()]
        # Without a mark or an "I" after it, the lead may be the sentence's own start: "I keep my notes short".
        is_set_off = re.search(r"[:,–—-]|that", pause[0]) or not text[pause.end() :].lower().startswith("my")
        if (is_set_off or not re.match(r"(?i)i \w+$", lead)) and only_announces(lead):
            text = text[pause.end() :]
            break
    after = _AFTERTHOUGHT.search(text)
    return text[: after.start()] if after and not without_announcement(after[1]) else text
