"""The parts of SARIF 2.1.0 that few scanners use, and the export's form."""

import pytest

from tests.queue.support import linked_worktree, result, run, sarif


@pytest.fixture
def read(project, ledger):
    def findings_of(*runs):
        ledger.import_(project.write("scan.sarif", sarif(*runs)))
        return ledger.list("finding").records

    return findings_of


def rule(name, level, **more):
    return {"id": name, "defaultConfiguration": {"level": level}, **more}


def override(level, **descriptor):
    changed = {"descriptor": descriptor, "configuration": {"level": level}}
    return {"executionSuccessful": True, "ruleConfigurationOverrides": [changed]}


RULES = [rule("A", "note"), rule("SEC/SQL", "error", guid="g-1"), rule("A", "error")]
PACK = {"name": "pack", "rules": [rule("P", "error")]}


@pytest.mark.parametrize(
    ("stated", "invocations", "severity"),
    [
        ({"ruleId": "A", "ruleIndex": 0}, [], "low"),
        ({"ruleId": "A", "ruleIndex": 2}, [], "high"),
        ({"ruleId": "SEC/SQL/concat", "ruleIndex": 1}, [], "high"),
        ({"ruleId": "SEC/SQL/concat", "ruleIndex": -1}, [], "high"),
        ({"ruleId": "SEC/SQL", "ruleIndex": 0}, [], "high"),
        ({"rule": {"guid": "G-1"}}, [], "high"),
        ({"rule": {"index": 0, "toolComponent": {"index": 0}}}, [], "high"),
        ({"rule": {"index": 0, "toolComponent": {"name": "pack"}}}, [], "high"),
        ({"ruleIndex": 0}, [override("error", id="A", index=0)], "high"),
        ({"ruleIndex": 0, "level": "warning"}, [override("error", index=0)], "medium"),
        ({"ruleId": "SEC/SQL/concat"}, [override("note", id="SEC/SQL")], "low"),
        ({"ruleId": "SEC/SQL/concat"}, [override("note", id="SEC/SQL/other")], "high"),
        ({"ruleId": "unlisted"}, [override("error", id="unlisted")], "high"),
        (
            {"ruleIndex": 0, "provenance": {"invocationIndex": 1}},
            [override("error", index=0), override("warning", index=0)],
            "medium",
        ),
        ({"ruleIndex": 1, "kind": "review"}, [], "info"),
    ],
)
def test_the_level_is_looked_up_as_the_specification_says(read, stated, invocations, severity):
    tool = {"driver": {"name": "lint", "rules": RULES}, "extensions": [PACK]}
    only = {"message": {"text": "Bad."}, **stated}

    [finding] = read({"tool": tool, "results": [only], "invocations": invocations})

    assert finding.severity == severity


def based(uri, base):
    found = result(path=uri)
    found["locations"][0]["physicalLocation"]["artifactLocation"]["uriBaseId"] = base
    return found


@pytest.mark.parametrize("top", ["{root}", "/ci/job-7", "/C:/build"])
def test_a_uri_is_below_its_base(project, read, top):
    top = f"file://{top.format(root=project.root.as_posix())}"
    bases = {"SRC": {"uri": f"{top}/src/"}, "T": {"uri": f"{top}/tests/"}}
    bases["UNIT"] = {"uri": "unit/", "uriBaseId": "T"}

    found = read(run(*(based("util.py", each) for each in bases), originalUriBaseIds=bases))

    paths = [each.fields["path"] for each in found]
    assert paths == ["src/util.py", "tests/util.py", "tests/unit/util.py"]


@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("file:///srv/anywhere/src/pay.py", "src/pay.py"),
        ("C:\\Users\\dev\\shop\\src\\pay.py", "src/pay.py"),
        ("file:///c%3A/shop/src/pay.py", "src/pay.py"),
        ("/home/runner/work/shop/shop/old/pay.py", "old/pay.py"),
        ("file:///D:/a/shop/shop/new.py", "new.py"),
        ("/builds/team/shop/new.py", "new.py"),
        ("/opt/project/new.py", "new.py"),
        ("/env/lib/site-packages/bank/pay.py", "/env/lib/site-packages/bank/pay.py"),
        ("/etc/passwd", "/etc/passwd"),
    ],
)
def test_an_absolute_path_from_another_machine_is_made_relative(project, read, uri, path):
    for name in ("src/pay.py", "pay.py"):
        project.write(name, "pass\n")

    assert read(run(result(path=uri)))[0].fields["path"] == path


def test_a_dismissal_holds_for_the_same_result_from_another_checkout(project, ledger, read):
    def report(root):
        path = (root / "pay.py").as_posix()
        return run(result(snippet="", path=f"file://{path}", message={"text": f"Bad in {path}"}))

    ledger.set(read(report(project.root))[0].id, "dismissed", reason="constant")
    second = linked_worktree(project, "second-2")
    with second.open() as there:
        there.import_(second.write("lint.sarif", sarif(report(second.root))))

    assert [(each.status, each.title) for each in ledger.list("finding").records] == [
        ("dismissed", "Bad in pay.py")
    ]


def test_a_finding_stored_under_its_absolute_path_keeps_its_history(project, ledger, read):
    whole = run(result(path="/srv/anywhere/src/pay.py"))
    [stored] = read(whole)
    ledger.set(stored.id, "dismissed", reason="constant")
    project.write("src/pay.py", "pass\n")

    [now] = read(whole)

    assert (now.uid, now.status, now.fields["path"]) == (stored.uid, "dismissed", "src/pay.py")


def test_a_repeated_result_is_one_finding_at_its_worst(read):
    other_package = result(message={"text": "Avoid no-eval.\nIn another package."})
    suppressed = result(level="error", suppressions=[{"kind": "inSource"}])

    found = read(run(suppressed, result(level="note"), other_package), run(result(level="error")))

    assert sorted((each.status, each.severity) for each in found) == [
        ("open", "high"),
        ("open", "medium"),
    ]


def test_a_later_scan_raises_the_severity_and_never_lowers_it(read):
    levels = ("note", "error", "warning")

    assert [read(run(result(level=each)))[0].severity for each in levels] == ["low", "high", "high"]


def test_a_finding_keeps_what_a_reader_needs(project, read):
    def step(line, said):
        [place] = result(line, path=(project.root / "app.py").as_uri())["locations"]
        return {"location": place | {"message": {"text": said}}}

    flows = [{"threadFlows": [{"locations": [step(2, "request"), step(10, "eval")]}]}]
    rules = [{"id": "no-eval", "helpUri": "https://example.com/eval"}]

    [finding] = read(run(result(codeFlows=flows), rules=rules))

    assert finding.fields.items() >= {"tool": "lint", "rule": "no-eval", "line": 10}.items()
    assert finding.fields["code_flow"] == ["app.py:2: request", "app.py:10: eval"]
    assert (finding.fields["evidence"], finding.fields["help"]) == (
        "eval(text)",
        "https://example.com/eval",
    )


def test_the_export_has_all_that_github_requires(project, ledger, read):
    project.write("README.md", "# Shop\n")
    read(run(result(10), result(20), result(path="/etc/passwd")))
    ledger.add("finding", "Cookie lacks Secure " * 80, tags=[f"t{n}" for n in range(30)])

    runs = ledger.findings.sarif()["runs"]

    rules = [each for one in runs for each in one["tool"]["driver"]["rules"]]
    results = [each for one in runs for each in one["results"]]
    assert {each["ruleId"] for each in results} == {each["id"] for each in rules}
    for each in rules:
        assert each["help"]["text"] and len(each["properties"]["tags"]) <= 10
        assert all(0 < len(each[f"{n}Description"]["text"]) <= 1024 for n in ("short", "full"))
    places = [each["locations"][0]["physicalLocation"] for each in results]
    uris = [each["artifactLocation"]["uri"] for each in places]
    assert uris == ["app.py", "app.py", "README.md", "README.md"]
    for each in places:
        assert each["region"].keys() >= {"startLine", "startColumn", "endLine", "endColumn"}
    assert len({each["partialFingerprints"]["primaryLocationLineHash"] for each in results}) == 4


def test_a_dismissed_finding_leaves_the_export_and_its_tool_stays(ledger, read):
    ledger.set(read(run(result()))[0].id, "dismissed", reason="constant")

    [plain], [whole] = (ledger.findings.sarif(dismissed=each)["runs"] for each in (False, True))

    assert (plain["tool"]["driver"]["name"], plain["results"]) == ("lint", [])
    assert whole["results"][0]["suppressions"][0]["justification"] == "constant"
