"""Tells the message that hands a session's work on from an ordinary answer."""

import re
from collections.abc import Sequence

from ledger.text.status_words import WORK_REPORTED
from ledger_hosts.transcripts import Entry

_ANNOUNCED = (
    r"(?im)"
    r"^[\W_]{0,8}(?:(?:session|closing|final|here(?:['’]s| is) (?:the|a|my)) )?hand[- ]?(?:off"
    r"|over)"
    r"(?: (?:notes?|summary|for .{0,60}?|to .{0,60}?))?[*_ ]*(?:$|[:—–(]|- )"
)
_LEAVES_WORK = (
    r"(?im)"
    r"\b(?:next (?:steps?|session|time|up)|left (?:to do|off)|still (?:to do|open|needs?|fail)"
    r"|remaining|what(?:['’]s| is) left|not (?:yet )?(?:done|finished)|pick (?:this |it )?up"
    r"|in progress|blocked (?:on|by)|stopping here|wrapping up|tomorrow)|^\W{0,8}(?:next"
    r"|to-?do)\W{0,4}:"
)
_REPORTS_WORK = (
    r"(?im)(?:^[\W\d]{0,8}|\b(?:I|we)(?:['’]ve| have)? (?:also )?|[.;] |\band )"
    rf"{WORK_REPORTED}\b"
)
_SHORTEST, _SHORTEST_REPORT = 40, 160
_TURNS_TRIED = 3


def is_announced(text: str) -> bool:
    return len(text) >= _SHORTEST and re.search(_ANNOUNCED, text) is not None


def closing_message(entries: Sequence[Entry]) -> str:
    """The last answer that says where the work stands. A closing "thanks" does not hide it."""
    spoken = [entry for entry in entries if entry[0] in ("owner", "agent")]
    following = [*(kind for kind, _ in spoken[1:]), "owner"]
    answers = [
        text
        for (kind, text), then in zip(spoken, following, strict=False)
        if (kind, then) == ("agent", "owner")
    ]
    return next(filter(_hands_on, reversed(answers[-_TURNS_TRIED:])), "")


def _hands_on(text: str) -> bool:
    if is_announced(text) or (len(text) >= _SHORTEST and re.search(_LEAVES_WORK, text)):
        return True
    return len(text) >= _SHORTEST_REPORT and re.search(_REPORTS_WORK, text) is not None
