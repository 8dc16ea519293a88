"""The block structure of a Markdown file. markdown-it is imported by the first `outline` call."""

from ledger.text.markdown.inline import plain
from ledger.text.markdown.parser import outline
from ledger.text.markdown.parts import Heading, Item, Outline, Paragraph, Row, Table
from ledger.text.markdown.tokens import MAX_NESTING

__all__ = [
    "MAX_NESTING",
    "Heading",
    "Item",
    "Outline",
    "Paragraph",
    "Row",
    "Table",
    "outline",
    "plain",
]
