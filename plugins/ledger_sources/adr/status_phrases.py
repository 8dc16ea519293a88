"""Finds the status in a decision's field, heading or folder name."""

import re

from ledger.text.status_words import DECISION_PHRASES, UNSPACED_DECISION_PHRASES

_SIGNS = {"✅": "accepted", "✔": "accepted", "❌": "rejected", "🚫": "rejected"}

STATUS_WORD = re.compile(
    "|".join(
        rf"(?P<{status}>(?<![^\W_])(?:{phrases})(?![^\W_])"
        rf"|{UNSPACED_DECISION_PHRASES[status]})"
        for status, phrases in DECISION_PHRASES.items()
    ),
    re.IGNORECASE,
)
SUPERSEDED = DECISION_PHRASES["superseded"]
_NOTHING = re.compile(
    r"[\W_]*(?:$|(?:none|n/?a|no|not|nothing|nil|null|tbd|empty|false|if|when|leave|link to)\b"
    r"|(?:[a-z]+[- ])?(?:x{2,}|n{3,}|y{3,})\b)|\s*(?:[—–-]\s|[{<][^/]*$)",
    re.IGNORECASE,
)


def first_status(text: str) -> str | None:
    if match := STATUS_WORD.search(text):
        return match.lastgroup
    return next((status for sign, status in _SIGNS.items() if sign in text), None)


def only_status(text: str) -> str | None:
    """The status that a folder's name or a heading such as "Rejected decisions" stands for."""
    bare = re.sub(r"(?i)\b(?:decisions?|adrs?|records?|proposals|questions)\b|[\W\d_]+", " ", text)
    parts = [STATUS_WORD.fullmatch(part) for part in (bare.strip(), *bare.split()[:1])]
    if parts[0]:
        return parts[0].lastgroup
    # "Superseded or deprecated"
    rest = STATUS_WORD.sub("", bare).split()
    return parts[1].lastgroup if parts[1:] and parts[1] and set(rest) <= {"or", "and"} else None


def is_menu(text: str) -> bool:
    """True for a template's choice of statuses, which nobody has made."""
    options = [STATUS_WORD.match(part.strip(" *_`[{<(")) for part in re.split(r"[|/,]| or ", text)]
    distinct = {option.lastgroup for option in options if option}
    return len(distinct) >= (2 if "|" in text and not re.search(r"\d", text) else 3) and (
        "|" in text or not re.search(r"\d", text)
    )


def is_nothing(value: str) -> bool:
    """True for "none", a dash and a placeholder."""
    return _NOTHING.match(value) is not None
