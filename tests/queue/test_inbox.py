import json
import shutil
import subprocess
import sys

import pytest
from filelock import FileLock

from ledger.errors import InvalidInput, StoreUnavailable
from ledger.location import personal_folder
from tests.hosts.chat import Chat
from tests.queue.support import block, linked_worktree, outage, titles
from tests.support import Project

# Root may write anywhere, until it gives up its capabilities.
UNPRIVILEGED = """
import ctypes, os, sys
from ledger.cli.main import main
if os.geteuid() == 0:
    version_3, none = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
    assert ctypes.CDLL(None).capset(version_3, none) == 0
main()
"""


@pytest.fixture
def locked(project, ledger):
    ledger.add("task", "Review the export", id="id-1")
    ledger._store.lock_timeout = 0.05
    with FileLock(project.store / "write.lock") as lock:
        yield lock


def test_a_finding_waits_out_a_locked_store_and_is_recorded_once(project, ledger, locked):
    queued = ledger.add("finding", "IDOR", severity="low", parent="id-1")
    assert queued.stored == "queued"
    assert ledger.findings.status(fail_on="critical").failures == ["1 finding(s) wait in the inbox"]
    with pytest.raises(StoreUnavailable):
        ledger.set("id-1", "done")
    (entry,) = (project.store / "inbox").glob("*.json")
    content = entry.read_bytes()
    locked.release()

    assert titles(ledger) == ["IDOR"]
    entry.write_bytes(content)  # As after a crash between the commit and the file's removal.

    shown = ledger.show(queued.uid)
    assert (shown.parent, len(shown.history), entry.exists()) == ("id-1", 1, False)


def test_a_queued_sighting_can_be_found_by_the_uid_that_it_was_given(ledger, locked):
    first, second = (ledger.add("finding", "IDOR") for _ in range(2))
    locked.release()

    assert ledger.show(second.uid).uid == ledger.show(first.uid).uid
    assert ledger.show(first.uid).fields["sightings"] == 2


def test_a_secret_does_not_reach_the_inbox(project, ledger, locked):
    ledger.add("finding", "Leaked ghp_" + "a1" * 18)

    assert b"a1a1" not in next((project.store / "inbox").glob("*.json")).read_bytes()


@pytest.mark.parametrize("content", [b"", b"[]", b'{"attributes": {"links": []}}', b"\xff"])
def test_a_broken_entry_stays_is_named_and_holds_up_nothing(project, ledger, locked, content):
    broken = project.write(".git/ledger/inbox/0.json", content)
    ledger.add("finding", "IDOR")
    locked.release()

    status = ledger.findings.status(fail_on="critical")

    assert (status.open, status.inbox, broken.exists()) == (1, 1, True)
    assert "0.json" in status.degraded[0]


def test_an_entry_that_came_with_a_clone_is_not_taken(project, ledger, locked, tmp_path):
    ledger.add("finding", "Planted")
    other = Project.create(tmp_path / "other")
    shutil.copytree(project.store / "inbox", other.root / ".ledger" / "inbox")

    with other.open() as opened:
        status = opened.findings.status()

    assert (status.open, "another ledger" in status.degraded[0]) == (0, True)


def test_a_sandbox_that_cannot_write_the_store_keeps_the_finding_in_the_checkout(project):
    def sandboxed(*arguments):
        command = [sys.executable, "-c", UNPRIVILEGED, *arguments, "--json"]
        done = subprocess.run(command, cwd=project.root, capture_output=True)
        return done.returncode, json.loads(done.stdout)

    project.json("init")
    store = [project.store, *project.store.rglob("*")]
    for path in store:
        path.chmod(0o500 if path.is_dir() else 0o400)
    _, queued = sandboxed("add", "finding", "IDOR")
    code, status = sandboxed("findings", "status", "--fail-on", "high")
    refused, _ = sandboxed("findings", "claim")
    for path in store:
        path.chmod(0o700 if path.is_dir() else 0o600)

    assert (queued["stored"], code, status["inbox"], refused) == ("queued", 1, 1, 2)
    assert "inbox" not in project.git("status", "--porcelain", "-uall")
    assert project.json("findings", "claim")["finding"]["uid"] == queued["uid"]


@pytest.mark.parametrize("places_blocked", [0, 1, 2])
def test_a_finding_queued_in_a_worktree_outlives_it(project, ledger, places_blocked):
    ledger.init()
    agent = linked_worktree(project)
    outside = [personal_folder() / "queued", project.root / ".ledger" / "inbox"]
    block(project.store / "inbox", *outside[:places_blocked])
    with agent.open() as there, outage(there):
        assert there.add("finding", "IDOR", severity="critical").stored == "queued"

    project.git("worktree", "remove", agent.root)

    assert ledger.findings.status(fail_on="critical").by_severity["critical"] == 1
    assert ledger._parts.inbox.waiting() == []
    for folder in ledger._parts.inbox._in_temp():
        shutil.rmtree(folder, ignore_errors=True)


def test_a_finding_that_only_its_worktree_has_is_counted_and_taken_from_another(project, ledger):
    ledger.init()
    agent = linked_worktree(project)
    block(project.store / "inbox")
    with agent.open() as there, outage(there):
        there.add("finding", "IDOR")
    shutil.rmtree(personal_folder() / "queued")  # As when the sandbox had a home of its own.

    with outage(ledger):
        assert ledger.findings.status(fail_on="critical").inbox == 1
    assert any("1 record(s) wait in the inbox" in note for note in ledger.doctor().notes)
    assert titles(ledger) == ["IDOR"]


def test_both_copies_of_a_queued_finding_give_one_sighting(project, ledger):
    ledger.init()
    block(project.store / "inbox")
    with outage(ledger):
        queued = ledger.add("finding", "IDOR")

    assert len(ledger.show(queued.uid).history) == 1
    assert not [*project.root.rglob("r*.json"), *personal_folder().rglob("queued/*/*.json")]


def test_a_taken_id_is_refused_at_once_where_the_store_can_be_read(ledger, locked):
    with pytest.raises(InvalidInput, match="id-1 is taken"):
        ledger.add("task", "Second", id="id-1")


def test_what_a_direct_add_would_refuse_is_left_out_of_a_queued_record(ledger, locked):
    ledger.add("task", "First", id="id-2")
    second = ledger.add("finding", "Second", id="id-2")
    orphan = ledger.add("task", "Orphan", parent="id-404")
    locked.release()

    assert ledger.show("id-2").title == "First"
    assert ledger.show(second.uid).fields["refused"] == "the id id-2 was taken"
    assert ledger.show(orphan.uid).parent is None
    assert sum("came from the inbox without" in each for each in ledger.warnings) == 2


def test_a_queued_record_may_name_a_task_that_a_tracker_has_just_gained(project, ledger):
    ledger.import_(project.write_lines("t.jsonl", [{"kind": "task", "title": "A", "id": "T-1"}]))
    project.write_lines("t.jsonl", [{"kind": "task", "title": "B", "id": "T-2"}])
    with outage(ledger):
        queued = ledger.add("followup", "Tell support", parent="T-2")

    assert ledger.show(queued.uid).parent == "T-2"


def test_a_damaged_store_sends_a_finding_to_the_inbox(project, home):
    with project.open() as ledger:
        ledger.init()
    (project.store / "ledger.db").write_bytes(b"not a database" * 500)
    Chat("claude-code", project.root, home).answer("LESSON: Test it.\n\nFINDING[high]: Open bucket")

    with project.open() as ledger:
        assert ledger.add("finding", "IDOR").stored == "queued"
        assert "ledger doctor" in ledger.warnings[-1]
        ledger.salvage()
        assert titles(ledger) == ["Open bucket", "IDOR"]


def test_a_report_from_before_the_fix_does_not_reopen_however_late_it_arrives(ledger):
    first = ledger.add("finding", "IDOR", severity="low")
    ledger.set(first.id, "resolved", reason="fixed")

    late = ledger.add("finding", "IDOR", severity="high", at="2020-01-01")

    assert (late.uid, late.status, late.severity) == (first.uid, "resolved", "high")
