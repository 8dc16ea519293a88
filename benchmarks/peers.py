"""The ledger and the tools that it is compared with, behind one interface."""

import argparse
import json
import os
import re
import shutil
import sqlite3
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from benchmarks.datasets import Row, whole_text
from benchmarks.harness import Run, new_project, run
from ledger import Ledger

_A_FEW = 32
_MODEL_FILES = ("config.json", "special_tokens_map.json", "tokenizer_config.json", "tokenizer.json")


class Searcher(Protocol):
    def add(self, records: Sequence[Row]) -> None: ...

    def ask(self, text: str, before: str | None = None) -> list[str]:
        """The ids of the top ten."""

    def close(self) -> None: ...


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--mempalace", type=Path, help="a virtual environment with mempalace")
    parser.add_argument("--model", type=Path, help="a copy of Xenova/all-MiniLM-L6-v2")


class OwnLedger:
    def __init__(self, folder: Path) -> None:
        self.ledger = Ledger.open(new_project(folder))

    def add(self, records: Sequence[Row]) -> None:
        for row in records:
            self.ledger.add(
                row["kind"],
                row.get("title", ""),
                id=row["id"],
                text=row["text"],
                status="accepted" if row["kind"] == "decision" else None,
                parent=row.get("parent"),
                at=row["created_at"],
            )
        if len(records) > _A_FEW:
            self.ledger.sync()  # Finishes indexing and embedding, as an import would.

    def ask(self, text: str, before: str | None = None) -> list[str]:
        found = self.ledger.recall(text, before=before)
        if found.degraded:
            raise RuntimeError(f"recall was degraded: {found.degraded}")
        return [hit.id for hit in found.hits]

    def close(self) -> None:
        self.ledger.close()


class Fts5:
    """SQLite's BM25 with the Porter stemmer, asked for any of the query's distinct words."""

    def __init__(self, folder: Path) -> None:
        self._database = sqlite3.connect(Path(tempfile.mkdtemp(dir=folder), "fts.db"))
        self._database.execute("PRAGMA journal_mode=WAL")
        self._database.execute(
            "CREATE VIRTUAL TABLE notes USING fts5(id UNINDEXED, text, tokenize='porter unicode61')"
        )

    def add(self, records: Sequence[Row]) -> None:
        with self._database:
            rows = ((row["id"], whole_text(row)) for row in records)
            self._database.executemany("INSERT INTO notes VALUES (?, ?)", rows)

    def ask(self, text: str, before: str | None = None) -> list[str]:
        words = " OR ".join(f'"{word}"' for word in set(re.findall(r"[^\W_]+", text.lower())))
        sql = "SELECT id FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT 10"
        return [row[0] for row in self._database.execute(sql, [words])]

    def close(self) -> None:
        self._database.close()


class Mempalace:
    """Runs in its own environment, from a local model, with telemetry off."""

    def __init__(self, folder: Path, environment: Path, model: Path) -> None:
        self._home = Path(tempfile.mkdtemp(dir=folder))
        self._palace = self._home / "palace"
        self._programs = environment.absolute() / "bin"
        cache = self._home / ".cache/chroma/onnx_models/all-MiniLM-L6-v2/onnx"
        cache.mkdir(parents=True)
        for name in (*_MODEL_FILES, "vocab.txt", "onnx/model.onnx"):
            shutil.copy(model / name, cache)
        self._variables = {
            "HOME": str(self._home),
            "ANONYMIZED_TELEMETRY": "False",
            "HF_HUB_OFFLINE": "1",
            "MEMPALACE_PALACE_PATH": str(self._palace),
        }
        self._worker = subprocess.Popen(
            [self._programs / "python", "-P", Path(__file__).with_name("mempalace_worker.py")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            env={**os.environ, **self._variables},
        )

    def add(self, records: Sequence[Row]) -> None:
        self._call(add={row["id"]: whole_text(row) for row in records})

    def ask(self, text: str, before: str | None = None, strategy: str = "vector") -> list[str]:
        return list(self._call(ask=text, strategy=strategy))

    def cpu_seconds(self) -> float:
        return float(self._call(clock=True))

    def one_shot(self, text: str) -> Run:
        command = [self._programs / "mempalace", "--palace", self._palace, "search", text]
        return run(command, self._home, env=self._variables)

    def close(self) -> None:
        self._worker.communicate()

    def _call(self, **request: Any) -> Any:
        assert self._worker.stdin and self._worker.stdout
        print(json.dumps(request), file=self._worker.stdin, flush=True)
        if not (reply := self._worker.stdout.readline()):
            raise RuntimeError("mempalace stopped; its error is above")
        return json.loads(reply)
