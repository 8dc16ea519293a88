"""What a finding handler is given, and how it says that it failed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from ledger.errors import LedgerError
from ledger.model.records import Record


@dataclass(slots=True, frozen=True)
class Delivery:
    """One finding, leased to one member of a group."""

    finding: Record
    token: str
    """A number that is higher for every later claim, so that a receiver can fence with it."""
    attempt: int
    group: str
    expires_at: str


Handler = Callable[[Delivery], object]
"""Returning acknowledges the delivery. Raising anything fails it."""


class Consumer(Protocol):
    """A kind of handler, chosen with `findings consume --handler NAME=TARGET`."""

    @property
    def name(self) -> str: ...

    def handler(self, target: str, timeout: float) -> Handler:
        """Raises `InvalidInput` for a bad target. The handler should give up after `timeout` s."""


class DeliveryFailed(LedgerError):
    """`code`, such as `http-503`, is kept for ever. `cause` is only shown, so it may hold text."""

    def __init__(self, code: str, cause: str) -> None:
        super().__init__(cause)
        self.code = code


class StaleToken(LedgerError):
    """The lease has ended, so its holder no longer speaks for the delivery."""
