"""How a finding enters the log."""

from typing import Any

from ledger.model.events import Actor
from ledger.model.records import Record
from ledger.store.transaction import Transaction


def report(
    transaction: Transaction,
    attributes: dict[str, Any],
    *,
    uid: str | None = None,
    event_id: str | None = None,
    actor: Actor | None = None,
) -> Record:
    return transaction.create(attributes, uid=uid, event_id=event_id, actor=actor)
