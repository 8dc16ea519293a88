"""Turns markdown-it's block tokens into an outline."""

import re
from collections.abc import Iterable

from ledger.errors import UnreadableSource
from ledger.text.markdown.elements import Heading, Item, Outline, Paragraph, Row, Table
from ledger.text.markdown.tokens import MAX_NESTING, Token, tokens

_FRONT_MATTER = re.compile(
    r"\A\s*(?:---[ \t]*\n(?=(?:\s*#[^\n]*\n)*\s*(?:[\w\"'][^\n]*:|---))|\+\+\+[ \t]*\n)"
    r"(?:.*?\n)??(?:---|\.\.\.|\+\+\+)[ \t]*(?:\n|\Z)",
    re.DOTALL,
)
_HIDDEN_HTML = re.compile(r"\s*<(?:!--|(?:pre|script|style)\b)", re.IGNORECASE)
_BOX = re.compile(r"\[([ xX✓✔])\](?:\s+|$)")


def outline(text: str, body_line: int | None = None) -> Outline:
    """`body_line` is for callers that have already found where the front matter ends.

    Raises `UnreadableSource` beyond `MAX_NESTING`, where markdown-it would drop the rest.
    """
    lines = text.split("\n")
    if body_line is None:
        matter = _FRONT_MATTER.match(text)
        body_line = matter[0].rstrip("\n").count("\n") + 2 if matter else 1
    body = "\n" * (body_line - 1) + "\n".join(lines[body_line - 1 :])
    builder = _Builder(Outline(lines, body_line))
    builder.read(tokens(body))
    return builder.outline


class _Builder:
    def __init__(self, empty: Outline) -> None:
        self.outline = empty
        self._sections: list[Heading] = []
        self._item: Item | None = None
        self._quotes = 0

    def read(self, found: Iterable[tuple[int, Token]]) -> None:
        for offset, token in found:
            line, end = token.line + offset, token.end + offset
            match token.type:
                case "paragraph_open":
                    self._paragraph(token.content, line, end)
                case "list_item_open":
                    _check_depth(token.level, line)
                    self._open_item(line, end)
                case "list_item_close" if self._item:
                    self._item = self._item.parent
                case "heading_open" if token.level == 0:
                    title = token.content
                    if token.markup == "-" and self._is_above_a_rule(title):
                        self._paragraph(title, line, end - 1)
                    else:
                        self._heading(title, int(token.tag[1]), line, end)
                case "blockquote_open":
                    _check_depth(token.level, line)
                    self._quotes += 1
                case "blockquote_close":
                    self._quotes -= 1
                case "fence" | "code_block" | "html_block":
                    self._verbatim(token, line, end)
                case "table_open":
                    self.outline.tables.append(Table([], [], line, end))
                case "th_open":
                    self.outline.tables[-1].header.append(token.content)
                case "tr_open" if self.outline.tables[-1].header:
                    self.outline.tables[-1].rows.append(Row([], line))
                case "td_open":
                    self.outline.tables[-1].rows[-1].cells.append(token.content)

    def _is_above_a_rule(self, text: str) -> bool:
        """CommonMark makes a heading of any text above `---`, where writers often mean a rule."""
        if "\n" in text or text.endswith("."):
            return True
        return any(self.outline.lines[each.line - 1].startswith("## ") for each in self._sections)

    def _heading(self, title: str, level: int, line: int, body_line: int) -> None:
        while self._sections and self._sections[-1].level >= level:
            self._sections.pop().end = line
        heading = Heading(title, level, line, body_line, self.outline.end)
        if self._sections:
            heading.parent = self._sections[-1]
            heading.parent.children.append(heading)
        self._sections.append(heading)
        self.outline.headings.append(heading)

    def _verbatim(self, token: Token, line: int, end: int) -> None:
        if token.type == "html_block" and not _HIDDEN_HTML.match(token.content):
            self._paragraph(token.content.rstrip(), line, end)
            return
        self.outline.hidden.update(range(line, end))
        self.outline.verbatim.append((line, end))
        if token.type == "fence" and token.level == 0:
            self.outline.fences.append(Paragraph(token.content, line, end))
        if token.level == 0 and _is_unclosed(token, self.outline.lines[end - 2], end - line):
            self.outline.unclosed_line = line

    def _open_item(self, line: int, end: int) -> None:
        depth = self._item.depth + 1 if self._item else 0
        self._item = Item("", line, end, depth, quoted=self._quotes > 0, parent=self._item)
        self.outline.items.append(self._item)

    def _paragraph(self, text: str, line: int, end: int) -> None:
        item = self._item
        if item and line == item.line:
            if box := _BOX.match(text):
                item.checked = box.group(1) != " "
                text = text[box.end() :]
            item.text = text
        self.outline.paragraphs.append(Paragraph(text, line, end, item, self._quotes > 0))


def _is_unclosed(token: Token, last_line: str, length: int) -> bool:
    if token.type == "fence":
        return length == 1 or not last_line.lstrip().startswith(token.markup)
    return token.content.startswith("<!--") and "-->" not in last_line


def _check_depth(level: int, line: int) -> None:
    if level > 2 * MAX_NESTING:
        raise UnreadableSource(f"Line {line} is nested more than {MAX_NESTING} levels deep.")
