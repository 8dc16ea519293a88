"""Kiro: `.kiro/specs/NAME/`, with tasks numbered anew in each spec."""

from collections.abc import Iterator

from ledger import Draft, hookimpl
from ledger.model.sources import SourceFormat
from ledger_sources.prose.prose_file import ProseFile
from ledger_sources.workflows.decision_lists import NON_GOAL, decisions, exclusions
from ledger_sources.workflows.layout import Layout
from ledger_sources.workflows.work_items import numbered_tasks, spec_drafts


def _read(page: ProseFile) -> Iterator[Draft]:
    spec = page.file.location.parent.name
    if page.file.location.stem.lower() == "tasks":
        yield from spec_drafts(spec, numbered_tasks(page, spec))
    else:
        yield from decisions(page, spec)
        yield from exclusions(page, spec, NON_GOAL)


@hookimpl
def register_sources() -> list[SourceFormat]:
    names = ("tasks", "design", "requirements", "research")
    return [Layout("kiro", [f"**/.kiro/specs/**/{name}.md" for name in names], _read)]
