"""remember and facts: the personal ledger. Neither opens the project's store."""

from __future__ import annotations

import hashlib
import math
from contextlib import suppress
from typing import TYPE_CHECKING

from ledger.api.recording import Recording
from ledger.errors import InvalidInput, StoreUnavailable
from ledger.gate.memory import Names
from ledger.model.events import Actor
from ledger.model.framing import without_ledger_output
from ledger.model.redaction import encodable, storable
from ledger.store.reader import Where

if TYPE_CHECKING:
    from ledger.api.results import Listing, Written


class Remembering(Recording):
    def remember(self, text: str, *, tags: Names = (), actor: Actor | None = None) -> Written:
        """Keep a fact for every project. One that is already known comes back `unchanged`."""
        from ledger.api.results import Written

        text = without_ledger_output(text).strip()
        if not text:
            raise InvalidInput("There is nothing to remember: the text is empty.")
        own, said, key = self.personal, _essence(storable(text)), None
        with suppress(StoreUnavailable):  # `add` then queues it, and says so.
            own.warnings += own._drain(math.inf)
            reader = own._store.reader
            facts = reader.records(Where(["fact"]))
            active = [each for each in facts if each.status == "active" and not each.erased]
            for fact in active:
                if _essence(fact.text or fact.title) == said:
                    return Written.of(fact, stored="unchanged")
            # Writers that race share a key. A withdrawn fact that is said again gets a new one.
            attempt = f"{len(facts) - len(active)} {said}".encode()
            key = hashlib.blake2b(attempt, key=reader.log.ledger_id.encode()).hexdigest()
        return own.add("fact", text=text, tags=tags, key=key, actor=actor)

    def facts(self, topic: str | None = None) -> Listing:
        """Every personal fact in force, oldest first, or those of them that are about `topic`."""
        from ledger.api.results import Listing

        own = self.personal
        if not own.exists:
            return Listing([], 0)
        behind = own._drain(math.inf)
        stored = own._store.reader.records(Where(["fact"], ["active"]))
        facts = [each for each in stored if not each.erased]
        if topic and topic.strip():
            from ledger.topics import about

            facts = about(encodable(topic), facts)
        return Listing(facts, len(facts), behind)


def _essence(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").split()).rstrip(".!")
