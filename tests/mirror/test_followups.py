import json

from tests.mirror.files import BEADS, days_ago, entry, hand_off, journal, statuses

KEY, DOCS, LOAD = "Rotate the signing key", "Write the export docs", "Load-test the importer"


def test_a_follow_up_outlives_its_line_and_is_closed_in_the_ledger(project, ledger):
    written = journal(entry(days_ago(1), "Keys", f"We moved the keys.\n\nFOLLOW-UP: {KEY}"))
    project.write("DEVLOG.md", written)
    ledger.init()
    project.write("DEVLOG.md", journal(entry(days_ago(1), "Keys", "We moved the keys.")))
    [followup] = ledger.list("followup").records
    assert (followup.status, followup.missing_from_source) == ("open", False)
    assert followup.source.path == "DEVLOG.md"
    ledger.set(followup.id, "done")
    project.write("DEVLOG.md", written)
    assert statuses(ledger, "followup") == {KEY: "done"}


def test_a_tick_closes_one_that_exists_and_makes_none(project, ledger):
    def write(box):
        project.write("DEVLOG.md", entry(days_ago(1), "Keys", f"- [{box}] {KEY}\n- [x] {DOCS}"))

    write(" ")
    ledger.init()
    assert statuses(ledger, "followup") == {KEY: "open"}
    write("x")
    assert statuses(ledger, "followup") == {KEY: "done"}
    write(" ")
    assert statuses(ledger, "followup") == {KEY: "done"}


def test_one_that_is_old_at_the_first_import_is_only_a_candidate(project, ledger):
    old = entry(days_ago(60), "Keys", f"FOLLOW-UP: {KEY}")
    project.write("DEVLOG.md", journal(old, entry(days_ago(3), "Docs", f"FOLLOW-UP: {DOCS}")))
    ledger.init()
    assert statuses(ledger, "followup") == {KEY: "candidate", DOCS: "open"}


def test_a_line_that_was_read_unfinished_or_had_a_typo_stays_one_follow_up(project, ledger):
    start = f"## {days_ago(1)} Keys\n\nFOLLOW-UP: Rotate the "
    ledger.init()
    for rest in ("sig", "signign key\n", "signing key\n"):
        project.write("DEVLOG.md", start + rest)
        assert ledger.list("followup").total == 1
    project.write("DEVLOG.md", start + "session key\n")
    assert list(statuses(ledger, "followup")) == [KEY, "Rotate the session key"]


def test_a_newer_hand_off_replaces_the_list_and_what_it_drops_is_said_once(project, ledger):
    project.write("handoffs/session-9.md", hand_off(days_ago(2), KEY, DOCS))
    ledger.init()
    project.write("handoffs/session-10.md", hand_off(days_ago(1), DOCS, LOAD))
    [warning] = ledger.sync().warnings
    assert KEY in warning
    assert statuses(ledger, "followup") == {KEY: "dropped", DOCS: "open", LOAD: "open"}
    assert ledger.list("followup").total == 3
    assert (
        "session-10.md no longer lists it" in ledger.list("followup", "dropped").records[0].reason
    )
    assert ledger.sync().warnings == []
    first, second = (ledger.check("", point="session-start", session=each) for each in "ab")
    assert "Dropped by a newer hand-off" in first.context
    assert "Dropped by a newer hand-off" not in second.context


def test_a_hand_off_that_is_written_over_does_the_same(project, ledger):
    project.write("HANDOFF.md", hand_off(days_ago(2), KEY, DOCS))
    ledger.init()
    project.write("HANDOFF.md", hand_off(days_ago(1), DOCS))
    assert statuses(ledger, "followup") == {KEY: "dropped", DOCS: "open"}
    ledger.set(ledger.list("followup", "dropped").records[0].id, "open")
    project.write("HANDOFF.md", hand_off(days_ago(0), LOAD))
    assert statuses(ledger, "followup") == {KEY: "open", DOCS: "dropped", LOAD: "open"}


def test_one_read_before_its_list_was_finished_loses_nothing(project, ledger):
    project.write("handoffs/1.md", hand_off(days_ago(2), KEY, DOCS))
    ledger.init()
    for steps in ([KEY], [KEY, DOCS]):
        project.write("handoffs/2.md", hand_off(days_ago(1), *steps))
        ledger.sync()
    assert statuses(ledger, "followup") == {KEY: "open", DOCS: "open"}


def test_threads_keep_their_own_lists_and_an_old_item_that_is_carried_is_open(project, ledger):
    project.write("handoffs/billing-1.md", hand_off(days_ago(90), KEY))
    project.write("handoffs/billing-2.md", hand_off(days_ago(2), KEY))
    project.write("handoffs/search-1.md", hand_off(days_ago(1), DOCS))
    ledger.init()
    assert statuses(ledger, "followup") == {KEY: "open", DOCS: "open"}


def test_closing_a_task_in_its_file_names_what_it_leaves_open(project, ledger):
    def write(status):
        issue = {"id": "bd-a1", "title": "Keys", "status": status, "issue_type": "task"}
        project.write(f"work/{BEADS}", json.dumps(issue) + "\n")

    write("open")
    project.write("DEVLOG.md", entry(days_ago(1), "bd-a1 keys", f"FOLLOW-UP: {KEY}"))
    ledger.init()
    assert ledger.list("followup").records[0].parent == "bd-a1"
    write("closed")
    assert ledger.sync().warnings == [f'bd-a1 is done, and leaves open FUP-1 "{KEY}".']


def test_a_log_that_is_first_read_reports_only_what_its_last_hand_off_dropped(project, ledger):
    for days, steps in ((9, [KEY]), (5, [DOCS]), (1, [LOAD])):
        project.write(f"handoffs/{days_ago(days)}.md", hand_off(days_ago(days), *steps))
    [warning] = ledger.init().warnings
    assert DOCS in warning
    assert KEY not in warning + ledger.check("", point="session-start").context
    assert statuses(ledger, "followup") == {KEY: "dropped", DOCS: "dropped", LOAD: "open"}
