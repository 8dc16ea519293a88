"""Reads a file that the user named, or standard input, as text."""

import sys
from pathlib import Path

from ledger.errors import InvalidInput, UnreadableSource
from ledger.model.sources import SourceFile

_LARGEST_INPUT = 16_000_000


def read_text(name: str) -> str:
    """A file in whatever encoding it was saved in, or standard input for `-`."""
    try:
        if name == "-":
            data = sys.stdin.buffer.read(_LARGEST_INPUT + 1)
        else:
            with Path(name).open("rb") as stream:
                data = stream.read(_LARGEST_INPUT + 1)
        if len(data) > _LARGEST_INPUT:
            raise UnreadableSource(f"It is over the limit of {_LARGEST_INPUT:,} bytes.")
        return SourceFile.of(name, data).text
    except OSError as error:
        raise InvalidInput(f"Cannot read {name}: {error.strerror}.") from error
    except UnreadableSource as error:
        raise InvalidInput(f"Cannot read {name}. {error}") from error
