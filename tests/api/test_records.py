from concurrent.futures import ThreadPoolExecutor

import pytest

from ledger import Actor, Link
from ledger.errors import InvalidInput, MirroredRecord, UnknownRecord, VersionConflict
from ledger.model.kinds import STATUSES, TRANSITIONS


@pytest.mark.parametrize("kind", STATUSES)
def test_the_transition_table_decides_every_change(ledger, kind):
    for start, allowed in TRANSITIONS[kind].items():
        for wanted in sorted(set(STATUSES[kind]) - {start}):
            record = ledger.add(kind, f"From {start} to {wanted}", status=start)
            if wanted in allowed:
                assert ledger.set(record.uid, wanted, reason="tested").status == wanted
            else:
                with pytest.raises(InvalidInput, match=f"cannot go from {start} to {wanted}"):
                    ledger.set(record.uid, wanted, reason="tested")


def test_a_change_that_changes_nothing_says_so(ledger):
    ledger.add("task", "Ship it", id="id-1", status="done")
    events = ledger.log().total

    assert ledger.set("id-1", "done").stored == "unchanged"
    assert ledger.log().total == events


def test_a_retry_with_the_same_key_adds_nothing(ledger):
    first = ledger.add("journal", "Deployed", key="deploy-81")
    second = ledger.add("journal", "Deployed", key="deploy-81")

    assert (second.uid, second.stored, ledger.list().total) == (first.uid, "unchanged", 1)


def test_a_write_from_an_old_reading_is_refused(ledger):
    task = ledger.add("task", "Ship it")
    ledger.set(task.id, "in_progress", expected_version=task.version)

    with pytest.raises(VersionConflict):
        ledger.set(task.id, "cancelled", expected_version=task.version)


def test_a_record_can_be_read_as_it_stood(ledger):
    ledger.add("task", "Ship it", id="id-1", at="2026-03-01")
    ledger.set("id-1", "in_progress", at="2026-03-05T10:00+02:00")
    ledger.set("id-1", "done", reason="Shipped", at="2026-03-09")

    days = ("2026-03-04", "2026-03-05", "2026-04-01")
    assert [ledger.show("id-1", as_of=day).status for day in days] == [
        "open",
        "in_progress",
        "done",
    ]
    assert [event.type for event in ledger.show("id-1").history] == [
        "task.recorded",
        "task.transitioned",
        "task.transitioned",
    ]
    with pytest.raises(UnknownRecord, match="did not exist"):
        ledger.show("id-1", as_of="2026-02-01")


def test_a_chain_of_supersessions_is_followed_to_its_end(ledger):
    for number in (1, 2, 3):
        ledger.add("decision", f"Policy {number}", id=f"DR-{number}", status="accepted")
    ledger.set("DR-1", "superseded", by="DR-2")
    ledger.set("DR-2", "superseded", by="DR-3")

    assert ledger.show("DR-1").superseded_by == ["DR-2"]
    assert ledger.check("Per DR-1.", "answer").citations[0].successor == "DR-3"
    with pytest.raises(InvalidInput, match="loop"):
        ledger.set("DR-3", "superseded", by="DR-1")


def test_a_proposal_supersedes_only_while_it_is_in_force(ledger):
    ledger.add("decision", "Use cron", id="DR-1", status="accepted")
    ledger.add("decision", "Timers from now on", id="DR-2", links=[Link("supersedes", "DR-1")])
    assert ledger.show("DR-1").status == "accepted"

    ledger.ratify("DR-2")
    assert (ledger.show("DR-1").status, ledger.show("DR-1").superseded_by) == (
        "superseded",
        ["DR-2"],
    )

    ledger.set("DR-2", "rejected")
    assert (ledger.show("DR-1").status, ledger.show("DR-1").superseded_by) == ("accepted", [])


def test_closing_a_task_lists_the_followups_under_it(ledger):
    ledger.add("task", "Move the docs", id="id-1")
    note = ledger.add("journal", "Moved half", parent="id-1")
    left = ledger.add("followup", "Redirect the old links", parent=note.id)
    ledger.add("followup", "Tell the team", parent="id-1", status="done")

    assert [each.id for each in ledger.set("id-1", "done").open_followups] == [left.id]


def test_a_mirrored_status_is_changed_in_its_file(project, ledger):
    rows = [{"kind": "task", "id": f"id-{n}", "title": f"Task {n}"} for n in (1, 2)]
    ledger.import_(project.write_lines("tasks.jsonl", rows))

    with pytest.raises(MirroredRecord, match=r"tasks\.jsonl:2"):
        ledger.set("id-2", "done")
    assert ledger.add("journal", "A note on it", parent="id-2").parent == "id-2"


def test_a_limited_list_still_counts_everything(ledger):
    for number in range(7):
        ledger.add("task", f"Task {number}", status="done" if number % 2 else None)

    listing = ledger.list("task", "open", limit=2)

    assert ([each.title for each in listing.records], listing.total) == (["Task 0", "Task 2"], 4)


def test_a_record_keeps_who_said_it_and_on_which_branch(project, monkeypatch):
    monkeypatch.setenv("LEDGER_USER", "maintainer")
    with project.open() as ledger:
        owners = ledger.add("journal", "Mine")
        agents = ledger.add("journal", "Its own", actor=Actor("agent", "planner", "s1"))

    assert owners.actor == Actor("owner", "maintainer", None, "main")
    assert agents.actor == Actor("agent", "planner", "s1", "main")


def test_text_that_a_database_would_refuse_is_kept(ledger):
    record = ledger.add("journal", "Cut \ud83d emoji", text="a\0b\u2028c", fields={"n": 2**70})

    assert (record.title, record.text) == ("Cut \ufffd emoji", "a\ufffdb\u2028c")
    assert record.fields == {"n": str(2**70)}
    assert ledger.verify().ok


@pytest.mark.parametrize("keys", [("aB", "Ab"), ("x" * 600 + "1", "x" * 600 + "2")])
def test_retry_keys_that_differ_at_all_add_two_records(ledger, keys):
    stored = [ledger.add("journal", "A note", key=key).stored for key in (*keys, *keys)]

    assert stored == ["recorded", "recorded", "unchanged", "unchanged"]


def test_a_damaged_personal_ledger_does_not_stop_work_on_the_project(project):
    with project.open() as ledger:
        ledger.add("task", "Sweep", id="id-1")
        ledger.remember("Tea, no milk")
        folder = ledger.personal.location.store
    for path in folder.glob("ledger.db*"):
        path.write_bytes(b"noise" * 999)

    with project.open() as ledger:
        assert ledger.set("id-1", "done").status == "done"


def test_threads_that_share_a_ledger_lose_nothing(ledger):
    def work(number):
        task = ledger.add("task", f"Sweep room {number}")
        ledger.set(task.id, "done")
        ledger.add("fact", f"Room {number} is blue", personal=True)
        verdict = ledger.check(f"Add the trigger in a {task.id} migration.", session=task.id)
        return task.id, verdict.action, verdict.degraded, ledger.recall(task.id).hits[0].id

    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(work, range(18)))

    assert results == [(id, "hold", [], id) for id, *_ in results]
    assert ledger.list("task", "done").total == ledger.personal.list("fact").total == 18
    assert ledger.verify().ok


def test_what_an_added_note_reports_outlives_its_task(ledger):
    ledger.add("task", "Write the landing spec", id="id-1")
    text = (
        "LANDING.md needs an amendment pass BEFORE dispatch.\n\nFINDING[high]: Tokens never expire"
    )

    note = ledger.add("journal", "Wrap-up", text=text, parent="id-1", key="wrap-up")
    ledger.add("journal", "Wrap-up", text=text, parent="id-1", key="wrap-up")

    assert sorted(each.kind for each in note.reported) == ["finding", "followup"]
    assert ledger.list(["finding", "followup"], "open").total == 2
    assert "amendment pass" in ledger.set("id-1", "done").open_followups[0].title
    assert "amendment pass" in ledger.check("", "session-start").context
