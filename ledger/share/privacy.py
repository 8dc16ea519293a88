"""What never leaves this machine, and what leaves only when the user has said so."""

from functools import cached_property

from ledger.mirror.scan.places import Places
from ledger.model.records import PARENT, Record
from ledger.share.change import SHARED
from ledger.share.folder import SharedFolder
from ledger.store import lookup
from ledger.store.reader import Reader, Where
from ledger.text.markers import find_marker

FINDINGS = "finding(s) or note(s) that report one. `ledger share --findings` shares them"
PRIVATE = "record(s) from private sources"
UNRATIFIED = "decision(s) taken from the owner's words. Each goes once it is ratified"
SUMMARIES = "summary note(s) made at compaction, which quote the owner"
_SHORTEST_TELLING_TITLE = 12


def is_ready(record: Record) -> bool:
    """A checked plan is not memory, and a rule taken from the owner's words waits for `ratify`."""
    is_quote = record.kind == "decision" and "quote" in record.fields
    return not (record.is_gate_draft or (is_quote and record.status != "accepted"))


class Privacy:
    def __init__(self, folder: SharedFolder, reader: Reader) -> None:
        self._folder = folder
        self._reader = reader

    def reason_to_keep(self, record: Record) -> str | None:
        if SHARED in record.origin:
            return None  # Whoever can read the folder has it already.
        if self.is_private(record):
            return PRIVATE
        if record.kind == "journal" and "compaction" in record.tags:
            return SUMMARIES
        if not self._folder.takes_findings and self._tells_of_finding(record):
            return FINDINGS
        return None

    def is_private(self, record: Record) -> bool:
        return record.source is not None and self._places.is_private(record.source.path)

    def _tells_of_finding(self, record: Record) -> bool:
        if record.kind != "journal":
            return record.kind == "finding"
        text = f"{record.title}\n{record.text}"
        if any(each and each.kind == "finding" for each in map(find_marker, text.splitlines())):
            return True
        text = text.casefold()
        return any(title in text for title in self._finding_titles) or any(
            each.kind == "finding" for each in lookup.referrers(self._reader, record, [PARENT])
        )

    @cached_property
    def _finding_titles(self) -> set[str]:
        titles = (each.title.removesuffix("…") for each in self._reader.records(Where(["finding"])))
        return {each.casefold() for each in titles if len(each) >= _SHORTEST_TELLING_TITLE}

    @cached_property
    def _places(self) -> Places:
        return Places(self._folder.location, self._folder.config, self._reader, is_shared=True)
