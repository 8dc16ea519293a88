import os

import pytest

from ledger import InvalidInput, Ledger
from tests.mirror.files import BEADS, adr, beads, entry, journal, notes, statuses, task_file
from tests.support import Project


@pytest.fixture(params=["git", "plain"])
def folder(request, project, tmp_path):
    if request.param == "git":
        return project
    (tmp_path / "plain").mkdir()
    return Project(tmp_path / "plain")


def test_init_finds_what_the_project_has_and_says_what_it_skipped(folder):
    folder.write(BEADS, beads(a1="open"))
    folder.write("docs/ADR/0001-queues.md", adr(1, "Use queues"))
    folder.write("docs/ADR/README.md", "# Decisions\n\n- [Use queues](0001-queues.md)\n")
    folder.write("DEVLOG.md", journal(entry("2026-03-01", "Start", "First steps.")))
    folder.write("README.md", "# A project\n\nIt does things.\n")
    folder.write("tests/fixtures/adr/0001-sample.md", adr(1, "A sample"))
    with folder.open() as ledger:
        report = ledger.init()
    assert {each.format: each.records for each in report.found} == {
        "beads": 1,
        "decision-records": 1,
        "documents": 1,
        "journal": 1,
    }
    assert {each.path for each in report.skipped} == {
        "docs/ADR/README.md",
        "tests/fixtures/adr/0001-sample.md",
    }


def test_init_writes_nothing_into_the_working_tree(project):
    project.write(BEADS, beads(a1="open"))
    project.commit()
    assert "1 record in 1 file" in project.run("init").stdout
    assert project.git("status", "--porcelain", "--ignored") == ""


def test_an_ignored_source_is_read_only_when_named(folder):
    folder.write(".gitignore", "private/\n*.md\n!DEVLOG.md\n")
    folder.write("private/DEVLOG.md", journal(entry("2026-03-01", "Secret", "Not for git.")))
    folder.write("DEVLOG.md", journal(entry("2026-03-02", "Public", "For all.")))
    with folder.open() as ledger:
        ledger.init()
        assert len(notes(ledger)) == 1
        ledger.import_("private/DEVLOG.md")
        folder.write("private/DEVLOG.md", journal(entry("2026-03-01", "Secret", "Still not.")))
        assert sorted(each.text for each in notes(ledger)) == ["For all.", "Still not."]


def test_a_file_that_discovery_passed_over_is_mirrored_once_named(project, ledger):
    project.write("journal/README.md", entry("2026-03-01", "One", "First."))
    assert ledger.init().added == 0
    ledger.import_("journal/README.md")
    project.write("journal/README.md", entry("2026-03-01", "One", "Second."))
    assert [each.text for each in notes(ledger)] == ["Second."]


def test_naming_what_was_found_anyway_adds_no_event(project, ledger):
    project.write("docs/adr/0001-queues.md", adr(1, "Use queues"))
    ledger.init()
    assert ledger.import_("docs/adr").events == 0


def test_init_points_at_what_git_ignores(project, ledger):
    project.write(".gitignore", ".beads/\n")
    project.write(BEADS, beads(a1="open"))
    [skipped] = ledger.init().skipped
    assert (skipped.path, skipped.reason[:14]) == (".beads", "git ignores it")


def test_new_files_are_picked_up_without_a_sync(folder):
    folder.write("docs/adr/0001-queues.md", adr(1, "Use queues"))
    (folder.root / "backlog" / "tasks").mkdir(parents=True)
    with folder.open() as ledger:
        ledger.init()
        folder.write("docs/adr/0002-cache.md", adr(2, "Use a cache"))
        assert ledger.list("decision").total == 2
        folder.write("backlog/tasks/task-1 - Login.md", task_file(1, "Login", "To Do"))
        assert ledger.list("task").total == 1
        folder.write(BEADS, beads(a1="open"))
        assert ledger.list("task").total == 2


def test_so_are_those_deep_in_a_named_folder(project, ledger):
    project.write("writing/one.md", entry("2026-03-01", "One", "First."))
    ledger.import_("writing")
    project.write("writing/2026/march/two.md", entry("2026-03-02", "Two", "Second."))
    project.write("DEVLOG.md", entry("2026-03-03", "Three", "Nobody asked for this."))
    assert [each.text for each in notes(ledger)] == ["First.", "Second."]


def test_an_import_does_not_hide_another_new_file(project, ledger):
    ledger.init()
    project.write(BEADS, beads(a1="open"))
    project.write("other.md", entry("2026-03-01", "One", "First."))
    assert ledger.import_("other.md").added == 1
    assert ledger.list("task").total == 1


def test_prefixes_that_are_often_cited_but_have_no_source_are_reported(project, ledger):
    project.write(BEADS, beads(**{str(n): "open" for n in range(1, 7)}))
    cited = " ".join(f"See PAY-{n}, bd-{n} and SHA-{n}." for n in range(1, 7))
    project.write("DEVLOG.md", journal(entry("2026-03-01", "Billing", cited)))
    report = ledger.init()
    assert report.unsourced_prefixes == {"PAY": 6}
    assert "PAY- (6 times)" in report.warnings[0]


def test_a_name_that_is_not_utf8_is_skipped(project, ledger):
    project.write(os.fsdecode(b"journal/caf\xe9.md"), entry("2026-03-01", "One", "First."))
    project.write("journal/café.md", entry("2026-03-02", "Two", "Second."))
    report = ledger.init()
    assert (report.added, report.skipped[0].reason) == (1, "Its name is not valid UTF-8.")


def test_the_config_names_sources_and_says_how_to_read_them(project):
    project.write(
        "rulings/0007-queues.md",
        "# 7. Use queues\n\n## Context\n\nLoad.\n\n## Decision\n\nQueues.\n",
    )
    project.write("DEVLOG.md", journal(entry("2026-03-01", "Start", "First steps.")))
    project.write(
        ".ledger/config.toml",
        '[mirror]\nexclude = ["DEVLOG.md"]\ngit_history = false\n'
        '[[sources]]\npath = "rulings"\nid_pattern = "DR-{n:03}"\ndefault_status = "accepted"\n',
    )
    project.commit()
    with project.open() as ledger:
        ledger.init()
        assert [(each.id, each.status) for each in ledger.list().records] == [
            ("DR-007", "accepted")
        ]


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ('[[sources]]\npaht = "a"', "no setting 'paht'"),
        ('[sources]\npath = "a"', "two pairs of brackets"),
        ('[[sources]]\npath = "a"\nid_pattern = "{n.__class__}"', "no id_pattern"),
    ],
)
def test_a_bad_source_in_the_config_is_named(project, config, cause):
    project.write(".ledger/config.toml", config)
    with project.open() as ledger:
        with pytest.raises(InvalidInput, match=cause):
            ledger.sync()
        assert cause in ledger.list().degraded[0]


def test_subfolders_links_and_moved_clones_share_a_ledger_but_namesakes_do_not(project, tmp_path):
    project.write(BEADS, beads(a1="open"))
    with project.open() as ledger:
        ledger.init()
    moved = Project(project.root.rename(tmp_path / "moved"))
    moved.write(BEADS, beads(a1="closed"))
    (tmp_path / "link").symlink_to(moved.root)
    for path in (moved.root / ".beads", tmp_path / "link"):
        with Ledger.open(path) as ledger:
            assert statuses(ledger, "task") == {"Work on a1": "done"}
    with Project.create(tmp_path / "other" / "moved").open() as ledger:
        assert ledger.list().total == 0


def test_an_empty_git_folder_further_up_is_no_repository(tmp_path):
    for name in (".git", "plain"):
        (tmp_path / name).mkdir()
    with Ledger.open(tmp_path / "plain") as ledger:
        assert ledger.location.root == tmp_path / "plain"


def test_a_recalled_commit_says_that_it_is_one(project, ledger):
    project.commit("Add the navigation registry")
    ledger.init()

    assert ledger.recall("navigation").hits[0].provenance.startswith("committed 2")


def test_commits_become_entries_with_their_paths(project, ledger):
    project.write("src/nav.py", "registry = {}\n")
    project.write("src/naïve name.py", "")
    first = project.commit("Add the navigation registry\n\nScreens look themselves up.")
    ledger.init()
    [found] = ledger.list("journal").records
    assert (found.title, found.text, found.tags) == (
        "Add the navigation registry",
        "Screens look themselves up.",
        ["commit"],
    )
    assert found.fields == {"commit": first, "paths": ["src/nav.py", "src/naïve name.py"]}

    project.commit("An empty one")
    project.write("b.py", "")
    project.commit("One more")
    assert [each.fields["paths"] for each in ledger.list("journal").records[1:]] == [[], ["b.py"]]
    project.git("commit", "--amend", "--no-edit", "--allow-empty", "-q", "--no-gpg-sign")
    assert ledger.sync().events == 0


def test_history_is_bounded(project, ledger, monkeypatch):
    monkeypatch.setattr("ledger.mirror.sync.commits.MAX_COMMITS", 2)
    for number in range(4):
        project.commit(f"Commit {number}")
    assert "only the newest 2 commits" in ledger.init().warnings[0]
    assert list(statuses(ledger, "journal")) == ["Commit 2", "Commit 3"]


def test_an_undated_record_is_as_old_as_its_first_commit(project, ledger, monkeypatch):
    for day, status in (("2024-02-03", "Proposed"), ("2025-06-07", "Accepted")):
        monkeypatch.setenv("GIT_AUTHOR_DATE", f"{day}T10:00:00Z")
        project.write("docs/adr/0001-queues.md", adr(1, "Use queues", status))
        project.commit()
    ledger.init()
    project.write("docs/adr/0001-queues.md", adr(1, "Use queues", "Deprecated"))
    assert ledger.show("ADR-1").created_at.startswith("2024-02-03")
