"""Whose word counts, when checkouts on different commits say different things of one record.

Each kind of checkout has a table for a record that is new in the file, one for a record that
differs from the ledger's, and one for a record that the file no longer has. The first row that
applies decides. Each condition is defined in `cases.py`, and `authority.py` carries out the result.

These rules settle what all checkouts share. In its own checkout, a side branch always sees the
statuses that it has itself changed, whatever is settled here (`store/checkout_view.py`).
"""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ledger.mirror.diff.cases import Case


class Do(Enum):
    TAKE = auto()
    """The file's word counts, as the default branch's."""
    TAKE_FROM_BASE = auto()
    """The same, for what a side branch has inherited from the default branch."""
    LABEL = auto()
    """The file's word counts, labelled as unmerged on this branch."""
    LABEL_STATUS = auto()
    """The same, for the status alone."""
    TAKE_STATUS = auto()
    """Only the status counts, and any label stays."""
    GIVE_BACK = auto()
    """It returns to the status that the default branch gave it, and loses its label."""
    KEEP_LABEL = auto()
    """It is marked as missing, and keeps its label."""
    LEAVE = auto()
    WAIT = auto()
    """Leave it, and look again once git is on another commit."""
    HOLD_BACK = auto()
    """Wait, and tell the user that this checkout is behind the ledger."""


Table = Sequence[tuple[Callable[[Case], bool], Do]]


class BranchRules(NamedTuple):
    new: Table
    changed: Table
    vanished: Table


def otherwise(case: Case) -> bool:
    return True


_ALWAYS_TAKE = [(otherwise, Do.TAKE)]

# `sync --force`, and a source that is no file.
SOURCE_WINS = BranchRules(new=_ALWAYS_TAKE, changed=_ALWAYS_TAKE, vanished=_ALWAYS_TAKE)

# Also a file that git ignores, or that lies outside the repository.
OUTSIDE_GIT = BranchRules(
    new=_ALWAYS_TAKE,
    changed=[
        (Case.repeats_what_another_machine_replaced, Do.HOLD_BACK),
        (otherwise, Do.TAKE),
    ],
    vanished=[
        (Case.was_read_on_another_machine, Do.LEAVE),
        (otherwise, Do.TAKE),
    ],
)

# The file wins, unless this checkout is older than what the ledger has read.
DEFAULT_BRANCH = BranchRules(
    new=_ALWAYS_TAKE,
    changed=[
        (Case.agrees_with_the_labelled_branch, Do.TAKE),
        (Case.is_overruled_by_a_live_branch, Do.LEAVE),
        (Case.checkout_is_up_to_date, Do.TAKE),
        (Case.closes_it, Do.TAKE_STATUS),
        (otherwise, Do.HOLD_BACK),
    ],
    vanished=[
        (Case.was_added_by_a_live_branch, Do.LEAVE),
        (Case.was_added_by_a_branch, Do.KEEP_LABEL),
        (Case.checkout_is_up_to_date, Do.TAKE),
        (otherwise, Do.WAIT),
    ],
)

# What the branch has itself changed counts, and is labelled. It reopens nothing for others.
SIDE_BRANCH = BranchRules(
    new=[
        (Case.default_has_deleted_it, Do.WAIT),
        (Case.is_inherited, Do.TAKE),
        (otherwise, Do.LABEL),
    ],
    changed=[
        (Case.git_cannot_answer, Do.WAIT),
        (Case.reopens_what_others_closed, Do.WAIT),
        (Case.inherits_what_ends_the_label, Do.TAKE_FROM_BASE),
        (Case.inherits_news, Do.TAKE_FROM_BASE),
        (Case.takes_its_change_back, Do.GIVE_BACK),
        (Case.is_inherited, Do.WAIT),
        (Case.has_this_branchs_label, Do.LABEL),
        (Case.was_carried_to_this_branch, Do.LABEL),
        (Case.says_the_same, Do.WAIT),
        (Case.builds_on_the_ledger, Do.LABEL),
        (Case.closes_it, Do.LABEL_STATUS),
        (otherwise, Do.WAIT),
    ],
    vanished=[
        (Case.was_added_by_this_branch, Do.KEEP_LABEL),
        (otherwise, Do.WAIT),
    ],
)
