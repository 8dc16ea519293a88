"""Something that the project ruled out."""

from dataclasses import dataclass
from typing import Literal

from ledger.model.records import Record

RULED_OUT = "ruled_out"
"""The field in which a source lists what a decision rules out: `kind`, `name`, `reason`, `line`."""

RejectionKind = Literal[
    "prohibition", "out-of-scope", "term", "removed-file", "decision", "not-planned", "option"
]


@dataclass(slots=True, frozen=True)
class Rejection:
    kind: RejectionKind
    name: str
    """The thing itself, in its source's words."""
    reason: str
    at: str
    path: str | None = None
    line: int | None = None
    record: Record | None = None
    """None for a removed file, which has `commit`."""
    commit: str | None = None
    is_settled: bool = True
    """False while its decision is only proposed."""

    @property
    def place(self) -> str:
        """Where to read it."""
        if self.commit:
            return f"commit {self.commit[:10]}"
        where = f"{self.path}:{self.line}" if self.path and self.line else self.path
        return ", ".join(filter(None, (self.record.id if self.record else None, where)))
