import io
import subprocess
import sys
from types import SimpleNamespace

import pytest

from ledger import InvalidInput
from tests.support import LEDGER


class Endless(io.RawIOBase):
    given = 0

    def read(self, size):
        self.given += size
        assert self.given < 20_000_000, "it went on reading"
        return b"x" * size


def test_an_endless_line_is_refused_at_once(ledger, monkeypatch):
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=Endless()))

    with pytest.raises(InvalidInput, match="line over the limit of 16 MB"):
        ledger.import_("-")


def test_a_killed_import_leaves_no_copy_of_its_input(project, ledger, tmp_path, monkeypatch):
    ledger.init()
    spool = tmp_path / "spool"
    spool.mkdir()
    monkeypatch.setenv("TMPDIR", str(spool))
    command = [*LEDGER, "import", "-"]
    with subprocess.Popen(command, cwd=project.root, stdin=subprocess.PIPE) as child:
        # More than a pipe holds, so the child has begun its copy.
        child.stdin.write(b'{"kind": "journal", "text": "private"}\n' * 20_000)
        child.stdin.flush()
        child.kill()

    assert list(spool.iterdir()) == []
