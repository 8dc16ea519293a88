"""Clears an erased record's text from the files beside the log, on a team's machines too."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection
from pathlib import Path

import orjson

from ledger.api.parts import Parts
from ledger.errors import StoreUnavailable
from ledger.files import write_atomically
from ledger.gate import kept_contexts, sessions
from ledger.model.records import Record
from ledger.store.head import read_head, write_head

_CLEARED_UP_TO = "erasures-seen"
_RECHECKED_EVENTS = 500


def finish_erasing(
    parts: Parts, record: Record, quotes_it: Callable[[str], bool] | None = None
) -> None:
    from ledger.upkeep import erasure

    pending = erasure.unfinished(parts.store)
    try:
        # Otherwise the next read would learn of this erasure, and discard the new index.
        parts.warnings += follow_team(parts)
        uids = {each.uid for each in (record, *pending.values())}
        clear_files(parts, uids, record.aliases, quotes_it if len(uids) == 1 else None)
        parts.search.rebuild(parts.progress)
        parts.progress("Rewriting the database", 0, None)
        parts.store.backend.purge(parts.store.lock_timeout)
    except (StoreUnavailable, OSError) as error:
        raise StoreUnavailable(
            f"{record.id} is erased from the log, but copies of its text remain: {error}",
            f"`ledger erase {record.uid} --yes` finishes it.",
        ) from error
    for marker in pending:
        marker.unlink(missing_ok=True)


def clear_files(
    parts: Parts,
    uids: Collection[str],
    aliases: Collection[str] = (),
    quotes_it: Callable[[str], bool] | None = None,
) -> None:
    """`quotes_it` tells a text that has some of their words, where those are still known."""
    from ledger.upkeep import erasure
    from ledger.upkeep.snapshots import Series

    erasure.clear_inbox(parts.inbox, [*uids, *aliases])
    erasure.clear_mirror_cache(parts.store)
    for path in sessions.session_files(parts.store.folder):
        _remove_matched_words(path)
    events = (event for uid in uids for event in parts.store.reader.log.of_record(uid))
    own_checks = {event.data.get("verdict", {}).get("context") for event in events}
    kept_contexts.erase(parts.store.folder, uids, own_checks, quotes_it)
    for series in Series.all(parts.store.reader.log.ledger_id):
        series.blank(uids)


def follow_team(parts: Parts) -> list[str]:
    if not parts.store.is_team:
        return []
    folder = parts.store.folder
    try:
        reader = parts.store.reader
    except StoreUnavailable:
        return []  # The read that follows reports it.
    if not os.access(folder, os.W_OK):
        return []  # A sandbox. The next process that can write here does it.
    try:
        head, seen = reader.log.head(), read_head(folder, _CLEARED_UP_TO)
        after = seen.position if seen and reader.log.holds(seen) else 0
        erased = reader.log.erased_after(after)
        if erased:
            from ledger.upkeep.erasure import discard_index

            clear_files(parts, set(erased))
            discard_index(parts.store)
        if erased or head.position - after > _RECHECKED_EVENTS:
            write_head(folder, head, _CLEARED_UP_TO)
    except (StoreUnavailable, OSError) as error:
        return [f"text that the team has erased may remain on this machine: {error}"]
    return []


def _remove_matched_words(session_file: Path) -> None:
    """From every hit: the words that brought up one record may be another's."""
    entries = sessions.read_entries(session_file)
    for hit in (hit for entry in entries for hit in entry.get("shown", ()) if "score" in hit):
        hit["why"] = ""
    content = b"".join(b"\n" + orjson.dumps(entry) for entry in entries)
    if content != session_file.read_bytes():
        write_atomically(session_file, content)
