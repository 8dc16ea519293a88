"""Recalls the user's own facts when a prompt asks for them, or is plainly about them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ledger import Moment, Section, hookimpl
from ledger.text.small_talk import is_small_talk

if TYPE_CHECKING:
    from ledger import Memory


@hookimpl
def on_decision_point(moment: Moment, memory: Memory) -> Section | None:
    if moment.point != "prompt" or is_small_talk(moment.text):
        return None
    own = memory.personal
    if own is None or not own.count("fact", "active"):
        return None
    from ledger_checks.personal_facts.selection import facts_for

    return facts_for(moment.text, own)
