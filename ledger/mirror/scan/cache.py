"""What one checkout's files looked like when they were last read. Deleting it loses nothing."""

import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple, Self

import orjson

import ledger
from ledger.files import private_folder, write_atomically
from ledger.model.records import Record
from ledger.store.head import Head
from ledger.store.log import Log

FOLDER = "mirror"
SERVICES = "services"
STANDARD_INPUT = "-"
# The number goes up with any change to what is cached.
_RELEASE = f"{ledger.__version__}/4"
STAMPED = attrgetter("st_mtime_ns", "st_ctime_ns", "st_size", "st_ino")
_SECOND = 1_000_000_000
# File times come from a clock that ticks every few milliseconds, or on FAT every two seconds.
TICK = 20_000_000
_COARSE_TICK = 2 * _SECOND + TICK


def stamp_of(status: os.stat_result) -> int:
    """Changes with the file. It has ctime, which no tool can set back."""
    return hash(STAMPED(status))


def stamp_at(path: str | Path) -> int | None:
    try:
        return stamp_of(os.stat(path))  # noqa: PTH116 - a Path would triple the cost of a survey
    except OSError:
        return None


def settles_at(status: os.stat_result) -> int:
    """From this time on, another change is sure to give another stamp."""
    changed = status.st_ctime_ns if os.name == "posix" else status.st_mtime_ns
    return changed + (TICK if changed % (TICK // 2) else _COARSE_TICK)


class CachedFile(NamedTuple):
    """The last reading of one file."""

    stamp: int | None = None
    """None while only the digest can tell whether it has changed."""
    digest: str = ""
    size: int = 0
    format: str = ""
    records: int = 0
    skipped: str = ""
    waiting: bool = False
    """It differs from the ledger, and may count for more once git is on another commit."""
    borrows: bool = False
    """It repeats an entry that the ledger has from another file."""
    warned: bool = False
    is_edited: bool = False
    """It may not be as the default branch had it where this checkout left that."""
    position: int = 0
    """Of the log, after it was read."""
    is_in_git_only: bool = False
    """A sparse checkout leaves it out, so it is read from git."""
    is_document: bool = False
    """No status depends on it, so hooks and checks do not look at it."""

    @property
    def is_watched(self) -> bool:
        return not (self.is_document or self.is_in_git_only)


class FileDetails(NamedTuple):
    """More about one file, kept apart because it is seldom needed."""

    lines: dict[str, int]
    """By uid. An entry added at the top moves every other, which is not worth an event each."""
    statuses: dict[str, str]
    """By uid, as the file states them."""
    outline: str = ""


class Cache:
    def __init__(
        self, path: Path, log: Log, state: dict[str, Any] | None = None, rows: bytes = b"{}"
    ) -> None:
        self.path, self.log = path, log
        state = state or {}
        self._rows = rows
        self._statuses: dict[str, dict[str, str]] = {}
        self.watched: list[str] = state.get("watched", [])
        """The files that every hook looks at, as they were saved. `stamps` has theirs."""
        self.stamps: list[int | None] = state.get("stamps", [])
        self.folders: dict[str, tuple[int | None, int | None]] = state.get("folders", {})
        """Where new sources may turn up: each folder's stamp, and a checksum of its names."""
        self.suffixes: list[str] = state.get("suffixes", [])
        self.absent: list[str] = state.get("absent", [])
        """Uids of the sources whose disappearance has been dealt with."""
        self.faults: dict[str, str] = state.get("faults", {})
        self.seen: dict[str, Any] = state.get("seen", {})
        """The settings and the state of git that all this holds for."""
        self.is_modified = False

    @cached_property
    def files(self) -> dict[str, list[Any]]:
        """Each is a `CachedFile` as a row. A run that finds the stamps unchanged needs none."""
        return dict(orjson.loads(self._rows))

    @classmethod
    def load(cls, store: Path, root: Path, log: Log) -> Self:
        return cls._read(_folder(store, root) / "files.json", log)

    @classmethod
    def of_services(cls, store: Path, log: Log) -> Self:
        """Its `seen` has the time and cursor of each service's last refresh, by uid."""
        return cls._read(store / FOLDER / SERVICES / "refreshes.json", log)

    @classmethod
    def _read(cls, path: Path, log: Log) -> Self:
        with suppress(OSError, ValueError, TypeError, LookupError):
            checksum, _, content = path.read_bytes().partition(b"\n")
            summary, _, rows = content.partition(b"\n")
            state = orjson.loads(summary)
            is_whole = int(checksum) == zlib.crc32(content)
            is_current = is_whole and state.pop("release") == _RELEASE
            # A restored ledger may lack what was read before.
            if is_current and log.holds(Head(*state.pop("head"))):
                return cls(path, log, state, rows)
        return cls(path, log)

    def start_from(self, other: "Cache") -> None:
        """A new worktree need not parse the files that it has in common with the main one."""
        for path, entry in other.entries():
            self.remember(path, entry._replace(stamp=0))
        with suppress(OSError):  # A layout is replaced and never edited, so one file serves both.
            private_folder(self.path.parent)
            for layout in other.path.parent.glob("s*.json"):
                with suppress(FileExistsError):
                    os.link(layout, self.path.with_name(layout.name))
        shared = ("settings", "formats", "tool_settings_digest", "companions", "base")
        self.seen = {name: other.seen[name] for name in shared if name in other.seen}

    def entry(self, path: str) -> CachedFile | None:
        return CachedFile(*self.files[path]) if path in self.files else None

    def entries(self) -> list[tuple[str, CachedFile]]:
        return [(path, CachedFile(*row)) for path, row in self.files.items()]

    def doubt(self, path: str) -> None:
        """So that the next sync reads it."""
        self.remember(path, (self.entry(path) or CachedFile())._replace(stamp=0, digest=""))

    def layout(self, source_uid: str) -> FileDetails:
        return _layout(self.path.parent, source_uid)

    def status_in_file(self, record: Record) -> str | None:
        source_uid = record.source_uid or ""
        if source_uid not in self._statuses:
            self._statuses[source_uid] = self.layout(source_uid).statuses
        return self._statuses[source_uid].get(record.uid)

    def keep_layout(self, source_uid: str, layout: FileDetails) -> None:
        self._statuses[source_uid] = layout.statuses
        if layout != self.layout(source_uid):
            _write(self.path.with_name(f"{source_uid}.json"), orjson.dumps(layout._asdict()))

    def rows(self, source_uid: str) -> bytes:
        try:
            return self.path.with_name(f"{source_uid}.rows").read_bytes()
        except OSError:
            return b""

    def keep_rows(self, source_uid: str, rows: bytes) -> None:
        _write(self.path.with_name(f"{source_uid}.rows"), rows)

    def remember(self, path: str, entry: CachedFile) -> None:
        row = list(entry)
        self.is_modified |= self.files.get(path) != row
        self.files[path] = row

    def forget(self, path: str) -> None:
        self.is_modified |= self.files.pop(path, None) is not None
        self.faults.pop(path, None)
        self.note_scans_taken([path])
        self.keep_own_changes(path, {})

    def own_changes(self, path: str | None = None) -> dict[str, str]:
        """By uid, the statuses that this side branch has itself given, in one file or in all."""
        by_path = self.seen.get("own", {})
        chosen = [by_path.get(path, {})] if path else by_path.values()
        return {uid: status for statuses in chosen for uid, status in statuses.items()}

    def keep_own_changes(self, path: str, statuses: dict[str, str]) -> None:
        by_path = self.seen.setdefault("own", {})
        by_path.pop(path, None)
        if statuses:
            by_path[path] = statuses

    def note_scan(self, path: str) -> None:
        """The file is read by every sync until its findings are known to be stored."""
        self.seen["untaken_scans"] = sorted({*self.seen.get("untaken_scans", ()), path})

    def note_scans_taken(self, paths: Iterable[str]) -> None:
        if untaken := self.seen.get("untaken_scans"):
            self.seen["untaken_scans"] = sorted(set(untaken).difference(paths))
            self.is_modified = True

    def defer(self, accepted: Iterable[str]) -> None:
        self.seen["accepted"] = list(dict.fromkeys([*self.seen.get("accepted", ()), *accepted]))
        self.is_modified = True

    def take_deferred(self) -> list[str]:
        self.is_modified |= "accepted" in self.seen
        return list(self.seen.pop("accepted", ()))

    def problems(self) -> list[str]:
        found = [
            f"{path} is unreadable, so may be behind: {why}" for path, why in self.faults.items()
        ]
        if fault := self.seen.get("git_fault"):
            found.append(f"branches and history are not followed: {fault[0]} Run `{fault[1]}`.")
        return found

    def save(self) -> None:
        if not self.is_modified:
            return
        head = self.log.head()
        self.watched = [path for path, entry in self.entries() if entry.is_watched]
        self.stamps = [self.files[path][0] for path in self.watched]
        kept = ("watched", "stamps", "folders", "suffixes", "absent", "faults", "seen")
        summary = orjson.dumps(
            {name: getattr(self, name) for name in kept}
            | {"release": _RELEASE, "head": [head.ledger_id, head.position, head.hash]}
        )
        content = b"%s\n%s" % (summary, orjson.dumps(self.files))
        _write(self.path, b"%d\n%s" % (zlib.crc32(content), content))
        self.is_modified = False


def moved_lines(store: Path, root: Path, source_uid: str) -> dict[str, int]:
    return _layout(_folder(store, root), source_uid).lines


def _layout(folder: Path, source_uid: str) -> FileDetails:
    try:
        return FileDetails(**orjson.loads((folder / f"{source_uid}.json").read_bytes()))
    except (OSError, ValueError, TypeError):
        return FileDetails({}, {})


def unused_folders(store: Path, roots: Iterable[Path]) -> list[Path]:
    """The caches of checkouts other than these."""
    used = {_folder(store, root) for root in roots}
    return sorted(set((store / FOLDER).glob("[0-9a-f]" * 8)) - used)


def _folder(store: Path, root: Path) -> Path:
    return store / FOLDER / f"{zlib.crc32(os.fsencode(root)):08x}"


def _write(path: Path, content: bytes) -> None:
    with suppress(OSError):  # Where nothing can be written, the files are just read again.
        private_folder(path.parent.parent)
        private_folder(path.parent)
        write_atomically(path, content)
