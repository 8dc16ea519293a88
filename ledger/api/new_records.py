"""add: a new record, through the gate if it is a plan or an accepted decision."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ledger.api import intake
from ledger.api.decision_points import decide_on, plan_uid, reasons_against
from ledger.api.parts import Parts
from ledger.api.refresh import catch_up, drain_inbox, settle_in
from ledger.api.results import Written
from ledger.errors import (
    FormatTooNew,
    InvalidInput,
    LedgerError,
    StoreDamaged,
    StoreError,
    StoreUnavailable,
    UnknownRecord,
)
from ledger.gate import no_reason
from ledger.gate.memory import Names, names
from ledger.location import other_worktrees
from ledger.model import times
from ledger.model.catalogue import Verb
from ledger.model.drafts import Draft
from ledger.model.events import Actor
from ledger.model.framing import without_ledger_output
from ledger.model.ids import new_uid
from ledger.model.records import Link, Record
from ledger.model.redaction import redact, redaction_notice, redactions, storable
from ledger.model.verdicts import Verdict
from ledger.plugins import SOURCES
from ledger.store.inbox import InboxEntry
from ledger.store.limits import check_sizes
from ledger.store.reader import Reader

# After this a record is safer in the inbox than in a process that someone may kill.
_LOCK_SECONDS = 10.0
_KEYED = "key#"
# What the gate may still hold.
_UNDECIDED = ("accepted", "presented")


def add(
    parts: Parts,
    kind: str,
    title: str = "",
    *,
    id: str | None = None,
    text: str = "",
    status: str | None = None,
    parent: str | None = None,
    tags: Names = (),
    severity: str | None = None,
    at: times.Time | None = None,
    retires: Names = (),
    fields: Mapping[str, Any] | None = None,
    links: Iterable[Link] = (),
    reason: str | None = None,
    personal: bool = False,
    key: str | None = None,
    actor: Actor | None = None,
) -> Written:
    check_sizes(title, text, fields, tags, reason)
    draft = Draft(
        kind,
        without_ledger_output(title or ""),
        without_ledger_output(text or ""),
        id,
        status=status,
        reason=reason,
        parent=parent,
        links=list(links),
        retires=list(names(retires)),
        tags=list(names(tags)),
        severity=severity,
        fields=dict(fields or {}),
        created_at=at or times.now(),
        mirrored=False,
    )
    attributes = draft.attributes()
    if id and redact(id) != id:
        raise InvalidInput("That id looks like a secret, so it cannot be stored.")
    if status is not None:
        attributes["status_at"] = attributes["created_at"]
    if personal and attributes["kind"] == "lesson" and parts.location != parts.personal.location:
        attributes["fields"] = _home_of_lesson(parts, attributes["tags"]) | attributes["fields"]
    if attributes["kind"] == "finding":
        attributes |= _in_project(parts, attributes)
    uid = new_uid()
    event_id = _event_id(key) if key else f"e{uid[1:]}"
    ledger = parts.personal if personal else parts
    entry = InboxEntry(uid, event_id, attributes, ledger.acting(actor), is_dated=at is not None)
    written = _keep(ledger, entry, has_happened=at is not None)
    if attributes["kind"] == "journal" and not personal:
        written.reported = _keep_reported(parts, draft, entry, written.uid)
    return written


def _keep_reported(parts: Parts, note: Draft, entry: InboxEntry, uid: str) -> list[Record]:
    """Each has a key made from the note's, so that a retry finishes what a crash cut short."""
    found = parts.plugins.collect(SOURCES, "read_note", parts.warnings, note=note)
    kept: list[Record] = []
    for number, draft in enumerate(each for drafts in found for each in drafts):
        attributes = replace(draft, parent=uid, created_at=note.created_at).attributes()
        reported = InboxEntry(
            new_uid(), _event_id(f"{entry.key} {number}"), attributes, entry.actor, entry.is_dated
        )
        kept.append(_keep(parts, reported, has_happened=True))
    return kept


def _keep(parts: Parts, entry: InboxEntry, has_happened: bool) -> Written:
    attributes = entry.attributes
    try:
        if attributes["kind"] == "plan" or attributes["status"] == "accepted":
            return _add_through_gate(parts, entry, has_happened)
        return _add(parts, entry)
    except (StoreUnavailable, StoreDamaged, FormatTooNew) as error:
        if attributes["status"] in _UNDECIDED:
            raise  # From the inbox it would enter without passing the gate.
        if not (isinstance(error, StoreUnavailable) or attributes["kind"] == "finding"):
            raise
        return _queue(parts, entry, error)


def _queue(parts: Parts, entry: InboxEntry, cause: LedgerError) -> Written:
    # A store that cannot be written can often be read. If not, the checks wait for the drain.
    with suppress(StoreError):
        reader = parts.store.reader
        earlier = intake.entered(reader, entry)
        # Otherwise it is this very write, whose commit was stored though its answer was lost.
        is_retry = earlier and entry.key.startswith(_KEYED) and earlier.uid != entry.uid
        if earlier and is_retry and not intake.has_news(earlier, entry):
            return Written.of(earlier, stored="unchanged")
        refused = {} if earlier else intake.refusals(reader, entry.attributes)
        # A name that is unknown may be in a line that could not be synced.
        for error in refused.values():
            if not isinstance(error, UnknownRecord):
                raise error
    is_durable = parts.inbox.put(entry)
    said = cause.cause if isinstance(cause, StoreUnavailable) else cause
    parts.warnings.append(f"queued in the inbox, not yet recorded: {said}")
    if not is_durable:
        parts.warnings.append(
            "only a temporary folder could be written: run `ledger sync` before a restart"
        )
    record = _unstored(entry)
    if found := redactions(entry.attributes, record):
        parts.warnings.append(redaction_notice(found, record.id))
    return Written.of(record, stored="queued")


def _in_project(parts: Parts, attributes: dict[str, Any]) -> dict[str, Any]:
    """Agents give absolute paths, which differ from one worktree to the next."""
    fields, title, text = dict(attributes["fields"]), attributes["title"], attributes["text"]
    for name in ("path", "location"):
        at = fields.get(name, "").replace("\\", "/")
        if at.startswith("/") or at[1:3] == ":/":
            checkouts = (parts.location, *other_worktrees(parts.location))
            roots = (f"{each.root.as_posix()}/" for each in checkouts)
            if root := max(filter(at.startswith, roots), key=len, default=""):
                given, fields[name] = fields[name], at.removeprefix(root)
                title, text = (each.replace(given, fields[name]) for each in (title, text))
    return {"fields": fields, "title": title, "text": text}


def _home_of_lesson(parts: Parts, tags: list[str]) -> dict[str, Any]:
    """What another project needs to tell whether the lesson applies there."""
    from ledger.stack import stack_to_keep

    stack = stack_to_keep(parts.location.root, tags)
    return {"project": parts.location.main_root.name, **({"stack": stack} if stack else {})}


def _add(parts: Parts, entry: InboxEntry) -> Written:
    # A reference or an id may belong to a line that a tracker has only just gained.
    if intake.refers(entry):
        parts.warnings += catch_up(parts)
    else:
        parts.warnings += settle_in(parts)
        if not parts.inbox.was_just_empty:
            parts.warnings += drain_inbox(parts, is_synced=False)
    return _append(parts, entry)


def _append(parts: Parts, entry: InboxEntry, **event: Any) -> Written:

    patience = min(parts.store.lock_timeout, _LOCK_SECONDS)
    with parts.store.transaction(entry.actor, patience) as transaction:
        earlier = intake.enter_again(transaction, entry) if entry.key.startswith(_KEYED) else None
        if earlier is None:
            _check_references(transaction.reader, entry.attributes)
        record = earlier or intake.enter(transaction, entry, **event)
    if earlier and not transaction.appended:
        return Written.of(earlier, stored="unchanged")
    # Reading it back is needed only to name what it refers to, or for what followed from it.
    is_final = transaction.appended == 1 and not (record.links or record.parent_uid)
    return Written.of(record) if is_final else written_record(parts, record.uid)


def _add_through_gate(parts: Parts, entry: InboxEntry, has_happened: bool) -> Written:
    parts.warnings += catch_up(parts)
    reader, attributes = parts.store.reader, entry.attributes
    if earlier := reader.log.with_id(entry.key):
        return written_record(parts, earlier.record, stored="unchanged")
    _check_references(reader, attributes)
    written: list[Written] = []

    def record(verdict: Verdict) -> None:
        data = {"verdict": verdict.stored()}
        if attributes["kind"] == "plan":
            written.append(_append_plan(parts, entry, data))
        elif verdict.action == "hold":
            proposed = {**attributes, "status": "proposed", "status_at": None}
            held = entry._replace(attributes=proposed)
            written.append(_append(parts, held, verb=Verb.HELD, data=data))
        else:
            written.append(_append(parts, entry, verb=Verb.RATIFIED, data=data))

    undecided = attributes["status"] in _UNDECIDED and not has_happened
    may_hold = reasons_against(entry.actor) if undecided else no_reason
    verdict = decide_on(parts, _unstored(entry), entry.actor, may_hold, record)
    written[0].verdict = verdict
    return written[0]


def _append_plan(parts: Parts, entry: InboxEntry, data: dict[str, Any]) -> Written:
    """A plan that was checked and is now kept stays the one record."""
    attributes = entry.attributes
    checked = parts.store.reader.get(plan_uid(parts, attributes["text"]))
    if checked is None or checked.erased or not checked.is_gate_draft:
        return _append(parts, entry, verb=Verb(attributes["status"]), data=data)
    changes = {name: value for name, value in attributes.items() if value and name != "kind"}
    with parts.store.transaction(entry.actor) as transaction:
        transaction.change(
            checked,
            {**changes, "origin": {}},
            verb=Verb(attributes["status"]),
            event_id=entry.key,
            data=data,
        )
    return written_record(parts, checked.uid)


def written_record(parts: Parts, uid: str, **extra: Any) -> Written:

    return Written.of(parts.store.reader.get_many([uid])[uid], **extra)


def _event_id(key: str) -> str:
    """Hashed, because an event's id outlives erasure and a key can be text."""
    return f"{_KEYED}{hashlib.sha256(key.encode(errors='surrogatepass')).hexdigest()}"


def _check_references(reader: Reader, attributes: dict[str, Any]) -> None:
    for error in intake.refusals(reader, attributes).values():
        raise error


def _unstored(entry: InboxEntry) -> Record:
    attributes = {
        name: value if name == "links" else storable(value)
        for name, value in entry.attributes.items()
    }
    attributes["id"] = attributes["id"] or entry.uid
    return Record(entry.uid, updated_at=attributes["created_at"], actor=entry.actor, **attributes)
