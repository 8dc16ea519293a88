import json
import shutil
import subprocess
import sys

import pytest
from filelock import FileLock

from ledger.errors import StoreUnavailable
from tests.queue.support import titles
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
