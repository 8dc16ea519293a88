"""Tells where the ledger's status is not the one in the file in front of the user."""

from collections.abc import Iterator

from ledger.mirror.diff.statements import Keys
from ledger.mirror.scan.cache import Cache
from ledger.mirror.scan.places import Places
from ledger.model.standing import live_status
from ledger.store.reader import Reader

_NAMED = 5


def disagreements(reader: Reader, places: Places, cache: Cache) -> Iterator[str]:
    if places.refs.side_branch is None and not places.live_branches():
        return
    keys = Keys(reader.log.ledger_id)
    for path in cache.watched:
        stated = cache.layout(keys.source_uid(path)).statuses
        stored = reader.statuses_of(stated)
        records = reader.get_many(uid for uid in stored if stored[uid] != stated[uid]).values()
        told = [
            f"{each.id} is {live_status(each)}"
            + (f", not {stated[each.uid]}" if each.status != stated[each.uid] else "")
            for each in records
            if each.mirrored and each.stated_status != stated[each.uid]
        ]
        if told:
            more = f"; and {len(told) - _NAMED:,} more" if len(told) > _NAMED else ""
            yield f"{path} differs from what other checkouts say: {'; '.join(told[:_NAMED])}{more}."
