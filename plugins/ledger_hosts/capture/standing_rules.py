"""The rules that an owner lays down in so many words: "never…", "from now on…", "remember:"."""

import re

from ledger.text.lexicon import (
    CAUSES,
    DETERMINERS,
    DO_NOT_AS_TYPED,
    PREPOSITIONS,
    SUBJECTS,
    any_of,
    is_past,
    words,
)
from ledger.text.sentences import sentences

_LEAD = r"(?i)(?:^|[;—] ?| - )\W*(?:(?:and|also|so|but|please|just|ok|okay|no|yes|oh|btw)\b\W*)*"
_ANNOUNCED = (
    _LEAD + r"(?:from now on|from here on|going forward|in (?:the )?future,|henceforth"
    r"|(?:remember|(?:new |house |project )?rule|for the record)\s*:"
    r"|remember(?: that|,) (?=we|this))"
    r"\W*\w\S* \S|\w \S.*\b(?:from now on|going forward)\W*$"
)
_ORDERED = (
    _LEAD + r"(?:(?:we|you) (?:(?:must|should|will) )?|let['’]s |remember to )?"
    rf"(?:never(?: ever)?|always|{DO_NOT_AS_TYPED} ever) (?P<verb>[a-z]+) \S"
)
_FOR_GOOD = (
    _LEAD + rf"(?:we (?:{DO_NOT_AS_TYPED}|no longer) use |stop using |we use [^,]{{1,60}}, never "
    rf"|(?:{DO_NOT_AS_TYPED}|no more) (?=.*\b(?:(?:in|to|for) this (?:project|repo\w*|codebase)"
    r"|ever again|any ?more|we(?:['’]ve| have)? (?:already )?tried)\b))"
)
_PASSING = (
    r"(?i)\b(?:yet|today|tonight|(?:for|right) now|for the (?:moment|time being)|this time"
    r"|(?:in|for|during) this (?:one|session|task|change|commit|branch|pr|run|step))\b"
)
_REASON = rf"(?i)[,;(—]| - | {any_of(CAUSES)} "
# What follows is a program's words or a document's, which are full of "never" and "always".
_CITES = (
    r"(?i:\b(?:says?|said|reads|wrote|prints?|printed|shows|(?:get|got|getting|see|seeing) this"
    r"|output|errors?|warning|message|logs?|docs|readme)):(?:\s|$)"
    r"|^\W*(?:npm )?(?:WARN|ERROR|FATAL|INFO|DEPRECAT)[A-Z]*\b"
)
# "We always get this error" reports what happens.
_NO_ORDERS = (
    words("mind get see have hit end forget seem know think happen work fail do be say feel")
    | DETERMINERS
    | PREPOSITIONS
    | SUBJECTS
)
_PERSONAL = (
    r"(?i)\b(?:birthday|anniversary|allerg\w+|my (?:wife|husband|partner|mother|mum|mom|father|dad"
    r"|son|daughter|sister|brother|kids?|doctor|dentist|phone|address|passport|name))\b"
)
# A longer turn is a specification, whose "never" is about one feature.
_LONGEST_CHAT, _LONGEST_RULE, _MOST_RULES = 1200, 400, 5


def rules_in(turn: str) -> list[str]:
    """Each rule's sentence. `turn` is without what was pasted into it."""
    rules = []
    for part in turn.split("```")[::2]:
        is_chat = len(turn) <= _LONGEST_CHAT
        for sentence in sentences(part, typed=True):
            if _is_rule(sentence, is_chat):
                rules.append(sentence.lstrip("-* "))
            elif re.search(_CITES, sentence):
                is_chat = False
    return rules[:_MOST_RULES]


def _is_rule(sentence: str, is_chat: bool) -> bool:
    is_quoted = sentence.startswith((">", '"', "“", "//", "#"))
    if is_quoted or len(sentence) > _LONGEST_RULE or re.search(_PERSONAL, sentence):
        return False
    if sentence.endswith("?") and sentence.count('"') % 2 == 0:
        return False
    cue = re.search(_ANNOUNCED, sentence) or (_order_in(sentence) if is_chat else None)
    if cue is None:
        return False
    # "Remember: don't push yet" is for this hour. "Never use X, it is not stable yet" is not.
    order = cue[0] + re.split(_REASON, sentence[cue.end() :], maxsplit=1)[0]
    return not re.search(_PASSING, order)


def _order_in(sentence: str) -> re.Match[str] | None:
    if order := re.search(_ORDERED, sentence):
        verb = order["verb"].lower()
        is_inflected = is_past(verb) or verb.endswith("ing") or re.search("[^su]s$", verb)
        return None if verb in _NO_ORDERS or is_inflected else order
    return re.search(_FOR_GOOD, sentence)
