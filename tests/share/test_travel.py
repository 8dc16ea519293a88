"""What reaches another machine, and how it is known there."""

import json
import threading

import pytest

from ledger import Actor, InvalidInput, Link
from ledger.errors import AmbiguousId
from tests.share.support import (
    NOTE,
    call,
    clone,
    made_records,
    pull,
    shared_files,
    shared_text,
    swap,
)
from tests.store.test_formats import load
from tests.support import Project


def test_a_fresh_clone_has_the_same_memory_without_init(first):
    first.write("docs/journal/2026-12-29.md", NOTE)
    first.write(
        "docs/adr/0001-poll.md", "# 1. Poll\n\n## Status\n\nAccepted\n\n## Decision\n\nPoll."
    )
    call(first, "add", "task", "Move the schema", id="id-131", status="done")
    call(first, "add", "decision", "Push", status="accepted", links=[Link("supersedes", "ADR-1")])
    call(first, "set", "FUP-1", "done", reason="Rotated on Monday")
    first.commit()
    second = clone(first, "second")

    verdict = call(second, "check", "1. Add the trigger under id-131.")

    assert (verdict.action, verdict.degraded) == ("hold", [])
    assert call(second, "show", "FUP-1").reason == "Rotated on Monday"
    assert [each.status for each in call(second, "list", "followup").records] == ["done"]
    assert call(second, "show", "ADR-1").superseded_by == ["DEC-1"]
    assert call(second, "verify").ok


def test_a_received_record_says_who_wrote_it_and_where(first):
    call(first, "add", "lesson", "Warm the cache first", actor=Actor("agent", "codex", "s1"))
    first.commit()

    [hit] = call(clone(first, "second"), "recall", "warm cache").hits

    assert hit.actor == Actor("agent", "codex", "s1", "main")
    assert f"shared from {hit.origin['shared']}" in hit.provenance


def test_a_change_waits_for_the_file_that_it_is_about(first):
    second = clone(first, "second")
    note = first.write("docs/journal/2026-12-29.md", NOTE)
    call(first, "set", "FUP-1", "dropped")
    call(first, "add", "task", "Use the vault", parent="FUP-1")
    note.unlink()
    pull(second, first)
    assert "does not have yet" in call(second, "sync").warnings[0]

    second.write("docs/journal/2026-12-29.md", NOTE)

    followup = call(second, "list", "followup").records[0]
    assert followup.status == "dropped"
    assert call(second, "show", "TSK-1").parent_uid == followup.uid


def test_a_closed_followup_stays_closed_when_its_line_is_corrected(first):
    first.write("docs/journal/2026-12-29.md", NOTE.replace("staging", "stagng"))
    call(first, "set", "FUP-1", "done", reason="Rotated on Monday")
    first.write("docs/journal/2026-12-29.md", NOTE)
    call(first, "sync")
    first.commit()

    assert [each.status for each in call(clone(first, "b"), "list", "followup").records] == ["done"]
    call(first, "erase", "FUP-1")
    assert "Monday" not in shared_text(first)


def test_a_mute_reaches_the_right_one_of_two_records_with_one_id(first):
    for name in ("old", "new"):
        first.write_lines(f"{name}.jsonl", [{"kind": "task", "id": "CORE-1", "title": name}])
    first.write(
        ".ledger/config.toml", '[[sources]]\npath="old.jsonl"\n[[sources]]\npath="new.jsonl"'
    )
    [twin] = [each for each in call(first, "list", "task").records if each.title == "old"]
    call(first, "mute", twin.uid)
    first.commit()

    tasks = call(clone(first, "second", trusted=True), "list", "task").records

    assert {each.title: each.muted for each in tasks} == {"old": ["*"], "new": []}


def test_ids_given_out_at_once_mean_one_thing_everywhere(first):
    machines = [first, clone(first, "second"), clone(first, "third")]
    call(machines[2], "stop_sharing")
    made = [call(each, "add", "task", f"Task of {each.root.name}") for each in machines]
    call(machines[2], "share")
    for one, other in ((0, 1), (1, 2), (0, 1)):
        swap(machines[one], machines[other])
    call(first, "set", made[1].id, "done")

    assert made[0].id == "TSK-1"
    for machine in machines:
        assert [call(machine, "show", each.id).uid for each in made] == [each.uid for each in made]
    assert call(first, "check", f"1. Add the trigger under {made[1].id}.").action == "hold"


def test_two_ledgers_that_began_apart_join_and_keep_the_ids_they_showed(project):
    project.commit()
    machines = [project, clone(project, "second")]
    made = []
    for machine in machines:
        with machine.open() as ledger:
            made.append(ledger.add("decision", f"Decision of {machine.root.name}"))
            ledger.add("fact", "The same words", key="the same retry key")
            ledger.share()
    swap(*machines)

    warnings = call(project, "sync").warnings

    assert made_records(project) == made_records(machines[1])
    assert len(made_records(project)) == 4
    assert [call(each, "show", "DEC-1").uid for each in machines] == [each.uid for each in made]
    tagged = call(project, "show", made[1].uid).id
    assert any(each.endswith(f" is {tagged}.") for each in warnings)
    assert call(machines[1], "show", tagged).uid == made[1].uid
    assert len({call(each, "add", "decision", "Another").id for each in machines}) == 2
    shown = [[call(each, "show", record.uid).id for record in made] for each in machines]
    assert shown[0] == shown[1]
    assert "DEC-1" not in shown[0]
    third = clone(project, "third")
    assert [call(third, "show", id).uid for id in shown[0]] == [each.uid for each in made]
    with pytest.raises(AmbiguousId):
        call(third, "show", "DEC-1")
    [cited] = call(third, "check", "1. Follow DEC-1.").citations
    assert (cited.id, cited.standing) == ("DEC-1", "ambiguous")


def test_two_joined_ledgers_with_no_clash_yet_give_out_no_id_twice(project):
    project.commit()
    machines = [project, clone(project, "second")]
    for machine, kind in zip(machines, ("task", "decision"), strict=True):
        with machine.open() as ledger:
            ledger.add(kind, f"A {kind}")
            ledger.share()
    swap(*machines)

    assert len({call(each, "add", "task", "Another").id for each in machines}) == 2


def test_a_finding_that_a_pull_has_brought_is_not_doubled_and_one_that_was_is_named(first):
    call(first, "share", findings=True)
    first.commit()
    second = clone(first, "second", trusted=True)
    call(first, "add", "finding", "The export skips the tenant check")
    for machine in (first, second):
        call(machine, "add", "finding", "The login leaks timing")
    pull(second, first)

    with second.open() as ledger:
        assert ledger.add("finding", "The export skips the tenant check").id == "FND-1"
        assert "FND-2 from" in ledger.warnings[0]
        assert "seems to repeat" in ledger.warnings[0]


def test_watch_receives_a_file_that_comes_while_it_runs(first):
    second, stop, added = clone(first, "second"), threading.Event(), []
    call(first, "add", "task", "Move the schema")

    def on_sync(report):
        added.append(report.added)
        if len(added) == 1:
            pull(second, first)
        if report.added:
            stop.set()

    timer = threading.Timer(60, stop.set)
    timer.start()
    try:
        call(second, "watch", on_sync=on_sync, poll=True, stop=stop)
    finally:
        timer.cancel()

    assert added[0] == 0
    assert sum(added) == 1


def test_a_store_of_the_first_release_starts_sharing(project):
    load(project, 1)
    call(project, "share", findings=True)
    project.commit()

    here, there = made_records(project), made_records(clone(project, "second", trusted=True))

    assert there == {uid: state for uid, state in here.items() if state[1]}
    assert (len(there), call(project, "verify").ok) == (len(here) - 1, True)


def test_the_later_of_two_concurrent_changes_wins_and_both_are_in_the_history(first):
    call(first, "add", "task", "Move the schema")
    first.commit()
    second = clone(first, "second")
    call(first, "set", "TSK-1", "done", reason="Shipped")
    call(second, "set", "TSK-1", "cancelled", reason="Not needed")
    swap(first, second)

    assert made_records(first) == made_records(second)
    shown = call(second, "show", "TSK-1")
    assert (shown.status, shown.history[-1].type) == ("cancelled", "task.overruled")
    assert shown.history[-1].body["overruled"] == {"reason": "Shipped"}


def test_a_change_made_after_seeing_another_wins_even_with_a_slow_clock(first, monkeypatch):
    call(first, "add", "task", "Move the schema")
    first.commit()
    second = clone(first, "second")
    call(second, "sync")
    with monkeypatch.context() as slow:
        slow.setattr("ledger.model.times.now", lambda: "2020-01-01T00:00:00.000000Z")
        call(second, "set", "TSK-1", "done")
    pull(first, second)

    assert call(first, "show", "TSK-1").status == "done"


def test_a_finding_stays_open_until_it_is_closed_by_someone_who_saw_every_report(first):
    call(first, "share", findings=True)
    call(first, "add", "finding", "The export skips the tenant check")
    first.commit()
    second = clone(first, "second", trusted=True)
    call(second, "add", "finding", "The export skips the tenant check")
    call(first, "set", "FND-1", "resolved", reason="Patched")
    swap(first, second)
    assert [call(each, "show", "FND-1").status for each in (first, second)] == ["open", "open"]

    call(first, "set", "FND-1", "resolved", reason="Patched again")
    pull(second, first)

    assert call(second, "show", "FND-1").status == "resolved"


def test_a_change_on_an_unmerged_branch_is_labelled_until_it_is_merged(first):
    second = clone(first, "second")
    first.git("switch", "-qc", "idea")
    call(first, "add", "decision", "Use timers", status="accepted")
    first.commit()
    second.git("fetch", "-q")
    second.git("switch", "-q", "idea")
    assert call(second, "show", "DEC-1").unmerged_on == "idea"

    second.git("switch", "-q", "main")
    assert call(second, "show", "DEC-1").unmerged_on == "idea"
    second.git("merge", "--squash", "idea")
    second.commit()

    assert call(second, "show", "DEC-1").unmerged_on is None


def test_a_session_makes_one_file_and_never_touches_one_that_git_has(first):
    call(first, "add", "task", "Committed")
    first.commit()
    [committed] = shared_files(first)
    for number in range(4):
        call(first, "add", "task", f"Task {number}")

    assert len(shared_files(first)) == 2
    assert first.git("status", "--porcelain", "--", committed) == ""
    first.commit()
    assert len(made_records(clone(first, "second"))) == 5


def test_sync_publishes_again_what_git_clean_removed_but_not_what_is_on_a_branch(first):
    first.git("switch", "-qc", "idea")
    call(first, "add", "task", "On the branch")
    first.commit()
    first.git("switch", "-q", "main")
    call(first, "add", "task", "Cleaned away")
    first.git("clean", "-fdq")

    assert "1 change(s) were published again" in call(first, "sync").warnings[0]
    [file] = shared_files(first)
    assert json.loads(file.read_text().splitlines()[2])["text"]["title"] == "Cleaned away"


def test_a_late_check_says_what_is_not_read_yet(first):
    for number in range(3):
        call(first, "add", "task", f"Task {number}")
        first.commit()
    second = clone(first, "second")

    degraded = call(second, "check", "A plan.", seconds=0).degraded

    assert "1 file(s) in .ledger/shared are not read yet: run `ledger sync`" in degraded
    assert made_records(second) == made_records(first)


def test_a_folder_outside_the_project_is_used_only_once_trusted(project, tmp_path):
    with project.open() as ledger:
        ledger.add("task", "Move the schema")
        ledger.share(tmp_path / "drive")
    project.commit()
    second = clone(project, "second")
    call(second, "init")
    call(second, "add", "task", "Not to be given away")
    files = sorted((tmp_path / "drive").glob("*/*.jsonl"))

    assert "run `ledger trust`" in call(second, "check", "A plan.").degraded[0]
    with pytest.raises(InvalidInput, match="outside the project"):
        call(second, "share")
    assert (len(files), len(made_records(second))) == (1, 1)
    call(second, "trust")
    assert made_records(second) == made_records(project)


def test_a_lost_bookmark_and_a_restored_copy_double_nothing(first, tmp_path):
    call(first, "add", "task", "Move the schema")
    call(first, "export", tmp_path / "export.jsonl")
    first.commit()
    second = clone(first, "second")
    call(second, "list")
    call(second, "restore", tmp_path / "export.jsonl")
    for state in (first.store / "share").glob("[pr]*.json"):
        state.write_text("{")

    assert [call(each, "share").events for each in (first, second)] == [0, 0]
    assert [len(shared_files(each)) for each in (first, second)] == [1, 1]


def test_the_command_shows_what_it_publishes_and_can_be_turned_off(tmp_path):
    project = Project.create(tmp_path / "own")
    with project.open() as ledger:
        ledger.add("decision", "Use timers")
        ledger.add("finding", "The export skips the tenant check")

    done = project.run("share", "--findings")

    assert done.stdout.index("Use timers") < done.stdout.index("Sharing through")
    assert "whoever can read .ledger/shared sees them" in done.stderr
    assert project.json("share", "--off")["on"] is False
    call(project, "add", "task", "Stays here")
    assert len(shared_files(project)) == 1
