"""A service is a source that is no file, such as an issue tracker."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol

from ledger.model.records import Record

if TYPE_CHECKING:
    from collections.abc import Sequence
    from pathlib import Path

    from ledger.model.drafts import Draft


class ServiceState(NamedTuple):
    name: str
    refreshed_at: str
    """Its records' statuses are as of then."""
    cursor: str | None
    """What the last refresh on this machine gave. Without one, give all its drafts again."""


@dataclass(slots=True)
class ServiceRecord(Record):
    status_as_of: str | None = None
    """When its service was last read."""


class Fetched(NamedTuple):
    drafts: Sequence[Draft] = ()
    complete: bool = False
    """These are all that it has, so the others have vanished."""
    cursor: str | None = None
    as_of: str | None = None
    """Every change up to then is in. None if it got no further than last time."""
    stopped: str | None = None
    """Why it is not up to date."""
    warnings: Sequence[str] = ()


class Service(Protocol):
    """What `ledger connect NAME` follows."""

    @property
    def name(self) -> str: ...

    @property
    def is_local(self) -> bool:
        """It needs no network, so it is also asked before a plan or a brief is checked."""

    def target(self, root: Path, given: str | None) -> str:
        """What to follow, from the user's word for it. Raises `InvalidInput` if there is none."""

    def takes_over(self, root: Path, target: str, export: str) -> bool:
        """Whether that mirrored file, in the format of this name, is a copy of the target."""

    def fetch(self, target: str, cursor: str | None, seconds: float) -> Fetched:
        """What has changed since the cursor, within that time. A failure goes into `stopped`."""
