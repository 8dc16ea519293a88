"""The log's head, also kept outside the database: a cut-off log is still a valid chain."""

import os
import zlib
from dataclasses import dataclass
from pathlib import Path

from ledger.files import open_private

HEAD_FILE = "head"


@dataclass(slots=True, frozen=True)
class Head:
    ledger_id: str
    position: int
    hash: str


def write_head(folder: Path, head: Head) -> None:
    """In place and unsynced: it is only a lower bound, and it is written on every commit."""
    line = f"{head.ledger_id} {head.position:020} {head.hash}".encode()
    descriptor = open_private(folder / HEAD_FILE, os.O_WRONLY)
    try:
        os.write(descriptor, b"%s %08x\n" % (line, zlib.crc32(line)))
    finally:
        os.close(descriptor)


def read_head(folder: Path) -> Head | None:
    """None if there is none, or if it is half-written."""
    try:
        line, _, checksum = (folder / HEAD_FILE).read_bytes().strip().rpartition(b" ")
    except FileNotFoundError:
        return None
    if checksum != b"%08x" % zlib.crc32(line):
        return None
    ledger_id, position, chain_hash = line.decode().split()
    return Head(ledger_id, int(position), chain_hash)
