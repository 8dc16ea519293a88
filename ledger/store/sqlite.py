"""The SQLite backend."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from ledger.errors import StoreError, StoreUnavailable
from ledger.files import open_private, sync_folder
from ledger.location import DATABASE_FILE
from ledger.store.backend import Connection, damaged, missing_guards
from ledger.store.head import HEAD_FILE
from ledger.store.lock import WriteLock
from ledger.store.sqlite_connection import SqliteConnection

_CREATE_SECONDS = 30.0
_POLL_SECONDS = 0.1
# FULL, because NORMAL can lose commits in a power cut. No mmap, because with it a checkpoint
# that races a commit corrupts the file on SQLite before 3.51.3.
_WRITER_SETTINGS = (
    "synchronous=FULL",
    "fullfsync=ON",
    "mmap_size=0",
    "secure_delete=ON",
    "cache_size=-32000",
)

# name -> (what it refuses, when). The insert guards also stop INSERT OR REPLACE, which fires no
# delete trigger.
_GUARDS = {
    "events_no_update": ("UPDATE ON events", "1"),
    "events_no_delete": ("DELETE ON events", "1"),
    "events_at_the_end": (
        "INSERT ON events",
        "NEW.position IS NOT (SELECT coalesce(max(position), 0) + 1 FROM events)\n"
        "  OR EXISTS (SELECT 1 FROM events WHERE id = NEW.id)\n"
        "  OR EXISTS (SELECT 1 FROM events WHERE record = NEW.record AND version = NEW.version)",
    ),
    "bodies_no_update": ("UPDATE ON bodies", "1"),
    "bodies_no_replace": (
        "INSERT ON bodies",
        "EXISTS (SELECT 1 FROM bodies WHERE position = NEW.position)",
    ),
    "bodies_only_erased": (
        "DELETE ON bodies",
        "NOT EXISTS (SELECT 1 FROM events own JOIN events later ON later.record = own.record\n"
        "  WHERE own.position = OLD.position AND later.position > own.position\n"
        "  AND later.type LIKE '%.erased')",
    ),
}


class SqliteBackend:
    dialect = "sqlite"
    head_file = HEAD_FILE

    def __init__(self, folder: Path) -> None:
        self.path = folder.absolute() / DATABASE_FILE
        self.name = str(self.path)
        self._wal = Path(f"{self.path}-wal")
        self._lock = WriteLock(folder / "write.lock")
        self._reader: SqliteConnection | None = None
        self._writer: SqliteConnection | None = None
        self._inode = 0
        self._frozen = False
        self._has_committed = False

    def exists(self) -> bool:
        return _stat(self.path) is not None or _size(self._wal) > 0

    def guards(self) -> list[str]:
        return [
            f"CREATE TRIGGER {name} BEFORE {action} WHEN {condition}\n"
            "BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"
            for name, (action, condition) in _GUARDS.items()
        ]

    def create(self, fill: Callable[[Connection], None]) -> bool:
        with self._lock.held(_CREATE_SECONDS):
            if self.exists():
                return False
            # Built aside, so that a crash cannot leave an empty file that looks like a lost store.
            partial = self.path.with_name("unfinished.db")
            try:
                _remove_database(partial)
                os.close(open_private(partial, os.O_WRONLY | os.O_EXCL))
                with closing(_writer_of(partial)) as connection:
                    with connection.transaction():
                        fill(connection)
                    connection.execute("PRAGMA journal_mode=WAL")
                _remove_database(self.path)  # A deleted one leaves its -shm and an empty -wal.
                partial.replace(self.path)
            finally:
                _remove_database(partial)
            sync_folder(self.path.parent)
        return True

    def clear(self, connection: Connection, tables: Sequence[str]) -> None:
        for statement in (
            *(f"DROP TRIGGER IF EXISTS {name}" for name in _GUARDS),
            *(f"DELETE FROM {table}" for table in tables),
            *self.guards(),
        ):
            connection.execute(statement)

    def reading(self) -> SqliteConnection:
        if self._reader is None:
            found = _stat(self.path)
            # SQLite would take an empty file for a new database, and delete the WAL beside it.
            if found is None or not found.st_size:
                raise damaged(self.name, "the file is empty" if found else "the file is gone")
            self._inode, self._frozen = found.st_ino, False
            self._reader = self._open_reader()
        return self._reader

    def is_current(self, held: Connection | None = None) -> bool:
        found = _stat(self.name)
        same_file = found is not None and found.st_ino == self._inode
        return (
            held in (None, self._reader) and same_file and not (self._frozen and _stat(self._wal))
        )

    @contextmanager
    def writing(
        self, timeout: float, committed: Callable[[], None] | None = None
    ) -> Iterator[Connection]:
        self._lock.acquire(timeout)
        try:
            writer = self._open_writer()
            with writer.transaction():
                yield writer
            self._has_committed = True
            if committed:
                committed()
        finally:
            self._lock.release()

    def wait_for_commit(self, timeout: float) -> None:
        time.sleep(min(timeout, _POLL_SECONDS))

    def purge(self, timeout: float) -> None:
        with self._lock.held(timeout):
            writer = self._open_writer()
            writer.execute("VACUUM")
            deadline = time.monotonic() + timeout
            # A reader blocks the checkpoint without an error. Only its result tells.
            while writer.execute("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
                if time.monotonic() > deadline:
                    raise StoreUnavailable(
                        f"Another process is still reading the old pages in {self._wal}.",
                        "Try again when it has finished.",
                    )
                time.sleep(_POLL_SECONDS)

    def faults(self) -> list[str]:
        reader = self.reading()
        reports = [
            " ".join(text.split()) for (text,) in reader.execute("PRAGMA integrity_check(5)")
        ]
        triggers = reader.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        return [
            *(f"the database file is damaged: {text}" for text in reports if text != "ok"),
            *missing_guards(_GUARDS, triggers),
        ]

    def close(self) -> None:
        # The writer goes first. While a reader is open it leaves the -wal and -shm files behind,
        # and a sandbox needs those to see what other processes commit.
        try:
            if self._writer is not None and self._has_committed:
                self._checkpoint(self._writer)
        finally:
            for connection in (self._writer, self._reader):
                if connection is not None:
                    connection.close()
            self._writer = self._reader = None
            self._has_committed = False

    def _open_reader(self) -> SqliteConnection:
        try:
            return _opened(self.path, "ro", ["schema_version"])
        except StoreUnavailable:
            if _stat(self._wal):
                raise
        # No WAL can be made here, and with none the file alone is the whole truth.
        self._frozen = True
        return _opened(self.path, "ro&immutable=1", ["schema_version"])

    def _open_writer(self) -> SqliteConnection:
        self.reading()
        if not self.is_current():
            # Writes to an unlinked file succeed, and vanish.
            raise StoreUnavailable(f"{self.path} was replaced while open.", "Try again.")
        if self._writer is None:
            self._writer = _writer_of(self.path)
        return self._writer

    def _checkpoint(self, writer: SqliteConnection) -> None:
        """Short processes would otherwise grow the WAL for ever, and each would have to read it."""
        # Everything is committed, and whoever is writing now will do this.
        with suppress(StoreUnavailable):
            if self.is_current():
                with self._lock.held(0):
                    writer.execute("PRAGMA busy_timeout=0")
                    writer.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _writer_of(path: Path) -> SqliteConnection:
    return _opened(path, "rw", _WRITER_SETTINGS)


def _opened(path: Path, mode: str, pragmas: Sequence[str]) -> SqliteConnection:
    connection = SqliteConnection(path, mode)
    try:
        for pragma in pragmas:
            connection.execute(f"PRAGMA {pragma}")
    except StoreError:
        connection.close()
        raise
    return connection


def _stat(path: Path | str) -> os.stat_result | None:
    try:
        return os.stat(path)  # noqa: PTH116 - twice in every write
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise StoreUnavailable(f"Cannot use {path}: {error.strerror}.") from error


def _size(path: Path) -> int:
    found = _stat(path)
    return found.st_size if found else 0


def _remove_database(path: Path) -> None:
    for suffix in ("-journal", "-wal", "-shm", ""):
        Path(f"{path}{suffix}").unlink(missing_ok=True)
