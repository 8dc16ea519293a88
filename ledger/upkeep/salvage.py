"""Replaces a damaged store with what can be read of it. The original is always kept."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from ledger.errors import InvalidInput, StoreDamaged, StoreUnavailable
from ledger.files import open_private, sync_folder
from ledger.location import DATABASE_FILE, Location
from ledger.progress import Progress
from ledger.store import Store
from ledger.store.backend import Connection
from ledger.store.head import HEAD_FILE, read_head, write_head
from ledger.store.lock import WriteLock
from ledger.store.sqlite_connection import SqliteConnection
from ledger.upkeep import restore
from ledger.upkeep.archive import Archive
from ledger.upkeep.erasure import DAMAGED_PREFIX, SALVAGED_PREFIX
from ledger.upkeep.export import export_to_file
from ledger.upkeep.mended_log import Mender
from ledger.upkeep.outcomes import Salvaged
from ledger.upkeep.remains import Remains
from ledger.upkeep.snapshots import Series
from ledger.upkeep.stored_events import Unsound

_SIDE_FILES = (f"{DATABASE_FILE}-wal", f"{DATABASE_FILE}-shm")


def salvage(
    store: Store, location: Location, exports: Sequence[Path], progress: Progress
) -> Salvaged:
    if store.is_team:
        with _salvaged(store, location, exports, progress) as (mended, result):
            file = store.folder / f"{SALVAGED_PREFIX}{_stamp()}.jsonl"
            export_to_file(mended, file, progress)
        result.original, result.export = store.backend.name, str(file)
        return result
    # Reading its files would otherwise drop this process's SQLite locks.
    store.close()
    with (
        WriteLock(store.folder / "write.lock").held(store.lock_timeout),
        _salvaged(store, location, exports, progress) as (mended, result),
    ):
        result.original = str(_preserve(store.folder))
        try:
            _install(mended, store.folder)
        except PermissionError as error:  # Windows keeps a file that any process has open.
            raise StoreUnavailable(
                f"Cannot replace {error.filename}: {error.strerror}.",
                "Stop whatever has the ledger open, such as agents and `watch`, and try again.",
            ) from error
    return result


@contextmanager
def _salvaged(
    store: Store, location: Location, exports: Sequence[Path], progress: Progress
) -> Iterator[tuple[Store, Salvaged]]:
    """A new, local store, in a folder that goes when the block ends."""
    recorded = store.recorded_head()
    with (
        tempfile.TemporaryDirectory(prefix=f"{SALVAGED_PREFIX}partly-", dir=store.folder) as folder,
        closing(Store(Path(folder))) as mended,
        closing(SqliteConnection(None, "rwc")) as scratch,
        scratch.transaction(),
    ):
        progress("Reading what is left", 0, None)
        remains = Remains(scratch)
        ledger_id = _gather(remains, store, location, exports)
        mender = Mender(remains, ledger_id, recorded.position if recorded else 0)

        def fill(connection: Connection) -> None:
            chain = restore.load(connection, ledger_id, mender.events(), progress)
            restore.replay(connection, "sqlite", progress)
            mender.recover_records(connection, set(chain.textless))

        try:
            mended.restore(ledger_id, fill, lambda reader: None)
        except Unsound as fault:
            raise StoreDamaged(f"Salvage failed: {fault}.", "Nothing was changed.") from None
        head, lost = mended.reader.log.head(), mender.losses()
        if recorded is None:
            lost.append(f"no head file says whether there were events after {head.position}")
        yield mended, Salvaged(head.position, head.hash, from_copies=mender.from_copies, lost=lost)


def _gather(remains: Remains, store: Store, location: Location, exports: Sequence[Path]) -> str:
    """Returns the ledger's id."""
    if store.is_team:
        try:
            remains.add_server(store.unchecked_reader())
        except StoreDamaged:
            remains.add_events([])
    else:
        remains.add_database(store.folder / DATABASE_FILE)
    recorded, found_id = store.recorded_head(), remains.ledger_id()
    if recorded and found_id and found_id != recorded.ledger_id and recorded.position > 1:
        raise StoreDamaged(
            f"{store.backend.name} holds another ledger than the one that was here.",
            f"To use it, rename {store.folder / store.backend.head_file} to old-head. "
            "`ledger snapshots` lists the copies of the earlier one.",
        )
    ledger_id = found_id or (recorded.ledger_id if recorded else Series.latest_id(location))
    if ledger_id and not store.is_team:
        # A salvage that was interrupted may have moved the latest commits there.
        for earlier in sorted(store.folder.glob(f"{DAMAGED_PREFIX}*"), reverse=True)[:1]:
            if recorded and read_head(earlier) == recorded:
                remains.add_database(earlier / DATABASE_FILE)
    snapshots = Series.of(location, ledger_id).generations() if ledger_id else []
    for path in (*(each.path for each in snapshots), *exports):
        try:
            with path.open("rb") as stream:
                archive = Archive(stream)
                ledger_id = ledger_id or archive.ledger_id
                if archive.ledger_id != ledger_id:
                    raise Unsound("it is a copy of another ledger")
                remains.add_events(archive.readable_events())
        except (Unsound, OSError) as fault:
            if path in exports:
                cause = fault.strerror if isinstance(fault, OSError) else fault
                raise InvalidInput(f"Cannot use {path}: {cause}.", "Nothing was changed.") from None
    return ledger_id or os.urandom(16).hex()


def _preserve(folder: Path) -> Path:
    kept = Path(tempfile.mkdtemp(prefix=f"{DAMAGED_PREFIX}{_stamp()}-", dir=folder))
    for name in (DATABASE_FILE, *_SIDE_FILES, HEAD_FILE):
        if (folder / name).exists():
            copy = os.fdopen(open_private(kept / name, os.O_WRONLY), "wb")
            with copy, (folder / name).open("rb") as original:
                shutil.copyfileobj(original, copy)
                copy.flush()
                os.fsync(copy.fileno())
    sync_folder(kept)
    sync_folder(folder)
    return kept


def _install(mended: Store, folder: Path) -> None:
    """The old WAL goes first, or it would be applied to the new file. Other processes reopen."""
    head = mended.reader.log.head()
    mended.close()
    for name in _SIDE_FILES:
        (folder / name).unlink(missing_ok=True)
    (mended.folder / DATABASE_FILE).replace(folder / DATABASE_FILE)
    sync_folder(folder)
    write_head(folder, head)


def _stamp() -> str:
    return time.strftime("%Y%m%dT%H%M%SZ", time.gmtime())
