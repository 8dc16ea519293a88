"""What is in the working tree."""

import os
import re
import time
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path, PurePosixPath

from ledger import Moment
from ledger.git import run_git
from ledger.location import Location
from ledger.text.lexicon import words
from ledger.text.paths import PROSE_SUFFIXES, suffix_of

_NOT_SOURCE = words(
    "node_modules dist build target out coverage venv __pycache__ tmp site-packages"
)
_LARGEST_SOURCE = 2_000_000
_LONGEST_WAIT = 3.0


class OutOfTimeError(Exception):
    """The deadline is near."""


class Tree:
    def __init__(self, location: Location, moment: Moment) -> None:
        self.location = location
        self._root = location.root
        # The checks that come later need time too.
        self._deadline = time.monotonic() + min(moment.remaining / 2, _LONGEST_WAIT)

    def seconds_left(self) -> float:
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise OutOfTimeError
        return left

    def git(self, *arguments: str, stdin: str = "") -> str | None:
        """None outside git."""
        if self.location.git_dir is None:
            return None
        output = run_git(self._root, *arguments, timeout=self.seconds_left(), stdin=stdin.encode())
        return None if output is None else os.fsdecode(output)

    def inside(self, path: str) -> str | None:
        """Relative to the root. None for a path elsewhere, which is never looked at."""
        path = path.removeprefix(f"{self._root.as_posix()}/")
        is_outside = path.startswith("/") or ":" in path or ".." in PurePosixPath(path).parts
        return None if is_outside else path

    def find(self, path: str) -> list[str]:
        """What it can mean: people leave out the leading folders, and a module's file type."""
        if os.path.lexists(self._root / path):
            return [path.rstrip("/")]
        wanted = f"/{path.rstrip('/')}"
        return [
            full
            for full, spelling in self._by_name.get(wanted.rpartition("/")[2], ())
            if f"/{spelling}".endswith(wanted) and os.path.lexists(self._root / full)
        ]

    def namesakes(self, path: str) -> list[str]:
        return self.find(path.rstrip("/").rpartition("/")[2])

    def generated(self, paths: Collection[str]) -> set[str]:
        """Those that a checkout need not have: ignored by git, or in a build folder."""
        built = {path for path in paths if {*path.split("/")[:-1]} & (_NOT_SOURCE | {".git"})}
        rest = "".join(f"{path}\0" for path in paths if path not in built)
        # check-ignore refuses to run with literal pathspecs.
        command = ("--no-literal-pathspecs", "check-ignore", "-z", "--stdin")
        ignored = rest and self.git(*command, stdin=rest)
        return built | set((ignored or "").split("\0"))

    def lacking(self, symbols: Collection[str]) -> set[str]:
        """The symbols that no source file has. Prose does not count: it may be the plan itself."""
        wanted = {symbol.encode() for symbol in symbols}
        for content in self._sources() if wanted else ():
            wanted = {
                each
                for each in wanted
                if each not in content or not re.search(rb"\b%b\b" % each, content)
            }
            if not wanted:
                break
        return {each.decode() for each in wanted}

    def _sources(self) -> Iterator[bytes]:
        for name in self._files:
            self.seconds_left()
            path = self._root / name
            if suffix_of(name) in PROSE_SUFFIXES or path.is_symlink() or not path.is_file():
                continue
            if path.stat().st_size <= _LARGEST_SOURCE and os.access(path, os.R_OK):
                yield path.read_bytes()

    @cached_property
    def _files(self) -> list[str]:
        listed = self.git("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        return list(self._walk()) if listed is None else listed.split("\0")[:-1]

    def _walk(self) -> Iterator[str]:
        for folder, folders, files in os.walk(self._root):
            self.seconds_left()
            folders[:] = [name for name in folders if name not in _NOT_SOURCE and name[0] != "."]
            above = Path(folder).relative_to(self._root)
            yield from ((above / name).as_posix() for name in files)

    @cached_property
    def _by_name(self) -> dict[str, set[tuple[str, str]]]:
        """Last part of a spelling, to the path and that spelling of it."""
        index: dict[str, set[tuple[str, str]]] = defaultdict(set)
        folders: set[str] = set()
        for file in self._files:
            for spelling in (file, file.removesuffix(f".{suffix_of(file)}")):
                index[spelling.rpartition("/")[2]].add((file, spelling))
            folder = file
            while (folder := folder.rpartition("/")[0]) and folder not in folders:
                folders.add(folder)
                index[folder.rpartition("/")[2]].add((folder, folder))
        return index
