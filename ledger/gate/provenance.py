"""Says where a recalled record comes from, so that it is never taken for more than it is."""

from collections.abc import Iterable

from ledger.model.kinds import UNKNOWN
from ledger.model.records import PARENT, Hit, Link, Record
from ledger.model.standing import live_status
from ledger.model.times import day, days_between, now
from ledger.store import lookup
from ledger.store.reader import Reader

_NOTES = ("journal", "followup", "fact")
_NEVER_SHIPPED = ("presented", "abandoned", "rejected")
_ANCESTORS_TRIED = 3
_STALE_LESSON_DAYS = 365


def add_provenance(reader: Reader | None, hits: Iterable[Hit], session: str | None = None) -> None:
    for hit in hits:
        closed = _closed_task_above(reader, hit) if reader and not hit.personal else None
        # The index alone does not know who wrote a record.
        known = reader is not None or hit.status != UNKNOWN
        origin = _origin(hit, session) if known else f"saved {day(hit.created_at)}"
        hit.provenance = "; ".join((origin, *_caveats(hit, closed)))


def _origin(hit: Hit, session: str | None) -> str:
    if hit.personal and hit.id.startswith("said-"):
        chat = "this session" if session and hit.actor.session == session else "an earlier session"
        return f"said {day(hit.created_at)} by {hit.actor} in {chat}"
    if session and hit.actor.session == session:
        return f"saved by {hit.actor} in this session"
    if hit.actor.role == "file" and hit.source:
        return f"written {day(hit.created_at)} in {hit.source}"
    if hit.actor.role == "file" and "commit" in hit.tags:
        return f"committed {day(hit.created_at)}"
    whose = "personal memory, " if hit.personal else ""
    saved = f"{whose}saved {day(hit.created_at)} by {hit.actor}"
    return f"{saved} from {hit.source}" if hit.source else saved


def _caveats(hit: Hit, closed_task: Record | None) -> Iterable[str]:
    if closed_task and hit.kind == "followup":
        yield f"left by {closed_task.id}, which is {live_status(closed_task)}"
    elif closed_task:
        yield f"history, not current truth: {closed_task.id} is {live_status(closed_task)}"
    elif hit.kind == "task" and hit.is_closed:
        yield "its notes are history, not current truth"
    if hit.kind == "plan" and hit.status in _NEVER_SHIPPED:
        yield "a draft that was never shipped"
    if hit.kind == "lesson" and days_between(hit.updated_at, now()) > _STALE_LESSON_DAYS:
        yield "stale: over 12 months old, check that it still applies"
    if hit.status == "candidate":
        yield "guessed from prose, unconfirmed"
    if machine := hit.origin.get("shared"):
        yield f"shared from {machine}"
    if hit.missing_from_source:
        yield "no longer in its file"


def _closed_task_above(reader: Reader, record: Record) -> Record | None:
    current: Record | None = record
    for _ in range(_ANCESTORS_TRIED):
        if current is None or current.kind not in _NOTES or not current.parent:
            break
        link = Link(PARENT, current.parent, current.parent_uid)
        current = lookup.target_of(reader, current, link)
        if current and current.kind == "task" and current.is_closed:
            return current
    return None
