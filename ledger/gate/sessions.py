"""What one agent has been shown and held for. Disposable: losing it only repeats a reminder."""

import os
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import orjson

from ledger.files import hashed_name, open_private, private_folder
from ledger.model import times
from ledger.model.redaction import storable

SESSIONS_FOLDER = "sessions"
_KEPT_DAYS = 30


def session_files(store_folder: Path, session: str | None = None) -> list[Path]:
    """Of one session's agents, or of all. Newest last."""
    pattern = f"{_hashed(session)}-*.jsonl" if session else "*.jsonl"
    return sorted((store_folder / SESSIONS_FOLDER).glob(pattern), key=_modified)


def read_entries(path: Path) -> list[dict[str, Any]]:
    try:
        lines = path.read_bytes().split(b"\n")
    except OSError:
        return []  # If the file is there but out of reach, the next append reports it.
    return [entry for line in lines if line and (entry := _entry(line))]


def last_start(store_folder: Path) -> str | None:
    """When a session last started here, whoever's it was."""
    latest = None
    for path in reversed(session_files(store_folder)):
        if latest and times.timestamp(datetime.fromtimestamp(_modified(path), UTC)) < latest:
            break
        for entry in read_entries(path):
            if entry.get("point") == "session-start" and isinstance(entry.get("at"), str):
                latest = max(latest or "", entry["at"])
    return latest


def prune(store_folder: Path) -> None:
    oldest = time.time() - _KEPT_DAYS * 86_400
    for path in session_files(store_folder):
        if _modified(path) > oldest:
            return
        path.unlink(missing_ok=True)


class Session:
    """A file with one line for each decision point, appended to without a lock."""

    def __init__(self, store_folder: Path, session: str | None, agent: str | None) -> None:
        self._names = {"session": session, "agent": agent}
        name = f"{_hashed(session or '')}-{_hashed(agent or '')}.jsonl"
        self._path = store_folder / SESSIONS_FOLDER / name if session else None
        self.entries = read_entries(self._path) if self._path else []
        self.shown: dict[str, str] = {}
        """Uid to the status that it was shown with."""
        self.told: set[str] = set()
        self.held: set[str] = set()
        self.once: set[str] = set()
        """Like `held`, it outlasts a compaction: the owner has read these too."""
        for entry in self.entries:
            if entry.get("forgot"):
                self.shown, self.told = {}, set()
            self.shown.update((each["uid"], each["status"]) for each in entry.get("shown", ()))
            self.told.update(entry.get("told", ()))
            self.held.update(entry.get("held", ()))
            self.once.update(entry.get("once", ()))

    def append(self, entry: dict[str, Any] | None) -> None:
        """Raises OSError where nothing can be written. `None` only finds that out."""
        if self._path is None:
            return
        stated = entry and storable({"at": times.now(), **self._names, **entry})
        private_folder(self._path.parent)
        descriptor = open_private(self._path, os.O_RDWR | os.O_APPEND)
        try:
            # Led by a newline, so that it cannot join a line that a crash cut short.
            os.write(descriptor, b"\n" + (orjson.dumps(stated) if stated else b""))
        finally:
            os.close(descriptor)


def _hashed(name: str) -> str:
    return hashed_name(name.encode(errors="replace"), 16)


def _modified(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except FileNotFoundError:
        return 0.0  # Another process has just pruned it.


def _entry(line: bytes) -> dict[str, Any] | None:
    """None for a line that a crash or an editor damaged: what it says was shown is shown again."""
    try:
        entry: dict[str, Any] = orjson.loads(line)
        names = [each[key] for each in entry.get("shown", ()) for key in ("uid", "status")]
        names += (*entry.get("told", ()), *entry.get("held", ()), *entry.get("once", ()))
    except (ValueError, TypeError, KeyError, AttributeError):
        return None
    return entry if all(isinstance(name, str) for name in names) else None
