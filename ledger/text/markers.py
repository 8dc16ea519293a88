"""`FOLLOW-UP:`, `LESSON:` and `FINDING[severity]:` in a line of prose."""

import re
from dataclasses import dataclass

_SEVERITY = r"(?:[ *]{0,3}\\?[\[(](?P<severity>[^\[\]()\n]{1,30}?)\\?[\])])?"
_COLON = r"[*_]{0,2} ?[:\uff1a](?:[*_]{1,2}(?=\s|$))?\s*"
_OPENING = (
    r"(?i)[^\w`\"'“]{0,8}_{0,2}(?P<word>follow[- _\u2011]?up|todo|action item"
    r"|lessons?(?: learn(?:ed|t))?|(?-i:FINDING)|finding(?=[ *]{0,3}\\?\[))" + _SEVERITY + _COLON
)
# Inside a line only capitals count, and only where a sentence starts.
_INSIDE = (
    r"(?<=[.!?;:)\]—-] )[*_]{0,2}(?P<word>FOLLOW[- ]?UP|TODO|LESSON|FINDING)" + _SEVERITY + _COLON
)
_KINDS = {"fi": "finding", "le": "lesson"}
_SEVERITIES = {
    "critical": ("critical", "crit", "blocker", "p0", "sev0", "sev1"),
    "high": ("high", "major", "error", "severe", "p1", "sev2"),
    "medium": ("medium", "med", "moderate", "warning", "warn", "p2", "sev3"),
    "low": ("low", "minor", "nit", "p3", "sev4"),
    "info": ("info", "informational", "note", "p4"),
}
_SEVERITY_OF = {word: name for name, words in _SEVERITIES.items() for word in words}


@dataclass(slots=True, frozen=True)
class Marker:
    """A mark such as `FINDING[high]:`, and where it stands."""

    kind: str
    qualifier: str | None
    """What stands in its brackets."""
    start: int
    end: int


def find_marker(line: str) -> Marker | None:
    if ":" not in line and "\uff1a" not in line:
        return None
    match = re.match(_OPENING, line) or next(
        (each for each in re.finditer(_INSIDE, line) if line.count("`", 0, each.start()) % 2 == 0),
        None,
    )
    if not match:
        return None
    kind = _KINDS.get(match["word"][:2].lower(), "followup")
    return Marker(kind, match["severity"], match.start(), match.end())


def severity_in(words: str | None) -> str | None:
    known = (_SEVERITY_OF.get(word) for word in re.findall(r"\w+", (words or "").lower()))
    return next(filter(None, known), None)
