"""Turns a memory note into a lesson or a fact."""

import re
from collections.abc import Iterator

from ledger.errors import UnreadableSource
from ledger.model.drafts import Draft
from ledger.model.sources import Parsed, SourceFile
from ledger.text.headlines import headline
from ledger_sources.prose import Note, is_noise
from ledger_sources.prose.aspects import aspects_in, lesson_fields
from ledger_sources.prose.prose_file import ProseFile
from ledger_sources.prose.scanner import scan_markers
from ledger_sources.syntax.page_roles import is_memory_index, refuse_scaffolding
from ledger_sources.syntax.values import LooseRow

_INDEX_LINE = re.compile(r"\s*(?:[-*+|]|\d+\.)\s*\**\[.*\]\((?!https?:)[^()]*\.md\).*")
_LESSON_HEADING = re.compile(r"lesson|gotcha|pitfall|feedback|mistake|learning", re.IGNORECASE)
_LONGEST_ID = 80


def read_memory(file: SourceFile) -> Iterator[Parsed]:
    document = ProseFile(file)
    if document.matter.text("name") and not is_memory_index(file):
        yield _note(document)
    else:
        refuse_scaffolding(file)
        notes = list(_sections(document))
        if not notes and is_memory_index(file):
            raise UnreadableSource("It is the index of a memory folder, and holds no notes.")
        yield from document.warnings()
        yield from notes
    yield from _marked(document)


def notes_in(document: ProseFile) -> Iterator[Draft]:
    yield from _sections(document)
    yield from _marked(document)


def _marked(document: ProseFile) -> Iterator[Draft]:
    return scan_markers(document.outline, Note(created_at=document.created_at, line=1))


def _note(document: ProseFile) -> Draft:
    matter, outline, stem = document.matter, document.outline, document.file.location.stem
    nested = matter.get("metadata")
    if not isinstance(nested, dict):
        # Front matter that is not valid YAML gives a nested mapping as one line of text.
        nested = dict(re.findall(r"\b(\w++): (\S+)", matter.text("metadata")))
    metadata = LooseRow(nested)
    name, description = str(matter.text("name")), matter.text("description")
    note_type = (matter.text("type") or metadata.text("type") or "").lower()
    span = outline.body_line, outline.end
    body = document.text([span])
    is_slug = re.fullmatch(r"(?=.+[-_].)\w++(?:-\w++)*+", name) is not None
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


def _sections(document: ProseFile) -> Iterator[Draft]:
    """A file without a note's front matter holds a note under each heading."""
    parts = [(None, document.preamble)] + [
        (heading, (heading.body_line, heading.own_end)) for heading in document.outline.headings
    ]
    for heading, span in parts:
        lines = document.text([span]).split("\n")
        text = "\n".join(line for line in lines if not _INDEX_LINE.fullmatch(line)).strip()
        # A tool's skeleton has sections with only an empty bullet, or a comment.
        if (text.partition("-->")[2] if text.startswith("<!--") else text).strip("-*_ \n"):
            title = (document.title(heading).text if heading else "") or headline(lines[0])
            yield Draft(
                "lesson" if heading and _LESSON_HEADING.search(title) else "fact",
                title,
                text,
                created_at=document.written_at(heading) if heading else document.created_at,
                line=heading.line if heading else span[0],
            )
