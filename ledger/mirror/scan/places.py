"""Where the sources are, how each is to be read, and whether it may be read at all."""

import os
import re
import zlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from ledger.config import Config, checked
from ledger.errors import InvalidInput
from ledger.git import run_git
from ledger.git.refs import Refs
from ledger.location import Location, link_repository, unlink_repository
from ledger.store.reader import Reader, Stream

WHOLE_PROJECT = "."
READ = "read"
_IN_CONFIG = "[[sources]] in .ledger/config.toml"


@dataclass(slots=True, frozen=True)
class MirrorSettings:
    """The table `[mirror]` of the settings."""

    default_branch: str = ""
    exclude: list[str] = field(default_factory=list)
    git_history: bool = True


@dataclass(slots=True, frozen=True)
class Place:
    """A file or folder that the user or the config has named."""

    path: str = ""
    id_pattern: str = ""
    default_status: str = ""
    private: bool = False


def lies_in(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


class Places:
    """Paths have forward slashes. They are relative inside the project, and otherwise absolute."""

    def __init__(
        self, location: Location, config: Config, reader: Reader, *, is_shared: bool
    ) -> None:
        self.location = location
        self.is_shared = is_shared
        self.settings = config.section("mirror", MirrorSettings)
        self.refs = Refs(location, self.settings.default_branch)
        self.configured = [self._from_config(table) for table in _tables(config)]
        states = [stream.state for stream in reader.streams("source")]
        self.named = {each["path"] for each in states if each.get("mirrored") and "path" in each}
        self.forgotten = {each["path"] for each in states if "path" in each} - self.named
        self._forgotten_in_log = frozenset(self.forgotten)
        self.found_anyway: set[str] = set()
        """The files that discovery has found, which nobody needs to name."""
        self._branches = reader.streams("branch")

    @property
    def discovers(self) -> bool:
        return WHOLE_PROJECT in self.named

    @property
    def reads_history(self) -> bool:
        return self.discovers and self.settings.git_history

    @property
    def roots(self) -> list[str]:
        """The named files and folders."""
        configured = {place.path for place in self.configured} - self.forgotten
        return sorted((self.named | configured) - {WHOLE_PROJECT})

    @property
    def problems(self) -> list[str]:
        return [
            f"{path} is outside the project, and is not read until you run `ledger trust`"
            for path in self.unapproved()
        ]

    @property
    def checksum(self) -> int:
        """Changes when other files are to be read, or the same ones differently."""
        parts = (self.is_shared, self.roots, sorted(self.forgotten), self.configured, self.settings)
        return zlib.crc32(ascii((parts, self.discovers, self.unapproved())).encode())

    @property
    def settings_checksum(self) -> int:
        telling = [each for each in self.configured if each != Place(each.path)]
        return zlib.crc32(ascii((telling, self.settings.default_branch)).encode())

    def is_private(self, path: str) -> bool:
        return self._is_private(path, self.real_path(path))

    def name_of(self, path: Path) -> str:
        """The name for an absolute path. A link inside the project keeps its own."""
        root = self.location.root
        for spelling in (path.resolve(), path.parent.resolve() / path.name, path):
            if spelling.is_relative_to(root) and ".." not in spelling.parts:
                return spelling.relative_to(root).as_posix()
        return path.resolve().as_posix()

    def root_of(self, path: str) -> str | None:
        """The nearest named place that holds it."""
        configured = {place.path for place in self.configured} - self.forgotten
        while path and path not in self.named and path not in configured:
            path = path.rpartition("/")[0]
        return path or None

    def was_forgotten(self, path: str) -> bool:
        """As the log has it, whatever this run has named since."""
        return any(lies_in(path, each) for each in self._forgotten_in_log)

    def is_forgotten(self, path: str) -> bool:
        forgotten = [len(each) for each in self.forgotten if lies_in(path, each)]
        return bool(forgotten) and max(forgotten) > len(self.root_of(path) or "")

    def options_for(self, path: str) -> Place:
        holding = [
            place
            for place in sorted(self.configured, key=lambda each: -len(each.path))
            if place.path == WHOLE_PROJECT or lies_in(path, place.path)
        ]
        return Place(
            path,
            next((place.id_pattern for place in holding if place.id_pattern), ""),
            next((place.default_status for place in holding if place.default_status), ""),
            any(place.private for place in holding),
        )

    def refusal(self, path: str) -> str | None:
        """Why it must not be read, if it must not."""
        real = self.real_path(path)
        if self._is_private(path, real):
            return "It is marked private, and this ledger is shared."
        if not self._may_read(path, real):
            return "It lies outside the project. Name it to `ledger import` to allow that."
        return None

    def unapproved(self) -> list[str]:
        return [
            path
            for path, real in ((root, self.real_path(root)) for root in self.roots)
            if not self._may_read(path, real) and not self._is_private(path, real)
            # A teammate's folder is nothing that this machine could approve.
            if not self.is_shared or real.exists()
        ]

    def real_path(self, path: str) -> Path:
        return Path(os.path.realpath(self.location.root / path))

    def is_inside(self, real: Path) -> bool:
        roots = (self.location.root, self.location.main_root)
        return any(
            real.is_relative_to(root) and ".git" not in map(str.lower, real.relative_to(root).parts)
            for root in roots
        )

    def allow(self, path: str) -> None:
        """For this run only."""
        self._approved.add(self.real_path(path).as_posix())

    def approve(self, path: str) -> None:
        """For good, on this machine."""
        from ledger import trust

        if not self.is_inside(real := self.real_path(path)):
            trust.approve(self.location, READ, [real.as_posix()])
        link_repository(real, self.location)

    def withdraw_approval(self, path: str) -> None:
        from ledger import trust

        if not self.is_inside(real := self.real_path(path)):
            trust.withdraw(self.location, READ, real.as_posix())
        unlink_repository(real, self.location)

    @cached_property
    def clone(self) -> str:
        """Tells apart the clones that write to one ledger. Empty where there can only be one."""
        home = self.location.common_git_dir or self.location.root
        if self.is_shared:
            import socket

            return f"{zlib.crc32(os.fsencode(f'{socket.gethostname()}:{home}')):08x}"
        is_apart = self.location.common_git_dir and os.environ.get("LEDGER_DIR")
        return f"{zlib.crc32(os.fsencode(home)):08x}" if is_apart else ""

    def live_branches(self) -> list[Stream]:
        """Those that have a say in some record."""
        return [branch for branch in self._branches if branch.state.get("live")]

    def ended_branches(self) -> list[Stream]:
        """Those of them that are this clone's, and are gone."""
        return [
            branch
            for branch in self.live_branches()
            if branch.state.get("by", "") == self.clone
            if self.refs.head and not self.refs.exists(branch.state["name"])
        ]

    @cached_property
    def left_out(self) -> dict[str, str]:
        """The files that a sparse checkout does not hold, each with the name of its blob."""
        git_dir, root = self.location.git_dir, self.location.root
        if not (git_dir and (git_dir / "info" / "sparse-checkout").exists()):
            return {}
        listed = os.fsdecode(run_git(root, "ls-files", "-t", "--stage", "-z") or b"")
        rows = (row.partition("\t") for row in listed.split("\0") if row.startswith("S 100"))
        return {
            path: about.split()[2] for about, _, path in rows if not os.path.lexists(root / path)
        }

    def _is_private(self, path: str, real: Path) -> bool:
        return self.is_shared and any(
            lies_in(path, place.path) or real.is_relative_to(self.real_path(place.path))
            for place in self.configured
            if place.private
        )

    def _may_read(self, path: str, real: Path) -> bool:
        if self.is_inside(real):
            return True
        # A store in the working tree or on a server may hold names that someone else gave.
        is_own_store = not self.is_shared and not self.is_inside(self.location.store)
        named_here = [each for each in self.named if is_own_store and Path(each).is_absolute()]
        target = real.as_posix()
        return any(lies_in(target, each) for each in named_here) or any(
            lies_in(target, each) for each in self._approved
        )

    @cached_property
    def _approved(self) -> set[str]:
        from ledger.trust import approved

        return approved(self.location, READ)

    def _from_config(self, table: object) -> Place:
        place = checked(Place, table, _IN_CONFIG)
        if not place.path or "\0" in place.path:
            raise InvalidInput(f"Each of {_IN_CONFIG} needs a path.")
        if place.id_pattern:
            _check_pattern(place.id_pattern)
        written = Path(os.path.normpath(os.path.expanduser(place.path)))  # noqa: PTH111
        if not written.is_absolute() and written.parts[:1] != ("..",):
            return replace(place, path=written.as_posix())
        # Every worktree means the same folder by `../docs`.
        return replace(place, path=self.name_of(self.location.main_root / written))


def _tables(config: Config) -> list[object]:
    tables = config.tables.get("sources", [])
    if not isinstance(tables, list):
        raise InvalidInput(f"Write each source as {_IN_CONFIG}, with two pairs of brackets.")
    return tables


def _check_pattern(pattern: str) -> None:
    if not re.fullmatch(r"[^{}]*\{n(?::0?\d\d?d?)?\}[^{}]*", pattern):
        raise InvalidInput(
            f"{_IN_CONFIG}: {pattern!r} is no id_pattern.", 'Write it like "DR-{n:03}".'
        )
