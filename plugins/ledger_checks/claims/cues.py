"""Words without which an answer claims nothing. Most have none, and are spared the rest."""

# Parts of words. Looking for these compiles nothing.
_OF_MEMORY = (
    "memor|note|record|ledger|recall|recol|remem|iirc|journal|handoff|hand-off|saved|stored|logged"
    "|discussed|agreed|session|conversation|chat|on file|workspace|earlier|previous|history|context"
    "|past |prior |last |what i know| down|decision|lesson|incident|mortem|entry|writeup|write-up"
    "|came up|been over|figure|number|estimate|told|said|mentioned|shared|explained|described"
    "|indicated|stated|gave me|decided|established|talked|settled|chose|picked|landed on|went with"
    "|opted|wanted|planned|asked for"
)
_OF_THE_PAST = (
    "back|again|last|ago|day|long time|recall|remember|earlier|previous|prior|past|recent|before"
    "|left|stopped|discuss|agreed|talked|spoke|covered|conversation|chat|said|told|telling"
    "|mentioned"
)


def speaks_of_memory(text: str) -> bool:
    return _has_any(text, _OF_MEMORY)


def speaks_of_the_past(text: str) -> bool:
    return _has_any(text, _OF_THE_PAST)


def _has_any(text: str, parts: str) -> bool:
    lowered = text.lower()
    return any(part in lowered for part in parts.split("|"))
