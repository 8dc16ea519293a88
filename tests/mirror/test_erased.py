import pytest

from tests.mirror.files import BEADS, adr, beads, days_ago, entry, journal, notes

SECRET = entry("2026-03-01", "Payroll", "The zebra account number is in here.")
OTHER = entry("2026-03-02", "Caching", "The cache was stale.")


def assert_stays_erased(ledger):
    ledger.init()
    assert "zebra" not in repr(ledger.log().events).lower()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("DEVLOG.md", journal(OTHER, SECRET)),
        ("DEVLOG.md", journal(SECRET.replace("in here", "still in here"), OTHER)),
        ("DEVLOG.md", journal(SECRET.replace("Payroll", "Wages"), OTHER)),
        ("journal/old.md", journal(SECRET, OTHER)),
        ("journal/old.md", journal(SECRET.replace("in here", "still in here"), OTHER)),
    ],
    ids=["reordered", "edited", "retitled", "renamed", "renamed and edited"],
)
def test_an_erased_entry_does_not_come_back(project, ledger, name, text):
    old = project.write("DEVLOG.md", journal(SECRET, OTHER))
    ledger.init()
    ledger.erase(notes(ledger)[0].uid)
    old.unlink()
    project.write(name, text)
    assert_stays_erased(ledger)


def test_nor_from_a_copy_of_its_file(project, ledger):
    project.write("DEVLOG.md", journal(SECRET))
    ledger.init()
    ledger.erase(notes(ledger)[0].uid)
    project.write("journal/copy.md", journal(SECRET))
    assert_stays_erased(ledger)


def test_nor_does_a_decision_whose_file_is_renamed_and_rewritten(project, ledger):
    old = project.write("docs/adr/0001-zebra.md", adr(1, "Buy Zebra"))
    ledger.init()
    ledger.erase("ADR-1")
    old.unlink()
    ledger.sync()
    project.write("docs/adr/0001-sell.md", adr(1, "Sell Zebra", "Rejected"))
    assert_stays_erased(ledger)


def test_nor_a_task_or_a_follow_up(project, ledger):
    project.write(BEADS, beads(a1=("open", "Call Zebra"), a2="open"))
    project.write("DEVLOG.md", entry(days_ago(1), "Calls", "FOLLOW-UP: phone Zebra about the bill"))
    ledger.init()
    for record in ledger.list().records:
        if record.id != "bd-a2":
            ledger.erase(record.uid)
    project.write(BEADS, beads(a1=("closed", "Called Zebra"), a2="closed"))
    project.write(
        "DEVLOG.md", entry(days_ago(1), "Calls", "Hm.\n\nFOLLOW-UP: phone Zebra about the bills")
    )
    assert_stays_erased(ledger)
    assert ledger.show("bd-a2").status == "done"


def test_but_another_decision_with_its_number_is_read(project, ledger):
    project.write("api/adr/0001-zebra.md", adr(1, "Buy Zebra"))
    ledger.init()
    ledger.erase("ADR-1")
    project.write("web/adr/0001-react.md", adr(1, "Use React"))
    assert ledger.init().added == 1
