"""Model-written sentences, which guard against regressions and measure nothing.

Each TOML file in written_cases/ is a set:

    point = "plan"                        where its cases are checked
    fires = { notice = "CODE" }           or { hold = "CODE" }, { recalls = "KIND" },
                                          or { function = "module:name", returns = "VALUE" }
    records = [{ kind = "task", ... }]    arguments of `Ledger.add`; `links` as { TYPE = "ID" }
    files = { "name" = "content" }        optional: the project's files
    known_mistakes = ["text"]             the cases that it gets wrong
    positive = ["text", { text = "...", point = "answer" }]     a table: arguments of `check`
    negative = [...]
"""

import tomllib
from pathlib import Path
from pkgutil import resolve_name

import pytest

from ledger import Ledger, Link

SETS = sorted(Path(__file__).with_name("written_cases").glob("*.toml"))


def fires(ledger, cases, case):
    rule = cases["fires"]
    if "function" in rule:
        return resolve_name(rule["function"])(**case) == rule["returns"]
    verdict = ledger.check(**{"point": cases["point"], **case})
    assert not verdict.degraded, case
    if "recalls" in rule:
        return any(hit.kind == rule["recalls"] for hit in verdict.recalled)
    if "hold" in rule:
        return any(each.hold and each.code == rule["hold"] for each in verdict.notices)
    return any(each.code == rule["notice"] for each in verdict.notices)


@pytest.mark.parametrize("path", SETS, ids=lambda path: path.stem)
def test_no_case_that_was_right_goes_wrong(path, tmp_path):
    cases, root = tomllib.loads(path.read_text(encoding="utf-8")), tmp_path / "plain"
    root.mkdir()
    for name, content in cases.get("files", {}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content, encoding="utf-8")

    mistakes = set()
    with Ledger.open(root) as ledger:
        for record in cases.get("records", ()):
            links = [Link(*each) for each in record.get("links", {}).items()]
            ledger.add(**{**record, "links": links})
        for label, should_fire in (("positive", True), ("negative", False)):
            for each in cases[label]:
                case = {"text": each} if isinstance(each, str) else each
                if fires(ledger, cases, case) != should_fire:
                    mistakes.add(case["text"])

    assert mistakes <= set(cases["known_mistakes"])
