"""The block structure of a Markdown file. markdown-it is imported by the first `outline` call."""

from ledger_sources.markdown.blocks import Heading, Item, Outline, Paragraph, Row, Table
from ledger_sources.markdown.inline import plain
from ledger_sources.markdown.reading import outline
from ledger_sources.markdown.tokens import MAX_NESTING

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
