"""The rules that an owner lays down in so many words: "never…", "from now on…", "remember:"."""

import re

from ledger.text.lexicon import DETERMINERS, PREPOSITIONS, SUBJECTS, is_past, words
from ledger.text.sentences import sentences

_LEAD = r"(?i)(?:^|[;—] ?| - )\W*(?:(?:and|also|so|but|please|just|ok|okay|no|yes|oh|btw)\b\W*)*"
_ANNOUNCED = (
    _LEAD + r"(?:from now on|from here on|going forward|in (?:the )?future,|henceforth"
    r"|(?:remember|(?:new |house |project )?rule|for the record)\s*:"
    r"|remember(?: that|,) (?=we|this))"
    r"\W*\w+ \w+|\w \S.*\b(?:from now on|going forward)\W*$"
)
_ORDERED = (
    _LEAD + r"(?:(?:we|you) (?:(?:must|should|will) )?|let['’]s |remember to )?"
    r"(?:never(?: ever)?|always|do ?n[o'’]?t ever) (?P<verb>[a-z]+) \S"
)
_FOR_GOOD = (
    _LEAD + r"(?:we (?:do ?n[o'’]?t|no longer) use |stop using "
    r"|(?:do ?n[o'’]?t|no more) .*\b(?:in this (?:project|repo\w*|codebase)|ever again|any ?more"
    r"|we(?:['’]ve| have)? (?:already )?tried)\b)"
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
    said = [each for part in turn.split("```")[::2] for each in sentences(part, typed=True)]
    is_chat = len(turn) <= _LONGEST_CHAT
    return [each.lstrip("-* ") for each in said if _is_rule(each, is_chat)][:_MOST_RULES]


def _is_rule(sentence: str, is_chat: bool) -> bool:
    is_quoted = sentence.startswith((">", '"', "“", "//", "#"))
    if is_quoted or len(sentence) > _LONGEST_RULE or re.search(_PERSONAL, sentence):
        return False
    if sentence.endswith("?") and sentence.count('"') % 2 == 0:
        return False
    if re.search(_ANNOUNCED, sentence):
        return True
    if order := re.search(_ORDERED, sentence):
        verb = order["verb"].lower()
        is_inflected = is_past(verb) or verb.endswith("ing") or re.search("[^su]s$", verb)
        return is_chat and verb not in _NO_ORDERS and not is_inflected
    return is_chat and re.search(_FOR_GOOD, sentence) is not None
