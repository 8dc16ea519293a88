"""Finds damage in the index's files. Tantivy itself often just returns other hits."""

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import orjson

from ledger.errors import LedgerError

META = "meta.json"
_SEGMENT_FILES = ("idx", "pos", "term", "store", "fast", "fieldnorm")
_ALWAYS_CHECKED_BYTES = 4_000_000
_CHUNK = 1 << 18

IndexFiles = dict[str, tuple[int, int]]
"""Each file's size and the time that it was last written."""


class IndexFault(Exception):
    """The index cannot be used as it is."""


class OtherFormat(Exception):
    """The index is sound, but its terms or fields are not this release's."""


@contextmanager
def faults() -> Iterator[None]:
    """Whatever a damaged index makes Tantivy do becomes an IndexFault."""
    try:
        yield
    except (LedgerError, TimeoutError):
        raise
    except (ValueError, OSError, TypeError, LookupError) as error:
        raise IndexFault(str(error)[:200]) from error
    except BaseException as error:
        # A Rust panic is no Exception, and its class cannot be imported.
        if type(error).__name__ != "PanicException":
            raise
        raise IndexFault(str(error)[:200]) from error


def listing(folder: Path) -> IndexFiles:
    found = {}
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                if not entry.name.startswith("."):
                    try:
                        status = entry.stat()
                    except FileNotFoundError:
                        continue  # A merge has just finished with it.
                    found[entry.name] = (status.st_size, status.st_mtime_ns)
    except (FileNotFoundError, NotADirectoryError):
        return {}
    return found


def verify(folder: Path, files: IndexFiles, *, thorough: bool) -> bool:
    """Raises if it is damaged. False if nothing has been committed yet.

    Segments never change, so a quick check of a large index reads only those that did.
    """
    names = list(_segment_files(orjson.loads((folder / META).read_bytes())["segments"]))
    if absent := [name for name in names if name not in files]:
        raise IndexFault(f"{absent[0]} is gone")
    thorough = thorough or sum(files[name][0] for name in names) < _ALWAYS_CHECKED_BYTES
    for name in names:
        if (thorough or files[name][1] > files[META][1]) and not _is_intact(folder / name):
            raise IndexFault(f"{name} fails its checksum")
    return bool(names)


def _segment_files(segments: list[dict[str, object]]) -> Iterator[str]:
    for segment in segments:
        name = str(segment["segment_id"]).replace("-", "")
        yield from (f"{name}.{suffix}" for suffix in _SEGMENT_FILES)
        if isinstance(deletes := segment["deletes"], dict):
            yield f"{name}.{deletes['opstamp']}.del"


def _is_intact(path: Path) -> bool:
    """A file ends with a JSON footer that holds its CRC, the footer's length, and four bytes."""
    with path.open("rb") as stream:
        size = stream.seek(0, os.SEEK_END)
        stream.seek(max(size - 8, 0))
        footer_size = int.from_bytes(stream.read(4), "little")
        remaining = size - 8 - footer_size
        if remaining < 0:
            return False
        stream.seek(0)
        crc = 0
        while remaining and (chunk := stream.read(min(remaining, _CHUNK))):
            crc = zlib.crc32(chunk, crc)
            remaining -= len(chunk)
        return b'"crc":%d}' % crc in stream.read(footer_size)
