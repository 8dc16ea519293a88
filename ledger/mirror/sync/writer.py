"""Appends steps and counts what they did. The write lock is taken late, and never kept for long."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ledger.errors import InvalidInput
from ledger.mirror.budget import Budget
from ledger.mirror.diff.steps import Diff, Step
from ledger.mirror.synced import FoundScan
from ledger.model.catalogue import Verb
from ledger.model.events import Actor
from ledger.model.sources import ImportReport
from ledger.store import Store
from ledger.store.reader import Reader

if TYPE_CHECKING:
    from ledger.store.transaction import Transaction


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

    @property
    def pending(self) -> int:
        """Events that are not yet committed."""
        return self._open.appended if self._open else 0

    def planned(self, plan: Callable[[Reader], Diff]) -> Diff:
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


@dataclass(slots=True)
class Effects:
    """What has to be followed up once every file has been read."""

    start: int
    """The position of the log before the sync."""
    report: ImportReport = field(default_factory=ImportReport)
    accepted: list[str] = field(default_factory=list)
    closed_tasks: list[str] = field(default_factory=list)
    threads: set[str] = field(default_factory=set)
    vanished: int = 0
    notices: list[str] = field(default_factory=list)
    """Warnings that are given only once, so that even a silent catch-up passes them on."""
    scans: list[FoundScan] = field(default_factory=list)

    def left_over(self) -> dict[str, list[str]]:
        """What a visit keeps for the next sync in that worktree, whose user should hear of it."""
        names = ("accepted", "closed_tasks", "notices")
        return {name: list(dict.fromkeys(kept)) for name in names if (kept := getattr(self, name))}

    def apply(self, transaction: "Transaction", step: Step, *, gated: bool = False) -> str | None:
        """Returns why the step was refused, if it was."""
        before = step.record
        try:
            if before is None:
                after = transaction.create(step.values, uid=step.uid, data=step.data)
            else:
                after = transaction.change(
                    before, step.values, verb=step.verb, at=step.at, data=step.data
                )
        except InvalidInput as error:
            return str(error)
        if before is None:
            self.report.added += 1
        elif after.version == before.version:
            self.report.unchanged += 1
        else:
            self.report.changed += before.position <= self.start
            self.vanished += step.verb == Verb.VANISHED
        if before and after.kind == "task" and after.is_closed and not before.is_closed:
            self.closed_tasks.append(after.uid)
        is_accepted = (after.kind, after.status) == ("decision", "accepted")
        if gated and is_accepted and (before is None or before.status != "accepted"):
            self.accepted.append(after.uid)
        return None
