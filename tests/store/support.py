"""Reaches under the ledger, as someone with a database shell would."""

import os
import queue
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from itertools import islice

from ledger.store import Store
from tests.postgres import Server


@contextmanager
def store_of(project):
    with closing(Store(project.store, os.environ.get("LEDGER_URL"))) as store:
        yield store


def sql(project, statement):
    """With the rights of the database's owner."""
    if url := os.environ.get("LEDGER_URL"):
        return Server.sql(url, statement)
    with closing(sqlite3.connect(project.store / "ledger.db", isolation_level=None)) as database:
        return database.execute(statement).fetchall()


def tamper(project, *statements):
    """Gets past the triggers, and leaves them in place."""
    if url := os.environ.get("LEDGER_URL"):
        Server.sql(url, ";".join(["SET session_replication_role = replica", *statements]))
        return
    triggers = sql(project, "SELECT name, sql FROM sqlite_master WHERE type = 'trigger'")
    for statement in (
        *(f"DROP TRIGGER {name}" for name, _ in triggers),
        *statements,
        *(definition for _, definition in triggers),
    ):
        sql(project, statement)


def titles(ledger):
    return [record.title for record in ledger.list().records]


def add_tasks(project, count):
    """Returns the positions of their events."""
    with project.open() as ledger:
        return [ledger.add("task", f"Task number {n}").position for n in range(count)]


def contents(folder):
    """Shared memory is left out: SQLite's readers write to it."""
    files = (path for path in folder.iterdir() if path.is_file())
    return {
        path.name: data
        for path in files
        if not path.name.endswith("-shm") and (data := path.read_bytes())
    }


def start(project, code, *arguments):
    """A Python process in the project, with `ledger` open."""
    preamble = "import sys; from ledger import Ledger; ledger = Ledger.open()\n"
    return subprocess.Popen(
        [sys.executable, "-c", preamble + code, *map(str, arguments)],
        cwd=project.root,
        stdout=subprocess.PIPE,
        text=True,
    )


def follow_in_thread(ledger, after, count):
    seen = queue.Queue()
    events = islice(ledger.follow(after), count)
    threading.Thread(target=lambda: [seen.put(event) for event in events], daemon=True).start()
    return seen
