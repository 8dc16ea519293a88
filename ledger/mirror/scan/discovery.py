"""Lists the files that may be sources, and the folders in which new ones would turn up."""

import os
import re
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath

from pathspec import GitIgnoreSpec

from ledger.git import run_git
from ledger.mirror.budget import Budget
from ledger.mirror.scan.cache import TICK, Cache, settles_at, stamp_of
from ledger.mirror.scan.formats import Formats
from ledger.mirror.scan.places import WHOLE_PROJECT, Places, lies_in
from ledger.mirror.scan.saved_file import open_source
from ledger.mirror.scan.survey import digest_of, names_in
from ledger.model.sources import Skipped, SourceFile
from ledger.text.encoding import decode_loosely

_MOST_FOLDERS = 300
MAX_FILES_IN_FOLDER = 100_000

_NEVER_ENTERED = frozenset({".git", ".hg", ".svn", "node_modules", "__pycache__", ".venv"})
_OTHER_PEOPLES = _NEVER_ENTERED | {"vendor", "third_party", "site-packages", "venv"}
_SAMPLES = frozenset({"fixtures", "__fixtures__", "testdata", "test-data", "test_data"})
_LEFTOVER = re.compile(r"^[.#]|~$|\.(?:tmp|temp|sw[a-p]|bak|orig|rej|partial|lock)\b[\w.-]*$", re.I)
_SPARE_FOLDERS = 200


@dataclass(slots=True)
class FoundFiles:
    files: list[str] = field(default_factory=list)
    project: list[str] = field(default_factory=list)
    """Every file that git does not ignore."""
    settings: list[str] = field(default_factory=list)
    """The settings files of the tools that write the sources."""
    skipped: list[Skipped] = field(default_factory=list)
    folders: dict[str, tuple[int | None, int | None]] = field(default_factory=dict)


def list_sources(places: Places, formats: Formats, budget: Budget) -> FoundFiles:
    # After one tick, a folder that changes during the listing shows it in its time.
    time.sleep(TICK / 1e9)
    started = time.time_ns()
    listing = FoundFiles()
    root = places.location.root
    found: set[str] = set()
    folders: set[str] = set()
    listing.project = project_files(places, budget) if places.discovers else []
    for place in places.roots:
        if reason := places.refusal(place):
            listing.skipped.append(Skipped(place, reason))
            continue
        folders.add(str(PurePosixPath(place).parent))
        found.update(path for path in places.left_out if lies_in(path, place))
        if (root / place).is_dir():
            found.update(_in_named_folder(places, place, budget, listing.skipped, folders))
        elif os.path.lexists(root / place):
            found.add(place)
    listing.settings = sorted(
        path
        for path in {*listing.project, *found}
        if formats.is_settings(path) and is_utf8(path) and not is_sample_or_vendored(path)
    )
    formats.use_settings(settings_files(places, listing.settings))
    found.difference_update(path for path in listing.settings if not formats.looks_for(path))
    if places.discovers:
        discovered, documents = _discovered(places, formats, listing)
        found |= discovered | documents
        places.found_anyway = {path for path in discovered if not places.was_forgotten(path)}
        parents = {PurePosixPath(path).parent for path in (*discovered, *listing.settings)}
        parents.add(PurePosixPath())
        leading = {str(each) for parent in parents for each in (parent, *parent.parents)}
        spare = _spare_folders(root, leading)
        folders.update(leading, (each for each in spare if root / each != places.location.store))
    for path in sorted(found, key=_natural_order):
        if not is_utf8(path):
            listing.skipped.append(Skipped(ascii(path)[1:-1], "Its name is not valid UTF-8."))
        elif places.is_forgotten(path):
            listing.skipped.append(Skipped(path, "It was forgotten. `ledger import` reads it."))
        else:
            listing.files.append(path)
    suffixes = suffixes_of_interest(places, formats)
    listing.folders = {
        folder: _look_at(root / folder, suffixes, started) for folder in filter(is_utf8, folders)
    }
    return listing


def suffixes_of_interest(places: Places, formats: Formats) -> list[str]:
    named = {PurePosixPath(root).suffix.lower() for root in places.roots} - {""}
    return sorted(
        {*formats.suffixes, *formats.settings_endings, *named, ".sarif", ".ndjson", ".gitignore"}
    )


def settings_files(places: Places, paths: Iterable[str]) -> list[SourceFile]:
    root = places.location.root
    readable = (path for path in paths if not places.refusal(path) and (root / path).is_file())
    return [SourceFile(path, partial(open_source, root / path)) for path in readable]


def is_sample_or_vendored(path: str) -> bool:
    return not (_SAMPLES | _OTHER_PEOPLES).isdisjoint(path.lower().split("/")[:-1])


def _discovered(places: Places, formats: Formats, listing: FoundFiles) -> tuple[set[str], set[str]]:
    """The files that some format looks for, and those that only the last resort does."""
    root = places.location.root
    excluded = GitIgnoreSpec.from_lines(map(str, places.settings.exclude))
    sources: set[str] = set()
    documents: set[str] = set()
    for path in listing.project:
        is_source = formats.looks_for(path)
        if not (is_source or formats.last_resort_for(path)):
            continue
        if excluded.match_file(path):
            reason = "The config excludes it."
        elif is_sample_or_vendored(path):
            reason = "It is test data or vendored. `ledger import` reads it."
        else:
            if os.path.lexists(root / path) or (is_source and path in places.left_out):
                (sources if is_source else documents).add(path)
            continue
        if is_source and not places.root_of(path):
            listing.skipped.append(Skipped(path, reason))
    return sources, documents


def ignored_sources(places: Places, formats: Formats, budget: Budget) -> dict[str, list[str]]:
    """What discovery would have read but for .gitignore, by the path that is ignored."""
    root, found = places.location.root, {}
    options = ("--others", "--ignored", "--exclude-standard", "--directory")
    for path in _git_files(places, budget, *options) or ():
        inside: Iterator[str] = iter([path])
        if path.endswith("/"):
            is_foreign = (
                is_sample_or_vendored(path)
                or "worktrees" in path
                or (root / path / ".git").is_file()
            )
            inside = iter(()) if is_foreign else _walk(root, path.rstrip("/"), budget, set(), 2000)
        sources = [
            each
            for each in inside
            if formats.looks_for(each) and is_utf8(each) and not is_sample_or_vendored(each)
            if not (places.root_of(each) or places.is_forgotten(each))
        ]
        if sources:
            found[path.rstrip("/")] = sources
    return found


def project_files(places: Places, budget: Budget) -> list[str]:
    listed = _git_files(places, budget, "--cached", "--others", "--exclude-standard")
    return list(walk_unignored(places.location.root, "", [], budget)) if listed is None else listed


def _git_files(places: Places, budget: Budget, *options: str) -> list[str] | None:
    if places.location.git_dir is None:
        return None
    listed = run_git(places.location.root, "ls-files", "-z", *options, timeout=budget.for_git)
    return None if listed is None else [*filter(None, os.fsdecode(listed).split("\0"))]


def walk_unignored(
    root: Path, folder: str, rules: list[tuple[str, GitIgnoreSpec]], budget: Budget
) -> Iterator[str]:
    """Without git. `folder` is empty or ends with a slash."""
    budget.check()
    entries = _entries(root / folder)
    if any(each.name == ".gitignore" and each.is_file(follow_symlinks=False) for each in entries):
        rules = [(folder, _ignore_rules(root / folder / ".gitignore")), *rules]
    for entry in entries:
        is_folder = entry.is_dir(follow_symlinks=False)
        path = folder + entry.name + ("/" if is_folder else "")
        said = (spec.check_file(path.removeprefix(base)).include for base, spec in rules)
        if next((ignored for ignored in said if ignored is not None), False):
            continue
        if not is_folder:
            yield path
        elif entry.name in _NEVER_ENTERED:
            continue
        elif (root / path / ".git").exists():
            yield path  # Another repository, named as git would name it.
        else:
            yield from walk_unignored(root, path, rules, budget)


def _ignore_rules(path: Path) -> GitIgnoreSpec:
    try:
        lines = decode_loosely(path.read_bytes()).splitlines()
    except OSError:
        lines = []
    return GitIgnoreSpec.from_lines(filter(_is_pattern, lines))


def _is_pattern(line: str) -> bool:
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False  # git passes over these too.
    return True


def _in_named_folder(
    places: Places, place: str, budget: Budget, skipped: list[Skipped], folders: set[str]
) -> list[str]:
    root = places.location.root
    paths = list(_walk(root, place, budget, folders, MAX_FILES_IN_FOLDER + 1))
    if len(paths) > MAX_FILES_IN_FOLDER:
        skipped.append(Skipped(place, f"It holds over {MAX_FILES_IN_FOLDER:,} files."))
        return []
    if not os.access(root / place, os.R_OK | os.X_OK):
        skipped.append(Skipped(place, "It cannot be read: permission denied."))
    leftovers = {
        path for path in paths if _LEFTOVER.search(path.rpartition("/")[2]) and is_utf8(path)
    }
    skipped.extend(Skipped(path, "It is hidden, temporary or a backup.") for path in leftovers)
    return [path for path in paths if path not in leftovers]


def _walk(root: Path, top: str, budget: Budget, folders: set[str], limit: int) -> Iterator[str]:
    waiting = [top]
    while waiting and limit > 0:
        budget.check()
        folders.add(folder := waiting.pop())
        for entry in _entries(root / folder):
            path = f"{folder.rstrip('/')}/{entry.name}"
            if not entry.is_dir(follow_symlinks=False):
                limit -= 1
                yield path
            elif entry.name not in _NEVER_ENTERED:
                waiting.append(path)


def _spare_folders(root: Path, known: set[str]) -> list[str]:
    """Those beside the known ones, nearest the top first: `docs/adr` may still be empty."""
    spare: list[str] = []
    waiting = sorted(known, key=len)
    for folder in waiting:
        for entry in _entries(root / folder):
            path = entry.name if folder == WHOLE_PROJECT else f"{folder}/{entry.name}"
            is_new = path not in known and entry.name not in _OTHER_PEOPLES
            if is_new and entry.is_dir(follow_symlinks=False) and len(spare) < _SPARE_FOLDERS:
                spare.append(path)
                waiting += [path] if folder == WHOLE_PROJECT else []
    return spare


def _look_at(folder: Path, suffixes: list[str], started: int) -> tuple[int | None, int | None]:
    names = names_in(folder, suffixes)
    try:
        status = folder.stat()
    except OSError:
        return None, None
    # No checksum is negative, so a folder that may have changed since is listed again.
    return (stamp_of(status), names) if settles_at(status) <= started else (None, -1)


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return list(entries)
    except OSError:
        return []


def is_utf8(path: str) -> bool:
    return path.isascii() or path.encode(errors="replace").decode() == path


def _natural_order(path: str) -> list[str]:
    """`context-9` before `context-10`, so that what is undated is read oldest first."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", path)]


def renamed(cache: Cache, places: Places, formats: Formats) -> Iterator[str]:
    """The new paths of files that are gone, where one in a known folder has the same content."""
    root = places.location.root
    gone = {
        path: each
        for path, each in cache.entries()
        if each.records
        and each.is_watched
        and path not in places.left_out
        and not (root / path).exists()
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
