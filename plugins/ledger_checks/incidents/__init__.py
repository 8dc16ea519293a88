"""Recalls the incident whose symptom is in an error, or pasted into a prompt."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ledger import Hit, Moment, Record, Section, hookimpl
from ledger.model.framing import one_line
from ledger.text.small_talk import is_small_talk

if TYPE_CHECKING:
    from ledger import Memory

_SHOWN = 3
_TOLD = {"root_cause": "Cause", "fix": "Fix", "lesson": "Lesson"}
_PASSAGE = 290
# A short text may retell a symptom in other words. A long one matches too much by chance.
_RETOLD = 400
_VERY_CLOSE = 0.5


@hookimpl
def on_decision_point(moment: Moment, memory: Memory) -> list[Section] | None:
    if moment.point not in ("tool-error", "prompt") or is_small_talk(moment.text):
        return None
    incidents = memory.records("incident", order="newest")
    if not incidents:
        return None
    from ledger_checks.incidents.fingerprints import Failure

    failure = Failure(moment.text)
    report = failure.report
    hits = [
        Hit.of(each, score=score, why="its symptom matches")
        for each in incidents
        if (score := failure.resemblance(each))
    ]
    hits.sort(key=lambda hit: -hit.score)
    if not hits and len(moment.text) <= _RETOLD and any(map(report.overlaps, incidents)):
        close = memory.related(moment.text, kind="incident", limit=_SHOWN).hits
        hits = [hit for hit in close if hit.similarity >= _VERY_CLOSE and report.overlaps(hit)]
    for hit in hits:
        hit.passage = _account(hit) or hit.passage
    omitted = len(hits[_SHOWN:])
    section = Section(
        "Seen before", hits[:_SHOWN], priority=15, omitted=omitted, more="ledger symptoms"
    )
    return [section] if hits else None


def _account(incident: Record) -> str:
    """The agent has the symptom in front of it, and needs the rest."""
    told = {label: text for name, label in _TOLD.items() if (text := incident.fields.get(name))}
    return " ".join(
        f"{label}: {one_line(text, _PASSAGE // len(told))}" for label, text in told.items()
    )
