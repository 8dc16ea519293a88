"""What a sync hands back. Judging decisions and taking in scans is left to the caller."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

if TYPE_CHECKING:
    from ledger.model.records import SourceRef
    from ledger.model.sources import ImportReport, Scan

Report = TypeVar("Report", bound="ImportReport | None", covariant=True)


class FoundScan(NamedTuple):
    scan: "Scan"
    source: "SourceRef"


class Synced(Generic[Report]):
    def __init__(
        self,
        report: Report,
        behind: Iterable[str] = (),
        notices: Iterable[str] = (),
        accepted: Iterable[str] = (),
        scans: Iterable[FoundScan] = (),
    ) -> None:
        self.report = report
        """None from a catch-up that found nothing to read."""
        self.behind = list(behind)
        """What a catch-up could not read, so that an answer may be out of date."""
        self.notices = list(notices)
        """Warnings that are given only once, so that even a silent catch-up passes them on."""
        self.accepted = list(accepted)
        """Uids of the decisions that a file has newly accepted."""
        self.scans = list(scans)
        """Each sync gives them again, until `Mirror.scans_taken`."""
