"""The follow-ups, lessons and findings in the notes of a task."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ledger.errors import UnreadableSource
from ledger.model.drafts import Draft
from ledger.model.sources import Parsed, SourceWarning
from ledger.model.times import Time

_MARKER = re.compile(r"\b(?:FOLLOW[- ]?UP|LESSON|FINDING)\b[^\n:]{0,40}:")


def marked_in(
    text: str, task: Draft, written: Time | None, line: int | None = None
) -> Iterator[Parsed]:
    """A description says what the task itself needs, so only a marker in capitals counts there."""
    if not _MARKER.search(text):
        return
    lines = text.split("\n")
    for found in reported_in(text, task, written, 1):
        if not isinstance(found, Draft):
            yield found
        elif found.line and _MARKER.search("".join(lines[found.line - 1 : found.line])):
            yield replace(found, line=line + found.line - 1 if line else task.line)


def reported_in(
    text: str, task: Draft, written: Time | None, line: int | None = None
) -> Iterator[Parsed]:
    """`line` is where the text starts. A text inside JSON has only its task's line."""
    from ledger_sources.prose import Note, drafts_in

    note = Note(parent=task.id, parent_key=task.key, created_at=written, line=line)
    try:
        found = drafts_in(text, note)
    except UnreadableSource as error:
        which = f"A note of {task.id}" if task.id else "A note"
        yield SourceWarning(f"{which} was not read for follow-ups. {error}", task.line)
        return
    for draft in found:
        yield replace(draft, scope=task.scope, line=draft.line or task.line)
