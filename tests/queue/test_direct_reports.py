import pytest

from tests.queue.support import linked_worktree, titles

HERE = {"path": "api/export.py", "line": 12}


def test_reporting_it_again_adds_a_sighting_and_loses_nothing(ledger):
    first = ledger.add("finding", "IDOR in export", text="No owner check.", fields=HERE)
    titles(ledger)

    again = ledger.add(
        "finding",
        "idor in  export.",
        text="Tenant 2 reads tenant 1.",
        severity="critical",
        fields={"location": "./api/export.py:12"},
    )

    assert (again.uid, again.fields["sightings"], again.severity) == (first.uid, 2, "critical")
    assert again.text == "No owner check.\n\nTenant 2 reads tenant 1."
    assert titles(ledger) == []


@pytest.mark.parametrize(
    ("status", "then", "delivered"),
    [("resolved", "open", ["a"]), ("dismissed", "dismissed", [])],
)
def test_a_resolved_finding_returns_and_a_dismissed_one_does_not(ledger, status, then, delivered):
    finding = ledger.add("finding", "a")
    titles(ledger)
    ledger.set(finding.id, status, reason="looked at")

    assert ledger.add("finding", "a").status == then
    assert titles(ledger) == delivered


def test_a_report_confirms_a_candidate(ledger):
    guess = ledger.add("finding", "a", status="candidate")

    assert ledger.add("finding", "a").uid == guess.uid
    assert titles(ledger) == ["a"]


@pytest.mark.parametrize("other", [{"line": 90}, {"path": "api/import.py"}])
def test_the_same_words_about_another_place_are_another_finding(ledger, other):
    first = ledger.add("finding", "SQL injection", fields=HERE)

    assert ledger.add("finding", "SQL injection", fields=HERE | other).uid != first.uid


def test_the_same_evidence_on_another_line_has_only_moved(ledger):
    fields = HERE | {"evidence": "execute(sql % name)"}
    first = ledger.add("finding", "SQL injection", fields=fields)

    assert ledger.add("finding", "SQL injection", fields=fields | {"line": 90}).uid == first.uid


def test_a_retry_with_the_same_key_is_no_further_sighting(ledger):
    ledger.add("finding", "a")
    for _ in range(2):
        again = ledger.add("finding", "a", key="review-7")

    assert again.fields["sightings"] == 2


def test_a_marker_in_a_journal_reaches_the_queue(project, ledger):
    entry = "# Journal\n\n## 2026-03-01\n\n- FINDING (high): token is logged in api/auth.py:7\n"
    ledger.import_(project.write("JOURNAL.md", entry))

    finding = ledger.findings.claim().finding

    assert (finding.severity, finding.fields["path"]) == ("high", "api/auth.py")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"fields": {"endpoint": "/export"}}, {"fields": {"endpoint": "/import"}}),
        ({"text": "User 12"}, {"text": "User 1"}),
        ({"parent": "T-1"}, {"parent": "T-2"}),
        (
            {"text": "In export()", "fields": {"path": "api.py"}},
            {"text": "In delete()", "fields": {"path": "api.py"}},
        ),
        (
            {"text": "In export()", "fields": HERE | {"evidence": "get(id)"}},
            {"text": "In delete()", "fields": HERE | {"evidence": "get(id)", "line": 90}},
        ),
    ],
    ids=["field", "text", "task", "text-in-one-file", "text-with-one-snippet"],
)
def test_a_dismissed_finding_does_not_swallow_another_of_its_title(ledger, one, other):
    for name in ("T-1", "T-2"):
        ledger.add("task", name, id=name)
    first = ledger.add("finding", "Missing auth check", **one)
    ledger.set(first.id, "dismissed", reason="public on purpose")

    assert ledger.add("finding", "Missing auth check", **other).status == "open"
    assert ledger.add("finding", "Missing auth check", **one).uid == first.uid


def test_new_evidence_is_added_to_the_old(ledger):
    for evidence in ("no owner check", "tenant 2 read tenant 1", "no owner check"):
        finding = ledger.add("finding", "IDOR", fields=HERE | {"evidence": evidence})

    assert finding.fields["evidence"] == "no owner check\n\ntenant 2 read tenant 1"


def test_an_absolute_path_in_any_worktree_is_the_same_place(project, ledger):
    ledger.init()
    for checkout, severity in ((project, "low"), (linked_worktree(project), "high")):
        path = f"{checkout.root.as_posix()}/api/a.py"
        ledger.add("finding", f"{path} has no check", severity=severity, fields={"path": path})

    found = [(each.title, each.severity) for each in ledger.list("finding").records]
    assert found == [("api/a.py has no check", "high")]
