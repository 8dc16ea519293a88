"""What a shared folder adds to a hook, and how the time to receive grows with its events."""

import argparse
import json
import os
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from benchmarks.harness import LEDGER, new_project, print_table, run, scratch
from ledger import Actor, Ledger
from ledger.model import times
from ledger.model.ids import new_uid
from ledger.share.change import Change, derived_id
from ledger.share.file_format import file_of, lines_of

_WRITER = "bcd00000000"
_CHANGES_PER_FILE = 100


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks shared_folder", description=__doc__)
    parser.add_argument("--files", type=int, default=1000)
    parser.add_argument("--events", type=int, nargs="*", default=[10_000, 30_000, 100_000])
    parser.add_argument("--repeats", type=int, default=25)
    given = parser.parse_args(argv)
    with scratch() as folder:
        _idle_hook(folder, given.files, given.repeats)
        print_table(
            ["Events received", "CPU, s", "CPU per event, µs"],
            [_receiving(folder, events) for events in given.events],
        )


def _idle_hook(folder: Path, files: int, repeats: int) -> None:
    """Two projects with the same records, of which one has since lost its folder."""
    roots = {"No shared folder": new_project(folder), f"{files:,} files": new_project(folder)}
    for root in roots.values():
        _fill(root, files, 2)
        run([*LEDGER, "sync"], root)
    plain = next(iter(roots.values()))
    for sign in (".ledger/shared", ".git/ledger/share"):
        (plain / sign).rename(folder / Path(sign).name)
    seconds: dict[str, list[float]] = {name: [] for name in roots}
    for _ in range(repeats + 1):
        for name, root in roots.items():
            prompt = {"hook_event_name": "UserPromptSubmit", "prompt": "thanks, go on"}
            payload = json.dumps({**prompt, "cwd": str(root), "session_id": "s"})
            seconds[name].append(run([*LEDGER, "hook", "claude-code"], root, payload).cpu_seconds)
    middle = {name: median(each[1:]) for name, each in seconds.items()}
    base = middle["No shared folder"]
    print_table(
        ["A prompt hook with nothing new", "CPU, ms", "Added"],
        ([name, f"{each * 1000:.1f}", f"{each / base - 1:.0%}"] for name, each in middle.items()),
    )


def _receiving(folder: Path, events: int) -> list[str]:
    root = new_project(folder)
    _fill(root, events // _CHANGES_PER_FILE, _CHANGES_PER_FILE)
    with Ledger.open(root) as ledger:
        ledger.memory.count()  # Makes the store, which is no part of receiving.
        started = time.process_time()
        closed = ledger.list("task", "done", limit=0)
        seconds = time.process_time() - started
    if closed.total != events // 2 or closed.degraded:
        raise RuntimeError(f"{closed.total} tasks arrived done: {closed.degraded}")
    return [f"{events:,}", f"{seconds:.1f}", f"{seconds / events * 1e6:.0f}"]


def _fill(root: Path, files: int, changes_per_file: int) -> None:
    """The first half of the files record tasks, and the second half close them."""
    month = root / ".ledger" / "shared" / times.now()[:7]
    month.mkdir(parents=True)
    uids = [new_uid() for _ in range(files * changes_per_file // 2)]
    changes = [_change(uid, number) for number, uid in enumerate(uids, 1)]
    changes += [_change(uid, None) for uid in uids]
    for number in range(files):
        own = changes[number * changes_per_file : (number + 1) * changes_per_file]
        digest, content = file_of(_WRITER, "elsewhere", [lines_of(each) for each in own])
        (month / f"{number:06}-{_WRITER}-{digest}.jsonl").write_bytes(content)


def _change(uid: str, number: int | None) -> Change:
    now, id = times.now(), derived_id(os.urandom(8).hex())
    if number is None:
        return Change(id, uid, "task.transitioned", now, now, Actor(), {"status": "done"})
    values = {"id": f"TSK-{number}", "title": f"Move table {number}", "status": "open"}
    return Change(id, uid, "task.recorded", now, now, Actor(), values, is_first=True)


if __name__ == "__main__":
    main()
