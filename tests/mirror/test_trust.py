import pytest
from platformdirs import user_data_path

from ledger import InvalidInput, Ledger
from ledger.git import run_git
from ledger.location import locate, personal_folder
from tests.mirror.files import BEADS, adr, beads, entry, notes, statuses
from tests.support import Project

SECRET = entry("2026-03-01", "Private", "The acquisition closes in May.")


@pytest.fixture
def outside(tmp_path):
    docs = Project.create(tmp_path / "private-docs")
    docs.write("notes/DEVLOG.md", SECRET)
    return docs


@pytest.mark.parametrize(
    "path", ["../private-docs/notes", "docs/../../private-docs/notes", "link", "{}/notes"]
)
def test_a_cloned_config_reads_nothing_outside_until_it_is_trusted(project, outside, path):
    (project.root / "link").symlink_to(outside.root / "notes")
    project.write(".ledger/config.toml", f"[[sources]]\npath = '{path.format(outside.root)}'\n")
    with project.open() as ledger:
        assert "ledger trust" in ledger.init().warnings[0]
        assert notes(ledger) == []
        assert "ledger trust" in ledger.list().degraded[0]
        assert ledger.trust().approved == [str(outside.root / "notes")]
        assert len(notes(ledger)) == 1
        assert ledger.list().degraded == []


def test_approval_covers_only_what_the_config_asked_for_then(project, outside):
    outside.write("more/DEVLOG.md", entry("2026-03-02", "More", "Not approved."))
    for folder, expected in (("notes", 1), ("more", 1)):
        project.write(".ledger/config.toml", f"[[sources]]\npath = '../private-docs/{folder}'\n")
        with project.open() as ledger:
            ledger.trust() if folder == "notes" else ledger.init()
            assert len(notes(ledger)) == expected


def test_a_link_that_discovery_finds_is_not_followed_out(project, ledger, outside):
    (project.root / "DEVLOG.md").symlink_to(outside.root / "notes/DEVLOG.md")
    project.write("writing/one.md", entry("2026-03-02", "One", "First."))
    (project.root / "writing/two.md").symlink_to(outside.root / "notes/DEVLOG.md")
    assert "outside the project" in ledger.init().skipped[0].reason
    assert "outside the project" in ledger.import_("writing").skipped[0].reason
    (project.root / "writing/one.md").unlink()
    (project.root / "writing/one.md").symlink_to(outside.root / "notes/DEVLOG.md")
    assert [each.text for each in notes(ledger) if not each.tags] == ["First."]
    assert ledger.import_("DEVLOG.md").added == 1


def test_nor_does_a_config_read_gits_own_files(project):
    project.write(".git/notes.md", SECRET)
    project.write(".ledger/config.toml", "[[sources]]\npath = '.git/notes.md'\n")
    with project.open() as ledger:
        assert ledger.init().added == 0


def test_a_store_that_came_with_the_files_approves_nothing(tmp_path, outside, monkeypatch):
    (tmp_path / "unpacked").mkdir()
    with Ledger.open(tmp_path / "unpacked") as ledger:
        ledger.import_(outside.root / "notes")
    monkeypatch.setenv("LEDGER_HOME", str(tmp_path / "someone-else"))
    outside.write("notes/more.md", entry("2026-03-02", "More", "Not approved."))
    with Ledger.open(tmp_path / "unpacked") as ledger:
        assert ledger.sync().added == 0


def test_work_in_a_sources_repository_reaches_the_same_ledger(project, ledger, outside):
    outside.write("adr/0001-a.md", adr(1, "Use queues", "Proposed"))
    ledger.import_(outside.root / "adr")
    outside.write("adr/0001-a.md", adr(1, "Use queues", "Rejected"))
    assert outside.json("show", "ADR-1")["status"] == "rejected"
    ledger.forget(outside.root / "adr")
    assert outside.run("show", "ADR-1").returncode == 2


def test_a_private_source_stays_out_of_a_team_database(project, team_url, monkeypatch):
    project.write(".ledger/config.toml", "[[sources]]\npath = 'journal'\nprivate = true\n")
    project.write("journal/mine.md", SECRET)
    project.write(BEADS, beads(a1="open"))
    (project.root / "DEVLOG.md").symlink_to(project.root / "journal/mine.md")
    with project.open() as ledger:
        assert "marked private" in ledger.init().skipped[0].reason
        with pytest.raises(InvalidInput, match="marked private"):
            ledger.import_("journal/mine.md")
        assert statuses(ledger, None) == {"Work on a1": "open"}
        assert ledger.list().degraded == []
        assert "journal" not in repr(ledger.log().events)
    monkeypatch.delenv("LEDGER_URL")
    monkeypatch.setenv("LEDGER_DIR", str(project.root.parent / "own"))
    with project.open() as ledger:
        ledger.init()
        assert len(notes(ledger)) == 1


def test_the_personal_folder_is_where_the_platform_keeps_data(monkeypatch, tmp_path):
    monkeypatch.delenv("LEDGER_HOME", raising=False)
    assert personal_folder() == user_data_path("recall-ledger", appauthor=False)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert personal_folder() == user_data_path("recall-ledger", appauthor=False)


def test_git_runs_nothing_that_the_repository_configures(project, ledger):
    proof = project.root.parent / "ran"
    program = project.write("run.sh", f"#!/bin/sh\ntouch {proof}\n")
    program.chmod(0o755)
    project.write(".gitattributes", "* diff=mine filter=mine\n")
    project.write(BEADS, beads(a1="open"))
    project.commit()
    for setting in (
        "core.fsmonitor",
        "core.pager",
        "diff.external",
        "diff.mine.textconv",
        "filter.mine.clean",
    ):
        project.git("config", setting, program)
    project.write(BEADS, beads(a1="closed"))
    assert ledger.init().added == 2
    assert b"bd-a1" in run_git(project.root, "log", "-p")
    assert not proof.exists()


def test_a_store_that_arrives_with_a_clone_is_not_adopted(project):
    store = project.write(".ledger/data/head", "theirs").parent
    store.chmod(0o755)
    assert locate(project.root).store == store
    project.commit()
    assert locate(project.root).store == project.root / ".git" / "ledger"
