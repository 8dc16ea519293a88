"""A file is saved in one worktree, and commands are run only in another."""

import shutil

import pytest

from tests.mirror.files import (
    BEADS,
    adr,
    beads,
    days_ago,
    entry,
    hand_off,
    journal,
    notes,
    statuses,
)
from tests.mirror.test_branches import repository, state, worktree  # noqa: F401


@pytest.fixture
def main(repository):  # noqa: F811
    return repository


def test_a_supersession_shows_in_the_others_at_once(main):
    side, other = worktree(main, "side"), worktree(main, "other")
    side.write("docs/adr/0001-kafka.md", adr(1, "Use Kafka", "Superseded by ADR-0002"))
    side.write("docs/adr/0002-redis.md", adr(2, "Use Redis"))
    with other.open() as ledger:
        verdict = ledger.check("Add a consumer, as ADR-0001 requires.")
    assert (verdict.action, verdict.citations[0].standing) == ("hold", "superseded")
    for checkout in (main, side, other, main):
        assert state(checkout, "ADR-1") == ("superseded", "side")
        assert checkout.json("sync")["events"] == 0


def test_a_new_worktree_does_not_undo_an_uncommitted_edit_on_the_default_branch(main):
    before = (main.root / BEADS).read_bytes()
    main.write(BEADS, beads(a1="closed", a2="open"))
    main.commit()
    main.write(BEADS, before)
    assert state(main, "bd-a1") == ("open", None)

    worktree(main, "side")

    assert [state(main, "bd-a1") for _ in range(2)] == [("open", None)] * 2


def test_so_do_a_journal_entry_and_a_task_closed_in_the_main_worktree(main):
    side = worktree(main, "side")
    assert state(side, "bd-a1") == ("open", None)
    main.write(BEADS, beads(a1="closed", a2="open"))
    assert state(side, "bd-a1") == ("done", None)
    side.write("journal/today.md", entry("2026-03-02", "Side", "Tried the quokka."))
    with main.open() as ledger:
        assert ledger.sync().added == 1
        assert [each.text for each in notes(ledger)] == ["First steps.", "Tried the quokka."]


def test_what_the_edit_calls_for_is_said_once_where_it_was_made(main):
    main.write("DEVLOG.md", journal(entry(days_ago(1), "bd-a1 keys", "FOLLOW-UP: Rotate it")))
    main.commit()
    side = worktree(main, "side")
    main.json("sync")
    side.write(BEADS, beads(a1="closed", a2="open"))
    assert main.json("sync")["warnings"] == []
    assert state(main, "bd-a1") == ("done", "side")
    assert side.json("sync")["warnings"] == ['bd-a1 is done, and leaves open FUP-1 "Rotate it".']
    assert side.json("sync")["warnings"] == []


def test_a_worktree_that_is_broken_busy_or_gone_troubles_no_other(main):
    broken, busy, gone = (worktree(main, name) for name in ("broken", "busy", "gone"))
    broken.write(BEADS, "<<<<<<< ours\n=======\n>>>>>>> theirs\n")
    busy.write(BEADS, beads(a1="closed", a2="open"))
    (rebase := main.root / ".git/worktrees/busy/rebase-merge").mkdir()
    shutil.rmtree(gone.root)
    assert state(main, "bd-a1") == ("open", None)
    broken.write(".ledger/config.toml", "not toml")
    rebase.rmdir()
    assert state(main, "bd-a1") == ("done", "busy")


def test_a_worktree_follows_settings_that_git_does_not_track(main):
    side = worktree(main, "side")
    main.write(".ledger/config.toml", '[mirror]\nexclude = ["journal/"]\n')
    side.write("journal/today.md", entry("2026-03-02", "Side", "Not for the ledger."))
    assert side.json("sync")["added"] == 0


def test_an_old_worktree_does_not_double_what_has_moved_to_another_folder(project):
    project.write("docs/adr/0001-kafka.md", adr(1, "Use Kafka"))
    project.commit()
    old = worktree(project, "old")
    project.git("mv", "docs/adr", "docs/decisions")
    project.commit()
    project.json("init")
    for checkout in (old, project):
        [decision] = checkout.json("list", "--kind", "decision")["records"]
        assert decision["source"]["path"] == "docs/decisions/0001-kafka.md"


def test_agents_side_by_side_do_not_drop_each_others_lists(main):
    main.write("HANDOFF.md", hand_off(days_ago(4), "Plan it"))
    main.commit()
    with main.open() as ledger:
        ledger.sync()
        left, right = worktree(main, "left"), worktree(main, "right")
        for side, days, step in ((left, 3, "Dig"), (right, 2, "Paint"), (left, 1, "Pour")):
            side.write("HANDOFF.md", hand_off(days_ago(days), step))
            ledger.sync()
        found = statuses(ledger, "followup")
    assert found == {"Plan it": "dropped", "Dig": "dropped", "Paint": "open", "Pour": "open"}
