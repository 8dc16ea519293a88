"""What stored quotes cost each hook: its CPU time with many, against the same hook with none."""

import argparse
import json
import os
import random
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from benchmarks.harness import LEDGER, new_project, print_table, run, scratch
from ledger import Ledger
from ledger.quote_spool import Quote

_WORDS = (
    "fix add the invoice export cache session token retry queue worker report parser button schema "
    "upload email timeout customer database endpoint release billing search migration never keep"
)
_PLAN = "# Plan\n1. Cache each session token.\n2. Retry the invoice export from a worker.\n"
_HOOKS: dict[str, dict[str, object]] = {
    "a session's start": {"hook_event_name": "SessionStart"},
    "small talk": {"hook_event_name": "UserPromptSubmit", "prompt": "thanks, go on"},
    "a prompt that recalls": {
        "hook_event_name": "UserPromptSubmit",
        "prompt": "the kiln overheats",
    },
    "a plan": {
        "hook_event_name": "PreToolUse",
        "tool_name": "ExitPlanMode",
        "tool_input": {"plan": _PLAN},
    },
}


def _project(folder: Path, quotes: int) -> Path:
    root, chance = new_project(folder), random.Random(1)
    words = [*_WORDS.split(), *(f"name{number}x" for number in range(200))]
    with Ledger.open(root) as ledger:
        ledger.init()
        ledger.add("lesson", "The kiln overheats when its fan is off")
        said = (" ".join(chance.choices(words, k=20)) for _ in range(quotes))
        ledger.quotes.keep(Quote(text, f"s{number // 30}") for number, text in enumerate(said))
        ledger.quotes.index()
        ledger.quotes.switch(on=quotes > 0)
    return root


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks quotes", description=__doc__)
    parser.add_argument("--quotes", type=int, default=10_000)
    parser.add_argument("--repeats", type=int, default=9)
    given = parser.parse_args(argv)
    rows = []
    with scratch() as folder:
        roots = _project(folder, 0), _project(folder, given.quotes)
        for name, payload in _HOOKS.items():
            times: dict[Path, list[float]] = {root: [] for root in roots}
            # In turn, so that a change in the machine's load falls on both alike.
            for root in roots * given.repeats:
                event = json.dumps({"cwd": str(root), "session_id": os.urandom(8).hex(), **payload})
                times[root].append(run([*LEDGER, "hook", "claude-code"], root, event).cpu_seconds)
            none, many = (median(each) * 1000 for each in times.values())
            rows.append([name, f"{none:.0f}", f"{many:.0f}", f"{many / none:.2f}"])
    print_table(["Hook", "Quotes off, ms", f"{given.quotes:,} quotes, ms", "Ratio"], rows)


if __name__ == "__main__":
    main()
