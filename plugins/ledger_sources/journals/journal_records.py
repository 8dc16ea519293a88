"""Turns the entries of a journal into drafts, each with what it reports."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ledger.model.drafts import Draft
from ledger.model.sources import Parsed, SourceFile
from ledger.text.headlines import fingerprint, headline
from ledger.text.labels import is_section_name
from ledger.text.markdown.spans import within
from ledger.text.markers import severity_in
from ledger_sources.journals.entries import JournalEntry, entries, task_named
from ledger_sources.journals.handoffs import last_updated, session_number, thread_of
from ledger_sources.prose import Note, drafts_in, is_noise
from ledger_sources.prose.aspects import aspects_in, incident_fields, status_of_incident
from ledger_sources.prose.prose_file import ProseFile
from ledger_sources.prose.scanner import scan
from ledger_sources.syntax.page_roles import refuse_scaffolding

_PROSE_FENCE = re.compile(r"[`~]+ *(?:te?xt|plain(?:text)?|markdown|md|prompt)?", re.IGNORECASE)
_POST_MORTEM = re.compile(r"post[-_ ]?mortem|incident[-_ ]report|(?:^|/)incidents/|\brca\b", re.I)


def read_journal(file: SourceFile) -> Iterator[Parsed]:
    refuse_scaffolding(file)
    document = ProseFile(file)
    yield from document.warnings()
    read = [each for entry in entries(document) if (each := _read(document, entry))]
    incident = _incident(document, read)
    _connect(document, read, incident)
    if incident:
        yield incident
    for each in (*(each for each in read if not each.entry.is_handoff), *_oldest_first(read)):
        yield each.draft
        yield from each.reported


@dataclass(slots=True)
class _Read:
    entry: JournalEntry
    draft: Draft
    reported: list[Draft]


def _read(document: ProseFile, entry: JournalEntry) -> _Read | None:
    heading, text = entry.heading, document.text(entry.spans)
    if not text and (not heading or _only_groups(document, entry)):
        return None
    draft = Draft("journal", _title(document, entry, text), text, line=_line(document, entry))
    draft.created_at = _written_at(document, entry)
    if entry.is_handoff:
        draft.created_at = draft.created_at or last_updated(document, entry.spans[0])
    draft.tags = document.matter.names("tags")
    if is_noise(document.title(heading).undated if heading else "") or is_noise(text):
        draft.tags.append("noise")
        return _Read(entry, draft, [])
    note = Note(created_at=draft.created_at, line=1, parent=_task_of(document, entry))
    if entry.is_handoff:
        note = replace(note, thread=thread_of(document, heading, entry.spans[0]))
        draft.tags.append("hand-off")
        draft.fields["thread"] = note.thread
    (start, end), *others = entry.spans
    spans = [(heading.line if heading else start, end), *others]
    reported = scan(document.outline, spans, note)
    if entry.is_handoff and not any("thread" in each.fields for each in reported):
        reported += _in_fenced_prompt(document, entry, note, len(text))
    return _Read(entry, draft, reported)


def _written_at(document: ProseFile, entry: JournalEntry) -> str | None:
    return document.written_at(entry.heading) if entry.heading else document.created_at


def _in_fenced_prompt(
    document: ProseFile, entry: JournalEntry, note: Note, length: int
) -> list[Draft]:
    """A hand-off is often one fenced block, ready to be copied into the next session."""
    for fence in within(document.outline.fences, entry.spans[0]):
        is_prose = _PROSE_FENCE.fullmatch(document.outline.lines[fence.line - 1].strip())
        if is_prose and 2 * len(fence.text) > length:
            found = drafts_in(fence.text, replace(note, line=fence.line + 1))
            return found if any("thread" in each.fields for each in found) else []
    return []


def _only_groups(document: ProseFile, entry: JournalEntry) -> bool:
    assert entry.heading
    title = document.title(entry.heading)
    return not title.text or title.is_bare_date or (entry.heading.level == 1 and not entry.parent)


def _title(document: ProseFile, entry: JournalEntry, text: str) -> str:
    if not entry.heading:
        first_line = headline(text.partition("\n")[0].lstrip("#-*> "))
        return document.matter.text("title") or first_line or headline(text) or text[:80]
    title = document.title(entry.heading)
    if entry.heading.parent and not title.at and is_section_name(title.text):
        return f"{document.title(entry.heading.parent).text}: {title.text}"
    return title.text or headline(text) or text[:80]


def _line(document: ProseFile, entry: JournalEntry) -> int:
    if entry.heading:
        return entry.heading.line
    return next(n for n in range(*entry.spans[0]) if document.outline.lines[n - 1].strip())


def _task_of(document: ProseFile, entry: JournalEntry) -> str | None:
    headings = (entry.heading, *entry.heading.ancestors()) if entry.heading else ()
    return next(filter(None, (task_named(document.title(each).text) for each in headings)), None)


def _incident(document: ProseFile, read: list[_Read]) -> Draft | None:
    """A post-mortem of one incident is also that incident, with its sections as entries."""
    outline = document.outline
    top = [heading for heading in outline.headings if not heading.parent]
    title = document.title(top[0]).text if len(top) == 1 else document.matter.text("title")
    if not read or not title or not _POST_MORTEM.search(f"{document.file.path} {title}"):
        return None
    aspects = aspects_in(document, (outline.body_line, outline.end))
    fields = incident_fields(aspects)
    if not fields or len({each.draft.created_at for each in read}) > 2:
        return None
    stated = document.matter.text("status") or aspects.get("status")
    return Draft(
        "incident",
        title,
        fields.get("symptom", ""),
        status=status_of_incident(stated, aspects),
        raw_status=stated,
        severity=severity_in(document.matter.text("severity") or aspects.get("severity")),
        fields=dict(fields),
        created_at=read[0].draft.created_at,
        line=read[0].draft.line,
        key=f"incident:{fingerprint(title)}",
    )


def _connect(document: ProseFile, read: list[_Read], incident: Draft | None) -> None:
    """Gives a key to each entry that has children. The others are known by their content."""
    drafts = {each.entry: each.draft for each in read}
    # Not `created_at`: a hand-off stays one record when its "Last updated" moves on.
    dates = {entry: _written_at(document, entry) for entry in drafts}
    names = Counter((fingerprint(draft.title), dates[entry]) for entry, draft in drafts.items())

    def key_of(entry: JournalEntry) -> str:
        draft = drafts[entry]
        is_repeated = names[fingerprint(draft.title), dates[entry]] > 1
        content = draft.text if is_repeated else None
        draft.key = draft.key or fingerprint(draft.title, str(dates[entry]), content)
        return draft.key

    for each in read:
        heading, parent = each.entry.heading, each.entry.parent
        if (
            parent
            and parent in drafts
            and heading
            and not document.title(heading).at
            and not incident
        ):
            each.draft.parent_key = key_of(parent)
        elif incident:
            each.draft.parent_key = incident.key
        for child in each.reported:
            child.parent_key = key_of(each.entry)


def _oldest_first(read: list[_Read]) -> list[_Read]:
    def age(each: _Read) -> tuple[str, int]:
        return str(each.draft.created_at or ""), session_number(each.draft.title)

    handoffs = [each for each in read if each.entry.is_handoff]
    if handoffs and age(handoffs[0]) > age(handoffs[-1]):
        handoffs.reverse()
    return sorted(handoffs, key=age) if all(age(each)[0] for each in handoffs) else handoffs
