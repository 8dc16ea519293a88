"""Says where things stand: at the start of a session, and to an owner who asks."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from ledger import Degraded, Section, hookimpl

if TYPE_CHECKING:
    from ledger import Memory, Moment

_LONGEST_QUESTION = 200
_WHERE = (
    r"\bwhere (?:were|are) we\W*(?:at\W*)?(?:$|with |on |now|again|up to)|\bwhere (?:did |have )?"
    r"(?:we|you|i) (?:leave off|left off|stop|get to|got to)|\bwhere (?:do )?(?:things|we) stand"
    r"|\bwhat (?:were|was) (?:we|i|you) (?:doing|working on)|\bcatch me up"
    r"|\bwhat (?:did (?:we|you) do|happened) (?:last time|yesterday|last session)"
)
_OWED = (
    r"\bwhat(?:['’]?s| is| are)? (?:else is )?(?:still )?(?:owed|left|open|outstanding|pending"
    r"|remaining|remains|next)(?: to (?:do|be done))?\W*$"
    r"|\bwhat do (?:we|i) still (?:owe|need to do)"
    r"|\bany(?:thing)? (?:still )?(?:owed|outstanding|loose ends"
    r"|open (?:findings|follow.?ups|items))"
    r"|\bwhat should (?:we|i) (?:do|work on) next"
)


@hookimpl
def on_decision_point(moment: Moment, memory: Memory) -> list[Section | Degraded] | None:
    if moment.point == "session-start":
        from ledger_checks.digest.sections import digest

        return digest(moment, memory)
    if moment.point != "prompt" or len(moment.text) > _LONGEST_QUESTION:
        return None
    asked = moment.text.lower().strip()
    if not any(word in asked for word in ("wh", "catch", "any")):
        return None
    is_owed = re.search(_OWED, asked)
    if not (is_owed or re.search(_WHERE, asked)):
        return None
    from ledger_checks.digest.sections import what_is_owed, where_we_were

    found = (what_is_owed if is_owed else where_we_were)(moment, memory)
    return [replace(each, is_answer=True) if isinstance(each, Section) else each for each in found]
