"""What every benchmark needs: a scratch home, a clock for whole processes, and a table."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

LEDGER = [str(Path(sys.executable).with_name("recall-ledger"))]


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


@contextmanager
def scratch() -> Iterator[Path]:
    """A temporary folder that is also the home folder, so that no real ledger is touched."""
    inherited = dict(os.environ)
    with tempfile.TemporaryDirectory(prefix="ledger-benchmark-") as folder:
        for name in inherited:
            if name.startswith(("LEDGER_", "XDG_", "CLAUDE", "CODEX", "GEMINI")):
                del os.environ[name]
        os.environ.update(HOME=folder, USERPROFILE=folder, LEDGER_HOME=f"{folder}/personal")
        try:
            yield Path(folder)
        finally:
            os.environ.clear()
            os.environ.update(inherited)


def new_project(parent: Path) -> Path:
    root = Path(tempfile.mkdtemp(prefix="project-", dir=parent))
    subprocess.run(["git", "init", "-q", "-b", "main"], cwd=root, check=True)
    return root


# A child's peak memory starts at its parent's, so a small process has to stand in between.
_METER = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
wall, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
print("\\n", wall, cpu, usage.ru_maxrss, file=sys.stderr)
sys.exit(os.waitstatus_to_exitcode(status))
"""


def run(
    command: Sequence[object], cwd: Path, stdin: str = "", env: Mapping[str, str] | None = None
) -> Run:
    """One whole process: its wall time, CPU time and peak memory. Needs Linux or macOS."""
    done = subprocess.run(
        [sys.executable, "-S", "-c", _METER, *map(str, command)],
        cwd=cwd,
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, **(env or {})},
    )
    if done.returncode:
        raise RuntimeError(f"{command} exited with {done.returncode}: {done.stderr[-2000:]}")
    seconds, cpu_seconds, peak = map(float, done.stderr.split()[-3:])
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return Run(seconds, cpu_seconds, megabytes, done.stdout)


@contextmanager
def timed(seconds: list[float]) -> Iterator[None]:
    started = time.perf_counter()
    yield
    seconds.append(time.perf_counter() - started)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown."""
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)
