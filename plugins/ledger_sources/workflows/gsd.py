"""GSD: `.planning/`. A plan is done once it has a summary, whatever its box says."""

import glob
import re
from collections.abc import Iterator

from ledger import Draft, hookimpl
from ledger.errors import UnreadableSource
from ledger.model.ids import id_key
from ledger.model.kinds import CLOSED, UNKNOWN
from ledger.model.sources import SourceFile, SourceFormat
from ledger.text.id_shapes import REQUIREMENT_ID
from ledger.text.markdown import plain
from ledger.text.markdown.spans import within
from ledger.text.status_words import task_status
from ledger_sources.prose.prose_file import ProseFile
from ledger_sources.syntax.page_roles import first_title
from ledger_sources.workflows import work_items
from ledger_sources.workflows.decision_lists import (
    NON_GOAL,
    OUT_OF_SCOPE,
    decisions,
    exclusion_spans,
    exclusions,
)
from ledger_sources.workflows.layout import Layout
from ledger_sources.workflows.work_items import WorkItem

_PHASE = r"(?P<noun>Phase) (?P<number>\d+[A-Za-z]?(?:\.\d+)*)"
_PLAN = r"(?:Plan )?(?P<id>\d+[A-Za-z]?(?:\.\d+)*-\d+[a-z]?)(?:-[\w-]*?PLAN(?:\.md)?)?"
_REQUIREMENT = rf"(?P<id>{REQUIREMENT_ID})"
_LATER = r"(?i)\b(?:future|deferred|later|v[2-9][\d.x+]* requirements)\b"
_PATTERNS = (
    *("roadmap.md", "requirements.md", "project.md", "state.md"),
    *("milestones/*roadmap.md", "milestones/*requirements.md", "**/*context.md", "todos/*/*.md"),
)


def _read(page: ProseFile) -> Iterator[Draft]:
    location = page.file.location
    name, is_archived = location.stem.lower(), _is_archived(page.file)
    if location.parent.parent.name == "todos":
        yield _todo(page).draft()
    elif name.endswith("context"):
        yield from decisions(page, location.parent.name, grouped=True)
    else:
        items = _quick_tasks(page) if name == "state" else _items(page)
        if is_archived:
            items = _only_here(items, page.file)
        yield from (item.draft() for item in items)
        if not is_archived:
            yield from decisions(page, None, grouped=True)
        # What one milestone left out, a later one may have built.
        yield from exclusions(page, None, NON_GOAL if is_archived else OUT_OF_SCOPE)


def _is_archived(file: SourceFile) -> bool:
    return file.location.parent.name == "milestones"


def _items(page: ProseFile) -> list[WorkItem]:
    name = page.file.location.stem.lower()
    if name.endswith("roadmap"):
        return _roadmap(page)
    return _requirements(page) if name.endswith("requirements") else []


def _roadmap(page: ProseFile) -> list[WorkItem]:
    """A phase stands there up to three times: as a box, as a heading and as a row of progress."""
    outline, boxes = page.outline, work_items.boxes(page, f"{_PHASE}|{_PLAN}")
    sections = [work_items.section(page, each, _PHASE) for each in outline.headings]
    phases: dict[str, WorkItem] = {}
    for item in (*boxes, *sections, *_progress(page)):
        if item.id and item.id.startswith("Phase"):
            phase = phases.setdefault(id_key(item.id), item)
            phase.type, phase.parent, phase.text = (
                "phase",
                None,
                max(phase.text, item.text, key=len),
            )
            if phase.status in (None, "open", UNKNOWN) and item.status not in (None, UNKNOWN):
                phase.status, phase.raw_status = item.status, item.raw_status
    summaries = [each.location.name for each in page.file.companions]
    plans = {item.id: item for item in boxes if item.id and item.id[0].isdigit()}
    for number, plan in plans.items():
        plan.type, plan.aliases = "plan", [f"plan {number}"]
        plan.parent = phases.get(id_key(f"Phase {number.partition('-')[0]}"))
        has_summary = any(re.fullmatch(rf"{number}(?:-.*)?-SUMMARY.md", each) for each in summaries)
        if plan.status not in CLOSED and has_summary:
            plan.status, plan.raw_status = "done", "it has a summary"
    for phase in phases.values():
        if phase.raw_status is None:
            own = [plan for plan in plans.values() if plan.parent is phase]
            phase.status = "done" if _is_archived(page.file) else work_items.rolled_up(own)
    return [*phases.values(), *plans.values()]


def _progress(page: ProseFile) -> Iterator[WorkItem]:
    for table in page.outline.tables:
        header = [plain(cell).lower() for cell in table.header]
        for row in table.rows if header[0] == "phase" and "status" in header else ():
            cell = r"(?:Phase )?(\d+[A-Za-z]?(?:\.\d+)*)(?:[.:]? +(?:[—–-] )?([^\W\d].*)|$)"
            if named := re.match(cell, plain(row.cells[0])):
                stated = plain(row.cells[header.index("status")])
                phase = WorkItem(named[2] or "", row.line, row.line + 1, id=f"Phase {named[1]}")
                phase.status, phase.raw_status = task_status(stated), stated
                yield phase


def _requirements(page: ProseFile) -> list[WorkItem]:
    found = {item.line: item for item in work_items.boxes(page, _REQUIREMENT) if item.id}
    excluded = exclusion_spans(page)
    for heading in page.outline.headings:
        if re.search(_LATER, heading.title):
            for listed in work_items.top_items(page, (heading.body_line, heading.end)):
                later = work_items.bullet(page, listed, _REQUIREMENT)
                if later.id and not any(start <= later.line < end for start, end in excluded):
                    later.status = "deferred"
                    found.setdefault(later.line, later)
    first = {item.id: item for item in reversed(found.values())}
    for table in page.outline.tables:
        for row in work_items.rows(table, _REQUIREMENT):
            if (item := first.get(row.id)) and item.status == "open" and row.status == "done":
                item.status, item.raw_status = row.status, row.raw_status
    for item in first.values():
        item.type, item.parent = "requirement", None
    return sorted(first.values(), key=lambda each: each.line)


def _only_here(items: list[WorkItem], file: SourceFile) -> list[WorkItem]:
    """An archive repeats phases of the files around it, but may use a requirement's id anew."""
    for other in file.companions:
        if other.location.stem.lower().rpartition("-")[2] not in ("roadmap", "requirements"):
            continue
        try:
            theirs = {
                id_key(each.id or ""): each for each in _items(ProseFile(other, untagged=True))
            }
        except UnreadableSource as error:
            raise UnreadableSource(f"{other.path} may repeat its items. {error}") from error
        is_later = not _is_archived(other) or _version(other) > _version(file)
        for item in list(items):
            if twin := theirs.get(id_key(item.id or "")):
                if item.type == "requirement":
                    is_repeat = is_later and (item.status not in CLOSED or item.title == twin.title)
                else:
                    is_repeat = not (is_later and _is_archived(other))
                items = [each for each in items if each is not item or not is_repeat]
    for item in items:
        item.tags.append("archived")
        if item.parent not in items:
            item.parent = None
    return items


def _version(file: SourceFile) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", file.location.stem)]


def _quick_tasks(page: ProseFile) -> list[WorkItem]:
    found: dict[str, WorkItem] = {}
    for heading in page.outline.headings:
        is_log = "quick tasks" in heading.title.lower()
        for table in within(page.outline.tables, (heading.line, heading.end)) if is_log else ():
            for row in (row for row in table.rows if len(row.cells) > 1):
                number, title = plain(row.cells[0]).removeprefix("quick-"), plain(row.cells[1])
                if re.fullmatch(r"\d[\w-]*", number):
                    task = WorkItem(title, row.line, row.line + 1, id=f"quick-{number}")
                    task.status, task.type = "done", "quick task"
                    task.aliases = [] if number.isdecimal() else [number]
                    found.setdefault(number, task)
    return list(found.values())


def _todo(page: ProseFile) -> WorkItem:
    file, outline = page.file, page.outline
    title = page.matter.text("title") or first_title(file) or file.location.stem
    todo = WorkItem(title, 1, outline.end, page.text([(outline.body_line, outline.end)]))
    todo.status, todo.type = task_status(file.location.parent.name), "todo"
    return todo


def _companions(path: str) -> list[str]:
    root = glob.escape(path[: path.lower().rindex(".planning/")]) + ".planning"
    kind = path.rpartition("/")[2].rpartition("-")[2].upper().removesuffix(".MD")
    wanted = [f"{root}/*-SUMMARY.md"] if kind == "ROADMAP" else []
    if "/milestones/" in path and kind in ("ROADMAP", "REQUIREMENTS"):
        wanted += [f"{root}/{kind}.md", f"{root}/milestones/*-{kind}.md"]
    return wanted


def _confidence(file: SourceFile) -> int:
    """Other tools keep a free-form roadmap in `.planning` too."""
    is_roadmap = file.location.stem.lower().endswith("roadmap")
    return 0 if is_roadmap and not re.search(r"Phase \d", file.text) else 94


@hookimpl
def register_sources() -> list[SourceFormat]:
    patterns = [f"**/.planning/{each}" for each in _PATTERNS]
    return [Layout("gsd", patterns, _read, confidence=_confidence, companions=_companions)]
