"""How long work reports on itself, without knowing who is watching."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Takes what is being done, how much of it is done, and how much there is, if known."""


def unwatched(task: str, done: int, total: int | None) -> None:
    """The default: nobody is watching."""
