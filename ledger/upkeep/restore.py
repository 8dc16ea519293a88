"""Puts stored events into a ledger that has nothing to lose, all or none."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from ledger.errors import InvalidInput, StoreError, StoreUnavailable
from ledger.model.events import Actor
from ledger.model.kinds import KINDS
from ledger.model.records import Record
from ledger.progress import Progress
from ledger.store import Store, projections
from ledger.store.backend import Connection
from ledger.store.log import insert_stored
from ledger.store.reader import Reader, Where
from ledger.store.transaction import Transaction
from ledger.upkeep.archive import Archive
from ledger.upkeep.erasure import delete_text
from ledger.upkeep.stored_events import Chain, Stored, Unsound, check_shape

_WHOLE_PROJECT = "."
_BATCH = 1000
_BATCH_CHARACTERS = 8_000_000
_COLUMNS = ("position", "id", "record", "version", "type")
_ELSEWHERE = "With LEDGER_DIR set to a new folder, or LEDGER_URL to a new database, it goes there."


def restore(store: Store, archive: Archive, progress: Progress) -> tuple[str | None, int]:
    """Returns the id of the ledger that gave way, if there was one, and how many records it had."""
    replaced: list[tuple[str, int]] = []

    def allow(reader: Reader) -> None:
        count = reader.count(Where())
        replaced.append((reader.log.ledger_id, count))
        if count and (reader.log.ledger_id == archive.ledger_id or not only_mirrors_files(reader)):
            raise InvalidInput(
                f"This ledger is not empty: it has {count:,} record(s). Nothing was changed.",
                _ELSEWHERE,
            )

    def fill(connection: Connection) -> None:
        chain = load(connection, archive.ledger_id, archive.events(), progress)
        if not archive.is_snapshot:
            chain.insist_on_text()
        replay(connection, store.backend.dialect, progress)
        erase_again(connection, chain.textless)

    was_there = store.folder.exists()
    try:
        store.restore(archive.ledger_id, fill, allow)
    except BaseException:
        if not was_there:
            _remove_unused(store.folder)
        raise
    return next(iter(replaced), (None, 0))


def only_mirrors_files(reader: Reader) -> bool:
    """Whether `init` would bring back every record. It knows nothing of `import` or `forget`."""
    return _places(reader) <= {_WHOLE_PROJECT} and all(
        _comes_back(reader, record) for record in all_records(reader)
    )


def discovers_files(reader: Reader) -> bool:
    """Whether `init` has been run on it."""
    return _WHOLE_PROJECT in _places(reader)


def load(
    connection: Connection, ledger_id: str, events: Iterable[Stored], progress: Progress
) -> Chain:
    chain, size = Chain(), 0
    versions: dict[str, tuple[str, int]] = {}
    batch: list[tuple[Stored, dict[str, Any]]] = []
    for event in events:
        stated = chain.add(event)
        if event.position == 1 and stated["data"].get("ledger_id") != ledger_id:
            raise Unsound("its ledger's id differs from the one in event 1")
        noun = stated["type"].partition(".")[0]
        if versions.get(stated["record"], (noun, 0)) != (noun, stated["version"] - 1):
            raise Unsound(f"event {event.position} does not follow its record's last event")
        versions[stated["record"]] = noun, stated["version"]
        batch.append((event, stated))
        size += len(event.header) + len(event.body or "")
        if len(batch) == _BATCH or size > _BATCH_CHARACTERS:
            _insert(connection, batch)
            progress("Restoring", event.position, None)
            batch, size = [], 0
    _insert(connection, batch)
    return chain


def replay(connection: Connection, dialect: str, progress: Progress) -> None:
    """A hash shows that an event is unchanged, not that this program wrote it."""
    progress("Replaying the log", 0, None)
    try:
        projections.replay(connection, dialect)
        for record in all_records(Reader(connection)):
            check_shape(record)
    except StoreUnavailable:
        raise
    except (StoreError, ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
        cause = error.cause if isinstance(error, StoreError) else repr(error)
        raise Unsound(f"its events do not add up to records ({cause})") from error


def erase_again(connection: Connection, uids: Iterable[str]) -> None:
    """An old snapshot loses an erased record's text, though it ends before the erasure."""
    transaction = Transaction(connection, Actor())
    for uid in uids:
        record = transaction.reader.get(uid)
        if record is None or record.kind not in KINDS:
            raise Unsound("an event that is no record's has lost its text")
        delete_text(transaction, record)
    transaction.settle()


def _insert(connection: Connection, batch: list[tuple[Stored, dict[str, Any]]]) -> None:
    events = [
        (*(stated[name] for name in _COLUMNS), event.header, event.digest, event.hash)
        for event, stated in batch
    ]
    bodies = [(each.position, each.salt, each.body) for each, _ in batch if each.body is not None]
    try:
        insert_stored(connection, events, bodies)
    except StoreUnavailable:
        raise
    except StoreError as error:
        raise Unsound(f"the database refuses its events ({error.cause})") from error


def all_records(reader: Reader) -> Iterator[Record]:
    head, after = reader.log.head().position, 0
    while page := reader.changed_between(after, head, _BATCH):
        yield from (record for _, record in page)
        after = page[-1][0]


def _places(reader: Reader) -> set[str]:
    return {stream.state.get("path", "") for stream in reader.streams("source")}


def _comes_back(reader: Reader, record: Record) -> bool:
    if record.is_gate_draft:
        return True
    if "shared" in record.origin:
        return all("shared" in event.data for event in reader.log.of_record(record.uid))
    is_commit = "commit" in record.tags and not record.source_uid
    has_file = record.source is not None and record.source.path != "-"
    if record.missing_from_source or not (has_file or is_commit):
        return False
    return reader.log.roles_of(record.uid) <= {"file"}


def _remove_unused(folder: Path) -> None:
    """Hooks take a folder with anything in it for a ledger."""
    with suppress(OSError):
        left = list(folder.iterdir())
        if all(path.name == ".gitignore" or path.suffix == ".lock" for path in left):
            for path in left:
                path.unlink()
            folder.rmdir()
