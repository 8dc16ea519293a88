import pytest

from ledger import UnreadableSource
from tests.sources.tracker_support import drafts, format_of, links

PATH = "backlog/tasks/app-4.1 - Queue-uploads.md"
TASK = """---
id: APP-4.1
title: Fix: uploads time out, see #12
status: Done
assignee: @agent
created_date: '2026-01-02 09:30'
updated_date: 2026-01-05
labels:
  - io
dependencies: ["task-3"]
parent_task_id: task-4
---

## Acceptance Criteria
<!-- AC:BEGIN -->
- [ ] No time-outs
<!-- AC:END -->

## Implementation Notes

FOLLOW-UP: index the queue table
"""


def test_front_matter_that_yaml_refuses_is_still_read():
    task = drafts(PATH, TASK)[0]
    assert (task.title, task.status, task.line) == ("Fix: uploads time out, see #12", "done", 4)
    assert (task.tags, task.fields["assignee"]) == (["io"], "@agent")
    assert (task.created_at[:16], task.status_at[:10]) == ("2026-01-02T09:30", "2026-01-05")


def test_references_from_before_the_prefix_was_renamed_still_resolve():
    task = drafts(PATH, TASK)[0]
    assert (task.aliases, task.parent, links(task)) == (["task-4.1"], "APP-4", ["depends-on APP-3"])


def test_notes_leave_follow_ups_and_criteria_do_not():
    _, follow_up = drafts(PATH, TASK)
    assert (follow_up.title, follow_up.parent) == ("index the queue table", "APP-4.1")
    assert follow_up.line == 21


def test_an_ordna_task_is_read():
    text = "---\nid: T-003\ntitle: No\nstatus: doing\nassignee: null\ndepends_on: [T-001]\n---\n"
    [task] = drafts("tasks/T-003.md", text)
    assert (task.id, task.title, task.status) == ("T-003", "No", "in_progress")
    assert (links(task), task.aliases, task.fields["assignee"]) == (["depends-on T-001"], [], None)


@pytest.mark.parametrize(
    ("column", "status"),
    [
        ("To do", "open"),
        ("Not started", "open"),
        ("Not done", "open"),
        ("IN-PROGRESS", "in_progress"),
        ("Ready for review", "in_progress"),
        ("On hold", "deferred"),
        ("✅ Done", "done"),
        ("Done, pending release", "done"),
        ("Won't Do", "cancelled"),
        ("Closed (duplicate)", "cancelled"),
        ("Column 7", "unknown"),
    ],
)
def test_a_board_column_gives_the_status(column, status):
    task = drafts(PATH, TASK.replace("Done", column))[0]
    assert (task.status, task.raw_status) == (status, column)


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        (PATH, TASK[:40], "half-written"),
        (
            PATH,
            TASK.replace("status: Done", "<<<<<<< a\nstatus: Done\n=======\n>>>>>>> b"),
            "conflict",
        ),
        (PATH, "---\nid: T-1\nstatus: " + "[" * 200 + "]" * 200 + "\n---\n", "nests deeper"),
    ],
    ids=["cut", "conflict", "nested"],
)
def test_what_is_no_whole_task_is_refused(path, text, cause):
    with pytest.raises(UnreadableSource, match=cause):
        drafts(path, text)


def test_a_page_of_a_documentation_site_is_no_task():
    reader = format_of("docs/tasks/deploy.md", "---\nid: deploy\ntitle: Deploy\n---\nRun it.")
    assert getattr(reader, "name", None) != "task-files"


def test_a_task_that_awaits_its_plan_is_open():
    [task] = drafts("backlog/tasks/task-1.md", "---\nid: task-1\nstatus: Needs Plan\n---\n# Vent")
    assert task.status == "open"
