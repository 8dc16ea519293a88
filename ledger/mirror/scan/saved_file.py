"""Takes a file as it is at one moment, and refuses what is not worth parsing."""

import hashlib
import io
import os
import stat
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

from ledger.errors import UnreadableSource
from ledger.mirror.scan.cache import TICK, settles_at, stamp_at, stamp_of
from ledger.model.times import timestamp

_MB = 1_000_000
MAX_TEXT_BYTES = 16 * _MB
MAX_JSON_BYTES = 256 * _MB
MAX_JSON_LINES_BYTES = 8_000 * _MB
_BLOCK = 16 * _MB
_PADDING = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"


@dataclass(slots=True)
class SavedFile:
    path: Path
    status: os.stat_result
    is_settled: bool
    """Any later change will give it another stamp."""
    digest: str = ""
    content: bytes | None = None
    """None for a file too large to hold."""
    may_conflict: bool = False

    @property
    def stamp(self) -> int | None:
        return stamp_of(self.status) if self.is_settled else None

    @property
    def modified_at(self) -> str:
        return timestamp(
            datetime.fromtimestamp(min(max(self.status.st_mtime, 0), time.time()), UTC)
        )

    @property
    def is_allowed(self) -> bool:
        """Whether a file of its size and name could be within the limits."""
        return self.status.st_size <= _limit(self.path, b"{")[1]

    @property
    def is_current(self) -> bool:
        return stamp_at(self.path) == stamp_of(self.status)

    @property
    def is_steady(self) -> bool:
        """Whether every reading of it so far has had the same content."""
        return self.is_settled and self.is_current

    @property
    def is_json_lines(self) -> bool:
        """In an encoding whose lines can be split as bytes."""
        with self.open() as stream:
            start = stream.read(4096)
        return b"\0" not in start and _limit(self.path, start)[1] == MAX_JSON_LINES_BYTES

    @property
    def has_whole_lines(self) -> bool:
        """JSON says for itself whether it is whole. For text, the last line is the only sign."""
        return self.content is None or self.is_json or self.content.endswith((b"\n", b"\r", b"\0"))

    @property
    def is_json(self) -> bool:
        return _is_json(self.path, self.content or b"")

    def open(self) -> BinaryIO:
        return self.path.open("rb") if self.content is None else io.BytesIO(self.content)

    def read(self, *, may_be_empty: bool = False) -> None:
        """Raises `UnreadableSource`."""
        if not stat.S_ISREG(self.status.st_mode):
            raise UnreadableSource("It is not a regular file.", "Pipe it to `ledger import -`.")
        try:
            with self.path.open("rb") as stream:
                self._read(stream, may_be_empty)
        except OSError as error:
            raise _unreadable(error) from error

    def _read(self, stream: BinaryIO, may_be_empty: bool) -> None:
        start = stream.read(4096)
        what, limit = _limit(self.path, start)
        if self.status.st_size > limit:
            size = f"{self.status.st_size / _MB:,.1f} MB"
            raise UnreadableSource(
                f"It is too large: {size}, and the limit for {what} is {limit // _MB:,} MB."
            )
        block = start + stream.read(_BLOCK)
        if len(block) <= _BLOCK:
            self.content = block
            if not (may_be_empty or block.strip(_PADDING)):
                raise UnreadableSource("It is empty." if b"\0" not in block[4:] else "It is blank.")
        digest, tail = hashlib.sha256(), b"\n"
        while block:
            if limit == MAX_JSON_LINES_BYTES and len(block) >= _BLOCK and b"\n" not in block:
                raise UnreadableSource(f"It has a line over the limit of {_BLOCK // _MB} MB.")
            digest.update(block)
            self.may_conflict |= b"\n<<<<<<<" in tail + block
            tail, block = block[-8:], stream.read(_BLOCK)
        self.digest = digest.hexdigest()[:32]


class CommittedFile(SavedFile):
    """One that only git has."""

    def __init__(self, path: Path, blob: str, content: bytes, seconds: int) -> None:
        status = os.stat_result((stat.S_IFREG, 0, 0, 1, 0, 0, len(content), *[seconds] * 3))
        super().__init__(path, status, is_settled=True, content=content)
        self._blob = blob

    @property
    def stamp(self) -> int:
        return stamp_of_blob(self._blob)

    @property
    def is_current(self) -> bool:
        return True

    def read(self, *, may_be_empty: bool = False) -> None:
        self._read(self.open(), may_be_empty)


def stamp_of_blob(name: str) -> int:
    return int(name[:15], 16)


def look_at(path: Path) -> SavedFile:
    """Not yet read. Raises `UnreadableSource`."""
    try:
        status = path.stat()
        if 0 < (unsettled := settles_at(status) - time.time_ns()) <= TICK:
            time.sleep(unsettled / 1e9)
    except OSError as error:
        raise _unreadable(error) from error
    return SavedFile(path, status, settles_at(status) <= time.time_ns())


def open_source(path: Path) -> BinaryIO:
    """For a file that is only read beside a source. Raises `UnreadableSource`."""
    saved = look_at(path)
    saved.read(may_be_empty=True)
    return saved.open()


def _limit(path: Path, start: bytes) -> tuple[str, int]:
    if path.suffix.lower() in (".jsonl", ".ndjson") and start.lstrip(_PADDING)[:1] != b"[":
        return "JSON lines", MAX_JSON_LINES_BYTES
    return ("JSON", MAX_JSON_BYTES) if _is_json(path, start) else ("text", MAX_TEXT_BYTES)


def _is_json(path: Path, start: bytes) -> bool:
    is_text = path.suffix.lower() in (".md", ".markdown", ".txt")
    return not is_text and start[:4096].lstrip(_PADDING)[:1] in (b"{", b"[")


def _unreadable(error: OSError) -> UnreadableSource:
    if isinstance(error, FileNotFoundError):
        return UnreadableSource("It does not exist.")
    return UnreadableSource(f"It cannot be read: {str(error.strerror or error).lower()}.")
