"""What one run of a scanner changes: new findings, sightings, and those that it no longer has."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from typing import Any

import orjson

from ledger.model.catalogue import Verb
from ledger.model.drafts import Draft
from ledger.model.kinds import severity_rank
from ledger.model.records import Record, SourceRef
from ledger.model.redaction import storable
from ledger.model.sources import ImportReport, Scan
from ledger.queue.failed_scans import FailedScan, note_outcome
from ledger.queue.reach import Reach, Worktree, serial_of
from ledger.queue.scan_paths import as_once_read, in_project
from ledger.queue.sightings import Values, sighted, sighting_verb
from ledger.store.backlog import Backlog
from ledger.store.transaction import Transaction

_COMPARED_FOR_SHIFT = 60
_OF_ONE_SCAN = ("end_line", "end_column", "code_flow")
# A scope that is only a guess from the report's name starts with this.
_GUESSED = "file:"


@dataclass(slots=True, frozen=True)
class _Result:
    attributes: Values
    place: list[int]
    written_at: str | None


@dataclass(slots=True, frozen=True)
class _Gone:
    record: Record
    scopes: set[str]
    """Those that had it, and that this scan speaks for."""
    seems_elsewhere: bool = False


class ScanIntake:
    def __init__(
        self, transaction: Transaction, scan: Scan, source: SourceRef, worktree: Worktree
    ) -> None:
        self._transaction = transaction
        as_given, scan = scan, in_project(scan, worktree)
        self._scan = scan
        self._source = source
        self._branch = worktree.side_branch
        self._reach = Reach(scan, worktree)
        self._report = ImportReport()
        self._key = transaction.reader.log.ledger_id.encode()
        self._scope = "scan-" + self._keyed(scan.tool.casefold(), scan.scope)
        last = transaction.reader.stream(self._scope)
        self._last: Values = last.state if last else {}
        self._families: dict[str, list[_Result]] = {}
        self._former_keys: dict[str, set[str]] = {}
        for draft, given in zip(scan.findings, as_given.findings, strict=True):
            key = self._fingerprint(draft)
            self._families.setdefault(key, []).append(_result(draft))
            if former := as_once_read(given, scan.roots):
                self._former_keys.setdefault(key, set()).update(map(self._fingerprint, former))
        self._digest = self._keyed(
            [scan.at, scan.successful, sorted(scan.scanned_paths or ())],
            sorted(
                (key, each.place, each.attributes["severity"], each.attributes["status"])
                for key, results in self._families.items()
                for each in results
            ),
        )
        series, serial = serial_of(source.path)
        self._edition: Values = {
            "series": self._keyed(series),
            "serial": serial,
            "written": worktree.written(source.path),
            "branch": self._branch and self._keyed(self._branch),
        }
        self._is_repeat = self._digest == self._last.get("digest")
        self._is_older = self._comes_before(self._last)

    def run(self) -> ImportReport:
        start, is_left_over = self._transaction.appended, self._is_left_over()
        if self._is_the_latest(is_left_over):
            scan = FailedScan(self._scan.tool, self._source.path)
            verb = Verb.RECOVERED if self._scan.successful else Verb.FAILED
            note_outcome(self._transaction, self._scope, self._branch, scan, verb)
        if is_left_over:
            return ImportReport(
                self._transaction.appended - start, unchanged=len(self._scan.findings)
            )
        known = Backlog(self._transaction.reader).with_fingerprints([self._scope, *self._families])
        self._add_formerly_known(known)
        pairs = [
            (key, *pair)
            for key, results in self._families.items()
            for pair in self._paired(results, known.get(key, []))
        ]
        seen = {record.uid: record for _, _, record in pairs if record}
        gone = self._gone(known.get(self._scope, []), seen)
        for key, result, record in pairs:
            if record is None:
                self._add(key, result)
            else:
                self._sight(key, record, result)
        self._close(gone)
        self._note_scan()
        self._report.events = self._transaction.appended - start
        return self._report

    def _is_the_latest(self, is_left_over: bool) -> bool:
        """In doubt a failure is, and a success is not: a tool that crashes may state any time."""
        if self._scan.successful:
            return not (self._is_older or is_left_over)
        return not (self._is_older and 0 < self._edition["written"] < self._last.get("written", 0))

    def _add_formerly_known(self, known: dict[str, list[Record]]) -> None:
        """A finding that was stored under a path not yet made relative keeps its history."""
        unknown = {key: keys for key, keys in self._former_keys.items() if key not in known}
        wanted = {former for keys in unknown.values() for former in keys} - self._families.keys()
        spare = Backlog(self._transaction.reader).with_fingerprints(wanted)
        for key, keys in unknown.items():
            records = next((spare[each] for each in sorted(keys) if spare.get(each)), [])
            count = len(self._families[key])
            known[key], records[:count] = records[:count], []

    def _note_scan(self) -> None:
        is_same_report = all(self._is_as_last(each) for each in ("series", "serial", "branch"))
        if self._is_older or (self._is_repeat and is_same_report):
            return
        data = {
            "digest": self._digest,
            "latest": max(self._scan.at or "", self._last.get("latest", "")),
            "successful": self._scan.successful,
            "guessed": self._scan.scope.startswith(_GUESSED),
        }
        self._transaction.note(self._scope, Verb.IMPORTED.of("scan"), data | self._edition)

    def _is_as_last(self, name: str) -> bool:
        return bool(self._edition[name] == self._last.get(name))

    def _is_left_over(self) -> bool:
        """An untracked report stays behind when the branch changes, and says nothing of the new."""
        is_untouched = self._edition["written"] > 0 and self._is_as_last("written")
        return self._is_repeat and is_untouched and not self._is_as_last("branch")

    def _comes_before(self, last: Values) -> bool:
        """By the time that they state, or else by their numbers, or else by their files' times."""
        if self._scan.at and last.get("latest"):
            return bool(self._scan.at < last["latest"])
        mine = self._edition
        if mine["series"] == last.get("series"):
            return bool(mine["serial"] < last["serial"])
        return bool(0 < mine["written"] < last.get("written", 0))

    def _gone(self, listed: list[Record], seen: dict[str, Record]) -> list[_Gone]:
        is_new_ground = not any(each.uid in seen for each in listed)
        gone = {
            each.uid: _Gone(each, {self._scope}, is_new_ground and self._seems_elsewhere(each))
            for each in listed
            if each.uid not in seen
        }
        # Under another name it may be a scan with fewer rules, or of only a part.
        rules = {each.fields.get("rule") for each in self._scan.findings}
        for scope, records in self._continued(seen).items():
            for each in (each for each in records if each.uid not in seen):
                scopes = gone.setdefault(each.uid, _Gone(each, set())).scopes
                if each.fields.get("rule") in rules and self._reach.surely_has(each):
                    scopes.add(scope)
        return [each for each in gone.values() if not each.record.erased]

    def _seems_elsewhere(self, record: Record) -> bool:
        return self._scan.scope.startswith(_GUESSED) and self._reach.lies_outside(record)

    def _continued(self, seen: dict[str, Record]) -> dict[str, list[Record]]:
        """Earlier reports that this is a rescan of, whatever its name: it has most of theirs."""
        if not self._scan.scope.startswith(_GUESSED):
            return {}
        reader = self._transaction.reader
        shared = Counter(scope for each in seen.values() for scope in each.origin["scans"])
        earlier = [
            scope
            for scope in shared.keys() - {self._scope}
            if (last := reader.stream(scope))
            and last.state.get("guessed")
            and not self._comes_before(last.state)
        ]
        listed = Backlog(reader).with_fingerprints(earlier)
        return {scope: each for scope, each in listed.items() if 2 * shared[scope] > len(each)}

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
        origin |= {"only_on": [self._branch]} if self._branch else {}
        self._transaction.create({**result.attributes, "origin": origin, "source": self._source})
        self._report.added += 1

    def _sight(self, key: str, record: Record, result: _Result) -> None:
        # A scanner that states no time writes the same bytes on every run.
        rerun = record.status == "resolved" and (result.written_at or "") > (record.status_at or "")
        only_on = self._only_on(record)
        is_listed = self._scope in record.origin["scans"]
        is_known = is_listed and only_on == record.origin.get("only_on")
        is_outdated = self._is_older and (is_listed or record.status == "resolved")
        stated = result.attributes
        if record.erased or ((is_outdated or (self._is_repeat and is_known)) and not rerun):
            is_worse = severity_rank(stated["severity"]) < severity_rank(record.severity)
            if is_worse and not record.erased:
                self._transaction.change(
                    record, {"severity": stated["severity"]}, verb=Verb.SIGHTED
                )
                self._report.changed += 1
            else:
                self._report.unchanged += 1
            return
        scans = sorted({*record.origin["scans"], self._scope})
        origin = _origin(record, scans=scans, place=result.place, only_on=only_on, elsewhere=None)
        origin["fingerprint"] = key
        fields = sighted(record, stated["fields"])
        changes = {
            "title": stated["title"],
            "text": stated["text"],
            "severity": min(record.severity, stated["severity"], key=severity_rank),
            "fields": {
                k: v for k, v in fields.items() if k in stated["fields"] or k not in _OF_ONE_SCAN
            },
            "source": self._source,
        }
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

    def _only_on(self, record: Record) -> list[str] | None:
        """The side branches that have it, while the default branch is not known to."""
        before = record.origin.get("only_on", [])
        if self._branch is None or (record.origin["scans"] and not before):
            return None
        return sorted({*before, self._branch})

    def _close(self, gone: list[_Gone]) -> None:
        kept = Counter[str]()
        for each in gone:
            record = each.record
            changes, doubt = self._closing(each)
            if doubt:
                kept[doubt] += record.status == "open"
            elif record.status == "open":
                reason = f"A later {self._scan.tool} scan no longer has it."
                changes |= {"status": "resolved", "reason": reason}
            if changes and changes != {"origin": record.origin}:
                self._transaction.change(record, changes)
                self._report.changed += 1
        self._report.warnings += [
            f"{self._source.path}: {count} finding(s) that it no longer has stay open: {doubt}"
            for doubt, count in kept.items()
            if count
        ]

    def _closing(self, gone: _Gone) -> tuple[Values, str | None]:
        """What the scan shows of it, and why that is not enough to resolve it."""
        record = gone.record
        if not self._scan.successful:
            return {}, "the scan did not succeed"
        if self._is_older:
            return {}, "the scan is older than one that was read before"
        if self._reach.left_out(record):
            return {}, "the scan did not cover their files"
        if self._reach.did_not_check(record):
            return {}, "their rule was switched off"
        if not gone.scopes:
            return {}, "another report still has them"
        if branch := self._reach.branch_that_has(record):
            only_on = [each for each in record.origin.get("only_on", ()) if each != self._branch]
            return {"origin": _origin(record, only_on=only_on or None)}, branch
        if gone.seems_elsewhere or (
            record.origin.get("elsewhere") and not self._reach.surely_has(record)
        ):
            return {"origin": _origin(record, elsewhere=True)}, (
                "it seems to be of another folder. Give each folder's report its own name, and "
                "resolve these by hand if they are fixed"
            )
        if others := [each for each in record.origin["scans"] if each not in gone.scopes]:
            return {"origin": _origin(record, scans=others)}, "another report still has them"
        return {"origin": _origin(record, scans=[], only_on=None, elsewhere=None)}, None


def _origin(record: Record, **changes: Any) -> Values:
    return {name: value for name, value in (record.origin | changes).items() if value is not None}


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
