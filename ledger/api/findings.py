"""The findings queue."""

import math
from functools import cached_property
from typing import TYPE_CHECKING

from ledger.api.base import LedgerBase
from ledger.plugins import CONSUMERS

if TYPE_CHECKING:
    from ledger.model.consumers import Consumer
    from ledger.queue.findings import FindingQueue


class Findings(LedgerBase):
    @cached_property
    def findings(self) -> "FindingQueue":
        """Delivers open findings. They are reported with `add` and closed with `set`."""
        from ledger.queue.findings import FindingQueue
        from ledger.queue.leases import Leases
        from ledger.queue.settings import QueueSettings

        settings = self.config.section("findings", QueueSettings)
        return FindingQueue(
            self._store,
            self._inbox,
            Leases(self._store, settings, lambda: self.actor),
            settings,
            lambda: self._catch_up(math.inf),
            self._consumers,
            self.warnings,
        )

    def _consumers(self) -> "list[Consumer]":
        self.warnings += self._plugins.problems(CONSUMERS)
        offered = self._plugins.collect(CONSUMERS, "register_consumers", self.warnings)
        return [consumer for each in offered for consumer in each]
