"""The parts of an outline. Lines count from 1, and `end` is the first line after a part."""

from collections.abc import Iterator
from dataclasses import dataclass, field


@dataclass(slots=True, eq=False)
class Heading:
    """A heading outside any list or quote, and the section under it."""

    title: str
    """As written, with its inline marks; `plain` removes them."""
    level: int
    line: int
    body_line: int
    end: int
    """Where the section ends, with its subsections."""
    parent: "Heading | None" = field(default=None, repr=False)
    children: list["Heading"] = field(default_factory=list, repr=False)

    @property
    def own_end(self) -> int:
        """Where the section ends, without its subsections."""
        return self.children[0].line if self.children else self.end

    def ancestors(self) -> Iterator["Heading"]:
        """The enclosing headings, nearest first."""
        heading = self.parent
        while heading:
            yield heading
            heading = heading.parent


@dataclass(slots=True, eq=False)
class Item:
    """A list item. `text` is its first paragraph, without the bullet and the box."""

    text: str
    line: int
    end: int
    depth: int
    """0 for an item that is inside no other."""
    checked: bool | None = None
    """None when it has no box."""
    quoted: bool = False
    parent: "Item | None" = field(default=None, repr=False)


@dataclass(slots=True, eq=False)
class Paragraph:
    text: str
    line: int
    end: int
    item: Item | None = None
    quoted: bool = False


@dataclass(slots=True)
class Row:
    cells: list[str]
    line: int


@dataclass(slots=True)
class Table:
    header: list[str]
    rows: list[Row]
    line: int
    end: int


@dataclass(slots=True)
class Outline:
    """Every list is in the order of the file."""

    lines: list[str]
    body_line: int
    """The first line after the front matter."""
    headings: list[Heading] = field(default_factory=list)
    paragraphs: list[Paragraph] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    fences: list[Paragraph] = field(default_factory=list)
    """Fenced blocks outside any list. `line` is that of the opening fence."""
    hidden: set[int] = field(default_factory=set)
    """The lines of code blocks and HTML comments."""
    verbatim: list[tuple[int, int]] = field(default_factory=list)
    """The `line` and `end` of each of those."""
    unclosed_line: int | None = None
    """Where a code fence or a comment opens that hides the rest of the file."""

    @property
    def end(self) -> int:
        return len(self.lines) + 1

    @property
    def preamble(self) -> str:
        """What stands between the front matter and the first heading."""
        return self.text(self.body_line, self.headings[0].line if self.headings else self.end)

    def text(self, line: int, end: int) -> str:
        return "\n".join(self.lines[line - 1 : end - 1]).strip("\n").rstrip()

    def section(self, heading: Heading) -> str:
        """The text under a heading, with its subsections."""
        return self.text(heading.body_line, heading.end)

    def prose_lines(self, line: int = 1, end: int | None = None) -> Iterator[tuple[int, str]]:
        """Numbered lines outside front matter, code blocks and HTML comments."""
        for number in range(max(line, self.body_line), end or self.end):
            if number not in self.hidden:
                yield number, self.lines[number - 1]
