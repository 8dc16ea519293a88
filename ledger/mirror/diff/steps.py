"""Turns matched statements into the steps that make the ledger agree with them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ledger.mirror.diff.authority import Adoption, Authority
from ledger.mirror.diff.cases import own_status
from ledger.mirror.diff.sightings import Mention, first_sightings, later_sightings
from ledger.mirror.diff.statements import TICKED, Keys, Statement, key_of
from ledger.model import times
from ledger.model.catalogue import Verb
from ledger.model.kinds import WITHDRAWN
from ledger.model.records import Record, SourceRef
from ledger.store import lookup
from ledger.store.known_findings import located
from ledger.store.reader import Reader

Values = dict[str, Any]

HAND_OFF = "hand-off"
STALE_AFTER_DAYS = 31
_CONTENTS_REMEMBERED = 4
_OF_THE_STATUS = ("status", "raw_status", "reason", "status_at", "links")


@dataclass(slots=True)
class Step:
    uid: str
    values: Values
    record: Record | None = None
    """None for a new one."""
    verb: Verb | None = None
    at: str | None = None
    line: int | None = None
    data: Values | None = None


@dataclass(slots=True)
class Diff:
    steps: list[Step] = field(default_factory=list)
    unchanged: int = 0
    lines: dict[str, int] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.steps)


@dataclass(slots=True)
class Differ:
    """For one file. `path` is None for standard input, which nothing mirrors."""

    keys: Keys
    path: str | None
    source_uid: str
    authority: Authority
    written_at: Callable[[Statement], str]
    resolves: Callable[[str], bool]
    is_first_reading: bool
    is_huge: bool = False
    unfinished: Statement | None = None
    """What stands on a last line that has no end yet."""

    def plan(self, statements: list[Statement]) -> Diff:
        plan = Diff()
        named = {each.draft.key: each for each in reversed(statements) if each.draft.key}
        listed: dict[str, list[str]] = {}
        for each in statements:
            if each.draft.parent_key and "thread" in each.draft.fields and not each.draft.mirrored:
                listed.setdefault(each.draft.parent_key, []).append(each.uid)
        mentions = [each for each in statements if not each.draft.mirrored]
        last_mentions = {each.uid: each for each in sorted(mentions, key=_weight)}
        unticked = {each.uid for each in mentions if not each.is_ticked}
        written: dict[str, list[Mention]] = {}
        for each in mentions:
            if each.is_reported and each.draft.kind == "finding":
                entry = named.get(each.draft.parent_key or "")
                written.setdefault(each.uid, []).append(Mention(each, entry))
        handled: set[str] = set()
        for statement in statements:
            if statement.uid in handled:
                continue
            handled.add(statement.uid)
            parent = named.get(statement.draft.parent_key or "")
            if _is_part_of_erased(statement, parent):
                continue
            parent_uid = self._parent_uid(statement, parent)
            if statement.draft.mirrored:
                step = self._mirrored(statement, parent_uid, listed.get(statement.draft.key or ""))
            else:
                step = self._reported(statement, last_mentions[statement.uid], parent_uid, unticked)
                if statement.uid in written:
                    step = _with_sightings(step, written[statement.uid], self.path, self.source_uid)
            if step:
                plan.steps.append(step)
            elif record := statement.record:
                plan.unchanged += 1
                line = statement.draft.line
                if line and record.source and record.source.line != line and not self.is_huge:
                    plan.lines[record.uid] = line
        return plan

    def _parent_uid(self, statement: Statement, parent: Statement | None) -> str | None:
        """A note under a task's heading belongs to that task, if there is such a task."""
        if parent is None or parent is statement:
            return None
        named = statement.draft.parent
        is_elsewhere = named and parent.draft.id is None and self.resolves(named)
        return None if is_elsewhere else parent.uid

    def _mirrored(
        self, statement: Statement, parent_uid: str | None, listed: list[str] | None
    ) -> Step | None:
        record = statement.record
        if record is None:
            ruling = self.authority.on_new(statement)
        elif (
            record.erased
            or statement.is_borrowed
            or self._agrees(record, statement, parent_uid, listed)
        ):
            return None
        else:
            ruling = self.authority.on_change(record, statement)
        if ruling is None:
            return None
        values = statement.attributes
        if ruling.status_only:
            values = {name: values[name] for name in _OF_THE_STATUS}
            if ruling.status:
                values = {
                    "status": ruling.status,
                    "raw_status": None,
                    "reason": None,
                    "status_at": None,
                }
        else:
            values = values | self._whereabouts(statement, parent_uid)
        origin = self._origin(statement, ruling) | {"lists": listed}
        if record and record.origin.get("content") != statement.content:
            earlier = [*record.origin.get("was", ()), record.origin.get("content")]
            origin["was"] = [each for each in earlier if each != statement.content][
                -_CONTENTS_REMEMBERED:
            ]
        values |= {
            "mirrored": self.path is not None,
            "missing_from_source": False,
            "unmerged_on": ruling.unmerged_on,
            "origin": merged_origin(record, origin),
        }
        if record is None:
            return self._new(statement, values)
        is_same = (record.origin, record.unmerged_on) == (values["origin"], ruling.unmerged_on)
        if is_same and self._is_in_place(record, parent_uid):
            return None
        return _revision(record, statement, values)

    def _agrees(
        self, record: Record, statement: Statement, parent_uid: str | None, listed: list[str] | None
    ) -> bool:
        return (
            record.origin.get("content") == statement.content
            and record.origin.get("lists") == listed
            and key_of(record) == statement.key
            and record.unmerged_on is None
            and self._is_in_place(record, parent_uid)
        )

    def _is_in_place(self, record: Record, parent_uid: str | None) -> bool:
        return (
            record.source_uid == self.source_uid
            and (record.parent_uid == parent_uid or self.is_huge)
            and not record.missing_from_source
            and record.mirrored == (self.path is not None)
        )

    def _reported(
        self, statement: Statement, latest: Statement, parent_uid: str | None, unticked: set[str]
    ) -> Step | None:
        """Made once. After that the file can only tick it off, or show that it is still wanted."""
        record = statement.record
        if record is None:
            if statement.uid not in unticked or self.authority.on_new(statement) is None:
                return None
            return self._first_report(statement, latest, parent_uid)
        if record.erased or statement.is_borrowed:
            return None
        values: Values = {}
        if latest.is_ticked and record.status in ("open", "candidate"):
            if not record.origin.get("ticked"):
                values = {"status": "done", "reason": f"Ticked off in {self.path or 'its note'}."}
                values["origin"] = merged_origin(record, {"ticked": True})
        elif record.origin.get("stale") == record.version and not self._is_old_followup(latest):
            values = {"status": "open", "reason": None} if latest.status == "open" else {}
        if key_of(record) != statement.key and record.uid != "r" + statement.key:
            values |= {name: statement.attributes[name] for name in ("title", "text")}
            if "path" in statement.draft.fields and "path" not in record.fields:
                values["fields"] = record.fields | {"path": statement.draft.fields["path"]}
            marks = {"key": statement.key, "unfinished": statement is self.unfinished}
            values["origin"] = _without_blanks(values.get("origin", record.origin) | marks)
        if statement.has_moved:
            values |= {"source": self._source(statement), "source_uid": self.source_uid}
        return Step(record.uid, values, record, line=statement.draft.line) if values else None

    def _first_report(
        self, statement: Statement, latest: Statement, parent_uid: str | None
    ) -> Step:
        values = statement.attributes | self._whereabouts(statement, parent_uid)
        values["status"] = latest.status
        origin: Values = {"unfinished": statement is self.unfinished}
        if not statement.is_reported:
            origin |= self._origin(statement, Adoption(None, {}))
        if latest.is_ticked:
            values["status"], origin["ticked"] = "done", True
            values["tags"] = [tag for tag in values["tags"] if tag != TICKED]
        elif self.is_first_reading and self._is_old_followup(latest):
            values["status"], origin["stale"] = "candidate", 1
            values["reason"] = "It was over a month old when it was first read."
        return self._new(statement, values | {"origin": _without_blanks(origin)})

    def _is_old_followup(self, statement: Statement) -> bool:
        if (statement.attributes["kind"], statement.status) != ("followup", "open"):
            return False
        at = statement.attributes["created_at"] or self.written_at(statement)
        return times.days_between(at, times.now()) > STALE_AFTER_DAYS

    def _new(self, statement: Statement, values: Values) -> Step:
        values["created_at"] = values["created_at"] or self.written_at(statement)
        stated = statement.draft.updated_at
        data = {"updated_at": min(times.timestamp(stated), times.now())} if stated else None
        return Step(statement.uid, values, line=statement.draft.line, data=data)

    def _whereabouts(self, statement: Statement, parent_uid: str | None) -> Values:
        return {
            "source": self._source(statement),
            "source_uid": self.source_uid,
            "parent_uid": parent_uid,
        }

    def _source(self, statement: Statement) -> SourceRef | None:
        return SourceRef(self.path, statement.draft.line) if self.path else None

    def _origin(self, statement: Statement, ruling: Adoption) -> Values:
        return ruling.origin | {
            "content": None if ruling.status else statement.content,
            "key": None if statement.uid == "r" + statement.key else statement.key,
            "like": None if self.is_huge else statement.likenesses(self.keys),
        }


def _is_part_of_erased(statement: Statement, parent: Statement | None) -> bool:
    """A new follow-up is a copy of words from its note, so none is taken from an erased one."""
    is_new = statement.record is None and not statement.draft.mirrored
    return is_new and bool(parent and parent.record and parent.record.erased)


def _with_sightings(
    step: Step | None, mentions: list[Mention], path: str | None, source_uid: str
) -> Step | None:
    record = mentions[0].statement.record
    if record is None:
        if step:
            step.values["fields"] = located(step.values["fields"])
            step.values = first_sightings(mentions, step.values)
        return step
    if record.erased:
        return step
    origin = (step.values if step else {}).get("origin", record.origin)
    is_its_file = record.source_uid == source_uid
    changes = later_sightings(
        mentions, record, origin, is_piped=path is None, is_its_file=is_its_file
    )
    if not changes:
        return step
    step = step or Step(record.uid, {}, record, line=mentions[0].statement.draft.line)
    step.values |= changes
    step.verb = Verb.REOPENED if record.is_closed and "status" in changes else Verb.SIGHTED
    return step


def _weight(mention: Statement) -> tuple[bool, str]:
    return mention.is_ticked, mention.attributes["created_at"] or ""


def vanishing(record: Record, authority: Authority) -> Step | None:
    """It keeps its last status: a tracker that drops old rows has not closed or reopened them."""
    if not record.mirrored or record.erased or record.missing_from_source:
        return None
    if not (ruling := authority.on_vanished(record)):
        return None
    values: Values = {
        "missing_from_source": True,
        "unmerged_on": ruling.unmerged_on,
        "origin": merged_origin(record, ruling.origin),
    }
    return Step(record.uid, values, record, Verb.VANISHED)


def revival_in(step: Step, reader: Reader, *, is_piped: bool) -> str | None:
    """Why an import must not take it. Only its own file can bring a dead decision back."""
    name, status = step.values.get("id"), step.values.get("status")
    is_decision = (step.record.kind if step.record else step.values.get("kind")) == "decision"
    if (
        not (is_decision and name and status)
        or status in WITHDRAWN
        or (step.record and not is_piped)
    ):
        return None
    for dead in [step.record] if step.record else lookup.resolve(reader, name):
        is_it = dead.kind == "decision" and dead.scope == step.values.get("scope")
        is_a_copy = dead.source is None and dead.title == step.values.get("title")
        # One that only a successor has ended stays ended, whatever it says of itself.
        stays_dead = dead is step.record and dead.stated_status is not None
        if is_it and dead.is_withdrawn and (is_piped or is_a_copy) and not stays_dead:
            return f"{dead.id} is {dead.status}, and cannot be revived. Record a new decision."
    return None


def relabelling(record: Record, old: str, new: str, clone: str) -> Step | None:
    is_its = record.unmerged_on == old and record.origin.get("by", clone) == clone
    return (
        Step(record.uid, {"unmerged_on": new}, record, Verb.MOVED)
        if is_its and not record.erased
        else None
    )


def releasing(record: Record, *, keep: bool) -> Step | None:
    """Its source is forgotten. A finding is never silenced that way."""
    values: Values = {"mirrored": False, "unmerged_on": None} if record.mirrored else {}
    if not (keep or record.kind == "finding" or record.is_muted()):
        values["muted"] = [*record.muted, "*"]
        values["origin"] = merged_origin(record, {"forgotten": True})
    return Step(record.uid, values, record, Verb.RELEASED) if values and not record.erased else None


def disowning(record: Record) -> Step | None:
    """An earlier reader took its file for a record, and it is only instructions or a template."""
    step = releasing(record, keep=False)
    if step and record.mirrored:
        step.values["missing_from_source"] = True
    return step


def unforgetting(record: Record) -> Step | None:
    if record.erased or not record.origin.get("forgotten"):
        return None
    muted = [code for code in record.muted if code != "*"]
    values = {"muted": muted, "origin": merged_origin(record, {"forgotten": None})}
    return Step(record.uid, values, record, Verb.UNMUTED)


def merged_origin(record: Record | None, changes: Values) -> Values:
    return _without_blanks(record.origin | changes if record else changes)


def _without_blanks(values: Values) -> Values:
    return {name: value for name, value in values.items() if value}


def _revision(record: Record, statement: Statement, values: Values) -> Step:
    # What the file does not state stays as the ledger first had it.
    for name in ("kind", *(name for name in ("id", "created_at") if not values.get(name))):
        values.pop(name, None)
    transitions = values["status"] != own_status(record)
    if not values["status_at"]:
        del values["status_at"]
    stated = (transitions and values.get("status_at")) or statement.draft.updated_at
    at = times.timestamp(stated) if stated else None
    verb = None
    if record.origin.get("content") == statement.content and not transitions:
        has_merged = record.unmerged_on and not values["unmerged_on"]
        verb = (
            Verb.REAPPEARED
            if record.missing_from_source
            else Verb.MERGED
            if has_merged
            else Verb.MOVED
        )
    is_believable = at is not None and verb is None and record.updated_at <= at <= times.now()
    return Step(
        record.uid, values, record, verb, at if is_believable else None, statement.draft.line
    )
