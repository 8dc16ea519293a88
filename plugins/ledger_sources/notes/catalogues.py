"""Divides a file of lessons or failures into records: by heading, list item or table row."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from ledger.model.drafts import Draft
from ledger.model.sources import Parsed, SourceFile
from ledger.text.dates import find_date
from ledger.text.headlines import fingerprint, headline, says_nothing
from ledger.text.id_shapes import SERIAL_ID
from ledger.text.labels import labelled, work_list
from ledger.text.markdown import Heading, Item, Table, plain
from ledger.text.markdown.spans import Span, within
from ledger.text.markers import severity_in
from ledger.text.status_words import OUTDATED, incident_status
from ledger_sources.prose.aspects import (
    aspect_named,
    aspects_in,
    incident_fields,
    lesson_fields,
    status_of_incident,
)
from ledger_sources.prose.note import Note
from ledger_sources.prose.prose_file import ProseFile
from ledger_sources.prose.scanner import scan_markers
from ledger_sources.syntax.page_roles import refuse_scaffolding

_NUMBER = re.compile(r"(?:(?:lesson|incident|failure) )?#?\d{1,4}(?:[.):]| [—\u2013-]) +", re.I)
_OWN_ID = re.compile(rf"\[?({SERIAL_ID})\]?[\s:.—\u2013-]+(?=\S)")
_BRACKETED = re.compile(r"\s?[(\[]([^()\[\]]+)[)\]]$")
_ABOUT_THE_FILE = re.compile(
    r"\W*(?:(?:table of )?contents|(?:quick )?index\b.*|.*\btemplate\b.{0,20}|(?:entry )?(?:format"
    r"|schema)|(?:how|when) to use\b.*|purpose|about|introduction|provenance\b.*|see also"
    r"|references|yyyy\b.*)\W*",
    re.IGNORECASE,
)
_SYMPTOM = re.compile(r"(?mi)^[\W_]{0,8}symptoms?\b")
_OPENS_A_FORM = re.compile(r"(?:- )?[*_]*(slug|date)[*_]*:", re.IGNORECASE)
_UPDATED = re.compile(r"(?mi)^[\W_]{0,8}(?:last[ _-](?:updated|seen)|updated)[*_]*:(.{1,60})")
_DELETED = re.compile(r"\W*(?:deleted|removed|retired)\b", re.IGNORECASE)
_UNSHIPPED = re.compile(r"never (?:shipped|built|executed)|unshipped|abandoned", re.IGNORECASE)
_SUPERSEDED = re.compile(rf"\W*(?:{OUTDATED}|wrong)\b", re.IGNORECASE)


def read_catalogue(file: SourceFile, of_lessons: bool) -> Iterator[Parsed]:
    refuse_scaffolding(file)
    document = ProseFile(file)
    yield from document.warnings()
    catalogue = _Catalogue(document, of_lessons)
    is_one = any(key in document.matter for key in ("slug", "lesson", "applies_when"))
    drafts = [catalogue.as_one()] if is_one else list(catalogue.drafts())
    titles = Counter(fingerprint(draft.title) for draft in drafts)
    for draft in drafts:
        is_repeated = titles[fingerprint(draft.title)] > 1
        draft.key = draft.id or fingerprint(draft.title, draft.text if is_repeated else None)
    yield from drafts
    yield from scan_markers(document.outline, Note(created_at=document.created_at, line=1))


class _Catalogue:
    def __init__(self, document: ProseFile, of_lessons: bool) -> None:
        self._document = document
        self._outline = document.outline
        self._of_lessons = of_lessons

    def as_one(self) -> Draft:
        """A file that is one lesson, described by its front matter."""
        matter, span = self._document.matter, (self._outline.body_line, self._outline.end)
        text = self._document.text([span])
        headings = [self._document.title(heading).text for heading in self._outline.headings]
        title = matter.text("title", "lesson", "name") or next(iter(headings), headline(text))
        aspects = aspects_in(self._document, span)
        for name in ("evidence", "applies_when", "error", "project", "status", "severity", "slug"):
            aspects |= {name: value} if (value := matter.text(name)) else {}
        for name in ("stack", "tags"):
            aspects |= {name: ", ".join(values)} if (values := matter.names(name)) else {}
        draft = self._record(title, text, aspects, 1, self._document.created_at)
        draft.updated_at = matter.date("updated", "last_updated", "last_seen") or draft.updated_at
        return draft

    def drafts(self) -> Iterator[Draft]:
        yield from self._section(None, self._document.preamble)
        end = 0
        for heading in self._outline.headings:
            if heading.line >= end:
                end = heading.end if self._has_fields_below(heading) else heading.own_end
                yield from self._section(heading, (heading.body_line, end))

    def _has_fields_below(self, heading: Heading) -> bool:
        fields = [child for child in heading.children if aspect_named(child.title)]
        if heading.level > 1 and _OWN_ID.match(plain(heading.title)):
            return not any(_OWN_ID.match(plain(child.title)) for child in heading.children)
        if heading.level == 1 and len(fields) < 2:
            return False
        return 2 * len(fields) >= len(heading.children) and not any(c.children for c in fields)

    def _section(self, heading: Heading | None, span: Span) -> Iterator[Draft]:
        document = self._document
        if not (text := document.text([span])):
            return
        title = document.title(heading) if heading else None
        name = "" if not title or title.is_bare_date else title.undated
        if title and _OWN_ID.match(title.text) and not _OWN_ID.match(name):
            name = title.text  # The date is a part of the id, as in LRN-20260102-001.
        line = heading.line if heading else span[0]
        at = document.written_at(heading) if heading else document.created_at
        aspects = aspects_in(document, span)
        is_numbered = _NUMBER.match(name) or _OWN_ID.match(name)
        is_intro = bool(self._outline.headings) and (
            not heading or (heading.level == 1 and bool(heading.children) and not aspects)
        )
        if _ABOUT_THE_FILE.fullmatch(name[:100]) or work_list(name):
            yield Draft("journal", name, text, tags=["noise"], created_at=at, line=line)
        elif not is_numbered and (parts := self._parts(span, at)):
            yield from (draft for draft, _ in parts)
            if rest := document.text(_without(span, [taken for _, taken in parts])):
                yield Draft("journal", name or headline(rest), rest, created_at=at, line=line)
        elif is_intro or not (self._of_lessons or is_numbered or aspects or _status_in(name)):
            yield Draft("journal", name or headline(text), text, created_at=at, line=line)
        else:
            draft = self._record(name, text, aspects, line, at)
            tables = within(self._outline.tables, span)
            draft.retires = [each for table in tables for each in _deleted_names(table)]
            yield draft
            if _UNSHIPPED.search(name):
                yield from (plan for table in tables for plan in _unshipped_plans(table, at))

    def _parts(self, span: Span, at: str | None) -> list[tuple[Draft, Span]]:
        """The records of a section that is a table or a list of them, and not one itself."""
        if forms := self._forms(span, at):
            return forms
        rows = [
            row for table in within(self._outline.tables, span) for row in self._rows(table, at)
        ]
        items = [item for item in within(self._outline.items, span) if item.depth == 0]
        prose = [each for each in within(self._outline.paragraphs, span) if not each.item]
        texts = [item.text for item in items] + [each.text for each in prose]
        labels = (labelled(text.partition("\n")[0]) for text in texts)
        names = [aspect_named(label[0]) for label in labels if label]
        has_fields = any(name and name != "lesson" for name in names)
        is_explained = bool(prose) and not self._is_under_title(span)
        if rows or has_fields or not self._of_lessons or is_explained:
            return rows
        return [self._item(item, span, at) for item in items if not says_nothing(item.text)]

    def _forms(self, span: Span, at: str | None) -> list[tuple[Draft, Span]]:
        """Runs of labelled lines, each of which opens with its slug or its date."""
        lines = self._outline.prose_lines(*span)
        marks = [(n, match[1].lower()) for n, line in lines if (match := _OPENS_A_FORM.match(line))]
        starts = [n for n, label in marks if label == marks[0][1]]
        if len(starts) < 2 and not (starts and self._is_under_title(span)):
            return []
        forms = []
        for form in pairwise((*starts, span[1])):
            if aspects := aspects_in(self._document, form):
                text, written = self._document.text([form]), self._document.date_line(form)
                forms.append((self._record("", text, aspects, form[0], written or at), form))
        return forms if len(forms) > 1 or any(draft.id for draft, _ in forms) else []

    def _is_under_title(self, span: Span) -> bool:
        above = within(self._outline.headings, (span[0] - 2, span[0]))
        return not any(heading.level > 1 for heading in above)

    def _item(self, item: Item, section: Span, at: str | None) -> tuple[Draft, Span]:
        span = item.line, min(item.end, section[1])
        text = re.sub(r"^\s*(?:[-*+]|\d+[.)])\s+", "", self._document.text([span]))
        title = headline(item.text)
        if (found := find_date(title)) and found.start <= 1:
            at, title = found.at, title[found.end :].lstrip(" :)]—\u2013-")
        return self._record(title, text, aspects_in(self._document, span), item.line, at), span

    def _rows(self, table: Table, at: str | None) -> Iterator[tuple[Draft, Span]]:
        names = [aspect_named(cell) for cell in table.header]
        if "lesson" not in names and not ({"symptom", "error"} & {*names} and len({*names}) > 2):
            return
        start = table.line
        for row in (row for row in table.rows if any(row.cells)):
            aspects = {name: cell for name, cell in zip(names, row.cells, strict=True) if name}
            cells = list(zip(table.header, row.cells, strict=True))
            text = "\n".join(f"{plain(label)}: {cell}" for label, cell in cells if cell)
            dates = (find_date(cell) for label, cell in cells if "date" in label.lower())
            found = next(filter(None, dates), None)
            aspects = {name: cell for name, cell in aspects.items() if cell}
            yield (
                self._record("", text, aspects, row.line, found.at if found else at),
                (start, row.line + 1),
            )
            start = row.line + 1

    def _record(
        self, title: str, text: str, aspects: dict[str, str], line: int, at: str | None
    ) -> Draft:
        is_incident = not self._of_lessons or ("root_cause" in aspects and _SYMPTOM.search(text))
        own_id = _OWN_ID.match(title)
        title = title[own_id.end() :] if own_id else _without_number(title)
        if own_id and " " not in title and "summary" in aspects:
            title = headline(aspects["summary"])  # The heading gives only a category.
        stated = _status_in(title) if is_incident else None
        first = aspects.get("symptom" if is_incident else "lesson") or text
        draft = Draft(
            "incident" if is_incident else "lesson",
            (_BRACKETED.sub("", title) if stated else title) or headline(first),
            text,
            id=own_id[1] if own_id else plain(aspects.get("slug", ""))[:80] or None,
            raw_status=stated or aspects.get("status"),
            tags=re.findall(r"[^\s,`#\[\]]+", aspects.get("tags", "")),
            severity=severity_in(aspects.get("severity")),
            fields=dict(incident_fields(aspects) if is_incident else lesson_fields(aspects)),
            created_at=at,
            line=line,
        )
        if (label := _UPDATED.search(text)) and (updated := find_date(label[1])):
            draft.created_at, draft.updated_at = min(at or updated.at, updated.at), updated.at
        if is_incident:
            draft.status = status_of_incident(draft.raw_status, aspects)
        elif _SUPERSEDED.match(draft.raw_status or ""):
            draft.status = "superseded"
        return draft


def _without_number(title: str) -> str:
    return title[match.end() :] if (match := _NUMBER.match(title)) else title


def _status_in(title: str) -> str | None:
    match = _BRACKETED.search(title)
    return match[1] if match and incident_status(match[1]) else None


def _without(span: Span, taken: list[Span]) -> list[Span]:
    edges = [span[0], *(edge for each in sorted(taken) for edge in each), span[1]]
    return list(zip(edges[::2], edges[1::2], strict=True))


def _deleted_names(table: Table) -> list[str]:
    columns = [n for n, cell in enumerate(table.header) if _DELETED.match(cell)]
    cells = (row.cells[column] for row in table.rows for column in columns)
    return [name for cell in cells for name in re.findall(r"`([^`]+)`", cell)]


def _unshipped_plans(table: Table, at: str | None) -> Iterator[Draft]:
    for row in table.rows:
        if title := plain(row.cells[0]):
            text = " ".join(row.cells[1:])
            yield Draft("plan", title, text, status="abandoned", created_at=at, line=row.line)
