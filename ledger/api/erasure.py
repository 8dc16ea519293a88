"""erase."""

from __future__ import annotations

from ledger.api.erased_copies import finish_erasing
from ledger.api.parts import Parts
from ledger.api.quotes import holding
from ledger.api.refresh import catch_up
from ledger.model.records import PARENT, Record
from ledger.store import lookup
from ledger.upkeep import erasure
from ledger.upkeep.outcomes import Erased
from ledger.upkeep.quotations import Wording, quoting


def erase(parts: Parts, id: str) -> Erased:
    parts = parts.holder_of(id)
    parts.warnings += catch_up(parts)
    record = _to_erase(parts, id)
    shared = _erase_in_shared_folder(parts, record)
    # What was captured from a turn is not gone while the turn's quote stays.
    said = record.fields.get("quote") or record.title.removeprefix("Hand-off: ").removesuffix("…")
    for uid in holding(parts, said, record.actor.session) if "captured" in record.tags else ():
        erase(parts.quotes, uid)
    with parts.store.transaction(parts.actor) as transaction:
        reader = transaction.reader
        record = lookup.one(reader, record.uid)
        history = reader.log.of_record(record.uid)
        children = lookup.referrers(reader, record, [PARENT])
        erasure.note_begun(parts.store, record)
        events = 0 if record.erased else erasure.delete_text(transaction, record)
    wording = Wording(each.body for each in history) if events else None
    finish_erasing(parts, record, wording.is_in_text if wording else None)
    parts.progress("Looking for quotations", 0, None)
    reader = parts.store.reader
    quoters = quoting(reader, wording) if wording else []
    return Erased(
        record.uid,
        lookup.one(reader, record.uid).id,
        record.kind,
        events,
        [each.id for each in quoters],
        [each.id for each in children if not each.erased],
        [*shared, *erasure.out_of_reach(parts.store, record)],
    )


def _erase_in_shared_folder(parts: Parts, record: Record) -> list[str]:
    """Returns where the text stays."""
    if not (folder := parts.shared_folder()):
        return []
    from ledger.api.exchange import announce_erasure

    announce_erasure(parts, folder, record)
    return [
        f"git's history of {folder.key}, and any other branch or copy that has its files",
        "other machines, until they receive the erasure and have run `ledger trust`",
    ]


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
