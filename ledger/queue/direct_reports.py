"""How a finding enters the log: as a new record, or as one more sighting of a known one."""

import re

from ledger.model.events import Actor
from ledger.model.kinds import CLOSED, severity_rank
from ledger.model.records import Link, Record, SourceRef
from ledger.model.redaction import storable
from ledger.model.sources import ImportReport, Scan
from ledger.queue.reach import Worktree
from ledger.queue.scans import ScanIntake
from ledger.queue.sightings import Values, sighted, sighting_verb
from ledger.store.backlog import Backlog
from ledger.store.deliveries import wording_key
from ledger.store.reader import Reader
from ledger.store.transaction import Transaction

_PLACE = re.compile(r"(?:\./)*((?:[A-Za-z]:)?[^\s:]+?)(?::(\d{1,9})(?:[:-]\d+)?)?")
# These are about one report of a fault, or are weighed on their own. Any other field names it.
_NOT_NAMING = {"reporter", "sightings", "line", "column", "location", "evidence"}


def report(
    transaction: Transaction,
    attributes: Values,
    *,
    uid: str | None = None,
    event_id: str | None = None,
    actor: Actor | None = None,
) -> Record:
    """Appends exactly one event, so that `event_id` tells whether this has been done."""
    attributes = {**attributes, "fields": _located(attributes["fields"])}
    known = _known(transaction.reader, attributes)
    if known is None:
        return transaction.create(attributes, uid=uid, event_id=event_id, actor=actor)
    changes = _additions(known, attributes)
    if attributes["status"] == "open" and known.status in ("resolved", "candidate"):
        changes |= {"status": "open", "reason": "It was reported again."}
    verb = sighting_verb(known, changes)
    return transaction.change(known, changes, verb=verb, event_id=event_id, actor=actor)


def report_scan(
    transaction: Transaction, scan: Scan, source: SourceRef, worktree: Worktree
) -> ImportReport:
    """Drafts with one `key` are look-alikes, told apart only by where they are in their file."""
    return ScanIntake(transaction, scan, source, worktree).run()


def _located(fields: Values) -> Values:
    """With `path` and `line`, where they were given together as `api/export.py:12`."""
    place = _PLACE.fullmatch(str(fields.get("path") or fields.get("location") or "").strip())
    if place is None or not ("path" in fields or place[2] or re.search(r"\.\w+$", place[1])):
        return fields
    line = {"line": int(place[2])} if place[2] else {}
    return {**line, **fields, "path": place[1].replace("\\", "/")}


def _known(reader: Reader, attributes: Values) -> Record | None:
    # An id of its own, or an ending, says that this is not a known finding seen again.
    if attributes["id"] or attributes["status"] in CLOSED:
        return None
    fields, text = storable(attributes["fields"]), storable(attributes["text"])
    key = wording_key(storable(attributes["title"]), fields.get("path"))
    namesakes = Backlog(reader).with_fingerprints([key]).get(key, [])
    task = attributes.get("parent_uid") or attributes["parent"]
    same = [each for each in namesakes if _is_same(each, fields, text, task)]
    return min(same, key=lambda each: each.fields.get("line") != fields.get("line"), default=None)


def _is_same(record: Record, fields: Values, text: str, task: str | None) -> bool:
    """In doubt it is another finding: a double costs a minute, and a merger hides a fault."""

    def differs(name: str) -> bool:
        return name in fields and name in record.fields and fields[name] != record.fields[name]

    if any(map(differs, fields.keys() - _NOT_NAMING)):
        return False
    if "path" in fields and "line" in fields and fields["line"] == record.fields.get("line"):
        return True
    evidence = str(fields.get("evidence", ""))
    if text and record.text and not _says(record.text, text):
        return False
    if differs("line"):
        return bool(evidence) and _says(str(record.fields.get("evidence", "")), evidence)
    if differs("evidence") and not _says(str(record.fields["evidence"]), evidence):
        return False
    if "path" in fields or "location" in fields:
        return "line" in fields or "line" in record.fields or not differs("location")
    # A bare title under another task, such as "Missing auth check", is about that task's code.
    tasks = {record.parent, record.parent_uid, *(each.uid or each.id for each in record.links)}
    is_other_task = task and (record.parent or record.parent_uid) and task not in tasks
    return not is_other_task or bool(text and record.text)


def _says(whole: str, part: str) -> bool:
    """By whole paragraphs: "user 12" does not say "user 1"."""
    return not part.strip() or f"\n\n{part.strip()}\n\n" in f"\n\n{whole.strip()}\n\n"


def _joined(known: str, new: str) -> str:
    return known if _says(known, new) else f"{known}\n\n{new.strip()}".strip()


def _additions(known: Record, attributes: Values) -> Values:
    """All that the new report says, and nothing less than the record said."""
    fields = storable(attributes["fields"])
    kept = {name: value for name, value in known.fields.items() if name == "reporter"}
    if "evidence" in fields and "evidence" in known.fields:
        kept["evidence"] = _joined(str(known.fields["evidence"]), str(fields["evidence"]))
    links = [*known.links, *attributes["links"]]
    changes = {
        "fields": sighted(known, fields | kept),
        "severity": min(known.severity, attributes["severity"], key=severity_rank),
        "tags": list(dict.fromkeys([*known.tags, *attributes["tags"]])),
        "text": _joined(known.text, storable(attributes["text"])),
    }
    parent, parent_uid = attributes["parent"], attributes.get("parent_uid")
    if not (known.parent or known.parent_uid):
        changes |= {"parent": parent, "parent_uid": parent_uid}
    elif (task := parent_uid or parent) and task not in (known.parent, known.parent_uid):
        links.append(Link("related", task, parent_uid))
    return changes | {
        "links": list({(each.type, each.uid or each.id): each for each in links}.values())
    }
