"""Small sources, as people write them."""

import json
from datetime import UTC, datetime, timedelta

BEADS = ".beads/issues.jsonl"


def days_ago(days):
    return (datetime.now(UTC) - timedelta(days=days)).strftime("%Y-%m-%d")


def beads(**statuses):
    """`beads(a1="open")` is the issue bd-a1. A pair gives its title too."""
    rows = []
    for name, stated in statuses.items():
        status, title = (stated, f"Work on {name}") if isinstance(stated, str) else stated
        rows.append({"id": f"bd-{name}", "title": title, "status": status, "issue_type": "task"})
    return "".join(json.dumps(row) + "\n" for row in rows)


def adr(number, title, status="Accepted", body=None):
    body = body or f"We settle on {title.lower()}."
    return f"# {number}. {title}\n\n## Status\n\n{status}\n\n## Decision\n\n{body}\n"


def entry(day, title, text):
    return f"## {day} {title}\n\n{text}\n\n"


def journal(*entries):
    return "# Devlog\n\n" + "".join(entries)


def hand_off(day, *next_steps):
    listed = "".join(f"- {step}\n" for step in next_steps)
    return f"# Hand-off {day}\n\nThe export works now.\n\n## Next\n\n{listed}"


def task_file(number, title, status):
    return f"---\nid: task-{number}\ntitle: {title}\nstatus: {status}\n---\n\nAbout {title}.\n"


def statuses(ledger, kind):
    """By title."""
    return {record.title: record.status for record in ledger.list(kind).records}


def notes(ledger):
    """The journal entries that are no commits."""
    return [record for record in ledger.list("journal").records if "commit" not in record.tags]
