"""What `init`, `trust` and `sources` answer."""

from dataclasses import dataclass, field, fields
from typing import Any, Self

from ledger.model.coverage import Covered, Gap
from ledger.model.sources import ImportReport


@dataclass(slots=True)
class _Extended(ImportReport):
    @classmethod
    def of(cls, report: ImportReport, *more: Any) -> Self:
        return cls(*(getattr(report, each.name) for each in fields(ImportReport)), *more)


@dataclass(slots=True)
class Discovery(_Extended):
    store: str = ""
    found: list[Covered] = field(default_factory=list)
    unsourced_prefixes: dict[str, int] = field(default_factory=dict)
    """Id prefixes that no record has, and how often each is cited."""
    gaps: list[Gap] = field(default_factory=list)
    commits: int = 0
    """How many of git's commits are kept as journal entries."""


@dataclass(slots=True)
class Trusted(_Extended):
    approved: list[str] = field(default_factory=list)


@dataclass(slots=True, frozen=True)
class Source:
    path: str
    format: str | None
    records: int
    problem: str | None
    refreshed_at: str | None = None
    """Only for a source that is no file."""


@dataclass(slots=True, frozen=True)
class Sources:
    sources: list[Source]
    total: int
    gaps: list[Gap] = field(default_factory=list)
