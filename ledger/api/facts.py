"""remember and facts: the personal ledger. Neither opens the project's store."""

from __future__ import annotations

import hashlib
from contextlib import suppress

from ledger.api.new_records import add
from ledger.api.parts import Parts
from ledger.api.refresh import drain_inbox
from ledger.api.results import Listing, Written
from ledger.errors import InvalidInput, StoreUnavailable
from ledger.gate.memory import Names
from ledger.model.events import Actor
from ledger.model.framing import without_ledger_output
from ledger.model.redaction import encodable, storable
from ledger.store.reader import Where


def remember(parts: Parts, text: str, *, tags: Names = (), actor: Actor | None = None) -> Written:

    text = without_ledger_output(text).strip()
    if not text:
        raise InvalidInput("There is nothing to remember: the text is empty.")
    own, said, key = parts.personal, _essence(storable(text)), None
    with suppress(StoreUnavailable):  # `add` then queues it, and says so.
        own.warnings += drain_inbox(own)
        reader = own.store.reader
        facts = reader.records(Where(["fact"]))
        active = [each for each in facts if each.status == "active" and not each.erased]
        for fact in active:
            if _essence(fact.text or fact.title) == said:
                return Written.of(fact, stored="unchanged")
        # Writers that race share a key. A withdrawn fact that is said again gets a new one.
        attempt = f"{len(facts) - len(active)} {said}".encode()
        key = hashlib.blake2b(attempt, key=reader.log.ledger_id.encode()).hexdigest()
    return add(own, "fact", text=text, tags=tags, key=key, actor=actor)


def facts(parts: Parts, topic: str | None = None) -> Listing:

    own = parts.personal
    if not own.store.exists():
        return Listing([], 0)
    behind = drain_inbox(own)
    stored = own.store.reader.records(Where(["fact"], ["active"]))
    facts = [each for each in stored if not each.erased]
    if topic and topic.strip():
        from ledger.topics import about

        facts = about(encodable(topic), facts)
    return Listing(facts, len(facts), behind)


def _essence(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").split()).rstrip(".!")
