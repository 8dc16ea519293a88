"""GitHub's issues and pull requests: from a saved `gh ... --json`, or followed through its API."""

from collections.abc import Iterator
from pathlib import Path

from ledger import Gap, Inventory, hookimpl
from ledger.model.services import Fetched, Service
from ledger.model.sources import Parsed, SourceFile, SourceFormat
from ledger_sources.syntax.json_lines import sample_rows
from ledger_sources.syntax.values import LooseRow


class GitHub:
    name = "github"
    patterns = ()
    is_local = False

    def detect(self, file: SourceFile) -> int:
        rows = [LooseRow(row) for row in sample_rows(file)]
        # GitHub says `state`. Rows with a `status` are another tracker's.
        is_issue = ("number" in row and "title" in row and "status" not in row for row in rows)
        return 96 if any(is_issue) else 0

    def parse(self, file: SourceFile) -> Iterator[Parsed]:
        from ledger_sources.trackers.github.issues import read_export

        return read_export(file)

    def target(self, root: Path, given: str | None) -> str:
        from ledger_sources.trackers.github.repositories import api_url

        return api_url(root, given)

    def takes_over(self, root: Path, target: str, export: str) -> bool:
        from ledger_sources.trackers.github.issues import is_export_of

        return is_export_of(root / export, target)

    def fetch(self, target: str, cursor: str | None, seconds: float) -> Fetched:
        from ledger_sources.trackers.github.changes import fetch_changes

        return fetch_changes(target, cursor, seconds)


@hookimpl
def register_sources() -> list[SourceFormat]:
    return [GitHub()]


@hookimpl
def register_services() -> list[Service]:
    return [GitHub()]


@hookimpl
def find_gaps(project: Inventory) -> Iterator[Gap]:
    from ledger_sources.trackers.github.repositories import remote_on_github

    if GitHub.name not in project.sources and (remote := remote_on_github(project.root)):
        message = f"The issues and pull requests of {remote} are not followed."
        yield Gap("github", message, "ledger connect github", offer=True)
