"""The folders in which coding agents keep one note a file, beside an index, `MEMORY.md`."""

import re
from collections.abc import Iterator

from ledger import hookimpl
from ledger.model.sources import Parsed, SourceFile, SourceFormat
from ledger.text.date_shapes import MONTH_IN_NAME
from ledger_sources.syntax.front_matter import peek_front_matter
from ledger_sources.syntax.instructions import NOT_INSTRUCTIONS, is_instruction
from ledger_sources.syntax.page_roles import MARKDOWN, is_memory_index

_FOLDERS = ("memory", "memories", "memory-bank", "agent-memory")
_TYPE = re.compile(r"(?mi)^\s*type\s*:\s*[\"']?(user|feedback|project|reference)\b")


class MemoryNotes:
    name = "memory-notes"
    patterns = (
        *(f"**/.*/{folder}/**/*.md" for folder in _FOLDERS),
        *("/memory/*.md", "memory-bank/*.md", "/memory.md", "**/memory/memory.md"),
        *NOT_INSTRUCTIONS,
    )

    def detect(self, file: SourceFile) -> int:
        if file.location.suffix.lower() not in MARKDOWN or is_instruction(file):
            return 0
        if peek_front_matter(file.head).text("name") and _TYPE.search(file.head[:2000]):
            return 85
        if is_memory_index(file):
            return 55
        in_folder = any(part.lower() in _FOLDERS for part in file.location.parts[-3:-1])
        # A dated file is that day's log, and one called a hand-off is a hand-off.
        is_log = re.search(rf"(?i){MONTH_IN_NAME}|hand.?o|\b(?:dev|work)?log\b", file.location.name)
        return 45 if in_folder and not is_log else 0

    def parse(self, file: SourceFile) -> Iterator[Parsed]:
        from ledger_sources.notes.memories import read_memory

        return read_memory(file)


@hookimpl
def register_sources() -> list[SourceFormat]:
    return [MemoryNotes()]
