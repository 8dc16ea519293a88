"""Sources that are no file."""

import pytest

from ledger import Draft
from ledger.errors import InvalidInput
from tests.mirror.files import BEADS, beads


@pytest.fixture
def mirror(ledger):
    ledger.init()
    return ledger._parts.mirror


def ticket(number, status="open", title=None):
    return Draft("task", title or f"Ticket {number}", id=f"DESK-{number}", status=status)


def tasks(ledger):
    return [(r.id, r.status, r.missing_from_source) for r in ledger.list("task").records]


def test_only_a_complete_update_makes_records_vanish(ledger, mirror):
    assert mirror.take_drafts("desk", [ticket(1), ticket(2)]).report.added == 2
    assert mirror.take_drafts("desk", [ticket(2, "done")], complete=False).report.changed == 1
    assert ledger.sync().events == 0
    assert tasks(ledger) == [("DESK-1", "open", False), ("DESK-2", "done", False)]
    mirror.take_drafts("desk", [ticket(2, "open", "Retitled")])
    assert tasks(ledger) == [("DESK-1", "open", True), ("DESK-2", "open", False)]


def test_a_refresh_with_no_news_adds_no_event_but_its_time_and_cursor_are_kept(mirror):
    mirror.take_drafts("desk", [ticket(1)], refreshed_at="2026-03-01", cursor="one")
    again = mirror.take_drafts("desk", [ticket(1)], refreshed_at="2026-03-02", cursor="two")
    assert (again.report.events, again.report.unchanged) == (0, 1)
    state = mirror.service("desk")
    assert (state.refreshed_at[:10], state.cursor) == ("2026-03-02", "two")
    assert [(each.path, each.records) for each in mirror.sources().sources] == [("desk", 1)]


def test_no_branch_has_a_say(project, ledger, mirror):
    project.commit()
    mirror.take_drafts("desk", [ticket(1, "done")])
    project.git("switch", "-qc", "side")
    mirror.take_drafts("desk", [ticket(1)])
    project.git("switch", "-q", "main")
    project.git("branch", "-qD", "side")
    record = ledger.show("DESK-1")
    assert (record.status, record.unmerged_on, record.missing_from_source) == ("open", None, False)


def test_a_bad_draft_is_named_and_nothing_vanishes(ledger, mirror):
    mirror.take_drafts("desk", [ticket(1)])
    report = mirror.take_drafts("desk", [ticket(1, "shiny"), ticket(2), ticket(2, "done")]).report
    assert "'DESK-1' was left out" in report.warnings[0]
    assert tasks(ledger) == [("DESK-1", "open", False), ("DESK-2", "done", False)]
    with pytest.raises(InvalidInput, match="not a Draft"):
        mirror.take_drafts("desk", [{"id": "DESK-3"}])


def test_it_takes_over_from_its_own_export(project, ledger, mirror):
    project.write(BEADS, beads(a1="open", a2="open"))
    uid = ledger.show("bd-a1").uid
    mirror.take_drafts("beads", [Draft("task", "New", id="bd-a1", status="done")], replaces=[BEADS])
    project.write(BEADS, beads(a1="blocked", a2="open"))
    assert tasks(ledger) == [("bd-a1", "done", False), ("bd-a2", "open", True)]
    assert ledger.show("bd-a1").uid == uid


def test_once_it_is_forgotten_its_records_are_the_ledgers(ledger, mirror):
    mirror.take_drafts("desk", [ticket(1)], cursor="one")
    mirror.forget_service("desk")
    assert mirror.service("desk") is None
    assert ledger.set("DESK-1", "done").status == "done"
    mirror.take_drafts("desk", [ticket(1)])
    assert tasks(ledger) == [("DESK-1", "open", False)]
