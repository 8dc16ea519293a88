"""Grounds a brief in its task, and recalls records through the code that a text cites."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ledger import Hit, Moment, Record, Section, hookimpl
from ledger.model.framing import quoted
from ledger.model.verdicts import PLAN_POINTS

if TYPE_CHECKING:
    from ledger import Memory

_RULES = [
    'Done means "do not re-flag", and no more: the notes of finished work are history, not '
    "current truth. Check them against the code and the live statuses here.",
    "Look up the paths and symbols that your task cites before you say that something exists, "
    "or does not.",
]
_NAMES_LISTED = 10
_NOTES_SHOWN = 2
_LINKED_SHOWN = 5
_SAME_CODE_SHOWN = 2


@hookimpl
def on_decision_point(moment: Moment, memory: Memory) -> list[Section] | None:
    if moment.point not in PLAN_POINTS:
        return None
    from ledger_checks.grounding.by_code import code_names, recalled_by_code

    hits, untried = recalled_by_code(moment, memory)
    same_code = Section(
        "About the same code",
        hits,
        _not_looked_up(untried) if hits else [],
        priority=55,
        most=_SAME_CODE_SHOWN,
        passages=_SAME_CODE_SHOWN if moment.point == "dispatch" else 0,
        more="ledger recall PATH",
    )
    if moment.point != "dispatch":
        return [same_code]
    named_by_records = code_names("\n".join(hit.passage for hit in hits[:_SAME_CODE_SHOWN]))
    names = list(dict.fromkeys([*code_names(moment.text), *named_by_records]))
    sections = [Section("Grounding", lines=[*_RULES, *_to_check(names)], priority=-5), same_code]
    return [*sections, _task(moment.subject, memory)] if moment.subject else sections


def _not_looked_up(names: list[str]) -> list[str]:
    if not names:
        return []
    return [
        f"Paths and symbols not looked up in memory: {len(names)}, from {quoted(names[0], 80)} "
        "on. `ledger recall NAME` looks one up."
    ]


def _to_check(names: list[str]) -> list[str]:
    if not names:
        return []
    listed = ", ".join(quoted(name, 80) for name in names[:_NAMES_LISTED])
    rest = len(names[_NAMES_LISTED:])
    return [f"Paths and symbols to check: {listed}" + (f" and {rest} more" if rest > 0 else "")]


def _task(task: Record, memory: Memory) -> Section:
    """With its parent, what it is linked to, and its latest notes."""
    ids = [task.parent_uid or task.parent, *(link.uid or link.id for link in task.links)]
    linked = [record for each in ids if each and (record := memory.get(each, task.scope))]
    notes = [each for each in memory.children(task) if each.kind == "journal" and not each.erased]
    notes = [each for each in notes if "noise" not in each.tags]
    hits = [
        Hit.of(task, why="the task of this brief"),
        *(Hit.of(each, why=f"a note of {task.id}") for each in notes[-_NOTES_SHOWN:]),
        *(Hit.of(each, why=f"linked from {task.id}") for each in linked[:_LINKED_SHOWN]),
    ]
    omitted = len(notes[:-_NOTES_SHOWN]) + len(linked[_LINKED_SHOWN:])
    return Section("The task", hits, priority=20, omitted=omitted, more=f"ledger show {task.id}")
