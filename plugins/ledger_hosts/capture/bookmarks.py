"""How far each transcript has been read. Holds no text, and losing one only repeats some work."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import orjson

from ledger import Call, Host
from ledger.files import hashed_name, private_folder, write_atomically
from ledger_hosts.loose_json import parse_object
from ledger_hosts.registry import find_host
from ledger_hosts.transcripts import modified

_TYPES = {"host": str, "path": str, "session": str, "offset": int, "is_main": bool, "state": str}


@dataclass(slots=True)
class Bookmark:
    """How far one transcript has been read."""

    host: str
    path: str
    session: str
    offset: int = 0
    is_main: bool = False
    """As opposed to a sub-agent's."""
    state: str = "open"
    """`ended` once the host has said so, and `closed` once its hand-off has been looked for."""


class Bookmarks:
    def __init__(self, store: Path) -> None:
        self._folder = store / "transcripts"

    def note(self, host: Host, call: Call) -> None:
        """Remember where the session is written down, in case it is killed."""
        if not (call.transcript and self._folder.parent.is_dir()):
            return
        known = self._read(self._file(str(call.transcript.absolute())))
        mark = self.of(host.name, call.transcript, call.session or "")
        mark.is_main |= not call.agent
        mark.state = "ended" if call.occasion == "end" else "open"
        if mark != known:
            with suppress(OSError):  # Reading on saves it too, and reports a failure.
                self.save(mark)

    def of(self, host: str, transcript: Path, session: str) -> Bookmark:
        path = str(transcript.absolute())
        return self._read(self._file(path)) or Bookmark(host, path, session)

    def all(self) -> list[Bookmark]:
        """The latest first."""
        files = sorted(self._folder.glob("*.json"), key=modified, reverse=True)
        return [mark for file in files if (mark := self._read(file))]

    def main_transcript(self, session: str | None) -> Path | None:
        found = (each for each in self.all() if each.is_main and each.session == session)
        return next((Path(each.path) for each in found), None)

    def saved_at(self, mark: Bookmark) -> float:
        return modified(self._file(mark.path))

    def save(self, mark: Bookmark) -> None:
        private_folder(self._folder)
        write_atomically(self._file(mark.path), orjson.dumps(mark))

    def remove(self, mark: Bookmark) -> None:
        self._file(mark.path).unlink(missing_ok=True)

    def _file(self, path: str) -> Path:
        return self._folder / f"{hashed_name(os.fsencode(path), 24)}.json"

    @staticmethod
    def _read(file: Path) -> Bookmark | None:
        try:
            given = parse_object(file.read_bytes()) or {}
        except OSError:
            return None
        if any(type(given.get(name)) is not wanted for name, wanted in _TYPES.items()):
            return None
        mark = Bookmark(**{name: given[name] for name in _TYPES})
        return mark if find_host(mark.host) and mark.offset >= 0 else None
