"""How a new record enters the log, whether straight away or from the inbox."""

import os
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ledger.errors import InvalidInput, StoreUnavailable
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

        return report(transaction, attributes, uid=entry.uid, event_id=entry.key, actor=entry.actor)
    return transaction.create(
        attributes, uid=entry.uid, verb=verb, event_id=entry.key, data=data, actor=entry.actor
    )


def drain(inbox: Inbox, store: Store, deadline: float) -> list[str]:
    """Returns what is still waiting, and why."""
    try:
        waiting = inbox.waiting()
    except OSError as error:
        return [f"the inbox {error.filename} cannot be read: {error.strerror}"]
    if waiting and not os.access(store.folder, os.W_OK):
        return [f"{len(waiting)} record(s) wait in the inbox: the store is read-only here"]
    problems: list[str] = []
    for done, path in enumerate(waiting):
        try:
            if done and time.monotonic() > deadline:
                raise StoreUnavailable("no time was left")
            _take(inbox, store, path)
        except StoreUnavailable as error:
            return [*problems, f"{len(waiting) - done} record(s) wait in the inbox: {error.cause}"]
        except FileNotFoundError:
            continue  # Another process took it.
        except (ValueError, OSError) as error:
            problems.append(f"{path} stays in the inbox: {error}")
    return problems


def _take(inbox: Inbox, store: Store, path: Path) -> None:
    entry = inbox.read(path)
    with store.transaction(entry.actor, min(_LONGEST_WAIT, store.lock_timeout)) as transaction:
        if transaction.reader.log.with_id(entry.key) is None:
            try:
                record = enter(transaction, entry)
            except (KeyError, TypeError) as error:
                raise InvalidInput(f"it is not a record ({error})") from error
            if record.uid != entry.uid:
                # It was a sighting, and its reporter was given only this uid.
                transaction.change(record, {"aliases": [*record.aliases, entry.uid]})
    path.unlink(missing_ok=True)


def _with_uids(reader: Reader, attributes: dict[str, Any]) -> dict[str, Any]:
    """Pin each reference, so that it keeps its meaning if another record takes the same id."""

    def uid_of(spelling: str | None) -> str | None:
        found = lookup.resolve(reader, spelling) if spelling else []
        return found[0].uid if len(found) == 1 else None

    links = [Link(link.type, link.id, uid_of(link.id)) for link in attributes["links"]]
    if parent_uid := uid_of(attributes["parent"]):
        return {**attributes, "links": links, "parent": None, "parent_uid": parent_uid}
    return {**attributes, "links": links}
