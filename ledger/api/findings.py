"""Wires up the findings queue."""

import os
from functools import partial

from ledger.api.parts import Parts
from ledger.api.refresh import catch_up
from ledger.model.consumers import Consumer
from ledger.model.events import Actor
from ledger.plugins import CONSUMERS
from ledger.queue.findings import FindingQueue
from ledger.queue.leases import Leases
from ledger.queue.settings import QueueSettings


def open_queue(parts: Parts) -> FindingQueue:
    settings = parts.config.section("findings", QueueSettings)
    return FindingQueue(
        parts.store,
        parts.inbox,
        Leases(parts.store, settings, lambda: parts.actor),
        settings,
        partial(catch_up, parts),
        partial(_consumers, parts),
        parts.warnings,
        _Project(parts),
    )


class _Project:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self.root = parts.location.root

    @property
    def actor(self) -> Actor:
        return self._parts.actor

    def side_branch(self) -> str | None:
        return self._parts.mirror.refs.side_branch

    def was_called(self, name: str) -> bool:
        return self._parts.mirror.was_called(name)

    def unreadable_sources(self) -> list[str]:
        """Not those that were imported by name and have since been deleted."""
        troubled = (each.path for each in self._parts.mirror.sources().sources if each.problem)
        return [path for path in troubled if os.path.lexists(self.root / path)]


def _consumers(parts: Parts) -> list[Consumer]:
    parts.warnings += parts.plugins.problems(CONSUMERS)
    offered = parts.plugins.collect(CONSUMERS, "register_consumers", parts.warnings)
    return [consumer for each in offered for consumer in each]
