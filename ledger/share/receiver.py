"""Reads the shared files that are due, in order and as far as there is time."""

import math
import time
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from ledger.errors import InvalidInput, UnreadableSource
from ledger.git import run_git
from ledger.model.events import Actor
from ledger.model.records import Record
from ledger.model.sources import ImportReport
from ledger.progress import Progress
from ledger.share.arrivals import Arrivals
from ledger.share.bookmark import ERASURE, MERGE, RECORD, FolderBookmark
from ledger.share.change import Change
from ledger.share.file_format import read_changes
from ledger.share.folder import SharedFolder, write_state
from ledger.share.handles import Handles
from ledger.store import Store

_CHANGES_PER_COMMIT = 1000
_GIT_SECONDS = 10.0


class _Arrival(NamedTuple):
    file: str
    change: Change


class Receiver:
    def __init__(
        self, store: Store, folder: SharedFolder, bookmark: FolderBookmark, deadline: float
    ) -> None:
        self._store = store
        self._folder = folder
        self._bookmark = bookmark
        self._deadline = deadline
        self._handles = Handles(store.reader)
        self._erasures: set[str] = set()
        self._waiting: list[tuple[_Arrival, str]] = []
        self.report = ImportReport()
        self.erased: list[Record] = []
        self.unread = 0

    def run(self, names: list[str], listing: dict[str, list[int]], progress: Progress) -> None:
        """A file counts as read only once its changes are committed, so a kill loses nothing."""
        bookmark, batch, read = self._bookmark, list[_Arrival](), list[str]()
        bookmark.keep_only(listing.keys() - names)
        self.unread = len(names)
        try:
            for number, name in enumerate(names, 1):
                batch += self._read(name)
                read.append(name)
                is_late = time.monotonic() > self._deadline
                if len(batch) >= _CHANGES_PER_COMMIT or number == len(names) or is_late:
                    self._append(batch)
                    bookmark.files |= {each: listing[each] for each in read}
                    self.unread, batch, read = len(names) - number, [], []
                    progress("Reading the shared folder", number, len(names))
                    if time.monotonic() > self._deadline:
                        break
            self._retry()
        except BaseException:
            for (name, _), _ in self._waiting:
                bookmark.files.pop(name, None)
            raise
        finally:
            waits = Counter((arrival.file, reason) for arrival, reason in self._waiting)
            for (name, reason), count in waits.items():
                bookmark.waiting.setdefault(name, {})[reason] = count
            bookmark.save()

    def _read(self, name: str) -> list[_Arrival]:
        try:
            changes = read_changes(self._folder.path / name)
        except UnreadableSource as error:
            self._bookmark.skipped[name] = str(error)
            return []
        self._erasures.update(each.record for each in changes if each.is_erasure)
        if self._branch_of(name):
            self._bookmark.unmerged.append(name)
        return [_Arrival(name, each) for each in changes]

    def _retry(self) -> None:
        """A change can come before its record, and a blanked one before its erasure."""
        early = [each for each, reason in self._waiting if reason in (RECORD, ERASURE, MERGE)]
        if early and (self.report.events or self._erasures):
            settled = [each for each in self._waiting if each[1] not in (RECORD, ERASURE, MERGE)]
            before = len(self._waiting)
            self._append(early)
            self._waiting = [*settled, *self._waiting[before:]]

    def _append(self, batch: list[_Arrival]) -> None:
        if not batch:
            return
        batch = sorted(batch, key=lambda each: (not each.change.is_first, each.change.order))
        remaining = max(self._deadline - time.monotonic(), 0.1)
        patience = min(self._store.lock_timeout, remaining)
        waiting = []
        with self._store.transaction(Actor("file"), patience) as transaction:
            changes = [each.change for each in batch]
            arrivals = Arrivals(
                transaction, self._store, self._folder, self._handles, changes, self._erasures
            )
            for arrival in batch:
                try:
                    if reason := arrivals.take(arrival.change, self._branch_of(arrival.file)):
                        waiting.append((arrival, reason))
                except InvalidInput as error:
                    self._bookmark.skipped[arrival.file] = f"One change was refused: {error}"
        arrivals.report.events = transaction.appended
        self.report.absorb(arrivals.report)
        self.erased += arrivals.erased
        self._waiting += waiting
        if arrivals.has_met_plain_ids and self._folder.choice.pop("founder", None):
            # From now on this one's ids carry its tag, so that no more can clash.
            write_state(self._folder.location, "choice", self._folder.choice)

    def _branch_of(self, name: str) -> str | None:
        branch, merged = self._side_branch
        return None if self._folder.shown(name) in merged else branch

    @cached_property
    def _side_branch(self) -> tuple[str | None, set[str]]:
        """The branch that is checked out, unless it is the default, and the default's files."""
        folder, refs = self._folder, self._bookmark.refs()
        if not (folder.in_project and refs.side_branch):
            return None, set()
        remaining = self._deadline - time.monotonic()
        timeout = _GIT_SECONDS if math.isinf(remaining) else max(remaining, 1.0)
        merged: set[str] = set()
        for tip in refs.default_tips:
            listing = ("ls-tree", "-r", "-z", "--name-only", tip, "--", folder.in_project)
            listed = run_git(folder.location.root, *listing, timeout=timeout) or b""
            merged.update(listed.decode(errors="replace").split("\0"))
        return refs.side_branch, merged
