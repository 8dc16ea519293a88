"""Backlog.md as the tool behaves: its settings and folders also say where a task stands."""

import pytest


def task(project, folder, number, status, title="Open the till"):
    text = f"---\nid: TASK-{number}\ntitle: {title}\nstatus: {status}\nassignee: []\n---\n"
    project.write(f"{folder}/task-{number} - {title}.md", text)


def statuses(ledger):
    return {each.id: each.status for each in ledger.list("task").records}


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        (["Neu", "Läuft", "Abgenommen"], ["open", "in_progress", "done"]),
        (["To Do", "In Progress", "Review"], ["open", "in_progress", "done"]),
        (["To Do", "Done", "Blocked"], ["open", "done", "blocked"]),
        (["To Do", "Done", "Won't Do"], ["open", "done", "cancelled"]),
    ],
)
def test_the_last_column_is_done(project, ledger, columns, expected):
    listed = ", ".join(f'"{each}"' for each in columns)
    project.write("backlog/config.yml", f"statuses: [{listed}]\n")
    for number, column in enumerate(columns):
        task(project, "backlog/tasks", number, column)
    ledger.init()

    assert [statuses(ledger)[f"TASK-{number}"] for number in range(3)] == expected


def test_a_change_to_the_columns_is_followed(project, ledger):
    project.write("backlog/config.yml", "statuses: [Neu, Geprüft]\n")
    task(project, "backlog/tasks", 1, "Geprüft")
    ledger.init()
    project.write("backlog/config.yml", "statuses:\n  - Neu\n  - Geprüft\n  - Verkauft\n")

    assert statuses(ledger) == {"TASK-1": "in_progress"}


def test_a_task_that_is_off_the_board_is_closed(project, ledger):
    task(project, "backlog/completed", 1, "To Do")
    task(project, "backlog/archive/tasks", 2, "To Do")
    task(project, "backlog/archive/tasks", 3, "Done")
    ledger.init()

    assert statuses(ledger) == {"TASK-1": "done", "TASK-2": "cancelled", "TASK-3": "done"}
    assert ledger.show("TASK-2").reason == "archived"


def test_a_board_in_a_folder_of_its_own_is_read_whole(project, ledger):
    project.write("backlog.config.yml", 'project_name: Shop\nbacklog_directory: "./Work/board/"\n')
    task(project, "Work/board/completed", 1, "To Do")
    task(project, "Work/board/drafts", 2, "To Do")
    ledger.init()

    assert statuses(ledger) == {"TASK-1": "done", "TASK-2": "open"}


@pytest.mark.parametrize(("status", "action"), [("Done", "hold"), ("To Do", "pass")])
def test_a_reused_id_means_the_task_on_the_board(project, ledger, status, action):
    task(project, "backlog/archive/tasks", 2, "To Do", "Send faxes")
    task(project, "backlog/tasks", 2, status)
    ledger.init()

    assert ledger.check("Next we will implement TASK-2.").action == action
