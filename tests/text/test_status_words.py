import pytest

from ledger.text.status_words import (
    bare_status,
    incident_status,
    marked_status,
    opening_status,
    section_status,
    task_status,
)


@pytest.mark.parametrize(
    ("field", "status"),
    [
        ("Done (tests skipped)", "done"),
        ("Done (skipped the slow tests)", "done"),
        ("DONE (commit 4f2a; was BLOCKED on the rig)", "done"),
        ("In progress (duplicate rows remain)", "in_progress"),
        ("Closed as duplicate of T-4", "cancelled"),
        ("Closed: won't fix", "cancelled"),
        ("Open, blocked by T-3", "blocked"),
        ("Not blocked", "open"),
        ("Ready to be started", "open"),
        ("ready-for-dev", "open"),
        ("Partially done", "in_progress"),
        ("Not implemented", "open"),
        ("✅", "done"),
        ("未完成", "open"),
        ("已完成", "done"),
        ("", "open"),
        ("Column 7", "unknown"),
    ],
)
def test_the_first_status_word_decides_and_a_remark_does_not(field, status):
    assert task_status(field) == status


def test_a_status_word_deep_in_a_text_is_not_its_status():
    assert opening_status("**Done** in the spring") == "done"
    assert opening_status("Show when an upload is done") is None
    assert bare_status("✅ Complete (2026-03-04)") == "done"
    assert bare_status("Complete the upload form") is None
    assert bare_status("12") is None


def test_an_incident_is_settled_by_the_words_that_finish_a_task():
    statuses = [incident_status(each) for each in ("**Fixed** in 2.1", "not fixed", "Cache")]
    assert statuses == ["settled", "open", None]


@pytest.mark.parametrize(
    ("remark", "status"),
    [
        ("deferred to May", "deferred"),
        ("SKIPPED no time", "cancelled"),
        ("ABSORBED", "cancelled"),
        ("blocked users", None),
        ("testing", None),
        ("CAPS" * 60 + "x", None),
    ],
)
def test_only_an_unmistakable_remark_gives_a_title_a_status(remark, status):
    assert marked_status(remark) == status


def test_a_heading_that_is_only_a_topic_gives_no_status():
    headings = ("✅ Recently completed (2026)", "Up next", "Testing", "Phase 2 done")
    assert [section_status(each) for each in headings] == ["done", "open", None, None]
