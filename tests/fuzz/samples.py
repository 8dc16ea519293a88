"""One small file of each kind, with as many of its parts as fit."""

import json

WHEN = "2026-03-01T10:00:00Z"


def _lines(*rows):
    return "\n".join(map(json.dumps, rows))


WORK = """# Work
## Phase 1: Shed ✅
- [x] T001 [P] **Pour** (done 2026-03-01)
  - [-] 01-01-PLAN.md -- Level it
### KL-01 — Door
**Status:** Blocked

| Phase | Title | Status |
|---|---|---|
| 2 | Roof | Done |
## Future
- **KL-02**: ~~Paint~~
## Decisions
**Decision**: Bricks.
### D-01 Vent
**Non-goals:**
- Gas — dear
"""
_PLACE = {
    "artifactLocation": {"uri": "src/app.py", "uriBaseId": "ROOT", "index": 0},
    "region": {"startLine": 3, "endLine": 4, "startColumn": 1, "snippet": {"text": "eval(x)"}},
}
_RULE = {
    "id": "R1",
    "shortDescription": {"text": "No eval"},
    "messageStrings": {"m": {"text": "Found {0}"}},
    "defaultConfiguration": {"level": "error"},
    "properties": {"security-severity": "8.1", "tags": ["security"]},
}
_RUN = {
    "tool": {"driver": {"name": "scanner", "rules": [_RULE]}},
    "automationDetails": {"id": "nightly/1"},
    "invocations": [{"executionSuccessful": True, "endTimeUtc": WHEN}],
    "originalUriBaseIds": {"ROOT": {"uri": "file:///project/"}},
    "artifacts": [{"location": {"uri": "src/app.py"}}],
    "results": [
        {
            "ruleId": "R1",
            "ruleIndex": 0,
            "level": "warning",
            "message": {"id": "m", "arguments": ["eval"]},
            "locations": [{"physicalLocation": _PLACE}],
            "partialFingerprints": {"line": "abc"},
            "suppressions": [{"kind": "inSource", "status": "rejected"}],
        }
    ],
}
_SUBTASK = {
    "id": 1,
    "title": "Add the column",
    "status": "done",
    "dependencies": ["1.2"],
    "details": f"<info added on {WHEN}>\nIt works.\n</info added on {WHEN}>",
}

SAMPLES = {
    "docs/adr/0002-use-utc.md": (
        "---\nstatus: accepted\ndate: 2026-03-01\ntags: [time]\n---\n# 2. Use UTC\n\n"
        "Date: 03.05.2020\n\n## Status\n\nAccepted. Supersedes [ADR-1](0001-local.md)\n\n"
        "## Decision\n\nStore times in UTC.\n"
    ),
    "DECISIONS.md": (
        "# Decisions\n\n| ID | Title | Status | Date |\n|---|---|---|---|\n"
        "| DR-1 | Use UTC | Superseded by DR-2 | 2026-03-01 |\n\n"
        "## DR-2: Use TAI\n\n**Status:** accepted\nCrosswalk: DR-155\n\n"
        "## DR-3: Drop cron\n\n- Status: rejected\n"
    ),
    "DEVLOG.md": (
        "# Devlog\n\n## 2026-03-01 10:00 id-131 Caching\n\nIt was stale.\n\nFOLLOW-UP: add a test\n"
        "\n### Next\n\n- [ ] Tell support\n- [x] Ship\n\n## March 2, 2026\n\n```\ncode\n```\n"
    ),
    "HANDOFF.md": "# Hand-off 2026-03-01\n\nThe export works.\n\n## Next\n\n1. Test the import\n",
    "LESSONS.md": "# Lessons\n\n## Pin versions\n\n**Why:** it broke.\n\n- Never rebase main.\n",
    "GLOSSARY.md": "# Glossary\n\n| Old | New |\n|---|---|\n| job | task |\n\n**Run**: a try\n",
    "backlog/tasks/task-1 - Ship.md": (
        "---\nid: task-1\ntitle: Ship\nstatus: To Do\nassignee: @me\ncreated_date: '2026-03-01'\n"
        "dependencies:\n  - task-2\n---\n\n## Description\n\nShip it.\n\n- [ ] #1 It runs\n"
    ),
    ".beads/issues.jsonl": _lines(
        {
            "id": "bd-a1",
            "title": "Ship",
            "status": "closed",
            "priority": 1,
            "issue_type": "task",
            "created_at": WHEN,
            "closed_at": WHEN,
            "labels": ["release"],
            "dependencies": [{"depends_on_id": "bd-a2", "type": "parent-child"}],
            "comments": [{"id": 1, "text": "Done.", "created_at": WHEN}],
        },
        {"id": "bd-a2", "title": "Plan", "status": "open"},
    ),
    "records.jsonl": _lines(
        {
            "kind": "finding",
            "id": "F-1",
            "title": "Token in the log",
            "severity": "high",
            "created_at": WHEN,
            "tags": ["security"],
            "links": [{"type": "supersedes", "id": "F-0"}],
            "fields": {"path": "app.py", "line": 3},
        },
        {"kind": "journal", "text": "A note.", "parent": "F-1", "aliases": ["N-1"]},
    ),
    "memory.jsonl": _lines(
        {"type": "entity", "name": "API", "entityType": "service", "observations": ["Is slow"]},
        {"type": "relation", "from": "API", "to": "DB", "relationType": "uses"},
    ),
    ".taskmaster/tasks/tasks.json": json.dumps(
        {
            "master": {
                "tasks": [{"id": 1, "title": "Ship", "status": "pending", "subtasks": [_SUBTASK]}],
                "metadata": {"created": WHEN},
            }
        }
    ),
    "sprint-status.yaml": "development_status:\n  epic-1: done\n  1-1-vent:\n    status: review\n",
    "scan.sarif": json.dumps({"version": "2.1.0", "runs": [_RUN]}),
}
WORK_PATHS = (
    "BACKLOG.md",
    "specs/001-kiln/tasks.md",
    "openspec/changes/archive/2026-03-01-vent/tasks.md",
    ".planning/ROADMAP.md",
    ".planning/REQUIREMENTS.md",
    "memory-bank/progress.md",
)
"""These read `WORK` through one reader, so each needs few runs."""
