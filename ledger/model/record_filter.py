"""Picks records for triage, by what a scanner's results are usually sorted by."""

from dataclasses import dataclass
from typing import NamedTuple

from ledger.model.records import Record

UNRATED = "unrated"
TOP_FOLDER = "."


class Facets(NamedTuple):
    """What a record can be picked by. Each is empty where it has none."""

    severity: str
    tool: str
    rule: str
    folder: str

    @classmethod
    def of(cls, record: Record) -> "Facets":
        given = record.fields
        path = str(given.get("path") or (record.source.path if record.source else ""))
        folder = path.replace("\\", "/").removeprefix("./").rpartition("/")[0]
        return cls(
            record.severity or UNRATED,
            str(given.get("tool") or given.get("reporter") or ""),
            str(given.get("rule") or ""),
            folder or (TOP_FOLDER if path else ""),
        )


@dataclass(slots=True, frozen=True)
class RecordFilter:
    """An empty part matches all. A folder includes those inside it, but `.` is the top alone."""

    severity: str = ""
    tool: str = ""
    rule: str = ""
    folder: str = ""

    def admits(self, facets: Facets) -> bool:
        folder = self.folder.replace("\\", "/").removeprefix("./").rstrip("/")
        return (
            self.severity.lower() in ("", facets.severity)
            and self.tool.casefold() in ("", facets.tool.casefold())
            and self.rule.casefold() in ("", facets.rule.casefold())
            and (not folder or f"{facets.folder}/".startswith(f"{folder}/"))
        )
