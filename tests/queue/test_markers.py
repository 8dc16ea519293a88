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


def test_a_later_marker_raises_the_severity_and_none_lowers_it(project, ledger):
    entry = "## 2026-03-0{}: work\n\nFINDING[{}]: api/a.py:1 trusts the owner id\n\n"
    entries = ""
    for day, (said, then) in enumerate([("low",) * 2, ("critical",) * 2, ("low", "critical")], 1):
        entries += entry.format(day, said)
        ledger.import_(project.write("JOURNAL.md", entries))

        assert [each.severity for each in ledger.list("finding").records] == [then]


def test_a_marker_is_about_the_file_that_it_stands_under(project, ledger):
    files = "".join(f"### api/{name}.py\n\nFINDING[high]: No auth check\n\n" for name in "ab")
    ledger.import_(project.write("JOURNAL.md", f"## 2026-03-01: review\n\n{files}"))

    paths = [each.fields["path"] for each in ledger.list("finding").records]
    assert paths == ["api/a.py", "api/b.py"]


def test_a_marker_and_a_command_report_one_finding(project, ledger):
    title = "token is logged in api/auth.py:7"
    added = ledger.add("finding", title, severity="low", fields={"location": "api/auth.py:7"})

    ledger.import_(project.write("JOURNAL.md", journal("2026-03-01")))

    assert [(each.uid, each.severity) for each in ledger.list("finding").records] == [
        (added.uid, "high")
    ]
    assert ledger.import_(project.root / "JOURNAL.md").events == 0


@pytest.mark.parametrize("first", ["2026-03-01", "2026-03-01 14:30"])
def test_another_journal_reopens_on_the_same_day_and_a_copy_does_not(project, ledger, first):
    ledger.import_(project.write("JOURNAL.md", journal(first)))
    ledger.set("FND-1", "resolved", reason="fixed")
    ledger.import_(project.write("old/JOURNAL.md", journal(first)))
    assert ledger.show("FND-1").status == "resolved"

    other = journal("2026-03-01").replace("work, part 0", "an audit\n\nIt is still there.")
    ledger.import_(project.write("api/DEVLOG.md", other))
    assert [each.status for each in ledger.list("finding").records] == ["open"]

    ledger.set("FND-1", "resolved", reason="fixed at last")
    project.write("api/DEVLOG.md", other + "\nAnother remark.\n")
    assert ledger.show("FND-1").status == "resolved"


@pytest.mark.parametrize(
    "layout",
    [
        "**{}**\n\n- FINDING[high]: No auth check\n\n",
        "{}:\nFINDING[high]: No auth check\n\n",
        "- `{}`\n  - FINDING[high]: No auth check\n",
        "### {}: the handler\n\nFINDING[high]: No auth check\n\n",
        "### {}\n\nFINDING[high]: It does not validate config.json\n\n",
    ],
)
def test_a_marker_is_about_its_file_in_any_layout(project, ledger, layout):
    files = ["api/a.py", "api/b.py"]
    review = "".join(map(layout.format, files))
    ledger.import_(project.write("JOURNAL.md", f"## 2026-03-01: review\n\n{review}"))

    assert [each.fields["path"] for each in ledger.list("finding").records] == files


def test_a_file_after_a_marker_is_not_the_next_ones(project, ledger):
    review = "FINDING[high]: No auth\n\nFile: api/a.py\n\nFINDING[low]: No limit\n"
    ledger.import_(project.write("JOURNAL.md", f"## 2026-03-01: review\n\n{review}"))

    assert "path" not in ledger.show("FND-2").fields


def test_a_marker_that_is_put_under_its_file_stays_one_finding(project, ledger):
    entry = "## 2026-03-01: review\n\n{}FINDING[high]: No auth check\n"
    ledger.import_(project.write("JOURNAL.md", entry.format("")))
    project.write("JOURNAL.md", entry.format("**api/a.py**\n\n"))

    assert [each.fields["path"] for each in ledger.list("finding").records] == ["api/a.py"]
