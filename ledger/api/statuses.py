"""set, mute and unmute."""

from __future__ import annotations

from typing import Any

from ledger.api.decision_points import accept, decide_on, reasons_against
from ledger.api.new_records import written_record
from ledger.api.parts import Parts
from ledger.api.refresh import catch_up
from ledger.api.results import Written
from ledger.errors import InvalidInput, MirroredRecord, VersionConflict
from ledger.gate import no_reason
from ledger.model import kinds, times
from ledger.model.catalogue import Verb
from ledger.model.events import Actor
from ledger.model.records import SUPERSEDED_BY, Link, Record
from ledger.model.verdicts import Verdict
from ledger.store import lookup, supersession
from ledger.store.reader import Reader

GATED = ("accepted", "presented", "approved")


def set_status(
    parts: Parts,
    id: str,
    status: str,
    reason: str | None,
    by: str | None,
    at: times.Time | None,
    expected_version: int | None,
    actor: Actor | None,
) -> Written:
    when = times.timestamp(at) if at else None
    parts = parts.holder_of(id)
    parts.warnings += catch_up(parts)
    record = lookup.one(parts.store.reader, id)
    status = kinds.parse_status(record.kind, status)
    check_settable(parts, record)
    actor = parts.acting(actor)
    gated = status in GATED and status != record.status
    if gated:
        _check_version(record, expected_version)
        changes = changes_for(parts.store.reader, record, status, reason, by)
        verdict = _set_through_gate(parts, record, changes, actor, when)
        return written_record(parts, record.uid, verdict=verdict)
    with parts.store.transaction(actor) as transaction:
        reader = transaction.reader
        record = lookup.one(reader, record.uid)
        _check_version(record, expected_version)
        transaction.change(record, changes_for(reader, record, status, reason, by), at=when)
    written = written_record(parts, record.uid)
    written.stored = "recorded" if transaction.appended else "unchanged"
    if written.kind == "task" and written.is_closed:
        written.open_followups = lookup.open_followups(parts.store.reader, written)
    return written


def check_settable(parts: Parts, record: Record) -> None:
    if record.erased:
        raise InvalidInput(f"{record.id} has been erased, and cannot change.")
    if record.mirrored and not record.missing_from_source:
        if service := parts.mirror.services().get(record.source_uid or ""):
            raise MirroredRecord(
                f"The status of {record.id} belongs to {service.name}.", "Change it there."
            )
        raise MirroredRecord(
            f"The status of {record.id} belongs to its file.",
            f"Edit {parts.mirror.placed(record).source}.",
        )


def _set_through_gate(
    parts: Parts, record: Record, changes: dict[str, Any], actor: Actor, at: str | None
) -> Verdict:
    may_hold = no_reason if at else reasons_against(actor)
    if record.kind == "decision":
        return accept(parts, record, actor, may_hold, reason=changes["reason"], at=at)

    def append(verdict: Verdict) -> None:
        held = verdict.action == "hold" and changes["status"] == "approved"
        with parts.store.transaction(actor) as transaction:
            transaction.change(
                record,
                {} if held else changes,
                verb=Verb.HELD if held else Verb(changes["status"]),
                at=at,
                data={"verdict": verdict.stored()},
            )

    return decide_on(parts, record, actor, may_hold, append)


def set_muted(parts: Parts, id: str, code: str | None, muted: bool) -> Written:
    parts = parts.holder_of(id)
    parts.warnings += catch_up(parts)
    with parts.store.transaction(parts.actor) as transaction:
        record = lookup.one(transaction.reader, id)
        if muted:
            codes = sorted({*record.muted, code or "*"})
        elif code and record.is_muted():
            raise InvalidInput(f"All of {record.id} is muted.", "Unmute it without a code.")
        else:
            codes = [each for each in record.muted if code and each != code]
        transaction.change(record, {"muted": codes}, verb=Verb.MUTED if muted else Verb.UNMUTED)
    return written_record(
        parts, record.uid, stored="recorded" if transaction.appended else "unchanged"
    )


def _check_version(record: Record, expected: int | None) -> None:
    if expected not in (None, record.version):
        raise VersionConflict(f"{record.id} is at version {record.version}, not {expected}.")


def changes_for(
    reader: Reader, record: Record, status: str, reason: str | None, by: str | None
) -> dict[str, Any]:
    """The rules of a status change, the same for every entry point."""
    if by and status != "superseded":
        raise InvalidInput("Only a superseded record has a successor.", "Leave out --by.")
    if status == record.status and not by:
        return {}
    is_claimed = record.status == "superseded" and supersession.claimants(reader, record)
    if (is_claimed or record.stated_status) and status != record.status:
        raise InvalidInput(
            f"{', '.join(record.superseded_by)} supersedes {record.id}.",
            "Withdraw that first, or record a new one.",
        )
    if status != record.status:
        kinds.check_transition(record.kind, record.status, status, reason)
    elif not record.stated_status:
        reason = reason or record.reason
    links = [link for link in record.links if link.type != SUPERSEDED_BY]
    if by:
        successor = lookup.one(reader, by)
        chain = [successor, *lookup.successor_chain(reader, successor)]
        if any(each.uid == record.uid for each in chain):
            raise InvalidInput(f"{successor.id} cannot supersede {record.id}: that makes a loop.")
        links.append(Link(SUPERSEDED_BY, successor.id, successor.uid))
    return {"status": status, "reason": reason, "links": links}
