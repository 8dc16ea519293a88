"""Reads a host's own record of a session, which is still being written or was cut short."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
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
    if _is_opencodes(path):
        from ledger_hosts import opencode_history

        yield from opencode_history.rows(path, offset)
        return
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
    """The offset of its end."""
    return _extent(path)[0] if path else 0


def modified(path: Path) -> float:
    return _extent(path)[1]


def _extent(path: Path) -> tuple[int, float]:
    if _is_opencodes(path):
        from ledger_hosts import opencode_history

        return opencode_history.extent(path)
    try:
        return (path.stat().st_size, path.stat().st_mtime) if path.is_file() else (0, 0)
    except OSError:
        return 0, 0  # A name that is too long, or a file that has just gone.


def _is_opencodes(path: Path) -> bool:
    return path.name.startswith("ses_") and not path.suffix


def text_of(path: Path) -> str:
    """A plan that the host keeps beside the transcript, if there is one."""
    if not size_of(path):
        return ""
    from ledger.text.encoding import decode_loosely

    return decode_loosely(path.read_bytes())


def first_row(path: Path) -> Json:
    return next(rows(path), (Json(), 0))[0]


def began_in(folder: str, folders: Sequence[Path]) -> bool:
    """Whether a session's folder is one of `folders` or lies in one, short of another checkout."""
    if not os.path.isabs(folder) or "\0" in folder:  # noqa: PTH117
        return False
    start = Path(os.path.realpath(folder))
    for each in (start, *start.parents):
        if each in folders:
            return True
        if os.path.isdir(each / ".git"):  # noqa: PTH112 - never raises
            return False
    return False


def last_rows(path: Path | None, size: int = _RECENT_BYTES) -> Iterator[Json]:
    for row, _ in rows(path, max(size_of(path) - size, 0)):
        yield row


def rows_before(path: Path, offset: int) -> Iterator[Json]:
    nearby = rows(path, max(offset - _RECENT_BYTES, 0))
    return (row for row, _ in takewhile(lambda each: each[1] < offset, nearby))


def recent(path: Path | None, read: RowReader) -> list[Entry]:
    """The end of the conversation. A message that the host saved again counts once."""
    entries: list[Entry] = []
    for row in _readable(last_rows(path)):
        entries += [entry for entry in read(row) if entry[1].strip() and [entry] != entries[-1:]]
    return entries


def conversation(path: Path | None, read: RowReader) -> str:
    """What the person has said."""
    entries = (
        entry for row in _readable(last_rows(path, _CONVERSATION_BYTES)) for entry in read(row)
    )
    return "\n".join(text for kind, text in entries if kind == "owner" and text)


def _readable(found: Iterator[Json]) -> Iterator[Json]:
    """A check can do without the conversation. Capture reads it too, and reports the failure."""
    with suppress(OSError):
        yield from found
