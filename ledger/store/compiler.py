"""Turns a SQLModel expression into SQL that reads the same on every backend."""

from typing import Any

from sqlalchemy import BindParameter, ClauseElement
from sqlalchemy.dialects import sqlite
from sqlalchemy.dialects.sqlite.base import SQLiteCompiler
from sqlalchemy.sql.compiler import SQLCompiler

from ledger.store.sql import Sql


class _PortableCompiler(SQLiteCompiler):
    # SQLite's own adds an OFFSET, with a parameter that the query does not name.
    limit_clause = SQLCompiler.limit_clause

    def visit_bindparam(self, bindparam: BindParameter[Any], **options: Any) -> Any:  # type: ignore[override]
        """A constant is written into the statement, so that only `bindparam(name)` is a `?`."""
        options["literal_binds"] = not bindparam.required
        return super().visit_bindparam(bindparam, **options)  # type: ignore[no-untyped-call]


def compile_sql(expression: ClauseElement) -> Sql:
    dialect = sqlite.dialect()
    dialect.statement_compiler = _PortableCompiler
    compiled: Any = expression.compile(dialect=dialect)
    text = " ".join(str(compiled).split())
    return Sql(text, " ".join(getattr(compiled, "positiontup", None) or ()))
