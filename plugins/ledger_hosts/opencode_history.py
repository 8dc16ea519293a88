"""OpenCode keeps its sessions in one SQLite file. `FILE/SESSION` stands for one transcript.

A row is one text of a message, and an offset is the number of that text's row in the database.
"""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ledger_hosts.loose_json import Json, parse_object

_WAIT_SECONDS = 2
# An assistant's text is saved empty when it begins, and filled in when it ends.
_TEXTS = """
    from part join message on message.id = part.message_id
    join session on session.id = part.session_id
    where part.session_id = ? and json_extract(part.data, '$.type') = 'text'
    and json_extract(part.data, '$.text') <> ''
"""


def transcript_of(session: str) -> Path | None:
    return _database() / session if re.fullmatch(r"ses_\w+", session, re.ASCII) else None


def sessions(parent: str | None) -> list[tuple[str, str]]:
    """The id and the folder of each."""
    return _select(_database(), "select id, directory from session where parent_id is ?", parent)


def rows(transcript: Path, offset: int) -> Iterator[tuple[Json, int]]:
    columns = "part.rowid, part.time_updated, part.data, message.data, session.parent_id"
    query = f"select {columns} {_TEXTS} and part.rowid > ? order by part.rowid"
    for number, at, part, message, parent in _select(
        transcript.parent, query, transcript.name, offset
    ):
        sender = parse_object(message.encode()) or {}
        row = (parse_object(part.encode()) or {}) | {
            "role": sender.get("role"),
            "is_summary": sender.get("summary") is True,
            "is_subagent": parent is not None,
            "timestamp": datetime.fromtimestamp(at / 1000, UTC).isoformat(),
        }
        yield row, number


def extent(transcript: Path) -> tuple[int, float]:
    """The last offset, and when it was written."""
    query = f"select max(part.rowid), max(part.time_updated) {_TEXTS}"
    found = _select(transcript.parent, query, transcript.name)
    return (found[0][0] or 0, (found[0][1] or 0) / 1000) if found else (0, 0)


def _database() -> Path:
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    return data / "opencode" / (os.environ.get("OPENCODE_DB") or "opencode.db")


def _select(database: Path, query: str, *values: object) -> list[Any]:
    """Raises OSError, as an unreadable transcript of another host does."""
    if not database.is_file():
        return []
    try:
        address = f"{database.absolute().as_uri()}?mode=ro"
        with closing(sqlite3.connect(address, timeout=_WAIT_SECONDS, uri=True)) as connection:
            return connection.execute(query, values).fetchall()
    except sqlite3.Error as error:
        raise OSError(f"cannot read {database}: {error}") from error
