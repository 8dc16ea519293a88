"""Takes in the scanners' reports that a sync has found."""

import math
import time
from collections.abc import Sequence

from ledger.api.parts import Parts
from ledger.location import other_worktrees
from ledger.mirror import FoundScan
from ledger.model.events import Actor
from ledger.model.sources import ImportReport
from ledger.queue.direct_reports import report_scan
from ledger.queue.reach import Worktree


def take_scans(
    parts: Parts, scans: Sequence[FoundScan], deadline: float = math.inf
) -> ImportReport:
    """Raises `StoreUnavailable`, and the next sync then finds them again."""
    mirror, store, report = parts.mirror, parts.store, ImportReport()
    others = [each.root for each in other_worktrees(parts.location)]
    worktree = Worktree(parts.location.root, mirror.refs.side_branch, mirror.branch_exists, others)
    patience = max(min(store.lock_timeout, deadline - time.monotonic()), 0.0)
    with store.transaction(Actor("file", branch=parts.location.branch), patience) as transaction:
        for scan, source in scans:
            report.absorb(report_scan(transaction, scan, source, worktree))
    mirror.scans_taken(scans)
    return report
