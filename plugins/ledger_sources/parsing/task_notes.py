"""The follow-ups, lessons and findings in the notes of a task."""

from collections.abc import Iterator
from dataclasses import replace

from ledger.errors import UnreadableSource
from ledger.model.drafts import Draft
from ledger.model.sources import Parsed, SourceWarning
from ledger.model.times import Time


def reported_in(
    text: str, task: Draft, written: Time | None, line: int | None = None
) -> Iterator[Parsed]:
    """`line` is where the text starts. A text inside JSON has only its task's line."""
    from ledger_sources.prose import Note, drafts_in

    note = Note(parent=task.id, parent_key=task.key, created_at=written, line=line)
    try:
        found = drafts_in(text, note)
    except UnreadableSource as error:
        yield SourceWarning(f"A note of {task.id} was not read for follow-ups. {error}", task.line)
        return
    for draft in found:
        yield replace(draft, scope=task.scope, line=draft.line or task.line)
