"""The JSONL format of exports and snapshots: an opening line, the events, and an export's end."""

import io
from collections.abc import Iterator
from typing import Any, BinaryIO

import orjson

from ledger.errors import FormatTooNew
from ledger.store.format import FORMAT_VERSION
from ledger.text.encoding import encoding_of
from ledger.upkeep.stored_events import LEDGER_ID, Stored, Unsound

EXPORT, SNAPSHOT = "export", "snapshot"
_MARK = "recall_ledger"
# The largest event, with every character escaped.
_LONGEST_LINE = 64_000_000
_ENOUGH_TO_TELL = 64
_LONGEST_OPENING = 4096


def opening_line(kind: str, ledger_id: str) -> bytes:
    return _line({_MARK: kind, "format": FORMAT_VERSION, "ledger_id": ledger_id})


def event_line(event: Stored) -> bytes:
    return _line(event._asdict())


def closing_line(events: int, head: str) -> bytes:
    return _line({"events": events, "head": head})


def event_in(line: str | bytes) -> Stored | None:
    given = _object_in(line)
    if given.keys() != set(Stored._fields):
        return None
    event = Stored(**given)
    texts = event[1:4] if event.salt is None and event.body is None else event[1:]
    is_typed = type(event.position) is int and all(type(each) is str for each in texts)
    return event if is_typed else None


class Archive:
    """Reads one, once. Raises Unsound for whatever is wrong with it."""

    def __init__(self, stream: BinaryIO) -> None:
        buffered = stream if isinstance(stream, io.BufferedReader) else io.BufferedReader(stream)  # type: ignore[type-var]
        # PowerShell saves a command's output as UTF-16.
        encoding = encoding_of(buffered.peek()[:_ENOUGH_TO_TELL])
        self._text = io.TextIOWrapper(buffered, encoding, "replace")
        first = self._text.readline(_LONGEST_OPENING)
        opening = _object_in(first)
        if _MARK not in opening or type(opening.get("format")) is not int:
            raise Unsound("it is not the output of `ledger export`" if first else "it is empty")
        if opening["format"] > FORMAT_VERSION:
            raise FormatTooNew(
                f"The export has format {opening['format']}, "
                f"and this release reads up to {FORMAT_VERSION}.",
                "Upgrade recall-ledger.",
            )
        self.ledger_id = str(opening.get("ledger_id"))
        is_known = opening[_MARK] in (EXPORT, SNAPSHOT) and opening["format"] > 0
        if not (is_known and LEDGER_ID.fullmatch(self.ledger_id)):
            raise Unsound("its first line is damaged")
        self.is_snapshot: bool = opening[_MARK] == SNAPSHOT

    def events(self) -> Iterator[Stored]:
        """A snapshot has no closing line, and a crash may have left half of its last one."""
        last = None
        lines = self._lines()
        for number, line in lines:
            if event := event_in(line):
                yield (last := event)
            elif last and _object_in(line) == {"events": last.position, "head": last.hash}:
                if following := next(lines, None):
                    raise Unsound(f"it goes on after its end, at line {following[0]}")
                return
            elif line.endswith("\n") or len(line) == _LONGEST_LINE:
                raise Unsound(f"line {number} is neither an event nor the matching last line")
        if not (self.is_snapshot and last):
            raise Unsound(f"it is cut off after event {last.position if last else 0}")

    def readable_events(self) -> Iterator[Stored]:
        """Passes over damaged lines, and checks nothing."""
        return (event for _, line in self._lines() if (event := event_in(line)))

    def _lines(self) -> Iterator[tuple[int, str]]:
        lines = iter(lambda: self._text.readline(_LONGEST_LINE), "")
        return ((number, line) for number, line in enumerate(lines, 2) if not line.isspace())


def _line(values: dict[str, Any]) -> bytes:
    return orjson.dumps(values, option=orjson.OPT_APPEND_NEWLINE)


def _object_in(line: str | bytes) -> dict[str, Any]:
    try:
        given = orjson.loads(line)
    except orjson.JSONDecodeError:
        return {}
    return given if isinstance(given, dict) else {}
