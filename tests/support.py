"""A scratch project that tests drive as a user would."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import ledger

LEDGER = [sys.executable, "-m", "ledger"]


@dataclass
class Project:
    root: Path

    @classmethod
    def create(cls, root):
        root.mkdir(parents=True)
        project = cls(root)
        project.git("init", "-q", "-b", "main")
        return project

    @property
    def store(self):
        return self.root / ".git" / "ledger"

    def open(self, **options):
        return ledger.Ledger.open(self.root, **options)

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def write_lines(self, name, rows):
        return self.write(name, "".join(json.dumps(row) + "\n" for row in rows))

    def git(self, *arguments):
        done = subprocess.run(
            ["git", *map(str, arguments)], cwd=self.root, capture_output=True, text=True, check=True
        )
        return done.stdout.strip()

    def commit(self, message="Change files"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def run(self, *arguments, stdin="", **options):
        """The real command, in a process of its own."""
        return subprocess.run(
            [*LEDGER, *map(str, arguments)],
            cwd=self.root,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
            **options,
        )

    def json(self, *arguments, exit_code=0, **options):
        done = self.run(*arguments, "--json", **options)
        assert done.returncode == exit_code, done.stdout + done.stderr
        return json.loads(done.stdout)
