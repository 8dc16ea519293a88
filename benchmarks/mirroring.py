"""What mirroring costs: an unchanged tree, a save under `watch`, and a bulk import."""

import argparse
import json
import os
import random
import statistics
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.harness import LEDGER, new_project, print_table, run, scratch
from ledger import Ledger

_WORDS = [f"word{number}" for number in range(20_000)]


def unchanged_tree(folder: Path, files: int, repeats: int) -> None:
    """Against the same records with no source to look at, in alternating runs."""
    projects = {"no sources": new_project(folder), f"{files:,} sources": new_project(folder)}
    for root in projects.values():
        for number in range(files):
            path = root / "backlog" / f"part{number % 40}" / "tasks" / f"task-{number}.md"
            path.parent.mkdir(parents=True, exist_ok=True)
            matter = f"id: task-{number}\ntitle: Task {number}\nstatus: To Do"
            path.write_text(f"---\n{matter}\n---\n\n{_text(number)}\n", encoding="utf-8")
        run([*LEDGER, "init"], root)
    run([*LEDGER, "forget", "--keep", "backlog"], projects["no sources"])
    rows = []
    for prompt in ("thanks, go on", "Debug task-7"):
        seconds: list[list[float]] = [[], []]
        for number in range(repeats):
            for taken, root in zip(seconds, projects.values(), strict=True):
                event = {"hook_event_name": "UserPromptSubmit", "session_id": f"s{number}"}
                stdin = json.dumps({**event, "prompt": prompt, "cwd": str(root)})
                taken.append(run([*LEDGER, "hook", "claude-code"], root, stdin).cpu_seconds)
        without, mirrored = map(statistics.median, seconds)
        rows.append([prompt, _ms(without), _ms(mirrored), f"{mirrored / without - 1:+.1%}"])
    print_table(["Prompt hook, median CPU time", *projects, "Added"], rows)


def save_under_watch(folder: Path, devlog: Path | None, repeats: int) -> None:
    rows = []
    journals = [b"# Devlog\n\n## 2026-01-01 Start\n\nFirst.\n"]
    for content in (*journals, *([devlog.read_bytes()] if devlog else [])):
        for options in ([], ["--poll"]):
            root = new_project(folder)
            (root / "DEVLOG.md").write_bytes(content)
            run([*LEDGER, "init"], root)
            delays = _delays(root, options, repeats)
            mode = "polling" if options else "events"
            rows.append(
                [f"{len(content):,}", mode, _ms(statistics.median(delays)), _ms(max(delays))]
            )
    print_table(["Journal, bytes", "Mode", "Save to recallable, median", "Worst"], rows)


def _delays(root: Path, options: list[str], repeats: int) -> list[float]:
    """Waits on the log, which reads no source, so that it is the watcher that is timed."""
    delays, path = [], root / "DEVLOG.md"
    command = [*LEDGER, "watch", *options]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=root, **output) as watcher, Ledger.open(root) as ledger:
        try:
            assert watcher.stdout and watcher.stdout.readline()
            for number in range(repeats):
                time.sleep(random.uniform(0.5, 1.0))
                word, position = f"quokka{number}", ledger.log(limit=0).total
                new, old = (
                    f"\n## 2026-12-01 Note {number}\n\nA {word}.\n\n".encode(),
                    path.read_bytes(),
                )
                at = old.find(b"\n## ") if number % 2 else len(old)
                started = time.perf_counter()
                path.write_bytes(old[:at] + new + old[at:])
                while ledger.log(limit=0).total == position:
                    time.sleep(0.005)
                assert word in ledger.recall(word).hits[0].text
                delays.append(time.perf_counter() - started)
        finally:
            watcher.terminate()
    return delays


def bulk_import(folder: Path, sizes: Sequence[int]) -> None:
    rows = []
    for size in sizes:
        root = new_project(folder)
        with (path := root / "records.jsonl").open("w", encoding="utf-8") as stream:
            for number in range(size):
                row = {"kind": "task", "id": f"T-{number}", "title": f"Task {number}"}
                stream.write(json.dumps({**row, "text": _text(number)}) + "\n")
        run([*LEDGER, "init"], root)
        first = run([*LEDGER, "import", path], root)
        os.utime(path)
        second = run([*LEDGER, "import", path, "--json"], root)
        assert json.loads(second.output)["events"] == 0
        rate, memory = f"{size / first.seconds:,.0f}", f"{first.megabytes:.0f} MB"
        rows.append(
            [f"{size:,}", f"{first.seconds:.1f} s", rate, memory, f"{second.seconds:.1f} s"]
        )
    print_table(["Rows", "Import and index", "Rows a second", "Peak memory", "Again"], rows)


def _text(seed: int) -> str:
    return " ".join(random.Random(seed).choices(_WORDS, k=30))


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms"


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.mirroring", description=__doc__)
    parser.add_argument("--only", choices=("tree", "watch", "bulk"))
    parser.add_argument("--devlog", type=Path, help="a long Markdown journal")
    parser.add_argument("--files", type=int, default=2000)
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--repeats", type=int, default=15)
    given = parser.parse_args(arguments)
    with scratch() as folder:
        if given.only in (None, "tree"):
            unchanged_tree(folder, given.files, given.repeats)
        if given.only in (None, "watch"):
            save_under_watch(folder, given.devlog, given.repeats)
        if given.only in (None, "bulk"):
            bulk_import(folder, given.rows)


if __name__ == "__main__":
    main()
