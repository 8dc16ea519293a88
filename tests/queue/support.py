import json
import shlex
import sys
import time
from contextlib import contextmanager

from tests.support import Project


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def titles(ledger, group="default"):
    """Takes and acknowledges all that the group has."""
    return [each.finding.title for each in ledger.findings.deliveries(group, drain=True)]


def script(project, code):
    return shlex.join([sys.executable, str(project.write("handler.py", code))])


def result(line=10, snippet="eval(text)", *, rule="no-eval", path="app.py", **more):
    region = {"startLine": line, "snippet": {"text": snippet}}
    place = {"physicalLocation": {"artifactLocation": {"uri": path}, "region": region}}
    return {"ruleId": rule, "message": {"text": f"Avoid {rule}."}, "locations": [place], **more}


def run(*results, tool="lint", rules=(), **more):
    return {"tool": {"driver": {"name": tool, "rules": rules}}, "results": results, **more}


def sarif(*runs):
    return json.dumps({"version": "2.1.0", "runs": runs})


def stored_bytes(project):
    return b"".join(path.read_bytes() for path in project.store.rglob("*") if path.is_file())


def block(*folders):
    """A file in a folder's place keeps even root from writing there."""
    for folder in folders:
        folder.parent.mkdir(parents=True, exist_ok=True)
        folder.write_bytes(b"")


@contextmanager
def outage(ledger):
    """Another writer keeps the store locked."""
    patience, ledger.lock_timeout = ledger.lock_timeout, 0
    with ledger._store.backend.writing(5):
        yield
    ledger.lock_timeout = patience


def linked_worktree(project, name="agent"):
    project.commit()
    project.git("worktree", "add", "-q", project.root.parent / name)
    return Project(project.root.parent / name)
