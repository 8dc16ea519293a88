"""What can happen to a file: damage, replacement, and folders that cannot be written."""

import json
import random
import shutil
import tempfile
from pathlib import Path

import pytest

from ledger import errors
from tests.store.support import add_tasks, contents, start, tamper
from tests.support import Project

HARMS = {
    "emptied": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:5000]),
    "overwritten": lambda path: path.write_bytes(b"not a database" * 1000),
    "deleted": lambda path: path.unlink(),
}


@pytest.mark.parametrize("harm", HARMS)
def test_a_damaged_store_is_named_and_is_never_taken_for_a_new_one(project, harm):
    add_tasks(project, 3)
    HARMS[harm](project.store / "ledger.db")
    before = contents(project.store)
    with project.open() as ledger:
        for call in (ledger.init, ledger.list, ledger.rebuild, lambda: ledger.add("task", "New")):
            with pytest.raises(errors.StoreDamaged):
                call()
    assert project.json("verify", exit_code=1)["problems"]
    done = project.run("add", "task", "New")
    assert done.returncode == 2
    assert "is damaged" in done.stderr and "Traceback" not in done.stderr
    assert contents(project.store) == before


@pytest.fixture
def with_unmerged_wal(project):
    """A writer has died, and its commits are only in the WAL."""
    add_tasks(project, 1)
    code = "[ledger.add('task', 'In the WAL') for _ in range(5)]; import os; os._exit(0)"
    with start(project, code):
        pass
    return project.store / "ledger.db-wal"


def test_commits_that_a_flipped_wal_byte_drops_are_missed(project, with_unmerged_wal):
    data = bytearray(with_unmerged_wal.read_bytes())
    data[len(data) // 2] ^= 0xFF
    with_unmerged_wal.write_bytes(data)
    with project.open() as ledger:
        with pytest.raises(errors.StoreDamaged, match="lost event 7"):
            ledger.list()
        assert "event 7 was committed" in ledger.verify().problems[0]


def test_the_wal_beside_an_emptied_database_is_preserved(project, with_unmerged_wal):
    wal = with_unmerged_wal.read_bytes()
    (project.store / "ledger.db").write_bytes(b"")
    with project.open() as ledger, pytest.raises(errors.StoreDamaged, match="empty"):
        ledger.list()
    assert with_unmerged_wal.read_bytes() == wal


def test_an_event_that_is_no_longer_text_is_named(project):
    position = add_tasks(project, 3)[1]
    tamper(project, f"UPDATE bodies SET body = CAST(x'ff80' AS TEXT) WHERE position = {position}")
    with project.open() as ledger:
        assert ledger.verify().problems == [
            f"event {position} was changed or damaged: it cannot be read"
        ]


def test_flipped_bytes_are_reported_or_harmless(project):
    add_tasks(project, 20)
    with project.open() as ledger:
        truth = ledger.list().records, ledger.log().events
    database = project.store / "ledger.db"
    sound, noticed = database.read_bytes(), 0
    used = [at for at, byte in enumerate(sound) if byte]
    for at in random.Random(1).sample(used, 150):
        database.write_bytes(sound[:at] + bytes([sound[at] ^ (1 << at % 8)]) + sound[at + 1 :])
        with project.open() as ledger:
            try:
                ok = ledger.verify().ok
            except errors.StoreError:
                ok = False
            noticed += not ok
            if ok:
                assert (ledger.list().records, ledger.log().events) == truth
    assert noticed > 100


@pytest.mark.parametrize("content", [b"", b"\n", b"\xff\xfe\0junk", b"a b c 00000000\n" * 20])
def test_a_half_written_head_file_is_replaced_by_the_next_write(project, content):
    add_tasks(project, 1)
    (project.store / "head").write_bytes(content)
    [last] = add_tasks(project, 1)
    tamper(project, f"DELETE FROM events WHERE position = {last}")
    with project.open() as ledger, pytest.raises(errors.StoreDamaged, match="lost event"):
        ledger.list()


def test_a_ledger_that_is_open_moves_to_the_store_that_replaced_its_own(project, ledger):
    ledger.add("task", "In the old one")
    shutil.rmtree(project.store)
    project.json("init")
    ledger.add("task", "In the new one")
    assert [record["title"] for record in project.json("list")["records"]] == ["In the new one"]


def test_a_creation_that_was_cut_short_is_done_again(project):
    project.store.mkdir()
    for name in ("unfinished.db", "unfinished.db-journal"):
        (project.store / name).write_bytes(b"half")
    add_tasks(project, 1)
    assert not list(project.store.glob("unfinished*"))


def test_a_given_folder_keeps_its_own_gitignore(project, monkeypatch):
    ignore = project.write("memory/.gitignore", "ledger.db*\n")
    monkeypatch.setenv("LEDGER_DIR", str(ignore.parent))
    add_tasks(project, 1)
    assert ignore.read_text() == "ledger.db*\n"


UNPRIVILEGED_READS = """
import json, os
from ledger.errors import StoreUnavailable

def read(ledger):
    return {
        "listed": ledger.list().total,
        "recalled": ledger.recall("mentions trigger").hits[0].status,
        "cited": ledger.check("Do it as part of job-1.").citations[0].status,
        "verified": ledger.verify().ok,
    }

# Loads every module while the checkout, which may be in root's home, can still be read.
with Ledger.open(sys.argv[1]) as rehearsal:
    read(rehearsal)
if os.geteuid() == 0:
    os.setgroups([]), os.setgid(65534), os.setuid(65534)
os.environ["HOME"] = os.getcwd()
answers = read(ledger := Ledger.open())
try:
    ledger.set("job-1", "open")
except StoreUnavailable as error:
    answers["refusal"] = str(error)
print(json.dumps(answers))
"""


def set_modes(root, folders, files):
    for path in (root, *root.rglob("*")):
        path.chmod(folders if path.is_dir() else files)


@pytest.mark.parametrize("wal", ["merged", "unmerged", "absent"])
def test_an_unprivileged_user_reads_a_read_only_store(project, wal):
    with project.open() as ledger:
        ledger.add("task", "Add the mentions trigger", id="job-1")
        ledger.rebuild()
    ending = "import os; os._exit(0)" if wal == "unmerged" else "ledger.close()"
    with start(project, f"ledger.set('job-1', 'done'); {ending}"):
        pass
    with tempfile.TemporaryDirectory() as outside:
        locked = Project(Path(outside) / "project")
        shutil.copytree(project.root, locked.root)
        for path in locked.store.glob("ledger.db-*") if wal == "absent" else ():
            path.unlink()
        set_modes(Path(outside), 0o555, 0o444)
        before = contents(locked.store)
        with start(locked, UNPRIVILEGED_READS, project.root) as reader:
            answers = json.loads(reader.stdout.read())
        assert contents(locked.store) == before
        set_modes(Path(outside), 0o700, 0o600)
    assert "Permission denied" in answers.pop("refusal")
    assert answers == {"listed": 1, "recalled": "done", "cited": "done", "verified": True}


@pytest.mark.parametrize("name", ["", "head", "sessions", "mirror/a/files.json"])
def test_a_cloned_store_cannot_point_at_the_users_files(project, tmp_path, name):
    theirs = tmp_path / "theirs"
    theirs.mkdir()
    (theirs / "notes").write_text("Precious")
    link = project.root / ".ledger" / "data" / name
    link.parent.mkdir(parents=True)
    link.symlink_to(theirs / "notes" if name == "head" else theirs)
    with pytest.raises(errors.InvalidInput, match="symbolic link"), project.open() as ledger:
        ledger.init()
    assert [each.read_text() for each in theirs.iterdir()] == ["Precious"]
