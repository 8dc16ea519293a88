"""What stays on a machine, and what a clone's files cannot do to it."""

from types import SimpleNamespace

import pytest

from ledger import Actor
from ledger.store.reader import Where
from ledger_hosts.capture.recorder import Recorder, Voice
from ledger_hosts.capture.rulings import _ruling
from ledger_hosts.registry import host_named
from ledger_hosts.replies import Reply
from tests.share.support import NOTE, call, clone, pull, shared_files, shared_text, swap
from tests.support import Project


def test_only_what_people_recorded_for_the_project_goes(first):
    first.write(".ledger/config.toml", '[[sources]]\npath = "notes/journal"\nprivate = true\n')
    first.write("notes/journal/2026-12-29.md", NOTE)
    first.write("docs/journal/2026-12-28.md", "# 2026-12-28\n\nSECRET only in being repeated.\n")
    with first.open() as ledger:
        ledger.sync()
        ledger.remember("SECRET birthday")
        ledger.add("lesson", "SECRET of another project", personal=True)
        ledger.check("A SECRET plan that was only checked.")
        ledger.add("finding", "SECRET hole in the export")
        ledger.add("journal", text="Reviewed.\n\nFINDING[high]: SECRET hole in the login")
        ledger.add("decision", "Never use SECRET", fields={"quote": "SECRET words"})
        ledger.add("journal", text="The user said: SECRET", tags=["compaction"])
        ledger.add("plan", text="1. Mend the SECRET hole in the export.", status="approved")
        ledger.add("task", "Tidy up", text="FINDING[low]: SECRET hole in the cache")
        assert sorted(ledger.share(dry_run=True).kept_back.values()) == [1, 1, 5]
        private = ledger.set("FUP-1", "dropped", reason="SECRET reason")
        ledger.add("task", "Goes", parent=private.id)

    assert "Goes" in shared_text(first)
    assert "SECRET" not in shared_text(first)
    assert "followup" not in shared_text(first)


@pytest.mark.parametrize(
    "said",
    [
        "### Findings\n\n1. **High: SQL injection in `rows`** (`a.py:12`): SECRET is pasted in.",
        "| Severity | File | Issue |\n|--|--|--|\n| High | `a.py:4` | A **SECRET** check is gone |",
        "Your daughter SECRET is allergic to peanuts, so I left that out.",
    ],
)
def test_a_captured_hand_off_gives_away_no_finding_and_no_personal_fact(first, said):
    call(first, "remember", "My daughter SECRET is allergic to peanuts")
    host = host_named("claude-code")
    for session, text in (("s1", f"Reviewed it all.\n\n{said}"), ("s2", "Moved the importer.")):
        with first.open() as ledger:
            moment = SimpleNamespace(session=session)
            recorder = Recorder(ledger, host, moment, Reply(), None, is_on=True)
            recorder.keep_handoff(text, Voice(Actor("agent", host.name, session)))

    assert "Moved the importer" in shared_text(first)
    assert "SECRET" not in shared_text(first)


def test_a_rule_from_the_owners_words_goes_once_ratified_and_without_the_quote(first):
    call(first, "add", "decision", "Never use Redis", fields={"quote": "ugh, never use Redis"})
    answer = _ruling("ugh, fine,\n\ngo on", "approved", "Poll hourly", "Poll hourly.", "")
    call(first, "add", "decision", answer.title, text=answer.text, fields={"quote": answer.quote})
    for id in ("DEC-1", "DEC-2"):
        call(first, "ratify", id)
    first.commit()

    assert "ugh" not in shared_text(first)
    assert "> Poll hourly." in shared_text(first)
    assert call(clone(first, "second"), "show", "DEC-1").status == "accepted"


def test_a_pull_that_turns_sharing_on_gives_away_nothing_earlier_and_no_finding(project):
    project.commit()
    second = clone(project, "second")
    call(second, "init")
    call(second, "add", "task", "Earlier")
    call(project, "share", findings=True)
    pull(second, project)
    call(second, "add", "task", "Later")
    with second.open() as ledger:
        ledger.add("finding", "A hole in the export")
    assert "not shared until `ledger trust`" in ledger.warnings[0]
    call(second, "set", "TSK-1", "done")

    assert "1 record(s) from before" in call(second, "sync").warnings[0]
    words = ("Later", "Earlier", "A hole")
    assert [each in shared_text(second) for each in words] == [True, False, False]
    call(second, "trust")
    assert [shared_text(second).count(each) for each in words] == [1, 1, 1]


def test_a_pull_that_moves_the_folder_into_the_project_gives_away_nothing(project, tmp_path):
    project.write(".ledger/config.toml", '[share]\nfolder = "../private"\n')
    (tmp_path / "private").mkdir()
    call(project, "init")
    call(project, "trust")
    call(project, "add", "task", "SECRET merger")
    project.write(".ledger/config.toml", '[share]\nfolder = ".ledger/shared"\n')

    call(project, "add", "task", "Later")
    call(project, "sync")

    assert [each in shared_text(project) for each in ("Later", "SECRET")] == [True, False]


def test_an_untrusted_clone_neither_hides_a_finding_nor_tells_more_of_one(first):
    call(first, "share", findings=True)
    for title in ("Moved", "Reworded", "Seen again"):
        call(first, "add", "finding", title, text="It leaks.", fields={"path": "a.py", "line": 1})
    first.commit()
    second = clone(first, "second")
    call(second, "sync")
    call(first, "add", "finding", "A hole in the login", status="dismissed", reason="No")
    with first.open() as ledger, ledger._store.transaction(Actor()) as transaction:
        moved, reworded, *_ = transaction.reader.records(Where(["finding"]))
        transaction.change(moved, {"fields": {"path": "nowhere.py"}})
        transaction.change(reworded, {"text": "Nothing."})
    pull(second, first)

    assert call(second, "add", "finding", "A hole in the login").status == "open"
    assert call(second, "show", "FND-1").fields["path"] == "a.py"
    assert call(second, "show", "FND-2").text == "It leaks."
    place = {"path": "a.py", "line": 1}
    assert call(second, "add", "finding", "Seen again", text="SECRET", fields=place).id == "FND-3"
    assert "SECRET" not in shared_text(second)


def test_nothing_is_closed_muted_or_erased_until_the_folder_is_trusted(first):
    call(first, "share", findings=True)
    for kind in ("finding", "task", "decision"):
        call(first, "add", kind, f"A {kind}")
    first.commit()
    second = clone(first, "second")
    call(second, "sync")
    call(first, "set", "FND-1", "dismissed", reason="Not reachable")
    call(first, "mute", "TSK-1")
    call(first, "erase", "DEC-1")
    pull(second, first)

    def state():
        finding, task, decision = call(second, "list").records
        return finding.status, task.muted, decision.erased

    assert state() == ("open", [], False)
    assert "3 shared change(s) would close" in call(second, "sync").warnings[0]
    call(second, "trust")
    assert state() == ("dismissed", ["*"], True)


def test_erasure_clears_the_files_and_trusting_machines_and_says_what_git_keeps(first, home):
    call(first, "add", "decision", "Pay Zanzibar twice", text="Zanzibar asked.")
    call(first, "add", "decision", "Use timers")
    first.commit()
    second = clone(first, "second", trusted=True)
    call(second, "set", "DEC-1", "rejected", reason="Zanzibar was paid")

    erased = call(first, "erase", "DEC-1")
    swap(first, second)
    call(second, "sync")
    call(first, "sync")
    third = clone(first, "third")

    assert "git's history" in erased.out_of_reach[0]
    for machine in (first, second):
        places = (machine.store, machine.root / ".ledger", home)
        files = [path for place in places for path in place.rglob("*") if path.is_file()]
        assert [path for path in files if b"anzibar" in path.read_bytes()] == []
    for machine in (first, second, third):
        listed = call(machine, "list")
        assert [(each.id, each.title, each.status) for each in listed.records] == [
            ("DEC-1", "", "rejected"),
            ("DEC-2", "Use timers", "proposed"),
        ]
        assert call(machine, "doctor").ok
        snapshot = call(machine, "snapshots").snapshots[0].path
        assert call(Project.create(home / machine.root.name), "restore", snapshot).records == 2
        assert (listed.degraded, call(machine, "verify").ok) == ([], True)


def test_an_erasure_on_an_unmerged_branch_waits_for_the_merge(first):
    call(first, "add", "decision", "Use timers")
    first.commit()
    second = clone(first, "second", trusted=True)
    first.git("switch", "-qc", "purge")
    call(first, "erase", "DEC-1")
    first.commit()
    second.git("fetch", "-q")
    second.git("switch", "-q", "purge")
    assert not call(second, "show", "DEC-1").erased

    second.git("switch", "-q", "main")
    second.git("merge", "-q", "purge")

    assert call(second, "show", "DEC-1").erased


def test_two_machines_erase_neighbours_in_one_file_without_a_conflict(first):
    for title in ("Alpha", "Bravo"):
        call(first, "add", "task", title)
    first.commit()
    second = clone(first, "second", trusted=True)
    # As on a forge that merges without the attributes.
    for machine, name in ((first, "TSK-1"), (second, "TSK-2")):
        machine.write(".git/info/attributes", "*.jsonl merge=text\n")
        call(machine, "erase", name)
    swap(first, second)

    assert [each.erased for each in call(first, "list").records] == [True, True]
    assert len(shared_files(first)) == 3


def test_a_link_in_a_clone_leads_no_write_out_of_the_project(project, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (project.root / ".ledger").mkdir()
    (project.root / ".ledger" / "shared").symlink_to(tmp_path / "elsewhere")

    with project.open() as ledger:
        ledger.add("task", "Move the schema")
        assert "outside the project" in ledger.sync().warnings[0]

    assert list((tmp_path / "elsewhere").iterdir()) == []
