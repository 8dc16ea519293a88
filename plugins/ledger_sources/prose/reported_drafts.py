"""The drafts of records that a note only reports. People close them in the ledger."""

import re

from ledger.model.drafts import Draft
from ledger.text.finding_places import file_above, file_in, file_mentioned_above
from ledger.text.headlines import fingerprint, headline
from ledger.text.markdown import Outline, plain
from ledger.text.markers import Marker, severity_in
from ledger_sources.prose.note import Note

_LOCATION = re.compile(r"(?<![\w/.:@-])(/?(?:[\w.@-]+/)*[\w.-]+\.[A-Za-z]{1,8}):(\d{1,7})\b")


def reported(kind: str, text: str, line: int, note: Note, status: str | None = None) -> Draft:
    return Draft(
        kind,
        title=headline(text),
        text=text,
        status=status,
        parent=note.parent,
        parent_key=note.parent_key,
        created_at=note.created_at,
        line=note.line + line - 1 if note.line else None,
        key=f"{kind}:{fingerprint(plain(text))}",
        mirrored=False,
    )


def marked(marker: Marker, text: str, line: int, note: Note, document: Outline) -> Draft:
    draft = reported(marker.kind, text, line, note)
    draft.severity = severity_in(marker.qualifier)
    if marker.qualifier and marker.qualifier.strip().lower() != draft.severity:
        draft.tags.append(marker.qualifier)
    if marker.kind != "finding":
        return draft
    if location := _LOCATION.search(text):
        draft.fields = {"path": location[1], "line": int(location[2])}
        return draft
    named = file_in(text)
    # "Does not validate config.json" is about the file that it is listed under.
    above = None if named and "/" in named else file_above(document, line)
    if named and above in (None, named):
        draft.fields = {"path": named}
    elif path := above or file_mentioned_above(document, line):
        draft.fields, draft.key = {"path": path}, f"finding:{fingerprint(plain(text), path)}"
    return draft
