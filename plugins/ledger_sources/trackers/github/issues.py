"""An issue or pull request as a task. The API and `gh` spell the same fields differently.

Anyone can write an issue, so its text is never read for findings, lessons or follow-ups.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ledger.errors import InvalidInput, UnreadableSource
from ledger.model.drafts import Draft
from ledger.model.kinds import CLOSED, UNKNOWN
from ledger.model.records import Link
from ledger.model.sources import Parsed, SourceFile, SourceWarning
from ledger_sources.syntax.json_lines import read_rows
from ledger_sources.syntax.values import LooseRow, as_text
from ledger_sources.trackers.tasks import DEPENDS_ON, sections

_GH_DEFAULT_LIMIT = 30
_NOT_DONE = {"not_planned": "not planned", "duplicate": "duplicate"}


def read_export(file: SourceFile) -> Iterator[Parsed]:
    found = list(read_rows(file, lambda raw, line: [task_of(raw, line)]))
    statuses = [each.status for each in found if isinstance(each, Draft)]
    if UNKNOWN in statuses:
        yield SourceWarning("It gives no states. Add `state,stateReason` to the fields of --json.")
    elif len(statuses) == _GH_DEFAULT_LIMIT or not set(statuses) & {*CLOSED}:
        yield SourceWarning("It may be partial: without `--state all --limit N`, gh lists 30 open.")
    yield from found


def is_export_of(path: Path, api_url: str) -> bool:
    """False for the list of another repository. One without addresses is taken for this one's."""
    try:
        drafts = read_export(SourceFile.of(path.name, path.read_bytes()))
        urls = {each.fields.get("url") for each in drafts if isinstance(each, Draft)}
    except (OSError, UnreadableSource):
        return True  # Its records can no longer follow the file.
    named = {_repository(url).lower() for url in urls if url}
    return not named or any(api_url.lower().endswith(f"/{each}") for each in named)


def task_of(raw: dict[str, Any], line: int | None = None) -> Draft:
    row = LooseRow(raw)
    if not (number := row.text("number")).isdecimal():
        raise InvalidInput(f"The issue {row.text('title')[:60]!r} has no number.")
    url = row.text("html_url", "url")
    repository = _repository(url)
    is_pull = "pull_request" in row or "merged_at" in row or "/pull/" in url
    status, reason = _status(row, is_pull)
    tags = ["github", *_names(row, "labels", "name")]
    tags += ["pull-request"] if is_pull else ["not-planned"] if reason == "not planned" else []
    parents = _references(row, "parent", repository) or [
        _reference({"number": each.rpartition("/")[2], "url": each}, repository)
        for each in row.items("parent_issue_url")
    ]
    comments = [LooseRow(each) for each in row.items("comments") if isinstance(each, dict)]
    return Draft(
        "task",
        row.text("title") or f"#{number}",
        sections(row.text("body"), [("Comment", each.text("body")) for each in comments]),
        id=f"#{number}",
        aliases=[f"GH-{number}", *([f"{repository}#{number}"] if repository else [])],
        status=status,
        raw_status=row.text("state").lower() or None,
        reason=reason,
        parent=next(iter(parents), None),
        links=[Link(DEPENDS_ON, each) for each in _references(row, "blocked_by", repository)],
        tags=tags,
        fields={
            "url": url or None,
            "type": "pull request" if is_pull else "issue",
            "assignee": ", ".join(_names(row, "assignees", "login")) or None,
            "milestone": ", ".join(_names(row, "milestone", "title")) or None,
        },
        created_at=row.date("created_at"),
        updated_at=row.date("updated_at"),
        status_at=row.date("closed_at", "merged_at") if status in CLOSED else None,
        line=line,
    )


def _status(row: LooseRow, is_pull: bool) -> tuple[str, str | None]:
    state, pull = row.text("state").lower(), LooseRow(row.get("pull_request") or {})
    if state == "merged" or row.get("merged_at") or pull.get("merged_at"):
        return "done", "merged"
    if state == "open" or row.get("closed") is False:
        return "in_progress" if is_pull else "open", None
    if state != "closed" and not row.get("closed"):
        return UNKNOWN, None
    reason = "closed unmerged" if is_pull else _NOT_DONE.get(row.text("state_reason").lower())
    return "cancelled" if reason else "done", reason


def _entries(row: LooseRow, key: str) -> list[Any]:
    """`gh` wraps some lists as GraphQL does."""
    value = row.get(key)
    return list(value["nodes"]) if isinstance(value, dict) and "nodes" in value else row.items(key)


def _names(row: LooseRow, key: str, field: str) -> list[str]:
    named = (each.get(field) if isinstance(each, dict) else each for each in _entries(row, key))
    return list(filter(None, map(as_text, named)))


def _references(row: LooseRow, key: str, own: str) -> list[str]:
    issues = (each for each in _entries(row, key) if isinstance(each, dict) and "number" in each)
    return [_reference(each, own) for each in issues]


def _reference(issue: dict[str, Any], own: str) -> str:
    repository = _repository(as_text(issue.get("url")))
    return f"{'' if repository == own else repository}#{issue['number']}"


def _repository(url: str) -> str:
    """From the address of an issue or pull request, on the site or in the API."""
    return "/".join(urlsplit(url).path.split("/")[-4:-2])
