"""A shared file: a header, then for each change a permanent line and, if it has text, a text line.

The file's name ends in a hash of the permanent lines, and each of those has a digest of its text
line. So any edit shows, while erasure can blank a text line in place. Text lines never touch one
another, so git merges two machines' erasures without a conflict.
"""

import codecs
import hashlib
import os
import re
import stat
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import orjson

from ledger.errors import InvalidInput, UnreadableSource
from ledger.model.evolve import ERASABLE
from ledger.model.ids import is_opaque
from ledger.share.change import STATUS, Change, Values
from ledger.share.validation import checked_change

FORMAT = 1
LARGEST_FILE = 32_000_000
_NAMED_HASH = re.compile(r"-([0-9a-f]{16})\b")


def lines_of(change: Change) -> list[bytes]:
    values = {k: value for k, value in change.values.items() if value or k not in STATUS}
    text = {k: value for k, value in values.items() if k in ERASABLE}
    if is_opaque(text.get("id", "")):
        del text["id"]
    actor = change.actor
    by = {"role": actor.role, "name": actor.name, "session": actor.session, "branch": actor.branch}
    text_line = text and orjson.dumps(
        {"text_of": change.id, "text": text, "salt": os.urandom(8).hex()}
    )
    line = {
        "type": change.type,
        "record": change.record,
        "name": change.name if change.name and is_opaque(change.name) else None,
        "new": change.is_first,
        "set": {name: value for name, value in values.items() if name not in text},
        "from": change.previous_status,
        "closes": change.closes,
        "by": {name: value for name, value in by.items() if value},
        "at": change.at,
        "stamp": change.stamp,
        "id": change.id,
        "digest": text_line and _digest(text_line),
    }
    permanent = orjson.dumps({name: value for name, value in line.items() if value})
    return [permanent, text_line] if text_line else [permanent]


def file_of(writer: str, machine: str, changes: Sequence[list[bytes]]) -> tuple[str, bytes]:
    """The hash for its name, and its content."""
    header = {"format": FORMAT, "writer": writer, "machine": machine, "changes": len(changes)}
    first = orjson.dumps(header)
    content = b"\n".join([first, *(line for lines in changes for line in lines)]) + b"\n"
    return _hash([first, *(lines[0] for lines in changes)]), content


def read_changes(path: Path) -> list[Change]:
    """Raises `UnreadableSource`, with the cause, unless all of it is as its writer left it."""
    rows = _rows(read_bytes(path))
    header = next(iter(rows.values()), {})
    if type(header.get("format")) is not int:
        raise UnreadableSource("It is not a shared file." if rows else "It is empty.")
    if header["format"] > FORMAT:
        raise UnreadableSource(
            f"It has format {header['format']}, and this release reads up to {FORMAT}.",
            "Upgrade recall-ledger.",
        )
    permanent = {line: row for line, row in rows.items() if "text_of" not in row}
    if isinstance(header.get("changes"), int) and len(permanent) - 1 < header["changes"]:
        raise UnreadableSource("It is cut short: some of its changes are missing.")
    if _hash(permanent) not in _NAMED_HASH.findall(path.name):
        raise UnreadableSource("It was edited or renamed: it does not match the hash in its name.")
    digests = {str(row.get("id")): row.get("digest") for row in permanent.values()}
    texts: dict[str, Values | None] = {}
    for line, row in rows.items():
        if "text_of" in row:
            owner = str(row["text_of"])
            if row.get("text") is None:
                texts[owner] = None
            elif _digest(line) == digests.get(owner):
                texts.setdefault(owner, row["text"])
            else:
                raise UnreadableSource("It was edited: a text does not match its digest.")
    changes = []
    for row in list(permanent.values())[1:]:
        if "digest" in row and str(row.get("id")) not in texts:
            raise UnreadableSource("It is cut short: the text of a change is missing.")
        try:
            text = texts[row["id"]] if "digest" in row else {}
            changes.append(checked_change(header, row, text))
        except (InvalidInput, LookupError, TypeError, ValueError, AttributeError) as error:
            cause = error.cause if isinstance(error, InvalidInput) else repr(error)
            raise UnreadableSource(f"It holds a change that is not valid: {cause}") from None
    return changes


def read_bytes(path: Path) -> bytes:
    try:
        status = path.lstat()
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableSource("It is not a regular file.")
        if status.st_size > LARGEST_FILE:
            raise UnreadableSource(f"It is over the limit of {LARGEST_FILE:,} bytes.")
        return path.read_bytes()
    except OSError as error:
        raise UnreadableSource(f"It cannot be read: {error.strerror}.") from error


def records_in(content: bytes) -> set[str]:
    return {str(row.get("record")) for row in map(_row, content.splitlines()) if row}


def without_text(content: bytes, records: Collection[str]) -> bytes:
    """With the text lines of those records blanked, in a damaged file too."""
    lines = content.splitlines(keepends=True)
    rows = [_row(line) or {} for line in lines]
    doomed = {str(row.get("id")) for row in rows if str(row.get("record")) in records}
    for number, row in enumerate(rows):
        if str(row.get("text_of")) in doomed and row.get("text") is not None:
            ending = lines[number][len(lines[number].rstrip()) :]
            lines[number] = orjson.dumps({"text_of": row["text_of"], "text": None}) + ending
    return b"".join(lines)


def _rows(content: bytes) -> dict[bytes, Values]:
    """Each line once: a union merge can repeat some."""
    rows = {}
    lines = [each.strip() for each in content.removeprefix(codecs.BOM_UTF8).splitlines()]
    for number, line in enumerate(lines, 1):
        if row := _row(line):
            rows[line] = row
            if number == 1 and type(row.get("format")) is int and row["format"] > FORMAT:
                break
        elif line:
            is_cut = number == len(lines) and line.startswith(b"{")
            cause = "It is cut short" if is_cut else "It is damaged"
            raise UnreadableSource(f"{cause}: line {number} is not a JSON object in UTF-8.")
    return rows


def _row(line: bytes) -> dict[str, Any] | None:
    try:
        row = orjson.loads(line)
    except ValueError:
        return None
    return row if isinstance(row, dict) else None


def _digest(line: bytes) -> str:
    return hashlib.sha256(line).hexdigest()[:24]


def _hash(lines: Collection[bytes]) -> str:
    return hashlib.sha256(b"\n".join(lines)).hexdigest()[:16]
