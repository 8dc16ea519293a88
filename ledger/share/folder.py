"""Which folder a project shares through, and what this machine has allowed it to do."""

from __future__ import annotations

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import orjson

from ledger.errors import InvalidInput
from ledger.files import private_folder, write_atomically
from ledger.location import SHARED_FOLDER

if TYPE_CHECKING:
    from ledger.config import Config
    from ledger.location import Location

TRUSTED, WITH_FINDINGS = "share", "publish"
"""The actions that `ledger.trust` keeps for a folder."""

_TAG_LETTERS = "bcdfghjklmnpqrstvwxz"


def find_folder(location: Location, config: Config) -> SharedFolder | None:
    """None where sharing is off. A clone that has the default folder shares through it."""
    choice = read_state(location, "choice")
    name = None if choice.get("off") else folder_name(location, config, choice)
    return SharedFolder(location, config, name, choice) if name else None


def folder_name(location: Location, config: Config, choice: dict[str, Any]) -> str | None:
    name: str | None = choice.get("outside") or configured(config).get("folder")
    name = name or choice.get("folder")
    if not name and os.path.isdir(f"{location.root}/{SHARED_FOLDER}"):  # noqa: PTH112 - every write
        return SHARED_FOLDER
    return name


def id_tag(location: Location, ledger_id: str) -> str:
    """What keeps this store's new ids apart. Only the one that began the folder needs none.

    It stays while sharing is off, or on a branch without the folder: those records may yet travel.
    """
    choice = read_state(location, "choice")
    writer = _writer(location, ledger_id)
    return "" if choice.get("founder") == writer else tag_of(writer)


def read_state(location: Location, name: str) -> dict[str, Any]:
    """Empty if it is missing or damaged, which costs a second reading and nothing else."""
    try:
        with open(f"{location.store}/share/{name}.json", "rb") as stream:  # noqa: PTH123
            state = orjson.loads(stream.read())
    except (OSError, ValueError):
        return {}
    return state if isinstance(state, dict) else {}


def write_state(location: Location, name: str, state: dict[str, Any]) -> None:
    folder = private_folder(location.store / "share")
    write_atomically(folder / f"{name}.json", orjson.dumps(state))


class SharedFolder:
    def __init__(
        self, location: Location, config: Config, name: str, choice: dict[str, Any]
    ) -> None:
        self.location = location
        self.config = config
        self.name = name
        """As the settings spell it."""
        self.choice = choice
        """What `ledger share` chose on this machine: `folder` or `outside`, `off` and `founder`."""
        written = Path(os.path.expanduser(name))  # noqa: PTH111 - never raises
        # Every worktree means the same folder by `../memory`, and its own by `.ledger/shared`.
        root = location.main_root if written.parts[:1] == ("..",) else location.root
        self.path = Path(os.path.realpath(root / written))

    @cached_property
    def in_project(self) -> str | None:
        """Its path from the project's root, unless it lies outside, or a link leads it there."""
        if not self.path.is_relative_to(self.location.root):
            return None
        relative = self.path.relative_to(self.location.root)
        return None if ".git" in map(str.lower, relative.parts) else relative.as_posix()

    @property
    def key(self) -> str:
        """The same in every worktree."""
        return self.in_project or self.path.as_posix()

    @cached_property
    def is_trusted(self) -> bool:
        from ledger.trust import approved

        return self.key in approved(self.location, TRUSTED)

    @cached_property
    def takes_findings(self) -> bool:
        from ledger.trust import approved

        return self.key in approved(self.location, WITH_FINDINGS)

    @property
    def asks_for_findings(self) -> bool:
        """What the project's settings say. They can come with a clone, so they allow nothing."""
        return bool(configured(self.config).get("findings"))

    @property
    def findings_warning(self) -> str:
        return (
            f"Findings are shared: whoever can read {self.key} sees them, open security findings "
            "included, and git's history keeps them."
        )

    @property
    def refusal(self) -> str | None:
        """Why it can be neither read nor written."""
        if self.in_project:
            return None
        if not self.is_trusted:
            return f"the shared folder {self.path} is outside the project: run `ledger trust`"
        return None if self.path.is_dir() else f"the shared folder {self.path} is not there"

    def writer(self, ledger_id: str) -> str:
        """This store's name among those that write here. Its first three letters are its tag."""
        return _writer(self.location, ledger_id)

    def listing(self) -> dict[str, list[int]]:
        """Each file's size and time, by its path in the folder. Links are never followed."""
        found: dict[str, list[int]] = {}
        waiting = [""] if self.path.is_dir() else []
        while waiting:
            month = waiting.pop()
            with os.scandir(self.path / month) as entries:
                for entry in entries:
                    name = entry.name
                    if name.endswith(".jsonl") and name[0] != "." and name.isprintable():
                        try:
                            status = entry.stat(follow_symlinks=False)
                        except FileNotFoundError:
                            continue
                        found[month + name] = [status.st_size, status.st_mtime_ns]
                    elif not month and _is_month(name) and entry.is_dir(follow_symlinks=False):
                        waiting.append(f"{name}/")
        return found

    def shown(self, file: str) -> str:
        return f"{self.key}/{file}"


def tag_of(writer: str) -> str:
    return writer[:3].upper()


def _writer(location: Location, ledger_id: str) -> str:
    import hashlib

    digest = hashlib.sha256(os.fsencode(f"{ledger_id} {location.store}")).digest()
    return "".join(_TAG_LETTERS[byte % 20] for byte in digest[:3]) + digest[3:7].hex()


def _is_month(name: str) -> bool:
    return len(name) == 7 and name.replace("-", "", 1).isdecimal()


def configured(config: Config) -> dict[str, Any]:
    table = config.tables.get("share", {})
    types = {"folder": str, "findings": bool}
    if not isinstance(table, dict) or any(type(v) is not types.get(k) for k, v in table.items()):
        raise InvalidInput(
            "[share] in .ledger/config.toml takes only `folder`, a path, and `findings`, a boolean."
        )
    if "\0" in table.get("folder", ""):
        raise InvalidInput("[share] in .ledger/config.toml: `folder` is not a path.")
    return table
