"""Creates and empties the tables."""

from collections.abc import Iterable

from sqlalchemy import dialects
from sqlalchemy.dialects import sqlite
from sqlalchemy.schema import CreateIndex, CreateTable, DropTable

from ledger.store.backend import Connection
from ledger.store.compiler import compile_sql
from ledger.store.tables import TableRow, table_of


def create(rows: Iterable[type[TableRow]], dialect_name: str) -> list[str]:
    dialect = dialects.registry.load(dialect_name)()
    statements = []
    for table in map(table_of, rows):
        statements.append(str(CreateTable(table).compile(dialect=dialect)).strip())
        for index in sorted(table.indexes, key=lambda index: str(index.name)):
            statements.append(str(CreateIndex(index).compile(dialect=dialect)))
    return statements


def drop(rows: Iterable[type[TableRow]]) -> list[str]:
    tables = map(table_of, rows)
    return [
        str(DropTable(table, if_exists=True).compile(dialect=sqlite.dialect())) for table in tables
    ]


def reset(connection: Connection, rows: Iterable[type[TableRow]], dialect_name: str) -> None:
    """Leave these tables empty, whether or not they are there now."""
    for row in rows:
        name = table_of(row).name
        if dialect_name != "sqlite" and connection.execute("SELECT to_regclass(?)", [name])[0][0]:
            # Dropping needs the owner, loses the grants and blocks every reader.
            steps = [str(compile_sql(table_of(row).delete()))]
        else:
            steps = [*drop([row]), *create([row], dialect_name)]
        for statement in steps:
            connection.execute(statement)
