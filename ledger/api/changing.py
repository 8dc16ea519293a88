"""set, mute and unmute."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from ledger.api.recording import Recording
from ledger.errors import InvalidInput, MirroredRecord, VersionConflict
from ledger.gate import Terms, no_reason
from ledger.model import kinds, times
from ledger.model.events import Actor
from ledger.model.records import SUPERSEDED_BY, Link, Record
from ledger.model.verdicts import Verdict
from ledger.store import lookup, supersession
from ledger.store.reader import Reader

if TYPE_CHECKING:
    from ledger.api.results import Written


class Changing(Recording):
    def set(
        self,
        id: str,
        status: str,
        *,
        reason: str | None = None,
        by: str | None = None,
        at: times.Time | None = None,
        expected_version: int | None = None,
        actor: Actor | None = None,
    ) -> Written:
        """Change a record's status. `by` names what supersedes it.

        Accepting a decision passes the gate: see the result's `verdict`.
        """
        when = times.timestamp(at) if at else None
        ledger = self.personal if self._is_only_personal(id) else self
        self.warnings += ledger._catch_up(math.inf)
        record = lookup.one(ledger._store.reader, id)
        status = kinds.parse_status(record.kind, status)
        if record.mirrored and not record.missing_from_source:
            raise MirroredRecord(
                f"The status of {record.id} belongs to its file.",
                f"Edit {ledger._mirror.placed(record).source}.",
            )
        actor = ledger._acting(actor)
        gated = status in ("accepted", "presented", "approved") and status != record.status
        if gated:
            _check_version(record, expected_version)
            changes = _changes(ledger._store.reader, record, status, reason, by)
            verdict = ledger._set_through_gate(record, changes, actor, when)
            return ledger._written(record.uid, verdict=verdict)
        with ledger._store.transaction(actor) as transaction:
            reader = transaction.reader
            record = lookup.one(reader, record.uid)
            _check_version(record, expected_version)
            transaction.change(record, _changes(reader, record, status, reason, by), at=when)
        written = ledger._written(record.uid)
        written.stored = "recorded" if transaction.appended else "unchanged"
        if written.kind == "task" and written.is_closed:
            written.open_followups = lookup.open_followups(ledger._store.reader, written)
        return written

    def mute(self, id: str, code: str | None = None) -> Written:
        """Keep a record, or one notice code about it, from every agent until `unmute`."""
        return self._set_muted(id, code, muted=True)

    def unmute(self, id: str, code: str | None = None) -> Written:
        return self._set_muted(id, code, muted=False)

    def _set_through_gate(
        self, record: Record, changes: dict[str, Any], actor: Actor, at: str | None
    ) -> Verdict:
        may_hold = no_reason if at else self._reasons_against(actor)
        if record.kind == "decision":
            return self._ratify(record, actor, may_hold, reason=changes["reason"], at=at)

        def append(verdict: Verdict) -> None:
            held = verdict.action == "hold" and changes["status"] == "approved"
            with self._store.transaction(actor) as transaction:
                transaction.change(
                    record,
                    {} if held else changes,
                    verb="held" if held else changes["status"],
                    at=at,
                    data={"verdict": verdict.stored()},
                )

        return self._judge_record(record, actor, Terms(may_hold, record=append))

    def _set_muted(self, id: str, code: str | None, muted: bool) -> Written:
        ledger = self.personal if self._is_only_personal(id) else self
        self.warnings += ledger._catch_up(math.inf)
        with ledger._store.transaction(ledger.actor) as transaction:
            record = lookup.one(transaction.reader, id)
            if muted:
                codes = sorted({*record.muted, code or "*"})
            elif code and record.is_muted():
                raise InvalidInput(f"All of {record.id} is muted.", "Unmute it without a code.")
            else:
                codes = [each for each in record.muted if code and each != code]
            transaction.change(record, {"muted": codes}, verb="muted" if muted else "unmuted")
        return ledger._written(
            record.uid, stored="recorded" if transaction.appended else "unchanged"
        )


def _check_version(record: Record, expected: int | None) -> None:
    if expected not in (None, record.version):
        raise VersionConflict(f"{record.id} is at version {record.version}, not {expected}.")


def _changes(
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
