"""Writes `schema/` from the code. Run it after changing a table or a result type."""

import ast
import inspect
import itertools
import json
from pathlib import Path

from pydantic import TypeAdapter

from ledger import Event, Hit, Record, Verdict
from ledger.model import kinds
from ledger.model.catalogue import EVENT_TYPES
from ledger.model.fields import FIELDS
from ledger.model.origin import Origin
from ledger.model.sources import ImportReport
from ledger.store.format import FORMAT_VERSION, schema_statements
from ledger.store.postgres import PostgresBackend
from ledger.store.sqlite import SqliteBackend

FOLDER = Path(__file__).resolve().parents[1] / "schema"
_DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
_TYPES = {"hit": Hit, "event": Event, "verdict": Verdict, "import-report": ImportReport}


def _fields_schema(kind: str) -> dict[str, object]:
    types = FIELDS.get(kind, {})
    return {"properties": {name: TypeAdapter(each).json_schema() for name, each in types.items()}}


def _origin_schema() -> dict[str, object]:
    body = ast.parse(inspect.getsource(Origin)).body[0].body
    return {
        "type": "object",
        "properties": {
            key.target.id: TypeAdapter(Origin.__annotations__[key.target.id]).json_schema()
            | {"description": docstring.value.value}
            for key, docstring in itertools.pairwise(body)
            if isinstance(key, ast.AnnAssign)
        },
    }


def _catalogue() -> dict[str, object]:
    return {
        name: {"meaning": each.meaning, "data": each.data.split()}
        for name, each in sorted(EVENT_TYPES.items())
    }


def _record_schema() -> dict[str, object]:
    schema = TypeAdapter(Record).json_schema()
    schema["properties"]["kind"]["enum"] = kinds.KINDS
    schema["properties"]["severity"]["enum"] = [*kinds.SEVERITIES, None]
    schema["properties"]["origin"] = _origin_schema()
    schema["allOf"] = [
        {
            "if": {"properties": {"kind": {"const": kind}}},
            "then": {
                "properties": {
                    "status": {"enum": [*statuses, kinds.UNKNOWN]},
                    "fields": _fields_schema(kind),
                }
            },
        }
        for kind, statuses in kinds.STATUSES.items()
    ]
    return schema


def _sql(statements: list[str]) -> str:
    lines = ";\n\n".join(statements).expandtabs(4).split("\n")
    return f"-- Storage format {FORMAT_VERSION}\n\n" + "\n".join(map(str.rstrip, lines)) + ";\n"


def generated() -> dict[str, str]:
    """File name to content."""
    schemas = {name: TypeAdapter(shape).json_schema() for name, shape in _TYPES.items()}
    del schemas["verdict"]["properties"]["_kept_as"]  # JSON output leaves it out.
    documents = {
        **{f"{name}.schema.json": _DIALECT | each for name, each in schemas.items()},
        "record.schema.json": _DIALECT | _record_schema(),
        "events.json": _catalogue(),
        "transitions.json": kinds.TRANSITIONS,
    }
    return {
        **{name: json.dumps(each, indent=2) + "\n" for name, each in documents.items()},
        "sqlite.sql": _sql(schema_statements(SqliteBackend(FOLDER))),
        "postgresql.sql": _sql(schema_statements(PostgresBackend("postgresql:///never-opened"))),
    }


if __name__ == "__main__":
    for name, content in generated().items():
        (FOLDER / name).write_text(content, encoding="utf-8", newline="\n")
