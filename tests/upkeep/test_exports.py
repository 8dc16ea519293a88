import json
import subprocess
import threading

import pytest

from ledger import Ledger
from ledger.errors import FormatTooNew, InvalidInput, StoreDamaged
from tests.support import LEDGER, Project
from tests.upkeep.support import fill, tamper


@pytest.fixture
def other(tmp_path):
    return Project.create(tmp_path / "other")


@pytest.fixture
def backup(ledger, tmp_path):
    fill(ledger)
    ledger.export(tmp_path / "backup.jsonl")
    return tmp_path / "backup.jsonl"


def test_a_ledger_moves_to_a_server_and_back_byte_for_byte(
    ledger, backup, other, tmp_path, request, monkeypatch
):
    request.getfixturevalue("team_url")
    with other.open() as team:
        assert team.restore(backup).head == ledger.verify().head
        assert team.verify().ok
        assert team.findings.status().groups[0].leased == 1
        team.export(tmp_path / "team.jsonl")
    monkeypatch.delenv("LEDGER_URL")
    with Project.create(tmp_path / "third").open() as local:
        local.restore(tmp_path / "team.jsonl")
        local.export(tmp_path / "again.jsonl")
        assert local.list().records == ledger.list().records
        assert local.recall("updated_at mentions").hits[0].id == "id-131"
    assert (tmp_path / "again.jsonl").read_bytes() == backup.read_bytes()
    assert backup.stat().st_mode & 0o077 == 0


def test_a_fresh_ledger_gives_way_and_one_with_a_record_does_not(any_ledger, tmp_path, monkeypatch):
    with monkeypatch.context() as local:
        local.delenv("LEDGER_URL", raising=False)
        with Project.create(tmp_path / "source").open() as source:
            fill(source)
            exported = source.export(tmp_path / "a.jsonl")
    cut = tmp_path / "cut.jsonl"
    cut.write_bytes((tmp_path / "a.jsonl").read_bytes()[:-200])
    fresh = any_ledger.verify()
    with pytest.raises(InvalidInput, match="cut off"):
        any_ledger.restore(cut)
    assert any_ledger.verify() == fresh
    assert any_ledger.restore(exported.path).head == exported.head
    any_ledger.add("task", "Written after the move")
    before = any_ledger.verify()
    with pytest.raises(InvalidInput, match="not empty"):
        any_ledger.restore(exported.path)
    assert before.ok
    assert any_ledger.verify() == before


def test_an_export_during_writes_is_a_whole_ledger(any_ledger, project, tmp_path, monkeypatch):
    stop, began = threading.Event(), threading.Event()

    def write():
        with project.open() as writer:
            while not stop.is_set():
                writer.add("task", "One more")
                began.set()

    thread = threading.Thread(target=write)
    thread.start()
    try:
        assert began.wait(60)
        exports = [any_ledger.export(tmp_path / f"{number}.jsonl") for number in range(3)]
    finally:
        stop.set()
        thread.join()
    monkeypatch.delenv("LEDGER_URL", raising=False)
    for number, export in enumerate(exports):
        with Project.create(tmp_path / f"copy{number}").open() as copy:
            assert copy.restore(export.path).head == export.head
            assert copy.verify().ok


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda lines: [], "it is empty"),
        (lambda lines: ['{"kind": "task", "title": "x"}'], "not the output"),
        (lambda lines: lines[:-1], "cut off"),
        (lambda lines: [*lines[:-2], lines[-1]], "matching last line"),
        (lambda lines: [*lines[:2], *lines[3:]], "event 2 is missing"),
        (lambda lines: [*lines, *lines], "after its end"),
        (lambda lines: [each.replace("Use UTC", "Use CET") for each in lines], "its digest"),
        (lambda lines: [each.replace("done", "open") for each in lines], "its hash"),
        (
            lambda lines: [
                *lines[:2],
                json.dumps({**json.loads(lines[2]), "salt": None, "body": None}),
                *lines[3:],
            ],
            "lost its text",
        ),
    ],
)
def test_a_harmed_export_is_refused_and_leaves_nothing(backup, other, harm, cause):
    lines = backup.read_text("utf-8").split("\n")[:-1]
    backup.write_text("".join(f"{line}\n" for line in harm(lines)), "utf-8")
    with other.open() as target, pytest.raises(InvalidInput, match=cause):
        target.restore(backup)
    assert not other.store.exists()


def test_an_export_of_a_later_release_is_refused(backup, other):
    backup.write_bytes(backup.read_bytes().replace(b'"format":1', b'"format":99', 1))
    with other.open() as target, pytest.raises(FormatTooNew):
        target.restore(backup)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_export_that_windows_has_saved_again_is_restored(ledger, backup, other, encoding):
    backup.write_bytes(backup.read_bytes().decode().replace("\n", "\r\n").encode(encoding))
    with other.open() as target:
        assert target.restore(backup).head == ledger.verify().head


def test_an_export_can_be_piped_into_a_restore(project, ledger, other):
    fill(ledger)
    piped = subprocess.run([*LEDGER, "export", "-"], cwd=project.root, capture_output=True)
    assert other.json("restore", "-", stdin=piped.stdout.decode())["head"] == ledger.verify().head


@pytest.mark.parametrize("name", ["ledger.db", "ledger.db-wal", "head", "sessions/a.jsonl"])
def test_an_export_never_overwrites_the_store(project, ledger, tmp_path, name):
    fill(ledger)
    (tmp_path / "link").symlink_to(project.store / name)
    for path in (project.store / name, tmp_path / "link"):
        with pytest.raises(InvalidInput, match="the ledger's own"):
            ledger.export(path)
    assert ledger.verify().ok


def test_a_damaged_log_does_not_replace_a_good_backup(project, ledger, backup):
    good = backup.read_bytes()
    ledger.close()
    tamper(project.store, "UPDATE bodies SET body = '{}' WHERE position = 2")
    with pytest.raises(StoreDamaged, match="event 2"):
        ledger.export(backup)
    assert backup.read_bytes() == good
    assert not list(backup.parent.glob("*.partial"))


def test_personal_facts_have_an_export_of_their_own(project, tmp_path):
    with Ledger.open(project.root) as ledger:
        ledger.remember("The boiler is serviced in May")
        ledger.export(tmp_path / "project.jsonl")
    project.json("export", "--global", tmp_path / "personal.jsonl")
    assert b"boiler" not in (tmp_path / "project.jsonl").read_bytes()
    assert b"boiler" in (tmp_path / "personal.jsonl").read_bytes()
