"""Stretches of an outline's lines."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import TypeVar

from ledger.text.markdown import Heading, Item, Paragraph, Table

Span = tuple[int, int]
"""A first line, and the line after the last."""

_Block = TypeVar("_Block", Heading, Item, Paragraph, Table)


def within(blocks: Sequence[_Block], span: Span) -> Sequence[_Block]:
    """The blocks that start in some lines."""
    start, end = (bisect_left(blocks, line, key=lambda block: block.line) for line in span)
    return blocks[start:end]
