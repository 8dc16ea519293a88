"""How a finding enters the log: as a new record, or as one more sighting of a known one."""

from ledger.model.kinds import severity_rank
from ledger.model.records import Link, Record, SourceRef
from ledger.model.redaction import storable
from ledger.model.sources import ImportReport, Scan
from ledger.queue.reach import Worktree
from ledger.queue.scans import ScanIntake
from ledger.queue.sightings import Values, sighted, sighting_verb
from ledger.store.inbox import InboxEntry
from ledger.store.known_findings import known_finding, located, says
from ledger.store.transaction import Transaction

_REOPENED = {"status": "open", "reason": "It was reported again."}


def report(transaction: Transaction, entry: InboxEntry) -> Record:
    """Appends exactly one event, so that the entry's key tells whether this has been done."""
    attributes = {**entry.attributes, "fields": located(entry.attributes["fields"])}
    known = known_finding(transaction.reader, attributes)
    if known is None:
        return transaction.create(attributes, uid=entry.uid, event_id=entry.key, actor=entry.actor)
    changes = _additions(known, attributes)
    said = [attributes["text"], attributes["fields"]]
    transaction.note_redactions(known.uid, said, storable(said))
    if _reopens(known, entry, undated=True):
        changes |= _REOPENED
    verb = sighting_verb(known, changes)
    return transaction.change(known, changes, verb=verb, event_id=entry.key, actor=entry.actor)


def has_news(known: Record, entry: InboxEntry) -> bool:
    """Whether a report under a key that the log already has is more than a retry."""
    if known.erased or (known.kind, entry.attributes["kind"]) != ("finding", "finding"):
        return False
    is_worse = severity_rank(entry.attributes["severity"]) < severity_rank(known.severity)
    return is_worse or _reopens(known, entry, undated=False)


def report_news(transaction: Transaction, known: Record, entry: InboxEntry) -> Record:
    """Afterwards `has_news` is false, so this needs no key of its own."""
    severity = min(known.severity, entry.attributes["severity"], key=severity_rank)
    changes = {"severity": severity, "fields": sighted(known, {})}
    if _reopens(known, entry, undated=False):
        changes |= _REOPENED
    return transaction.change(known, changes, verb=sighting_verb(known, changes), actor=entry.actor)


def _reopens(known: Record, entry: InboxEntry, *, undated: bool) -> bool:
    """What was said before it was resolved does not. `undated` answers where that is not known."""
    if entry.attributes["status"] != "open" or known.status != "resolved":
        return entry.attributes["status"] == "open" and known.status == "candidate"
    return entry.attributes["created_at"] > (known.status_at or "") if entry.is_dated else undated


def report_scan(
    transaction: Transaction, scan: Scan, source: SourceRef, worktree: Worktree
) -> ImportReport:
    """Drafts with one `key` are look-alikes, told apart only by where they are in their file."""
    return ScanIntake(transaction, scan, source, worktree).run()


def _joined(known: str, new: str) -> str:
    return known if says(known, new) else f"{known}\n\n{new.strip()}".strip()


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
