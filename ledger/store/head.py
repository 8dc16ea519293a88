"""The log's head, also kept outside the database: a cut-off log is still a valid chain."""

import os
import threading
import zlib
from contextlib import closing
from dataclasses import dataclass
from io import FileIO
from pathlib import Path

from ledger.files import open_private

HEAD_FILE = "head"
SERVER_HEAD_PREFIX = "head-"
REPLACED = "replaced:"
"""With a ledger's id, a name in `meta`: how long that log was when a restore took its place."""


@dataclass(slots=True, frozen=True)
class Head:
    """A log's last event."""

    ledger_id: str
    position: int
    hash: str


class HeadFile:
    """Written in place and unsynced: it is only a lower bound, and every commit writes it."""

    def __init__(self, folder: Path, name: str = HEAD_FILE) -> None:
        self._path = folder / name
        self._file: FileIO | None = None
        self._turn = threading.Lock()

    def write(self, head: Head) -> None:
        line = f"{head.ledger_id} {head.position:020} {head.hash}".encode()
        with self._turn:
            if self._file is None:
                self._file = FileIO(open_private(self._path, os.O_WRONLY), "w")
            self._file.seek(0)
            self._file.write(b"%s %08x\n" % (line, zlib.crc32(line)))

    def close(self) -> None:
        """The next write opens whichever file then has the name."""
        with self._turn:
            if self._file:
                self._file.close()
            self._file = None


def write_head(folder: Path, head: Head, name: str = HEAD_FILE) -> None:
    with closing(HeadFile(folder, name)) as file:
        file.write(head)


def read_head(folder: Path, name: str = HEAD_FILE) -> Head | None:
    """None if there is none, or if it is half-written."""
    try:
        first_line = (folder / name).read_bytes().partition(b"\n")[0]
        line, _, checksum = first_line.strip().rpartition(b" ")
        ledger_id, position, chain_hash = line.decode().split()
        head = Head(ledger_id, int(position), chain_hash)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None
    return head if checksum == b"%08x" % zlib.crc32(line) else None


def server_heads(folder: Path) -> list[Path]:
    """One for each team database that this folder has been used with."""
    return sorted(folder.glob(f"{SERVER_HEAD_PREFIX}*"))


def known_ledgers(folder: Path) -> list[str]:
    """The ids of the ledgers that this folder has been used with, without opening any."""
    names = [HEAD_FILE, *(path.name for path in server_heads(folder))]
    return [head.ledger_id for name in names if (head := read_head(folder, name))]
