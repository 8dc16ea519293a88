"""Standard input as a file: parsers read the start twice, and it may not fit in memory."""

import io
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, BinaryIO

from ledger.errors import UnreadableSource
from ledger.mirror.scan.saved_file import MAX_JSON_LINES_BYTES, MAX_TEXT_BYTES, SavedFile

_CHUNK = 1 << 16


@contextmanager
def piped(stream: BinaryIO) -> Iterator[SavedFile]:
    """The copy is not yet redacted, so it has no name: even a killed process leaves nothing."""
    with tempfile.TemporaryFile() as spool:
        line = 0
        while chunk := stream.read(_CHUNK):
            end = chunk.rfind(b"\n")
            line = line + len(chunk) if end < 0 else len(chunk) - end
            if line > MAX_TEXT_BYTES:
                limit = f"{MAX_TEXT_BYTES // 1_000_000} MB"
                raise UnreadableSource(f"It has a line over the limit of {limit}.")
            spool.write(chunk)
            if spool.tell() > MAX_JSON_LINES_BYTES:
                limit = f"{MAX_JSON_LINES_BYTES // 1_000_000:,} MB"
                raise UnreadableSource(f"It is over the limit of {limit}.")
        spool.flush()
        yield _Spooled(spool)


class _Spooled(SavedFile):
    def __init__(self, spool: IO[bytes]) -> None:
        super().__init__(Path("input.jsonl"), os.fstat(spool.fileno()), is_settled=False)
        self._spool = spool

    def open(self) -> BinaryIO:
        return io.BufferedReader(_Cursor(self._spool))

    def read(self, *, may_be_empty: bool = False) -> None:
        with self.open() as stream:
            self._read(stream, may_be_empty)


class _Cursor(io.RawIOBase):
    """Each reader keeps its own place in the one open file."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool = spool
        self._place = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._spool.seek(self._place)
        self._place = self._spool.seek(offset, whence)
        return self._place

    def readinto(self, buffer: Any) -> int:
        self._spool.seek(self._place)
        data = self._spool.read(len(buffer))
        buffer[: len(data)] = data
        self._place += len(data)
        return len(data)
