"""Keeps open follow-ups in view: at each start, and in the briefs and plans that they concern."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ledger import Hit, Moment, Notice, Record, Section, hookimpl
from ledger.model.framing import quoted
from ledger.model.verdicts import PLAN_POINTS

if TYPE_CHECKING:
    from ledger import Memory

_TITLE = "Open follow-ups"
_PRIORITY = 10
_LIST = "ledger list --kind followup --status open"
_AT_START = 4
_WITH_A_TEXT = 5
_CONSIDERED = 50
_VERY_CLOSE = 0.5


@hookimpl
def on_decision_point(moment: Moment, memory: Memory) -> list[Notice | Section] | None:
    if moment.point == "session-start":
        return [*_at_start(memory)]
    if moment.point in PLAN_POINTS and memory.count("followup", "open"):
        return _concerning(moment, memory)
    return None


def _at_start(memory: Memory) -> list[Section]:
    newest = memory.records("followup", "open", order="newest", limit=_CONSIDERED)
    # Nobody looks at a closed task again, so what it left behind is the easiest to lose.
    shown = sorted(newest, key=lambda each: not _has_closed_parent(each, memory))[:_AT_START]
    hits = [Hit.of(each, why="an open follow-up") for each in shown]
    omitted = memory.count("followup", "open") - len(hits)
    return [Section(_TITLE, hits, priority=_PRIORITY, compact=True, omitted=omitted, more=_LIST)]


def _has_closed_parent(followup: Record, memory: Memory) -> bool:
    parent = _parent(followup, memory)
    if parent and parent.kind == "journal":
        parent = _parent(parent, memory)
    return parent is not None and parent.is_closed


def _parent(record: Record, memory: Memory) -> Record | None:
    name = record.parent_uid or record.parent
    return memory.get(name, record.scope) if name else None


def _concerning(moment: Moment, memory: Memory) -> list[Notice | Section]:
    cited = {each.record.uid: each.record for each in memory.mentions if each.record}
    owners = [*filter(None, [moment.subject]), *cited.values()][:_CONSIDERED]
    parents = [parent for each in owners if (parent := _parent(each, memory))]
    found: dict[str, Hit] = {}
    for owner in {each.uid: each for each in (*owners, *parents)}.values():
        for each in memory.open_followups(owner):
            found.setdefault(each.uid, Hit.of(each, why=f"it belongs to {owner.id}"))
    for hit in memory.close_records(kind="followup", limit=2 * _WITH_A_TEXT).hits:
        if hit.status == "open":
            found.setdefault(hit.uid, hit)
    hits = [hit for hit in found.values() if hit.uid not in cited and not hit.erased]
    shown, omitted = hits[:_WITH_A_TEXT], len(hits[_WITH_A_TEXT:])
    section = Section(_TITLE, shown, priority=_PRIORITY, compact=True, omitted=omitted, more=_LIST)
    # One that is only somewhat like the text is context, and no reason to warn the owner.
    owed = [hit for hit in shown if not 0 < hit.similarity < _VERY_CLOSE]
    return [*map(_notice, owed), section]


def _notice(hit: Hit) -> Notice:
    message = (
        f"{hit.id} {quoted(hit.title, 160)} is still open. "
        f"Allow for it; once it is met, `ledger set {hit.id} done`."
    )
    return Notice("open-followup", message, hit.id, uid=hit.uid)
