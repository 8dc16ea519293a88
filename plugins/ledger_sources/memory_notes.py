"""The folders in which coding agents keep one note a file, beside an index, `MEMORY.md`."""

import re
from collections.abc import Iterator

from ledger import hookimpl
from ledger.errors import UnreadableSource
from ledger.model.drafts import Draft
from ledger.model.sources import Parsed, SourceFile, SourceFormat
from ledger_sources.parsing.dates import find_date
from ledger_sources.parsing.front_matter import peek_front_matter
from ledger_sources.parsing.values import Row
from ledger_sources.prose import Note, is_noise
from ledger_sources.prose.aspects import aspects_in, lesson_fields
from ledger_sources.prose.documents import MARKDOWN, Document, refuse_scaffolding
from ledger_sources.prose.reported import headline
from ledger_sources.prose.scanning import scan_markers

_FOLDERS = ("memory", "memories", "memory-bank", "agent-memory")
_TYPE = re.compile(r"(?mi)^\s*type\s*:\s*[\"']?(user|feedback|project|reference)\b")
_INDEX_LINE = re.compile(r"\s*(?:[-*+|]|\d+\.)\s*\**\[.*\]\((?!https?:)[^()]*\.md\).*")
_LESSON_HEADING = re.compile(r"lesson|gotcha|pitfall|feedback|mistake|learning", re.IGNORECASE)
_LONGEST_ID = 80


class MemoryNotes:
    name = "memory-notes"
    patterns = (
        *(f"**/.*/{folder}/**/*.md" for folder in _FOLDERS),
        *("/memory/*.md", "memory-bank/*.md", "/memory.md", "**/memory/memory.md"),
    )

    def detect(self, file: SourceFile) -> int:
        if file.location.suffix.lower() not in MARKDOWN:
            return 0
        if peek_front_matter(file.head).text("name") and _TYPE.search(file.head[:2000]):
            return 85
        if _is_index(file):
            return 55
        in_folder = any(part.lower() in _FOLDERS for part in file.location.parts[-3:-1])
        # A dated file is that day's log, and one called a hand-off is a hand-off.
        is_log = find_date(file.location.name) or re.search(
            r"(?i)hand.?o|log\b", file.location.name
        )
        return 45 if in_folder and not is_log else 0

    def parse(self, file: SourceFile) -> Iterator[Parsed]:
        document = Document(file)
        if document.matter.text("name") and not _is_index(file):
            yield _note(document)
        else:
            refuse_scaffolding(file)
            notes = list(_sections(document))
            if not notes and _is_index(file):
                raise UnreadableSource("It is the index of a memory folder, and holds no notes.")
            yield from document.warnings()
            yield from notes
        note = Note(created_at=document.created_at, line=1)
        yield from scan_markers(document.outline, note)


def _is_index(file: SourceFile) -> bool:
    return file.location.stem.lower() == "memory"


def _note(document: Document) -> Draft:
    matter, outline, stem = document.matter, document.outline, document.file.location.stem
    nested = matter.get("metadata")
    metadata = Row(nested if isinstance(nested, dict) else {})
    name, description = str(matter.text("name")), matter.text("description")
    note_type = (matter.text("type") or metadata.text("type") or "").lower()
    span = outline.body_line, outline.end
    body = document.text([span])
    is_slug = re.fullmatch(r"\w+(?:[-_]\w+)+", name) is not None
    title = description if description and is_slug else name
    is_lesson = note_type in ("feedback", "lesson")
    return Draft(
        "lesson" if is_lesson else "fact",
        title,
        "\n\n".join(part for part in (description, body) if part and part != title),
        id="-".join(re.findall(r"\w+", name.lower()))[:_LONGEST_ID].strip("-") or None,
        aliases=[stem] if "_" in stem and stem != name.lower() else [],
        tags=[note_type, *matter.names("tags"), *(["noise"] if is_noise(body) else [])],
        fields=dict(lesson_fields(aspects_in(document, span))) if is_lesson else {},
        created_at=document.created_at or metadata.date("created", "date"),
        updated_at=matter.date("updated", "modified") or metadata.date("updated", "modified"),
        line=1,
    )


def _sections(document: Document) -> Iterator[Draft]:
    """A file without a note's front matter holds a note under each heading."""
    parts = [(None, document.preamble)] + [
        (heading, (heading.body_line, heading.own_end)) for heading in document.outline.headings
    ]
    for heading, span in parts:
        lines = document.text([span]).split("\n")
        text = "\n".join(line for line in lines if not _INDEX_LINE.fullmatch(line)).strip()
        if text:
            title = (document.title(heading).text if heading else "") or headline(lines[0])
            yield Draft(
                "lesson" if heading and _LESSON_HEADING.search(title) else "fact",
                title,
                text,
                created_at=document.written_at(heading) if heading else document.created_at,
                line=heading.line if heading else span[0],
            )


@hookimpl
def register_sources() -> list[SourceFormat]:
    return [MemoryNotes()]
