"""The error for an adapter whose framework is missing."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise ImportError(
            f"This adapter needs the `{extra}` extra: {error}. "
            f"Install recall-ledger again with [{extra}].",
            name=error.name,
        ) from error
