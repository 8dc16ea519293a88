"""Gathers what the project ruled out, from its records and its commits."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from ledger.location import Location
from ledger.model.records import Record
from ledger.model.rejections import RULED_OUT, Rejection

OWNERS_RULE = "standing-rule"
NOT_PLANNED = "not-planned"
_OUT_OF_SCOPE = "out-of-scope"
# What one change leaves out or decides for itself bans nothing.
_LOCAL = ("non-goal", "local")
_UNSETTLED = ("proposed", "presented", "candidate")


def in_records(records: Iterable[Record]) -> list[Rejection]:
    distinct = {record.uid: record for record in records if not record.missing_from_source}
    return [each for record in distinct.values() for each in _of(record)]


def in_commits(
    location: Location, folder: Path, seconds: float, degraded: list[str]
) -> list[Rejection]:
    from ledger.git import GitTimeout
    from ledger.git.refs import Refs
    from ledger.git.removals import removals

    head = Refs(location).head if location.git_dir else None
    try:
        found = removals(location.root, head, folder, seconds) if head else []
    except GitTimeout as error:
        degraded.append(f"removed files were not looked for: {error}")
        return []
    # Why git fails here is for `doctor` and the drift check to say, and they do.
    if not found:
        return []
    from ledger.git.history import time_from

    return [
        Rejection("removed-file", path, message, time_from(at), path, commit=commit)
        for path, commit, at, message in found
    ]


def _of(record: Record) -> Iterator[Rejection]:
    source, is_rule = record.source, OWNERS_RULE in record.tags
    rejection = partial(
        Rejection,
        at=record.status_at or record.created_at,
        path=source.path if source else None,
        line=source.line if source else None,
        record=record,
        is_settled=is_rule or record.status not in _UNSETTLED,
    )
    if any(tag in record.tags for tag in _LOCAL):
        return
    if NOT_PLANNED in record.tags:
        if record.status == "cancelled":
            yield rejection("not-planned", record.title, record.reason or "")
    elif record.status == "rejected":
        # The owner withdrew a rule, or turned down a guess at one. That forbids nothing.
        if not {OWNERS_RULE, "captured"} & set(record.tags):
            is_scope = _OUT_OF_SCOPE in record.tags
            reason = record.reason or ""
            yield rejection("out-of-scope" if is_scope else "decision", record.title, reason)
    elif not record.is_withdrawn:
        from ledger.text.prohibitions import forbidden_by, passed_over

        for name in record.retires:
            yield rejection("term", name, record.title)
        titled = list(forbidden_by(record.title)) if "glossary" not in record.tags else []
        titled += [(name, record.title) for name in passed_over(record.title) if is_rule]
        for name, _ in titled:
            yield rejection("prohibition", name, record.title)
        for each in _listed(record):
            kind = "prohibition" if each.get("kind") == "prohibition" else "option"
            if (name := str(each.get("name") or "")) and name not in dict(titled):
                line = each.get("line") if source and isinstance(each.get("line"), int) else None
                yield rejection(kind, name, str(each.get("reason") or ""), line=line)  # type: ignore[arg-type]


def _listed(record: Record) -> list[Any]:
    """A file's reader has listed them. A decision that was added by hand is read here."""
    listed = record.fields.get(RULED_OUT)
    if listed is None and record.source is None and record.text != record.title and record.text:
        from ledger.text.exclusions import exclusions

        return exclusions(record.title, record.text)
    entries = listed if isinstance(listed, list) else [listed] if listed else []
    return [each if isinstance(each, dict) else {"name": each} for each in entries]
