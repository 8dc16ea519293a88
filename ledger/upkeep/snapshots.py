"""Copies of the log in the user's data folder, where deleting a clone does not reach."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

import orjson

from ledger.config import Config
from ledger.errors import InvalidInput, StoreUnavailable
from ledger.files import private_folder, write_atomically
from ledger.location import Location, personal_folder
from ledger.model import times
from ledger.store.head import known_ledgers
from ledger.store.lock import WriteLock
from ledger.store.reader import Reader
from ledger.upkeep.project_identity import Identity, identify
from ledger.upkeep.snapshot_file import Generation

if TYPE_CHECKING:
    from ledger.upkeep.outcomes import Snapshot

_ROTATE_DAYS = 7
_GIT_SECONDS = 0.3
_PATIENT_SECONDS = 30.0


@dataclass(slots=True, frozen=True)
class SnapshotSettings:
    enabled: bool = True
    keep: int = 2


def snapshot_settings(config: Config) -> SnapshotSettings:
    settings = config.section("snapshots", SnapshotSettings)
    if settings.keep < 1:
        raise InvalidInput("[snapshots] in .ledger/config.toml: keep must be at least 1.")
    return settings


def snapshots_folder() -> Path:
    return personal_folder() / "snapshots"


class Series:
    """The snapshots of one ledger in one store. Two clones can hold the same ledger, and differ."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.ledger_id = folder.name.partition("-")[0]
        self._about = folder / "project.json"
        self._lock = WriteLock(folder / "lock")

    @classmethod
    def of(cls, location: Location, ledger_id: str) -> Series:
        return cls(snapshots_folder() / f"{ledger_id}-{_store_key(location)}")

    @classmethod
    def latest_id(cls, location: Location) -> str | None:
        """Of the ledger that this store last took a snapshot of."""
        files = snapshots_folder().glob(f"*-{_store_key(location)}/*.jsonl")
        latest = max(files, key=lambda path: path.stat().st_mtime, default=None)
        return cls(latest.parent).ledger_id if latest else None

    @classmethod
    def all(cls, ledger_id: str = "*") -> list[Series]:
        return [cls(folder) for folder in sorted(snapshots_folder().glob(f"{ledger_id}-*"))]

    def generations(self) -> list[Generation]:
        """Newest first."""
        paths = (path for path in self.folder.glob("*.jsonl") if path.stem.isdecimal())
        return [Generation(path, self.ledger_id) for path in sorted(paths, reverse=True)]

    def identity(self) -> Identity | None:
        try:
            return Identity(**orjson.loads(self._about.read_bytes()))
        except (FileNotFoundError, NotADirectoryError, ValueError, TypeError):
            return None

    def is_in_use(self, identity: Identity) -> bool:
        """Whether the store that it was taken of still has this ledger."""
        from urllib.request import url2pathname

        store = Path(url2pathname(identity.store.removeprefix("file://")))
        return self.ledger_id in known_ledgers(store)

    def describe(self, location: Location, *, patient: bool) -> None:
        """Note what a later clone will know this project by. A write gives git little time."""
        known = self.identity()
        roots = known.roots if known and not patient else None
        current = identify(location, _PATIENT_SECONDS if patient else _GIT_SECONDS, roots)
        if current != known:
            for folder in (personal_folder(), self.folder.parent, self.folder):
                private_folder(folder)
            write_atomically(self._about, orjson.dumps(current))

    def locked(self, wait: float = _PATIENT_SECONDS) -> AbstractContextManager[None]:
        return self._lock.held(wait)

    def advance(self, reader: Reader, keep: int, deadline: float, wait: float) -> bool:
        """Copy the log's new events. False if time ran out, or another process is doing it."""
        with ExitStack() as stack:
            try:
                stack.enter_context(self.locked(wait))
            except StoreUnavailable as error:
                if isinstance(error.__cause__, OSError):
                    raise
                return False
            target = reader.log.head().position
            own = [each for each in self.generations() if each.is_part_of(reader)]
            if not own or own[0].age_in_days > _ROTATE_DAYS:
                own.insert(0, Generation.begin(self.folder, self.ledger_id))
            # The fullest goes first: it stays current while a new one is still being filled.
            fullest = max(own, key=_length)
            erased = fullest.extend(reader, deadline)
            if fullest is not own[0]:
                own[0].extend(reader, deadline)
            if erased:
                self._blank(erased)
            if is_done := _length(own[0]) >= target:
                for old in own[keep:]:
                    old.path.unlink()
            return is_done

    def blank(self, uids: Collection[str]) -> None:
        with self.locked():
            self._blank(uids)

    def remove(self) -> None:
        import shutil

        with suppress(FileNotFoundError):
            shutil.rmtree(self.folder)

    def listed(self) -> list[Snapshot]:
        from ledger.upkeep.outcomes import Snapshot

        identity = self.identity()
        project = unquote(identity.project.removeprefix("file://")) if identity else ""
        return [
            Snapshot(
                str(each.path),
                self.ledger_id,
                head.position,
                head.hash,
                times.timestamp(datetime.fromtimestamp(each.path.stat().st_mtime, UTC)),
                project,
            )
            for each in self.generations()
            if (head := each.head()) and head.position
        ]

    def _blank(self, uids: Collection[str]) -> None:
        for generation in self.generations():
            generation.blank(uids)


def snapshots_of(location: Location, ledger_ids: Collection[str]) -> list[Snapshot]:
    """Of these ledgers, and of any other that the same project has had. The latest first."""
    everything = Series.all()
    ours = identify(location, _PATIENT_SECONDS) if everything else None
    found = [
        snapshot
        for series in everything
        if series.ledger_id in ledger_ids
        or (ours and (theirs := series.identity()) and ours.is_same_project(theirs))
        for snapshot in series.listed()
    ]
    return sorted(found, key=lambda each: each.saved_at, reverse=True)


def worth_restoring(
    location: Location, own_id: str | None, titles_here: Callable[[], Collection[str]]
) -> Snapshot | None:
    """The latest earlier ledger with records of its own, or else with any that files have lost."""
    others = [each for each in Series.all() if each.ledger_id != own_id]
    ours = identify(location, _PATIENT_SECONDS) if others else None
    fullest = [
        max(listed, key=lambda each: each.events)
        for series in others
        if ours
        and (theirs := series.identity())
        and ours.is_same_project(theirs)
        and ours.succeeds(theirs, is_in_use=series.is_in_use(theirs))
        and (listed := series.listed())
    ]
    fullest.sort(key=lambda each: each.saved_at, reverse=True)
    files = [(each, Generation(Path(each.path), each.ledger_id)) for each in fullest]
    if own := next((each for each, file in files if file.has_own_events()), None):
        return own
    known = titles_here() if files else ()
    return next((each for each, file in files if any(t not in known for t in file.titles())), None)


def _store_key(location: Location) -> str:
    return hashlib.sha256(os.fsencode(location.store)).hexdigest()[:8]


def _length(generation: Generation) -> int:
    head = generation.head()
    return head.position if head else 0
