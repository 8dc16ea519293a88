"""Holds an answer that attributes to memory what it does not hold, or claims a shared past."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ledger import Degraded, Moment, Notice, hookimpl

if TYPE_CHECKING:
    from ledger import Memory


@hookimpl
def on_decision_point(moment: Moment, memory: Memory) -> list[Notice | Degraded] | None:
    if moment.point != "answer":
        return None
    from ledger_checks.claims.attribution import attributed_in
    from ledger_checks.claims.continuity import false_continuity

    found: list[Notice | Degraded] = [*false_continuity(moment, memory)]
    if claims := attributed_in(moment.text, memory.mentions):
        from ledger_checks.claims.support import unsupported

        found += unsupported(claims, moment, memory)
    return found
