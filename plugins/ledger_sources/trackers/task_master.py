"""Task Master's `tasks.json`: tagged or legacy, with subtasks and the journals inside `details`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ledger import hookimpl
from ledger.errors import UnreadableSource
from ledger.model.drafts import Draft
from ledger.model.kinds import CLOSED
from ledger.model.records import Link
from ledger.model.sources import Parsed, SourceFile, SourceFormat, SourceWarning
from ledger.text.dates import parse_date
from ledger.text.status_words import task_status
from ledger_sources.syntax.json_lines import load_json_file
from ledger_sources.syntax.values import LooseRow, as_text
from ledger_sources.trackers.task_notes import marked_in, reported_in
from ledger_sources.trackers.tasks import DEPENDS_ON, DistinctKeys, sections

# The tag that Task Master moves a legacy file's tasks to, so that they stay the same records.
_DEFAULT_TAG = "master"
_TASK_LIST = re.compile(r'"tasks"\s*:\s*\[', re.IGNORECASE)
_OWN_KEYS = re.compile(r'"(?:testStrategy|subtasks|details)"\s*:', re.IGNORECASE)
_TASK_KEYS = [re.compile(rf'"{key}"\s*:', re.IGNORECASE) for key in ("id", "title", "status")]
_ENTRY_TAG = re.compile(r"<(/?)info added on ([^<>\n]{0,60})>", re.IGNORECASE)
_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)*")
_TITLE_KEY = re.compile(r'(?<!\\)"title"\s*:', re.IGNORECASE)


class TaskMaster:
    name = "task-master"
    patterns = ("**/.taskmaster/tasks/*.json", "**/.taskmaster/tasks.json", "**/tasks/tasks.json")

    def detect(self, file: SourceFile) -> int:
        if file.location.suffix.lower() == ".md":
            return 0
        listed = file.head.lstrip().startswith("{") and _TASK_LIST.search(file.head)
        if listed and all(key.search(file.head) for key in _TASK_KEYS):
            return 95 if _OWN_KEYS.search(file.head) else 60
        folders = file.path.lower().split("/")
        return 90 if ".taskmaster" in folders and folders[-1] == "tasks.json" else 0

    def parse(self, file: SourceFile) -> Iterator[Parsed]:
        document = load_json_file(file)
        lines, keys = _title_lines(document, file.text), DistinctKeys()
        for tag, content in _tags(document).items():
            group = LooseRow(content if isinstance(content, dict) else {})
            if "tasks" not in group:
                yield SourceWarning(f"The tag {tag!r} has no list of tasks.", lost_record=True)
            metadata = group.get("metadata", "meta")
            created = LooseRow(metadata).date("created") if isinstance(metadata, dict) else None
            yield from _Tag(tag, created, lines, keys).read(group.items("tasks"), parent=None)


@hookimpl
def register_sources() -> list[SourceFormat]:
    return [TaskMaster()]


def _tags(document: object) -> dict[str, Any]:
    if isinstance(document, dict):
        tagged = {
            tag: content
            for tag, content in document.items()
            if isinstance(content, dict) and "tasks" in LooseRow(content)
        }
        if isinstance(LooseRow(document).get("tasks"), list) or document.get("tasks") == []:
            untagged = "legacy" if _DEFAULT_TAG in tagged else _DEFAULT_TAG
            return {untagged: document, **tagged}
        if tagged:
            return {tag: each for tag, each in document.items() if isinstance(each, dict)}
    raise UnreadableSource("It has no list of tasks, at the top or under a tag.")


def _title_lines(document: object, text: str) -> dict[int, int]:
    """The line of each titled object, by its `id()`. JSON keeps the order of the file."""
    lines, position, line = {}, 0, 1
    for titled, match in zip(_titled(document), _TITLE_KEY.finditer(text), strict=False):
        line += text.count("\n", position, match.start())
        lines[id(titled)], position = line, match.start()
    return lines


def _titled(value: object) -> Iterator[object]:
    if isinstance(value, dict):
        for key, each in value.items():
            if key.lower() == "title":
                yield value
            yield from _titled(each)
    elif isinstance(value, list):
        for each in value:
            yield from _titled(each)


@dataclass(slots=True)
class _Tag:
    name: str
    created_at: str | None
    lines: dict[int, int]
    keys: DistinctKeys

    def read(self, entries: list[Any], parent: Draft | None) -> Iterator[Parsed]:
        rows = [LooseRow(entry if isinstance(entry, dict) else {}) for entry in entries]
        siblings = {row.text("id") for row in rows}
        for position, row in enumerate(rows, 1):
            if not row.text("id", "title", "description"):
                owner = f"task {parent.id}" if parent else f"the tag {self.name!r}"
                yield SourceWarning(f"Entry {position} of {owner} is no task.", lost_record=True)
                continue
            details, journal = _split_details(row.text("details"))
            task = self._task(row, details, parent, siblings)
            yield task
            yield from marked_in(details, task, task.updated_at)
            yield from self._journal(task, journal)
            yield from self.read(row.items("subtasks"), task)

    def _task(self, row: LooseRow, details: str, parent: Draft | None, siblings: set[str]) -> Draft:
        task_id = _full_id(row.text("id"), parent)
        title, status = row.text("title"), task_status(row.text("status"))
        text = sections(
            row.text("description"),
            [
                ("Details", details),
                ("Acceptance criteria", row.text("acceptance_criteria")),
                ("Test strategy", row.text("test_strategy")),
            ],
        )
        needed = map(as_text, row.items("dependencies"))
        updated = row.date("updated_at")
        return Draft(
            "task",
            title or ("" if text else f"Task {task_id}"),
            text,
            id=task_id or None,
            aliases=_aliases(task_id),
            status=status,
            raw_status=row.text("status") or None,
            parent=parent.id if parent else None,
            parent_key=parent.key if parent else None,
            # In a subtask, a plain number is a sibling if there is one, and a task otherwise.
            links=[
                Link(DEPENDS_ON, _full_id(each, parent) if each in siblings else each)
                for each in filter(None, needed)
            ],
            tags=row.names("tags", "labels"),
            fields={key: row.text(key) or None for key in ("priority", "assignee")},
            created_at=row.date("created_at")
            or min(filter(None, (self.created_at, updated)), default=None),
            updated_at=updated,
            status_at=row.date("completed_at") or updated if status in CLOSED else None,
            scope=self.name,
            line=self.lines.get(id(row.raw)),
            key=self.keys.take(f"{self.name}:{task_id or title}", title),
        )

    def _journal(self, task: Draft, entries: list[tuple[str, str]]) -> Iterator[Parsed]:
        for stamp, text in entries:
            written = parse_date(stamp)
            yield Draft(
                "journal",
                text=text,
                parent=task.id,
                parent_key=task.key,
                created_at=written,
                scope=self.name,
                line=task.line,
                key=self.keys.take(f"{task.key}@{stamp}", text),
            )
            yield from reported_in(text, task, written)


def _full_id(stated: str, parent: Draft | None) -> str:
    if parent and parent.id and stated and not stated.startswith(f"{parent.id}."):
        return f"{parent.id}.{stated}"
    return stated


def _aliases(task_id: str) -> list[str]:
    if not _NUMBER.fullmatch(task_id):
        return []
    prefixes = ("task", "id", "subtask") if "." in task_id else ("task", "id")
    return [f"{prefix}-{task_id}" for prefix in prefixes]


def _split_details(details: str) -> tuple[str, list[tuple[str, str]]]:
    """What stands outside the `<info added on TIME>` blocks, and each block with its time."""
    opening, *rest = _ENTRY_TAG.split(details)
    outside, entries = [opening.strip()], []
    for closes, stamp, text in zip(rest[0::3], rest[1::3], rest[2::3], strict=True):
        if closes:
            outside.append(text.strip())
        elif text.strip():
            entries.append((stamp.strip(), text.strip()))
    return "\n\n".join(filter(None, outside)), entries
