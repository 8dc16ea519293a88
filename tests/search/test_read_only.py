"""An unprivileged user searches a store in which nothing can be written."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support import Project

# The first search loads the modules, which that user may not be allowed to read.
READER = """
import json, os, sys, tempfile
from ledger import Ledger

with Ledger.open(sys.argv[1]) as ledger:
    ledger.recall("gasket")
os.environ["HOME"] = sys.argv[1]
for folder, _, names in os.walk(sys.argv[1]):
    for name in names:
        os.chmod(os.path.join(folder, name), 0o444)
    os.chmod(folder, 0o555)
if os.getuid() == 0:
    os.setuid(65534)
with Ledger.open(sys.argv[1]) as ledger:
    found = ledger.recall("gasket")
print(json.dumps([found.total, found.hits[0].status, found.degraded]))
"""


def test_the_index_and_what_came_after_it_are_both_read():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        project = Project.create(Path(folder, "project"))
        with project.open() as ledger:
            ledger.add("task", "Order a gasket")
            ledger.rebuild()
            ledger.add("task", "Fit the gasket")

        done = subprocess.run(
            [sys.executable, "-c", READER, project.root], capture_output=True, text=True
        )

    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [2, "open", []]
