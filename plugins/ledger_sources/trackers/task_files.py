"""One Markdown file a task, with front matter: Backlog.md, ordna and trackers like them."""

import re
from collections.abc import Iterator
from functools import partial

from ledger import hookimpl
from ledger.errors import UnreadableSource
from ledger.model.drafts import Draft
from ledger.model.kinds import CLOSED, UNKNOWN
from ledger.model.records import Link
from ledger.model.sources import Parsed, SourceFile, SourceFormat
from ledger.text.dates import writes_day_first
from ledger.text.id_shapes import DOTTED_NUMBER
from ledger.text.markdown import Outline, outline, plain
from ledger.text.status_words import task_status
from ledger_sources.syntax.conflicts import refuse_conflicts
from ledger_sources.syntax.doubtful_dates import date_doubts
from ledger_sources.syntax.front_matter import peek_front_matter, split_front_matter
from ledger_sources.syntax.instructions import NOT_INSTRUCTIONS, is_instruction
from ledger_sources.syntax.page_roles import is_markdown, page_role, refuse_non_record
from ledger_sources.syntax.values import LooseRow
from ledger_sources.trackers import backlog_boards
from ledger_sources.trackers.task_notes import marked_in, reported_in
from ledger_sources.trackers.tasks import BLOCKS, DEPENDS_ON, RELATED

_FOLDERS = ("tasks", ".tasks", "tickets", ".tickets", "issues", ".issues", "todos")
_TASK_KEYS = ("assignee", "priority", "dependencies", "depends_on", "deps", "parent_task_id")
_ID_IN_NAME = re.compile(rf"(?:[A-Za-z]{{1,12}}-)?{DOTTED_NUMBER}(?![^\W_])(?!-\d\d-\d\d)")
_NUMBERED = re.compile(rf"([A-Za-z]+)-({DOTTED_NUMBER})")
_NOT_A_TASK_ID = re.compile(r"(?:adr|decision|dec|dr|doc|m)[-_ ]?\d+", re.IGNORECASE)
_SECTION_MARK = re.compile(r"(?m)^<!-- [A-Z_:]+:(?:BEGIN|END) -->\n?")
_NOTES = re.compile(r"\b(?:notes?|progress|summary|log|comments?|follow[- ]?ups?)\b", re.IGNORECASE)
_LINK_KEYS = {
    DEPENDS_ON: ("dependencies", "depends_on", "deps", "blocked_by"),
    BLOCKS: ("blocks",),
    RELATED: ("related", "relates_to"),
}


class TaskFiles:
    name = "task-files"
    patterns = (
        *(
            each
            for root in backlog_boards.ROOTS
            for each in backlog_boards.patterns_under(f"**/{root}")
        ),
        *(f"**/{folder}/**/*.md" for folder in _FOLDERS),
        *NOT_INSTRUCTIONS,
    )
    settings = backlog_boards.SETTINGS
    version = 2

    def patterns_from(self, settings: SourceFile) -> Iterator[str]:
        return backlog_boards.board_patterns(settings)

    def detect(self, file: SourceFile) -> int:
        if not is_markdown(file) or is_instruction(file):
            return 0
        folders = file.path.lower().split("/")[:-1]
        at_home = any(name in (*_FOLDERS, "completed", "drafts") for name in folders[-2:])
        if page_role(file):
            return 45 if at_home else 0
        values = peek_front_matter(file.head)
        if _NOT_A_TASK_ID.fullmatch(values.text("id")) or "decisions" in folders[-1:]:
            return 0
        if "status" not in values:
            # Claimed so that a file cut short is reported, and is not taken for a journal.
            return 50 if at_home and _NUMBERED.fullmatch(values.text("id")) else 0
        has_task_keys = any(key in values for key in _TASK_KEYS)
        if "id" in values and (has_task_keys or at_home):
            return 92 if has_task_keys and at_home else 85
        if task_status(values.text("status")) == UNKNOWN:
            return 0
        return 65 if at_home else 55 if "id" in values and "title" in values else 0

    def parse(self, file: SourceFile) -> Iterator[Parsed]:
        refuse_non_record(file)
        refuse_conflicts(file.text)
        matter = split_front_matter(file.text)
        if not matter.values:
            raise UnreadableSource("It has no front matter with an id, a title and a status.")
        page = outline(file.text)
        task = _task(file, matter.values, matter.body, page)
        yield from date_doubts(file.text)
        yield task
        yield from _in_notes(task, page)


@hookimpl
def register_sources() -> list[SourceFormat]:
    return [TaskFiles()]


def _task(file: SourceFile, values: LooseRow, body: str, page: Outline) -> Draft:
    named = _ID_IN_NAME.match(file.location.stem)
    task_id = _patterned(values.text("id") or (named[0] if named else file.location.stem), file)
    former = _former_id(task_id, values)

    def current(target: str) -> str:
        old = _NUMBERED.fullmatch(target)
        if former and old and old[1].lower() == "task":
            return f"{task_id.partition('-')[0]}-{old[2]}"
        return _patterned(target, file)

    folders = file.path.lower().split("/")[-3:-1]
    date = partial(values.date, day_first=writes_day_first(file.text))
    raw_status = values.text("status")
    stated = task_status(raw_status or file.default_status or "")
    status, moved = backlog_boards.board_status(file, raw_status, stated)
    updated = date("updated_date", "updated_at", "updated", "modified")
    closed = date("completed_date", "completed_at", "completed", "closed_at", "closed")
    return Draft(
        "task",
        values.text("title") or _heading(page) or file.location.stem,
        _SECTION_MARK.sub("", body).strip() or values.text("description"),
        id=task_id,
        aliases=[former] if former else [],
        status=status,
        raw_status=raw_status or None,
        reason=values.text("close_reason", "resolution") or moved,
        parent=current(values.text("parent_task_id", "parent", "parent_id")) or None,
        links=[
            Link(link_type, current(target))
            for link_type, keys in _LINK_KEYS.items()
            for target in values.names(*keys)
        ],
        tags=[*values.names("labels", "tags"), *(["archived"] if "archive" in folders else [])],
        fields={
            key: ", ".join(values.names(key)) or None
            for key in ("type", "priority", "assignee", "milestone")
        },
        created_at=date("created_date", "created_at", "created", "date"),
        updated_at=updated,
        status_at=closed or updated if status in CLOSED else None,
        line=_status_line(page),
    )


def _patterned(task_id: str, file: SourceFile) -> str:
    if file.id_pattern and task_id.isdecimal():
        return file.id_pattern.format(n=int(task_id))
    return task_id


def _former_id(task_id: str, values: LooseRow) -> str | None:
    """Backlog.md starts with the prefix `task`, and renaming it leaves old references behind."""
    numbered = _NUMBERED.fullmatch(task_id)
    if numbered and "created_date" in values and numbered[1].lower() not in ("task", "draft"):
        return f"task-{numbered[2]}"
    return None


def _heading(page: Outline) -> str:
    return next((plain(heading.title) for heading in page.headings if heading.level == 1), "")


def _status_line(page: Outline) -> int:
    settings = enumerate(page.lines[: page.body_line - 1], 1)
    return next((number for number, line in settings if line.lower().startswith("status")), 1)


def _in_notes(task: Draft, page: Outline) -> Iterator[Parsed]:
    """Outside its notes only markers count: an unticked criterion is the task's own work."""
    written = task.status_at or task.updated_at or task.created_at
    read_to = page.body_line
    for heading in page.headings:
        if heading.level > 1 and heading.line >= read_to and _NOTES.search(heading.title):
            before = "\n".join(page.lines[read_to - 1 : heading.line - 1])
            yield from marked_in(before, task, written, read_to)
            read_to = heading.end
            yield from reported_in(
                page.text(heading.line, heading.end), task, written, heading.line
            )
    yield from marked_in("\n".join(page.lines[read_to - 1 :]), task, written, read_to)
