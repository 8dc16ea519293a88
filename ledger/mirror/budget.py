"""How long a sync may take."""

import math
import time
from dataclasses import dataclass

from ledger.errors import LedgerError

_GIT_SECONDS = 60.0


class OutOfTime(LedgerError):
    """The rest waits for the next sync."""


@dataclass(slots=True, frozen=True)
class Budget:
    deadline: float = math.inf

    @property
    def remaining(self) -> float:
        return self.deadline - time.monotonic()

    @property
    def for_git(self) -> float:
        return min(self.remaining, _GIT_SECONDS)

    def check(self, needed: float = 0.0) -> None:
        if self.remaining < needed:
            raise OutOfTime("There was no time to read it.", "`ledger sync` does.")
