"""How far this machine has read and published. Losing these costs only a second reading."""

from __future__ import annotations

import os
import zlib
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from ledger.share.folder import read_state, write_state
from ledger.store.head import Head

if TYPE_CHECKING:
    from ledger.git.refs import Refs
    from ledger.share.folder import SharedFolder
    from ledger.store.log import Log

# What a change that was not applied is waiting for.
RECORD, TRUST, MERGE, ERASURE = "record", "trust", "merge", "erasure"
_MOST_EVENTS_EXAMINED = 200


def _load_if_current(folder: SharedFolder, name: str, log: Log) -> dict[str, Any]:
    """A state that speaks of another log, as after a restore, is no use."""
    state = read_state(folder.location, name)
    try:
        return state if log.holds(Head(*state["head"])) else {}
    except (KeyError, TypeError):
        return {}


def published_up_to(folder: SharedFolder, log: Log) -> int | None:
    """None before the first use. Quick, where `OutboxBookmark` has to look up what is trusted."""
    position: int | None = _load_if_current(folder, "published", log).get("position")
    return position


def _head_as_json(head: Head) -> list[Any]:
    return [head.ledger_id, head.position, head.hash]


class FolderBookmark:
    def __init__(self, folder: SharedFolder, log: Log) -> None:
        self._folder = folder
        self._log = log
        self._name = f"read-{zlib.crc32(os.fsencode(folder.path)):08x}"
        state = _load_if_current(folder, self._name, log)
        self.files: dict[str, list[int]] = state.get("files", {})
        self.skipped: dict[str, str] = state.get("skipped", {})
        self.waiting: dict[str, dict[str, int]] = state.get("waiting", {})
        """For each file, how many of its changes wait for each thing."""
        self.unmerged: list[str] = state.get("unmerged", [])
        self._branches: list[Any] = state.get("branches", [])
        self._position: int = state.get("tried_at", 0)

    def due(self, listing: dict[str, list[int]]) -> list[str]:
        """The files that are new or changed, and those whose changes may now apply."""
        if listing == self.files:
            changed = []
        else:
            changed = [name for name, stamp in listing.items() if self.files.get(name) != stamp]
        reasons = {reason for each in self.waiting.values() for reason in each}
        again = set()
        if self.unmerged and self._branches != self._present_branches():
            again.update(self.unmerged)
        if reasons and (
            changed
            or (TRUST in reasons and self._folder.is_trusted)
            or (RECORD in reasons and self._have_sources_changed())
        ):
            again.update(self.waiting)
        return sorted({*changed, *again.intersection(listing)})

    def keep_only(self, names: set[str]) -> None:
        """A file that has gone takes nothing with it. It is read again if it comes back."""
        self.files = {name: each for name, each in self.files.items() if name in names}
        self.skipped = {name: each for name, each in self.skipped.items() if name in names}
        self.waiting = {name: each for name, each in self.waiting.items() if name in names}
        self.unmerged = [name for name in self.unmerged if name in names]

    def count_waiting(self, reason: str) -> int:
        return sum(each.get(reason, 0) for each in self.waiting.values())

    def save(self, *, has_retried: bool = True) -> None:
        head = self._log.head()
        if has_retried:
            self._position = head.position
            self._branches = self._present_branches() if self.unmerged else []
        state = {
            "head": _head_as_json(head),
            "tried_at": self._position,
            "files": self.files,
            "skipped": self.skipped,
            "waiting": self.waiting,
            "unmerged": self.unmerged,
            "branches": self._branches,
        }
        with suppress(OSError):  # In a sandbox the files are read again, and nothing is doubled.
            write_state(self._folder.location, self._name, state)

    def refs(self) -> Refs:
        from ledger.git.refs import Refs
        from ledger.mirror.scan.places import MirrorSettings

        settings = self._folder.config.section("mirror", MirrorSettings)
        return Refs(self._folder.location, settings.default_branch)

    def _present_branches(self) -> list[Any]:
        refs = self.refs()
        return [refs.side_branch, *refs.default_tips]

    def _have_sources_changed(self) -> bool:
        if self._log.head().position - self._position > _MOST_EVENTS_EXAMINED:
            return True
        return any(event.actor.role == "file" for event in self._log.after(self._position))


class OutboxBookmark:
    """One for all worktrees, since they have one log."""

    def __init__(self, folder: SharedFolder, log: Log) -> None:
        self._folder = folder
        self._log = log
        end = log.head().position
        state = _load_if_current(folder, "published", log)
        self._scope = [folder.key, folder.is_trusted, folder.takes_findings]
        is_same_folder = state.get("scope", [None])[0] == folder.key
        agreed = state.get("since" if is_same_folder else "position", end)
        self.since: int = 0 if folder.is_trusted else agreed
        """A pull that turns sharing on, or moves it, gives away nothing recorded here before."""
        is_same = state.get("scope") == self._scope
        self.position: int = state["position"] if is_same else self.since
        self.may_repeat: bool = state["may_repeat"] if is_same else folder.is_trusted or bool(state)
        """Some of what comes after `position` may be in the folder already."""
        self.files: dict[str, list[int]] = state["files"] if is_same_folder else {}
        """Each file written here, with the positions that its changes lie between."""
        self.open_file: str | None = state["open_file"] if is_same else None
        """The file that the next one may take the place of."""

    def save(self) -> None:
        state = {
            "head": _head_as_json(self._log.head()),
            "scope": self._scope,
            "since": self.since,
            "position": self.position,
            "may_repeat": self.may_repeat,
            "files": self.files,
            "open_file": self.open_file,
        }
        write_state(self._folder.location, "published", state)
