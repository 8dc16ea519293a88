"""Writes this machine's changes to the shared folder, each once and in few files."""

import math
import os
import socket
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from ledger.errors import StoreUnavailable, UnreadableSource
from ledger.files import private_folder, write_atomically
from ledger.git import GitTimeout, run_git
from ledger.location import locate, other_worktrees
from ledger.model import times
from ledger.model.catalogue import Verb
from ledger.model.events import Actor
from ledger.model.evolve import evolve
from ledger.model.records import Record
from ledger.share import file_format
from ledger.share.bookmark import FolderBookmark, OutboxBookmark
from ledger.share.change import SHARED, Change, derived_id
from ledger.share.folder import SharedFolder
from ledger.share.handles import handle_of, is_from_file
from ledger.share.outbox import Outbox
from ledger.store import Store
from ledger.store.lock import WriteLock

_FULL_FILE = 500_000
_FOLDED_UP_TO = 100_000
# git needs these beside the files: no changed line ends, no conflicts, no half-written files.
_FOR_GIT = {".gitattributes": b"*.jsonl -text merge=union\n", ".gitignore": b".*.partial\n"}


class Publisher:
    """Use it within `holding`."""

    def __init__(self, store: Store, folder: SharedFolder) -> None:
        self._store = store
        self._folder = folder
        self._reader = store.reader
        self._bookmark = OutboxBookmark(folder, self._reader.log)
        self._writer = folder.writer(self._reader.log.ledger_id)
        self.outbox = Outbox(folder, self._reader, self._bookmark.since)
        self.published = 0

    def publish(self, deadline: float = math.inf) -> bool:
        """What is new in the log. False if the rest must wait for the next time."""
        bookmark, head = self._bookmark, self._reader.log.head().position
        for last, found in self.outbox.pages(bookmark.position, head):
            changes = [change for _, change in found]
            if changes and bookmark.may_repeat:
                changes = [each for each in changes if each.id not in self.present]
            self._write(changes, bookmark.position, last)
            bookmark.position = last
            if time.monotonic() > deadline:
                break
        bookmark.may_repeat &= bookmark.position < head
        bookmark.save()
        return bookmark.position >= head

    def seal(self) -> None:
        """The last file now stays as it is."""
        self._bookmark.open_file = None
        self._bookmark.save()

    def restore_lost(self) -> int:
        """Publishes again what was only in files now damaged, or cleaned away by git."""
        files, before = self._bookmark.files, self.published
        damaged = files.keys() & FolderBookmark(self._folder, self._reader.log).skipped.keys()
        for name in (*self._lost(files.keys() - self._folder.listing().keys()), *sorted(damaged)):
            after, last = files[name]
            found = [change for _, page in self.outbox.pages(after, last) for _, change in page]
            self._write([each for each in found if each.id not in self.present], after, last)
            self.present.update(each.id for each in found)
            files.pop(name, None)
        self._bookmark.may_repeat = False
        self._bookmark.save()
        return self.published - before

    def erase(self, records: Iterable[Record], actor: Actor, *, is_new: bool) -> None:
        """Blanks their text, and tells the other machines unless a file here already does."""
        # An erased record that came from a file no longer has the words of its handle.
        records = [each for each in records if is_new or not is_from_file(each)]
        named = {handle: each for each in records for handle in self._every_handle(each)}
        texts, mentioned, announced = [], set[str](), set[str]()
        for name in self._folder.listing() if named else ():
            path = self._folder.path / name
            with suppress(UnreadableSource):
                content = file_format.read_bytes(path)
                here = file_format.records_in(content).intersection(named)
                mentioned |= here
                announced |= {each for each in here if _erasure_id(each).encode() in content}
                if here and (blanked := file_format.without_text(content, here)) != content:
                    texts.append((path, blanked))
        now = times.now()
        erasures = [
            Change(_erasure_id(handle), handle, Verb.ERASED.of(each.kind), now, now, actor, {})
            for handle, each in named.items()
            if handle not in announced
            if handle in mentioned or (is_new and not self.outbox.reason_to_keep(each))
        ]
        if texts or erasures:
            # Announced first: a blank line with no erasure is taken for an edit.
            self._bookmark.open_file = None
            self._write(erasures, 0, 0)
            for path, content in texts:
                _write_for_all(path, content)
            self._bookmark.may_repeat = False
            self.seal()

    def _every_handle(self, record: Record) -> set[str]:
        """One from a file has had another each time that it was reworded or moved."""
        if not is_from_file(record):
            return {record.uid}
        history = self._reader.log.of_record(record.uid)
        states = accumulate(history[1:], evolve, initial=evolve(None, history[0]))
        given = (event.data[SHARED].get("record") for event in history if SHARED in event.data)
        return {*map(handle_of, states), *filter(None, given)}

    @cached_property
    def present(self) -> set[str]:
        return ids_present(self._folder)

    def _write(self, changes: list[Change], after: int, last: int) -> None:
        if not changes:
            return
        bookmark, repeats = self._bookmark, self._bookmark.may_repeat
        bookmark.may_repeat = True  # If this process is killed, the next looks before it writes.
        bookmark.save()
        folded, earlier = self._foldable()
        if folded:
            was_after, was_last = bookmark.files.pop(folded)
            after, last = min(after, was_after), max(last, was_last)
        read = FolderBookmark(self._folder, self._reader.log)
        for lines in _filled(map(file_format.lines_of, [*earlier, *changes])):
            name = self._write_file(lines)
            bookmark.files[name], bookmark.open_file = [after, last], name
            status = (self._folder.path / name).stat()
            read.files[name] = [status.st_size, status.st_mtime_ns]
        if folded:
            (self._folder.path / folded).unlink(missing_ok=True)
            read.files.pop(folded, None)
        read.save(has_retried=False)
        bookmark.may_repeat = repeats
        self.published += len(changes)

    def _write_file(self, lines: list[list[bytes]]) -> str:
        now = times.now()
        month = self._folder.path / now[:7]
        if month.is_symlink():
            raise StoreUnavailable(f"{month} is a link.")
        month.mkdir(parents=True, exist_ok=True)
        for name, content in _FOR_GIT.items():
            if not os.path.lexists(month / name):
                _write_for_all(month / name, content)
        for left in month.glob(f".*-{self._writer}-*.partial"):
            left.unlink(missing_ok=True)
        digest, content = file_format.file_of(self._writer, socket.gethostname(), lines)
        name = f"{now[8:19].replace(':', '')}Z-{self._writer}-{digest}.jsonl"
        _write_for_all(month / name, content)
        return f"{month.name}/{name}"

    def _foldable(self) -> tuple[str | None, list[Change]]:
        """The last file and its changes, if it is small and git has not been given it."""
        name = self._bookmark.open_file
        if name is None or name not in self._bookmark.files:
            return None, []
        path = self._folder.path / name
        try:
            if path.lstat().st_size > _FOLDED_UP_TO:
                return None, []
            is_in_git = locate(path.parent).git_dir is not None
            if is_in_git and run_git(path.parent, "ls-files", "--", path.name) != b"":
                return None, []
            changes = file_format.read_changes(path)
        except (OSError, UnreadableSource, GitTimeout):
            return None, []
        return (None, []) if any(each.is_blank for each in changes) else (name, changes)

    def _lost(self, missing: set[str]) -> list[str]:
        """Not those that are on another branch, in another worktree, or were removed in git."""
        folder = self._folder
        if missing and folder.in_project and folder.location.git_dir:
            every_file = ("log", "--all", "--full-history", "-z", "--format=", "--name-only")
            listed = run_git(folder.location.root, *every_file, "--no-renames", "--", folder.key)
            in_git = set((listed or b"").decode(errors="replace").split("\0"))
            roots = [each.root for each in other_worktrees(folder.location)]
            missing = {
                name
                for name in missing
                if folder.shown(name) not in in_git
                and not any((root / folder.shown(name)).exists() for root in roots)
            }
        return sorted(missing)


@contextmanager
def holding(store: Store, folder: SharedFolder, deadline: float = math.inf) -> Iterator[Publisher]:
    """One publisher at a time. Whatever stops it comes out as `StoreUnavailable`."""
    patience = min(store.lock_timeout, max(deadline - time.monotonic(), 0.1))
    try:
        with WriteLock(private_folder(store.folder / "share") / "write.lock").held(patience):
            yield Publisher(store, folder)
    except OSError as error:
        raise StoreUnavailable(f"Cannot write to {error.filename}: {error.strerror}.") from error


def ids_present(folder: SharedFolder) -> set[str]:
    """Of the changes that the folder has."""
    ids: set[str] = set()
    for name in folder.listing():
        with suppress(UnreadableSource):
            ids.update(each.id for each in file_format.read_changes(folder.path / name))
    return ids


def _filled(changes: Iterable[list[bytes]]) -> Iterator[list[list[bytes]]]:
    file: list[list[bytes]] = []
    size = 0
    for lines in changes:
        file.append(lines)
        size += sum(map(len, lines))
        if size >= _FULL_FILE:
            yield file
            file, size = [], 0
    if file:
        yield file


def _write_for_all(path: Path, content: bytes) -> None:
    """Readable by whoever can read its folder."""
    write_atomically(path, content, durable=True)
    with suppress(OSError):  # Some drives have no modes.
        path.chmod(path.parent.stat().st_mode & 0o666)


def _erasure_id(handle: str) -> str:
    return derived_id("erased", handle)
