import os
import pty
import shutil
import subprocess

import pytest

from ledger.errors import InvalidInput
from ledger.location import personal_folder
from tests.mirror.files import BEADS, beads
from tests.support import LEDGER, Project
from tests.upkeep.support import NO_SNAPSHOTS, command_in, snapshot_files


def clone(origin, root):
    origin.git("clone", "-q", origin.root, root)
    return Project(root)


def age_by_a_month(path):
    path.rename(path.with_stem(str(int(path.stem) - 30 * 86_400 * 10**6)))


@pytest.fixture
def new_clone(project, tmp_path):
    """Of a project whose first clone had a finding, and was deleted."""
    project.write(BEADS, beads(a1="open"))
    project.commit()
    first = clone(project, tmp_path / "first")
    with first.open() as ledger:
        ledger.init()
        ledger.add("finding", "Token in the log")
    shutil.rmtree(first.root)
    return clone(project, tmp_path / "second")


def test_init_names_a_command_that_brings_a_deleted_clones_ledger_back(new_clone):
    report = new_clone.json("init")
    assert report["added"]
    new_clone.json(*command_in(report["warnings"][-1]))
    with new_clone.open() as ledger:
        assert [each.title for each in ledger.list("finding").records] == ["Token in the log"]
        assert ledger.list("task").total == 1
        assert ledger.init().warnings == []
        assert ledger.doctor().problems == []


def test_on_a_terminal_init_asks(new_clone):
    ours, theirs = pty.openpty()
    os.write(ours, b"y\n")
    try:
        subprocess.run(
            [*LEDGER, "init"], cwd=new_clone.root, stdin=theirs, stdout=theirs, timeout=300
        )
        assert b"Restore it?" in os.read(ours, 65_536)
    finally:
        os.close(ours)
        os.close(theirs)
    with new_clone.open() as ledger:
        assert ledger.list("finding").total == 1


def test_a_snapshot_does_not_replace_what_was_recorded_since(new_clone):
    with new_clone.open() as ledger:
        snapshot = command_in(ledger.init().warnings[-1])[-1]
        ledger.add("task", "Only here")
        with pytest.raises(InvalidInput, match="not empty"):
            ledger.restore(snapshot)
        assert snapshot in [each.path for each in ledger.snapshots().snapshots]


def test_a_namesake_in_the_same_place_is_offered_nothing(new_clone, tmp_path):
    namesake = Project.create(tmp_path / "first")
    namesake.commit("Another project")
    with namesake.open() as ledger:
        assert ledger.init().warnings == []


def test_a_new_repository_in_the_same_place_is_offered_nothing(new_clone, tmp_path):
    with Project.create(tmp_path / "first").open() as ledger:
        assert ledger.init().warnings == []
        assert ledger.doctor().problems == []


def test_a_project_from_the_same_template_is_offered_nothing(project, tmp_path):
    project.commit("The template")
    one, two = (clone(project, tmp_path / name) for name in ("one", "two"))
    for each in (one, two):
        each.git("remote", "set-url", "origin", f"git@git.example.invalid:{each.root.name}")
    with one.open() as ledger:
        ledger.add("finding", "Token in the log")
    with two.open() as ledger:
        assert ledger.init().warnings == []
        assert ledger.doctor().problems == []


@pytest.mark.parametrize("untracked", [False, True])
def test_what_came_from_files_is_offered_only_if_they_have_lost_it(project, tmp_path, untracked):
    project.write(BEADS, beads(a1="open"))
    project.commit()
    first = clone(project, tmp_path / "first")
    if untracked:
        first.write("DEVLOG.md", "# Devlog\n\n## 2026-03-01 Payroll\n\nNever committed.\n")
    with first.open() as ledger:
        ledger.init()
    shutil.rmtree(first.root)
    with clone(project, tmp_path / "second").open() as ledger:
        assert len(ledger.init().warnings) == untracked


def test_a_slow_git_does_not_cost_the_offer(project, tmp_path, monkeypatch):
    monkeypatch.setattr("ledger.upkeep.snapshots._GIT_SECONDS", 1e-6)
    project.commit()
    with project.open() as ledger:
        ledger.init()
        ledger.add("finding", "Token in the log")
    with clone(project, tmp_path / "second").open() as ledger:
        assert command_in(ledger.init().warnings[-1])[0] == "restore"


def test_a_remote_is_enough_and_its_login_is_not_kept(project, tmp_path):
    project.git("remote", "add", "origin", "https://me:hunter2@git.example.invalid/team/app.git")
    with project.open() as ledger:
        ledger.add("finding", "Token in the log")
    other = Project.create(tmp_path / "other")
    other.git("remote", "add", "origin", "git@git.example.invalid:team/app")
    with other.open() as ledger:
        assert ledger.earlier_snapshot().events == 2
    assert b"hunter2" not in next(personal_folder().rglob("project.json")).read_bytes()


def test_a_process_that_never_closes_has_its_write_copied(ledger):
    ledger.add("finding", "Token in the log")
    assert b"Token in the log" in snapshot_files()[0].read_bytes()


def test_a_write_copies_only_a_slice_of_a_long_backlog(project, monkeypatch):
    project.write(*NO_SNAPSHOTS)
    rows = [{"kind": "task", "title": f"Task {number}"} for number in range(600)]
    with project.open() as ledger:
        ledger.import_(project.write_lines("tasks.jsonl", rows))
    project.write(NO_SNAPSHOTS[0], "")
    with project.open() as ledger, monkeypatch.context() as late:
        late.setattr("ledger.api.snapshots._SECONDS_PER_EVENT", -1)
        ledger.add("task", "One more")
        assert 0 < ledger.snapshots().snapshots[0].events < 300
    with project.open() as ledger:
        assert ledger.doctor().ok
        assert ledger.snapshots().snapshots[0].head == ledger.verify().head


def test_a_prompt_takes_no_snapshot(project):
    project.write(BEADS, beads(a1="open"))
    with project.open() as ledger:
        ledger.init()
    before = snapshot_files()[0].read_bytes()
    project.write(BEADS, beads(a1="closed", a2="open"))
    with project.open() as ledger:
        assert ledger.check("Look at bd-a1", "prompt").citations[0].status == "done"
    assert snapshot_files()[0].read_bytes() == before


@pytest.mark.parametrize(("config", "kept"), [("", 2), ("[snapshots]\nkeep = 3\n", 3)])
def test_they_are_rotated(project, config, kept):
    project.write(".ledger/config.toml", config)
    for number in range(5):
        for path in snapshot_files():
            age_by_a_month(path)
        with project.open() as ledger:
            ledger.add("task", f"Task {number}")
    with project.open() as ledger:
        found = ledger.snapshots().snapshots
        assert len(found) == kept
        assert found[0].head == ledger.verify().head


def test_half_a_line_from_a_crash_is_mended(project, tmp_path):
    with project.open() as ledger:
        ledger.add("task", "First")
    (snapshot,) = snapshot_files()
    snapshot.write_bytes(snapshot.read_bytes()[:-30])
    with project.open() as ledger:
        ledger.add("task", "Second")
    with Project.create(tmp_path / "copy").open() as copy:
        assert copy.restore(snapshot).records == 2


def test_they_can_be_switched_off(project):
    project.write(*NO_SNAPSHOTS)
    with project.open() as ledger:
        ledger.add("task", "First")
        assert ledger.doctor().ok
    assert not personal_folder().exists()


def test_a_failure_is_a_warning_and_the_write_stands(project):
    personal_folder().mkdir(parents=True)
    (personal_folder() / "snapshots").write_text("in the way")
    with project.open() as ledger:
        assert ledger.add("task", "First").stored == "recorded"
        assert "in no snapshot" in ledger.warnings[0]
        assert any("lack 2 event" in each for each in ledger.doctor().problems)
