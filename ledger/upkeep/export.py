"""Writes the whole log out, as it was at one moment."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from ledger.errors import InvalidInput, StoreDamaged
from ledger.files import open_private, sync_folder
from ledger.progress import Progress
from ledger.store import Store
from ledger.store.head import Head
from ledger.upkeep import archive
from ledger.upkeep.stored_events import Chain, Unsound, stored_after

_REPORT_EVERY = 2000


def export_to_stream(store: Store, stream: BinaryIO, progress: Progress) -> Head:
    """Refuses a damaged log: a backup that cannot be restored is worse than an error."""
    reader, chain = store.reader, Chain()
    with reader.connection.snapshot():
        head = reader.log.head()
        stream.write(archive.opening_line(archive.EXPORT, head.ledger_id))
        try:
            for event in stored_after(reader.connection, 0):
                chain.add(event)
                stream.write(archive.event_line(event))
                if event.position % _REPORT_EVERY == 0:
                    progress("Exporting", event.position, head.position)
            chain.insist_on_text()
        except Unsound as fault:
            raise StoreDamaged(f"The log is damaged: {fault}.", "Run `ledger doctor`.") from None
    stream.write(archive.closing_line(chain.position, chain.hash))
    stream.flush()
    return head


def export_to_file(store: Store, path: Path, progress: Progress) -> Head:
    store.ensure_open()  # Without a ledger no file is touched.
    try:
        if path.exists() and not path.is_file():
            # A pipe or a device is written to, never replaced.
            with path.open("wb") as stream:
                return export_to_stream(store, stream, progress)
        return _replace(store, path.resolve(), progress)
    except OSError as error:
        raise InvalidInput(f"Cannot write {path}: {error.strerror}.") from error


def refuse_own_files(path: Path, folders: Iterable[Path]) -> None:
    real = Path(os.path.realpath(path))
    for folder in folders:
        # Directly in a store's folder, no file of the ledger's has this suffix.
        is_spare = real.parent == folder.resolve() and real.suffix == ".jsonl"
        if real.is_relative_to(folder.resolve()) and not is_spare:
            raise InvalidInput(
                f"{path} lies in {folder}, whose files are the ledger's own.",
                "Name a file somewhere else.",
            )


def _replace(store: Store, path: Path, progress: Progress) -> Head:
    partial = path.with_name(f".export-{os.urandom(4).hex()}.partial")
    try:
        with os.fdopen(open_private(partial, os.O_WRONLY | os.O_EXCL), "wb") as stream:
            head = export_to_stream(store, stream, progress)
            os.fsync(stream.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    sync_folder(path.parent)
    return head
