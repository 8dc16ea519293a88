"""Single durable writes, in the ledger and in the eventsourcing library."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate

from benchmarks.datasets import Row
from benchmarks.harness import new_project, timed
from ledger import Ledger


class Note(Aggregate):
    def __init__(self, title: str, text: str) -> None:
        self.title = title
        self.text = text


def write_rates(folder: Path, rows: Sequence[Row]) -> dict[str, float]:
    """Both use SQLite with WAL and `synchronous=FULL`. They take turns, so they share any noise."""
    settings = {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": f"{folder}/notes.db"}
    application: Any = Application(env=settings)
    with Ledger.open(new_project(folder)) as ledger:
        writers: dict[str, Callable[[Row], object]] = {
            "ledger": lambda row: ledger.add("journal", row["title"], text=row["text"]),
            "eventsourcing": lambda row: application.save(Note(row["title"], row["text"])),
        }
        seconds: dict[str, list[float]] = {name: [] for name in writers}
        for start in range(0, len(rows), 50):
            for name, write in writers.items():
                for row in rows[start : start + 50]:
                    with timed(seconds[name]):
                        write(row)
    application.close()
    return {name: (len(each) - 1) / sum(each[1:]) for name, each in seconds.items()}
