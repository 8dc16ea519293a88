"""Cline's and Roo's `memory-bank/`, which has no ids: an item's status is its heading's."""

import re
from collections.abc import Iterator

from ledger import Draft, hookimpl
from ledger.model.sources import SourceFile, SourceFormat
from ledger.text.date_shapes import ISO_DAY
from ledger.text.dates import parse_date
from ledger.text.headlines import fingerprint, headline, says_nothing
from ledger.text.markdown import plain
from ledger.text.status_words import section_status
from ledger_sources.notes.memories import notes_in
from ledger_sources.prose.prose_file import ProseFile
from ledger_sources.workflows.checklists import checklist_items
from ledger_sources.workflows.decision_lists import decision_spans, decisions
from ledger_sources.workflows.layout import Layout

# Roo appends entries, each of which opens with such a line.
_ENTRY = rf"(?m)^(?:[-*] +)?\**\[({ISO_DAY}[^\]\n]*)\]\**\s*[-:–—]\s*(.+)"
_NAMES = ("progress", "activecontext", "systempatterns", "decisionlog")


def _read(page: ProseFile) -> Iterator[Draft]:
    name = page.file.location.stem.lower()
    if name == "decisionlog":
        yield from _logged_decisions(page)
        return
    yield from notes_in(page)
    yield from decisions(page, None, grouped=True)
    if name == "progress":
        headings = page.outline.headings
        latest = {heading.title: heading for heading in headings if section_status(heading.title)}
        # Roo repeats the headings in each entry, and never closes an older entry's next steps.
        old = [each for each in headings if latest.get(each.title, each) is not each]
        for item in checklist_items(page, skipped=decision_spans(page), bullets=True):
            if item.status == "done" or not any(h.line < item.line < h.end for h in old):
                if timed := re.match(_ENTRY, item.text):
                    item.title = headline(plain(timed[2]))
                yield item.draft()


def _entries(page: ProseFile) -> list[tuple[int, str, str]]:
    found = ((n, re.match(_ENTRY, line)) for n, line in page.outline.prose_lines())
    return [(n, entry[1], entry[2]) for n, entry in found if entry]


def _logged_decisions(page: ProseFile) -> Iterator[Draft]:
    entries = _entries(page)
    ends = [*(line for line, _, _ in entries[1:]), page.outline.end]
    for (line, written, words), end in zip(entries, ends, strict=False):
        if not (re.search(r"(?i)memory bank|log of updates", words) or says_nothing(words)):
            yield Draft(
                "decision",
                headline(words),
                page.text([(line, end)]),
                status="accepted",
                created_at=parse_date(written),
                line=line,
                key=fingerprint(written, words),
            )


def _confidence(file: SourceFile) -> int:
    """A decision log in any other form is a register."""
    is_log = file.location.stem.lower() == "decisionlog"
    has_entries = len(re.findall(_ENTRY, file.head)) > 1
    return 0 if is_log and not has_entries else 94 if is_log else 60


@hookimpl
def register_sources() -> list[SourceFormat]:
    folders = ("memory-bank", "memory_bank", ".memory-bank", "cline_docs")
    patterns = [f"**/{folder}/{name}.md" for folder in folders for name in _NAMES]
    return [Layout("memory-bank", patterns, _read, confidence=_confidence)]
