"""Recalls lessons when something calls for them, with the decisions and dead ends beside them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ledger import Moment, Section, hookimpl
from ledger.text.small_talk import is_small_talk

if TYPE_CHECKING:
    from ledger import Memory

_POINTS = ("prompt", "tool-error", "file-edit", "plan", "dispatch")


@hookimpl
def on_decision_point(moment: Moment, memory: Memory) -> list[Section] | None:
    if moment.point not in _POINTS:
        return None
    if moment.point == "prompt" and not moment.paths and is_small_talk(moment.text):
        return None
    from ledger_checks.lessons.triggers import trigger_at

    if (trigger := trigger_at(moment)) is None or not _has_any(memory, trigger.cause):
        return None
    from ledger_checks.lessons.panel import sections_for

    return sections_for(trigger, moment, memory)


def _has_any(memory: Memory, cause: str) -> bool:
    """With nothing to find, the search need not be loaded."""
    if cause == "looking back" or memory.count(("lesson", "decision", "incident")):
        return True
    dead_ends = memory.count("plan", ("rejected", "abandoned"))
    return bool(dead_ends or (memory.personal and memory.personal.count("lesson")))
