"""The ledger's own format: one record a line, as `ledger list --json` prints them."""

from collections.abc import Iterator
from dataclasses import fields, replace
from typing import Any

from ledger import hookimpl
from ledger.errors import InvalidInput
from ledger.model import kinds
from ledger.model.drafts import Draft
from ledger.model.records import SUPERSEDED_BY, SUPERSEDES, Hit, Link
from ledger.model.sources import Parsed, SourceFile, SourceFormat
from ledger.text.dates import parse_date, writes_day_first
from ledger_sources.syntax.doubtful_dates import date_doubts
from ledger_sources.syntax.json_lines import read_rows, sample_rows
from ledger_sources.syntax.values import plain_key
from ledger_sources.trackers.tasks import RELATED, link_type

# What the ledger prints but works out for itself is known too, and is left out of `fields`.
_KNOWN = frozenset(
    {*(each.name for each in fields(Hit)), "created", "updated", "supersedes", "history", "stored"}
)
_SPELLINGS = {plain_key(name): name for name in _KNOWN}


class Native:
    name = "native"
    patterns = (".ledger/*.jsonl", "*.ledger.jsonl")
    independent_lines = True

    def detect(self, file: SourceFile) -> int:
        rows = [_respelled(row) for row in sample_rows(file)]
        records = [row for row in rows if "title" in row or "text" in row]
        if any(str(row.get("kind")).lower() in kinds.KINDS for row in records):
            return 95
        # Claimed so that the user hears what is wrong with it, rather than "unknown format".
        if file.location.suffix.lower() in (".jsonl", ".ndjson"):
            return 5 if file.named or any("kind" in row for row in rows) else 0
        return 0

    def parse(self, file: SourceFile) -> Iterator[Parsed]:
        day_first = writes_day_first(file.head)
        yield from date_doubts(file.head)

        def read(row: dict[str, Any], line: int) -> list[Parsed]:
            draft = _draft(_respelled(row), line, file, day_first)
            # What the ledger printed has a uid, and its follow-ups are rows of their own.
            if draft.kind == "journal" and _has_marker(draft) and "uid" not in row:
                return _with_reported(draft)
            return [draft]

        yield from read_rows(file, read)


@hookimpl
def register_sources() -> list[SourceFormat]:
    return [Native()]


def _has_marker(note: Draft) -> bool:
    """Plain searches for capitals, since this runs on every row of a bulk import."""
    text = note.title + note.text
    return ":" in text and ("FOLLOW" in text or "LESSON" in text or "FINDING" in text)


def _with_reported(note: Draft) -> list[Parsed]:
    from ledger.text.headlines import fingerprint
    from ledger_sources.trackers.task_notes import marked_in

    if not note.id:
        note.key = fingerprint(note.title, note.text, note.parent, str(note.created_at))
    owner = replace(note, id=note.parent, key=None) if note.parent else note
    return [note, *marked_in(f"{note.title}\n\n{note.text}", owner, note.created_at)]


def _respelled(row: dict[str, Any]) -> dict[str, Any]:
    if _KNOWN.issuperset(row):
        return row
    return {_SPELLINGS.get(plain_key(key), key): value for key, value in row.items()}


def _draft(row: dict[str, Any], line: int, file: SourceFile, day_first: bool) -> Draft:
    if not (stated_kind := _text(row, "kind")):
        raise InvalidInput("It has no kind.", f"Use one of: {', '.join(kinds.KINDS)}.")
    kind = kinds.parse_kind(stated_kind)
    title, text = _text(row, "title") or "", _text(row, "text") or ""
    if not title and not text:
        raise InvalidInput(f"A {kind} needs a title or a text.")
    record_id, scope, severity = _id(row, file), _text(row, "scope"), _text(row, "severity")
    return Draft(
        kind,
        title,
        text,
        id=record_id,
        aliases=_names(row, "aliases"),
        status=_status(kind, _text(row, "status"), file.default_status),
        raw_status=_text(row, "raw_status"),
        reason=_text(row, "reason"),
        parent=_text(row, "parent"),
        links=_links(row),
        retires=_names(row, "retires"),
        tags=_names(row, "tags"),
        severity=severity and kinds.parse_severity(severity),
        fields=_fields(row),
        created_at=_time(row, "created_at", day_first) or _time(row, "created", day_first),
        updated_at=_time(row, "updated_at", day_first) or _time(row, "updated", day_first),
        status_at=_time(row, "status_at", day_first),
        scope=scope,
        line=line,
        key=f"{scope}:{record_id}" if scope and record_id else None,
        mirrored=kind != "finding",
    )


def _id(row: dict[str, Any], file: SourceFile) -> str | None:
    record_id = _text(row, "id")
    if record_id and file.id_pattern and record_id.isdecimal():
        return file.id_pattern.format(n=int(record_id))
    return record_id


def _status(kind: str, stated: str | None, default: str | None) -> str | None:
    if stated is None:
        return default if default in kinds.STATUSES[kind] else None
    if stated == kinds.UNKNOWN and kind != "finding":
        return stated
    return kinds.parse_status(kind, stated)


def _text(row: dict[str, Any], key: str) -> str | None:
    value = row.get(key)
    return None if value is None else _checked_text(key, value)


def _checked_text(key: str, value: object) -> str | None:
    if isinstance(value, str):
        return value if value and not value.isspace() else None
    if isinstance(value, int | float) and not isinstance(value, bool):
        return str(value)
    raise InvalidInput(f"Its {key} must be text, not {str(value)[:40]}.")


def _entries(row: dict[str, Any], key: str) -> list[Any]:
    value = row.get(key)
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def _names(row: dict[str, Any], key: str) -> list[str]:
    if key not in row:
        return []
    return [name for each in _entries(row, key) if (name := _checked_text(key, each))]


def _time(row: dict[str, Any], key: str, day_first: bool) -> str | None:
    if not (value := row.get(key)):
        return None
    if moment := parse_date(value, day_first):
        return moment
    raise InvalidInput(
        f"Its {key}, {value!r}, is not a time.", "Write it as 2026-07-14 or 2026-07-14T09:30:00Z."
    )


def _links(row: dict[str, Any]) -> list[Link]:
    return [
        *map(_link, _entries(row, "links")),
        *(Link(SUPERSEDED_BY, target) for target in _names(row, "superseded_by")),
        *(Link(SUPERSEDES, target) for target in _names(row, "supersedes")),
    ]


def _link(entry: object) -> Link:
    stated = entry if isinstance(entry, dict) else {"id": entry}
    if not (target := _text(stated, "id")):
        raise InvalidInput("One of its links has no id.", 'Write a link as {"type": …, "id": …}.')
    return Link(link_type(_text(stated, "type") or "") or RELATED, target)


def _fields(row: dict[str, Any]) -> dict[str, Any]:
    stated = row.get("fields") or {}
    if not isinstance(stated, dict):
        raise InvalidInput("Its fields must be a JSON object.")
    if _KNOWN.issuperset(row):
        return stated
    return {key: value for key, value in row.items() if key not in _KNOWN} | stated
