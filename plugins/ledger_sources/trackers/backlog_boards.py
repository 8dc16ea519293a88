"""What Backlog.md's settings and folders say of a task, beyond the task's own file."""

import posixpath
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ledger.model.kinds import CLOSED, UNKNOWN
from ledger.model.sources import SourceFile
from ledger.text.status_words import task_status
from ledger_sources.syntax.front_matter import plain_settings

ROOTS = ("backlog", ".backlog")
SETTINGS = ("backlog.config.yml", *(f"**/{root}/config.y*ml" for root in ROOTS))
_FOLDERS = ("tasks", "completed", "drafts", "archive/tasks", "archive/drafts")


class _Board(NamedTuple):
    folders: tuple[str, ...]
    columns: tuple[str, ...]


def patterns_under(root: str) -> list[str]:
    return [f"{root}/{folder}/*.md" for folder in _FOLDERS]


def board_patterns(settings: SourceFile) -> Iterator[str]:
    for folder in _board(settings.path, settings.text).folders:
        yield from patterns_under(folder)


def board_status(file: SourceFile, column: str, stated: str) -> tuple[str, str | None]:
    """Its status, and why, if that is not what its column's words say."""
    path = file.path.lower()
    boards = (_board(each.path, each.text) for each in file.settings)
    mine = [each for each in boards if any(path.startswith(f"{root}/") for root in each.folders)]
    status = _of_column(column.casefold(), mine[0].columns, stated) if mine else stated
    if status in CLOSED or not (mine or set(ROOTS) & {*path.split("/")}):
        return status, None
    folder = posixpath.dirname(path)
    if folder.endswith("/completed"):
        return "done", "moved to completed/"
    if folder.endswith(("/archive/tasks", "/archive/drafts")):
        return "cancelled", "archived"
    return status, None


def _of_column(column: str, columns: tuple[str, ...], stated: str) -> str:
    if column not in columns or stated in CLOSED:
        return stated
    # People add "Blocked" after "Done", and do not mean what the tool takes it for.
    has_done = any(task_status(each) == "done" for each in columns)
    if column == columns[-1] and len(columns) > 1 and (stated == UNKNOWN or not has_done):
        return "done"
    if stated == UNKNOWN:
        return "open" if column == columns[0] else "in_progress"
    return stated


@lru_cache(maxsize=32)
def _board(path: str, text: str) -> _Board:
    values, (here, name) = plain_settings(text), posixpath.split(path.lower())
    folders: tuple[str, ...] = (here,)
    if name == SETTINGS[0]:
        named = values.text("backlog_directory").lower().replace("\\", "/")
        roots = [named] if named else ROOTS
        folders = tuple(posixpath.normpath(posixpath.join(here, root)) for root in roots)
    return _Board(folders, tuple(each.casefold() for each in values.names("statuses")))
