"""Findings come in every way at once, and each must end in the queue once, at its worst."""

import io
import json
import random
import shutil
import sys
from contextlib import ExitStack, contextmanager, nullcontext
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from ledger.cli import app
from ledger.model.kinds import SEVERITIES, severity_rank
from tests.hosts.chat import Chat
from tests.hosts.mcp.client import in_process
from tests.queue.support import block, linked_worktree, result, run, sarif

TITLES = ("Missing owner check", "Token is logged", "Upload has no size limit")
PATHS = ("api/export.py", "api/users.py")


class Reporter:
    """Each public method is a way in, from one checkout."""

    def __init__(self, checkout, home, monkeypatch):
        self.checkout, self._home, self._monkeypatch = checkout, home, monkeypatch
        self._sent = 0

    def python(self, title, path, severity):
        with self.checkout.open() as ledger:
            absolute = str(self.checkout.root / path)
            ledger.add("finding", title, severity=severity, fields={"path": absolute})

    def command(self, title, path, severity):
        self._monkeypatch.chdir(self.checkout.root)
        arguments = ["add", "finding", title, "--severity", severity, "--field", f"path={path}"]
        assert app.run([*arguments, "--json"]) == 0
        self._monkeypatch.chdir(self._home)

    def mcp(self, title, path, severity):
        with in_process(self.checkout.root) as client:
            client.data(
                "record", kind="finding", title=title, severity=severity, fields={"path": path}
            )

    def marker(self, title, path, severity):
        self._answer(f"### {path}\n\nFINDING[{severity}]: {title}")

    def review(self, title, path, severity):
        self._answer(f"## Review\n\n### {path}\n\n- **{severity.title()}**: {title}")

    def note(self, title, path, severity):
        with self.checkout.open() as ledger:
            ledger.add("journal", "Work", text=f"### {path}\n\nFINDING[{severity}]: {title}")

    def journal(self, title, path, severity):
        day = datetime.now(UTC).date()
        entry = f"## {day}: part {self._next()}\n\n### {path}\n\nFINDING[{severity}]: {title}\n\n"
        self._append("JOURNAL.md", entry)

    def file(self, title, path, severity):
        self._append("findings.jsonl", self._row(title, path, severity))

    def pipe(self, title, path, severity):
        given = SimpleNamespace(buffer=io.BytesIO(self._row(title, path, severity).encode()))
        with self._monkeypatch.context() as patch, self.checkout.open() as ledger:
            patch.setattr(sys, "stdin", given)
            ledger.import_("-")

    def scanner(self, title, path, severity):
        uri, said = (self.checkout.root / path).as_uri(), {"text": title}
        found = result(rule=title, path=uri, message=said, properties={"severity": severity})
        category = {"id": f"{title} {path}/"}
        report = self.checkout.write(
            "scan.sarif", sarif(run(found, found, automationDetails=category))
        )
        with self.checkout.open() as ledger:
            ledger.import_(report)

    def _next(self):
        self._sent += 1
        return self._sent

    def _answer(self, text):
        Chat("claude-code", self.checkout.root, self._home, f"s{self._next() % 2}").answer(text)

    def _row(self, title, path, severity):
        row = {"kind": "finding", "title": title, "severity": severity, "fields": {"path": path}}
        return json.dumps(row) + "\n"

    def _append(self, name, text):
        path = self.checkout.root / name
        with path.open("a", encoding="utf-8") as stream:
            stream.write(text)
        with self.checkout.open() as ledger:
            ledger.import_(path)


QUEUEING = ("python", "command", "mcp", "marker", "review", "note")
IMPORTING = ("journal", "file", "pipe", "scanner")


@contextmanager
def out_of_reach(store, *, sandboxed):
    """Nothing can be locked and, in a sandbox, nothing queued beside the store."""
    with ExitStack() as stack:
        lock, inbox = store / "write.lock", store / "inbox"
        lock.unlink(missing_ok=True)
        lock.mkdir()
        stack.callback(lock.rmdir)
        if sandboxed and not any(inbox.glob("*.json")):
            shutil.rmtree(inbox, ignore_errors=True)
            block(inbox)
            stack.callback(inbox.unlink)
        yield


@pytest.mark.parametrize("seed", [1, 2])
def test_each_distinct_finding_is_delivered_once_at_its_highest(project, home, monkeypatch, seed):
    chance = random.Random(seed)
    with project.open() as ledger:
        ledger.init()
    checkouts = [project, linked_worktree(project, "first"), linked_worktree(project, "second")]
    reporters = [Reporter(each, home, monkeypatch) for each in checkouts]
    worst = {}

    def send(way, title, path):
        reporter, severity = chance.choice(reporters), chance.choice(SEVERITIES)
        is_out = way in QUEUEING and chance.random() < 0.5
        sandboxed = chance.random() < 0.7
        with out_of_reach(project.store, sandboxed=sandboxed) if is_out else nullcontext():
            getattr(reporter, way)(title, path, severity)
        name = (title, path, way == "scanner")
        worst[name] = min(worst.get(name, severity), severity, key=severity_rank)
        if is_out and reporter.checkout is not project and chance.random() < 0.4:
            project.git("worktree", "remove", "--force", reporter.checkout.root)
            fresh = linked_worktree(project, f"tree-{chance.getrandbits(24)}")
            reporters[reporters.index(reporter)] = Reporter(fresh, home, monkeypatch)

    for way in chance.sample([*QUEUEING, *IMPORTING] * 3, 30):
        title, path = chance.choice(TITLES), chance.choice(PATHS)
        if way in QUEUEING and chance.random() < 0.3:
            with project.open() as ledger:
                for each in ledger.list("finding", "open").records:
                    if (each.title, each.fields["path"], each.fields.get("tool")) == (
                        title,
                        path,
                        None,
                    ):
                        ledger.set(each.uid, "resolved", reason="fixed, for now")
        send(way, title, path)

    with project.open() as ledger:
        delivered = [each.finding for each in ledger.findings.deliveries(drain=True)]
        assert (ledger.list("finding").total, ledger.verify().ok) == (len(worst), True)
    got = [((x.title, x.fields["path"], "tool" in x.fields), x.severity) for x in delivered]
    assert sorted(got) == sorted(worst.items())
