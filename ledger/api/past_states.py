"""A record as it stood at an earlier time."""

from __future__ import annotations

from functools import reduce

from ledger.gate.memory import Memory
from ledger.model import kinds
from ledger.model.events import Event
from ledger.model.evolve import evolve
from ledger.model.records import SUPERSEDED_BY, Link, Record


def state_at(memory: Memory, record: Record, moment: str) -> tuple[Record, list[Event]] | None:
    """With the events up to then. None if it did not exist yet."""
    history = memory.history(record)
    if history[0].occurred_at > moment:
        return None
    earlier = [event for event in history if _took_effect(event) <= moment]
    then = reduce(evolve, earlier[1:], evolve(None, earlier[0]))

    def is_later(name: str) -> bool:
        other = memory.get(name, then.scope)
        return other is not None and other.created_at > moment

    # A file that was read late names records that were written after the date that it bears.
    premature = [link for link in then.links if is_later(link.uid or link.id)]
    replacements = [*then.successors, *(link.id for link in then.links if _replaces(link))]
    then.links = [link for link in then.links if link not in premature]
    then.successors = [uid for uid in then.successors if not is_later(uid)]
    then.partial_successors = [uid for uid in then.partial_successors if not is_later(uid)]
    if then.parent and is_later(then.parent):
        then.parent = None
    is_premature = then.is_withdrawn and bool(replacements) and all(map(is_later, replacements))
    if is_premature or (not replacements and _is_undated(then, earlier, moment)):
        _forget_status(then, kinds.UNKNOWN)
    elif then.status_at and then.status_at > moment and (then.is_closed or then.is_withdrawn):
        # Imported already closed. Its file says when that happened, but not what it was before.
        _forget_status(then, kinds.default_status(then.kind) if then.is_closed else kinds.UNKNOWN)
    return then, earlier


def _replaces(link: Link) -> bool:
    return link.type == SUPERSEDED_BY


def _is_undated(then: Record, earlier: list[Event], moment: str) -> bool:
    """It had ended by the time that its file was first read, and nothing says when."""
    has_ended = then.is_closed or then.status in ("superseded", "deprecated")
    first = earlier[0]
    last_edited = first.data.get("updated_at", "")
    known_from = last_edited if last_edited > first.occurred_at else first.recorded_at
    return has_ended and then.mirrored and not then.status_at and moment < known_from


def _forget_status(then: Record, status: str) -> None:
    then.status = status
    then.status_at = then.reason = then.raw_status = None
    then.successors = []
    then.links = [link for link in then.links if not _replaces(link)]


def _took_effect(event: Event) -> str:
    """A status can be learnt late: from a file, or from a successor with an earlier date."""
    dated: str | None = event.data.get("status_at") if "status" in event.data else None
    return min(event.occurred_at, dated or event.occurred_at)
