"""Checks a change from a shared file. Anyone who can push a branch can have written it."""

import re
from collections.abc import Callable
from typing import Any

from ledger.errors import InvalidInput
from ledger.model import kinds, times
from ledger.model.catalogue import EVENT_TYPES, Verb
from ledger.model.drafts import MAX_ID_LENGTH
from ledger.model.events import Actor
from ledger.model.fields import typed_fields
from ledger.model.ids import is_uid
from ledger.model.redaction import storable
from ledger.share.change import SET_ONCE, STATUS, Change, Values
from ledger.store.limits import check_sizes

_CHANGE_ID = re.compile(r"e[0-9a-f]{25}")
_WRITER = re.compile(r"[a-z]{3}[0-9a-f]{8}")
_FILE_HANDLE = re.compile(
    rf"(?:{'|'.join(kinds.KINDS)})(?:#[0-9a-f]{{24}}|@[^@]*@.+)~[0-9a-f]{{8}}"
)
_LAST_YEAR = "9000"
_DEEPEST_FIELD = 20


def checked_change(header: Values, row: Values, text: Values | None) -> Change:
    """`text` is None where it has been blanked."""
    kind, _, verb = row["type"].partition(".")
    _expect(kind in kinds.KINDS, "its kind")
    values = {**row.get("set", {}), **(text or {})}
    is_first, by = row.get("new") is True, row["by"]
    check_sizes(values)
    for name, value in values.items():
        _expect(name in _RULES and (is_first or name not in SET_ONCE), f"it sets {name}")
        _expect(_RULES[name](value), f"its {name}")
    if is_first or not values.keys().isdisjoint(STATUS):
        statuses = (*kinds.STATUSES[kind], kinds.UNKNOWN)
        _expect(values.get("status") in statuses, "its status")
        values = {**dict.fromkeys(STATUS), **values}
    if "fields" in values:
        values["fields"] = typed_fields(kind, values["fields"])
    _expect(_is_handle(row["record"]), "its record")
    if is_first:
        _expect(is_uid(row["record"]) and verb != Verb.ERASED, "its record")
        _expect(text is None or all(map(values.get, ("title", "id"))), "it has no title or no id")
    _expect(all(map(_CHANGE_ID.fullmatch, [row["id"], *row.get("closes", [])])), "its id")
    _expect(_is_time(row["at"]) and _is_time(row["stamp"]), "its time")
    _expect(row.get("from") in (None, *kinds.STATUSES[kind], kinds.UNKNOWN), "its earlier status")
    names = [by.get("name"), by.get("session"), by.get("branch"), header["machine"]]
    _expect(by["role"] in ("owner", "agent", "file"), "its author")
    _expect(all(each is None or _is_text(each) for each in names), "its author")
    _expect(bool(_WRITER.fullmatch(header["writer"])), "its writer")
    _expect("name" not in row or _is_name(row["name"]), "its name")
    name, session, branch, machine = (each and storable(each)[:MAX_ID_LENGTH] for each in names)
    return Change(
        id=row["id"],
        record=row["record"],
        # A later release may know more verbs. What the change sets is what counts.
        type=row["type"] if row["type"] in EVENT_TYPES else Verb.REVISED.of(kind),
        at=row["at"],
        stamp=row["stamp"],
        actor=Actor(by["role"], name, session, branch),
        values=values,
        is_first=is_first,
        previous_status=row.get("from"),
        closes=list(row.get("closes", [])),
        name=row.get("name"),
        is_blank=text is None,
        writer=header["writer"],
        machine=machine or "",
    )


def _expect(is_valid: bool, what: str) -> None:
    if not is_valid:
        raise InvalidInput(f"{what[:80]}.")


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _is_name(value: object) -> bool:
    return isinstance(value, str) and 0 < len(value) <= MAX_ID_LENGTH and value.isprintable()


def _is_time(value: object) -> bool:
    return isinstance(value, str) and value < _LAST_YEAR and times.timestamp(value) == value


def _is_handle(value: object) -> bool:
    return isinstance(value, str) and (is_uid(value) or bool(_FILE_HANDLE.fullmatch(value)))


def _is_link(link: Any) -> bool:
    target = _is_handle(link["record"]) if "record" in link else _is_text(link["id"])
    return target and _is_text(link["type"])


def _is_shallow(value: object, depth: int = 0) -> bool:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return depth < _DEEPEST_FIELD and all(_is_shallow(each, depth + 1) for each in inner)


def _optional(rule: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: value is None or rule(value)


def _list_of(rule: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, list) and all(map(rule, value))


_RULES: dict[str, Callable[[Any], bool]] = {
    "id": _is_name,
    "aliases": _list_of(_is_name),
    "created_at": _is_time,
    "status_at": _optional(_is_time),
    "severity": _optional(kinds.SEVERITIES.__contains__),
    "fields": lambda value: isinstance(value, dict) and _is_shallow(value),
    "links": _list_of(_is_link),
    "parent_uid": _optional(_is_handle),
    **dict.fromkeys(("status", "title", "text"), _is_text),
    **dict.fromkeys(("reason", "raw_status", "parent", "scope"), _optional(_is_text)),
    **dict.fromkeys(("tags", "retires", "muted"), _list_of(_is_text)),
}
