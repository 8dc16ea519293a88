"""OpenSpec: `openspec/changes/NAME/`. A change is over once it is archived or all ticked."""

import re
from collections.abc import Iterator

from ledger import Draft, hookimpl
from ledger.errors import UnreadableSource
from ledger.model.kinds import CLOSED
from ledger.model.sources import SourceFormat
from ledger.text.date_shapes import ISO_DAY
from ledger_sources.prose.prose_file import ProseFile
from ledger_sources.syntax.page_roles import first_title
from ledger_sources.workflows.decision_lists import NON_GOAL, decisions, exclusions
from ledger_sources.workflows.layout import Layout, beside, companion
from ledger_sources.workflows.work_items import WorkItem, numbered_tasks, rolled_up

_ARCHIVED = rf"(?i)/changes/archived?/(?:({ISO_DAY})-)?"


def _read(page: ProseFile) -> Iterator[Draft]:
    file, part = page.file, page.file.location.stem.lower()
    archived = re.search(_ARCHIVED, file.path)
    name = file.location.parent.name.removeprefix(f"{archived[1]}-" if archived else "")
    tasks = numbered_tasks(page, name) if part == "tasks" else _tasks_beside(page, name)
    change = WorkItem(name, 1, 1, id=name, status=rolled_up(tasks), type="change")
    if archived:
        change.status, change.raw_status = "done", f"archived {archived[1] or ''}".strip()
    if part == "proposal" or (part == "tasks" and not companion(file, "proposal.md")):
        yield _described(change, page).draft()
    if part == "tasks":
        if archived:
            _close_unticked(tasks)
        yield from (task.draft(parent=name) for task in tasks)
    else:
        yield from decisions(page, name, "accepted" if change.status == "done" else "proposed")
        yield from exclusions(page, name, NON_GOAL)


def _tasks_beside(page: ProseFile, name: str) -> list[WorkItem]:
    tasks = companion(page.file, "tasks.md")
    try:
        return numbered_tasks(ProseFile(tasks, untagged=True), name) if tasks else []
    except UnreadableSource as error:
        raise UnreadableSource(f"The tasks.md beside it gives its status. {error}") from error


def _described(change: WorkItem, page: ProseFile) -> WorkItem:
    title = re.sub(
        r"(?i)^(?:change )?(?:proposal|change|tasks)(?::\s*|$)", "", first_title(page.file)
    )
    change.title = title if len(title.split()) > 1 else change.title.replace("-", " ")
    why = (each for each in page.outline.headings if each.title.lower() in ("why", "summary"))
    change.text = next((page.outline.section(each) for each in why), "")
    if number := re.match(r"\d{3,4}(?=-[a-z])", change.id or ""):
        change.aliases.append(f"change {number[0]}")
    return change


def _close_unticked(tasks: list[WorkItem]) -> None:
    """Where nobody ticked anything the work was done; else an open box was left out."""
    were_ticked = any(task.status == "done" for task in tasks)
    for task in tasks:
        if task.status not in CLOSED:
            task.status = "cancelled" if were_ticked else "done"
            task.raw_status = "unticked in an archived change"


def _companions(path: str) -> list[str]:
    return beside(path, "proposal.md" if path.lower().endswith("/tasks.md") else "tasks.md")


@hookimpl
def register_sources() -> list[SourceFormat]:
    folders = ("*", "archive/*", "archived/*")
    names = ("proposal", "tasks", "design")
    patterns = [f"**/openspec/changes/{each}/{name}.md" for each in folders for name in names]
    return [Layout("openspec", patterns, _read, companions=_companions)]
