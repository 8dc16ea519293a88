import os
import subprocess
import sys
import threading

import pytest

from tests.mirror.files import BEADS, adr, beads, entry, journal, notes, statuses, task_file

ONE = entry("2026-03-01", "Pooling", "The pool was too small.")
TWO = entry("2026-03-02", "Caching", "The cache was stale.")


def move(project, old, new):
    (project.root / new).parent.mkdir(parents=True, exist_ok=True)
    (project.root / old).rename(project.root / new)


def test_a_task_closed_a_moment_ago_is_closed_at_the_next_check(project, ledger):
    path = project.write(BEADS, beads(a1=("open", "Same size!")))
    ledger.init()
    before = path.stat()
    project.write(BEADS, beads(a1=("closed", "Same siz")))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size
    assert ledger.check("Do it in bd-a1.").citations[0].status == "done"
    assert [event.type for event in ledger.show("bd-a1").history] == [
        "task.recorded",
        "task.transitioned",
    ]


def test_with_nothing_changed_a_read_writes_nothing_and_loads_no_parser(project):
    project.write(BEADS, beads(a1="open"))
    project.write("DEVLOG.md", journal(ONE))
    project.commit()
    project.json("init")
    script = """
import sys
from ledger import Ledger
def refuse(event, arguments):
    assert event not in ("subprocess.Popen", "os.rename", "os.mkdir"), (event, arguments)
with Ledger.open() as ledger:
    sys.addaudithook(refuse)
    assert ledger.list().degraded == []
heavy = {"sqlmodel", "pathspec", "ledger_sources", "ledger.mirror.diff"} & set(sys.modules)
assert not heavy, heavy
"""
    subprocess.run([sys.executable, "-B", "-c", script], cwd=project.root, check=True)


def test_a_record_that_vanishes_keeps_its_status(project, ledger):
    project.write(BEADS, beads(a1="open", a2="closed", a3="open"))
    ledger.init()
    project.write(BEADS, beads(a3="open"))
    assert [(each.status, each.missing_from_source) for each in ledger.list().records] == [
        ("open", True),
        ("done", True),
        ("open", False),
    ]
    (project.root / BEADS).unlink()
    assert ledger.show("bd-a3").missing_from_source
    project.write(BEADS, beads(a1="open"))
    assert not ledger.show("bd-a1").missing_from_source


@pytest.mark.parametrize(
    "damaged",
    ["", "\n", "<<<<<<< HEAD\n" + beads(a1="closed") + "=======\n>>>>>>> b\n", '{"id": "bd-a'],
)
def test_an_empty_half_written_or_conflicted_file_changes_nothing(project, ledger, damaged):
    project.write(BEADS, beads(a1="open", a2="open"))
    ledger.init()
    before = ledger.log().total
    project.write(BEADS, damaged)
    for _ in range(2):
        assert BEADS in ledger.list().degraded[0]
    assert ledger.log().total == before
    project.write(BEADS, beads(a1="open", a2="open"))
    assert ledger.list().degraded == []


def test_a_cut_off_tracker_loses_no_record(project, ledger):
    project.write(BEADS, beads(a1="open", a2="open", a3="open"))
    ledger.init()
    project.write(BEADS, beads(a1="open", a2="open")[:-20])
    assert ledger.sync().events == 0


def test_a_cut_off_text_changes_nothing_but_an_edit_without_a_last_line_break_does(project, ledger):
    whole = adr(1, "Use queues")
    project.write("docs/adr/0001-queues.md", whole)
    ledger.init()
    project.write("docs/adr/0001-queues.md", whole[: whole.index("cepted")])
    shown = ledger.show("ADR-1")
    assert (shown.status, shown.version) == ("accepted", 1)
    assert "half-written" in shown.degraded[0]
    project.write("docs/adr/0001-queues.md", adr(1, "Use queues", "Rejected", "No.").rstrip())
    assert ledger.show("ADR-1").status == "rejected"


def test_an_entry_added_at_the_top_is_one_event_and_the_rest_know_their_lines(project, ledger):
    project.write(BEADS, beads(a1="open"))
    project.write("DEVLOG.md", journal(ONE))
    ledger.init()
    project.write("DEVLOG.md", journal(TWO, ONE))
    project.write(BEADS, beads(a0="open", a1="open"))
    assert ledger.sync().events == 2
    assert ledger.show("bd-a1").source.line == 2


@pytest.mark.parametrize(
    "edited",
    [
        ONE.replace("small", "small by far"),
        ONE.replace("Pooling", "Pools"),
        ONE + "FOLLOW-UP: grow the pool\n\n",
    ],
)
def test_an_edited_entry_stays_one_record(project, ledger, edited):
    project.write("DEVLOG.md", journal(ONE, TWO))
    ledger.init()
    before = [each.uid for each in notes(ledger)]
    for text in (edited, ONE, edited):
        project.write("DEVLOG.md", journal(text, TWO))
        assert [each.uid for each in notes(ledger) if not each.missing_from_source] == before
    assert [each.version for each in notes(ledger)] == [4, 1]


@pytest.mark.parametrize("new_name", ["journal/2026.md", "what-happened.md"])
def test_a_renamed_journal_goes_in_once_and_is_followed(project, ledger, new_name):
    project.write("DEVLOG.md", journal(ONE))
    ledger.init()
    move(project, "DEVLOG.md", new_name)
    assert [(each.source.path, each.missing_from_source) for each in notes(ledger)] == [
        (new_name, False)
    ]
    project.write(new_name, journal(ONE, TWO))
    assert len(notes(ledger)) == 2


def test_an_entry_copied_to_an_archive_and_then_removed_stays_one_record(project, ledger):
    project.write("DEVLOG.md", journal(ONE, TWO))
    ledger.init()
    project.write("journal/archive.md", journal(ONE))
    assert ledger.sync().added == 0
    project.write("DEVLOG.md", journal(TWO))
    assert [(each.source.path, each.missing_from_source) for each in notes(ledger)] == [
        ("journal/archive.md", False),
        ("DEVLOG.md", False),
    ]


def test_a_task_moved_to_completed_keeps_its_history(project, ledger):
    project.write("backlog/tasks/task-1 - Login.md", task_file(1, "Login", "To Do"))
    ledger.init()
    (project.root / "backlog/tasks/task-1 - Login.md").unlink()
    project.write("backlog/completed/task-1 - Login.md", task_file(1, "Login", "Done"))
    [task] = ledger.list().records
    assert (task.status, task.version, task.missing_from_source) == ("done", 2, False)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("docs/adr/0001-brokers.md", adr(1, "Use a broker")),
        ("docs/decisions/0001-queues.md", adr(1, "Use queues")),
        ("docs/adr/0002-queues.md", adr(2, "Use queues")),
    ],
    ids=["retitled", "moved", "renumbered"],
)
def test_a_decision_keeps_its_uid_when_its_file_changes_name(project, ledger, name, text):
    old = project.write("docs/adr/0001-queues.md", adr(1, "Use queues"))
    ledger.init()
    uid = ledger.show("ADR-1").uid
    old.unlink()
    project.write(name, text)
    assert [(each.uid, each.source.path) for each in ledger.list().records] == [(uid, name)]


def test_folders_that_number_alike_keep_their_own_decisions(project, ledger):
    for number in range(9):
        project.write(f"part{number}/adr/0001-a.md", adr(1, "Record decisions"))
    ledger.init()
    project.write("part8/adr/0001-a.md", adr(1, "Record decisions", "Deprecated"))
    assert [each.status for each in ledger.list().records] == ["accepted"] * 8 + ["deprecated"]


def test_a_decision_newly_accepted_in_its_file_is_judged_but_a_first_import_is_not(project, ledger):
    relies = "This is mandated by ADR-0001."
    project.write("docs/adr/0001-a.md", adr(1, "Use Kafka", "Rejected"))
    project.write("docs/adr/0002-b.md", adr(2, "Partition topics", body=relies))
    assert ledger.init().warnings == []
    project.write("docs/adr/0003-c.md", adr(3, "Compact logs", body=relies))
    assert "ADR-0003 was accepted in docs/adr/0003-c.md" in ledger.sync().warnings[0]
    assert statuses(ledger, "decision")["Compact logs"] == "accepted"


def test_a_source_that_does_not_fit_the_deadline_is_named(project, ledger):
    project.write(BEADS, beads(a1="open"))
    ledger.init()
    project.write(BEADS, beads(a1="closed"))
    late = ledger.check("Hello", point="prompt", seconds=0)
    assert any(f"behind {BEADS}" in each for each in late.degraded)
    assert ledger.show("bd-a1").status == "done"


def test_so_is_one_that_cannot_be_written(project, ledger):
    project.write(BEADS, beads(a1="open"))
    ledger.init()
    project.write(BEADS, beads(a1="closed"))
    from filelock import FileLock

    with FileLock(project.store / "write.lock"):
        verdict = ledger.check("Hello", point="prompt", seconds=1)
    assert any(f"behind {BEADS}" in each for each in verdict.degraded)
    assert ledger.show("bd-a1").status == "done"


def test_threads_that_catch_up_together_record_a_change_once(project, ledger):
    project.write(BEADS, beads(a1="open"))
    ledger.init()
    project.write(BEADS, beads(a1="closed", a2="open"))
    seen = []
    threads = [threading.Thread(target=lambda: seen.append(ledger.show("bd-a1"))) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [(each.status, each.version) for each in seen] == [("done", 2)] * 4


def test_the_two_real_snapshots_close_and_reopen_nothing_that_merely_vanished(
    project, ledger, real_data
):
    older, newer = (
        real_data / "beads" / name / "issues.jsonl" for name in ("beads-2025-12", "beads-2026-01")
    )
    project.write(BEADS, older.read_bytes())
    ledger.init()
    before = {each.uid: each.status for each in ledger.list("task").records}
    project.write(BEADS, newer.read_bytes())
    vanished = [each for each in ledger.list("task").records if each.missing_from_source]
    assert len(vanished) == 744
    assert all(each.status == before[each.uid] for each in vanished)
