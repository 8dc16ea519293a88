"""Looks at a ledger's files, and harms them."""

import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from ledger.location import personal_folder

SECRET = "Quaggazebra pays the invoice from account 7741 every month"
MARK = "quaggazebr"
NO_SNAPSHOTS = (".ledger/config.toml", "[snapshots]\nenabled = false\n")


def fill(ledger):
    """A little of everything."""
    ledger.add("task", "Add updated_at to mentions", id="id-131", text='naïve 数据 \u2028 "q" \\')
    ledger.set("id-131", "done", reason="shipped")
    ledger.add("decision", "Use UTC", id="DR-1")
    ledger.add("journal", "Long", text="A long entry about caching. " * 2000)
    ledger.add("finding", "Token in the log", severity="high")
    ledger.findings.claim()


def files_with(word, *folders):
    return [
        path
        for folder in folders
        for path in Path(folder).rglob("*")
        if path.is_file() and word.encode() in path.read_bytes().lower()
    ]


def snapshot_files():
    return sorted((personal_folder() / "snapshots").rglob("*.jsonl"))


def remove_snapshots():
    shutil.rmtree(personal_folder() / "snapshots")


def tamper(store, *statements):
    """As someone who has the file, and gets past its triggers."""
    with closing(sqlite3.connect(store / "ledger.db", isolation_level=None)) as database:
        triggers = database.execute(
            "SELECT name, sql FROM sqlite_master WHERE type = 'trigger'"
        ).fetchall()
        drops = [f"DROP TRIGGER {name}" for name, _ in triggers]
        for statement in (*drops, *statements, *(sql for _, sql in triggers)):
            database.execute(statement)


def command_in(advice):
    """The arguments of the last command that it names."""
    return re.findall(r"`ledger ([^`]+)`", advice)[-1].split()
