"""Scanner reports in SARIF 2.1."""

import re
from collections.abc import Iterator

from ledger import hookimpl
from ledger.model.sources import Parsed, SourceFile, SourceFormat

_MARKS = re.compile(r'"\$schema"\s*:\s*"[^"]*sarif|"runs"\s*:\s*\[\s*\{\s*"(?:tool|results)"', re.I)


class Sarif:
    name = "sarif"
    patterns = ("*.sarif", "*.sarif.json")

    def detect(self, file: SourceFile) -> int:
        # By name even when empty, so that a failed scan is reported and not passed over.
        if file.location.name.lower().endswith((".sarif", ".sarif.json")):
            return 100
        is_document = file.location.suffix.lower() != ".jsonl" and file.head.lstrip()[:1] == "{"
        return 96 if is_document and _MARKS.search(file.head) else 0

    def parse(self, file: SourceFile) -> Iterator[Parsed]:
        from ledger_sources.sarif.runs import read_report

        return read_report(file)


@hookimpl
def register_sources() -> list[SourceFormat]:
    return [Sarif()]
