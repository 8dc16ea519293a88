"""A record is superseded whichever side says so, and in whatever order the two arrive."""

from typing import TYPE_CHECKING, Any

from ledger.model.catalogue import Verb
from ledger.model.kinds import STATUSES, WITHDRAWN
from ledger.model.records import (
    PARTLY_SUPERSEDED_BY,
    PARTLY_SUPERSEDES,
    SUPERSEDED_BY,
    SUPERSEDES,
    SUPERSESSION,
    Record,
)
from ledger.store import lookup
from ledger.store.keys import alias_keys
from ledger.store.reader import Reader

if TYPE_CHECKING:
    from ledger.store.projections import Change
    from ledger.store.transaction import Transaction

_NOT_IN_FORCE = frozenset({"proposed", "presented", "rejected", "abandoned", "candidate"})
_RETIRED = WITHDRAWN - _NOT_IN_FORCE


def affected_by(reader: Reader, changes: "list[Change]") -> set[str]:
    """Uids of the records whose successors these changes may have altered."""
    versions = [record for change in changes for record in change if record is not None]
    names = {name for record in versions for name in (record.uid, *alias_keys(record))}
    involved = [
        *(record for record in versions if _takes_part(record)),
        *reader.stored(reader.pointing_at(names, SUPERSESSION)).values(),
    ]
    affected = {record.uid for record in involved}
    for record in involved:
        for link in record.links:
            if link.type in (SUPERSEDES, PARTLY_SUPERSEDES):
                affected.update(each.uid for each in lookup.resolve(reader, link.uid or link.id))
    return affected


def settle(transaction: "Transaction", uids: set[str]) -> None:
    if not uids:
        return
    reader = transaction.reader
    records = [record for record in reader.stored(uids).values() if not record.erased]
    for record in sorted(records, key=lambda each: each.position):
        changes = _standing(reader, record)
        status = changes.get("status", record.status)
        verb = Verb.SUPERSEDED if status == "superseded" else Verb.REINSTATED
        transaction.change(record, changes, verb=verb if status != record.status else Verb.LINKED)


def claimants(reader: Reader, record: Record, link_type: str = SUPERSEDES) -> list[Record]:
    """The records that say that they supersede this one, and whose word counts."""
    claiming = lookup.referrers(reader, record, [link_type])
    return [each for each in claiming if _in_force(reader, each)]


def _takes_part(record: Record) -> bool:
    return bool(record.successors or record.partial_successors or record.stated_status) or any(
        link.type in SUPERSESSION for link in record.links
    )


def _standing(reader: Reader, record: Record) -> dict[str, Any]:
    own_status = record.stated_status or record.status
    partial = _successors(reader, record, PARTLY_SUPERSEDED_BY, PARTLY_SUPERSEDES)
    whole = _successors(reader, record, SUPERSEDED_BY, SUPERSEDES)
    if own_status == "superseded":
        whole, partial = whole or partial, {}
    else:
        whole = {uid: each for uid, each in whole.items() if uid not in partial}
    changes: dict[str, Any] = {
        "successors": list(whole),
        "partial_successors": list(partial),
        "stated_status": None,
        "status": own_status,
    }
    if whole and own_status not in WITHDRAWN and "superseded" in STATUSES[record.kind]:
        since = min(_in_force_since(each, record) for each in whole.values())
        changes |= {"stated_status": own_status, "status": "superseded", "status_at": since}
    return changes


def _successors(reader: Reader, record: Record, own: str, theirs: str) -> dict[str, Record]:
    named = [lookup.target_of(reader, record, link) for link in record.links if link.type == own]
    claiming = claimants(reader, record, theirs)
    return {each.uid: each for each in (*named, *claiming) if each is not None}


def _in_force_since(successor: Record, older: Record) -> str:
    if not successor.is_withdrawn:
        return successor.status_at or successor.created_at
    # Its own date is now that of its end.
    return (older.stated_status and older.status_at) or successor.created_at


def _in_force(reader: Reader, record: Record) -> bool:
    """Whether its claim to supersede counts: it is in force, or was until it was replaced."""
    status = record.stated_status or record.status
    if status in _RETIRED and not record.mirrored:
        # A file can skip statuses between two reads, but the ledger's own log skips none.
        earlier = (event.data.get("from") for event in reversed(reader.log.of_record(record.uid)))
        status = next((each for each in earlier if each and each not in _RETIRED), status)
    left_on_a_dead_branch = record.missing_from_source and record.unmerged_on is not None
    return status not in _NOT_IN_FORCE and not left_on_a_dead_branch
