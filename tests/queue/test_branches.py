"""A scan speaks for the checkout that it was read in."""

import pytest

from tests.queue.support import result, run, sarif
from tests.queue.test_scopes import still_open

OLD, NEW = result(1, "old()"), result(2, "new()")


@pytest.fixture
def scan(project, ledger):
    project.write(".gitignore", "*.sarif\n")
    project.write("app.py", "")
    project.commit()
    project.git("branch", "-M", "main")

    def imported(*results, **more):
        return ledger.import_(project.write("scan.sarif", sarif(run(*results, **more))))

    return imported


def test_a_fix_on_a_branch_counts_once_the_default_branch_is_scanned(project, ledger, scan):
    scan(OLD)
    project.git("checkout", "-b", "fix")
    assert "default branch" in scan().warnings[0]

    project.git("checkout", "main")
    ledger.import_(project.root / "scan.sarif")
    assert still_open(ledger) == [1]

    scan()
    assert still_open(ledger) == []


def test_a_branch_closes_what_only_it_had(project, ledger, scan):
    scan(OLD)
    project.git("checkout", "-b", "feature")
    scan(OLD, NEW)
    scan(OLD)

    assert still_open(ledger) == [1]


def test_the_default_branch_leaves_a_branchs_findings_until_it_is_deleted(project, ledger, scan):
    project.git("checkout", "-b", "feature")
    scan(NEW)
    project.git("checkout", "main")

    assert "found on feature" in scan().warnings[0]
    assert still_open(ledger) == [2]
    project.git("branch", "-D", "feature")
    scan()
    assert still_open(ledger) == []


def test_a_merged_finding_belongs_to_the_default_branch(project, ledger, scan):
    project.git("checkout", "-b", "feature")
    scan(NEW)
    project.git("checkout", "main")
    scan(NEW)
    project.git("checkout", "feature")
    scan()

    assert still_open(ledger) == [2]


def test_a_finding_in_a_deleted_file_closes(project, ledger, scan):
    project.write("unscanned.py", "")
    scan(result(1, path="deleted.py"), result(2, path="unscanned.py"))

    scan(properties={"metrics": {"_totals": {}, "./app.py": {}}})

    assert still_open(ledger) == [2]


def test_a_renamed_branch_keeps_its_findings_and_can_close_them(project, ledger, scan):
    project.git("checkout", "-b", "wip")
    scan(NEW)
    project.git("branch", "-m", "feature")
    project.git("checkout", "main")
    scan()
    assert still_open(ledger) == [2]

    project.git("checkout", "feature")
    scan(OLD)
    assert still_open(ledger) == [1]
