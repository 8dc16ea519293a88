"""The storage format's version, and the way from each version to the next."""

from collections.abc import Callable

from ledger.errors import FormatTooNew, StoreDamaged, StoreError, StoreUnavailable
from ledger.store import compiled
from ledger.store.backend import Backend, Connection
from ledger.store.head import REPLACED, Head
from ledger.store.log import Log

FORMAT_VERSION = 1

# MIGRATIONS[n] turns format n into n + 1. It must leave the schema equal to a new store's.
MIGRATIONS: dict[int, Callable[[Connection], None]] = {}


def schema_statements(backend: Backend) -> list[str]:
    from ledger.store import ddl, tables

    rows = (*tables.LOG, *tables.PROJECTIONS)
    return [*ddl.create(rows, backend.dialect), *backend.guards()]


def create_schema(backend: Backend, connection: Connection, ledger_id: str) -> None:
    for statement in schema_statements(backend):
        connection.execute(statement)
    _write_meta(connection, ledger_id)


def start_again(backend: Backend, connection: Connection, ledger_id: str, old: Head) -> None:
    """Leaves what `create_schema` would, a server's grants, and a note of what gave way."""
    from ledger.store import tables

    notes = dict(connection.execute(compiled.META_LIKE, [REPLACED + "%"]))
    notes[REPLACED + old.ledger_id] = str(old.position)
    rows = (*tables.LOG, *tables.PROJECTIONS)
    backend.clear(connection, [tables.table_of(row).name for row in rows])
    _write_meta(connection, ledger_id)
    connection.execute_many(compiled.INSERT_META, list(notes.items()))


def _write_meta(connection: Connection, ledger_id: str) -> None:
    meta = [("format", str(FORMAT_VERSION)), ("ledger_id", ledger_id)]
    connection.execute_many(compiled.INSERT_META, meta)


def stored_version(connection: Connection) -> int:
    rows = connection.execute(compiled.META_VALUE, ["format"])
    return _readable(rows[0][0] if rows else None)


def checked_head(connection: Connection) -> Head:
    """`stored_version` and the log's head in one query, since every write needs both."""
    rows = connection.execute(compiled.FORMAT_AND_HEAD)
    if not rows or rows[0][2] is None:
        stored_version(connection)
        return Log(connection).head()
    _readable(rows[0][3])
    return Head(*rows[0][:3])


def _readable(stated: object) -> int:
    if not str(stated).isdecimal() or (version := int(str(stated))) < 1:
        raise StoreDamaged("The store is damaged: it states no format.", "Run `ledger doctor`.")
    if version > FORMAT_VERSION:
        raise FormatTooNew(
            f"The store has format {version}, and this release reads up to {FORMAT_VERSION}.",
            "Upgrade recall-ledger.",
        )
    return version


def migrate(backend: Backend, timeout: float) -> None:
    """All steps in one transaction: a failure leaves the old format, whole."""
    with backend.writing(timeout) as connection:
        for version in range(stored_version(connection), FORMAT_VERSION):
            try:
                MIGRATIONS[version](connection)
            except StoreUnavailable:
                raise
            except Exception as error:
                raise StoreError(
                    f"Upgrading the store from format {version} failed: {error}",
                    "Nothing was changed, and the earlier release still reads it.",
                ) from error
        connection.execute(compiled.SET_FORMAT, [str(FORMAT_VERSION)])
