"""Labelled lines, as `**Root cause:** ...`, and the words that head a list of work left."""

import re
from enum import Enum
from functools import lru_cache

from ledger.text.markdown import plain

_LABEL = (
    r"\s*(?:[^\w\s*`\[(\"']{1,3}\s+)?(?:"
    r"(?P<mark>\*\*|__|\*|_)(?P<marked>[^*_\n]{1,70}?)"
    r"(?:[:\uff1a.](?P=mark)|(?P=mark)\s*(?:[:\uff1a]|$|[—\u2013-]\s))"
    r"|(?P<bare>[^\W\d_][\w'/ ()-]{0,40}?)(?::(?=\s|$)|\uff1a))"
)
_QUALIFIER = (
    r"(?:\s*(?:[(:,/&+—\u2013\uff08\uff1a]|- |and\b|for\b|to\b|from\b|in\b|on\b|before\b|after\b).*"
    r"| (?:next )?session(?: .*)?|\W*)"
)
_PREFIX = (
    r"[\W\d]*(?:(?:immediate|recommended|suggested|exact|concrete|key|known|my|our|the|still"
    r"|session|possible|proposed|planned) )*"
)
_PLANNED = (
    "(?i)"
    + _PREFIX
    + r"(?:(?:what(?:'?s| is| comes| to do)|up|(?:to )?do|for(?: the)?) next(?: time)?"
    r"|next (?:\w+ ){1,2}(?:steps?|actions?|tasks?|priorit(?:y|ies))"
    r"|(?:tasks|priorities|plan|work|to[- ]?dos?) for (?:the )?next (?:session|agent|time)"
    r"|(?:work|items|tasks) (?:remaining|left)|where to (?:pick up|resume)|(?:pick up|resume) here"
    r"|next(?:[- ](?:steps?|actions?|up|tasks?|time|priorities|work|moves?|session'?s? \w+))?"
    r"|(?:remaining|pending|unfinished)(?: (?:items?|work|tasks?|actions?|steps|issues))?"
    r"|left to do|(?:what(?:'?s| is) )?not (?:yet )?done(?: yet)?|what(?:'?s| is) left|still open"
    r"|what (?:remains|(?:still )?needs (?:to be done|doing))"
    r"|(?:what(?:'?s| is| has)?(?: not|n't)|not)(?: yet)?(?: been)? (?:built|implemented)(?: yet)?"
    r"|work plan|tomorrow|下一步|接下来|后续)" + _QUALIFIER
)
_OWED = (
    "(?i)"
    + _PREFIX
    + r"(?:carr(?:y|ied|ies)(?:[- ]?(?:forwards?|overs?))?|deferred|deferrals|parked"
    r"|follow[- ]?ups?|to[- ]?dos?|action(?= items| points)|outstanding|loose ends"
    r"|open(?= (?:items|work|tasks|threads|loops|follow))|待办|待辦|遗留)"
    r"(?: (?:items?|points|work|tasks?|actions?|list|threads|loops|steps|issues|follow[- ]?ups?))?"
    + _QUALIFIER
)
_LEARNED = (
    "(?i)" + _PREFIX + r"(?:lessons(?: learn(?:ed|t))?|learnings|what (?:we|i) learn(?:ed|t))"
    r"(?: (?:for|from) .*| this session|\W*)"
)
_SECTION = (
    "(?i)"
    + _PREFIX
    + r"(?:summary|overview|context|background|notes?|details|status|(?:current )?state"
    r"|goals?|plan|done|completed|accomplished|progress|changes|(?:work )?in progress|blockers?"
    r"|decisions?(?: made)?|files(?: \w+)?|commits?|tests?|testing|verif(?:ication|y|ied)|results?"
    r"|outcome|problems?|issues|solution|fix(?:e[sd])?|added|changed|removed|risks|impact"
    r"|timeline|(?:root )?causes?|symptoms?|resolution|lessons?(?: learn(?:ed|t))?|learnings"
    r"|(?:open )?questions|references|links|why|today|yesterday|went (?:well|wrong)"
    r"|what (?:\w+'?\w* ?){1,4})(?: this session|\s*\(.*|\W*)"
)


class WorkList(Enum):
    PLANNED = "what the writer means to do next"
    OWED = "what was put off"


def labelled(line: str) -> tuple[str, str] | None:
    """The label that opens a line, and the rest of the line."""
    match = re.match(_LABEL, line)
    if not match:
        return None
    return (match["marked"] or match["bare"]).strip(), line[match.end() :].strip()


@lru_cache(maxsize=4096)
def work_list(title: str) -> WorkList | None:
    """The kind of list that a heading or a label announces."""
    words = plain(title[:200]).replace("\u2019", "'")
    if re.fullmatch(_PLANNED, words):
        return WorkList.PLANNED
    return WorkList.OWED if re.fullmatch(_OWED, words) else None


def announces_lessons(title: str) -> bool:
    return re.fullmatch(_LEARNED, title[:200]) is not None


def is_section_name(title: str) -> bool:
    """True for a heading such as "Notes", which means little without the one above it."""
    return re.fullmatch(_SECTION, title[:200]) is not None or work_list(title) is not None
