"""`import REPORT && findings status --fail-on` never passes on a scan that proves nothing."""

import pytest

from ledger import InvalidInput
from tests.queue.support import result, run, sarif

CRASHED = run(invocations=[{"executionSuccessful": False}])
NOTED = {"executionSuccessful": True, "toolExecutionNotifications": [{"descriptor": {"id": "N"}}]}
SEVERE = [{"id": "N", "defaultConfiguration": {"level": "error"}}]
RAISED = [{"descriptor": {"id": "N"}, "configuration": {"level": "error"}}]


def failures(ledger):
    return ledger.findings.status(fail_on="critical").failures


@pytest.mark.parametrize(
    "failed",
    [
        CRASHED,
        run(invocations=[{"executionSuccessful": False, "endTimeUtc": "1970-01-01T00:00:00Z"}]),
        run(invocations=[{"toolConfigurationNotifications": [{"level": "error"}]}]),
        run(invocations=[{"exitSignalName": "SIGKILL"}]),
        run(invocations=[NOTED]) | {"tool": {"driver": {"name": "lint", "notifications": SEVERE}}},
        run(results=None),
        run(invocations=[NOTED | {"notificationConfigurationOverrides": RAISED}]),
        run(invocations=[{"exitCode": 2}]),
    ],
    ids=[
        "crashed",
        "no-clock",
        "error",
        "killed",
        "error-by-default",
        "no-results",
        "raised",
        "exit",
    ],
)
def test_a_failed_scan_fails_the_gate_until_one_succeeds(project, ledger, failed):
    clean = sarif(run(invocations=[{"endTimeUtc": "2026-01-01T00:00:00Z"}]))
    ledger.import_(project.write("scan.sarif", clean))

    ledger.import_(project.write("scan.sarif", sarif(failed)))
    ledger.import_(project.write("other.sarif", sarif(run(tool="other"))))
    assert "the lint scan in scan.sarif failed" in failures(ledger)[0]

    ledger.import_(project.write("scan.sarif", clean))
    assert failures(ledger) == []


def test_a_failure_can_be_waived_until_the_next(project):
    project.write("scan.sarif", sarif(CRASHED))
    with project.open() as ledger:
        ledger.init()
        assert len(failures(ledger)) == 1
        assert "The last lint scan" in ledger.doctor().problems[0]
        assert project.json("findings", "waive-scan", "LINT")["total"] == 1
        assert failures(ledger) == []
        ledger.import_(project.root / "scan.sarif")
        assert len(failures(ledger)) == 1


def test_a_success_on_another_branch_does_not_clear_a_failure(project, ledger):
    project.commit()
    ledger.import_(project.write("scan.sarif", sarif(CRASHED)))
    project.git("switch", "-qc", "side")
    assert len(failures(ledger)) == 1

    ledger.import_(project.write("scan.sarif", sarif(run(result()))))
    assert failures(ledger) == []
    (project.root / "scan.sarif").unlink()
    project.git("switch", "-q", "main")
    assert any("scan.sarif failed" in each for each in failures(ledger))


@pytest.mark.parametrize("content", ["", '{"runs": [{"tool"', '{"version": "2.1.0", "runs": []}'])
def test_a_broken_report_beside_a_good_one_fails_the_gate(project, ledger, content):
    project.write("reports/good.sarif", sarif(run()))
    broken = project.write("reports/broken.sarif", content)

    ledger.import_(project.root / "reports")

    assert "reports/broken.sarif cannot be read" in failures(ledger)[-1]
    broken.unlink()
    assert failures(ledger) == []


def test_a_report_that_was_never_written_fails_the_import(project, ledger):
    good = project.write("good.sarif", sarif(run(result())))

    with pytest.raises(InvalidInput, match=r"missing\.sarif does not exist"):
        ledger.import_(good, project.root / "missing.sarif")

    assert ledger.findings.status().open == 1


def test_a_rule_that_was_switched_off_resolves_nothing(project, ledger):
    found = run(result(rule="sql/concat"), result(rule="sqlite"))
    ledger.import_(project.write("scan.sarif", sarif(found)))
    off = [{"descriptor": {"index": 0}, "configuration": {"enabled": False}}]
    rescan = run(rules=[{"id": "sql"}], invocations=[{"ruleConfigurationOverrides": off}])

    report = ledger.import_(project.write("scan.sarif", sarif(rescan)))

    assert [each.status for each in ledger.list("finding").records] == ["open", "resolved"]
    assert "their rule was switched off" in report.warnings[0]


@pytest.mark.parametrize("name", ["status", "state"])
def test_a_rejected_suppression_fails_the_gate(project, ledger, name):
    suppressed = result(level="error", suppressions=[{"kind": "external", name: "rejected"}])
    ledger.import_(project.write("scan.sarif", sarif(run(suppressed))))

    assert ledger.findings.status(fail_on="high").failures


@pytest.mark.parametrize("content", [None, "", '{"runs": [{"tool":'])
def test_a_broken_report_named_json_fails_the_import(project, ledger, content):
    good = project.write("good.json", sarif(run(result())))
    if content is not None:
        project.write("broken.json", content)

    with pytest.raises(InvalidInput, match=r"broken\.json"):
        ledger.import_(good, project.root / "broken.json")

    assert ledger.findings.status().open == 1


def test_a_failure_follows_its_branch_through_a_rename(project, ledger):
    project.commit()
    project.git("switch", "-qc", "wip")
    report = project.write("scan.sarif", sarif(CRASHED))
    ledger.import_(report)
    report.unlink()
    project.git("branch", "-m", "feature")
    assert ["scan.sarif failed" in each for each in failures(ledger)] == [True]

    ledger.import_(project.write("scan.sarif", sarif(run())))
    assert failures(ledger) == []


def test_a_report_that_was_imported_and_deleted_fails_nothing(project, ledger):
    report = project.write("scan.sarif", sarif(run()))
    ledger.import_(report)
    report.unlink()

    assert failures(ledger) == []
