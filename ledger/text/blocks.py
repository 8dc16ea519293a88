"""Places the parts of a Markdown outline in the text: headings, items, cells, fields and code."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

from ledger.errors import UnreadableSource
from ledger.text.markdown import MAX_NESTING, Heading, Item, Outline, Paragraph, Table, outline

Kind = Literal["heading", "paragraph", "item", "cell", "code"]

_FIELD = re.compile(r"[*_]{0,2}([^\W\d_][\w /&'()-]{0,40}?)[*_]{0,2} ?[:：][*_]{0,2}(?:\s+|$)")
_BOLD_LINE = re.compile(r"\*\*[^*]+\*\*$|__[^_]+__$")
_NEW_THOUGHT = re.compile(
    r"[*_]*[A-Z][a-z]|[\w* -]{1,30}:|[\w-]+ [a-z]+(?:s|ed)\b|[✅✓✔❌•→]|->|<-"
)
_UNFINISHED = re.compile(
    r"(?:,|\b(?:the|an?|of|to|in|on|by|for|with|and|or|is|was|be|via|under|until|once|after))$"
)
_FENCE = re.compile(r"[\s>]*(?:[-*+] +)?(?:`{3,}|~{3,})\s*([\w+-]*)")
_BULLET = re.compile(r"\s*(?:[-*+•]|(\d{1,9})[.)])\s+")
_CELL = re.compile(r"(?:\\\||[^|])+")
_PROSE_FENCES = ("markdown", "md")
_LONGEST_LABEL = 120
_WRAPPED_WIDTH = 60
_CELLS_KEPT = 8


@dataclass(slots=True, eq=False)
class Block:
    """A paragraph, list item, heading, table cell or line of code.

    Notes written one to a line are a block each. HTML comments are none.
    """

    start: int
    end: int
    kind: Kind
    leads: tuple[str, ...] = ()
    """Nearest first: the items above it, and the line that leads in to them."""
    headings: tuple[str, ...] = ()
    """Nearest first."""
    field: str = ""
    """Its own label, as in `**Depends on:** T-1`."""
    column: str = ""
    columns: tuple[str, ...] = ()
    """The headers of its table."""
    row: tuple[str, ...] = ()
    """The other cells of its table row."""
    ticked: bool | None = None
    """None where there is no check box."""
    is_numbered: bool = False
    is_quoted: bool = False

    @property
    def labels(self) -> tuple[str, ...]:
        """Nearest first: its column, the items above it, the line that leads in, its headings."""
        return tuple(filter(None, (self.column, *self.leads, *self.headings)))

    @property
    def is_code(self) -> bool:
        return self.kind == "code"

    @property
    def is_heading(self) -> bool:
        return self.kind == "heading"


def blocks_of(text: str) -> list[Block]:
    """In the order of the text."""
    lines = text.replace("\r", " ").replace("\ufeff", " ").split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    try:
        return sorted(_Placer(lines, starts).blocks(), key=lambda block: block.start)
    except UnreadableSource:
        # Nested too deep to have a structure. Its words can still be read.
        spans = zip(starts, lines, strict=False)
        return [Block(start, start + len(line), "paragraph") for start, line in spans]


class _Placer:
    def __init__(self, lines: list[str], starts: list[int], above: tuple[str, ...] = ()) -> None:
        self._outline: Outline = outline("\n".join(lines))
        self._lines, self._starts = lines, starts
        self._above = self._headings = above
        self._lead_in = ""
        self._lead_in_end = 0
        self._blocks: list[Block] = []
        self._heading_lines = [each.line for each in self._outline.headings]

    def blocks(self) -> list[Block]:
        found = self._outline
        self._front_matter()
        parts: list[Heading | Paragraph | Table] = [*found.headings, *found.paragraphs]
        for part in sorted([*parts, *found.tables], key=lambda each: each.line):
            if isinstance(part, Heading):
                self._heading(part)
            elif isinstance(part, Table):
                self._table(part)
            else:
                self._paragraph(part)
        for line, end in found.verbatim:
            self._verbatim(line, end)
        return self._blocks

    def _add(self, kind: Kind, line: int, content: str, item: Item | None = None) -> Block:
        """`content` is the end of that line, or a heading's title."""
        start = self._starts[line - 1] + max(0, self._lines[line - 1].rfind(content))
        leads = []
        while item:
            leads.append(item.text.partition("\n")[0].strip()[:_LONGEST_LABEL])
            item = item.parent
        block = Block(start, start + len(content), kind, headings=self._headings)
        block.leads = tuple(filter(None, (*leads, self._lead_in[-_LONGEST_LABEL:])))
        if kind != "code" and (field := _FIELD.match(content)):
            block.field = field[1]
        self._blocks.append(block)
        return block

    def _front_matter(self) -> None:
        for number, line in enumerate(self._lines[: self._outline.body_line - 1], 1):
            bullet = _BULLET.match(line)
            if not (bullet or line.startswith(" ")):
                self._lead_in = ""
            if content := line[bullet.end() if bullet else 0 :].strip():
                block = self._add("item" if bullet else "paragraph", number, content)
                self._lead_in = self._lead_in or block.field
        self._lead_in = ""

    def _heading(self, heading: Heading) -> None:
        self._lead_in, self._headings = "", self._titles(heading.parent)
        self._add("heading", heading.line, heading.title)
        self._headings = self._titles(heading)

    def _titles(self, heading: Heading | None) -> tuple[str, ...]:
        chain = (heading, *heading.ancestors()) if heading else ()
        return (*(each.title[:_LONGEST_LABEL] for each in chain), *self._above)

    def _paragraph(self, paragraph: Paragraph) -> None:
        item, previous = paragraph.item, ""
        if not item and paragraph.line > self._lead_in_end + 1:
            self._lead_in = ""
        for number, line in enumerate(map(str.strip, paragraph.text.split("\n")), paragraph.line):
            if line.startswith("<!--") and line.endswith("-->"):
                continue
            if previous and _continues(previous, line):
                self._blocks[-1].end = self._starts[number - 1] + len(
                    self._lines[number - 1].rstrip()
                )
            elif item and number == item.line:
                block = self._add("item", number, line, item.parent)
                bullet = _BULLET.match(self._lines[number - 1])
                block.ticked, block.is_numbered = item.checked, bool(bullet and bullet[1])
            else:
                if item and line and not self._lines[number - 1][0].isspace() and not item.quoted:
                    # Markdown takes a label straight after a list for more of its last item.
                    item, self._lead_in = None, ""
                if not item and _leads_in(line):
                    self._lead_in = ""
                self._add("paragraph", number, line, item)
            self._blocks[-1].is_quoted = paragraph.quoted
            if not item and _leads_in(line):
                self._lead_in, self._lead_in_end = line, number + 1
            previous = line

    def _table(self, table: Table) -> None:
        for number in (table.line, *(row.line for row in table.rows)):
            line = self._lines[number - 1].rstrip()
            cells = list(_CELL.finditer(line, len(line) - len(line.lstrip(" \t>"))))
            texts = [cell[0].strip() for cell in cells]
            for index, cell in enumerate(cells):
                block = self._add("cell", number, texts[index])
                block.start = self._starts[number - 1] + cell.end() - len(cell[0].lstrip())
                block.end = block.start + len(texts[index])
                if number != table.line:
                    block.column = "".join(table.header[index : index + 1])
                    block.columns = tuple(table.header[:_CELLS_KEPT])
                before = texts[max(0, index - _CELLS_KEPT) : index]
                block.row = (*before, *texts[index + 1 : index + 1 + _CELLS_KEPT])

    def _verbatim(self, line: int, end: int) -> None:
        lines, starts = self._lines[line - 1 : end - 1], self._starts[line - 1 : end - 1]
        if lines[0].lstrip(" \t>").startswith("<!--"):
            return
        nearest = bisect_left(self._heading_lines, line)
        self._headings = self._titles(self._outline.headings[nearest - 1] if nearest else None)
        self._lead_in, fence = "", _FENCE.match(lines[0])
        if fence:
            last = -1 if len(lines) > 1 and _FENCE.fullmatch(lines[-1]) else None
            lines, starts, line = lines[1:last], starts[1:last], line + 1
        # A plan may come wrapped in a fence, or indented as a whole.
        if fence[1].lower() in _PROSE_FENCES if fence else _BULLET.match(lines[0]):
            indent = min((len(e) - len(e.lstrip()) for e in lines if e.strip()), default=0)
            if len(self._headings) < MAX_NESTING and (fence or indent):
                inner = [each[indent:] for each in lines], [each + indent for each in starts]
                self._blocks += _Placer(*inner, (*self._headings, "")).blocks()
                return
        for number, content in enumerate(map(str.strip, lines), line):
            if content:
                self._add("code", number, content)


def _leads_in(line: str) -> bool:
    is_title = len(line.split()) <= 3 and line[-1:].isalpha() and ":" not in line
    return is_title or line.rstrip("*_").endswith(":") or _BOLD_LINE.match(line) is not None


def _continues(previous: str, line: str) -> bool:
    """A wrapped sentence, as opposed to notes written one to a line."""
    if _UNFINISHED.search(previous[-10:]):
        return True
    if previous.rstrip("*_").endswith(":"):
        return False
    is_wrapped = len(previous) >= _WRAPPED_WIDTH
    return (is_wrapped and line[:1].islower()) or not _NEW_THOUGHT.match(line)
