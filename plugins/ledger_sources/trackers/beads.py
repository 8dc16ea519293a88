"""The beads tracker's export, `.beads/issues.jsonl`, as its Go and Rust versions write it."""

import re
from collections.abc import Iterator
from typing import Any

from ledger import Gap, Inventory, hookimpl
from ledger.errors import InvalidInput
from ledger.model.drafts import Draft
from ledger.model.kinds import CLOSED
from ledger.model.records import PARENT, SUPERSEDED_BY, Link
from ledger.model.services import Service
from ledger.model.sources import Parsed, SourceFile, SourceFormat, SourceWarning
from ledger.model.standing import STALE_EXPORT
from ledger.model.times import day
from ledger.text.status_words import task_status
from ledger_sources.syntax.json_lines import read_rows, sample_rows
from ledger_sources.syntax.values import LooseRow, as_text
from ledger_sources.trackers import beads_database
from ledger_sources.trackers.task_notes import marked_in, reported_in
from ledger_sources.trackers.tasks import DEPENDS_ON, RELATED, DistinctKeys, link_type, sections

# A dependency is written on the issue that waits, or that was replaced.
_LINK_TYPES = {
    "": DEPENDS_ON,
    "blocks": DEPENDS_ON,
    "blocked-by": DEPENDS_ON,
    "conditional-blocks": DEPENDS_ON,
    "waits-for": DEPENDS_ON,
    "parent-child": PARENT,
    "relates-to": RELATED,
    "supersedes": SUPERSEDED_BY,
}
_CHILD_ID = re.compile(r"(.+)\.\d+")


class Beads:
    name = "beads"
    patterns = ("**/.beads/issues.jsonl", "**/.beads/beads.jsonl")
    settings = beads_database.SETTINGS
    independent_lines = True

    def detect(self, file: SourceFile) -> int:
        rows = map(LooseRow, sample_rows(file))
        issues = [row for row in rows if "id" in row and "title" in row and "kind" not in row]
        if any("issue_type" in row for row in issues):
            return 95
        if ".beads" in file.location.parts and file.location.stem.lower() in ("issues", "beads"):
            return 90 if file.location.suffix.lower() == ".jsonl" else 0
        return 60 if any("status" in row for row in issues) else 0

    def parse(self, file: SourceFile) -> Iterator[Parsed]:
        issues: dict[tuple[str | None, object], tuple[Draft, LooseRow]] = {}

        def read(raw: dict[str, Any], line: int) -> Iterator[Parsed]:
            row = LooseRow(raw)
            if not _is_issue(row):
                yield _other_row(row, line)
                return
            issue = _issue(row, line)
            identity = (issue.id, issue.created_at or issue.title)
            if earlier := issues.get(identity):
                # A merge that keeps both sides leaves two states of one issue.
                yield SourceWarning(
                    f"{issue.id} is also on line {earlier[0].line}; the later update counts.", line
                )
            if not earlier or str(issue.updated_at or "") >= str(earlier[0].updated_at or ""):
                issues[identity] = issue, row

        yield from read_rows(file, read)
        keys = DistinctKeys()
        is_stale = beads_database.why_not_live(str(file.location.parent), file.settings)
        for issue, row in issues.values():
            if not issue.parent and (child := _CHILD_ID.fullmatch(issue.id or "")):
                issue.parent = child[1]
            issue.key = keys.take(str(issue.id), issue.title)
            issue.tags += [STALE_EXPORT] if is_stale else []
            yield issue
            if issue.raw_status != "tombstone":
                yield from marked_in(row.text("description"), issue, issue.created_at)
                for text, written in _notes(row):
                    yield from reported_in(text, issue, written)


@hookimpl
def register_sources() -> list[SourceFormat]:
    return [Beads()]


@hookimpl
def register_services() -> list[Service]:
    return [beads_database.BeadsDatabase(Beads())]


@hookimpl
def find_gaps(project: Inventory) -> Iterator[Gap]:
    return beads_database.gaps(project)


def _is_issue(row: LooseRow) -> bool:
    marked = row.raw.get("_type")
    return marked == "issue" if marked else "id" in row or "title" in row


def _other_row(row: LooseRow, line: int) -> Parsed:
    if row.raw.get("_type") == "memory" and row.text("value"):
        name = row.text("key")
        return Draft("lesson", text=row.text("value"), id=name or None, line=line)
    keys = ", ".join(list(row.raw)[:4]) or "none"
    return SourceWarning(f"It is no issue, so it was left out. Its keys: {keys}.", line)


def _issue(row: LooseRow, line: int) -> Draft:
    if not (issue_id := row.text("id")):
        raise InvalidInput(f"The issue {row.text('title')[:60]!r} has no id.")
    raw_status = row.text("status")
    status = task_status(raw_status)
    ended = ("deleted_at", "delete_reason") if raw_status.lower() == "tombstone" else ()
    links = _links(row)
    parent = next((link for link in links if link.type == PARENT), None)
    return Draft(
        "task",
        row.text("title") or issue_id,
        _text(row),
        id=issue_id,
        status=status,
        raw_status=raw_status or None,
        reason=row.text(*ended[1:], "close_reason") or None if status in CLOSED else None,
        parent=parent.id if parent else row.text("parent", "parent_id") or None,
        links=[link for link in links if link is not parent],
        tags=row.names("labels"),
        fields={
            "type": row.text("issue_type", "type") or None,
            "priority": row.text("priority") or None,
            "assignee": row.text("assignee") or None,
            "external_ref": row.text("external_ref") or None,
        },
        created_at=row.date("created_at"),
        updated_at=row.date("updated_at"),
        status_at=row.date(*ended[:1], "closed_at") if status in CLOSED else None,
        line=line,
    )


def _links(row: LooseRow) -> list[Link]:
    links = []
    for entry in row.items("dependencies"):
        dependency = LooseRow(entry if isinstance(entry, dict) else {"id": entry})
        if target := dependency.text("depends_on_id", "depends_on", "id"):
            stated = link_type(dependency.text("type", "dependency_type", "dep_type"))
            links.append(Link(_LINK_TYPES.get(stated, stated), target))
    if successor := row.text("superseded_by"):
        links.append(Link(SUPERSEDED_BY, successor))
    return links


def _comments(row: LooseRow) -> list[LooseRow]:
    entries = row.items("comments")
    return [
        LooseRow(each if isinstance(each, dict) else {"text": as_text(each)}) for each in entries
    ]


def _text(row: LooseRow) -> str:
    return sections(
        row.text("description"),
        [
            ("Design", row.text("design")),
            ("Acceptance criteria", row.text("acceptance_criteria")),
            ("Notes", row.text("notes")),
            *((_byline(each), each.text("text", "body", "content")) for each in _comments(row)),
        ],
    )


def _byline(comment: LooseRow) -> str:
    author, written = comment.text("author"), comment.date("created_at")
    return (
        "Comment" + (f" by {author}" if author else "") + (f", {day(written)}" if written else "")
    )


def _notes(row: LooseRow) -> list[tuple[str, str | None]]:
    """What was written along the way, and when. A description is the task, not a follow-up."""
    last = row.date("closed_at", "updated_at", "created_at")
    notes = [(row.text("notes"), last), (row.text("close_reason"), last)]
    for comment in _comments(row):
        notes.append((comment.text("text", "body", "content"), comment.date("created_at") or last))
    return [note for note in notes if note[0]]
