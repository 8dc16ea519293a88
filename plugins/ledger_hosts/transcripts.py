"""Reads a host's own record of a session, which is still being written or was cut short."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from itertools import takewhile
from pathlib import Path

from ledger.model.framing import without_ledger_output
from ledger.model.hosts import Speech, Utterance
from ledger_hosts.loose_json import Json, parse_object, text_at

Kind = Speech
Entry = Utterance
RowReader = Callable[[Json], Iterable[Entry]]

_RECENT_BYTES = 2_000_000
_CONVERSATION_BYTES = 32_000_000
_LONGEST_ROW = 32_000_000

_ADDED_BY_HOST = r"(?s)<(hook_context|system-reminder|ide_\w+)>.*?(?:</\1>|\Z)"
# Hosts wrap what they say in the user's name in tags such as <task-notification>.
_HOSTS_TAG = r"<[a-z]+(?:[-_][a-z]+)+[ >]"
_MADE_BY_HOST = (
    *("Stop hook feedback:", "[Request interrupted", "# AGENTS.md instr"),
    *("This session is being continued from", "System: Please continue"),
)


def owners_words(prompt: str) -> str:
    """What a person typed, without what the host or the ledger put in their name."""
    if "<" in prompt:
        prompt = re.sub(_ADDED_BY_HOST, "", prompt)
    words = without_ledger_output(prompt).strip()
    is_tagged = words.startswith("<") and re.match(_HOSTS_TAG, words)
    return "" if is_tagged or words.startswith(_MADE_BY_HOST) else words


def rows(path: Path | None, offset: int = 0) -> Iterator[tuple[Json, int]]:
    """Each row, with the offset to go on from. That never passes a line that is unfinished.

    A line that cannot be parsed is an empty row.
    """
    if not size_of(path):
        return
    assert path
    with path.open("rb") as stream:
        stream.seek(offset)
        while line := stream.readline(_LONGEST_ROW):
            row = parse_object(line) if line.lstrip(b"\xef\xbb\xbf \t")[:1] == b"{" else None
            if row is not None or line.endswith(b"\n") or len(line) == _LONGEST_ROW:
                offset += len(line)
                if not line.isspace():
                    yield row or {}, offset


def time_of(row: Json) -> datetime | None:
    try:
        at = datetime.fromisoformat(text_at(row, "timestamp")).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        return None
    return min(at, datetime.now(UTC))


def size_of(path: Path | None) -> int:
    try:
        return path.stat().st_size if path and path.is_file() else 0
    except OSError:
        return 0  # A name that is too long, or a file that has just gone.


def last_rows(path: Path | None, size: int = _RECENT_BYTES) -> Iterator[Json]:
    return (row for row, _ in rows(path, max(size_of(path) - size, 0)))


def rows_before(path: Path, offset: int) -> Iterator[Json]:
    nearby = rows(path, max(offset - _RECENT_BYTES, 0))
    return (row for row, _ in takewhile(lambda each: each[1] < offset, nearby))


def recent(path: Path | None, read: RowReader) -> list[Entry]:
    """The end of the conversation. A message that the host saved again counts once."""
    entries: list[Entry] = []
    for row in last_rows(path):
        entries += [entry for entry in read(row) if entry[1].strip() and [entry] != entries[-1:]]
    return entries


def conversation(path: Path | None, read: RowReader) -> str:
    """What the person has said."""
    entries = (entry for row in last_rows(path, _CONVERSATION_BYTES) for entry in read(row))
    return "\n".join(text for kind, text in entries if kind == "owner" and text)
