"""Holds an answer that attributes to memory what it does not hold, or claims a shared past."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ledger import hookimpl

if TYPE_CHECKING:
    from ledger import Degraded, Memory, Moment, Notice


@hookimpl
def on_decision_point(moment: Moment, memory: Memory) -> list[Notice | Degraded] | None:
    if moment.point != "answer":
        return None
    from ledger_checks.claims.cues import speaks_of_the_past

    found: list[Notice | Degraded] = []
    if speaks_of_the_past(moment.text):
        from ledger_checks.claims.continuity import false_continuity

        found += false_continuity(moment, memory)
    if _may_attribute(moment.text) or any(each.record for each in memory.mentions):
        from ledger_checks.claims.attribution import attributed_in

        if claims := attributed_in(moment.text, memory.mentions):
            from ledger_checks.claims.support import unsupported

            found += unsupported(claims, moment, memory)
    return found


def _may_attribute(text: str) -> bool:
    from ledger_checks.claims.cues import speaks_of_memory

    if not speaks_of_memory(text):
        return False
    from ledger_checks.claims.frames import may_attribute

    return may_attribute(text)
