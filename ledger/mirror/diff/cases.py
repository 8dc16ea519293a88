"""The conditions that the branch rules test, of one record in one checkout."""

from collections.abc import Sequence

from ledger.git.history import Ancestry
from ledger.mirror.diff.file_history import FileHistory
from ledger.mirror.diff.statements import Said, Statement, key_of
from ledger.model.kinds import CLOSED, WITHDRAWN
from ledger.model.origin import Origin
from ledger.model.records import Record

ENDED = CLOSED | WITHDRAWN


def own_status(record: Record) -> str:
    return record.stated_status or record.status


class Case:
    """There is no record for what is new, and no statement for what has vanished."""

    def __init__(
        self, file: FileHistory, record: Record | None, statement: Statement | None
    ) -> None:
        self._file, self._checkout = file, file.checkout
        self._record, self._statement = record, statement
        self.origin: Origin = record.origin if record else {}
        self.label = record.unmerged_on if record else None
        self._in_ledger = Said(self.origin.get("content", ""), own_status(record) if record else "")
        self._in_file = Said(statement.content, statement.status) if statement else Said("", "")

    # The file against the ledger.

    def says_the_same(self) -> bool:
        return self._in_file.content == self._in_ledger.content

    def agrees_with_the_labelled_branch(self) -> bool:
        return self.label is not None and self.says_the_same()

    def closes_it(self) -> bool:
        """This checkout has itself ended something that the ledger has as live."""
        if self._in_file.status not in ENDED or self._in_ledger.status in ENDED:
            return False
        return self.changes_the_status() and not self._was_overruled()

    def reopens_what_others_closed(self) -> bool:
        others = self.default_says() if self.has_this_branchs_label() else self._in_ledger
        return others is not None and others.status in ENDED and self._in_file.status not in ENDED

    def builds_on_the_ledger(self) -> bool:
        """The branch's version comes after the ledger's, rather than beside it."""
        if self._was_overruled():
            return False
        if self.label and self._labelled_branch_lives():
            return self.was_added_by_a_branch() and not self._is_repeat
        if self.label:
            return True
        at_base = self.at_base
        is_from_it = at_base is not None and at_base.content == self._in_ledger.content
        return self.has_read_commit(self._checkout.refs.head) or is_from_it

    # The branch that the record is labelled with.

    def has_this_branchs_label(self) -> bool:
        return self.label == self._checkout.refs.side_branch and not self._is_of_another_clone()

    def was_added_by_a_branch(self) -> bool:
        return self.label is not None and "default" not in self.origin

    def was_added_by_a_live_branch(self) -> bool:
        return self.was_added_by_a_branch() and self._labelled_branch_lives()

    def was_added_by_this_branch(self) -> bool:
        return self.was_added_by_a_branch() and self.has_this_branchs_label()

    def is_overruled_by_a_live_branch(self) -> bool:
        """And the default branch has not itself changed the status since."""
        if not (self._labelled_branch_lives() and (before := self.default_says())):
            return False
        keeps_its_status = self._in_file.status == before.status != self._in_ledger.status
        is_unchanged = self._in_file.content == before.content or keeps_its_status
        return is_unchanged and not self._labelled_change_was_merged()

    def was_carried_to_this_branch(self) -> bool:
        """From a branch that is gone, or as an uncommitted edit on the default branch."""
        if not (self._record and self.says_the_same()):
            return False
        if self.label:
            return not self._labelled_branch_lives()
        return not self._record.missing_from_source and self.has_read_commit(
            self._checkout.refs.head
        )

    # What a side branch has from the default branch.

    def is_inherited(self) -> bool:
        return self.at_base is not None and self.at_base.content == self._in_file.content

    def inherits_what_ends_the_label(self) -> bool:
        """The change has been merged, or its own branch has taken it back."""
        if not (self.label and self.is_inherited()):
            return False
        before = self.default_says()
        is_taken_back = before is not None and before.content == self._in_file.content
        if is_taken_back and self.has_this_branchs_label():
            return True
        at_tip = self._at(self._checkout.default_tip)
        return self.says_the_same() and at_tip is not None and at_tip.status == self._in_file.status

    def takes_its_change_back(self) -> bool:
        """To a version that is older than the default branch's."""
        is_mine = self.has_this_branchs_label() and self.default_says() is not None
        return is_mine and self.is_inherited()

    def inherits_news(self) -> bool:
        """It has merged a commit of the default branch that no checkout has read."""
        base = self._checkout.base
        return (
            self.is_inherited()
            and base != self.origin.get("commit")
            and not self._is_repeat
            and (not self.label or self.has_this_branchs_label())
            and self.has_read_commit(base)
            and self._at(self.origin.get("commit")) != self._in_file
            and self._at(self._checkout.default_tip) != self.default_says()
            and not self._checkout.main_worktree_has_read(base)
        )

    def default_has_deleted_it(self) -> bool:
        file, statement = self._file, self._statement
        if not (statement and self.at_base) or file.is_wanted_whole:
            return False
        return not (file.is_same_at_tip or file.at(self._checkout.default_tip, statement))

    def is_a_namesake(self) -> bool:
        """Of a record with the same id but other words: another line of work gave it that id."""
        if self.at_base is not None and self._checkout.refs.side_branch:
            return self.was_added_by_a_live_branch() and not self.has_this_branchs_label()
        if self.label:
            is_others = self.was_added_by_a_live_branch() and not self.has_this_branchs_label()
            return is_others and self._at(self._checkout.fork_from(self.label)) is None
        if self._checkout.refs.side_branch is None or self._is_repeat:
            return False
        return self._checkout.is_linked_worktree or bool(self._at(self._checkout.default_tip))

    def git_cannot_answer(self) -> bool:
        return self._checkout.base is None and self._checkout.fault is not None

    # Older checkouts, and other clones of one ledger.

    def checkout_is_up_to_date(self) -> bool:
        checkout, commit = self._checkout, self.origin.get("commit")
        ancestry = checkout.ancestry(checkout.refs.head, commit)
        if ancestry is Ancestry.OLDER or (checkout.has_gone_back and not self._is_own_edit()):
            return False
        if not (commit and self._record and self._is_of_another_clone()):
            return True
        # The other clone may have read changes that it has not pushed, or not even committed.
        is_new = self._statement is not None and not self._is_repeat
        reopens = self._in_ledger.status in ENDED and self._in_file.status not in ENDED
        if is_new and ancestry is Ancestry.CONTAINS and not reopens:
            return True
        commits = checkout.commits_of(self._file.path, commit, self.origin.get("commit_time", 0))
        said = (self._file.version(each).get(key_of(self._record)) for each in commits)
        if any(each and each.content == self._in_ledger.content for each in said):
            return True
        # Rebased or squashed beyond recognition: a step forward can still be told from one back.
        return is_new and bool(commits) and self._in_ledger.status not in ENDED

    def was_read_on_another_machine(self) -> bool:
        return self._checkout.is_shared and self._is_of_another_clone()

    def repeats_what_another_machine_replaced(self) -> bool:
        return self.was_read_on_another_machine() and self._is_repeat

    # What the conditions are made of.

    def default_says(self) -> Said | None:
        """As far as the ledger knows. None for a record that a branch has added."""
        if self._record is None:
            return self.at_base
        kept: Sequence[str] = self.origin.get("default", ()) if self.label else self._in_ledger
        return Said(*kept) if kept else None

    def has_read_commit(self, commit: str | None) -> bool:
        """Whether `commit` contains the one at which the ledger read the record."""
        commit = commit or self._checkout.refs.head
        return self._checkout.ancestry(commit, self.origin.get("commit")) is Ancestry.CONTAINS

    @property
    def at_base(self) -> Said | None:
        return self._at(self._checkout.base)

    def _at(self, commit: str | None) -> Said | None:
        return self._file.at(commit, self._statement) if self._statement else None

    @property
    def _is_repeat(self) -> bool:
        """The ledger had this very content before its present one."""
        return self._in_file.content in self.origin.get("was", ())

    def _was_overruled(self) -> bool:
        """The ledger has had this very word, and the default branch has since said otherwise."""
        if not self._is_repeat:
            return False
        default, at_base = self.default_says(), self.at_base
        if self._checkout.refs.side_branch is None or self._is_of_another_clone():
            return True
        if default is None or at_base is None or default.status != at_base.status:
            return default is not None
        # It may have taken the change, by a squash, and then undone it.
        said = map(self._at, self._checkout.commits_on_default(self._file.path))
        return any(each and each.status == self._in_file.status != at_base.status for each in said)

    def _labelled_change_was_merged(self) -> bool:
        merged = self._at(self._checkout.fork_from(self.label or ""))
        if merged is None or merged.content != self._in_ledger.content:
            return False
        # Or the branch began at such a commit, and has come back to it by an edit of its own.
        return not self._was_read_after(self._checkout.fork_from(self.label or ""))

    def _was_read_after(self, commit: str | None) -> bool:
        read = self.origin.get("commit")
        return bool(read) and self._checkout.ancestry(read, commit) is Ancestry.CONTAINS

    def changes_the_status(self) -> bool:
        return self.at_base is None or self.at_base.status != self._in_file.status

    def _is_own_edit(self) -> bool:
        return self._statement is not None and not self.is_inherited()

    def _is_of_another_clone(self) -> bool:
        mine = self._checkout.clone
        return bool(mine) and self.origin.get("by", mine) != mine

    def _labelled_branch_lives(self) -> bool:
        if self.label is None:
            return False
        return self._is_of_another_clone() or self._checkout.refs.exists(self.label)
