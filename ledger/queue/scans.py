"""What one run of a scanner changes: new findings, sightings, and those that it no longer has."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from typing import Any

import orjson

from ledger.model.drafts import Draft
from ledger.model.records import Record, SourceRef
from ledger.model.redaction import storable
from ledger.model.sources import ImportReport, Scan
from ledger.queue.sightings import Values, sighted, sighting_verb, with_fingerprints
from ledger.store.transaction import Transaction

_COMPARED_FOR_SHIFT = 60


@dataclass(slots=True, frozen=True)
class _Result:
    attributes: Values
    place: list[int]
    written_at: str | None


class ScanIntake:
    def __init__(self, transaction: Transaction, scan: Scan, source: SourceRef) -> None:
        self._transaction = transaction
        self._scan = scan
        self._source = source
        self._report = ImportReport()
        self._key = transaction.reader.log.ledger_id.encode()
        self._scope = "scan-" + self._keyed(scan.tool.casefold(), scan.scope)
        last = transaction.reader.stream(self._scope)
        self._last: Values = last.state if last else {}
        self._families: dict[str, list[_Result]] = {}
        for draft in scan.findings:
            self._families.setdefault(self._fingerprint(draft), []).append(_result(draft))
        self._digest = self._keyed(
            [scan.at, scan.successful, sorted(scan.scanned_paths or ())],
            sorted(
                (key, each.place, each.attributes["severity"], each.attributes["status"])
                for key, results in self._families.items()
                for each in results
            ),
        )
        self._is_repeat = self._digest == self._last.get("digest")

    def run(self) -> ImportReport:
        start = self._transaction.appended
        known = with_fingerprints(self._transaction.reader, [self._scope, *self._families])
        gone = {each.uid: each for each in known.get(self._scope, ())}
        for key, results in self._families.items():
            for result, record in self._paired(results, known.get(key, [])):
                if record is None:
                    self._add(key, result)
                else:
                    gone.pop(record.uid, None)
                    self._sight(record, result)
        self._close([each for each in gone.values() if not each.erased])
        if not self._is_repeat:
            latest = max(self._scan.at or "", self._last.get("latest", ""))
            data = {"digest": self._digest, "latest": latest, "successful": self._scan.successful}
            self._transaction.note(self._scope, "scan.imported", data)
        self._report.events = self._transaction.appended - start
        return self._report

    def _keyed(self, *parts: Any) -> str:
        return hashlib.blake2b(orjson.dumps(parts), key=self._key, digest_size=16).hexdigest()

    def _fingerprint(self, draft: Draft) -> str:
        said = [draft.fields.get("rule"), draft.fields.get("path"), draft.title]
        return self._keyed(self._scan.tool.casefold(), draft.key or storable(said))

    def _paired(
        self, results: list[_Result], records: list[Record]
    ) -> list[tuple[_Result, Record | None]]:
        results = sorted(results, key=lambda each: each.place)
        records = sorted(records, key=lambda each: each.origin["place"])
        present = [each for each in records if self._scope in each.origin["scans"]]
        present = present or [each for each in records if each.origin["scans"]]
        if len(present) == len(results):
            return list(zip(results, present, strict=True))
        pairs = _in_step(results, present)
        taken = {record.uid for record in pairs.values()}
        spare = iter({r.uid: r for r in (*present, *records) if r.uid not in taken}.values())
        return [(each, pairs.get(n) or next(spare, None)) for n, each in enumerate(results)]

    def _add(self, key: str, result: _Result) -> None:
        origin: Values = {"fingerprint": key, "scans": [self._scope], "place": result.place}
        origin |= {"suppressed": True} if result.attributes["status"] == "dismissed" else {}
        self._transaction.create({**result.attributes, "origin": origin, "source": self._source})
        self._report.added += 1

    def _sight(self, record: Record, result: _Result) -> None:
        # A scanner that states no time writes the same bytes on every run.
        rerun = record.status == "resolved" and (result.written_at or "") > (record.status_at or "")
        is_listed = self._scope in record.origin["scans"]
        if record.erased or (self._is_repeat and is_listed and not rerun):
            self._report.unchanged += 1
            return
        stated = result.attributes
        scans = sorted({*record.origin["scans"], self._scope})
        origin = {**record.origin, "scans": scans, "place": result.place}
        changes = {name: stated[name] for name in ("title", "text", "severity")}
        changes |= {"fields": sighted(record, stated["fields"]), "source": self._source}
        was_suppressed = origin.pop("suppressed", False)
        if stated["status"] == "dismissed":
            origin["suppressed"] = True
            if not (was_suppressed or record.status == "dismissed"):
                changes |= {"status": "dismissed", "reason": stated["reason"]}
        elif record.status == "resolved" or (was_suppressed and record.status == "dismissed"):
            changes |= {"status": "open", "reason": f"{self._scan.tool} reports it again."}
        changes["origin"] = origin
        self._transaction.change(record, changes, verb=sighting_verb(record, changes))
        self._report.changed += 1

    def _close(self, gone: list[Record]) -> None:
        covered = None if self._scan.scanned_paths is None else set(self._scan.scanned_paths)
        kept = Counter[str]()
        for record in gone:
            if doubt := self._doubt(record, covered):
                kept[doubt] += record.status == "open"
                continue
            others = [each for each in record.origin["scans"] if each != self._scope]
            changes: Values = {"origin": {**record.origin, "scans": others}}
            if record.status == "open" and others:
                kept["another report still has them"] += 1
            elif record.status == "open":
                reason = f"A later {self._scan.tool} scan no longer has it."
                changes |= {"status": "resolved", "reason": reason}
            self._transaction.change(record, changes)
            self._report.changed += 1
        self._report.warnings += [
            f"{self._source.path}: {count} finding(s) that it no longer has stay open: {doubt}"
            for doubt, count in kept.items()
            if count
        ]

    def _doubt(self, record: Record, covered: set[str] | None) -> str | None:
        if not self._scan.successful:
            return "the scan did not succeed"
        if self._scan.at and self._scan.at < self._last.get("latest", ""):
            return "the scan is older than one that was read before"
        if covered is not None and "path" in record.fields and record.fields["path"] not in covered:
            return "the scan did not cover their files"
        return None


def _result(draft: Draft) -> _Result:
    attributes = draft.attributes()
    fields = attributes["fields"]
    column = fields.get("column")
    place = [fields.get("line", 0), column if isinstance(column, int) else 0]
    return _Result(attributes, place, str(draft.updated_at) if draft.updated_at else None)


def _in_step(results: list[_Result], records: list[Record]) -> dict[int, Record]:
    """By index, the results that lie where a record did, after the shift that explains most."""
    shifts = Counter(
        result.place[0] - record.origin["place"][0]
        for result in results[:_COMPARED_FOR_SHIFT]
        for record in records[:_COMPARED_FOR_SHIFT]
    )
    shift = max(shifts, key=lambda each: (shifts[each], -abs(each)), default=0)
    at: dict[tuple[int, int], list[Record]] = {}
    for record in records:
        line, column = record.origin["place"]
        at.setdefault((line + shift, column), []).append(record)
    return {
        number: there.pop(0)
        for number, result in enumerate(results)
        if (there := at.get((result.place[0], result.place[1])))
    }
