"""Trackers that follow no tool: TODO, ROADMAP and BACKLOG files, and a file for each task."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import PurePosixPath

from ledger import Draft, hookimpl
from ledger.errors import UnreadableSource
from ledger.model.ids import id_key
from ledger.model.kinds import UNKNOWN
from ledger.model.sources import SourceFile, SourceFormat
from ledger.text.date_shapes import DATED_HEADING, YEAR
from ledger.text.id_shapes import PREFIXED_ID
from ledger.text.markdown import plain
from ledger.text.status_words import section_status, task_status
from ledger_sources.journals.formats import Journals
from ledger_sources.prose.note import Note
from ledger_sources.prose.prose_file import ProseFile
from ledger_sources.prose.scanner import scan_markers
from ledger_sources.syntax.instructions import is_agent_guide, matches
from ledger_sources.syntax.page_roles import page_role
from ledger_sources.workflows import decision_lists
from ledger_sources.workflows.checklists import LOOSE_ID, checklist_items, is_namesake
from ledger_sources.workflows.decision_lists import NON_GOAL, OUT_OF_SCOPE
from ledger_sources.workflows.layout import Layout, beside
from ledger_sources.workflows.work_items import WorkItem, section, status_line

_LISTS = ("todo", "todos", "to-do", "tasks", "backlog", "roadmap", "milestones", "task[-_]list")
_MAIN = ("tasks", "backlog", "todo", "roadmap")
"""In the order in which they have the last word on an item."""
_PLANS = ("implementation[-_]plan", "fix[-_]plan", "@fix_plan", "project[-_]plan", "task[-_]plan")
_FOLDERS = ("tasks", ".tasks", "todo", "todos", "tickets", "issues", "backlog", "stories", "plans")
_INDEXES = ("readme", "index")
_HOMES = ("", "docs/", ".agents/")
"""Where a project keeps its main tracker."""
_TRACKERS = (
    *("/todo", "!/todo/**"),  # The file of that name, and not the folder.
    *(f"{name}.md" for name in (*_LISTS, *_PLANS, "/plan", "/docs/plan", "/done", "tech*debt")),
    *(f"*[-_.]{name}.md" for name in ("todo", "tasks", "backlog", "roadmap")),
    *(f"{name}[-_.]*.md" for name in ("todo", "tasks", "backlog", "roadmap")),
    *("next[-_]steps.md", "current[-_]sprint.md", "kanban.md", "**/tracks/*/plan.md"),
    *(f"**/{folder}/{name}.md" for folder in _FOLDERS for name in _INDEXES),
    "!**/.planning/milestones.md",
)
_WORK_HEADING = (
    r"(?i)\W*(?:(?:project|development|product|feature|current|open|active|future) )?"
    r"(?:road ?map|to-?dos?(?: list)?|backlog|tasks|milestones|planned features|next steps)\W*"
)


def _read_tracker(page: ProseFile) -> Iterator[Draft]:
    name = page.file.location.stem.lower()
    is_plan = name.endswith("plan") or name in _INDEXES
    skipped = [*decision_lists.decision_spans(page), *decision_lists.exclusion_spans(page)]
    items = _not_kept_elsewhere(checklist_items(page, skipped=skipped, bullets=not is_plan), page)
    for item in items if name.endswith("plan") else ():
        # A plan's line that opens with a tracker's id cites that task, and is not a second one.
        item.tags += [LOOSE_ID] if item.id and LOOSE_ID not in item.tags else []
    yield from _drafts(items, page.file)
    taken = {item.line for item in items}
    marked = scan_markers(page.outline, Note(created_at=page.created_at, line=1))
    yield from (draft for draft in marked if draft.line not in taken)
    yield from decision_lists.decisions(page, None)
    # A to-do list is about the work in hand. A roadmap or a backlog speaks for the project.
    is_whole = re.fullmatch(r"(?:product.|project.)?(?:roadmap|backlog)", name)
    for excluded in decision_lists.exclusions(page, None, NON_GOAL):
        is_own = any(item.line < (excluded.line or 0) < item.end for item in items)
        if is_whole and not is_own and not _is_archived(page.file):
            excluded.tags = [OUT_OF_SCOPE]
        yield excluded


def _not_kept_elsewhere(items: list[WorkItem], page: ProseFile) -> list[WorkItem]:
    """A roadmap or a work list often repeats the items of the project's main tracker."""
    named = {id_key(item.id): item for item in items if item.id and not item.scope}
    repeats = set()
    for other in page.file.companions if named else ():
        if _rank(other) < _rank(page.file):
            for theirs in _items_of(other):
                if (ours := named.get(id_key(theirs.id or ""))) and is_namesake(ours, theirs):
                    repeats.add(ours)
    for item in items:
        item.parent = None if item.parent in repeats else item.parent
    return [item for item in items if item not in repeats]


def _rank(file: SourceFile) -> tuple[int, int]:
    name = file.location.stem.lower()
    return _MAIN.index(name) if name in _MAIN else len(_MAIN), len(file.location.parts)


def _items_of(file: SourceFile) -> list[WorkItem]:
    try:
        return _listed_in(file.path, file.text)
    except UnreadableSource as error:
        raise UnreadableSource(f"{file.path} may list the same items. {error}") from error


@lru_cache(maxsize=8)
def _listed_in(path: str, text: str) -> list[WorkItem]:
    page = ProseFile(SourceFile.of(path, text), untagged=True)
    return checklist_items(page, skipped=[], bullets=page.file.location.stem.lower() in _MAIN)


def _main_trackers(path: str) -> list[str]:
    name = path.rpartition("/")[2].lower().removesuffix(".md")
    names = _file_names(_MAIN[: _MAIN.index(name)] if name in _MAIN else _MAIN)
    return [*beside(path, *names), *(home + each for home in _HOMES for each in names)]


def _file_names(stems: Sequence[str]) -> list[str]:
    return [f"{spelled}.md" for each in stems for spelled in (each, each.upper())]


def _drafts(items: list[WorkItem], file: SourceFile) -> Iterator[Draft]:
    for item in items:
        item.tags += ["archived"] if _is_archived(file) else []
        yield item.draft()


def _is_archived(file: SourceFile) -> bool:
    return re.search(r"(?i)archive|(?:^|/)old/", file.path) is not None


def _read_front_page(page: ProseFile) -> Iterator[Draft]:
    """A README, or a guide for agents: only a section of work counts, and only what is marked."""
    headings = (h for h in page.outline.headings if re.fullmatch(_WORK_HEADING, plain(h.title)))
    spans = [(heading.line, heading.end) for heading in headings]
    skipped = decision_lists.exclusion_spans(page)
    items = checklist_items(page, skipped=skipped, bullets=False, spans=spans) if spans else []
    yield from _drafts([item for item in items if item.status], page.file)
    if not is_agent_guide(page.file):
        yield from decision_lists.exclusions(page, None, OUT_OF_SCOPE)


def _read_task(page: ProseFile) -> Iterator[Draft]:
    """An index that lists it outranks it. Its boxes are its own steps."""
    file, headings = page.file, page.outline.headings
    task = section(page, headings[0]) if headings else WorkItem("", 1, page.outline.end)
    stated = task.raw_status or page.matter.text("status") or status_line(page, page.preamble)
    filed = section_status(file.location.parent.name)
    if not stated or (task_status(stated) == UNKNOWN and not filed):
        return
    task.status, task.raw_status = "done" if filed == "done" else task_status(stated), stated
    task.text = page.text([(page.outline.body_line, page.outline.end)])
    task.id, task.title = _id_of(file) or task.id, task.title or file.location.stem
    if task.id and " " in task.id and not _id_of(file):
        task.id, task.title = None, f"{task.id}: {task.title}"
    if not _is_indexed(task, file):
        yield from _drafts([task], file)


def _id_of(file: SourceFile) -> str | None:
    stem = file.location.stem
    if named := re.match(rf"(?:{PREFIXED_ID}|(?:task|issue|bug|story)-\d+)(?![^\W_])", stem):
        return named[0]
    number = re.match(rf"(?!{YEAR}-?[01]\d)\d{{2,5}}(?=[-_][^\W\d])", stem)
    folder = next((each for each in reversed(file.location.parts) if each.lower() in _FOLDERS), "")
    noun = {"plans": "plan", "stories": "story", "issues": "issue", "tickets": "ticket"}
    return f"{noun.get(folder.lower(), 'task')} {number[0]}" if number else None


def _is_indexed(task: WorkItem, file: SourceFile) -> bool:
    return any(
        id_key(item.id or "") == id_key(task.id or "-")
        or (file.location.name in item.text and (item.id or not task.id))
        for index in file.companions
        for item in _items_of(index)
    )


def _task_confidence(file: SourceFile) -> int:
    """Below a tracker's front matter."""
    has_status = re.search(r"(?im)^[\W_]{0,8}status\b", file.head[:3000])
    return 48 if has_status and not page_role(file) else 0


def _front_page_confidence(file: SourceFile) -> int:
    """Without a section of work it is only a document."""
    names = r"road ?map|to-?do|backlog|tasks|milestones|planned|next steps|of.scope|non.goals"
    if not re.search(rf"(?im)^#+ .*\b(?:{names})", file.text):
        return 0
    return 46 if any(_read_front_page(ProseFile(file, untagged=True))) else 0


def _indexes(path: str) -> list[str]:
    """In the task's own folder, and in or beside the folder of all tasks, as for `q1/07-x.md`."""
    folders = (each for each in PurePosixPath(path).parents if each.name.lower() in _FOLDERS)
    folder, indexes, main = str(next(folders, path)), _file_names(_INDEXES), _file_names(_MAIN)
    near = (*beside(path, *indexes), *beside(f"{folder}/", *indexes, *main), *beside(folder, *main))
    return list(dict.fromkeys((*near, *_main_trackers(path))))


@hookimpl
def register_sources() -> list[SourceFormat]:
    task_files = [f"**/{folder}/**/*.md" for folder in _FOLDERS if folder != "plans"]
    task_files += ["**/plans/**/[0-9][0-9][0-9][-_]*.md"]
    front_pages = ("/readme.md", "/claude.md", "/agents.md", "/gemini.md")
    return [
        Layout(
            "checklist",
            _TRACKERS,
            _read_tracker,
            confidence=_list_confidence,
            elsewhere=_by_boxes,
            companions=_main_trackers,
            is_tracker=_is_list,
        ),
        Layout(
            "task-pages", task_files, _read_task, confidence=_task_confidence, companions=_indexes
        ),
        Layout("front-page", front_pages, _read_front_page, confidence=_front_page_confidence),
    ]


def _list_confidence(file: SourceFile) -> int:
    """Below an ADR about a roadmap, and below a file that is one task about a backlog."""
    is_numbered = _id_of(file) and _task_confidence(file)
    return 0 if is_numbered else 49


def _by_boxes(file: SourceFile) -> int:
    """A file of boxes that the user names is a tracker, unless it is a journal or a hand-off."""
    is_log = re.search(DATED_HEADING, file.head) or matches(Journals.patterns, file.path)
    return 30 if len(re.findall(r"(?m)^[ \t]*[-*] \[.\] ", file.head)) >= 5 and not is_log else 0


def _is_list(file: SourceFile) -> bool:
    """One that may repeat a main tracker's items can rightly give few of its own."""
    return file.location.stem.lower() in ("todo", "tasks", "backlog") and not file.companions
