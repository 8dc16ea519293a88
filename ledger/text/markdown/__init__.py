"""The block structure of a Markdown file. markdown-it is imported by the first `outline` call."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ledger.text.markdown.inline import plain

if TYPE_CHECKING:
    from ledger.text.markdown.elements import Heading, Item, Outline, Paragraph, Row, Table
    from ledger.text.markdown.parser import outline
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


def __getattr__(name: str) -> Any:
    """A hook that only needs `plain` does not pay for the rest."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = {"outline": "parser", "MAX_NESTING": "tokens"}.get(name, "elements")
    return getattr(import_module(f"{__name__}.{module}"), name)
