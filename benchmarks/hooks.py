"""The CPU time of a whole hook process, as a multiple of importing the libraries that it needs."""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from benchmarks.harness import LEDGER, Run, new_project, print_table, run, scratch

_BARE = [sys.executable, "-c", "import sqlite3, orjson, pluggy, tantivy"]
_ANSWER = "The function returns a list. It now stops at the first match, and the tests pass."
_IDLE = {
    "a prompt": {"hook_event_name": "UserPromptSubmit", "prompt": "thanks, go on"},
    "an answer": {"hook_event_name": "Stop", "last_assistant_message": _ANSWER},
}


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks hooks", description=__doc__)
    parser.add_argument("--repository", type=Path, help="to clone; without it, one of 20 tasks")
    parser.add_argument("--repeats", type=int, default=25)
    given = parser.parse_args(argv)
    with scratch() as folder:
        root = _project(folder, given.repository)
        session = {"cwd": str(root), "session_id": os.urandom(8).hex()}
        session["transcript_path"] = str(folder / "transcript.jsonl")
        hook = [*LEDGER, "hook", "claude-code"]
        run(hook, root, json.dumps({**session, "hook_event_name": "SessionStart"}))
        runs: dict[str, list[Run]] = {"the bare imports": [], **{name: [] for name in _IDLE}}
        # In turn, so that a change in the machine's load falls on all alike.
        for _ in range(given.repeats):
            runs["the bare imports"].append(run(_BARE, root))
            for name, payload in _IDLE.items():
                runs[name].append(done := run(hook, root, json.dumps(session | payload)))
                if done.output:
                    raise RuntimeError(f"the hook had something to say: {done.output}")
    times = {name: median(each.cpu_seconds for each in done) for name, done in runs.items()}
    print_table(
        ["With nothing to say", "CPU, ms", "Ratio"],
        ([k, f"{v * 1000:.0f}", f"{v / times['the bare imports']:.2f}"] for k, v in times.items()),
    )


def _project(folder: Path, repository: Path | None) -> Path:
    if repository:
        root = folder / "clone"
        subprocess.run(["git", "clone", "-q", repository, root], check=True)
        run([*LEDGER, "init"], root)
        return root
    root = new_project(folder)
    rows = ({"kind": "task", "id": f"job-{n}", "title": f"Task {n}"} for n in range(1, 21))
    (root / "tasks.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    run([*LEDGER, "init"], root)
    run([*LEDGER, "import", "tasks.jsonl"], root)
    return root


if __name__ == "__main__":
    main()
