"""Kills writers, importers, rebuilds and restores, fills the disk and crashes PostgreSQL.

After each fault, all that was acknowledged must be there once, and `verify` must pass. The seed
fixes the faults and their delays, though not where in the work each one lands. Needs POSIX.
"""

import argparse
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any

import orjson

from benchmarks import crash_work as work
from benchmarks.crash_work import Acknowledge, Site, require
from ledger.errors import StoreUnavailable

_ROUNDS_FOR_A_LEDGER = 25
"""Then a new one begins, or verifying would take all the time."""
_DISK_BYTES = 24 << 20
_IN_NAMESPACE = ("unshare", "--map-root-user", "--mount")


class Child:
    """A fork of this process, which has loaded everything and has no ledger open."""

    def __init__(self, task: Callable[[Acknowledge], object], may_be_refused: bool = False) -> None:
        self._pipe, writing = os.pipe()
        self._pid = os.fork()
        if not self._pid:
            self._run(task, writing, may_be_refused)
        os.close(writing)

    @staticmethod
    def _run(task: Callable[[Acknowledge], object], pipe: int, may_be_refused: bool) -> None:
        def acknowledge(fact: str) -> None:
            os.write(pipe, f"{fact}\n".encode())

        try:
            with suppress(*([StoreUnavailable] if may_be_refused else [])):
                task(acknowledge)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)

    def end(self, site: Site, kill: bool = True) -> bool:
        """Whether it was still at work."""
        if kill:
            os.kill(self._pid, signal.SIGKILL)
        with os.fdopen(self._pipe, encoding="utf-8") as said:
            site.acknowledged.update(said.read().splitlines())
        code = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        require(code in (0, -signal.SIGKILL), f"a process failed by itself, with code {code}")
        return code != 0


class Harness:
    """Each fault returns how many processes it stopped in mid-work."""

    def __init__(self, folder: Path, seed: int, server: Any = None) -> None:
        self.tally: Counter[str] = Counter()
        self._folder, self._server = folder, server
        self._random = random.Random(seed)
        self._seconds: dict[str, float] = {}
        self._round = 0
        self._site = self._new_site()

    def run(self, kills: int, faults: int) -> None:
        stages = (self.writers, self.importer, self.rebuild, self.restore)
        while sum(self.tally[stage.__name__] for stage in stages) < kills:
            # The one with the fewest kills, since some often finish before the signal comes.
            self._play(min(stages, key=lambda stage: self.tally[stage.__name__]))
        for _ in range(faults):
            self._play(self.server_crash if self._server else self.full_disk)
        self.tally["acknowledged"] += len(self._site.acknowledged)

    def writers(self) -> int:
        killed = 0
        for child in self._start_writers():
            self._pause(0.15)
            killed += child.end(self._site)
        return killed

    def importer(self) -> int:
        wanted = work.edit_tracker(self._site, self._round % _ROUNDS_FOR_A_LEDGER)
        killed = self._interrupt("import", partial(work.import_tracker, self._site))
        require(work.import_tracker(self._site) == wanted, "a second import did not finish the job")
        return killed

    def rebuild(self) -> int:
        before = work.head_of(self._site)
        killed = self._interrupt("rebuild", partial(work.rebuild, self._site))
        require(work.head_of(self._site) == before, "a rebuild changed the log")
        with self._site.open() as ledger:
            require(ledger.recall("keystone").hits, "recall lost a record")
        return killed

    def restore(self) -> int:
        export = self._folder / f"export-{self._round}.jsonl"
        with self._site.open() as ledger:
            ledger.export(export)
        whole, target = work.head_of(self._site), self._empty_site("restored")
        if self._random.random() < 0.5:
            with target.open() as ledger:
                ledger.init()
        before = work.head_of(target)
        killed = self._interrupt("restore", partial(work.restore, target, export))
        if work.head_of(target) == before:
            work.restore(target, export)
        require(work.head_of(target) == whole, "a restore left part of a ledger")
        export.unlink()
        self._discard(target)
        return killed

    def server_crash(self) -> int:
        children = self._start_writers(may_be_refused=True)
        self._pause(0.4)
        self._server.stop(crash=self._random.random() < 0.8)
        self._server.start()
        self._pause(0.2)
        for child in children:
            child.end(self._site)
        return 1

    def full_disk(self) -> int:
        self._retire_site()
        room = self._random.randrange(0, 600_000)
        with ExitStack() as stack:
            disk = _small_disk(self._folder / "disk", stack)
            site = self._new_site(disk or self._folder)
            if disk:
                _fill(disk / "ballast", room)
            Child(partial(_write_until_full, site, None if disk else room), True).end(site, False)
            if disk:
                (disk / "ballast").unlink()
            site.audit()
        self.tally["acknowledged"] += len(site.acknowledged)
        self.tally["real_full_disks"] += bool(disk)
        self._site = self._new_site()
        return 1

    def _play(self, fault: Callable[[], int]) -> None:
        self._round += 1
        if self._round % _ROUNDS_FOR_A_LEDGER == 0:
            self._retire_site()
            self._site = self._new_site()
        self.tally[fault.__name__] += fault()
        self._site.audit()

    def _interrupt(self, name: str, task: Callable[[], object]) -> bool:
        """The delays home in on how long the task takes, so that kills land all through it."""
        span = self._seconds.get(name, 0.1)
        child = Child(lambda _: task())
        self._pause(span)
        killed = child.end(self._site)
        self._seconds[name] = span * (1.1 if killed else 0.7)
        return killed

    def _start_writers(self, may_be_refused: bool = False) -> list[Child]:
        names = (f"{self._round}-{letter}" for letter in "ab")
        return [Child(partial(work.write, self._site, name), may_be_refused) for name in names]

    def _pause(self, longest: float) -> None:
        time.sleep(self._random.uniform(0, longest))

    def _empty_site(self, name: str, folder: Path | None = None) -> Site:
        root = Path(tempfile.mkdtemp(prefix=name, dir=folder or self._folder))
        return Site(root, self._server.new_database() if self._server else "")

    def _new_site(self, folder: Path | None = None) -> Site:
        site = self._empty_site("project", folder)
        with site.open() as ledger:
            ledger.init()
            site.acknowledged.add(ledger.add("finding", "The keystone").title)
        return site

    def _retire_site(self) -> None:
        self.tally["acknowledged"] += len(self._site.acknowledged)
        self._discard(self._site)

    def _discard(self, site: Site) -> None:
        shutil.rmtree(site.root)
        if self._server:
            self._server.drop_database(site.url)


def _small_disk(folder: Path, stack: ExitStack) -> Path | None:
    """None outside the harness's own mount namespace."""
    if not os.environ.get("CRASHES_MAY_MOUNT"):
        return None
    folder.mkdir(exist_ok=True)
    subprocess.run(["mount", "-t", "tmpfs", f"-osize={_DISK_BYTES}", "small", folder], check=True)
    stack.callback(subprocess.run, ["umount", "--lazy", folder], check=True)
    return folder


def _fill(ballast: Path, room: int) -> None:
    ballast.write_bytes(bytes(max(shutil.disk_usage(ballast.parent).free - room, 0)))


def _write_until_full(site: Site, largest_file: int | None, acknowledge: Acknowledge) -> None:
    """Ends at the first refusal. Without a small disk, a limit on each file's size stands in."""
    if largest_file is not None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
    with site.open() as ledger:
        for number in range(60):
            text = "word " * (number * 200)
            acknowledge(ledger.add("finding", f"Crammed in {number}", text=text).title)


def _can_mount() -> bool:
    probe = [*_IN_NAMESPACE, "mount", "-t", "tmpfs", "probe", tempfile.gettempdir()]
    if not shutil.which(probe[0]):
        return False
    return subprocess.run(probe, capture_output=True).returncode == 0


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.crashes", description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--faults", type=int, default=20, help="full disks, or server crashes")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--postgres", action="store_true", help="on a server that this starts")
    given = parser.parse_args(arguments)
    if not (given.postgres or os.environ.get("CRASHES_MAY_MOUNT")) and _can_mount():
        again = [f"--{name}={getattr(given, name)}" for name in ("kills", "faults", "seed")]
        command = [*_IN_NAMESPACE, sys.executable, "-m", "benchmarks.crashes", *again]
        sys.exit(subprocess.run(command, env={**os.environ, "CRASHES_MAY_MOUNT": "1"}).returncode)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        os.environ["LEDGER_HOME"] = str(folder / "personal")
        server = None
        if given.postgres:
            from tests.postgres import Server, find_binaries

            server = stack.enter_context(Server(find_binaries() or sys.exit("No PostgreSQL here.")))
        harness = Harness(folder, given.seed, server)
        harness.run(given.kills, given.faults)
    print(orjson.dumps(harness.tally).decode())


if __name__ == "__main__":
    main()
