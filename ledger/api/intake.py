"""How a new record enters the log, whether straight away or from the inbox."""

import os
import time
from typing import TYPE_CHECKING, Any

from ledger.errors import AmbiguousId, InvalidInput, LedgerError, StoreUnavailable, UnknownRecord
from ledger.model.records import Link, Record
from ledger.store import Store, lookup
from ledger.store.inbox import Inbox, InboxEntry
from ledger.store.reader import Reader

if TYPE_CHECKING:
    from ledger.model.catalogue import Verb
    from ledger.store.transaction import Transaction

_LONGEST_WAIT = 1.0


def enter(
    transaction: "Transaction",
    entry: InboxEntry,
    *,
    verb: "Verb | None" = None,
    data: dict[str, Any] | None = None,
) -> Record:
    attributes = _with_uids(transaction.reader, entry.attributes)
    if attributes["kind"] == "finding":
        from ledger.queue.direct_reports import report

        return report(transaction, entry._replace(attributes=attributes))
    return transaction.create(
        attributes, uid=entry.uid, verb=verb, event_id=entry.key, data=data, actor=entry.actor
    )


def enter_again(transaction: "Transaction", entry: InboxEntry) -> Record | None:
    """The record that has its key, if one does. A finding still takes what is new in it."""
    earlier = entered(transaction.reader, entry)
    if earlier and has_news(earlier, entry):
        from ledger.queue.direct_reports import report_news

        return report_news(transaction, earlier, entry)
    return earlier


def entered(reader: Reader, entry: InboxEntry) -> Record | None:
    event = reader.log.with_id(entry.key)
    return reader.get(event.record) if event else None


def has_news(earlier: Record, entry: InboxEntry) -> bool:
    if earlier.kind != "finding":
        return False
    from ledger.queue import direct_reports

    return direct_reports.has_news(earlier, entry)


def refers(entry: InboxEntry) -> bool:
    """Then it is checked against what the sources say now."""
    return any(entry.attributes.get(name) for name in ("id", "parent", "links"))


def refusals(reader: Reader, attributes: dict[str, Any]) -> dict[str, LedgerError]:
    """By attribute, why the record cannot have it."""
    found: dict[str, LedgerError] = {}
    if attributes["id"] and (taken := lookup.resolve(reader, attributes["id"])):
        found["id"] = InvalidInput(
            f"The id {attributes['id']} is taken by the {taken[0].kind} {taken[0].title!r}.",
            "Choose another, or leave it out to be given one.",
        )
    # A finding is kept even if the task that it names is not: the link just dangles.
    named = [("links", link.id) for link in attributes["links"] if attributes["kind"] != "finding"]
    if attributes["parent"] and attributes["kind"] not in ("finding", "journal"):
        named.append(("parent", attributes["parent"]))
    for name, spelling in named:
        try:
            lookup.one(reader, spelling)
        except (UnknownRecord, AmbiguousId) as error:
            found.setdefault(name, error)
    return found


def drain(
    inbox: Inbox, store: Store, deadline: float, *, is_synced: bool = True, at_hand: bool = False
) -> list[str]:
    """Returns what is still waiting, and why. References are only checked after a sync."""
    try:
        waiting = inbox.waiting(at_hand=at_hand)
    except OSError as error:
        return [f"the inbox {error.filename} cannot be read: {error.strerror}"]
    if waiting and not os.access(store.folder, os.W_OK):
        return [f"{len(waiting)} record(s) wait in the inbox: the store is read-only here"]
    problems: list[str] = []
    for done, path in enumerate(waiting):
        try:
            if done and time.monotonic() > deadline:
                raise StoreUnavailable("no time was left")
            entry = inbox.read(path)
            if is_synced or not refers(entry) or entry.attributes.get("kind") == "finding":
                _take(store, entry)
                inbox.remove(path)
        except StoreUnavailable as error:
            return [*problems, f"{len(waiting) - done} record(s) wait in the inbox: {error.cause}"]
        except FileNotFoundError:
            continue  # Another process took it.
        except (ValueError, OSError) as error:
            problems.append(f"{path} stays in the inbox: {error}")
    return problems


def _take(store: Store, entry: InboxEntry) -> None:
    with store.transaction(entry.actor, min(_LONGEST_WAIT, store.lock_timeout)) as transaction:
        try:
            if enter_again(transaction, entry):
                return
            refused = refusals(transaction.reader, entry.attributes)
            attributes = _without(refused, transaction.reader, entry.attributes)
            record = enter(transaction, entry._replace(attributes=attributes), verb=_verb(entry))
        except (KeyError, TypeError) as error:
            raise InvalidInput(f"it is not a record ({error})") from error
        if record.uid != entry.uid:
            # It was a sighting, and its reporter was given only this uid.
            transaction.change(record, {"aliases": [*record.aliases, entry.uid]})
    store.problems += [
        f"{record.id} came from the inbox without its {name}: {error.cause}"
        for name, error in refused.items()
    ]


def _verb(entry: InboxEntry) -> "Verb | None":
    from ledger.model.catalogue import Verb

    return Verb(entry.attributes["status"]) if entry.attributes["kind"] == "plan" else None


def _without(
    refused: dict[str, LedgerError], reader: Reader, attributes: dict[str, Any]
) -> dict[str, Any]:
    """Its writer was told that it is safe, so it loses only what was refused, and says so."""
    if not refused:
        return attributes
    kept = {**attributes, **dict.fromkeys(refused.keys() - {"links"})}
    if "links" in refused:
        kept["links"] = [x for x in attributes["links"] if len(lookup.resolve(reader, x.id)) == 1]
    # Not the cause of a taken id, which quotes another record beyond the reach of its erasure.
    said = [
        f"the id {attributes['id']} was taken" if name == "id" else error.cause
        for name, error in refused.items()
    ]
    return kept | {"fields": {**attributes["fields"], "refused": "; ".join(said)}}


def _with_uids(reader: Reader, attributes: dict[str, Any]) -> dict[str, Any]:
    """Pin each reference, so that it keeps its meaning if another record takes the same id."""

    def uid_of(spelling: str | None) -> str | None:
        found = lookup.resolve(reader, spelling) if spelling else []
        return found[0].uid if len(found) == 1 else None

    links = [Link(link.type, link.id, uid_of(link.id)) for link in attributes["links"]]
    if parent_uid := uid_of(attributes["parent"]):
        return {**attributes, "links": links, "parent": None, "parent_uid": parent_uid}
    return {**attributes, "links": links}
