"""Applies the branch rules to the records of one source."""

from typing import Any, NamedTuple

from ledger.mirror.diff.branch_rules import (
    DEFAULT_BRANCH,
    OUTSIDE_GIT,
    SIDE_BRANCH,
    BranchRules,
    Do,
    Table,
)
from ledger.mirror.diff.cases import Case
from ledger.mirror.diff.file_history import FileHistory
from ledger.mirror.diff.statements import Statement
from ledger.model.records import Record


class Adoption(NamedTuple):
    """The source's word counts, with this bookkeeping."""

    unmerged_on: str | None
    origin: dict[str, Any]
    status_only: bool = False
    status: str | None = None
    """In place of the one that the source states."""


class Authority:
    """A method gives None to leave the ledger as it is."""

    def __init__(self, file: FileHistory, rules: BranchRules, commit: str | None = None) -> None:
        """`commit` is the default branch's, which what is taken counts as read at."""
        self._file, self._checkout = file, file.checkout
        self._rules = rules
        self._commit = commit
        self.is_waiting = False
        """The file differs from the ledger, and may count for more at another commit."""
        self.held_back = 0
        """How many records are newer in the ledger than in this checkout."""

    @classmethod
    def over(cls, file: FileHistory) -> "Authority":
        checkout = file.checkout
        if not checkout.follows(file.path):
            return cls(file, OUTSIDE_GIT)
        return cls(
            file, SIDE_BRANCH if checkout.refs.side_branch else DEFAULT_BRANCH, checkout.base
        )

    def on_new(self, statement: Statement) -> Adoption | None:
        return self._decide(self._rules.new, Case(self._file, None, statement))

    def on_change(self, record: Record, statement: Statement) -> Adoption | None:
        self.is_waiting |= self._rules is SIDE_BRANCH
        return self._decide(self._rules.changed, Case(self._file, record, statement))

    def on_vanished(self, record: Record) -> Adoption | None:
        self.is_waiting |= self._rules is SIDE_BRANCH
        return self._decide(self._rules.vanished, Case(self._file, record, None))

    @property
    def is_old_news(self) -> bool:
        """Whether the whole file is only what some earlier commit left here."""
        return self._rules is SIDE_BRANCH and self._file.is_as_at_base

    @property
    def is_edited(self) -> bool:
        """Whether the file is not as the default branch had it when this checkout left it."""
        return self._rules in (DEFAULT_BRANCH, SIDE_BRANCH) and not self._file.is_as_at_base

    def is_own_change(self, statement: Statement) -> bool:
        """Whether this side branch has itself given it its status."""
        return self._rules is SIDE_BRANCH and Case(self._file, None, statement).changes_the_status()

    def is_namesake(self, record: Record, statement: Statement) -> bool:
        is_in_git = self._rules in (DEFAULT_BRANCH, SIDE_BRANCH)
        return is_in_git and Case(self._file, record, statement).is_a_namesake()

    def has_seen(self, record: Record) -> bool:
        """Whether this checkout can have had the record, and so can have rewritten it."""
        if self._rules not in (DEFAULT_BRANCH, SIDE_BRANCH):
            return True
        is_near = record.unmerged_on in (None, self._checkout.refs.side_branch)
        return is_near and Case(self._file, record, None).has_read_commit(None)

    def _decide(self, table: Table, case: Case) -> Adoption | None:
        action = next(action for applies, action in table if applies(case))
        self.is_waiting |= action not in (Do.TAKE, Do.KEEP_LABEL, Do.LEAVE)
        self.held_back += action is Do.HOLD_BACK
        match action:
            case Do.TAKE:
                return self._as_default(self._commit)
            case Do.TAKE_FROM_BASE:
                is_later = case.has_read_commit(self._commit)
                return self._as_default(self._commit if is_later else case.origin.get("commit"))
            case Do.LABEL | Do.LABEL_STATUS:
                return self._labelled(case, status_only=action is Do.LABEL_STATUS)
            case Do.TAKE_STATUS:
                return Adoption(case.label, {"by": self._checkout.clone}, status_only=True)
            case Do.GIVE_BACK if default := case.default_says():
                # With no content on record, the default branch's next reading restores its words.
                origin = {"default": None}
                return Adoption(None, origin, status_only=True, status=default.status)
            case Do.KEEP_LABEL:
                return Adoption(case.label, {})
        return None

    def _as_default(self, commit: str | None) -> Adoption:
        clone = self._checkout.clone
        at = self._checkout.time_of(commit) if commit and clone else None
        return Adoption(None, {"commit": commit, "commit_time": at, "by": clone, "default": None})

    def _labelled(self, case: Case, *, status_only: bool) -> Adoption:
        # What is unlabelled and says the same was read here before it was committed.
        is_carried = case.label is None and case.says_the_same()
        default = case.at_base if is_carried else case.default_says()
        origin = {"by": self._checkout.clone, "default": default and list(default)}
        read_at = {} if case.origin else {"commit": self._commit}
        return Adoption(self._checkout.refs.side_branch, read_at | origin, status_only)
