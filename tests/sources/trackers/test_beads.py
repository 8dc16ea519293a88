import json

import pytest

from ledger import UnreadableSource
from tests.sources.tracker_support import drafts, links, warnings

PATH = ".beads/issues.jsonl"


def issue(issue_id="app-1a2", **more):
    row = {"id": issue_id, "title": "Queue uploads", "status": "open", "issue_type": "task"}
    return json.dumps(row | more) + "\n"


def test_a_closed_issue_says_when_and_why():
    closed_at = "2026-01-02T17:00:00.123456789-08:00"
    [task] = drafts(PATH, issue(status="closed", closed_at=closed_at, close_reason="Shipped"))
    assert (task.status, task.raw_status, task.reason) == ("done", "closed", "Shipped")
    assert task.status_at == "2026-01-03T01:00:00.123456Z"


@pytest.mark.parametrize(
    ("stated", "status"),
    [("tombstone", "cancelled"), ("hooked", "in_progress"), ("pinned", "open"), ("zen", "unknown")],
)
def test_extra_states_keep_their_own_word(stated, status):
    [task] = drafts(PATH, issue(status=stated))
    assert (task.status, task.raw_status) == (status, stated)


def test_camel_case_keys_mean_the_same():
    snake = issue(created_at="2026-01-02", dependencies=[{"depends_on_id": "app-9"}])
    camel = snake.replace("_at", "At").replace("_on_id", "OnId").replace("_type", "Type")
    assert drafts("export.jsonl", camel) == drafts("export.jsonl", snake)


def test_dependencies_become_a_parent_and_links():
    types = ("parent_child", "blocks", "discovered-from", "relates-to", "supersedes")
    needs = [{"depends_on_id": f"app-{n}", "type": name} for n, name in enumerate(types)]
    task, child = drafts(PATH, issue(dependencies=needs) + issue("app-1a2.1"))
    assert (task.parent, child.parent) == ("app-0", "app-1a2")
    assert links(task) == [
        "depends-on app-1",
        "discovered-from app-2",
        "related app-3",
        "superseded-by app-4",
    ]


def test_all_of_its_text_is_kept_and_notes_can_leave_follow_ups():
    text = issue(
        design="Use a table",
        acceptance_criteria="- [ ] No time-outs",
        comments=[{"author": "agent", "text": "FOLLOW-UP: index the queue table"}],
    )
    task, follow_up = drafts(PATH, text)
    assert all(part in task.text for part in ("Use a table", "No time-outs", "index the queue"))
    assert (follow_up.kind, follow_up.parent, follow_up.line) == ("followup", "app-1a2", 1)


def test_an_issue_left_twice_by_a_merge_has_its_later_state():
    text = issue(status="closed", updated_at="2026-02-01") + issue(updated_at="2026-01-01")
    assert [task.status for task in drafts(PATH, text)] == ["done"]
    assert "also on line 1" in warnings(PATH, text)[0].message


def test_two_issues_that_were_given_one_id_are_both_kept():
    text = issue(created_at="2026-01-01") + issue(title="Other", created_at="2026-01-02")
    assert len({task.key for task in drafts(PATH, text)}) == 2


def test_every_line_that_is_no_issue_is_accounted_for():
    memory = '{"_type": "memory", "key": "retries", "value": "Back off on 429"}\n'
    text = '{"_schema": 1}\n' + memory + issue() + issue("app-2")[:30]
    assert [each.kind for each in drafts(PATH, text)] == ["lesson", "task"]
    assert [(each.line, each.lost_record) for each in warnings(PATH, text)] == [
        (1, False),
        (4, True),
    ]


def test_a_list_of_issues_is_read_like_lines():
    text = json.dumps([json.loads(issue(title="[a]")), json.loads(issue("app-2"))], indent=2)
    assert [(each.id, each.line) for each in drafts("all.json", text)] == [
        ("app-1a2", 2),
        ("app-2", 8),
    ]


def test_a_conflicted_file_is_refused():
    text = f"<<<<<<< ours\n{issue()}=======\n{issue(status='closed')}>>>>>>> theirs\n"
    with pytest.raises(UnreadableSource, match="conflict markers at line 1"):
        drafts(PATH, text)


def test_a_marked_followup_in_a_description_is_kept(project, ledger):
    description = "We should also tidy up.\n\nFOLLOW-UP: Drop the old column"
    issue = {"id": "bd-1", "title": "Move", "issue_type": "task", "description": description}

    ledger.import_(project.write_lines(".beads/issues.jsonl", [issue]))

    found = ledger.list("followup").records
    assert [(each.title, each.parent) for each in found] == [("Drop the old column", "bd-1")]
