"""Precision and recall of the checks that read wording, on model-labelled cases.

    python -m benchmarks.checks [SET...] [--mistakes]

Each TOML file in check_cases/ is a set:

    point = "plan"                        where its cases are checked
    fires = { notice = "CODE" }           or { hold = "CODE" }, { recalls = "KIND" },
                                          or { function = "module:name", returns = "VALUE" }
    records = [{ kind = "task", ... }]    arguments of `Ledger.add`; `links` as { TYPE = "ID" }
    files = { "name" = "content" }        optional: the project's files
    known_mistakes = ["text"]             the tuning and regression cases that it gets wrong

    [tuning]                              seen while the rules were written
    positive = ["text", { text = "...", point = "answer" }]     a table: arguments of `check`
    negative = [...]

    [held_out]                            written after the rules were frozen; the same shape
    [regression]                          more cases seen while tuning, which only the tests run

A held-out half that has led to a change of the rules counts as seen, and is written anew.
"""

import argparse
import os
import tempfile
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import Any
from unittest.mock import patch

from ledger import Ledger, Link, Verdict

CASES = Path(__file__).with_name("check_cases")
HALVES = ("tuning", "held_out")

Table = dict[str, Any]


@dataclass
class Score:
    caught: int = 0
    left_alone: int = 0
    missed: list[str] = field(default_factory=list)
    false_alarms: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        fired, positives = self.caught + len(self.false_alarms), self.caught + len(self.missed)
        cases = fired + len(self.missed) + self.left_alone
        return (
            f"{cases:>4} cases  precision {self.caught / max(fired, 1):.3f} ({self.caught}/{fired})"
            f"  recall {self.caught / max(positives, 1):.3f} ({self.caught}/{positives})"
        )


def cases_of(name: str) -> Table:
    return tomllib.loads((CASES / f"{name}.toml").read_text(encoding="utf-8"))


def measure(name: str, parts: tuple[str, ...] = HALVES) -> dict[str, Score]:
    labelled = cases_of(name)
    with _ledger_of(labelled) as ledger:
        return {
            part: _score(labelled[part], lambda case: _fires(ledger, labelled, case))
            for part in parts
            if part in labelled
        }


@contextmanager
def _ledger_of(labelled: Table) -> Iterator[Ledger]:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "project")
        root.mkdir()
        for name, content in labelled.get("files", {}).items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(content, encoding="utf-8")
        stores = {"LEDGER_HOME": f"{scratch}/personal", "LEDGER_DIR": f"{scratch}/store"}
        with patch.dict(os.environ, stores, LEDGER_URL=""), Ledger.open(root) as ledger:
            for record in labelled.get("records", ()):
                links = [Link(*each) for each in record.get("links", {}).items()]
                ledger.add(**{**record, "links": links})
            yield ledger


def _score(part: Table, fires: Callable[[Table], bool]) -> Score:
    positive, negative = (
        [{"text": each} if isinstance(each, str) else each for each in part[label]]
        for label in ("positive", "negative")
    )
    missed = [case["text"] for case in positive if not fires(case)]
    false_alarms = [case["text"] for case in negative if fires(case)]
    return Score(
        len(positive) - len(missed), len(negative) - len(false_alarms), missed, false_alarms
    )


def _fires(ledger: Ledger, labelled: Table, case: Table) -> bool:
    rule = labelled["fires"]
    if "function" in rule:
        return bool(resolve_name(rule["function"])(**case) == rule["returns"])
    verdict = ledger.check(**{"point": labelled["point"], **case})
    if verdict.degraded:
        raise RuntimeError(f"{case['text']!r} was not fully checked: {verdict.degraded}")
    return _shows(verdict, rule)


def _shows(verdict: Verdict, rule: Table) -> bool:
    if "recalls" in rule:
        return any(hit.kind == rule["recalls"] for hit in verdict.recalled)
    if "hold" in rule:
        return any(each.hold and each.code == rule["hold"] for each in verdict.notices)
    return any(each.code == rule["notice"] for each in verdict.notices)


def main() -> None:
    known = sorted(path.stem for path in CASES.glob("*.toml"))
    parser = argparse.ArgumentParser(description="Measure the checks that read wording.")
    parser.add_argument("sets", nargs="*", metavar="SET", help=", ".join(known))
    parser.add_argument("--mistakes", action="store_true", help="list the cases it gets wrong")
    arguments = parser.parse_args()
    if unknown := set(arguments.sets) - set(known):
        parser.error(f"no such set: {', '.join(sorted(unknown))}")
    for name in arguments.sets or known:
        for part, score in measure(name).items():
            print(f"{name:<18}{part:<10}{score}")
            if arguments.mistakes:
                print(*(f"    missed: {text!r}\n" for text in score.missed), sep="", end="")
                print(*(f"    false:  {text!r}\n" for text in score.false_alarms), sep="", end="")


if __name__ == "__main__":
    main()
