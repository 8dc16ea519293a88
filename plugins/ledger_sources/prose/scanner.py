"""One pass over a note's blocks, which keeps track of the list of work that it is in."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

from ledger.model.drafts import Draft
from ledger.model.kinds import severity_rank
from ledger.text.headlines import says_nothing
from ledger.text.labels import WorkList, announces_lessons, labelled, work_list
from ledger.text.markdown import Heading, Item, Outline, Paragraph, Table
from ledger.text.markdown.spans import Span, within
from ledger.text.markers import find_marker
from ledger.text.status_words import DONE_SIGNS, bare_status, sign_status
from ledger_sources.prose.note import Note
from ledger_sources.prose.obligations import obligations
from ledger_sources.prose.reported_drafts import marked, reported
from ledger_sources.prose.statements import Stretch, statements

_LINE = attrgetter("line")
_NO_DEPTH = -1
_STEP = re.compile(r"(?:step )?\d{1,2}[.):] +", re.IGNORECASE)
_STRUCK = re.compile(rf"~~(.+?)~~.*|[{DONE_SIGNS}]\W*(.+)|(?:\*\*)?DONE\b\W+(.+)")
_NO_TASK = re.compile(
    r"\W*(?:optional|maybe|consider|do not|don't(?! forget)|never|note)\b|不", re.I
)
_WORK_COLUMN = re.compile(r"action|item|task|title|what|description|work|step|follow|feature", re.I)


@dataclass(slots=True)
class _List:
    kind: WorkList
    level: int = 0
    """Of its heading, or 0 under a label."""
    depth: int = 0
    is_empty: bool = True


def scan(document: Outline, spans: Sequence[Span], note: Note) -> list[Draft]:
    """The follow-ups, lessons and findings in some stretches of a document, each once."""
    scanner = _Scanner(document, note)
    found: dict[str | None, Draft] = {}
    for span in spans:
        for draft in scanner.read(span):
            earlier = found.get(draft.key)
            if not says_nothing(draft.text) and (not earlier or _outranks(draft, earlier)):
                found[draft.key] = draft
    return list(found.values())


def scan_markers(document: Outline, note: Note) -> Iterator[Draft]:
    """Only marked follow-ups and findings: for files of advice, where "must" is no promise."""
    for paragraph in document.paragraphs:
        for statement in statements(paragraph):
            for draft in _markers(statement.text, statement.line, note, document):
                if draft.kind != "lesson" and not says_nothing(draft.text):
                    yield draft


def _markers(text: str, line: int, note: Note, document: Outline) -> Iterator[Draft]:
    marker = find_marker(text)
    while marker and (text := text[marker.end :]):
        following = find_marker(text)
        said = text[: following.start if following else None].strip()
        yield marked(marker, said, line, note, document)
        marker = following


def _says_done(cell: str) -> bool:
    return "done" in (bare_status(cell), sign_status(cell[:1]))


def _outranks(draft: Draft, earlier: Draft) -> bool:
    if draft.kind == "finding":
        return severity_rank(draft.severity) < severity_rank(earlier.severity)
    return earlier.status == "candidate" or draft.status == "done" or "thread" in draft.fields


class _Scanner:
    def __init__(self, document: Outline, note: Note) -> None:
        self._document = document
        self._note = note
        self._headed: _List | None = None
        self._labelled: _List | None = None
        self._lesson_depth: int | None = None
        """Set while the list items of that depth are lessons."""

    def read(self, span: Span) -> Iterator[Draft]:
        document = self._document
        blocks: list[Heading | Paragraph | Table] = [
            *within(document.headings, span),
            *within(document.paragraphs, span),
            *within(document.tables, span),
        ]
        for block in sorted(blocks, key=_LINE):
            if isinstance(block, Heading):
                yield from self._heading(block)
            elif isinstance(block, Table):
                yield from self._table(block)
            else:
                for statement in statements(block):
                    yield from self._statement(statement)

    def _heading(self, heading: Heading) -> Iterator[Draft]:
        self._labelled = None
        self._lesson_depth = 0 if announces_lessons(heading.title) else None
        if self._headed and heading.level <= self._headed.level:
            self._headed = None
        if kind := work_list(heading.title):
            self._headed = _List(kind, heading.level)
        elif work := self._headed:
            # A numbered heading is the item, and the lists under it are only its details.
            step = _STEP.match(heading.title)
            work.depth = _NO_DEPTH if step else 0
            if step:
                yield self._listed(heading.title[step.end() :], heading.line, work)
        yield from _markers(heading.title, heading.line, self._note, self._document)

    def _table(self, table: Table) -> Iterator[Draft]:
        work = self._labelled or self._headed
        columns = [n for n, name in enumerate(table.header) if _WORK_COLUMN.search(name)]
        for row in table.rows:
            if work and columns:
                done = any(_says_done(cell) for cell in row.cells)
                text = max((row.cells[column] for column in columns), key=len)
                draft = self._listed(text, row.line, work)
                yield _ticked(draft) if done else draft
            else:
                for cell in row.cells:
                    yield from _markers(cell, row.line, self._note, self._document)

    def _statement(self, statement: Stretch) -> Iterator[Draft]:
        text, line, item = statement.text, statement.line, statement.item
        label = labelled(text)
        work = self._list_around(statement, is_label=label is not None)
        is_lesson = self._among_lessons(statement, label)
        if item and statement.opens_item and item.checked is not None:
            yield self._box(statement, item.checked, work)
        elif drafts := list(_markers(text, line, self._note, self._document)):
            yield from (self._threaded(draft) if work else draft for draft in drafts)
        elif label and (kind := work_list(label[0])) and not (work and item and label[1]):
            self._labelled = _List(kind, depth=item.depth + 1 if item else 0)
            if label[1] and not label[1].endswith(":"):
                yield self._listed(label[1], line, self._labelled, is_prose=True)
        elif is_lesson and item:
            if statement.opens_item and item.depth == self._lesson_depth:
                yield reported("lesson", self._whole_item(item), line, self._note)
        elif work and item:
            if statement.opens_item and item.depth == work.depth:
                yield from self._listed_item(statement, work)
        elif work and work.is_empty and not self._leads_in(statement):
            yield self._listed(text, line, work, is_prose=True)
        else:
            for sentence, status in obligations(text):
                yield reported("followup", sentence, line, self._note, status)

    def _among_lessons(self, statement: Stretch, label: tuple[str, str] | None) -> bool:
        item, depth = statement.item, self._lesson_depth
        if label and not label[1] and announces_lessons(label[0]):
            self._lesson_depth = item.depth + 1 if item else 0
            return False
        if depth is not None and (not item or item.depth < depth):
            # A sentence that only leads in to the list does not end it.
            is_lead_in = not (item or label) and statement.text.endswith(":")
            self._lesson_depth = depth if is_lead_in else None
        return self._lesson_depth is not None

    def _whole_item(self, item: Item) -> str:
        inside = within(self._document.paragraphs, (item.line, item.end))
        return " ".join(each.text for block in inside for each in statements(block) if each.item)

    def _leads_in(self, statement: Stretch) -> bool:
        items = within(self._document.items, (statement.line, statement.line + 3))
        return bool(items) or statement.text.endswith((":", "**"))

    def _list_around(self, statement: Stretch, is_label: bool) -> _List | None:
        if work := self._labelled:
            if statement.item:
                is_inside = statement.item.depth >= work.depth
            else:
                is_inside = work.is_empty and not is_label and not work.depth
            if not is_inside:
                self._labelled = None
        return self._labelled or self._headed

    def _box(self, statement: Stretch, checked: bool, work: _List | None) -> Draft:
        draft = next(_markers(statement.text, statement.line, self._note, self._document), None)
        if draft and draft.kind != "followup":
            return draft
        draft = draft or reported("followup", statement.text, statement.line, self._note)
        if work:
            work.is_empty = False
        return self._threaded(_ticked(draft) if checked else draft)

    def _listed_item(self, statement: Stretch, work: _List) -> Iterator[Draft]:
        assert statement.item
        inside = within(self._document.paragraphs, (statement.line, statement.item.end))
        is_group = any(each.item and each.item.checked is not None for each in inside)
        if not is_group:
            yield self._listed(self._whole_item(statement.item), statement.line, work)

    def _listed(self, text: str, line: int, work: _List, is_prose: bool = False) -> Draft:
        """Only a hand-off's successor clears a plan away, so elsewhere a plan is a candidate."""
        work.is_empty = False
        if struck := _STRUCK.fullmatch(text):
            text = next(filter(None, struck.groups()))
        is_sure = self._note.thread or (work.kind is WorkList.OWED and not is_prose)
        status = "open" if is_sure and not _NO_TASK.match(text) else "candidate"
        if status == "candidate" and any(found == "open" for _, found in obligations(text)):
            status = "open"
        draft = self._threaded(reported("followup", text, line, self._note, status))
        return _ticked(draft) if struck else draft

    def _threaded(self, draft: Draft) -> Draft:
        if self._note.thread and draft.kind == "followup":
            draft.fields["thread"] = self._note.thread
        return draft


def _ticked(draft: Draft) -> Draft:
    draft.status = "done"
    draft.tags = ["ticked"]
    return draft
