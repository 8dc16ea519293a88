"""why: what agents were shown."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from typing import TYPE_CHECKING, Any

from ledger.api.base import LedgerBase
from ledger.errors import InvalidInput, StoreUnavailable
from ledger.gate import sessions
from ledger.model.events import Event
from ledger.model.evolve import evolve
from ledger.model.kinds import STATUSES
from ledger.model.records import Record

if TYPE_CHECKING:
    from ledger.api.results import Audit, DecisionPoint, ShownRecord


_JUDGED = (
    *(f"plan.{verb}" for verb in (*STATUSES["plan"], "held")),
    *("decision.ratified", "decision.held"),
)
_ALL = 2**62

Entry = dict[str, Any]


class Auditing(LedgerBase):
    def why(self, session: str | None = None, *, limit: int | None = None) -> Audit:
        """The decision points of one session or of all, newest first. `total` counts them all."""
        from ledger.api.results import Audit

        if limit is not None and limit < 0:
            raise InvalidInput(f"limit must be a whole number from 0 up, not {limit}.")
        degraded: list[str] = []
        entries = [*self._in_session_files(session, degraded)]
        in_files = {entry.get("session") for entry in entries}
        entries += [
            _entry_of(event)
            for event in self._judgements(degraded)
            if event.actor.session not in in_files and session in (None, event.actor.session)
        ]
        entries.sort(key=lambda entry: entry["at"], reverse=True)
        records = self._records_in(entries[:limit], degraded)
        points = [self._point(entry, records) for entry in entries[:limit]]
        return Audit(points, len(entries), [*dict.fromkeys(degraded)])

    def _in_session_files(self, session: str | None, degraded: list[str]) -> Iterator[Entry]:
        for path in sessions.session_files(self._store.folder, session):
            try:
                entries = sessions.read_entries(path)
            except OSError as error:
                degraded.append(f"{path} cannot be read ({error.strerror})")
                continue
            yield from (entry for entry in entries if {"at", "point", "action"} <= entry.keys())

    def _judgements(self, degraded: list[str]) -> list[Event]:
        """The verdicts on the log, but for those on files, which no one was waiting for."""
        try:
            events = self._store.reader.log.latest(_ALL, types=_JUDGED)
        except StoreUnavailable as error:
            degraded.append(error.cause)
            return []
        return [each for each in events if "verdict" in each.data and each.actor.role != "file"]

    def _records_in(self, entries: list[Entry], degraded: list[str]) -> dict[str, Record]:
        named = [each for entry in entries for key in ("shown", "notices") for each in entry[key]]
        records: dict[str, Record] = {}
        for ledger, personal in ((self, False), (self.personal, True)):
            uids = [e["uid"] for e in named if e["uid"] and e.get("personal", False) == personal]
            if uids and (not personal or ledger.exists):
                try:
                    records |= ledger._store.reader.get_many(uids)
                except StoreUnavailable as error:
                    degraded.append(error.cause)
        return records

    def _point(self, entry: Entry, records: dict[str, Record]) -> DecisionPoint:
        from ledger.api.results import DecisionPoint, RaisedNotice

        ids = {
            each["uid"]: record.id
            for each in entry["notices"]
            if (record := records.get(each["uid"]))
        }
        return DecisionPoint(
            at=entry["at"],
            session=entry.get("session"),
            agent=entry.get("agent"),
            point=entry["point"],
            action=entry["action"],
            notices=[
                RaisedNotice(each["code"], ids.get(each["uid"]), each["hold"])
                for each in entry["notices"]
            ],
            shown=[self._shown(each, records.get(each["uid"])) for each in _once(entry["shown"])],
            omitted=entry.get("omitted", 0),
        )

    def _shown(self, shown: Entry, record: Record | None) -> ShownRecord:
        from ledger.api.results import ShownRecord

        personal = shown.get("personal", False)
        return ShownRecord(
            uid=shown["uid"],
            id=record.id if record else None,
            kind=record.kind if record else None,
            title="" if record is None else "(erased)" if record.erased else record.title,
            status_then=shown.get("status") or self._status_at(record, shown["version"]),
            status_now=record.status if record else None,
            score=shown.get("score"),
            why=shown.get("why") or ("from your personal ledger" if personal else "recalled"),
            recorded_by=str(record.actor) if record else None,
            personal=personal,
        )

    def _status_at(self, record: Record | None, version: int) -> str | None:
        if record is None or record.version == version:
            return record.status if record else None
        first, *rest = self._store.reader.log.of_record(record.uid)
        return reduce(evolve, (e for e in rest if e.version <= version), evolve(None, first)).status


def _once(shown: list[Entry]) -> list[Entry]:
    """A record can be both cited and recalled."""
    merged: dict[str, Entry] = {}
    for each in shown:
        earlier = merged.get(each["uid"], {})
        why = "; ".join(filter(None, (earlier.get("why"), each.get("why"))))
        merged[each["uid"]] = {**earlier, **each, "why": why}
    return list(merged.values())


def _entry_of(event: Event) -> Entry:
    """A verdict on the log, in the shape of a session file's line."""
    verdict = event.data["verdict"]
    cited = [{**each, "why": "cited"} for each in verdict["citations"] if each["uid"]]
    return {
        **verdict,
        "at": event.recorded_at,
        "session": event.actor.session,
        "agent": str(event.actor),
        "shown": [*cited, *verdict["recalled"]],
    }
