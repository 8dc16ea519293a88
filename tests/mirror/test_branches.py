import pytest

from benchmarks.git_walk import Walk
from ledger.model.standing import live_status
from tests.mirror.files import BEADS, adr, beads, entry, journal, notes
from tests.support import Project


@pytest.fixture
def repository(project):
    project.write(BEADS, beads(a1="open", a2="open"))
    project.write("docs/adr/0001-kafka.md", adr(1, "Use Kafka"))
    project.write("DEVLOG.md", journal(entry("2026-03-01", "Start", "First steps.")))
    project.commit()
    with project.open() as ledger:
        ledger.init()
    return project


def worktree(project, name, *start):
    project.git("worktree", "add", "-q", "-b", name, project.root.parent / name, *start)
    return Project(project.root.parent / name)


def shown(project, record_id):
    with project.open() as ledger:
        record = ledger.show(record_id)
    assert record.degraded == []
    return record


def state(project, record_id):
    record = shown(project, record_id)
    return record.status, record.unmerged_on


def close_on_main(project):
    project.write(BEADS, beads(a1="closed", a2="open", a3="open"))
    project.commit()
    assert state(project, "bd-a1") == ("done", None)


def test_an_old_worktree_reopens_nothing_and_loses_nothing(repository):
    old = worktree(repository, "old")
    close_on_main(repository)
    assert state(old, "bd-a1") == ("done", None)
    old.write(BEADS, beads(a1=("open", "Retitled"), a2="closed"))
    assert state(old, "bd-a1") == ("done", None)
    assert state(old, "bd-a2") == ("done", "old")
    assert not shown(old, "bd-a3").missing_from_source


@pytest.mark.parametrize(
    "going_back",
    [
        ("switch", "-qc", "old", "HEAD~1"),
        ("switch", "-q", "--detach", "HEAD~1"),
        ("reset", "-q", "--hard", "HEAD~1"),
    ],
    ids=["branch", "detached", "reset"],
)
def test_going_back_in_history_adds_no_event(repository, going_back):
    repository.write("docs/adr/0002-redis.md", adr(2, "Use Redis"))
    close_on_main(repository)
    repository.git(*going_back)
    with repository.open() as ledger:
        assert ledger.sync().events == 0
    assert state(repository, "bd-a1") == ("done", None)


def test_an_older_checkout_wins_when_forced_or_once_it_has_moved_on(repository):
    close_on_main(repository)
    repository.git("reset", "-q", "--hard", "HEAD~1")
    assert "sync --force" in repository.json("sync")["warnings"][0]
    repository.commit("Take another road")
    assert state(repository, "bd-a1") == ("open", None)
    close_on_main(repository)
    repository.git("reset", "-q", "--hard", "HEAD~1")
    repository.json("sync", "--force")
    assert state(repository, "bd-a1") == ("open", None)


def test_nor_does_a_reset_undo_what_was_read_before_it_was_committed(repository):
    repository.write(BEADS, beads(a1="closed", a2="open"))
    assert state(repository, "bd-a1") == ("done", None)
    repository.commit()
    assert state(repository, "bd-a1") == ("done", None)
    repository.git("reset", "-q", "--hard", "HEAD~1")
    repository.write(BEADS, beads(a1="open", a2="in_progress"))
    assert state(repository, "bd-a1") == ("done", None)
    assert state(repository, "bd-a2") == ("in_progress", None)


def test_the_default_branch_can_reopen(repository):
    close_on_main(repository)
    repository.write(BEADS, beads(a1="open"))
    assert state(repository, "bd-a1") == ("open", None)


def test_a_side_branch_can_for_itself_alone(repository):
    close_on_main(repository)
    side = worktree(repository, "side")
    side.write(BEADS, beads(a1="open", a2="open", a3="open"))
    side.commit()
    assert live_status(shown(side, "bd-a1")) == (
        "open on branch side, unmerged, but done on the default branch"
    )
    assert state(repository, "bd-a1") == ("done", None)


def test_nor_does_an_old_branch_close_what_was_reopened_or_bring_back_what_was_deleted(project):
    project.write(BEADS, beads(a1="closed", a2="open"))
    project.commit()
    old = worktree(project, "old")
    project.write(BEADS, beads(a1="open"))
    project.commit()
    with project.open() as ledger:
        ledger.init()
    with old.open() as ledger:
        assert [(each.id, each.status) for each in ledger.list("task").records] == [
            ("bd-a1", "open")
        ]


def test_a_decision_superseded_in_one_worktree_shows_so_in_the_others(repository):
    side, other = worktree(repository, "side"), worktree(repository, "other")
    side.write("docs/adr/0002-redis.md", adr(2, "Use Redis", "Accepted. Supersedes ADR-0001"))
    side.write("docs/adr/0001-kafka.md", adr(1, "Use Kafka", "Superseded by ADR-0002"))
    for checkout in (side, repository, other):
        assert state(checkout, "ADR-1") == ("superseded", "side")
        assert not shown(checkout, "ADR-2").missing_from_source

    side.commit()
    repository.git("merge", "-q", "side")
    for checkout in (repository, side, other):
        assert state(checkout, "ADR-1") == ("superseded", None)
        assert state(checkout, "ADR-2") == ("accepted", None)


def test_what_a_branch_did_is_undone_when_it_is_deleted_unmerged(repository):
    side = worktree(repository, "side")
    side.write(BEADS, beads(a1="closed", a2="open"))
    side.write("docs/adr/0002-redis.md", adr(2, "Use Redis", "Accepted. Supersedes ADR-0001"))
    assert state(side, "bd-a1") == ("done", "side")
    repository.write(BEADS, beads(a1=("open", "Retitled"), a2="closed"))
    assert state(repository, "bd-a1") == ("done", "side")
    assert shown(repository, "ADR-1").status == "superseded"

    repository.git("worktree", "remove", "--force", side.root)
    repository.git("branch", "-D", "side")
    assert state(repository, "bd-a1") == ("open", None)
    assert shown(repository, "ADR-1").status == "accepted"
    assert shown(repository, "ADR-2").missing_from_source
    with repository.open() as ledger:
        assert ledger.sync().events == 0


def test_a_branch_merged_in_the_same_checkout_loses_its_label(repository):
    repository.git("switch", "-qc", "feature/login")
    repository.write(BEADS, beads(a1="closed", a2="in_progress"))
    (repository.root / "docs/adr/0001-kafka.md").unlink()
    repository.commit()
    repository.git("pack-refs", "--all")
    assert state(repository, "bd-a2") == ("in_progress", "feature/login")
    assert not shown(repository, "ADR-1").missing_from_source
    repository.git("switch", "-qC", "main")
    assert state(repository, "bd-a1") == ("done", None)
    assert shown(repository, "ADR-1").missing_from_source


def test_a_branch_can_take_back_its_own_change(repository):
    side = worktree(repository, "side")
    side.write(BEADS, beads(a1="closed", a2="open"))
    assert state(side, "bd-a1") == ("done", "side")
    side.write(BEADS, beads(a1="open", a2="open"))
    assert state(side, "bd-a1") == ("open", None)


def test_two_branches_do_not_take_turns(repository):
    left, right = worktree(repository, "left"), worktree(repository, "right")
    for turn in range(2):
        left.write(BEADS, beads(a1="in_progress", a2="open") + "\n" * turn)
        assert state(left, "bd-a1") == ("in_progress", "left")
        right.write(BEADS, beads(a1="blocked", a2="open") + "\n" * turn)
        assert state(right, "bd-a1") == ("blocked", "right")
    assert shown(repository, "bd-a1").version == 2
    with right.open() as ledger:
        assert [each.id for each in ledger.list("task", "blocked").records] == ["bd-a1"]
        assert ledger.list("task", "in_progress").total == 0
    right.write(BEADS, beads(a1="closed", a2="open"))
    assert state(right, "bd-a1") == ("done", "right")


def test_the_same_number_on_two_branches_is_two_decisions(repository):
    side = worktree(repository, "side")
    side.write("docs/adr/0002-redis.md", adr(2, "Use Redis"))
    assert state(side, "ADR-2") == ("accepted", "side")
    repository.write("docs/adr/0002-nats.md", adr(2, "Use NATS"))
    with repository.open() as ledger:
        titles = [each.title for each in ledger.list("decision").records]
    assert titles == ["Use Kafka", "Use Redis", "Use NATS"]


def test_a_branch_brings_in_what_it_has_merged_from_the_default_branch(repository):
    side = worktree(repository, "side")
    repository.write(BEADS, beads(a1="closed", a2="open", a3="open"))
    repository.commit()
    side.git("merge", "-q", "main")
    assert [state(side, each) for each in ("bd-a1", "bd-a3")] == [("done", None), ("open", None)]


def test_init_on_a_side_branch_labels_only_what_the_branch_changed(project):
    project.write(BEADS, beads(a1="open", a2="open"))
    project.commit()
    project.git("switch", "-qc", "side")
    project.write(BEADS, beads(a1="open", a2="closed"))
    with project.open() as ledger:
        ledger.init()
        assert ledger.init().events == 0
    assert [state(project, each) for each in ("bd-a1", "bd-a2")] == [
        ("open", None),
        ("done", "side"),
    ]


def test_journal_entries_are_read_from_any_worktree(repository):
    side = worktree(repository, "side")
    for checkout, title in ((side, "On the side"), (repository, "On main")):
        path = checkout.root / "DEVLOG.md"
        path.write_text(path.read_text() + entry("2026-03-02", title, f"Written {title.lower()}."))
        with checkout.open() as ledger:
            found = notes(ledger)
    assert [each.missing_from_source for each in found] == [False] * 3


def test_an_untracked_source_is_not_missed_by_another_worktree(repository):
    repository.git("switch", "-qc", "side")
    repository.write(".gitignore", "mine.md\n")
    repository.write("mine.md", entry("2026-03-05", "Mine", "Only here."))
    with repository.open() as ledger:
        ledger.import_("mine.md")
    repository.git("worktree", "add", "-q", repository.root.parent / "main", "main")
    with Project(repository.root.parent / "main").open() as ledger:
        assert ledger.sync().events == 0


def test_the_config_can_name_the_default_branch(repository):
    close_on_main(repository)
    repository.git("switch", "-qc", "next")
    repository.write(".ledger/config.toml", '[mirror]\ndefault_branch = "next"\n')
    repository.write(BEADS, beads(a1="open"))
    assert state(repository, "bd-a1") == ("open", None)


CLOSED = beads(a1="closed", a2="open")


@pytest.mark.parametrize(
    "story",
    [
        "switch -qc feat; close; stash -q; stash pop -q; commit -qam x",
        "close; switch -qc feat; commit -qam x; switch -q main; switch -q feat",
        "switch -qc wip; close; commit -qam x; switch -q main; branch -m wip feat",
        "switch -qc wip; close; commit -qam x; branch -m feat",
        "switch -qc a; close; commit -qam x; switch -q main; branch -qD a; switch -qc feat; close",
    ],
    ids=["stash", "late branch", "renamed from afar", "renamed", "redone"],
)
def test_a_close_outlasts_ordinary_work_with_git(repository, story):
    with repository.open() as ledger:
        for step in story.split("; "):
            repository.write(BEADS, CLOSED) if step == "close" else repository.git(*step.split())
            ledger.list()
        assert ledger.check("Add the trigger in a bd-a1 migration.").action == "hold"
    repository.commit()
    repository.git("switch", "-q", "main")
    assert state(repository, "bd-a1") == ("done", "feat")


def test_a_branch_that_was_squashed_does_not_close_again_what_was_reopened(repository):
    side = worktree(repository, "side")
    side.write(BEADS, CLOSED)
    side.commit("Close it on the side")
    for tracker in (CLOSED, beads(a1="open", a2="open")):
        repository.write(BEADS, tracker)
        repository.commit()
        assert state(side, "bd-a1")[0] == "done"
    assert state(repository, "bd-a1") == ("open", None)


def test_where_the_ledger_differs_from_the_file_it_says_so(repository):
    old = worktree(repository, "old")
    assert state(old, "bd-a1") == ("open", None)
    close_on_main(repository)
    with old.open() as ledger:
        assert "but open in this checkout's older file" in ledger.check("Do bd-a1.").context
        [warning] = ledger.sync().warnings
    assert warning.startswith(f"{BEADS} differs from what other checkouts say: bd-a1 is done")


def test_two_worktrees_that_give_out_one_id_keep_both(repository):
    left, right = worktree(repository, "left"), worktree(repository, "right")
    for side, added in ((left, ("closed", "Export page")), (right, ("open", "Login fix"))):
        side.write(BEADS, beads(a1="open", a2="open", a3=added))
        side.commit()
        assert shown(side, "bd-a3").title == added[1]
    for side, action in ((left, "hold"), (right, "pass")):
        with side.open() as ledger:
            assert ledger.check("Implement bd-a3 next.").action == action
            assert ledger.list("task").total == 4
    repository.git("merge", "-q", "left")
    assert state(repository, "bd-a3") == ("done", None)
    assert state(right, "bd-a3") == ("open", "right")
    right.git("reset", "-q", "--hard", "main")
    right.write(BEADS, beads(a1="open", a2="open", a3=("closed", "Export page"), a4="open"))
    assert state(right, "bd-a3") == ("done", None)
    with right.open() as ledger:
        gone = [each.title for each in ledger.list("task").records if each.missing_from_source]
    assert gone == ["Login fix"]


@pytest.mark.parametrize(("seed", "share_read"), [(3, 1.0), (1, 0.4)])
def test_a_random_walk_through_git(tmp_path, seed, share_read):
    walk = Walk(tmp_path / "walk", seed)
    walk.run(50, share_read)
    assert walk.checks["own"] > 0


class TestTwoClonesOfOneLedger:
    @pytest.fixture(params=["folder", "postgresql"])
    def clones(self, request, project, tmp_path, monkeypatch):
        if request.param == "folder":
            monkeypatch.setenv("LEDGER_DIR", str(tmp_path / "shared"))
        else:
            request.getfixturevalue("team_url")
        project.write(BEADS, beads(a1="open", a2="open"))
        project.commit()
        project.git("clone", "-q", project.root, tmp_path / "second")
        clones = project, Project(tmp_path / "second")
        for clone in clones:
            with clone.open() as ledger:
                ledger.init()
        return clones

    @pytest.mark.parametrize("progress", ["uncommitted", "committed", "fetched"])
    def test_the_one_that_is_behind_flips_nothing(self, clones, progress):
        ahead, behind = clones
        ahead.write(BEADS, beads(a1="closed", a2="open", a3="open"))
        if progress != "uncommitted":
            ahead.commit()
        if progress == "fetched":
            behind.git("fetch", "-q")
        for turn in range(3):
            assert state(ahead, "bd-a1") == ("done", None)
            behind.write(BEADS, beads(a1="open", a2="open") + "\n" * turn)
            behind.commit("Other work")
            assert state(behind, "bd-a1") == ("done", None)
        assert (shown(ahead, "bd-a1").version, shown(ahead, "bd-a3").version) == (2, 1)

    def test_it_can_still_close_and_add(self, clones):
        ahead, behind = clones
        close_on_main(ahead)
        behind.write(BEADS, beads(a1="open", a2="closed", a4="open"))
        assert state(behind, "bd-a2") == ("done", None)
        ahead.write(BEADS, beads(a1="closed", a2="open", a3="closed"))
        assert state(ahead, "bd-a2") == ("done", None)
        assert not shown(ahead, "bd-a4").missing_from_source

    @pytest.mark.parametrize("is_rewritten", [False, True])
    def test_once_it_has_caught_up_it_can_reopen(self, clones, is_rewritten, monkeypatch):
        ahead, behind = clones
        close_on_main(ahead)
        if is_rewritten:
            monkeypatch.setenv("GIT_COMMITTER_DATE", "2090-01-01T00:00:00Z")
            ahead.git("commit", "-q", "--amend", "-m", "Squashed")
        behind.git("pull", "-q")
        behind.write(BEADS, beads(a1="open", a2="open", a3="open"))
        assert state(behind, "bd-a1") == ("open", None)
        with ahead.open() as ledger:
            ledger.init()
        assert state(ahead, "bd-a1") == ("open", None)
