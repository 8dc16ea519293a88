"""Where a new record waits while the store cannot be written."""

import errno
import os
import sys
import time
import zlib
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from ledger.errors import StoreUnavailable
from ledger.files import private_folder, write_atomically
from ledger.location import SETTINGS_FOLDER, Location, other_worktrees, personal_folder
from ledger.model.events import Actor
from ledger.model.evolve import plain
from ledger.model.records import Link
from ledger.model.redaction import storable
from ledger.store.head import known_ledgers
from ledger.store.limits import check_size

_FRESH_SECONDS = 1.0


class InboxEntry(NamedTuple):
    """A record to be. `key` becomes its event's id, so that draining twice adds it once."""

    uid: str
    key: str
    attributes: dict[str, Any]
    actor: Actor
    is_dated: bool = False
    """Its writer said when it happened."""


class Inbox:
    """In the store's folder or, from a sandbox, both in the checkout and somewhere outside it.

    The checkout's copy is lost with a removed worktree, and the other with a discarded sandbox.
    """

    def __init__(self, location: Location) -> None:
        self._location = location
        self._in_store = location.store / "inbox"
        self._empty_until = 0.0

    @property
    def folders(self) -> list[Path]:
        """Wherever any checkout may have left an entry."""
        return [*self._at_hand(), *self._in_data()]

    @property
    def was_just_empty(self) -> bool:
        """Spares a burst of writes from looking into every folder each time."""
        return time.monotonic() < self._empty_until

    def put(self, entry: InboxEntry) -> bool:
        """False if only a temporary folder has it, which a restart may empty."""
        self._empty_until = 0.0
        content, location = self._content(entry), self._location
        failures: list[str] = []

        def write(folder: Path) -> bool:
            try:
                self._prepare(folder)
                write_atomically(folder / f"{entry.uid}.json", content, durable=True)
            except OSError as error:
                failures.append(f"{folder} ({error.strerror})")
                return False
            return True

        if write(self._in_store):
            return True
        is_in_checkout = write(_in_checkout(location.root))
        main = [_in_checkout(location.main_root)] if location.main_root != location.root else []
        if any(map(write, [*self._in_data(), *main])):
            return True
        if any(map(write, self._in_temp())) or is_in_checkout:
            return is_in_checkout
        raise StoreUnavailable(
            f"Nothing was saved: neither the store nor {' nor '.join(failures)} can be written."
        )

    def waiting(self, *, at_hand: bool = False) -> list[Path]:
        """One file for each entry, oldest first.

        `at_hand` leaves out the data folder, which takes a hook too long to find.
        """
        found = {
            name: folder / name
            for folder in reversed(self._at_hand() if at_hand else self.folders)
            for name in _names_in(folder)
            if name.endswith(".json")
        }
        self._empty_until = 0.0 if found else time.monotonic() + _FRESH_SECONDS
        return [found[name] for name in sorted(found)]

    def remove(self, path: Path) -> None:
        """With its copies."""
        for folder in self.folders:
            if (folder / path.name).exists():
                (folder / path.name).unlink(missing_ok=True)

    def count_findings(self) -> int:
        """An entry that cannot be read may be one, so it counts."""
        return sum(map(self._may_be_finding, self.waiting()))

    def read(self, path: Path) -> InboxEntry:
        """Raises ValueError for a file that is not one of this ledger's entries."""
        try:
            given = orjson.loads(path.read_bytes())
            attributes = given["attributes"]
            attributes["links"] = [Link(**link) for link in attributes["links"]]
            actor, is_dated = Actor(**given["actor"]), bool(given.get("is_dated"))
            entry = InboxEntry(given["uid"], given["key"], attributes, actor, is_dated)
            # A clone can bring files into the checkout, and they must not speak as the owner.
            is_trusted = path.parent in (self._in_store, *self._in_data(), *self._in_temp())
            is_ours = is_trusted or given["ledger_id"] in known_ledgers(self._location.store)
        except (KeyError, TypeError) as error:
            raise ValueError(f"it is not an inbox entry ({error})") from error
        if not is_ours:
            raise ValueError("it was written for another ledger")
        return entry

    def _content(self, entry: InboxEntry) -> bytes:
        attributes = {name: plain(name, value) for name, value in entry.attributes.items()}
        content = orjson.dumps(
            {
                **entry._asdict(),
                "ledger_id": next(iter(known_ledgers(self._location.store)), None),
                "attributes": storable(attributes),
            }
        )
        check_size(len(content.decode()))
        return content

    def _prepare(self, folder: Path) -> None:
        # A clone can bring a link, and point it at any folder of the user's.
        if folder.parent.name == SETTINGS_FOLDER and (
            folder.is_symlink() or folder.parent.is_symlink()
        ):
            raise OSError(errno.ELOOP, "it is a symbolic link")
        if folder in self._in_data():
            private_folder(folder.parent.parent)
        private_folder(folder)
        if folder in self._in_temp() and not _is_ours(folder):
            raise OSError(errno.EPERM, "it is not private")
        write_atomically(folder / ".gitignore", b"*\n")

    def _at_hand(self) -> list[Path]:
        checkouts = (self._location, *other_worktrees(self._location))
        in_checkouts = (_in_checkout(each.root) for each in checkouts)
        return [self._in_store, *in_checkouts, *filter(_is_ours, self._in_temp())]

    def _in_data(self) -> list[Path]:
        return [personal_folder() / "queued" / name for name in self._own_name()]

    def _in_temp(self) -> list[Path]:
        """The system's own comes first: another process may have another TMPDIR."""
        named = os.environ.get("TMPDIR") or os.environ.get("TEMP")
        places = dict.fromkeys(filter(None, ("/tmp" if os.name == "posix" else None, named)))
        return [Path(at, f"recall-ledger-{name}") for at in places for name in self._own_name()]

    def _own_name(self) -> list[str]:
        """None for the personal ledger, whose entries stay in its own folder."""
        store = self._location.store
        if store == self._location.root:
            return []
        path = os.fsencode(store)
        return [f"{zlib.crc32(path):08x}{zlib.crc32(path[::-1]):08x}"]

    def _may_be_finding(self, path: Path) -> bool:
        try:
            return self.read(path).attributes.get("kind") == "finding"
        except FileNotFoundError:
            return False
        except (ValueError, OSError):
            return True


def _in_checkout(root: Path) -> Path:
    return root / SETTINGS_FOLDER / "inbox"


def _names_in(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208 - every hook does this
    except (FileNotFoundError, NotADirectoryError):
        return []


def _is_ours(folder: Path) -> bool:
    """Anyone can make a folder among the temporary files."""
    try:
        found = folder.lstat()
    except OSError:
        return False
    if sys.platform == "win32":
        return True
    return found.st_uid == os.getuid() and not found.st_mode & 0o077 and not folder.is_symlink()
