"""Appends the steps, and keeps count of what they did."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ledger.errors import InvalidInput
from ledger.mirror.steps import Step
from ledger.model.sources import ImportReport

if TYPE_CHECKING:
    from ledger.store.transaction import Transaction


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
    unread_scans: list[str] = field(default_factory=list)

    def left_over(self) -> dict[str, list[str]]:
        """What a visit keeps for the next sync in that worktree, whose user should hear of it."""
        names = ("accepted", "closed_tasks", "notices", "unread_scans")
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
            self.vanished += step.verb == "vanished"
        if before and after.kind == "task" and after.is_closed and not before.is_closed:
            self.closed_tasks.append(after.uid)
        is_accepted = (after.kind, after.status) == ("decision", "accepted")
        if gated and is_accepted and (before is None or before.status != "accepted"):
            self.accepted.append(after.uid)
        return None
