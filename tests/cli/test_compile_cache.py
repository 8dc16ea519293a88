"""The cache may change how long a process takes, and nothing else."""

import dataclasses
import re
import subprocess
import sys

import pytest

from ledger.cli import compile_cache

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


needs_a_checked_version = pytest.mark.xfail(
    sys.version_info[:2] not in compile_cache.CHECKED_VERSIONS, reason="the cache is off here"
)


@needs_a_checked_version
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


@needs_a_checked_version
def test_only_what_the_code_itself_holds_is_kept(run, tmp_path):
    run("on")

    kept = (tmp_path / "kept").read_bytes()
    assert all(each in kept for each in (b"(?P<word>", b"soon(?:er)", b"def __init__"))
    assert b"AnasBirthday" not in kept


def test_no_changed_byte_gives_a_wrong_entry(tmp_path):
    path, values = tmp_path / "kept", {"a": (32, [14, 4, 0, 1]), "b": (2, [16, 97])}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "dont_write_bytecode", False)
        entries = compile_cache._Entries(path)
        for key, value in values.items():
            entries.put(key, value)
        entries.save()
    sound = path.read_bytes()
    assert compile_cache._Entries(path).get("a") == values["a"]

    for at, byte in enumerate(sound):
        for damage in (b"", bytes([byte ^ 1]), bytes([byte ^ 255])):
            path.write_bytes(sound[:at] + damage + sound[at + 1 :])
            assert all(compile_cache._Entries(path).get(k) in (None, v) for k, v in values.items())


def test_an_unchecked_version_of_python_is_left_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(compile_cache, "CHECKED_VERSIONS", ())
    compile_before = re._compiler.compile

    compile_cache.CompileCache(tmp_path / "kept").start()

    assert re._compiler.compile is compile_before
    assert "exec" not in vars(dataclasses)
