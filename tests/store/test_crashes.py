"""A short run of the crash harness, which fails by itself if a guarantee is broken."""

import json
import subprocess
import sys
from pathlib import Path


def run_harness(*options):
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks.crashes", *options],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    tally = json.loads(done.stdout)
    assert all(tally[each] for each in ("writers", "importer", "rebuild", "restore"))
    return tally


def test_kills_and_full_disks_lose_and_double_nothing():
    assert run_harness("--kills=16", "--faults=3")["full_disk"] == 3


def test_kills_and_server_crashes_lose_and_double_nothing(postgres):
    assert run_harness("--postgres", "--kills=8", "--faults=2")["server_crash"] == 2
