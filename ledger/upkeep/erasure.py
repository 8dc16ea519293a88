"""Takes a record's text out of the database, and out of the files beside it."""

import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ledger.files import write_atomically
from ledger.location import DATABASE_FILE
from ledger.model.catalogue import Verb
from ledger.model.ids import is_opaque
from ledger.model.records import Record
from ledger.store import Store
from ledger.store.inbox import Inbox
from ledger.store.lock import WriteLock

if TYPE_CHECKING:
    from ledger.store.transaction import Transaction

DAMAGED_PREFIX, SALVAGED_PREFIX = "damaged-", "salvaged-"
_UNFINISHED = "erasing-"


def delete_text(transaction: "Transaction", record: Record) -> int:
    """Returns how many events had text."""
    # Stated, since a replay cannot tell what the id was once the bodies are gone.
    kept_id = record.id if is_opaque(record.id) else record.uid
    transaction.change(record, {}, verb=Verb.ERASED, data={"id": kept_id})
    return transaction.delete_bodies(record)


def note_begun(store: Store, record: Record) -> None:
    """Before the commit, so that a crash at any later point is known."""
    marker = store.folder / f"{_UNFINISHED}{record.position}"
    write_atomically(marker, record.uid.encode(), durable=True)


def unfinished(store: Store) -> dict[Path, Record]:
    """Erased records whose text may be left outside the log, by the file that says so."""
    found = {}
    for marker in sorted(store.folder.glob(f"{_UNFINISHED}*")):
        record = store.reader.get(marker.read_text(encoding="utf-8", errors="replace"))
        if record and record.erased:
            found[marker] = record
    return found


def clear_inbox(inbox: Inbox, uids: Iterable[str]) -> None:
    """An entry outlives a crash after its commit, and half of one a crash before."""
    names = set(uids)
    for folder in inbox.folders:
        for path in folder.iterdir() if folder.is_dir() else ():
            if path.name.lstrip(".").partition(".")[0] in names:
                path.unlink(missing_ok=True)


def clear_mirror_cache(store: Store) -> None:
    """It has file names and parsers' messages."""
    if (cache := store.folder / "mirror").exists():
        shutil.rmtree(cache)


def discard_index(store: Store) -> None:
    """Deleted terms outlive a commit. The next searches make it again, a slice at a time."""
    with WriteLock(store.folder / "index.lock").held(0):
        if (index := store.folder / "index").exists():
            shutil.rmtree(index)


def out_of_reach(store: Store, record: Record) -> Iterator[str]:
    if record.source:
        yield f"the file that it came from, {record.source.path}, and that file's history in git"
    elif commit := record.fields.get("commit"):
        yield f"the commit {commit} in git"
    for prefix in (DAMAGED_PREFIX, SALVAGED_PREFIX):
        for kept in sorted(store.folder.glob(f"{prefix}*")):
            yield f"{kept}, which a salvage left: delete it when it is no longer needed"
    if store.is_team:
        if (store.folder / DATABASE_FILE).exists():
            yield f"the local ledger in {store.folder}: erase it there too, without LEDGER_URL"
        yield "the server's write-ahead log, replicas and backups"
        yield "other machines' indexes and snapshots, until each next uses the ledger"
    yield "exports, backups of this disk, and the transcripts of agents that were shown it"
