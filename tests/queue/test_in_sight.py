import pytest

from tests.queue.support import result, run, sarif


def raised(verdict):
    return [each.id for each in verdict.notices if each.code == "open-finding"]


@pytest.fixture
def finding(ledger):
    return ledger.add("finding", "IDOR", severity="high", fields={"path": "api/export.py"})


def test_open_findings_head_the_start_of_a_session(ledger, finding):
    ledger.add("task", "Ship it", status="in_progress")
    worst = ledger.add("finding", "Remote code execution", severity="critical")
    ledger.add("finding", "A guess", status="candidate")

    verdict = ledger.check("", "session-start", "s1")

    assert verdict.context.split("\n")[2] == "Open findings (2):"
    assert [each.id for each in verdict.recalled[:2]] == [worst.id, finding.id]
    assert verdict.action == "pass"


def test_hundreds_are_summarised_and_the_rest_counted(project, ledger, finding):
    many = [result(n, f"eval({n})", path=f"f{n % 7}.py", level="note") for n in range(1, 301)]
    ledger.import_(project.write("scan.sarif", sarif(run(*many))))

    verdict = ledger.check("", "session-start", "s1")

    assert "1 high, 300 low" in verdict.context
    assert '"f1.py" (43)' in verdict.context
    assert verdict.recalled[0].id == finding.id
    assert len(verdict.recalled) + verdict.omitted == 301
    assert len(verdict.context) <= 2000


@pytest.mark.parametrize(
    "name", ["`api/export.py`", "./api/export.py:40.", "export.py", "api\\export.py"]
)
def test_a_plan_or_brief_that_names_the_file_is_told(ledger, finding, name):
    assert raised(ledger.check(f"Add CSV to {name}")) == [finding.id]
    assert raised(ledger.brief(f"Add CSV to {name}")) == [finding.id]


def test_other_files_and_closed_findings_raise_nothing(ledger, finding):
    assert raised(ledger.check("Add CSV to web/export.py and api/export.pyi")) == []
    ledger.set(finding.id, "resolved", reason="fixed")
    assert raised(ledger.check("Add CSV to api/export.py")) == []


def test_an_edit_is_told_once(project, ledger, finding):
    def edit(session, path):
        return raised(ledger.check("", "file-edit", session, paths=[str(path)]))

    assert edit("s1", project.root / "api" / "export.py") == [finding.id]
    assert edit("s1", "api/export.py") == []
    assert edit("s2", "api/export.py") == [finding.id]


def test_a_path_from_a_subfolder_counts_unless_the_root_has_such_a_file(project, ledger):
    finding = ledger.add("finding", "Overflow", fields={"path": "auth.go"})
    assert raised(ledger.check("", "file-edit", paths=["api/auth.go"])) == [finding.id]

    project.write("auth.go", "")

    assert raised(ledger.check("", "file-edit", paths=["api/auth.go"])) == []
