"""The log's head, also kept outside the database: a cut-off log is still a valid chain."""

import os
import zlib
from dataclasses import dataclass
from pathlib import Path

from ledger.files import open_private

HEAD_FILE = "head"
SERVER_HEAD_PREFIX = "head-"
REPLACED = "replaced:"
"""With a ledger's id, a name in `meta`: how long that log was when a restore took its place."""


@dataclass(slots=True, frozen=True)
class Head:
    ledger_id: str
    position: int
    hash: str


def write_head(folder: Path, head: Head, name: str = HEAD_FILE) -> None:
    """In place and unsynced: it is only a lower bound, and it is written on every commit."""
    line = f"{head.ledger_id} {head.position:020} {head.hash}".encode()
    descriptor = open_private(f"{folder}{os.sep}{name}", os.O_WRONLY)
    try:
        os.write(descriptor, b"%s %08x\n" % (line, zlib.crc32(line)))
    finally:
        os.close(descriptor)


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
