"""Splits a record into labelled assertions, however its author laid them out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ledger.text.markdown import Heading, Outline, Paragraph, Table, plain
from ledger.text.markdown.spans import within
from ledger_sources.adr.field_names import label_of, split_labels, starts_statement
from ledger_sources.adr.status_phrases import only_status

_OPTIONS = re.compile(
    r"(?i)\b(?:alternatives?|options?|considered|pros and cons|candidates?|approach \w|examples?"
    r"|templates?|appendix|legend|rejected \w+|previous|prior art)\b"
)
_OPTIONS_FOLLOW = re.compile(r"(?i)\b(?:alternatives|options|rejected)(?: \w+)?[*_]*:[*_]*$")
_FRONT_SECTION = re.compile(
    r"(?i)\W*(?:\d+\W+)?(?:meta ?data|(?:document |record |adr )?(?:info(?:rmation)?|control)"
    r"|header|details|(?:\w+ )?notice)\W*"
)
_BADGE = re.compile(r"(?i)shields\.io/badge/status-([a-z_%0-9]+)")
_TAG = re.compile(r"</?(?:b|strong|em|i|span|p|div|sub|sup|font|a)\b[^<>]*>")
_CALLOUT_FENCE = re.compile(r"(?m)^ *:::+[\w-]*|\{\{[%<][^{}]*[%>]\}\}|\{%[^{}]*%\}")
_BREAK = re.compile(r"(?i)<br ?/?>")
_WITHOUT_COLON = re.compile(r"(?im)^(?:\*\*status\*\*|__status__|status [-–—]|status\n:) +(?=\w)")


@dataclass(slots=True)
class Assertion:
    label: str | None
    """One of the meanings in `labels`, or None for plain prose."""
    text: str
    line: int
    up_front: bool = True
    """It stands where a record describes itself, rather than somewhere in its argument."""
    section: str = ""


def assertions(page: Outline, line: int, end: int) -> list[Assertion]:
    """What the lines say, leaving out code and the sections on options that were not chosen."""
    headings = within(page.headings, (line, end))
    found = list(_in_section(page, line, headings[0].line if headings else end, None, True))
    for heading in headings:
        inside = [each for each in (heading, *heading.ancestors()) if each.line >= line]
        titles = [plain(each.title) for each in inside]
        if not any(_OPTIONS.search(title) and not label_of(title) for title in titles):
            found += _under_heading(page, heading, titles[0], min(heading.own_end, end))
    return found


def _under_heading(page: Outline, heading: Heading, title: str, end: int) -> Iterator[Assertion]:
    label = label_of(title)
    if inline := [pair for pair in split_labels(heading.title) if pair[0] and pair[1]]:
        yield from (Assertion(name, value, heading.line) for name, value in inline)
    up_front = bool(inline) or label == "status" or _FRONT_SECTION.fullmatch(title) is not None
    for statement in _in_section(page, heading.body_line, end, label, up_front):
        statement.section = title
        yield statement


def _in_section(
    page: Outline, line: int, end: int, label: str | None, up_front: bool
) -> Iterator[Assertion]:
    tables = within(page.tables, (line, end))
    found = [each for table in tables for each in _in_table(table, label)]
    pending, among_options = None, False
    for paragraph in within(page.paragraphs, (line, end)):
        item = paragraph.item
        if item and item.checked is False:
            continue
        if item and (among_options or (item.depth > 0 and not (pending or label))):
            continue
        if not item:
            among_options = _OPTIONS_FOLLOW.search(paragraph.text) is not None
        if pending and not (item and (item.depth > 0 or not pending[1])):
            # A label that stands alone also takes the one paragraph that follows it.
            pending = pending if found and not found[-1].text and not item else None
        for statement in _in_paragraph(paragraph):
            if statement.label:
                pending = None if statement.text else (statement.label, item)
            else:
                statement.label = pending[0] if pending else label
            found.append(statement)
    for statement in sorted(found, key=lambda each: each.line):
        if statement.text:
            statement.up_front = up_front
            yield statement


def _in_paragraph(paragraph: Paragraph) -> Iterator[Assertion]:
    """Wrapped lines are joined, unless a line opens a statement of its own."""
    groups: list[tuple[int, list[str]]] = []
    bare = _WITHOUT_COLON.sub("Status: ", _CALLOUT_FENCE.sub("", _TAG.sub("", paragraph.text)))
    lines = enumerate(bare.split("\n"), paragraph.line)
    for number, text in ((at, part) for at, line in lines for part in _BREAK.split(line)):
        if badge := _BADGE.search(text):
            yield Assertion("status", badge[1].replace("%20", " ").replace("_", " "), number)
        elif groups and not starts_statement(text):
            groups[-1][1].append(text.strip())
        else:
            groups.append((number, [text.strip()]))
    for number, parts in groups:
        yield from (Assertion(*pair, number) for pair in split_labels(" ".join(parts).strip()))


def _in_table(table: Table, section: str | None) -> Iterator[Assertion]:
    """A record's own table: a name and a value a row, or names above one row of values."""
    names = [label_of(cell) for cell in table.header]
    if len(table.rows) == 1 and (len(names) > 2 or all(names)) and "status" in names:
        row = table.rows[0]
        pairs = zip(names, row.cells, strict=False)
        yield from (Assertion(name, value, row.line) for name, value in pairs if name)
    elif len(names) > 2 and section == "status" and {"status", "date"} <= set(names):
        for row in table.rows:
            cells = dict(zip(names, row.cells, strict=False))
            yield Assertion("status", f"{cells.get('date')}: {cells.get('status')}", row.line)
    elif len(names) == 2:
        rows = [(table.header, table.line), *((row.cells, row.line) for row in table.rows)]
        column = names.index("status") if "status" in names else None
        if column is not None and any(only_status(plain(c[column])) for c, _ in rows[1:]):
            # Status and date as columns: a history.
            yield from (Assertion("status", ": ".join(cells), line) for cells, line in rows[1:])
            return
        for (name, value), line in rows:
            if label := label_of(name):
                yield Assertion(label, value, line)
