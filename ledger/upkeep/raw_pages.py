"""Reads rows straight from a SQLite file's pages, when SQLite itself refuses the file.

Nothing here is trusted: the caller holds every row against its hash.
The layout is that of https://www.sqlite.org/fileformat.html.
"""

import os
import struct
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO

Value = int | str | None

_USUAL_PAGE = 4096
_TABLE_LEAF = 13
_WAL_HEADER, _FRAME_HEADER = 32, 24
_LARGEST_ROW = 40_000_000
_INTEGER_SIZES = (0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0)


def rows_in(database: Path) -> Iterator[tuple[int, list[Value]]]:
    """The row id and values of each readable row, of whichever table."""
    with ExitStack() as stack:
        main, wal = (
            stack.enter_context((path if path.is_file() else Path(os.devnull)).open("rb"))
            for path in (database, Path(f"{database}-wal"))
        )
        pages = _Pages(main, wal)
        for number in pages.numbers():
            page = pages.read(number)
            if page[0] == _TABLE_LEAF:
                yield from _rows_on(page, pages)


class _Pages:
    """Each page as the last commit left it."""

    def __init__(self, main: BinaryIO, wal: BinaryIO) -> None:
        self._main, self._wal = main, wal
        # The ledger never sets another size, and a damaged header may state any.
        self.size = _USUAL_PAGE
        self._in_wal: dict[int, int] = {}
        salts, uncommitted = wal.read(_WAL_HEADER)[16:24], {}
        while len(frame := wal.read(_FRAME_HEADER + self.size)) == _FRAME_HEADER + self.size:
            number, ends_commit = struct.unpack_from(">II", frame)
            if frame[8:16] == salts:
                uncommitted[number] = wal.tell() - self.size
                if ends_commit:
                    self._in_wal.update(uncommitted)
                    uncommitted = {}

    def numbers(self) -> list[int]:
        last = -(-os.fstat(self._main.fileno()).st_size // self.size)
        return sorted({*range(2, last + 1), *self._in_wal})

    def read(self, number: int) -> bytes:
        """Zeros, for what is not there or what the disk cannot read."""
        stream = self._wal if number in self._in_wal else self._main
        try:
            stream.seek(self._in_wal.get(number, (number - 1) * self.size))
            return stream.read(self.size).ljust(self.size, b"\0")
        except OSError:
            return bytes(self.size)


def _rows_on(page: bytes, pages: _Pages) -> Iterator[tuple[int, list[Value]]]:
    cells = min(int.from_bytes(page[3:5]), (pages.size - 8) // 2)
    for start in set(struct.unpack_from(f">{cells}H", page, 8)):
        with suppress(IndexError, ValueError):
            size, at = _varint(page, start)
            row_id, at = _varint(page, at)
            yield row_id, _values(_payload(page, at, size, pages))


def _payload(page: bytes, at: int, size: int, pages: _Pages) -> bytes:
    most, least = pages.size - 35, (pages.size - 12) * 32 // 255 - 23
    if size <= most:
        return page[at : at + size]
    local = least + (size - least) % (pages.size - 4)
    local = local if local <= most else least
    payload = bytearray(page[at : at + local])
    following, seen = int.from_bytes(page[at + local : at + local + 4]), {0}
    while len(payload) < size:
        if following in seen or size > _LARGEST_ROW:
            raise ValueError("The row's overflow pages are lost.")
        seen.add(following)
        overflow = pages.read(following)
        following = int.from_bytes(overflow[:4])
        payload += overflow[4:]
    return bytes(payload[:size])


def _values(payload: bytes) -> list[Value]:
    start, at = _varint(payload, 0)
    values: list[Value] = []
    header_end = start
    while at < header_end:
        kind, at = _varint(payload, at)
        size = _INTEGER_SIZES[kind] if kind < 12 else (kind - 12) // 2
        data, start = payload[start : start + size], start + size
        if kind >= 12:
            values.append(data.decode())
        else:
            values.append(None if kind == 0 else 1 if kind == 9 else int.from_bytes(data))
    return values


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """No number of ours needs the ninth byte."""
    value = 0
    for place in range(at, at + 8):
        value = value << 7 | data[place] & 0x7F
        if data[place] < 0x80:
            return value, place + 1
    raise ValueError("The number is too long.")
