"""From real kinds of file, through the mirror, to what an agent is told."""

import json

from tests.mirror.files import days_ago, entry, journal

OWED = "The retry spec needs an amendment pass BEFORE dispatch."


def task_master(note):
    stamp = f"{days_ago(2)}T10:00:00.000Z"
    details = f"<info added on {stamp}>\n{note}\n</info added on {stamp}>"
    subtask = {"id": 1, "title": "Draft the spec", "status": "done", "details": details}
    task = {"id": 7, "title": "Retries", "description": "Retry failed jobs", "status": "done"}
    return json.dumps({"master": {"tasks": [{**task, "dependencies": [], "subtasks": [subtask]}]}})


def test_an_obligation_in_a_done_subtask_is_shown_at_each_start_until_closed(project, ledger):
    project.write(".taskmaster/tasks/tasks.json", task_master(OWED))
    ledger.init()
    for session in ("first", "second"):
        assert "amendment pass" in ledger.check("", "session-start", session).context
    ledger.set(ledger.list("followup").records[0].id, "done")
    assert ledger.list("followup", "open").total == 0


def test_a_note_from_a_closed_task_is_labelled_history(project, ledger):
    project.write(".taskmaster/tasks/tasks.json", task_master("The backoff table is pending."))
    ledger.init()
    assert "history" in ledger.recall("backoff table", kind="journal").hits[0].provenance


def test_automatic_checkpoints_do_not_bury_a_real_note(project, ledger):
    noise = [entry(days_ago(1), f"Auto-checkpoint #{n}", "Touched the pool.") for n in range(20)]
    real = entry(days_ago(9), "Timeouts", "We found that the pool was too small for the workers.")
    project.write("DEVLOG.md", journal(real, *noise))
    ledger.init()
    assert "too small" in ledger.recall("pool").hits[0].text
