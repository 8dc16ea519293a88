"""The made-up project that the demo runs on."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import orjson

STALE_PLAN = """\
# Plan: incremental export of mentions

1. Add `updated_at` and its trigger to the mentions table via an id-131 migration.
2. Make {132.38} depend on that migration, and export only the rows changed since the last run.
"""

CORRECTED_PLAN = """\
# Plan: incremental export of mentions

id-131 is done, so the schema change gets a migration of its own.

1. Add `updated_at` and its trigger to the mentions table in a new migration under {132.38}.
2. Export only the rows changed since the last run, as DR-060 requires.
3. Describe the new tables in the operator's guide (FUP-1).
"""


def write(root: Path) -> None:
    for name, content in _files().items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content, encoding="utf-8")


def _ago(days: int) -> str:
    return (datetime.now(UTC) - timedelta(days=days)).date().isoformat()


def _issue(issue_id: str, title: str, status: str, age: int, **more: str) -> str:
    issue = {"id": issue_id, "title": title, "status": status, "issue_type": "task"}
    return orjson.dumps({**issue, "created_at": _ago(age), **more}).decode() + "\n"


def _decision(number: int, title: str, status: str, age: int, text: str) -> str:
    return (
        f"# DR-{number:03}: {title}\n\nDate: {_ago(age)}\n\n## Status\n\n{status}\n\n"
        f"## Decision\n\n{text}\n"
    )


def _files() -> dict[str, str]:
    return {
        ".beads/issues.jsonl": "".join(
            (
                _issue(
                    "id-131",
                    "Move entities to the new schema",
                    "closed",
                    40,
                    description="One batch of migrations for entities and their relationships.",
                    closed_at=_ago(12),
                    close_reason="All migrations are applied in production",
                ),
                _issue("id-132", "Incremental export", "in_progress", 20),
                _issue("id-132.38", "Export only changed mentions", "open", 9),
                _issue("id-140", "Rate-limit the search endpoint", "blocked", 6),
            )
        ),
        "docs/decisions/DR-047-export-everything-nightly.md": _decision(
            47,
            "Export everything nightly",
            "Superseded by DR-060",
            90,
            "Each night the exporter writes every table in full.",
        ),
        "docs/decisions/DR-060-export-only-what-changed.md": _decision(
            60,
            "Export only what changed",
            "Accepted",
            21,
            "A full export now takes six hours. The exporter keeps a watermark for each table.",
        ),
        "docs/decisions/DR-061-one-tenant-per-database.md": _decision(
            61,
            "One tenant per database",
            "Accepted",
            15,
            "Each customer has a database of its own, so no query can cross tenants.",
        ),
        "DEVLOG.md": (
            f"# Devlog\n\n## {_ago(12)} Schema move finished (id-131)\n\n"
            "The last migration ran in four minutes.\n\n"
            "FOLLOW-UP: Describe the new tables in the operator's guide.\n\n"
            "LESSON: Build large indexes concurrently, or the migration blocks all writes.\n\n"
            f"## {_ago(2)} Review of the download page\n\n"
            "FINDING[high]: A download link stays valid after its account is closed.\n"
        ),
    }
