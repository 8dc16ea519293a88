"""Compiles the store's writes from the SQLModel tables, so that a write need not load SQLModel."""

import textwrap
from pathlib import Path

from sqlalchemy import Executable, bindparam
from sqlalchemy.dialects import sqlite

from ledger.store import tables
from ledger.store.tables import TableRow, table_of

MODULE = Path(__file__).resolve().parents[1] / "ledger" / "store" / "statements.py"
_HEADING = '''"""Compiled from `tables.py` by `scripts/write_statements.py`. Do not edit.

An insert takes the columns in the table's order, and a delete takes the primary key.
"""

'''
_WIDTH = 100


def _upsert(row: type[TableRow], changing: str) -> Executable:
    table = table_of(row)
    statement = sqlite.insert(table)
    return statement.on_conflict_do_update(
        index_elements=list(table.primary_key),
        set_={name: statement.excluded[name] for name in changing.split()},
    )


def _delete(row: type[TableRow]) -> Executable:
    table = table_of(row)
    return table.delete().where(*(column == bindparam(column.name) for column in table.primary_key))


_WRITES = {
    "INSERT_META": table_of(tables.MetaRow).insert(),
    "INSERT_EVENT": table_of(tables.EventRow).insert(),
    "INSERT_BODY": table_of(tables.BodyRow).insert(),
    "UPSERT_RECORD": _upsert(
        tables.RecordRow, "status severity_rank source created_at changed state"
    ),
    "UPSERT_STREAM": _upsert(tables.StreamRow, "version state"),
    "INSERT_ALIAS": table_of(tables.AliasRow).insert(),
    "DELETE_ALIAS": _delete(tables.AliasRow),
    "INSERT_LINK": table_of(tables.LinkRow).insert(),
    "DELETE_LINK": _delete(tables.LinkRow),
}


def _assignment(name: str, statement: Executable) -> str:
    # Every connection takes `?`, and these statements read the same on both backends.
    sql = str(statement.compile(dialect=sqlite.dialect()))
    if len(line := f'{name} = "{sql}"') <= _WIDTH:
        return line + "\n"
    parts = textwrap.wrap(sql, _WIDTH - len('    ""'), drop_whitespace=False)
    return f"{name} = (\n" + "".join(f'    "{part}"\n' for part in parts) + ")\n"


def statements_module() -> str:
    return _HEADING + "".join(_assignment(name, each) for name, each in _WRITES.items())


if __name__ == "__main__":
    MODULE.write_text(statements_module(), encoding="utf-8", newline="\n")
