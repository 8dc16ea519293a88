"""What is known of a source that is no file."""

from typing import NamedTuple


class ServiceState(NamedTuple):
    name: str
    refreshed_at: str
    """Its records' statuses are as of then."""
    cursor: str | None
    """What the last refresh on this machine gave. Without one, give all its drafts again."""
