"""Brings the log up to date with what has changed outside it, before it is read or written."""

from __future__ import annotations

import math
import time
from typing import TYPE_CHECKING, NamedTuple

from ledger.api import intake
from ledger.errors import InvalidInput, StoreUnavailable

if TYPE_CHECKING:
    from ledger.api.parts import Parts
    from ledger.mirror import FoundScan

# How long a command that did not ask for a sync spends on decisions that files have accepted.
_REVIEW_SECONDS = 1.0
_FREQUENT_POINTS = ("prompt", "answer", "file-edit", "tool-error")
_FIRST_USE_SECONDS = 5.0
_RECEIVING_SECONDS = 1.0


class Refreshed(NamedTuple):
    behind: list[str]
    """What the log still lacks, and why."""
    accepted: list[str]
    """The uids of the decisions that files have newly accepted. They have not been judged."""


def refresh(parts: Parts, deadline: float, point: str | None = None) -> Refreshed:
    try:
        parts.store.ensure_open()  # A missing or damaged store is an error, not a lag.
    except StoreUnavailable:
        return Refreshed([], [])  # The read that follows reports it.
    parts.is_hurried = deadline != math.inf
    try:
        behind = _follow_erasures(parts)
        if folder := parts.shared_folder():
            from ledger.api import exchange

            if exchange.begin(parts, folder) and parts.is_hurried:
                # In a fresh clone both are long, and only the folder has what no file says.
                exchange.exchange(parts, folder, halfway_to(deadline))
        synced = parts.mirror.catch_up(deadline)
        behind += _take_scans(parts, synced.scans, deadline) if synced.scans else []
        behind += _ask_services(parts, deadline, point)
        # After the sources, since a shared change can be to a record that one has just brought.
        behind += exchange.exchange(parts, folder, deadline) if folder else []
        is_synced = not (parts.is_hurried and synced.behind)
        behind += intake.drain(
            parts.inbox,
            parts.store,
            deadline,
            is_synced=is_synced,
            at_hand=point in _FREQUENT_POINTS,
        )
    finally:
        parts.is_hurried = False
    parts.warnings += synced.notices
    return Refreshed([*behind, *synced.behind], synced.accepted)


def catch_up(parts: Parts, deadline: float = math.inf) -> list[str]:
    """A refresh for a command that is no decision point. Returns what is still behind."""
    behind, accepted = refresh(parts, deadline)
    review_briefly(parts, accepted, deadline)
    return behind


def settle_in(parts: Parts) -> list[str]:
    """For a command that needs no refresh of the sources, unless it is a sharing clone's first.

    It still receives: a pull may have brought the finding or the id that is about to be written.
    """
    if folder := parts.shared_folder():
        from ledger.api import exchange

        if exchange.begin(parts, folder):
            return catch_up(parts, time.monotonic() + _FIRST_USE_SECONDS)
        if not parts.has_written:
            return exchange.exchange(parts, folder, time.monotonic() + _RECEIVING_SECONDS)
    return []


def halfway_to(deadline: float) -> float:
    return (time.monotonic() + deadline) / 2


def review_briefly(parts: Parts, accepted: list[str], deadline: float) -> None:
    if accepted:
        from ledger.api.acceptances import review

        now = time.monotonic()
        stop = now + min(_REVIEW_SECONDS, (deadline - now) / 2)
        parts.warnings += review(parts, accepted, stop, deadline)


def drain_inbox(parts: Parts, deadline: float = math.inf, *, is_synced: bool = True) -> list[str]:
    return intake.drain(parts.inbox, parts.store, deadline, is_synced=is_synced)


def _take_scans(parts: Parts, scans: list[FoundScan], deadline: float) -> list[str]:
    from ledger.api.scans import take_scans

    try:
        parts.warnings += take_scans(parts, scans, deadline).warnings
    except (StoreUnavailable, InvalidInput) as error:
        paths = ", ".join(dict.fromkeys(each.source.path for each in scans))
        return [f"the ledger is behind {paths}: {error}"]
    return []


def _ask_services(parts: Parts, deadline: float, point: str | None) -> list[str]:
    """Only the start of a session waits for the network."""
    if point not in ("session-start", "plan", "dispatch") or not parts.mirror.services():
        return []
    from ledger.api.connections import refresh_for_hook

    return refresh_for_hook(parts, deadline, local_only=point != "session-start")


def _follow_erasures(parts: Parts) -> list[str]:
    if not parts.store.is_team:
        return []
    from ledger.api.erased_copies import follow_team

    return follow_team(parts)
