"""erase, and what a team's other machines do when they learn of one."""

from __future__ import annotations

import math
import os
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

import orjson

from ledger.api.snapshotting import Snapshotting
from ledger.errors import StoreUnavailable
from ledger.files import write_atomically
from ledger.gate import sessions
from ledger.model.records import PARENT, Record
from ledger.store import lookup
from ledger.store.head import read_head, write_head

if TYPE_CHECKING:
    from ledger.upkeep.outcomes import Erased

_CLEARED_UP_TO = "erasures-seen"
_ERASED_SINCE = "SELECT record FROM events WHERE position > ? AND type LIKE ?"
_RECHECKED_EVENTS = 500


class Erasing(Snapshotting):
    def erase(self, id: str) -> Erased:
        """Destroy a record's text, in every version. Its status, times and links stay.

        This cannot be undone. If it is interrupted, calling it again finishes it.
        """
        from ledger.upkeep import erasure
        from ledger.upkeep.outcomes import Erased
        from ledger.upkeep.quotations import Wording, quoting

        if self._is_only_personal(id):
            return self.personal.erase(id)
        self.warnings += self._catch_up(math.inf)
        record = self._to_erase(id)
        with self._store.transaction(self.actor) as transaction:
            reader = transaction.reader
            record = lookup.one(reader, record.uid)
            history = reader.log.of_record(record.uid)
            children = lookup.referrers(reader, record, [PARENT])
            erasure.note_begun(self._store, record)
            events = 0 if record.erased else erasure.delete_text(transaction, record)
        self._finish_erasing(record)
        self.progress("Looking for quotations", 0, None)
        reader = self._store.reader
        quoters = quoting(reader, Wording(each.body for each in history)) if events else []
        return Erased(
            record.uid,
            lookup.one(reader, record.uid).id,
            record.kind,
            events,
            [each.id for each in quoters],
            [each.id for each in children if not each.erased],
            list(erasure.out_of_reach(self._store, record)),
        )

    def _to_erase(self, id: str) -> Record:
        """An id made of words goes with the text, so a second try may no longer find it."""
        from ledger.upkeep.erasure import unfinished

        reader = self._store.reader
        if not lookup.resolve(reader, id):
            for record in unfinished(self._store).values():
                if record.id == record.uid:
                    self.warnings.append(
                        f"no record has the id {id!r} now; the erasure of {record.uid} was "
                        "unfinished, and is taken to be the one meant"
                    )
                    return record
        return lookup.one(reader, id)

    def _finish_erasing(self, record: Record) -> None:
        from ledger.upkeep.erasure import unfinished

        pending = unfinished(self._store)
        try:
            # Otherwise the next read would learn of this erasure, and discard the new index.
            self.warnings += self._follow_erasures()
            self._clear_files({each.uid for each in (record, *pending.values())}, record.aliases)
            self._search.rebuild(self.progress)
            self.progress("Rewriting the database", 0, None)
            self._store.backend.purge(self.lock_timeout)
        except (StoreUnavailable, OSError) as error:
            raise StoreUnavailable(
                f"{record.id} is erased from the log, but copies of its text remain: {error}",
                f"`ledger erase {record.uid} --yes` finishes it.",
            ) from error
        for marker in pending:
            marker.unlink(missing_ok=True)

    def _clear_files(self, uids: Collection[str], aliases: Collection[str] = ()) -> None:
        from ledger.upkeep import erasure
        from ledger.upkeep.snapshots import Series

        erasure.clear_inbox(self._inbox, [*uids, *aliases])
        erasure.clear_mirror_cache(self._store)
        for path in sessions.session_files(self._store.folder):
            _remove_matched_words(path)
        for series in Series.all(self._store.reader.log.ledger_id):
            series.blank(uids)

    def _catch_up(self, deadline: float) -> list[str]:
        return [*self._follow_erasures(), *super()._catch_up(deadline)]

    def _follow_erasures(self) -> list[str]:
        if not self._store.is_team:
            return []
        folder = self._store.folder
        try:
            reader = self._store.reader
        except StoreUnavailable:
            return []  # The read that follows reports it.
        if not os.access(folder, os.W_OK):
            return []  # A sandbox. The next process that can write here does it.
        try:
            head, seen = reader.log.head(), read_head(folder, _CLEARED_UP_TO)
            after = seen.position if seen and reader.log.holds(seen) else 0
            erased = reader.connection.execute(_ERASED_SINCE, [after, "%.erased"])
            if erased:
                from ledger.upkeep.erasure import discard_index

                self._clear_files({uid for (uid,) in erased})
                discard_index(self._store)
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
