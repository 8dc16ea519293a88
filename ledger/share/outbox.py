"""Finds the changes in this machine's log that belong in the shared folder."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice

from ledger.mirror import STANDARD_INPUT
from ledger.model.events import Event
from ledger.model.kinds import KINDS
from ledger.model.records import Record
from ledger.share.change import SHARED, Change, Values
from ledger.share.folder import SharedFolder
from ledger.share.handles import handle_of, is_from_file
from ledger.share.merge import Merged
from ledger.share.privacy import UNRATIFIED, Privacy
from ledger.store.reader import Reader

EARLIER = "record(s) from before this project shared"
_PAGE = 1000


class Outbox:
    def __init__(self, folder: SharedFolder, reader: Reader, since: int) -> None:
        """Nothing up to the position `since` goes: nobody on this machine has agreed to that."""
        self._reader = reader
        self._since = since
        self._privacy = Privacy(folder, reader)
        self._kept: dict[str, str] = {}

    @property
    def kept_back(self) -> Counter[str]:
        """How many records stayed here, for each reason."""
        return Counter(self._kept.values())

    def pages(self, after: int, up_to: int) -> Iterator[tuple[int, list[tuple[Record, Change]]]]:
        """The last position of each page of the log, and the changes in it."""
        events = self._reader.log.after(after, up_to)
        while page := list(islice(events, _PAGE)):
            own = [each for each in page if may_be_change(each)]
            yield page[-1].position, self._changes(own) if own else []

    def count_earlier(self) -> int:
        """How many records only wait for the user's word."""
        for _ in self.pages(0, self._since):
            pass
        return self.kept_back[EARLIER]

    def reason_to_keep(self, record: Record) -> str | None:
        is_own = not (SHARED in record.origin or is_from_file(record))
        is_earlier = is_own and record.position <= self._since
        return self._privacy.reason_to_keep(record) or (EARLIER if is_earlier else None)

    def _changes(self, events: list[Event]) -> list[tuple[Record, Change]]:
        positions = {each.position for each in events}
        by_record: dict[str, list[Event]] = {}
        for event in events:
            by_record.setdefault(event.record, []).append(event)
        found = []
        for uid, record in self._reader.stored(by_record).items():
            history = by_record[uid]
            is_file_alone = record.mirrored and all(each.actor.role == "file" for each in history)
            if record.erased or record.is_gate_draft or is_file_alone:
                continue
            if len(history) != record.version:
                history = self._reader.log.of_record(uid)
            merged = Merged()
            for event, change in merged.replay(history):
                if event.position not in positions:
                    continue
                reason = self.reason_to_keep(record) or self._privacy.reason_to_keep_change(change)
                if reason := reason or (EARLIER if event.position <= self._since else None):
                    self._kept[uid] = reason
                else:
                    change.values = self._portable(change.values)
                    found.append((event.position, record, change))
            if not (merged.ids or is_from_file(record)):
                self._kept[uid] = UNRATIFIED
        return [(record, change) for _, record, change in sorted(found, key=lambda each: each[0])]

    def _portable(self, values: Values) -> Values:
        """With handles in place of uids. A reference to a private record is left out."""
        links = values.get("links", ())
        handles = self._handles([values.get("parent_uid"), *(each["uid"] for each in links)])
        values = dict(values)
        if parent := values.get("parent_uid"):
            values["parent_uid"] = handles.get(parent)
        if links:
            values["links"] = [
                {"type": each["type"], "record": handles[each["uid"]]}
                if each["uid"]
                else {"type": each["type"], "id": each["id"]}
                for each in links
                if each["uid"] in (None, *handles)
            ]
        return values

    def _handles(self, uids: Collection[str | None]) -> dict[str, str]:
        handles = {uid: uid for uid in uids if uid}
        for uid, record in self._reader.stored(handles).items():
            handles[uid] = handle_of(record)
            if self._privacy.is_private(record):
                del handles[uid]
        return handles


def may_be_change(event: Event) -> bool:
    """Cheap, and true of every event that is one."""
    if event.noun not in KINDS or SHARED in event.data:
        return False
    if event.actor.role != "file" or event.version > 1:
        return True
    source = (event.body or {}).get("source")
    return source is None or source["path"] == STANDARD_INPUT
