"""Where a record stands, in the same words wherever it is shown."""

from ledger.model.kinds import UNKNOWN
from ledger.model.records import Record
from ledger.model.times import day, minute
from ledger.model.verdicts import Standing

# The tag of a record whose tracker no longer keeps its file current.
STALE_EXPORT = "stale-export"


def standing_of(record: Record) -> Standing:
    if record.status == "rejected":
        return "rejected"
    if record.is_withdrawn:
        return "superseded"
    if record.is_closed:
        return "closed"
    if record.partial_successors:
        return "partly-superseded"
    if record.status in ("proposed", "presented", "candidate"):
        return "unratified"
    return "unstated" if record.status == UNKNOWN else "live"


def live_status(record: Record) -> str:
    """As in "done since 2026-07-12" or "superseded by DR-060"."""
    status = record.status
    if record.superseded_by and record.is_withdrawn:
        status += f" by {', '.join(record.superseded_by)}"
    if record.status_at and (record.is_closed or record.is_withdrawn):
        status += f" since {day(record.status_at)}"
    if record.unmerged_on:
        status += f" on branch {record.unmerged_on}, unmerged"
    if other := record.origin.get("disagreement"):
        status += f", but {other}"
    if as_of := getattr(record, "status_as_of", None):
        status += f", as of {minute(as_of)}"
    elif STALE_EXPORT in record.tags:
        status += ", by an export that may be stale"
    return status
