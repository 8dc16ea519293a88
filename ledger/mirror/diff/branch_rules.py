"""Whose word counts, when checkouts on different commits say different things of one record.

A record's `origin` holds what it takes to tell:
`content`, the fingerprint of what it now says, and `was`, the few before it;
`commit`, where the default branch was when that was read, and `by`, which clone read it;
`default`, the default branch's own last content and status, while a side branch overrules it.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ledger.git.history import Ancestry
from ledger.mirror.diff.checkout import Checkout
from ledger.mirror.diff.statements import Statement, key_of
from ledger.model.kinds import CLOSED, WITHDRAWN
from ledger.model.records import Record

Version = dict[str, tuple[str, str]]
"""What one version of a file says: by key, the content's fingerprint and the status."""

_ENDED = CLOSED | WITHDRAWN


@dataclass(slots=True, frozen=True)
class Ruling:
    """The file's word counts, with this bookkeeping."""

    unmerged_on: str | None = None
    origin: dict[str, Any] = field(default_factory=dict)
    status_only: bool = False


def own_status(record: Record) -> str:
    return record.stated_status or record.status


class FileWins:
    """Outside git, and for a file that git ignores. A method gives None to leave things be."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self.is_waiting = False
        self.held_back = 0
        """How many records are newer in the ledger than in this checkout."""

    def on_new(self, statement: Statement) -> Ruling | None:
        return self._as_default()

    def on_change(self, record: Record, statement: Statement) -> Ruling | None:
        # Another machine's copy of the file may be ahead of this one.
        if self._is_of_another_machine(record) and statement.content in record.origin.get(
            "was", ()
        ):
            self._hold_back()
            return None
        return self._as_default()

    def on_vanished(self, record: Record) -> Ruling | None:
        return None if self._is_of_another_machine(record) else self._as_default()

    @property
    def is_old_news(self) -> bool:
        """Whether the whole file is only what some earlier commit left here."""
        return False

    def has_seen(self, record: Record) -> bool:
        return True

    def _as_default(self, commit: str | None = None) -> Ruling:
        clone = self._checkout.clone
        at = self._checkout.time_of(commit) if commit and clone else None
        return Ruling(None, {"commit": commit, "commit_time": at, "by": clone, "default": None})

    def _is_of_another_machine(self, record: Record) -> bool:
        return self._checkout.is_shared and self._is_foreign(record)

    def _is_foreign(self, record: Record) -> bool:
        mine = self._checkout.clone
        return bool(mine) and record.origin.get("by", mine) != mine

    def _hold_back(self) -> None:
        self.is_waiting = True
        self.held_back += 1


class Forced(FileWins):
    """The user has said that this checkout is right."""

    def on_change(self, record: Record, statement: Statement) -> Ruling | None:
        return self._as_default(self._checkout.base)

    def on_vanished(self, record: Record) -> Ruling | None:
        return self._as_default(self._checkout.base)


class ServiceWins(FileWins):
    """A source that is no file says the same to every checkout and clone."""

    def on_change(self, record: Record, statement: Statement) -> Ruling | None:
        return self.on_new(statement)

    def on_vanished(self, record: Record) -> Ruling | None:
        return Ruling()


class _InGit(FileWins):
    def __init__(
        self, checkout: Checkout, path: str, content: bytes | None, read: Callable[[str], Version]
    ) -> None:
        super().__init__(checkout)
        self._path = path
        self._content = content
        self._read = read

    def has_seen(self, record: Record) -> bool:
        return record.unmerged_on in (None, self._checkout.refs.side_branch) and self._contains(
            record
        )

    def _contains(self, record: Record, commit: str | None = None) -> bool:
        commit = commit or self._checkout.refs.head
        return self._checkout.ancestry(commit, record.origin.get("commit")) is Ancestry.CONTAINS

    def _at(self, commit: str | None, statement: Statement) -> tuple[str, str] | None:
        """What that commit's version of the file says of it."""
        if self._is_as_at_base and commit == self._checkout.base:
            return statement.content, statement.status
        if not (blob := self._checkout.blob_id(commit, self._path)):
            return None
        version = self._read(blob)
        earlier_key = key_of(statement.record) if statement.record else ""
        return version.get(statement.key) or version.get(earlier_key)

    def _closes(self, record: Record, statement: Statement) -> bool:
        """Whether this checkout has itself ended something that the ledger has as live."""
        at_base = self._at(self._checkout.base, statement)
        if statement.status not in _ENDED or own_status(record) in _ENDED:
            return False
        is_undone = statement.content in record.origin.get("was", ())
        return not is_undone and not (at_base and at_base[1] == statement.status)

    def _branch_lives(self, record: Record) -> bool:
        if record.unmerged_on is None:
            return False
        return self._is_foreign(record) or self._checkout.refs.exists(record.unmerged_on)

    @cached_property
    def _is_as_at_base(self) -> bool:
        return self._checkout.is_committed(self._checkout.base, self._path, self._content)


class DefaultBranch(_InGit):
    """The file wins, unless this checkout is older than what the ledger has read."""

    def on_new(self, statement: Statement) -> Ruling | None:
        return self._as_default(self._checkout.refs.head)

    def on_change(self, record: Record, statement: Statement) -> Ruling | None:
        head = self._checkout.refs.head
        if record.unmerged_on and statement.content == record.origin.get("content"):
            return self._as_default(head)
        if self._branch_lives(record) and (said := record.origin.get("default")):
            keeps_its_status = statement.status == said[1] != own_status(record)
            if statement.content == said[0] or keeps_its_status:
                return None
        if self._is_up_to_date(record, statement):
            return self._as_default(head)
        if self._closes(record, statement):
            self.is_waiting = True
            return Ruling(record.unmerged_on, {"by": self._checkout.clone}, status_only=True)
        self._hold_back()
        return None

    def on_vanished(self, record: Record) -> Ruling | None:
        if record.unmerged_on and "default" not in record.origin:
            return None if self._branch_lives(record) else Ruling(record.unmerged_on)
        if self._is_up_to_date(record, None):
            return self._as_default(self._checkout.refs.head)
        self.is_waiting = True
        return None

    def _is_own_edit(self, statement: Statement | None) -> bool:
        committed = statement and self._at(self._checkout.base, statement)
        return statement is not None and (not committed or committed[0] != statement.content)

    def _is_up_to_date(self, record: Record, statement: Statement | None) -> bool:
        origin = record.origin
        ancestry = self._checkout.ancestry(self._checkout.refs.head, origin.get("commit"))
        if ancestry is Ancestry.OLDER or (
            self._checkout.has_gone_back and not self._is_own_edit(statement)
        ):
            return False
        if not self._is_foreign(record) or not origin.get("commit"):
            return True
        # The other clone may have read changes that it has not pushed, or not even committed.
        if statement and ancestry is Ancestry.CONTAINS:
            reopens = own_status(record) in _ENDED and statement.status not in _ENDED
            if not reopens and statement.content not in origin.get("was", ()):
                return True
        versions = self._checkout.versions(
            self._path, origin["commit"], origin.get("commit_time", 0)
        )
        said = (self._read(name).get(key_of(record)) for name in versions)
        if any(each and each[0] == origin.get("content") for each in said):
            return True
        # Rebased or squashed beyond recognition: a step forward can still be told from one back.
        is_new = statement is not None and statement.content not in origin.get("was", ())
        return is_new and bool(versions) and own_status(record) not in _ENDED


class SideBranch(_InGit):
    """What the branch has itself changed counts, and is labelled. It reopens nothing."""

    is_first_import = False

    @property
    def is_old_news(self) -> bool:
        return self._is_as_at_base

    def on_new(self, statement: Statement) -> Ruling | None:
        checkout = self._checkout
        at_base = self._at(checkout.base, statement)
        if at_base and not self.is_first_import and not self._default_still_has(statement):
            self.is_waiting = True
            return None
        if at_base and at_base[0] == statement.content:
            return self._as_default(checkout.base)
        return self._labelled(at_base, commit=checkout.base)

    def on_change(self, record: Record, statement: Statement) -> Ruling | None:
        self.is_waiting = True
        origin, base = record.origin, self._checkout.base
        at_base = self._at(base, statement)
        is_inherited = at_base is not None and at_base[0] == statement.content
        is_same = statement.content == origin.get("content")
        is_mine = record.unmerged_on == self._checkout.refs.side_branch and not self._is_foreign(
            record
        )
        said = (
            origin.get("default")
            if record.unmerged_on
            else (origin.get("content"), own_status(record))
        )
        floor = said[1] if is_mine and said else "" if is_mine else own_status(record)
        if floor in _ENDED and statement.status not in _ENDED:
            return None
        if is_inherited:
            if record.unmerged_on and (
                is_same or (is_mine and said and said[0] == statement.content)
            ):
                return self._as_default(
                    base if self._contains(record, base) else origin.get("commit")
                )
            is_news = base != origin.get("commit") and statement.content not in origin.get(
                "was", ()
            )
            is_free = is_mine or not record.unmerged_on
            return (
                self._as_default(base)
                if is_news and is_free and self._contains(record, base)
                else None
            )
        if is_same and not is_mine:
            is_taken_over = record.unmerged_on and not self._branch_lives(record)
            is_moved = (
                not record.unmerged_on and not record.missing_from_source and self._contains(record)
            )
            return self._labelled(said) if is_taken_over or is_moved else None
        if is_mine or self._builds_on(record, statement, at_base):
            return self._labelled(said)
        return self._labelled(said, status_only=True) if self._closes(record, statement) else None

    def on_vanished(self, record: Record) -> Ruling | None:
        self.is_waiting = True
        is_mine = record.unmerged_on == self._checkout.refs.side_branch and not self._is_foreign(
            record
        )
        return Ruling(record.unmerged_on) if is_mine and "default" not in record.origin else None

    def _builds_on(
        self, record: Record, statement: Statement, at_base: tuple[str, str] | None
    ) -> bool:
        """Whether the branch's version comes after the ledger's, rather than beside it."""
        if statement.content in record.origin.get("was", ()):
            return False
        if record.unmerged_on:
            return "default" not in record.origin or not self._branch_lives(record)
        return self._contains(record) or (at_base or ("",))[0] == record.origin.get("content")

    def _default_still_has(self, statement: Statement) -> bool:
        checkout = self._checkout
        at_tip = checkout.blob_id(checkout.default_tip, self._path)
        return at_tip == checkout.blob_id(checkout.base, self._path) or bool(
            self._at(checkout.default_tip, statement)
        )

    def _labelled(self, said: object, *, status_only: bool = False, **origin: Any) -> Ruling:
        self.is_waiting = True
        default = list(said) if isinstance(said, tuple | list) else None
        origin |= {"by": self._checkout.clone, "default": default}
        return Ruling(self._checkout.refs.side_branch, origin, status_only)
