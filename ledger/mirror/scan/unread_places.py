"""Finds sources where discovery does not go. It only lists names there, and opens no file."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ledger.git import run_git
from ledger.mirror.budget import Budget
from ledger.mirror.scan.discovery import is_sample_or_vendored, is_utf8, walk_unignored
from ledger.mirror.scan.formats import Formats
from ledger.mirror.scan.places import Places
from ledger.text.encoding import decode_loosely

_MOST_FILES_LISTED = 20_000
_MOST_NAMED = 4
_INSTRUCTIONS = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
_LONGEST_INSTRUCTIONS = 200_000
_FOR_NOTES = re.compile(
    r"(?:^|[-_.])(?:docs?|notes|plan(?:s|ning)?|tasks|backlog|adrs?|decisions|specs?|internal"
    r"|private|meta|wiki|pm)$",
    re.IGNORECASE,
)


class UnreadPlace(NamedTuple):
    kind: str
    """`submodule`, `repository`, `link` or `sibling`."""
    path: str
    files: list[str]
    """Those that a format looks for. None at all in a submodule that is not checked out."""

    def to_import(self) -> list[str]:
        """A few files and folders that hold them all."""
        top = PurePosixPath(self.path)
        paths = {PurePosixPath(each) for each in self.files}
        while len(paths) > _MOST_NAMED and any(top in each.parent.parents for each in paths):
            deepest = max(len(each.parts) for each in paths)
            paths = {each.parent if len(each.parts) == deepest else each for each in paths}
        # A folder also brings in the files that will join them.
        folders = [each.parent for each in paths]
        paths = {
            each.parent if folders.count(each.parent) > 1 and each.parent != top else each
            for each in paths
        }
        return sorted(str(each) for each in paths if paths.isdisjoint(each.parents))


def unread_places(
    places: Places, formats: Formats, project_files: Sequence[str]
) -> Iterator[UnreadPlace]:
    root = places.location.root
    for kind, path in (*_folders_among(root, project_files), *_siblings(places)):
        if places.root_of(path) or places.is_forgotten(path):
            continue
        names = _files_in(root / path)
        unread = [
            f"{path}/{name}"
            for name in names
            if not is_sample_or_vendored(name) and is_utf8(name)
            if formats.looks_for(name) or (kind == "link" and formats.looks_for(f"{path}/{name}"))
            if not (places.root_of(f"{path}/{name}") or places.is_forgotten(f"{path}/{name}"))
        ]
        if kind == "link":
            # Its target may be a folder of this project that is read under its own name.
            unread = [each for each in unread if not _is_read_as(places, formats, each)]
        is_absent = kind == "submodule" and not names and _FOR_NOTES.search(Path(path).name)
        if unread or is_absent:
            yield UnreadPlace(kind, path, unread)


def _folders_among(root: Path, project_files: Iterable[str]) -> Iterator[tuple[str, str]]:
    """git lists a submodule, another repository and a link to a folder as if each were a file."""
    for listed in project_files:
        path = listed.rstrip("/")
        is_likely = listed != path or not re.search(r"[^/]\.\w{1,4}$", path)
        if is_likely and is_utf8(path) and not is_sample_or_vendored(f"{path}/"):
            folder = root / path
            if folder.is_dir() and not _is_worktree(folder):
                is_link = folder.is_symlink()
                yield "link" if is_link else "submodule" if listed == path else "repository", path


def _siblings(places: Places) -> Iterator[tuple[str, str]]:
    """Repositories beside this one that are named for its notes, or that agents are sent to."""
    root = places.location.main_root
    mentioned = set(re.findall(r"\.\./([\w.-]*\w)", _instructions(places)))
    try:
        beside = sorted(root.parent.iterdir())
    except OSError:
        return
    for folder in beside:
        is_named_so = folder.name.startswith(root.name) and _FOR_NOTES.fullmatch(
            folder.name.removeprefix(root.name)
        )
        if folder != root and (is_named_so or folder.name in mentioned) and is_utf8(str(folder)):
            try:
                if (folder / ".git").is_dir():
                    yield "sibling", folder.resolve().as_posix()
            except OSError:
                continue  # It is someone else's.


def _instructions(places: Places) -> str:
    texts = []
    for name in _INSTRUCTIONS:
        path = places.location.root / name
        if path.is_file() and not places.refusal(name):
            with path.open("rb") as stream:
                texts.append(decode_loosely(stream.read(_LONGEST_INSTRUCTIONS)))
    return "\n".join(texts)


def _files_in(folder: Path) -> list[str]:
    options = ("-z", "--cached", "--others", "--exclude-standard")
    listed = run_git(folder, "ls-files", *options) if (folder / ".git").exists() else None
    if listed is None:
        return [*islice(walk_unignored(folder, "", [], Budget()), _MOST_FILES_LISTED)]
    return [*filter(None, listed.decode(errors="surrogateescape").split("\0"))]


def _is_worktree(folder: Path) -> bool:
    """Agents keep theirs inside the project, and each is read as a checkout."""
    marker = folder / ".git"
    return marker.is_file() and b"/worktrees/" in marker.read_bytes()[:4096].replace(b"\\", b"/")


def _is_read_as(places: Places, formats: Formats, path: str) -> bool:
    name = places.name_of(places.real_path(path))
    is_inside = not PurePosixPath(name).is_absolute() and places.is_inside(places.real_path(path))
    return bool(places.root_of(name)) or (is_inside and formats.looks_for(name))
