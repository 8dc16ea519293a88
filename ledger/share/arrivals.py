"""Appends received changes in one transaction, each once, or says what each must wait for."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from ledger.model.catalogue import Verb
from ledger.model.evolve import evolve, plain, split
from ledger.model.ids import is_uid
from ledger.model.kinds import CLOSED, severity_rank
from ledger.model.records import Link, Record
from ledger.model.sources import ImportReport
from ledger.share.bookmark import ERASURE, MERGE, RECORD, TRUST
from ledger.share.change import (
    CHANGEABLE,
    OF_FILE_RECORDS,
    SHARED,
    STATUS,
    Change,
    Values,
    derived_id,
)
from ledger.share.folder import SharedFolder
from ledger.share.handles import Handles, id_in, is_from_file
from ledger.share.merge import OVERRULED, Merged
from ledger.share.short_ids import ShortIds, is_plain, tagged_id, writer_of
from ledger.store import Store
from ledger.store.keys import reference_key
from ledger.store.known_findings import known_finding, says
from ledger.store.transaction import Transaction
from ledger.upkeep import erasure

_REFERENCES = ("links", "parent", "parent_uid")


class Arrivals:
    def __init__(
        self,
        transaction: Transaction,
        store: Store,
        folder: SharedFolder,
        handles: Handles,
        changes: Sequence[Change],
        erasures: Collection[str],
    ) -> None:
        """`erasures` are the records that some file in the folder erases."""
        self._transaction = transaction
        self._store = store
        self._folder = folder
        self._handles = handles
        self._erasures = erasures
        # Taken once: asking the transaction again would write out each event on its own.
        self._reader = reader = transaction.reader
        uids = (handles.uid_of(each.record) for each in changes)
        self._records = reader.stored(filter(None, uids))
        self._merged: dict[str, Merged] = {}
        for uid in self._records:
            self._merged[uid] = Merged()
            list(self._merged[uid].replay(reader.log.of_record(uid)))
        self._ids = ShortIds(reader, changes)
        self._changed: set[str] = set()
        self.report = ImportReport()
        self.erased: list[Record] = []
        self._created: set[str] = set()
        self.has_met_plain_ids = False
        """Another ledger gives out ids without a tag, or one that is in use here."""

    def take(self, change: Change, branch: str | None) -> str | None:
        """Returns what it waits for, if it does. `branch` is the unmerged one that it is on."""
        uid = self._handles.uid_of(change.record)
        record = self._records.get(uid or "")
        if record is None and not change.is_first:
            return RECORD
        if record and record.kind != change.kind:
            return RECORD
        if record and change.is_erasure:
            return self._erase(record, change, branch)
        is_known = record is not None and change.id in self._merged[record.uid].ids
        if change.is_blank and not (is_known or (record and record.erased)):
            if change.record not in self._erasures:
                return ERASURE
            if record and record.title:
                return MERGE if self._folder.is_trusted else TRUST
        values, is_whole = self._localised(change.values)
        if record and is_known:
            self._note_merge(record, change, branch)
        elif _needs_trust(change.kind, record, values) and not self._folder.is_trusted:
            return TRUST
        elif record:
            self._change(record, replace(change, values=values), branch)
        else:
            self._create(replace(change, values=values), branch)
        if is_whole and is_known and uid:
            self._pin_references(self._records[uid], change, values)
        return None if is_whole else RECORD

    def _create(self, change: Change, branch: str | None) -> None:
        uid = change.record
        self._merged[uid] = Merged()
        self._merged[uid].note_received(change, branch)
        record_id, aliases = self._free_names(change)
        twin = self._open_twin(change)
        values = change.values | {
            "kind": change.kind,
            "id": record_id,
            "aliases": aliases,
            "links": [Link(**each) for each in change.values.get("links", ())],
            "unmerged_on": branch,
            "origin": {SHARED: change.machine or change.writer},
        }
        self._records[uid] = self._transaction.create(
            values,
            uid=uid,
            verb=Verb(change.type.partition(".")[2]),
            event_id=_event_id(change, uid),
            data={SHARED: _provenance(change, branch)},
            actor=change.actor,
        )
        self._changed.add(uid)
        self._created.add(uid)
        self.report.added += 1
        if twin:
            self.report.warnings.append(
                f"{record_id} from {change.machine} seems to repeat "
                f"{self._records.get(twin.uid, twin).id}: dismiss one of the two if it does."
            )

    def _open_twin(self, change: Change) -> Record | None:
        """The finding that this one would have been a sighting of, had it been reported here."""
        if change.kind != "finding" or change.is_blank:
            return None
        report = {"fields": {}, "text": "", "parent": None, **change.values, "id": None}
        twin = known_finding(self._reader, report)
        is_news = twin and not twin.is_closed and twin.uid not in self._created
        return twin if is_news else None

    def _change(self, record: Record, change: Change, branch: str | None) -> None:
        allowed: Collection[str] = OF_FILE_RECORDS if is_from_file(record) else CHANGEABLE
        if record.mirrored and not record.missing_from_source:
            allowed = ("muted",)  # The rest belongs to its file.
        change.values = {name: value for name, value in change.values.items() if name in allowed}
        won = self._merged[record.uid].note_received(change, branch)
        if record.kind == "finding" and "severity" in change.values:
            won["severity"] = min(change.values["severity"], record.severity, key=severity_rank)
        lost = {k: value for k, value in change.values.items() if k not in won or won[k] != value}
        lost |= {name: change.values[name] for name in STATUS if not lost.keys().isdisjoint(STATUS)}
        event_type = change.type if len(lost) < len(change.values) else None
        if record.erased:
            # Snapshots blank all of a record's events but its erasures, so one must come last.
            event_type = Verb.ERASED.of(record.kind)
        extra: Values = {}
        if "status" in won:
            is_own = "status" not in lost
            extra["from"] = (is_own and change.previous_status) or record.status
            if record.stated_status is not None:
                won["stated_status"] = won.pop("status")
                del won["status_at"]
        if won and branch and not (record.mirrored or record.erased):
            won["unmerged_on"] = branch
        if (
            change.name
            and not (record.mirrored or record.erased)
            and self._ids.claim(change.name, record.uid)
        ):
            won["aliases"] = [*record.aliases, change.name]
        (data, body), (lost_data, lost_body) = _split(won), _split(lost)
        shared = _provenance(change, branch) | ({OVERRULED: lost_data} if lost_data else {})
        body |= {OVERRULED: lost_body} if lost_body else {}
        event = self._transaction.append(
            record.uid,
            record.version + 1,
            event_type or Verb.OVERRULED.of(record.kind),
            {**extra, **data, SHARED: shared},
            {} if record.erased else body,
            at=change.at,
            event_id=_event_id(change, record.uid),
            actor=change.actor,
        )
        self._records[record.uid] = evolve(record, event)
        self._count_as_changed(record)

    def _erase(self, record: Record, change: Change, branch: str | None) -> str | None:
        if record.erased:
            return None
        # One that arrived without its text has nothing to lose.
        if record.title and not self._folder.is_trusted:
            return TRUST
        if record.title and branch:
            return MERGE  # It cannot be undone, and a branch may be anyone's.
        transaction = self._transaction
        # An erased record takes no more bookkeeping, so that is brought up to date first.
        transaction.settle()
        record = transaction.reader.stored([record.uid])[record.uid]
        if record.unmerged_on and not record.mirrored:
            record = transaction.change(record, {"unmerged_on": None}, verb=Verb.MERGED)
        own, transaction.actor = transaction.actor, change.actor
        if record.title:
            erasure.note_begun(self._store, record)
            self.erased.append(record)
        erasure.delete_text(transaction, record)
        transaction.actor = own
        self._records |= transaction.reader.stored(self._records)
        self._count_as_changed(record)
        return None

    def _note_merge(self, record: Record, change: Change, branch: str | None) -> None:
        is_last = self._merged[record.uid].last_unmerged == change.order
        if is_last and record.unmerged_on and not (branch or record.mirrored or record.erased):
            self._revise(record, {"unmerged_on": None}, Verb.MERGED)
            self._count_as_changed(record)

    def _pin_references(self, record: Record, change: Change, values: Values) -> None:
        """A file that it refers to has been read since the change first came."""
        merged = self._merged[record.uid]
        pinned = {
            name: [Link(**each) for each in value] if name == "links" else value
            for name, value in values.items()
            if name in _REFERENCES and value != plain(name, getattr(record, name))
            if merged.is_latest(name, change)
        }
        if pinned and not record.erased:
            self._revise(record, pinned, Verb.LINKED)

    def _revise(self, record: Record, values: Values, verb: Verb) -> None:
        """This machine's own bookkeeping, under a verb that is never published."""
        self._records[record.uid] = self._transaction.change(record, values, verb=verb)

    def _count_as_changed(self, record: Record) -> None:
        self.report.changed += record.uid not in self._changed
        self._changed.add(record.uid)

    def _localised(self, values: Values) -> tuple[Values, bool]:
        """With this ledger's uids in place of handles, and whether each was found."""
        values, is_whole = dict(values), True
        if parent := values.get("parent_uid"):
            values["parent_uid"] = self._handles.uid_of(parent)
            if not is_uid(parent):
                is_whole = values["parent_uid"] is not None
                values["parent"] = None if is_whole else id_in(parent)
        if "links" in values:
            links = []
            for link in values["links"]:
                uid = self._handles.uid_of(link["record"]) if "record" in link else None
                is_whole &= bool(uid) or "record" not in link
                if name := uid or (id_in(link["record"]) if "record" in link else link["id"]):
                    links.append({"type": link["type"], "id": name, "uid": uid})
            values["links"] = links
        return values, is_whole

    def _free_names(self, change: Change) -> tuple[str, list[str]]:
        """Its id and aliases. Two records that want one id each go by their writer's tag."""
        uid, wanted = change.record, change.values.get("id")
        aliases = [each for each in change.values.get("aliases", ()) if self._ids.claim(each, uid)]
        if wanted is None:
            return uid, aliases
        self.has_met_plain_ids |= is_plain(wanted)
        if self._ids.claim(wanted, uid):
            return wanted, aliases
        self.has_met_plain_ids = True
        holder = self._tag_holder(wanted)
        tagged = tagged_id(wanted, change.writer)
        given = tagged if self._ids.claim(tagged, uid) else uid
        if holder.uid in self._created:
            # Nobody here has been shown either, so nothing says which of them the id means.
            aliases.append(wanted)
            meaning = f"{wanted} is ambiguous here: one is {holder.id}"
        elif holder.id == wanted:
            meaning = f"{wanted} is another record here"
        else:
            meaning = f"{wanted} here still means {holder.id}"
        self.report.warnings.append(f"{meaning}, and the one from {change.machine} is {given}.")
        return given, aliases

    def _tag_holder(self, record_id: str) -> Record:
        """From now on it is shown by the id that means it everywhere. The old one still works."""
        uid = self._ids.holder_of(record_id) or ""
        reader = self._transaction.reader
        holder = self._records.get(uid) or reader.stored([uid])[uid]
        is_its_id = reference_key(holder.id) == reference_key(record_id)
        if holder.erased or is_from_file(holder) or not is_its_id:
            return holder
        tagged = tagged_id(holder.id, writer_of(reader, self._folder, uid))
        if reader.with_keys([reference_key(tagged)]) or not self._ids.claim(tagged, uid):
            return holder
        self._revise(holder, {"id": tagged, "aliases": [*holder.aliases, holder.id]}, Verb.LINKED)
        return self._records[uid]


def _needs_trust(kind: str, record: Record | None, values: Values) -> bool:
    """Whether it would put something out of sight."""
    if not set(values.get("muted", ())) <= set(record.muted if record else ()):
        return True
    if record is None:
        # A later report of the same fault would count as a sighting of it, and stay closed.
        return kind == "finding" and values["status"] in CLOSED and "title" in values
    text = values.get("text", record.text)
    if (record.text and not text.strip()) or values.get("title", record.title) != record.title:
        return True
    if kind != "finding":
        return False
    # A plan is told of a finding by its path.
    path = record.fields.get("path")
    is_moved = bool(path) and values.get("fields", record.fields).get("path") != path
    return is_moved or not says(text, record.text) or values.get("status", "open") != "open"


def _split(values: Values) -> tuple[Values, Values]:
    links = {"links": [Link(**each) for each in values["links"]]} if "links" in values else {}
    return split(values | links)


def _event_id(change: Change, uid: str) -> str:
    """Its own might be that of another record's event. The first part is its time."""
    return change.id[:12] + derived_id(change.id, uid)[12:]


def _provenance(change: Change, branch: str | None) -> Values:
    known = {"id": change.id, "stamp": change.stamp, "writer": change.writer}
    optional = {"machine": change.machine, "closes": change.closes, "branch": branch}
    optional["record"] = None if is_uid(change.record) else change.record
    return known | {name: value for name, value in optional.items() if value}
