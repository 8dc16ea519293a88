"""Reads a journal entry that was added with `ledger add`, as one in a file would be read."""

from ledger import Draft, hookimpl

_MARKERS = ("follow-up:", "followup:", "finding[", "finding:", "lesson:")


@hookimpl
def read_note(note: Draft) -> list[Draft]:
    text = f"{note.title}\n\n{note.text}"
    lowered = text.lower()
    # Reading sentences costs more than the write, so it is kept for notes on a task.
    if "captured" in note.tags or not (note.parent or any(each in lowered for each in _MARKERS)):
        return []
    from ledger_sources.prose import Note, drafts_in

    return [draft for draft in drafts_in(text, Note()) if "ticked" not in draft.tags]
