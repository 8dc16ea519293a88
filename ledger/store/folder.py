"""The store's folder, which can be used with a local database, a team's server, or both."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ledger.errors import InvalidInput, NotInitialised, StoreUnavailable
from ledger.files import open_private, private_folder
from ledger.location import DATABASE_FILE, SETTINGS_FOLDER
from ledger.store.backend import Backend
from ledger.store.head import server_heads

_MOVING = "`ledger export FILE` without LEDGER_URL, then `ledger restore FILE` with it, copies it."


def prepare(folder: Path) -> Path:
    if not any(private_folder(folder).iterdir()):
        with suppress(PermissionError):  # It is someone else's. The files in it are still private.
            folder.chmod(0o700)
    # Outside git's own folder, this keeps an open finding out of a commit.
    with suppress(FileExistsError):
        descriptor = open_private(folder / ".gitignore", os.O_WRONLY | os.O_EXCL)
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(b"*\n")
    return folder


def refuse_links(folder: Path) -> None:
    """A clone can bring a store, and point its files at any of the user's."""
    if folder.parent.name != SETTINGS_FOLDER:
        return
    above = (str(each) for each in (folder.parent, folder) if each.is_symlink() and folder.exists())
    if link := next(above, None) or next(_links_in(str(folder)), None):
        raise InvalidInput(
            f"{link} is a symbolic link, which a store inside the project may not have.",
            "Remove the link. To keep the store elsewhere, set LEDGER_DIR.",
        )


def _links_in(folder: str) -> Iterator[str]:
    # What cannot be listed is reported by whatever needs it.
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_symlink():
                yield entry.path
            elif entry.is_dir():
                yield from _links_in(entry.path)


def has(folder: Path, name: str) -> bool:
    try:
        return (folder / name).exists()
    except OSError as error:
        raise StoreUnavailable(f"Cannot use {folder}: {error.strerror}.") from error


def not_initialised(folder: Path, backend: Backend) -> NotInitialised:
    """Says where the memory is, if this folder has kept it somewhere else."""
    if backend.dialect != "sqlite":
        local = f"This project has a local one: {_MOVING}" if has(folder, DATABASE_FILE) else ""
        return NotInitialised(
            f"There is no ledger in {backend.name}.", local or "Run `ledger init` in the project."
        )
    if server_heads(folder):
        return NotInitialised(
            f"The ledger of {folder} is on a team's server, and LEDGER_URL is not set.",
            "Set it, or run `ledger init` for a separate, local ledger.",
        )
    return NotInitialised(f"There is no ledger in {folder}.", "Run `ledger init` in the project.")


def unused_ledger(folder: Path, backend: Backend) -> list[str]:
    """A warning, if the folder has a ledger on the other kind of database too."""
    if backend.dialect != "sqlite":
        local = f"the local ledger in {folder} is not used while LEDGER_URL is set"
        return [local] if has(folder, DATABASE_FILE) else []
    return [
        "LEDGER_URL is not set, so this is the local ledger and not the team's; "
        f"if the team's is no longer used, delete {head}"
        for head in server_heads(folder)
    ]
