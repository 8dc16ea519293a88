"""A journal's marker is a report: written again, it is a sighting."""

import pytest


def journal(*days):
    marker = "- FINDING[high]: token is logged in api/auth.py:7"
    entries = (f"## {day}: work, part {n}\n\n{marker}\n" for n, day in enumerate(days))
    return "# Journal\n\n" + "\n".join(entries)


@pytest.mark.parametrize(
    ("closed", "day", "then"),
    [
        ("resolved", "2026-03-09", "open"),
        ("resolved", "2026-03-01", "open"),
        ("resolved", "2026-02-01", "resolved"),
        ("dismissed", "2026-03-09", "dismissed"),
    ],
)
def test_a_marker_written_again_reopens_what_was_resolved(project, ledger, closed, day, then):
    ledger.import_(project.write("JOURNAL.md", journal("2026-03-01")))
    [finding] = ledger.list("finding").records
    ledger.set(finding.id, closed, reason="looked at")
    project.write("JOURNAL.md", journal("2026-03-01") + "\nAnother remark.\n")
    assert ledger.show(finding.id).status == closed

    project.write("JOURNAL.md", journal("2026-03-01", day))

    [again] = ledger.list("finding").records
    assert (again.status, again.fields["sightings"]) == (then, 2)
    assert ledger.sync().events == 0
