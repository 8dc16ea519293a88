"""The working tree that a sync reads, and how it stands to what was read before."""

import os
from contextlib import suppress

from ledger.git import GitTimeout
from ledger.git.history import Ancestry, History
from ledger.mirror.budget import Budget
from ledger.mirror.scan.places import Places


class Checkout(History):
    def __init__(
        self, places: Places, budget: Budget, last_read: str | None, main_read: str | None
    ) -> None:
        """The default branch's commits that were last read here, and in the main worktree."""
        super().__init__(places.location.root, places.refs, lambda: budget.for_git)
        self.clone = places.clone
        self.is_shared = places.is_shared
        self.is_linked_worktree = places.location.git_dir != places.location.common_git_dir
        self._last_read = last_read
        self._main_read = main_read
        self._apart = {"": False}

    def follows(self, path: str) -> bool:
        """Whether the file can differ between branches."""
        if not self.refs.head or os.path.isabs(path):  # noqa: PTH117
            return False
        if self._is_apart(path.rpartition("/")[0]):
            return False
        return self.refs.side_branch is None or self.is_linked_worktree or not self.ignores(path)

    def main_worktree_has_read(self, commit: str | None) -> bool:
        """With its uncommitted edits, which are later than that commit."""
        return bool(self._main_read) and self.ancestry(self._main_read, commit) is Ancestry.CONTAINS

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

    def _is_apart(self, folder: str) -> bool:
        """Whether it lies in a submodule or another repository, or behind a link."""
        if folder not in self._apart:
            here = self._root / folder
            is_root = here.is_symlink() or (here / ".git").exists()
            self._apart[folder] = is_root or self._is_apart(folder.rpartition("/")[0])
        return self._apart[folder]
