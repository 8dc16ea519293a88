"""Which later scan may resolve a finding."""

import os
import time

import pytest

from tests.queue.support import result, run, sarif

API, WEB = result(10, path="api/a.py"), result(20, path="web/b.py")


@pytest.fixture
def scan(project, ledger):
    def imported(name, *results, age=0, **more):
        report = project.write(name, sarif(run(*results, **more)))
        os.utime(report, (time.time() - age,) * 2)
        return ledger.import_(report)

    return imported


def still_open(ledger):
    return sorted(each.fields["line"] for each in ledger.list("finding", "open").records)


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("scan-1", "scan-2"),
        ("scan9", "scan10"),
        ("lint", "lint (1)"),
        ("before", "after"),
        ("api-2026-03-01T0900", "api-2026-03-02T0800"),
        ("api-4f2a9c1", "api-0b77e3d"),
        ("reports/run-7/api", "reports/run-8/api"),
    ],
)
def test_names_that_differ_only_in_the_run_are_one_scope(ledger, scan, first, later):
    scan(f"{first}.sarif", API, age=60)
    scan(f"{later}.sarif")

    assert still_open(ledger) == []


@pytest.mark.parametrize(
    ("first", "other"),
    [
        ("scan-api", "scan-web"),
        ("shard-1", "shard-2"),
        ("service1", "service2"),
        ("api-v1", "api-v2"),
        ("api/v1/scan", "api/v2/scan"),
    ],
)
def test_names_that_differ_in_the_subject_are_two(ledger, scan, first, other):
    scan(f"{first}.sarif", API, age=60)
    scan(f"{other}.sarif")

    assert still_open(ledger) == [10]


def test_an_earlier_report_read_again_neither_closes_nor_reopens(project, ledger, scan):
    scan("scan-9.sarif", result(1, "a()"), result(2, "b()"), age=60)
    scan("scan-10.sarif", result(2, "b()"), result(3, "c()"))

    again = ledger.import_(project.root / "scan-9.sarif")

    assert (still_open(ledger), again.events) == ([2, 3], 0)
    assert "older" in again.warnings[0]


def test_a_failed_later_report_closes_nothing(ledger, scan):
    scan("scan-1.sarif", API)
    scan("scan-2.sarif", invocations=[{"executionSuccessful": False}])

    assert still_open(ledger) == [10]


def test_a_report_with_most_of_the_findings_is_a_rescan_under_any_name(ledger, scan):
    kept = [result(n, f"f{n}()", path="api/a.py") for n in range(1, 5)]
    other_rule = result(30, rule="no-exec", path="api/a.py")
    scan("nightly.sarif", *kept, API, WEB, other_rule, age=60)

    report = scan("release.sarif", *kept)

    assert still_open(ledger) == [1, 2, 3, 4, 20, 30]
    assert "2 finding(s)" in report.warnings[0]


def test_another_folder_scanned_to_the_same_name_closes_nothing(ledger, scan):
    scan("scan.sarif", API)

    assert "another folder" in scan("scan.sarif", WEB).warnings[0]
    scan("scan.sarif", WEB, result(21, "g()", path="web/b.py"))
    scan("scan.sarif")

    assert still_open(ledger) == [10]
