import json

import pytest

from ledger import UnreadableSource
from tests.sources.tracker_support import drafts, links, warnings

PATH = ".taskmaster/tasks/tasks.json"


def task(task_id, status="pending", **more):
    return {"id": task_id, "title": f"Step {task_id}", "status": status, **more}


def tagged(**tags):
    return json.dumps({tag: {"tasks": tasks} for tag, tasks in tags.items()}, indent=2)


def test_ids_restart_in_every_tag():
    first, second = drafts(PATH, tagged(master=[task(1, "done")], uploads=[task("1", "review")]))
    assert (first.id, first.scope, first.status) == ("1", "master", "done")
    assert (second.id, second.scope, second.status) == ("1", "uploads", "in_progress")
    assert first.key != second.key
    assert (first.line, second.line) == (6, 15)


def test_a_legacy_file_has_the_same_records_once_it_is_tagged():
    [legacy] = drafts("tasks/tasks.json", json.dumps({"meta": {}, "tasks": [task(1)]}))
    [moved] = drafts(PATH, tagged(master=[task(1)]))
    assert (legacy.key, legacy.attributes()) == (moved.key, moved.attributes())


def test_subtasks_keep_their_own_status_and_depend_on_siblings_first():
    subtasks = [task(1), task(2, dependencies=[1, 4, "3.1"])]
    *_, subtask = drafts(PATH, tagged(master=[task(5, "done", subtasks=subtasks)]))
    assert (subtask.id, subtask.parent, subtask.status) == ("5.2", "5", "open")
    assert subtask.aliases == ["task-5.2", "id-5.2", "subtask-5.2"]
    assert links(subtask) == ["depends-on 5.1", "depends-on 4", "depends-on 3.1"]


def test_the_journal_of_a_done_subtask_leaves_its_obligation_open():
    tag = "info added on 2026-07-01T10:00:00.000Z"
    details = f"Plan.\n<{tag}>\nThe upload spec needs an amendment pass before dispatch.\n</{tag}>"
    text = tagged(master=[task(5, subtasks=[task(1, "done", details=details)])])
    _, subtask, entry, follow_up = drafts(PATH, text)
    assert subtask.text == "## Details\n\nPlan."
    assert (entry.kind, entry.parent, entry.created_at[:13]) == ("journal", "5.1", "2026-07-01T10")
    assert (follow_up.kind, follow_up.parent_key) == ("followup", subtask.key)


def test_a_bad_entry_or_a_repeated_id_loses_no_other_task():
    text = tagged(master=[task(1), None, task(1)])
    assert len({each.key for each in drafts(PATH, text)}) == 2
    assert [each.lost_record for each in warnings(PATH, text)] == [True]


@pytest.mark.parametrize(
    ("text", "cause"),
    [(tagged(master=[task(1)])[:-20], "half-written"), ('{"version": 2}', "no list of tasks")],
)
def test_a_file_that_cannot_be_trusted_is_refused(text, cause):
    with pytest.raises(UnreadableSource, match=cause):
        drafts(PATH, text)
