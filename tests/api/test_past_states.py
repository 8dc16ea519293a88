import pytest


@pytest.fixture
def decisions(project, ledger):
    for name, day, status in (
        ("0001-poll", "2023-10-25", "superseded by [ADR-0002](0002-push.md)"),
        ("0002-push", "2024-03-14", "accepted"),
        ("0003-ftp", "2023-01-05", "deprecated"),
    ):
        front = f"---\nstatus: {status}\ndate: {day}\n---\n"
        project.write(f"docs/decisions/{name}.md", f"{front}\n# {name}\n\n## Decision\n\nSo.\n")
    ledger.init()
    return ledger


def test_nothing_is_superseded_by_what_was_not_yet_written(decisions):
    before, after = (decisions.show("ADR-1", as_of=day) for day in ("2023-12-01", "2024-04-01"))

    assert (before.status, before.superseded_by, before.links) == ("unknown", [], [])
    assert (after.status, after.superseded_by) == ("superseded", ["ADR-0002"])


def test_an_end_with_no_date_is_not_known_before_it_was_read(decisions):
    assert decisions.show("ADR-3", as_of="2023-06-01").status == "unknown"
    assert decisions.show("ADR-3", as_of="2100-01-01").status == "deprecated"
