"""The cache may change how long a process takes, and nothing else."""

import subprocess
import sys

import pytest

MODULE = r"""
import re
from dataclasses import dataclass, field

NAMED = re.compile(r"(?i)(?P<word>é\w+)-(\d+)(?=!)", re.MULTILINE)
LAZY = r"\bsoon(?:er)?\b"

@dataclass(frozen=True, slots=True)
class Point:
    x: int = 1
    tags: list = field(default_factory=list)

def report(secret):
    found = NAMED.search("an ÉCLAIR-12!")
    built = re.search(re.escape(secret) + "$", "a " + secret)
    print(found.groupdict(), found.groups(), found.lastgroup, NAMED.flags, NAMED.pattern)
    print(re.findall(LAZY, "sooner"), built[0], Point(2), Point() == Point())
"""
PROGRAM = """
import pathlib, sys
from ledger.cli.compile_cache import CompileCache
cache = CompileCache(pathlib.Path("kept"))
if sys.argv[1] == "on":
    cache.start()
import ledger_sample
ledger_sample.report("AnasBirthday")
cache.save()
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    (tmp_path / "ledger_sample.py").write_text(MODULE, encoding="utf-8")
    command = [sys.executable, "-X", "utf8", "-c", PROGRAM]
    return lambda switch: subprocess.check_output([*command, switch], cwd=tmp_path)


def test_results_are_the_same_cold_warm_and_after_damage(run, tmp_path):
    expected, kept = run("off"), tmp_path / "kept"

    assert run("on") == expected
    written = kept.stat()
    assert run("on") == expected
    assert kept.stat().st_ino == written.st_ino
    kept.write_bytes(kept.read_bytes()[:-50])
    assert run("on") == expected
    mended = kept.stat()
    assert mended.st_size > written.st_size - 50
    assert run("on") == expected
    assert kept.stat().st_ino == mended.st_ino


def test_only_what_the_code_itself_holds_is_kept(run, tmp_path):
    run("on")

    kept = (tmp_path / "kept").read_bytes()
    assert all(each in kept for each in (b"(?P<word>", b"soon(?:er)", b"def __init__"))
    assert b"AnasBirthday" not in kept
