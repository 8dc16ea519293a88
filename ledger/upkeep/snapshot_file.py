"""One snapshot file. It grows with the log, so keeping it current costs only the new events."""

import mmap
import os
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import orjson

from ledger.files import write_atomically
from ledger.model.events import GENESIS_HASH
from ledger.store.head import Head
from ledger.store.reader import Reader
from ledger.upkeep import archive
from ledger.upkeep.stored_events import Chain, Unsound, is_erasure, stored_after

_TEXT_BEGINS = b',"salt":'
_NO_TEXT = b',"salt":null,"body":null}'
_FROM_A_FILE = rb"\"actor\":{\"role\":\"file\""
_ALWAYS_COPIED = 100


class Generation:
    def __init__(self, path: Path, ledger_id: str) -> None:
        self.path = path
        self._ledger_id = ledger_id

    @classmethod
    def begin(cls, folder: Path, ledger_id: str) -> "Generation":
        path = folder / f"{time.time_ns() // 1000}.jsonl"
        write_atomically(path, archive.opening_line(archive.SNAPSHOT, ledger_id))
        return cls(path, ledger_id)

    @property
    def age_in_days(self) -> float:
        return (time.time() - int(self.path.stem) / 1e6) / 86_400

    def head(self) -> Head | None:
        """None if its end is unreadable."""
        return self._end()[0]

    def is_unused(self) -> bool:
        head = self.head()
        return head is not None and not head.position

    def is_part_of(self, reader: Reader) -> bool:
        head = self.head()
        return head is not None and (not head.position or reader.log.holds(head))

    def extend(self, reader: Reader, deadline: float) -> set[str]:
        """Returns the uids of the records whose erasure it copied."""
        head, size = self._end()
        if head is None:
            return set()
        chain, erased = Chain(head.position, head.hash), set()
        with self.path.open("r+b") as stream:
            if stream.seek(0, os.SEEK_END) != size:
                stream.truncate(stream.seek(size))
            for event in stored_after(reader.connection, head.position):
                if is_erasure(stated := chain.add(event)):
                    erased.add(stated["record"])
                stream.write(archive.event_line(event))
                if event.position - head.position > _ALWAYS_COPIED and time.monotonic() > deadline:
                    break
        return erased

    def blank(self, uids: Collection[str]) -> None:
        """Overwrites these records' text where it lies. Run again, it mends what a crash left."""
        with self._mapped(mmap.ACCESS_WRITE) as content:
            for uid in uids:
                for start, end in list(_lines_with(content, rf"\"record\":\"{uid}\",".encode())):
                    text = content.find(_TEXT_BEGINS, start, end)
                    if text >= 0 and content.find(rb".erased\",\"record", start, text) < 0:
                        content[text:end] = _NO_TEXT.ljust(end - text)[: end - text]
            if isinstance(content, mmap.mmap):
                content.flush()

    def has_own_events(self) -> bool:
        """Those that came from no file, apart from the first."""
        head = self.head()
        with self._mapped(mmap.ACCESS_READ) as content:
            mirrored = sum(1 for _ in _lines_with(content, _FROM_A_FILE))
        return head is not None and head.position > mirrored + 1

    def titles(self) -> Iterator[str]:
        """Of its records, other than commits. It ends early where the file is damaged."""
        with self.path.open("rb") as stream, suppress(Unsound, ValueError):
            for event in archive.Archive(stream).readable_events():
                body = orjson.loads(event.body or "{}")
                if "title" in body and "commit" not in body.get("tags", ()):
                    yield body["title"]

    def _end(self) -> tuple[Head | None, int]:
        """The last whole line's event, and where that line ends."""
        with self._mapped(mmap.ACCESS_READ) as content:
            end = content.rfind(b"\n") + 1
            line = bytes(content[content.rfind(b"\n", 0, max(end - 1, 0)) + 1 : end])
        if line == archive.opening_line(archive.SNAPSHOT, self._ledger_id):
            return Head(self._ledger_id, 0, GENESIS_HASH), end
        event = archive.event_in(line)
        return Head(self._ledger_id, event.position, event.hash) if event else None, end

    @contextmanager
    def _mapped(self, access: int) -> Iterator[mmap.mmap | bytearray]:
        with self.path.open("rb" if access == mmap.ACCESS_READ else "r+b") as stream:
            if not os.fstat(stream.fileno()).st_size:
                yield bytearray()
                return
            with mmap.mmap(stream.fileno(), 0, access=access) as content:
                yield content


def _lines_with(content: mmap.mmap | bytearray, wanted: bytes) -> Iterator[tuple[int, int]]:
    end = 0
    while (found := content.find(wanted, end)) >= 0:
        end = content.find(b"\n", found)
        end = len(content) if end < 0 else end
        yield content.rfind(b"\n", 0, found) + 1, end
