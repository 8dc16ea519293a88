"""spec-kit: `specs/NNN-name/`, whose tasks start again at T001 in each feature."""

import re
from collections.abc import Iterator

from ledger import Draft, hookimpl
from ledger.model.sources import SourceFile, SourceFormat
from ledger_sources.prose.prose_file import ProseFile
from ledger_sources.workflows.decision_lists import NON_GOAL, decisions, exclusions
from ledger_sources.workflows.layout import Layout
from ledger_sources.workflows.work_items import numbered_tasks, spec_drafts

_TASK = r"\[.\]\W*(?:[A-Z]+-?)?\d"


def _read(page: ProseFile) -> Iterator[Draft]:
    # The whole name, since two features can have one number.
    feature = page.file.location.parent.name
    if page.file.location.stem.lower() == "tasks":
        tasks = numbered_tasks(page, feature)
        # Among tasks with ids, a box without one is a check that the feature is finished.
        has_ids = 2 * sum(task.id is not None for task in tasks) > len(tasks)
        for task in tasks:
            task.parent = task.parent if task.parent and task.parent.id else None
        yield from spec_drafts(feature, [task for task in tasks if task.id or not has_ids])
    else:
        yield from decisions(page, feature)
        yield from exclusions(page, feature, NON_GOAL)


def _confidence(file: SourceFile) -> int:
    """Tasks that are not boxes are left to the reader of free-form trackers."""
    is_free_form = file.location.stem.lower() == "tasks" and not re.search(_TASK, file.head)
    return 0 if is_free_form else 94


@hookimpl
def register_sources() -> list[SourceFormat]:
    names = ("tasks", "research", "spec", "plan")
    patterns = [f"**/specs/**/[0-9][0-9][0-9]*/{name}.md" for name in names]
    # Tools that are modelled on it leave the number out.
    patterns += ["**/specs/*/tasks.md", "**/features/*/tasks.md", "!**/openspec/**", "!**/.kiro/**"]
    return [Layout("spec-kit", patterns, _read, confidence=_confidence)]
