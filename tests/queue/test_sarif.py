import json
import os
import time

import pytest

from ledger import LedgerError
from tests.queue.support import result, run, sarif, stored_bytes, titles


@pytest.fixture
def scan(project, ledger):
    def imported(*runs, name="scan.sarif"):
        return ledger.import_(project.write(name, sarif(*runs)))

    return imported


def findings(ledger, status=None):
    return ledger.list("finding", status).records


def lines(ledger, status):
    return sorted(each.fields["line"] for each in findings(ledger, status))


def shifted(value):
    if isinstance(value, dict):
        moves = ("startLine", "endLine")
        return {key: each + 17 if key in moves else shifted(each) for key, each in value.items()}
    return [shifted(each) for each in value] if isinstance(value, list) else value


def test_real_reports_give_one_finding_a_result_however_often_they_are_read(
    real_data, project, ledger
):
    truth = json.loads((real_data / "truth.json").read_bytes())["sarif"]
    whole = {name: each["results"] for name, each in truth.items() if each["results"]}
    assert len(whole) >= 6
    for name, count in whole.items():
        content = (real_data / name).read_bytes()
        assert ledger.import_(project.write(name, content)).added == count
        assert ledger.import_(project.root / name).events == 0
        moved = json.dumps(shifted(json.loads(content)))
        assert ledger.import_(project.write(name, moved)).added == 0
        assert ledger.import_(project.write(f"{name}.copy.sarif", content)).added == 0
    assert len(findings(ledger, "open")) == len(findings(ledger)) == sum(whole.values())


@pytest.mark.parametrize("content", ["", '{"runs": [{"tool"', "{}", '{"runs": []}', "[]"])
def test_a_broken_report_is_an_error_and_closes_nothing(project, ledger, scan, content):
    scan(run(result()))

    with pytest.raises(LedgerError, match=r"scan\.sarif"):
        ledger.import_(project.write("scan.sarif", content))

    assert lines(ledger, "open") == [10]
    assert ledger.findings.status(fail_on="critical").failures


@pytest.mark.usefixtures("backend")
def test_a_finding_closes_when_the_scan_drops_it_and_reopens_when_it_returns(ledger, scan):
    scan(run(result(10), result(20, "exec(code)")))
    titles(ledger)

    scan(run(result(25, "exec(code)")))
    assert (lines(ledger, "open"), lines(ledger, "resolved")) == ([25], [10])

    assert scan(run(result(12), result(25, "exec(code)"))).added == 0
    assert (lines(ledger, "open"), len(titles(ledger))) == ([12, 25], 1)


ERROR = {"toolExecutionNotifications": [{"level": "error"}], "executionSuccessful": True}


@pytest.mark.parametrize(
    "later",
    [
        run(tool="other"),
        run(automationDetails={"id": "frontend/7"}),
        run(invocations=[{"executionSuccessful": False}]),
        run(invocations=[ERROR]),
        run(invocations=[{"executionSuccessful": True, "endTimeUtc": "2020-01-01T00:00:00Z"}]),
        run(results=None),
        run("not a result"),
        run(properties={"metrics": {"_totals": {}, "./other.py": {}}}),
    ],
    ids=["tool", "category", "failed", "error", "older", "no-results", "garbled", "narrower"],
)
def test_only_a_whole_later_scan_of_the_same_scope_closes(ledger, scan, later):
    scan(run(result(), invocations=[{"endTimeUtc": "2026-01-01T00:00:00Z"}]))
    scan(later)
    scan(run(), name="elsewhere.sarif")

    assert lines(ledger, "open") == [10]


def test_a_category_is_one_scope_across_file_names(ledger, scan):
    scan(run(result(), automationDetails={"id": "api/monday"}), name="monday.sarif")
    scan(run(automationDetails={"id": "api/tuesday"}), name="tuesday.sarif")

    assert lines(ledger, "resolved") == [10]


def test_a_finding_in_two_reports_closes_when_both_have_dropped_it(ledger, scan):
    for name in ("a.sarif", "b.sarif"):
        scan(run(result()), name=name)

    assert "another report" in scan(run(), name="a.sarif").warnings[0]
    assert lines(ledger, "open") == [10]
    scan(run(), name="b.sarif")
    assert lines(ledger, "resolved") == [10]


def test_two_runs_of_one_tool_do_not_close_each_other(ledger, scan):
    scan(run(result(1)), run(result(2, path="web.js")))

    assert lines(ledger, "open") == [1, 2]


def test_look_alikes_keep_their_identity_when_one_goes_and_the_rest_move(ledger, scan):
    scan(run(result(10), result(25), result(70)))
    first, second, third = findings(ledger)
    ledger.set(second.id, "dismissed", reason="constant input")

    scan(run(result(28), result(73)))

    now = [ledger.show(each.id) for each in (first, second, third)]
    assert [(each.status, each.fields["line"]) for each in now] == [
        ("resolved", 10),
        ("dismissed", 28),
        ("open", 73),
    ]


def test_a_finding_resolved_by_hand_reopens_only_when_the_scanner_has_run_again(
    project, ledger, scan
):
    scan(run(result()))
    ledger.set(findings(ledger)[0].id, "resolved", reason="fixed, I think")
    report = project.root / "scan.sarif"
    ledger.import_(report)
    assert lines(ledger, "resolved") == [10]

    os.utime(report, (time.time() + 5,) * 2)
    ledger.import_(report)

    assert lines(ledger, "open") == [10]


def test_a_suppression_dismisses_until_it_is_taken_away(ledger, scan):
    suppressed = result(suppressions=[{"kind": "inSource", "justification": "constant"}])
    scan(run(suppressed, result(2, "fine()", kind="pass")))
    assert [(each.status, "constant" in each.reason) for each in findings(ledger)] == [
        ("dismissed", True)
    ]

    scan(run(result()))

    assert lines(ledger, "open") == [10]


@pytest.mark.parametrize(
    ("rule", "own", "severity"),
    [
        ({"defaultConfiguration": {"level": "error"}}, {}, "high"),
        ({"properties": {"security-severity": "9.8"}}, {"level": "warning"}, "critical"),
        ({"properties": {"tags": ["security", "LOW"]}}, {"level": "error"}, "low"),
        ({}, {"level": "note", "properties": {"issue_severity": "MEDIUM"}}, "medium"),
        ({}, {}, "medium"),
    ],
)
def test_severity_is_read_from_where_each_scanner_puts_it(ledger, scan, rule, own, severity):
    scan(run(result(**own), rules=[{"id": "no-eval", **rule}]))

    assert findings(ledger)[0].severity == severity


def test_paths_do_not_depend_on_the_machine_that_scanned(ledger, scan):
    for root in ("file:///home/ci/job-1/", "file:///C:/agent/job%202/"):
        scan(run(result(path=f"{root}my%20app/a.py"), originalUriBaseIds={"R": {"uri": root}}))

    assert [each.fields["path"] for each in findings(ledger)] == ["my app/a.py"]


def test_what_a_secret_scanner_matched_is_never_stored(project, ledger, scan):
    said = {"text": "Possible hardcoded password: 'tangerine'"}
    scan(
        run(result(1, "marmalade", rule="generic"), tool="gitleaks"),
        run(
            result(5, "login('tangerine')", rule="B106", message=said),
            result(5, "login('tangerine')", rule="B999"),
            result(1, "eval('marmalade')"),
            tool="Bandit",
        ),
    )

    assert len(findings(ledger)) == 4
    assert b"marmalade" not in stored_bytes(project)
    assert b"tangerine" not in stored_bytes(project)


def test_an_erased_finding_is_neither_delivered_nor_revived(ledger, scan):
    scan(run(result(10)))
    with ledger._store.transaction(ledger.actor) as transaction:
        transaction.change(findings(ledger)[0], {}, verb="erased", data={"erased": True})

    assert scan(run(result(30))).added == 0
    assert (titles(ledger), ledger.findings.status().open) == ([], 0)


def test_init_discovers_reports_and_an_export_does_not_come_back(project):
    project.write("reports/lint.sarif", sarif(run(result(level="error"))))
    assert project.json("init")["added"] == 1
    project.json("add", "finding", "IDOR", "--field", "path=my api/export.py")

    project.json("findings", "export", "out.sarif")

    runs = json.loads((project.root / "out.sarif").read_bytes())["runs"]
    assert [(each["tool"]["driver"]["name"], each["results"][0]["level"]) for each in runs] == [
        ("lint", "error"),
        ("recall-ledger", "warning"),
    ]
    place = runs[1]["results"][0]["locations"][0]["physicalLocation"]
    assert place["artifactLocation"] == {"uri": "my%20api/export.py"}
    assert project.json("sync")["added"] == 0
