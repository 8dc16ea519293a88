"""How a text leans on a task."""

from typing import Literal, NamedTuple


class Role(NamedTuple):
    deed: Literal["waits", "works"]
    is_certain: bool
    """Real passages of this shape are seldom anything else, so it is safe to hold on."""
    rule: str
