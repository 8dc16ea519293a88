"""The rules of delivery. Each change is an event; the time alone ends a lease or a back-off."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any, Literal

from ledger.errors import InvalidInput
from ledger.model import times
from ledger.model.catalogue import Verb
from ledger.model.consumers import Delivery, StaleToken
from ledger.model.events import Actor
from ledger.queue.settings import QueueSettings, group_name, positive
from ledger.store import Store
from ledger.store.backlog import Backlog, Pending
from ledger.store.deliveries import NOUN
from ledger.store.reader import Reader

if TYPE_CHECKING:
    from ledger.store.transaction import Transaction

EXPIRED = "lease-expired"
_DAY = 86_400
_FAILURE_CODE = re.compile(r"[A-Za-z][\w-]{0,39}", re.ASCII)


@dataclass(slots=True, frozen=True)
class Receipt:
    """Where a delivery stands after a change."""

    id: str
    group: str
    state: Literal["acknowledged", "leased", "waiting", "parked"]
    attempt: int
    until: str | None = None
    """The end of its lease or its back-off."""


class Leases:
    def __init__(self, store: Store, settings: QueueSettings, actor: Callable[[], Actor]) -> None:
        self._store = store
        self._settings = settings
        self._actor = actor

    def claim(self, group: str, seconds: float) -> Delivery | None:
        positive("The lease in seconds", seconds)
        if not self._has_work(group_name(group)):
            return None
        with self._store.transaction(self._actor()) as transaction:
            if group not in groups(transaction.reader):
                _note(transaction, Verb.SUBSCRIBED, group)
            self._expire(transaction, group)
            ready = Backlog(transaction.reader).next_ready(group, times.now())
            if not ready:
                return None
            uid, attempt, until = ready.finding, ready.attempts + 1, after(seconds)
            finding = transaction.reader.get_many([uid])[uid]
            token = _note(
                transaction, Verb.CLAIMED, group, finding=uid, attempt=attempt, until=until
            )
        return Delivery(finding, str(token), attempt, group, until)

    def extend(self, token: str, seconds: float) -> Receipt:
        positive("The lease in seconds", seconds)
        with self._store.transaction(self._actor()) as transaction:
            row, until = _held(transaction.reader, token), after(seconds)
            _note(transaction, Verb.EXTENDED, row.group, finding=row.finding, until=until)
            return Receipt(_id(transaction, row), row.group, "leased", row.attempts, until)

    def ack(self, token: str) -> Receipt:
        with self._store.transaction(self._actor()) as transaction:
            row = _held(transaction.reader, token)
            _note(
                transaction, Verb.ACKNOWLEDGED, row.group, finding=row.finding, attempt=row.attempts
            )
            return Receipt(_id(transaction, row), row.group, "acknowledged", row.attempts)

    def nack(self, token: str, code: str) -> Receipt:
        # The log keeps this for ever, so it must be a code and never a finding's text.
        code = code if _FAILURE_CODE.fullmatch(code) else "failed"
        with self._store.transaction(self._actor()) as transaction:
            row = _held(transaction.reader, token)
            return self._fail(transaction, row, code, self._settings.backoff(row.attempts))

    def retry(self, group: str | None, finding: str | None) -> list[Receipt]:
        with self._store.transaction(self._actor()) as transaction:
            names = [_existing(transaction.reader, group)] if group else groups(transaction.reader)
            receipts = []
            for name in names:
                self._expire(transaction, name)
                for row in Backlog(transaction.reader).parked(name):
                    if finding in (None, row.finding):
                        _note(transaction, Verb.RETRIED, name, finding=row.finding)
                        receipts.append(Receipt(_id(transaction, row), name, "waiting", 0))
            return receipts

    def remove_group(self, group: str) -> None:
        with self._store.transaction(self._actor()) as transaction:
            _note(transaction, Verb.UNSUBSCRIBED, _existing(transaction.reader, group))

    def distant(self) -> list[Receipt]:
        """Those out of reach for over a day: after a typo in a lease, or a clock that was wrong."""
        return [receipt for receipt, _ in self._distant(self._store.reader)]

    def end_distant(self) -> list[Receipt]:
        """Each is ready again at once. Returns them as they were."""
        if not self.distant():
            return []
        with self._store.transaction(self._actor()) as transaction:
            found = self._distant(transaction.reader)
            for _, row in found:
                data = {"finding": row.finding, "attempt": row.attempts, "failure": EXPIRED}
                _note(transaction, Verb.FAILED, row.group, until=times.now(), **data)
        return [receipt for receipt, _ in found]

    def _distant(self, reader: Reader) -> list[tuple[Receipt, Pending]]:
        limit = after(max(_DAY, self._settings.max_backoff_seconds))
        rows = [row for group in groups(reader) for row in Backlog(reader).due_past(group, limit)]
        ids = {uid: each.id for uid, each in reader.stored(row.finding for row in rows).items()}
        return [
            (Receipt(ids[row.finding], row.group, "leased", row.attempts, row.due_at), row)
            for row in rows
        ]

    def is_drained(self, group: str, patience: float) -> bool:
        """Nothing waits, and no lease ends within `patience` seconds, as a dead worker's does."""
        return not Backlog(self._store.reader).has_work_by(group, after(patience))

    def _has_work(self, group: str) -> bool:
        """Asked without the lock, so that idle workers never keep a writer waiting."""
        backlog, now = Backlog(self._store.reader), times.now()
        return group not in backlog.groups() or bool(
            backlog.next_ready(group, now) or backlog.overdue(group, now)
        )

    def _expire(self, transaction: "Transaction", group: str) -> None:
        # It counts as an attempt, or a finding that crashes its worker would do so for ever.
        for row in Backlog(transaction.reader).overdue(group, times.now()):
            self._fail(transaction, row, EXPIRED, 0)

    def _fail(self, transaction: "Transaction", row: Pending, code: str, pause: float) -> Receipt:
        data = {"finding": row.finding, "attempt": row.attempts, "failure": code}
        if row.attempts >= self._settings.max_attempts:
            _note(transaction, Verb.PARKED, row.group, until="", **data)
            return Receipt(_id(transaction, row), row.group, "parked", row.attempts)
        until = after(pause)
        _note(transaction, Verb.FAILED, row.group, until=until, **data)
        return Receipt(_id(transaction, row), row.group, "waiting", row.attempts, until)


def after(seconds: float) -> str:
    return times.timestamp(datetime.now(UTC) + timedelta(seconds=seconds))


def groups(reader: Reader) -> list[str]:
    return Backlog(reader).groups()


def _existing(reader: Reader, group: str) -> str:
    if group not in groups(reader):
        raise InvalidInput(
            f"No group named {group!r} has claimed a finding.", "See `ledger findings status`."
        )
    return group


def _held(reader: Reader, token: str) -> Pending:
    if not re.fullmatch(r"[0-9]{1,18}", token):
        raise InvalidInput(f"{token[:40]!r} is not a token.", "`ledger findings claim` gives one.")
    row = Backlog(reader).leased_with(int(token))
    if row is None or row.due_at <= times.now():
        raise StaleToken(
            f"The token {token} is stale: its lease has expired, or has already been answered.",
            "Nothing was changed. `ledger findings claim` gives a new one.",
        )
    return row


def _note(transaction: "Transaction", verb: Verb, group: str, **data: Any) -> int:
    """A group is one stream. Returns the event's position."""
    return transaction.note(f"group:{group}", verb.of(NOUN), {"group": group, **data}).position


def _id(transaction: "Transaction", row: Pending) -> str:
    return transaction.reader.stored([row.finding])[row.finding].id
