"""How a finding enters the log: as a new record, or as one more sighting of a known one."""

import re

from ledger.model.events import Actor
from ledger.model.kinds import CLOSED, severity_rank
from ledger.model.records import Link, Record, SourceRef
from ledger.model.redaction import storable
from ledger.model.sources import ImportReport, Scan
from ledger.queue.scans import ScanIntake
from ledger.queue.sightings import Values, sighted, sighting_verb, with_fingerprints
from ledger.store.deliveries import wording_key
from ledger.store.reader import Reader
from ledger.store.transaction import Transaction

_PLACE = re.compile(r"(?:\./)*((?:[A-Za-z]:)?[^\s:]+?)(?::(\d{1,9})(?:[:-]\d+)?)?")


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


def report_scan(transaction: Transaction, scan: Scan, source: SourceRef) -> ImportReport:
    """Drafts with one `key` are look-alikes, told apart only by where they are in their file."""
    return ScanIntake(transaction, scan, source).run()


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
    namesakes = with_fingerprints(reader, [key]).get(key, [])
    same = [each for each in namesakes if _is_same(each, fields, text)]
    return min(same, key=lambda each: each.fields.get("line") != fields.get("line"), default=None)


def _is_same(record: Record, fields: Values, text: str) -> bool:
    """In doubt it is another finding: a double costs a minute, and a merger hides a fault."""

    def differs(name: str) -> bool:
        return name in fields and name in record.fields and fields[name] != record.fields[name]

    if differs("rule"):
        return False
    if "path" not in fields:
        texts_differ = text and record.text and text.strip() not in record.text
        return not (texts_differ or differs("location") or differs("evidence"))
    if differs("line"):
        return "evidence" in fields and fields["evidence"] == record.fields.get("evidence")
    return "line" in fields or not (differs("location") or differs("evidence"))


def _additions(known: Record, attributes: Values) -> Values:
    """All that the new report says, and nothing less than the record said."""
    text = storable(attributes["text"]).strip()
    first_reporter = {name: value for name, value in known.fields.items() if name == "reporter"}
    links = [*known.links, *attributes["links"]]
    changes = {
        "fields": sighted(known, attributes["fields"] | first_reporter),
        "severity": min(known.severity, attributes["severity"], key=severity_rank),
        "tags": list(dict.fromkeys([*known.tags, *attributes["tags"]])),
        "text": known.text if text in known.text else f"{known.text}\n\n{text}".strip(),
    }
    parent, parent_uid = attributes["parent"], attributes.get("parent_uid")
    if not (known.parent or known.parent_uid):
        changes |= {"parent": parent, "parent_uid": parent_uid}
    elif (task := parent_uid or parent) and task not in (known.parent, known.parent_uid):
        links.append(Link("related", task, parent_uid))
    return changes | {
        "links": list({(each.type, each.uid or each.id): each for each in links}.values())
    }
