"""A record's `origin`: the bookkeeping of whatever made it. It is permanent, so never text."""

from typing import Any, TypedDict


class Origin(TypedDict, total=False):
    """A plain dict when the program runs. A key that does not apply is left out."""

    # Left by the gate and the store.
    gate: bool
    """A plan that was checked, and that nobody asked to keep."""
    numbered_by_file: bool
    """Its file gave it an id with one of the ledger's own prefixes."""

    # Left by sharing.
    shared: str
    """The machine that recorded it, if it came through the shared folder."""

    # Left by the mirror. Every fingerprint is keyed with the ledger's id.
    key: str
    """What tells it apart in its source, if that is not its uid."""
    content: str
    """The fingerprint of what its source now says."""
    was: list[str]
    """The few fingerprints before `content`."""
    like: list[str]
    """Fingerprints of its heading and its text, by which it is found after an edit."""
    commit: str
    """Where the default branch was when it was read."""
    commit_time: int
    """That commit's time, in seconds."""
    by: str
    """The clone that read it."""
    default: list[str]
    """The default branch's own content and status, while a side branch overrules it."""
    lists: list[str]
    """Uids of the follow-ups that this hand-off lists."""
    dropped: list[Any]
    """A follow-up's status before hand-offs stopped listing it, and its version after."""
    ticked: bool
    """Its file ticked it off."""
    disagreement: str
    """Never stored: the other status that it has in this checkout's file, or on another branch."""
    forgotten: bool
    """It is muted only because its source was forgotten."""
    stale: int
    """Its version when it was made a candidate for being old."""
    unfinished: bool
    """It ended its file, and may have been half-written."""
    written: dict[str, int]
    """How many journal entries of each time report this finding."""
    entries: list[str]
    """Their uids."""

    # Left by a scanner's report.
    fingerprint: str
    """By which the next scan finds it."""
    scans: list[str]
    """The streams of the reports that now have it."""
    place: list[int]
    """Its line and column."""
    suppressed: bool
    """The scanner dismissed it."""
    only_on: list[str]
    """The side branches that have it, while the default branch does not."""
    elsewhere: bool
    """A scan that could not see its file lacked it."""
