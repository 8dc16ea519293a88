"""What is left behind by killed writes and deleted clones, and how each is removed."""

import os
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ledger.upkeep.outcomes import Leftover
from ledger.upkeep.snapshots import Series

_SETTLE_SECONDS = 1.0
_SLOWEST_EXPORT_SECONDS = 600


class Removable(NamedTuple):
    leftover: Leftover
    remove: Callable[[], None] | None
    """None for what is still worth keeping."""


def old_caches(folders: Iterable[Path]) -> Iterator[Removable]:
    for folder in folders:
        said = f"{folder} is the cache of a worktree that is gone"
        yield Removable(Leftover("cache", said, _size(folder)), partial(shutil.rmtree, folder))


def partial_files(own_folders: Iterable[Path], root: Path) -> Iterator[Removable]:
    """One that is still being written is renamed, or grows, within a moment."""
    exports = _written_at(root.glob(".export-*.partial"))
    found = _written_at(
        Path(above, name)
        for folder in own_folders
        if not folder.is_symlink()
        for above, _, names in os.walk(folder)
        for name in names
        if name.endswith(".partial")
    )
    found |= {
        path: at for path, at in exports.items() if at < time.time() - _SLOWEST_EXPORT_SECONDS
    }
    if found and max(found.values()) > time.time() - _SETTLE_SECONDS:
        time.sleep(_SETTLE_SECONDS)
    for path, at in _written_at(found).items():
        if at == found[path]:
            leftover = Leftover("partial", f"{path} is from a write that was cut off", _size(path))
            yield Removable(leftover, partial(path.unlink, missing_ok=True))


def orphaned_snapshots(keep_days: float) -> Iterator[Removable]:
    """They are how a deleted clone is recovered, so a recent one stays."""
    for series in Series.all():
        identity = series.identity()
        if identity is None or series.is_in_use(identity):
            continue
        saved = max(_written_at(series.folder.iterdir()).values(), default=0.0)
        days = max(time.time() - saved, 0) / 86_400
        project = next((each.project for each in series.listed()), identity.project)
        said = f"{series.folder} has snapshots of a ledger that {project} no longer has"
        if days < keep_days:
            said += f", kept for {keep_days:g} days unless pruned with a lower --keep-days"
        leftover = Leftover("snapshot", said, _size(series.folder))
        yield Removable(leftover, series.remove if days >= keep_days else None)


def _written_at(paths: Iterable[Path]) -> dict[Path, float]:
    found = {}
    for path in paths:
        try:
            found[path] = path.lstat().st_mtime
        except FileNotFoundError:
            continue
    return found


def _size(path: Path) -> int:
    files = path.rglob("*") if path.is_dir() else [path]
    return sum(each.stat().st_size for each in files if each.is_file())
