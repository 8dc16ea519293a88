"""What the user has allowed a project to do on this machine.

Approvals are kept in the personal folder, where no clone or team database can put one.
"""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

import orjson

from ledger.errors import StoreUnavailable
from ledger.files import private_folder, write_atomically
from ledger.location import Location, personal_folder


def approved(location: Location, action: str) -> set[str]:
    """The things that this project may do `action` to, such as the paths that it may `read`."""
    subjects = set()
    for path in _folder(location).glob(f"{action}-*.json"):
        try:
            subjects.add(str(orjson.loads(path.read_bytes())["subject"]))
        except (OSError, ValueError, LookupError, TypeError):
            continue  # An unreadable approval approves nothing.
    return subjects


def approve(location: Location, action: str, subjects: Iterable[str]) -> None:
    for subject in subjects:
        path = _file(location, action, subject)
        try:
            private_folder(personal_folder())
            private_folder(path.parent)
            write_atomically(path, orjson.dumps({"subject": subject}), durable=True)
        except OSError as error:
            raise StoreUnavailable(
                f"Cannot keep the approval in {path.parent}: {error.strerror}."
            ) from error


def withdraw(location: Location, action: str, subject: str) -> None:
    _file(location, action, subject).unlink(missing_ok=True)


def _folder(location: Location) -> Path:
    return personal_folder() / "trust" / _name(location.common_git_dir or location.root)


def _file(location: Location, action: str, subject: str) -> Path:
    """One file each, so that two approvals at once cannot overwrite each other."""
    return _folder(location) / f"{action}-{_name(subject)}.json"


def _name(subject: str | Path) -> str:
    return hashlib.sha256(os.fsencode(subject)).hexdigest()[:24]
