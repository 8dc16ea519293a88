"""A newer hand-off replaces its thread's list, and a closed task names what it leaves open."""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from ledger.mirror.steps import HAND_OFF, merged_origin
from ledger.model.records import PARENT, Record
from ledger.model.times import day
from ledger.store import lookup
from ledger.store.reader import Reader, Where

if TYPE_CHECKING:
    from ledger.store.transaction import Transaction

_OUTSTANDING = ("open", "candidate")
_NAMED_IN_A_WARNING = 10


def settle_threads(transaction: "Transaction", threads: Collection[str]) -> list[str]:
    """Drops what each thread's newest hand-off no longer lists. Returns warnings."""
    reader = transaction.reader
    newest: dict[object, Record] = {}
    for hand_off in sorted(reader.records(Where(tag=HAND_OFF)), key=_age):
        if hand_off.fields.get("thread") in threads and not hand_off.missing_from_source:
            newest[hand_off.fields["thread"]] = hand_off
    dropped: dict[str, list[Record]] = {}
    for followup in reader.records(Where(["followup"], _OUTSTANDING)):
        latest = newest.get(str(followup.fields.get("thread")))
        if latest and _is_left_out(followup, latest):
            dropped.setdefault(str(latest.source or latest.id), []).append(followup)
            _drop(transaction, followup, latest)
    listed = (uid for each in newest.values() for uid in each.origin.get("lists", ()))
    for followup in reader.stored(listed).values():
        _take_back(transaction, followup)
    return [
        f"{where}: the newest hand-off no longer lists, and so drops, {_listing(followups)}."
        for where, followups in dropped.items()
    ]


def left_open(reader: Reader, task_uids: Collection[str]) -> Iterator[str]:
    for task in reader.get_many(task_uids).values():
        children = lookup.referrers(reader, task, [PARENT])
        if still := [each for each in children if (each.kind, each.status) == ("followup", "open")]:
            yield f"{task.id} is {task.status}, and leaves open {_listing(still)}."


def _age(hand_off: Record) -> tuple[str, int]:
    return hand_off.created_at, hand_off.position


def _is_left_out(followup: Record, hand_off: Record) -> bool:
    return (
        followup.source_uid is not None
        and not (followup.mirrored or followup.erased)
        and followup.uid not in hand_off.origin.get("lists", ())
        # Whoever reopened it after a drop wants it kept.
        and "dropped" not in followup.origin
    )


def _drop(transaction: "Transaction", followup: Record, hand_off: Record) -> None:
    where = f" in {hand_off.source.path}" if hand_off.source else ""
    changes = {
        "status": "dropped",
        "reason": f"The hand-off of {day(hand_off.created_at)}{where} no longer lists it.",
        "origin": merged_origin(followup, {"dropped": [followup.status, followup.version + 1]}),
    }
    # A candidate was never shown, so nobody needs to hear that it has gone.
    data = {"dropped_by_hand_off": True} if followup.status == "open" else None
    transaction.change(followup, changes, data=data)


def _take_back(transaction: "Transaction", followup: Record) -> None:
    """A hand-off may have been read before its list was finished. A person's word always stands."""
    status, version = followup.origin.get("dropped", (None, None))
    if version == followup.version and not followup.erased:
        origin = merged_origin(followup, {"dropped": None})
        transaction.change(followup, {"status": status, "reason": None, "origin": origin})


def _listing(followups: list[Record]) -> str:
    named = "; ".join(f'{each.id} "{each.title}"' for each in followups[:_NAMED_IN_A_WARNING])
    more = len(followups) - _NAMED_IN_A_WARNING
    return f"{named}; and {more:,} more" if more > 0 else named
