"""How the records look from one checkout.

All worktrees share one log, which holds one status for each record. Where a side branch has itself
given a record another, that one is shown in its checkout, and nothing is written.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from ledger.model.kinds import WITHDRAWN
from ledger.model.records import Record


class CheckoutView(NamedTuple):
    branch: str | None = None
    """None on the default branch."""
    own: Mapping[str, str] = {}
    """By uid, the statuses that differ from those at the commit where this branch began."""
    in_file: Callable[[Record], str | None] | None = None
    """Gives the status that this checkout's file states."""

    def adjust(self, record: Record) -> None:
        status = self.own.get(record.uid)
        if status is None or not record.mirrored or record.erased:
            return
        record.missing_from_source = False
        # A newer record's claim to supersede it is no word of its file's.
        is_overruled = record.stated_status is not None and status not in WITHDRAWN
        if status == record.status or is_overruled:
            return
        where = f"branch {record.unmerged_on}" if record.unmerged_on else "the default branch"
        record.origin["disagreement"] = f"{record.status} on {where}"
        record.status, record.unmerged_on = status, self.branch
        record.raw_status = record.reason = record.status_at = record.stated_status = None
        if status not in WITHDRAWN:
            record.successors, record.superseded_by = [], []

    def meant(self, namesakes: list[Record]) -> list[Record]:
        """Of records with one id. Two branches can each give out the next number."""
        here = [each for each in namesakes if self._is_here(each)]
        sources = {(each.source_uid, each.scope) for each in here}
        has_own = any(each.uid in self.own for each in here)

        def is_rival(each: Record) -> bool:
            if (each.source_uid, each.scope) in sources:
                return each.uid not in self.own and (has_own or each.unmerged_on is not None)
            return has_own and each.uid not in self.own and each.unmerged_on is not None

        meant = [each for each in namesakes if not is_rival(each)] or namesakes
        for record in meant:
            self._compare(record)
        return meant

    def _is_here(self, record: Record) -> bool:
        is_inherited = record.unmerged_on is None and not record.missing_from_source
        return record.mirrored and (record.uid in self.own or is_inherited)

    def _compare(self, record: Record) -> None:
        """A label already says where a status is from."""
        if self.in_file and record.mirrored and not record.unmerged_on:
            stated = self.in_file(record)
            if stated not in (None, record.stated_status or record.status):
                record.origin["disagreement"] = f"{stated} in this checkout's older file"
