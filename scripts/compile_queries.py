"""Writes `ledger/store/compiled.py` from `queries.py`, so that no command has to load SQLModel."""

import textwrap
from pathlib import Path

from sqlalchemy import ClauseElement

from ledger.store import queries
from ledger.store.compiler import compile_sql

MODULE = Path(queries.__file__).with_name("compiled.py")
_HEADING = '''"""Compiled from `queries.py` by `scripts/compile_queries.py`. Do not edit."""

from ledger.store.sql import Sql

# fmt: off
'''
_WIDTH = 100


def _assignment(name: str, expression: ClauseElement) -> str:
    sql = compile_sql(expression)
    parameters = [repr(sql.parameters)] if sql.parameters else []
    if len(line := f"{name} = Sql({', '.join([repr(str(sql)), *parameters])})") <= _WIDTH:
        return f"{line}\n"
    parts = textwrap.wrap(sql, _WIDTH - len('    "",'), drop_whitespace=False)
    arguments = ["\n    ".join(map(repr, parts)), *parameters]
    return f"{name} = Sql(\n" + "".join(f"    {each},\n" for each in arguments) + ")\n"


def compiled_module() -> str:
    named = vars(queries).items()
    return _HEADING + "".join(_assignment(name, each) for name, each in named if name.isupper())


if __name__ == "__main__":
    MODULE.write_text(compiled_module(), encoding="utf-8", newline="\n")
