"""Signs, other than a verb's tense, that a task lies ahead: a time, a status or an adjective."""

import re

from ledger_checks.wording.clauses import Reading, plain

_WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri)(?:day)?"
_LATER = re.compile(
    r"(?<!until )(?<!or )\b(?:tomorrow|tonight|soon|shortly|eventually|later(?! than)|"
    r"not yet|in the meantime|this sprint|next (?:week|sprint|month|quarter|release|cycle)|"
    rf"by (?:{_WEEKDAY}|the end of|eod|eow)|(?:days?|weeks?) (?:out|away))\b"
)
_SLOT = re.compile(
    r"(?:(?:week|day|sprint|wave|phase|stage|batch|milestone|track|lane) (?:\d+|[a-e]|one|two)"
    r"|p[0-3]|today|tomorrow|now|later|deferred|(?:this|next) (?:week|sprint|month|quarter))"
)
_UNDER_WAY = re.compile(
    r"(?:still )?(?:open|pending|to ?do|wip|blocked|planned|queued|ready|not started|ongoing|"
    r"in (?:progress|flight|review))"
)
_CALLED_COMING = re.compile(
    r"\b(?:upcoming|forthcoming|future|planned|pending|unmerged|unfinished|ongoing|"
    r"in (?:flight|progress)|still open|wip)(?: (?!(?:from|of|in|to|on|by|for)\b)\w+ \()?$"
)
_LACKING_SO_FAR = re.compile(r"\b(?:not|no)\b.* yet [,;:(—](?: that is)?$")
_ITS_OPEN_WORK = re.compile(r"'s (?:open|pending|upcoming|unmerged|planned|remaining) ")


def is_dated_ahead(clause: str) -> bool:
    return _LATER.search(clause) is not None


def is_a_slot(label: str) -> bool:
    """A place in a schedule, as "Week 2" or "Tomorrow"."""
    return _SLOT.fullmatch(label) is not None


def is_called_coming(reading: Reading) -> bool:
    """As in "the upcoming X", and "there is no table yet (X)"."""
    if _CALLED_COMING.search(reading.before) or _ITS_OPEN_WORK.match(reading.after):
        return True
    return _LACKING_SO_FAR.search(reading.before) is not None and len(reading.after.split()) < 4


def says_under_way(cell: str) -> bool:
    return _UNDER_WAY.fullmatch(plain(cell)) is not None
