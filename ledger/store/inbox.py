"""Where a new record waits while the store cannot be written."""

import errno
import os
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from ledger.errors import StoreUnavailable
from ledger.files import private_folder, write_atomically
from ledger.location import SETTINGS_FOLDER, Location
from ledger.model.events import Actor
from ledger.model.evolve import plain
from ledger.model.records import Link
from ledger.model.redaction import storable
from ledger.store.head import known_ledgers
from ledger.store.limits import check_size


class InboxEntry(NamedTuple):
    """A record to be. `key` becomes its event's id, so that draining twice adds it once."""

    uid: str
    key: str
    attributes: dict[str, Any]
    actor: Actor


class Inbox:
    def __init__(self, location: Location) -> None:
        self._store = location.store
        # The second is for a sandbox that can write the checkout but not git's own folder.
        self.folders = (location.store / "inbox", location.root / SETTINGS_FOLDER / "inbox")

    def put(self, entry: InboxEntry) -> None:
        attributes = {name: plain(name, value) for name, value in entry.attributes.items()}
        content = orjson.dumps(
            {
                "ledger_id": next(iter(known_ledgers(self._store)), None),
                "uid": entry.uid,
                "key": entry.key,
                "attributes": storable(attributes),
                "actor": entry.actor,
            }
        )
        check_size(len(content.decode()))
        failures = []
        for folder in self.folders:
            try:
                if folder == self.folders[1] and (
                    folder.is_symlink() or folder.parent.is_symlink()
                ):
                    # A clone can bring a link, and point it at any folder of the user's.
                    raise OSError(errno.ELOOP, "it is a symbolic link")
                write_atomically(private_folder(folder) / ".gitignore", b"*\n")
                write_atomically(folder / f"{entry.uid}.json", content, durable=True)
                return
            except OSError as error:
                failures.append(f"{folder} ({error.strerror})")
        raise StoreUnavailable(
            f"Nothing was saved: neither the store nor {' nor '.join(failures)} can be written."
        )

    def waiting(self) -> list[Path]:
        """Oldest first."""
        there = [folder for folder in self.folders if os.access(folder, os.F_OK)]
        if not there:
            return []
        found = (path for folder in there if folder.is_dir() for path in folder.iterdir())
        return sorted((path for path in found if path.suffix == ".json"), key=lambda p: p.name)

    def count_findings(self) -> int:
        """An entry that cannot be read may be one, so it counts."""
        return sum(map(self._may_be_finding, self.waiting()))

    def read(self, path: Path) -> InboxEntry:
        """Raises ValueError for a file that is not one of this ledger's entries."""
        try:
            given = orjson.loads(path.read_bytes())
            attributes = given["attributes"]
            attributes["links"] = [Link(**link) for link in attributes["links"]]
            entry = InboxEntry(given["uid"], given["key"], attributes, Actor(**given["actor"]))
            # A clone can bring files into the checkout, and they must not speak as the owner.
            in_checkout = path.parent != self.folders[0]
            foreign = in_checkout and given["ledger_id"] not in known_ledgers(self._store)
        except (KeyError, TypeError) as error:
            raise ValueError(f"it is not an inbox entry ({error})") from error
        if foreign:
            raise ValueError("it was written for another ledger")
        return entry

    def _may_be_finding(self, path: Path) -> bool:
        try:
            return self.read(path).attributes.get("kind") == "finding"
        except FileNotFoundError:
            return False
        except (ValueError, OSError):
            return True
