"""Follows a source that was renamed to something that nothing would have looked for."""

import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from ledger.mirror.cache import Cache
from ledger.mirror.changes import digest_of
from ledger.mirror.formats import Formats
from ledger.mirror.places import Places

_MOST_FOLDERS = 300


def renamed(cache: Cache, places: Places, formats: Formats) -> Iterator[str]:
    """The new paths of files that are gone, where one in a known folder has the same content."""
    root = places.location.root
    gone = {
        path: each for path, each in cache.entries() if each.records and not (root / path).exists()
    }
    wanted = {(PurePosixPath(path).suffix, each.size): each.digest for path, each in gone.items()}
    if not wanted:
        return
    near = [str(PurePosixPath(path).parent) for path in gone]
    for folder in list(dict.fromkeys([*near, *cache.folders]))[:_MOST_FOLDERS]:
        for name, size in _files_in(root / folder):
            path = str(PurePosixPath(folder, name))
            digest = wanted.get((PurePosixPath(name).suffix, size))
            if not digest or places.root_of(path) or places.is_forgotten(path):
                continue
            is_found_anyway = places.discovers and formats.looks_for(path)
            if not (is_found_anyway or places.refusal(path)) and _has_digest(root / path, digest):
                yield path


def _files_in(folder: Path) -> list[tuple[str, int]]:
    try:
        with os.scandir(folder) as entries:
            files = (each for each in entries if each.is_file() and each.name.isprintable())
            return [(each.name, each.stat().st_size) for each in files]
    except OSError:
        return []


def _has_digest(path: Path, digest: str) -> bool:
    try:
        return digest_of(path) == digest
    except OSError:
        return False
