"""The sentence around a span of Markdown, and the headings and labels that it stands under."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

_FENCE = re.compile(r"[ \t>]*(?:[-*+] +)?(`{3,}+|~{3,}+)[ \t]*([\w+-]*)[^`]*$")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+")
_MARKER = re.compile(r"([ \t>]*+)((?:[-*+•]|\d{1,3}[.)])[ \t]+)?(?:\[([ xX])\][ \t]*)?")
_RULE = re.compile(r"[ \t|:]*+[-=]{2,}+[-=|: \t]*+$")
_CELL = re.compile(r"(?:\\\||[^|])+")
_BOLD_LINE = re.compile(r"\*\*[^*]+\*\*$|__[^_]+__$")
_NEW_THOUGHT = re.compile(r"[*_]*[A-Z][a-z]|[\w* -]{1,30}:|[\w-]+ [a-z]+(?:s|ed)\b|[✅✓✔❌]")
_UNFINISHED = re.compile(
    r"(?:,|\b(?:the|an?|of|to|in|on|by|for|with|and|or|is|was|be|via|under|until|once|after))$"
)
_END = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\b[cC]f)(?<!\betc)[.!?][\"'”’)*_]*+(?=\s)|[。！？]"
)
_PROSE_FENCES = ("markdown", "md")
_LONGEST_LABEL = 120
_LONGEST_SENTENCE = 800
_WRAPPED_WIDTH = 60


@dataclass(slots=True)
class Block:
    """A paragraph, list item, heading, table cell or line of code."""

    start: int
    end: int
    labels: tuple[str, ...] = ()
    """Nearest first: its column, the items above it, the line that leads in, its headings."""
    is_code: bool = False
    is_heading: bool = False
    ticked: bool | None = None
    """None where there is no check box."""
    row: tuple[str, ...] = ()
    """The other cells of its table row."""


@dataclass(slots=True, frozen=True)
class Sentence:
    start: int
    end: int
    text: str
    block: Block


@dataclass(slots=True)
class _Outline:
    """What the line being read stands under."""

    headings: list[tuple[int, str]] = field(default_factory=list)
    items: list[tuple[int, str]] = field(default_factory=list)
    lead_in: str = ""
    columns: list[str] = field(default_factory=list)

    def labels(self) -> tuple[str, ...]:
        items = [label for _, label in reversed(self.items)]
        headings = [label for _, label in reversed(self.headings)]
        return tuple(each[-_LONGEST_LABEL:] for each in (*items, self.lead_in, *headings) if each)

    def enter_heading(self, level: int, title: str) -> None:
        self.headings = [each for each in self.headings if each[0] < level] + [(level, title)]
        self.items, self.lead_in = [], ""


class Prose:
    def __init__(self, text: str) -> None:
        self.text = text
        self._sentences = [each for block in _Blocks(text).read() for each in _split(text, block)]
        self._starts = [each.start for each in self._sentences]

    def __iter__(self) -> Iterator[Sentence]:
        return iter(self._sentences)

    def sentence_at(self, position: int) -> Sentence:
        """Outside every sentence, as on the line that opens a fence, an empty one of code."""
        index = bisect_right(self._starts, position) - 1
        if index >= 0 and position < self._sentences[index].end:
            return self._sentences[index]
        return Sentence(position, position, "", Block(position, position, is_code=True))


@lru_cache(maxsize=1)
def prose_of(text: str) -> Prose:
    """Several checks read the same text, one after another."""
    return Prose(text)


def _split(text: str, block: Block) -> Iterator[Sentence]:
    start = block.start
    ends = [] if block.is_code else [end.end() for end in _END.finditer(text, start, block.end)]
    for end in (*ends, block.end):
        while end - start > _LONGEST_SENTENCE:
            limit = start + _LONGEST_SENTENCE
            cut = text.rfind(" ", start, limit) + 1 or limit
            yield Sentence(start, cut, text[start:cut], block)
            start = cut
        if text[start:end].strip():
            yield Sentence(start, end, text[start:end], block)
        start = end


class _Blocks:
    def __init__(self, text: str) -> None:
        self._text = text
        self._blocks: list[Block] = []
        self._outline = _Outline()
        self._fence = ""
        self._in_prose_fence = False
        self._previous = ""
        """The line above, while the next may continue it."""

    def read(self) -> list[Block]:
        start = 0
        lines = self._text.split("\n")
        for line, following in zip(lines, [*lines[1:], ""], strict=True):
            if not self._read_code(line.rstrip(), start):
                self._read_line(line.rstrip(), start, following.rstrip())
            start += len(line) + 1
        return self._blocks

    def _read_code(self, line: str, start: int) -> bool:
        fence = _FENCE.match(line)
        if self._fence:
            if fence and fence[1].startswith(self._fence) and not fence[2]:
                self._fence = ""
            else:
                self._add(start, start + len(line)).is_code = True
        elif not fence:
            return False
        elif fence[2].lower() in _PROSE_FENCES or (self._in_prose_fence and not fence[2]):
            self._in_prose_fence = bool(fence[2])
        else:
            self._fence = fence[1]
        self._previous = ""
        return True

    def _read_line(self, line: str, start: int, following: str) -> None:
        previous, self._previous = self._previous, ""
        outline, underlined = self._outline, _RULE.match(following)
        if _RULE.match(line):
            return
        if "|" in line and (outline.columns or line.lstrip()[0] == "|" or underlined):
            self._read_row(line, start, is_header=bool(underlined))
            return
        outline.columns = []
        if heading := _HEADING.match(line):
            outline.enter_heading(len(heading[1]), "")
            self._add(start + heading.end(), start + len(line)).is_heading = True
            outline.enter_heading(len(heading[1]), line[heading.end() :])
        elif line.strip(" \t>"):
            self._read_text(line, start, previous)
            self._previous = line

    def _read_text(self, line: str, start: int, previous: str) -> None:
        outline, marker = self._outline, _MARKER.match(line)
        assert marker is not None
        content, indent = line[marker.end() :], len(marker[1])
        is_item = bool(marker[2] or marker[3])
        if not is_item and previous and _continues(previous, content):
            self._blocks[-1].end = start + len(line)
        else:
            outline.items = [each for each in outline.items if each[0] < indent]
            if not (is_item or indent or previous or self._follows_lead_in()):
                outline.lead_in = ""
            block = self._add(start + marker.end(), start + len(line))
            block.ticked = None if marker[3] is None else marker[3] != " "
        if is_item:
            outline.items.append((indent, content))
        elif not outline.items and _leads_in(content):
            outline.lead_in = content

    def _follows_lead_in(self) -> bool:
        last = self._blocks[-1] if self._blocks else None
        return last is not None and self._text[last.start : last.end] == self._outline.lead_in

    def _read_row(self, line: str, start: int, is_header: bool) -> None:
        cells = list(_CELL.finditer(line, len(line) - len(line.lstrip())))
        texts = tuple(cell[0].strip() for cell in cells)
        columns = self._outline.columns
        for number, cell in enumerate(cells):
            block = self._add(start + cell.start(), start + cell.end())
            block.labels = (*columns[number : number + 1], *block.labels)
            block.row = texts[max(0, number - 8) : number] + texts[number + 1 : number + 9]
        if is_header:
            self._outline.columns = list(texts)

    def _add(self, start: int, end: int) -> Block:
        self._blocks.append(Block(start, end, self._outline.labels()))
        return self._blocks[-1]


def _leads_in(line: str) -> bool:
    is_title = len(line.split()) <= 3 and line[-1:].isalpha()
    return is_title or line.rstrip("*_").endswith(":") or _BOLD_LINE.match(line) is not None


def _continues(previous: str, line: str) -> bool:
    """A wrapped sentence, as opposed to notes written one to a line."""
    if _UNFINISHED.search(previous[-10:]):
        return True
    if previous.rstrip("*_").endswith(":"):
        return False
    is_wrapped = len(previous) >= _WRAPPED_WIDTH
    return (is_wrapped and line[:1].islower()) or not _NEW_THOUGHT.match(line)
