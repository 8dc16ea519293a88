"""What has to be read again, or relabelled, when git has moved and no file shows it."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial

from ledger.mirror import registry
from ledger.mirror.diff.steps import relabelling
from ledger.mirror.scan.survey import git_state
from ledger.mirror.sync.sync_context import SyncContext
from ledger.store.reader import Stream


def files_to_read_again(context: SyncContext) -> set[str]:
    cache, checkout = context.cache, context.checkout
    if cache.seen.get("git") == git_state(context.places):
        return set()
    again = {path for path, entry in cache.entries() if entry.waiting}
    branch, base, earlier = checkout.refs.side_branch, checkout.base, cache.seen.get("base")
    if base != earlier and cache.files:
        moved = checkout.changed_between(earlier, base)
        due = (
            cache.files.keys() if moved is None else moved | context.companions.dependent_on(moved)
        )
        for path, entry in cache.entries():
            if path in due:
                cache.remember(path, entry._replace(is_edited=True))
    if branch is None:
        again.update(_changed_by_others(context))
    elif (branch, base) != (cache.seen.get("branch"), earlier):
        # What counts as the branch's own change depends on where it began.
        again.update(path for path, entry in cache.entries() if entry.is_edited)
    cache.seen |= {"branch": branch, "base": base}
    return again


def follow_renames(context: SyncContext, gone: list[Stream]) -> list[Stream]:
    """Moves the labels of the branches that were renamed. Returns those that have really ended."""
    ended = []
    for branch in gone:
        old, writer = branch.state["name"], context.writer
        last_used = datetime.fromisoformat(writer.reader.log.of_record(branch.uid)[-1].recorded_at)
        new = context.checkout.new_name_of(old, since=int(last_used.timestamp()))
        if new is None or new == context.checkout.refs.default:
            ended.append(branch)
            continue
        clone = context.checkout.clone
        with context.writing():
            for uid in registry.sources_of(branch):
                context.revise(uid, partial(relabelling, old=old, new=new, clone=clone))
                registry.note_branch(writer.transaction, context.keys, new, clone, uid)
            registry.note_ended(writer.transaction, branch)
    return ended


def _changed_by_others(context: SyncContext) -> Iterator[str]:
    """A file can be changed and changed back between two reads, as by a merge and a revert."""
    cache, reader = context.cache, context.writer.reader
    head = reader.log.head().position
    changed = reader.sources_changed_after(cache.seen.get("compared_at", 0))
    cache.seen["compared_at"] = head
    for uid, path in context.neighbours.present.items():
        if uid in changed and (entry := cache.entry(path)) and changed[uid] > entry.position:
            yield path
