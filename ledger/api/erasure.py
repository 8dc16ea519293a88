"""erase."""

from __future__ import annotations

from ledger.api.erased_copies import clear_files, follow_team
from ledger.api.parts import Parts
from ledger.api.refresh import catch_up
from ledger.errors import StoreUnavailable
from ledger.model.records import PARENT, Record
from ledger.store import lookup
from ledger.upkeep import erasure
from ledger.upkeep.outcomes import Erased
from ledger.upkeep.quotations import Wording, quoting


def erase(parts: Parts, id: str) -> Erased:
    parts = parts.holder_of(id)
    parts.warnings += catch_up(parts)
    record = _to_erase(parts, id)
    with parts.store.transaction(parts.actor) as transaction:
        reader = transaction.reader
        record = lookup.one(reader, record.uid)
        history = reader.log.of_record(record.uid)
        children = lookup.referrers(reader, record, [PARENT])
        erasure.note_begun(parts.store, record)
        events = 0 if record.erased else erasure.delete_text(transaction, record)
    _finish_erasing(parts, record)
    parts.progress("Looking for quotations", 0, None)
    reader = parts.store.reader
    quoters = quoting(reader, Wording(each.body for each in history)) if events else []
    return Erased(
        record.uid,
        lookup.one(reader, record.uid).id,
        record.kind,
        events,
        [each.id for each in quoters],
        [each.id for each in children if not each.erased],
        list(erasure.out_of_reach(parts.store, record)),
    )


def _to_erase(parts: Parts, id: str) -> Record:
    """An id made of words goes with the text, so a second try may no longer find it."""
    reader = parts.store.reader
    if not lookup.resolve(reader, id):
        for record in erasure.unfinished(parts.store).values():
            if record.id == record.uid:
                parts.warnings.append(
                    f"no record has the id {id!r} now; the erasure of {record.uid} was "
                    "unfinished, and is taken to be the one meant"
                )
                return record
    return lookup.one(reader, id)


def _finish_erasing(parts: Parts, record: Record) -> None:
    pending = erasure.unfinished(parts.store)
    try:
        # Otherwise the next read would learn of this erasure, and discard the new index.
        parts.warnings += follow_team(parts)
        clear_files(parts, {each.uid for each in (record, *pending.values())}, record.aliases)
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
