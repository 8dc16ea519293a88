"""What never leaves this machine, and what leaves only when the user has said so."""

import re
from collections import defaultdict
from functools import cached_property

from ledger.mirror.scan.places import Places
from ledger.model.records import PARENT, Record
from ledger.share.change import SHARED, Change
from ledger.share.folder import SharedFolder
from ledger.share.handles import is_from_file
from ledger.store import lookup
from ledger.store.reader import Reader, Where
from ledger.text.markers import find_marker

FINDINGS = "finding(s) or note(s) that report one. `ledger share --findings` shares them"
PRIVATE = "record(s) from private sources"
UNRATIFIED = "decision(s) taken from the owner's words. Each goes once it is ratified"
SUMMARIES = "summary note(s) made at compaction, which quote the owner"
_SHORTEST_TELLING_TITLE = 12
_TELLING_RUN = 4
_PROSE = ("journal", "plan")


def is_ready(record: Record) -> bool:
    """A checked plan is not memory, and a rule taken from the owner's words waits for `ratify`."""
    is_quote = record.kind == "decision" and "quote" in record.fields
    return not (record.is_gate_draft or (is_quote and record.status != "accepted"))


def without_quote(decision: Record) -> str:
    """Its text, less a closing paragraph of the owner's words that only answer a proposal.

    Where the title is made of those words, they are the rule that was ratified.
    """
    quote = " ".join(str(decision.fields.get("quote", "")).split())
    rest, _, last = decision.text.rpartition("\n\n")
    said = " ".join(word for word in last.split() if word != ">")
    is_rule = quote[:_SHORTEST_TELLING_TITLE] in decision.title
    return rest if rest and not is_rule and said.endswith(quote) else decision.text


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

    def reason_to_keep_change(self, change: Change) -> str | None:
        """A finding that came from the folder can be reported again here, with more to tell."""
        values = change.values
        tells_more = "text" in values or "evidence" in values.get("fields", ())
        is_kept = change.kind == "finding" and tells_more and not self._folder.takes_findings
        return FINDINGS if is_kept else None

    def is_private(self, record: Record) -> bool:
        return record.source is not None and self._places.is_private(record.source.path)

    def _tells_of_finding(self, record: Record) -> bool:
        if record.kind == "finding" or is_from_file(record):
            return record.kind == "finding"
        text = f"{record.title}\n{record.text}"
        if any(each and each.kind == "finding" for each in map(find_marker, text.splitlines())):
            return True
        if record.kind not in _PROSE:
            return False
        said = _spaced(_words(text))
        signs = (*self._signs.get(None, ()), *self._signs.get(record.actor.session or "", ()))
        return any(sign in said for sign in signs) or any(
            each.kind == "finding" for each in lookup.referrers(self._reader, record, [PARENT])
        )

    @cached_property
    def _signs(self) -> dict[str | None, set[str]]:
        """The words that give a finding away: under None anywhere, and in its own session.

        A captured title has lost its markup, and may be cut or put together from a table's cells.
        """
        signs: dict[str | None, set[str]] = defaultdict(set)
        for each in self._reader.records(Where(["finding"])):
            words = _words(each.title)[: -1 if each.title.endswith("…") else None]
            if len(" ".join(words)) >= _SHORTEST_TELLING_TITLE:
                signs[None].add(_spaced(words))
            if words and each.actor.session:
                starts = range(max(len(words) - _TELLING_RUN, 0) + 1)
                signs[each.actor.session] |= {_spaced(words[n : n + _TELLING_RUN]) for n in starts}
        return signs

    @cached_property
    def _places(self) -> Places:
        return Places(self._folder.location, self._folder.config, self._reader, is_shared=True)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def _spaced(words: list[str]) -> str:
    return f" {' '.join(words)} "
