"""Tells what has changed since the last sync, from file times alone where it can."""

import os
import time
import zlib
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ledger.config import Config
from ledger.git import git_fault
from ledger.location import Location
from ledger.mirror.scan.cache import STAMPED, Cache, settles_at, stamp_at, stamp_of
from ledger.mirror.scan.places import Places
from ledger.plugins import Plugins
from ledger.store import Store
from ledger.store.checkout_view import CheckoutView


class Changes(NamedTuple):
    files: Sequence[str] = ()
    rescan: bool = False
    """Files may have come or gone."""
    in_git: bool = False

    def __bool__(self) -> bool:
        return bool(self.files) or self.rescan or self.in_git


class Workspace(NamedTuple):
    """One working tree, and the store that mirrors it."""

    store: Store
    location: Location
    config: Config
    plugins: Plugins
    is_visited: bool = False
    """This is another worktree than the one that the command runs in."""

    def places(self) -> Places:
        return Places(self.location, self.config, self.store.reader, is_shared=self.store.is_team)

    def cache(self, root: Path | None = None) -> Cache:
        return Cache.load(self.store.folder, root or self.location.root, self.store.reader.log)

    def read_in_main_worktree(self) -> str | None:
        """For a linked worktree: the default branch's commit that was last read there."""
        main = self.location.main_root
        return None if main == self.location.root else self.cache(main).seen.get("commit")

    def adopt_view(self, places: Places, cache: Cache) -> None:
        """From now on, records are read as they look from this checkout."""
        if not self.is_visited:
            branch = places.refs.side_branch
            in_file = cache.status_in_file if places.refs.head else None
            self.store.view = CheckoutView(branch, cache.own_changes() if branch else {}, in_file)

    def survey(self, *, with_documents: bool = True) -> tuple[Places, Cache, Changes]:
        """What is mirrored, what it was when last read, and what has changed since."""
        places, cache = self.places(), self.cache()
        if not cache.seen and self.location.root != self.location.main_root:
            cache.start_from(self.cache(self.location.main_root))
        left = {} if self.is_visited else cache.seen.get("left", {})
        for path in () if self.is_visited else cache.seen.get("untaken_scans", ()):
            cache.doubt(path)
        changes = _changes_since(cache, places, with_documents)
        return places, cache, changes._replace(rescan=True) if left else changes


def _changes_since(cache: Cache, places: Places, with_documents: bool) -> Changes:
    if not (places.named or places.configured):
        return Changes()
    prefix = f"{places.location.root}{os.sep}"
    files, rescan = [], cache.seen.get("places") != places.checksum
    paths, before = cache.watched, cache.stamps
    if with_documents or cache.is_modified:
        paths = [
            path
            for path, each in cache.entries()
            if each.is_watched or (with_documents and not each.is_in_git_only)
        ]
        before = [cache.files[path][0] for path in paths]
    now = _stamps(prefix, paths)
    if now != before or None in now:
        for path, earlier, stamp in zip(paths, before, now, strict=True):
            if stamp is None:
                rescan = True
            elif stamp != earlier and not (earlier is None and _is_as_read(cache, prefix, path)):
                files.append(path)
    if fault := cache.seen.get("git_fault"):
        rescan |= fault != [*(git_fault(places.location.root) or ())]
    tool_settings = cache.seen.get("tool_settings", {})
    rescan = rescan or any(stamp_at(_on_disk(prefix, p)) != was for p, was in tool_settings.items())
    rescan = rescan or any(
        _has_other_names(cache, folder, _on_disk(prefix, folder)) for folder in cache.folders
    )
    in_git = cache.seen.get("git") != git_state(places)
    has_ended = places.refs.side_branch is None and bool(places.ended_branches())
    return Changes(files, rescan, in_git or has_ended)


def git_state(places: Places) -> list[Any]:
    refs = places.refs
    return [refs.side_branch, refs.head, refs.default_tips]


def names_in(folder: str | Path, suffixes: Collection[str]) -> int | None:
    """A checksum of the names that could be or hold a source."""
    endings = tuple(suffixes)
    try:
        with os.scandir(folder) as entries:
            names = [
                each.name
                for each in entries
                if each.name.lower().endswith(endings) or each.is_dir()
            ]
    except OSError:
        return None
    return zlib.crc32(ascii(sorted(names)).encode())


def digest_of(path: str | Path) -> str:
    import hashlib

    with open(path, "rb") as stream:  # noqa: PTH123
        return hashlib.file_digest(stream, "sha256").hexdigest()[:32]


def _stamps(prefix: str, paths: Collection[str]) -> list[int | None]:
    """Most of a hook's time here goes on this, so the system is spared the way to the root."""
    if os.stat not in os.supports_dir_fd:
        return [stamp_at(_on_disk(prefix, path)) for path in paths]
    root = os.open(prefix, os.O_RDONLY)
    try:
        return [hash(STAMPED(os.stat(path, dir_fd=root))) for path in paths]
    except OSError:
        return [stamp_at(_on_disk(prefix, path)) for path in paths]
    finally:
        os.close(root)


def _on_disk(prefix: str, path: str) -> str:
    return path if path[0] == "/" or path[1:3] == ":/" else prefix + path


def _has_other_names(cache: Cache, folder: str, on_disk: str) -> bool:
    stamp, names = cache.folders[folder]
    current = stamp_at(on_disk)
    if current == stamp and (current is not None or names is None):
        return False
    settled = _settled_stamp(on_disk)
    if names_in(on_disk, cache.suffixes) != names:
        return True
    cache.is_modified |= settled != stamp
    cache.folders[folder] = settled, names
    return False


def _is_as_read(cache: Cache, prefix: str, path: str) -> bool:
    """For a file that was read within a tick of being written."""
    entry = cache.entry(path)
    if not (entry and entry.digest):
        return False
    entry = entry._replace(stamp=_settled_stamp(_on_disk(prefix, path)))
    try:
        is_same = digest_of(_on_disk(prefix, path)) == entry.digest
    except OSError:
        return False
    if is_same:
        cache.remember(path, entry)
    return is_same


def _settled_stamp(path: str) -> int | None:
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return stamp_of(status) if settles_at(status) < time.time_ns() else None
