"""Takes the write lock only once there is something to write, and never keeps it for long."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING, TypeVar

from ledger.mirror.budget import Budget
from ledger.model.events import Actor
from ledger.store import Store
from ledger.store.reader import Reader

if TYPE_CHECKING:
    from ledger.store.transaction import Transaction

Plan = TypeVar("Plan")

_LONGEST_HOLD_SECONDS = 1.0
_TURN_FOR_OTHERS_SECONDS = 0.01


class Writer:
    def __init__(self, store: Store, actor: Actor, budget: Budget) -> None:
        self._store = store
        self._actor = actor
        self._budget = budget
        self._stack = ExitStack()
        self._open: Transaction | None = None
        self._opened_at = 0.0
        self.events = 0

    @property
    def reader(self) -> Reader:
        return self._open.reader if self._open else self._store.reader

    @property
    def transaction(self) -> "Transaction":
        if self._open is None:
            timeout = max(min(self._store.lock_timeout, self._budget.remaining), 0.0)
            self._open = self._stack.enter_context(self._store.transaction(self._actor, timeout))
            self._opened_at = time.monotonic()
        return self._open

    def planned(self, plan: Callable[[Reader], Plan]) -> Plan:
        """A plan that is true is one that writes, and is sure to fit the open transaction."""
        if self._open:
            return plan(self._open.reader)
        head = self._store.reader.log.head()
        made = plan(self._store.reader)
        if made and self.transaction.start != head:
            return plan(self.reader)
        return made

    def commit_if_due(self) -> None:
        if self._open and time.monotonic() - self._opened_at > _LONGEST_HOLD_SECONDS:
            self.commit()
            time.sleep(_TURN_FOR_OTHERS_SECONDS)

    def commit(self) -> None:
        if transaction := self._open:
            self._open = None
            self._stack.close()
            self.events += transaction.appended

    def abandon(self, error: BaseException) -> None:
        self._open = None
        self._stack.__exit__(type(error), error, error.__traceback__)
