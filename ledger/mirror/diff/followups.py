"""A newer hand-off replaces its thread's list, and a closed task names what it leaves open."""

import re
from collections.abc import Collection, Iterator

from ledger.mirror.diff.statements import Statement
from ledger.mirror.diff.steps import HAND_OFF, Diff, Step, merged_origin
from ledger.model.records import Record
from ledger.model.times import day
from ledger.store import lookup
from ledger.store.reader import Reader, Where

_NAMED_IN_A_WARNING = 10
_TITLE_LENGTH = 80


def settle_threads(reader: Reader, threads: Collection[str], start: int) -> Diff:
    """Drops what each thread's newest hand-off no longer lists. The sync began at `start`."""
    hand_offs = sorted(reader.records(Where(tag=HAND_OFF)), key=lambda each: each.created_at)
    by_thread: dict[str, list[Record]] = {}
    for each in hand_offs:
        if (thread := str(each.fields.get("thread"))) in threads and not each.missing_from_source:
            by_thread.setdefault(thread, []).append(each)
    newest = {thread: written[-1] for thread, written in by_thread.items()}
    # Of a log that is only now read, the news is what its last hand-off dropped.
    previous = (each for written in by_thread.values() for each in written[-2:-1])
    last_listed = {uid for each in previous for uid in each.origin.get("lists", ())}
    # Agents at work side by side each have a list of their own, until their branches are merged.
    current = [*newest.values()]
    for written in by_thread.values():
        current += {each.unmerged_on: each for each in written if each.unmerged_on}.values()
    listed = dict.fromkeys(uid for each in current for uid in each.origin.get("lists", ()))
    steps = [
        _dropping(followup, latest, followup.position <= start or followup.uid in last_listed)
        for followup in reader.records(Where(["followup"], ["open", "candidate"]))
        if (latest := newest.get(str(followup.fields.get("thread"))))
        and followup.uid not in listed
        and _may_be_dropped(followup)
    ]
    return Diff([*steps, *filter(None, map(_taking_back, reader.stored(listed).values()))])


def replaced_by_tasks(own: list[Record], statements: list[Statement]) -> list[Step]:
    """A file that was read as a journal and is now a tracker does not keep its boxes twice."""
    stated = {each.uid for each in statements}
    waiting = (each for each in own if each.kind == "followup" and not each.mirrored)
    if not (left := [each for each in waiting if each.uid not in stated and not each.is_closed]):
        return []
    new = [each.draft for each in statements if each.draft.kind == "task" and not each.record]
    openings = tuple(_words(f"{name} {task.title}") for task in new for name in ("", task.id or ""))
    values = {"status": "dropped", "reason": "Its file now gives it as a task."}
    return [
        Step(each.uid, {**values}, each) for each in left if _words(each.title).startswith(openings)
    ]


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold())) + " "


def drops_in(plan: Diff) -> list[str]:
    dropped = [step.record for step in plan.steps if step.record and step.data]
    if not dropped:
        return []
    return [f"A newer hand-off no longer lists, and so drops, {_listing(dropped)}."]


def left_open(reader: Reader, task_uids: Collection[str]) -> Iterator[str]:
    for task in reader.get_many(task_uids).values():
        if still_open := lookup.open_followups(reader, task):
            yield f"{task.id} is {task.status}, and leaves open {_listing(still_open)}."


def _may_be_dropped(followup: Record) -> bool:
    return (
        followup.source_uid is not None
        and not followup.mirrored
        # Whoever reopened it after a drop wants it kept.
        and "dropped" not in followup.origin
    )


def _dropping(followup: Record, hand_off: Record, is_news: bool) -> Step:
    where = f" in {hand_off.source.path}" if hand_off.source else ""
    values = {
        "status": "dropped",
        "reason": f"The hand-off of {day(hand_off.created_at)}{where} no longer lists it.",
        "origin": merged_origin(followup, {"dropped": [followup.status, followup.version + 1]}),
    }
    # A candidate was never shown, so nobody needs to hear that it has gone.
    data = {"dropped_by_hand_off": True} if is_news and followup.status == "open" else None
    return Step(followup.uid, values, followup, data=data)


def _taking_back(followup: Record) -> Step | None:
    """A hand-off may have been read before its list was finished. A person's word always stands."""
    status, version = followup.origin.get("dropped", (None, None))
    if version != followup.version:
        return None
    origin = merged_origin(followup, {"dropped": None})
    return Step(followup.uid, {"status": status, "reason": None, "origin": origin}, followup)


def _listing(followups: list[Record]) -> str:
    named = "; ".join(
        f'{each.id} "{each.title[:_TITLE_LENGTH]}{"…" if len(each.title) > _TITLE_LENGTH else ""}"'
        for each in followups[:_NAMED_IN_A_WARNING]
    )
    more = len(followups) - _NAMED_IN_A_WARNING
    return f"{named}; and {more:,} more" if more > 0 else named
