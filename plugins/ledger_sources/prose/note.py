"""Where a text that reports something stands."""

from dataclasses import dataclass

from ledger.model.times import Time


@dataclass(slots=True, frozen=True)
class Note:
    """`parent` is an id, `parent_key` the key of a draft in the same file."""

    parent: str | None = None
    parent_key: str | None = None
    created_at: Time | None = None
    line: int | None = None
    """The line of its file on which the text starts, if the file keeps its lines."""
    thread: str | None = None
    """Set for a hand-off."""
