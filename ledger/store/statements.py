"""SQL compiled once from the tables. A session or a Core call would cost more than the write."""

from collections.abc import Iterable
from functools import cache

from sqlalchemy import bindparam, dialects
from sqlalchemy.dialects import sqlite
from sqlalchemy.schema import CreateIndex, CreateTable, DropTable

from ledger.store.backend import Connection
from ledger.store.tables import Row, table_of

# Every connection takes `?`, and these three statements read the same on both backends.
_PORTABLE = sqlite.dialect()


@cache
def insert(row: type[Row]) -> str:
    """Takes the columns in the table's order."""
    return str(table_of(row).insert().compile(dialect=_PORTABLE))


@cache
def upsert(row: type[Row], *changing: str) -> str:
    """As `insert`, but sets the `changing` columns of a row that is already there."""
    table = table_of(row)
    statement = sqlite.insert(table)
    updating = statement.on_conflict_do_update(
        index_elements=list(table.primary_key),
        set_={name: statement.excluded[name] for name in changing},
    )
    return str(updating.compile(dialect=_PORTABLE))


@cache
def delete(row: type[Row]) -> str:
    """Takes the primary key."""
    table = table_of(row)
    matching = (column == bindparam(column.name) for column in table.primary_key)
    return str(table.delete().where(*matching).compile(dialect=_PORTABLE))


def create(rows: Iterable[type[Row]], dialect_name: str) -> list[str]:
    dialect = dialects.registry.load(dialect_name)()
    statements = []
    for table in map(table_of, rows):
        statements.append(str(CreateTable(table).compile(dialect=dialect)).strip())
        for index in sorted(table.indexes, key=lambda index: str(index.name)):
            statements.append(str(CreateIndex(index).compile(dialect=dialect)))
    return statements


def drop(rows: Iterable[type[Row]]) -> list[str]:
    tables = map(table_of, rows)
    return [str(DropTable(table, if_exists=True).compile(dialect=_PORTABLE)) for table in tables]


def reset(connection: Connection, rows: Iterable[type[Row]], dialect_name: str) -> None:
    """Leave these tables empty, whether or not they are there now."""
    for row in rows:
        name = table_of(row).name
        if dialect_name != "sqlite" and connection.execute("SELECT to_regclass(?)", [name])[0][0]:
            # Dropping needs the owner, loses the grants and blocks every reader.
            steps = [f"DELETE FROM {name}"]
        else:
            steps = [*drop([row]), *create([row], dialect_name)]
        for statement in steps:
            connection.execute(statement)
