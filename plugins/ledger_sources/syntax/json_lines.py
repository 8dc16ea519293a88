"""JSON files, whole or one object a line."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

import orjson

from ledger.errors import InvalidInput, UnreadableSource
from ledger.model.sources import Parsed, SourceFile, SourceWarning
from ledger_sources.syntax.conflicts import conflict_error, refuse_conflicts

MAX_NESTING = 100

_SAMPLE_ROWS = 50
_ONE_LIST = re.compile(r'\s*(?:\{\s*"records"\s*:\s*)?\[\s*\{')
_NO_ROW = ("#", "//", "```")
_SURROGATE = re.compile("[\ud800-\udfff]")
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]')

RowReader = Callable[[dict[str, Any], int], Iterable[Parsed]]


def load_json(text: str) -> Any:
    """Raises `InvalidInput` with the cause."""
    _refuse_deep_nesting(text)
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        pass
    # JavaScript writes half an emoji when it clips, Python writes NaN, people paste tabs.
    try:
        loaded = json.loads(text, strict=False, parse_constant=lambda _: None)
        lenient = json.dumps(loaded, ensure_ascii=False, allow_nan=False)
        return orjson.loads(_SURROGATE.sub("\ufffd", lenient))
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, " if "\n" in text else ""
        cause = f"{error.msg.removesuffix(' at')} at {where}column {error.colno}"
        raise InvalidInput(f"It is not valid JSON: {cause}.") from None
    except ValueError as error:
        raise InvalidInput(f"It is not valid JSON: {error}.") from None


def load_json_file(file: SourceFile) -> Any:
    refuse_conflicts(file.text)
    try:
        return load_json(file.text)
    except InvalidInput as error:
        raise UnreadableSource(error.cause, "It may be half-written.") from None


def read_rows(file: SourceFile, read: RowReader) -> Iterator[Parsed]:
    """What `read` makes of each object and its line number, one line in memory at a time.

    A line that is no object, or for which `read` raises `InvalidInput`, becomes a warning.
    """
    first_failure = None
    any_read = False
    for number, entry in _entries(file):
        try:
            yield from read(_object(entry), number)
            any_read = True
        except InvalidInput as error:
            first_failure = first_failure or f"Line {number}: {error}"
            yield SourceWarning(str(error), number, lost_record=True)
    if first_failure and not any_read:
        raise UnreadableSource(f"No line of it can be read. {first_failure}")


def sample_rows(file: SourceFile) -> list[dict[str, Any]]:
    """The first few objects, for `detect`. Never raises."""
    if _ONE_LIST.match(file.head):
        texts = [file.head[start:end] for start, end in _list_items(file.head)]
    elif re.search(r'(?m)^[ \t]*\{[ \t]*"', file.head[:4096]):
        try:
            texts = [line.rstrip(", ") for _, line in islice(file.lines(), _SAMPLE_ROWS)]
        except UnreadableSource:
            return []
    else:
        return []
    return [row for text in texts[:_SAMPLE_ROWS] if (row := _object_or_none(text))]


def _entries(file: SourceFile) -> Iterator[tuple[int, str]]:
    """The text of each row, be it a line or an item of a list such as `--json` options print."""
    if _ONE_LIST.match(file.head):
        load_json_file(file)  # Refuses a list that is cut short.
        line, position = 1, 0
        for start, end in _list_items(file.text):
            line, position = line + file.text.count("\n", position, start), start
            yield line, file.text[start:end]
        return
    for number, text in file.lines():
        if text.startswith("<<<<<<<"):
            raise conflict_error(number)
        if (text := text.strip()) and not text.startswith(_NO_ROW):
            yield number, text.removesuffix(",")


def _list_items(text: str) -> Iterator[tuple[int, int]]:
    """Where each object of the first list starts and ends."""
    depth, start = 0, 0
    for token in _STRING_OR_BRACKET.finditer(text, text.index("[") + 1):
        mark = text[token.start()]
        start = token.start() if depth == 0 else start
        depth += (mark in "[{") - (mark in "]}")
        if depth < 0:
            return
        if depth == 0 and mark != '"':
            yield start, token.end()


def _object_or_none(line: str) -> dict[str, Any] | None:
    try:
        return _object(line)
    except InvalidInput:
        return None


def _object(line: str) -> dict[str, Any]:
    row = load_json(line)
    if not isinstance(row, dict):
        raise InvalidInput("It is not a JSON object.")
    return row


def _refuse_deep_nesting(text: str) -> None:
    if text.count("[") + text.count("{") <= MAX_NESTING:
        return
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text):
        mark = text[token.start()]
        depth += (mark in "[{") - (mark in "]}")
        if depth > MAX_NESTING:
            raise InvalidInput(f"It nests deeper than {MAX_NESTING} levels.")
