import pytest

from tests.checks.support import codes

WAITS = "Start the export once PAY-88 lands."


@pytest.fixture
def tracked_elsewhere(project, ledger):
    for subject in (
        "PAY-41: round per line",
        "Retry refunds\n\nCloses PAY-57",
        "Split the importer (OPS-7)",
        "OPS-9 Page on failure",
        "Read UTF-8 and hash with SHA-1",
        "Write UTF-16 and hash with SHA-512",
        "Tidy up\n\nThe sample has the codes SKU-11 and SKU-12.",
    ):
        project.commit(subject)
    ledger.init()
    ledger.add("task", "Resize avatars", id="T-9")
    return ledger


def test_an_id_of_a_tracker_that_nothing_reads_is_told_once_a_session(tracked_elsewhere):
    ledger = tracked_elsewhere

    first = ledger.check(WAITS, session="s1")
    ledger.forget_shown("s1")
    later = ledger.check("Blocked by PAY-90.\n\nBlocked by OPS-12.", session="s1")

    assert (first.action, codes(first)) == ("warn", ["untracked-id"])
    assert "ledger import" in first.notices[0].message
    assert [each.id for each in later.notices] == ["OPS-12"]
    assert codes(ledger.check(WAITS, session="s2")) == ["untracked-id"]


@pytest.mark.parametrize(
    "plan",
    [
        "Depends on UTF-8 and SHA-256.",
        "Blocked by SKU-13.",
        "Blocked by XYZ-13.",
        "The bug was found in review of PAY-88.",
        "```\nblocked by PAY-88\n```",
    ],
)
def test_other_words_of_that_shape_and_history_are_left_alone(tracked_elsewhere, plan):
    assert codes(tracked_elsewhere.check(plan)) == []


def test_it_ends_when_the_tracker_is_read_or_the_prefix_is_set_aside(project, tracked_elsewhere):
    tracked_elsewhere.add("task", "Settle in euros", id="PAY-88")
    project.write(".ledger/config.toml", 'untracked_prefixes = ["OPS"]')

    with project.open() as ledger:
        assert codes(ledger.check(f"{WAITS}\n\nBlocked by OPS-12.")) == []


def test_an_empty_ledger_does_not_look_like_a_pass(project, ledger):
    project.commit("Start")
    ledger.init()

    first, second = (ledger.check("Repaint the page.", session="s1") for _ in range(2))

    assert (first.action, codes(first), second.action) == ("warn", ["untracked-id"], "pass")
    assert "empty" in first.notices[0].message
    ledger.add("journal", "The build needs four cores")
    assert ledger.check("Repaint the page.", session="s2").action == "pass"
