"""The working tree that a sync reads, and how it stands to what was read before."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from ledger.git import GitTimeout
from ledger.git.history import Ancestry, History
from ledger.mirror.budget import Budget
from ledger.mirror.diff.statements import Statement, key_of
from ledger.mirror.scan.places import Places


class Said(NamedTuple):
    """What a source says of one record."""

    content: str
    """A fingerprint."""
    status: str


Version = dict[str, Said]
"""What one version of a file says, by key."""


class Checkout(History):
    def __init__(self, places: Places, budget: Budget, last_read: str | None) -> None:
        super().__init__(places.location.root, places.refs, lambda: budget.for_git)
        self.clone = places.clone
        self.is_shared = places.is_shared
        self._is_linked_worktree = places.location.git_dir != places.location.common_git_dir
        self._last_read = last_read

    def follows(self, path: str) -> bool:
        """Whether the file can differ between branches."""
        if not self.refs.head or os.path.isabs(path):  # noqa: PTH117
            return False
        return self.refs.side_branch is None or self._is_linked_worktree or not self.ignores(path)

    @property
    def has_gone_back(self) -> bool:
        """Whether it has been reset to before the default branch's commit that it last read."""
        return self.ancestry(self.refs.head, self._last_read) is Ancestry.OLDER

    @property
    def furthest_read(self) -> str | None:
        with suppress(GitTimeout):
            if self.refs.side_branch is None and not self.has_gone_back:
                return self.refs.head
        return self._last_read


class FileHistory:
    """What one file said at other commits. `content` is None for one that is gone or huge."""

    def __init__(
        self,
        checkout: Checkout,
        path: str,
        content: bytes | None = None,
        parse: Callable[[bytes | None], Version] | None = None,
        *,
        is_wanted_whole: bool = False,
    ) -> None:
        self.checkout, self.path = checkout, path
        self.is_wanted_whole = is_wanted_whole
        """The user has just named it, so even what the default branch has deleted counts."""
        self._content = content
        self._parse = parse
        self._versions: dict[str, Version] = {}

    def version(self, blob: str) -> Version:
        if blob not in self._versions:
            self._versions[blob] = self._parse(self.checkout.blob(blob)) if self._parse else {}
        return self._versions[blob]

    def at(self, commit: str | None, statement: Statement) -> Said | None:
        """What that commit's version says of the same record."""
        if self.is_as_at_base and commit == self.checkout.base:
            return Said(statement.content, statement.status)
        if not (blob := self.checkout.blob_id(commit, self.path)):
            return None
        version = self.version(blob)
        earlier_key = key_of(statement.record) if statement.record else ""
        return version.get(statement.key) or version.get(earlier_key)

    @cached_property
    def is_as_at_base(self) -> bool:
        return self.checkout.is_committed(self.checkout.base, self.path, self._content)

    @property
    def is_same_at_tip(self) -> bool:
        """Whether the default branch has left it alone since this checkout's base."""
        checkout = self.checkout
        at_tip = checkout.blob_id(checkout.default_tip, self.path)
        return at_tip == checkout.blob_id(checkout.base, self.path)
