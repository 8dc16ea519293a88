"""Holds an answer from the event that has its text until the one that can send it back."""

import time
from contextlib import suppress
from pathlib import Path

from ledger.files import hashed_name, private_folder, write_atomically
from ledger.model.redaction import encodable, redact

# The two events are moments apart, so one that is older was left by a session that was killed.
_KEPT_SECONDS = 600


def keep(store: Path, session: str | None, text: str) -> None:
    path = _path(store, session)
    private_folder(path.parent)
    write_atomically(path, redact(encodable(text)).encode())


def take(store: Path, session: str | None) -> str:
    path, text = _path(store, session), ""
    for each in path.parent.glob("*.txt"):
        with suppress(FileNotFoundError):
            if each.stat().st_mtime < time.time() - _KEPT_SECONDS:
                each.unlink()
    with suppress(FileNotFoundError):
        text = path.read_text(encoding="utf-8", errors="replace")
        path.unlink()
    return text


def _path(store: Path, session: str | None) -> Path:
    return store / "remarks" / f"{hashed_name((session or '').encode(errors='replace'), 24)}.txt"
