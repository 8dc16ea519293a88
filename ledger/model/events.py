"""The event: a permanent part, an erasable body, and the hash chain over both."""

from dataclasses import dataclass, field
from typing import Any, Literal

EVENT_SCHEMA = 1
GENESIS_HASH = "0" * 64

Role = Literal["owner", "agent", "file"]


@dataclass(slots=True, frozen=True)
class Actor:
    """Who said it."""

    role: Role = "owner"
    name: str | None = None
    session: str | None = None
    branch: str | None = None

    def __str__(self) -> str:
        return f"{self.role} {self.name}" if self.name else self.role


@dataclass(slots=True)
class Event:
    """One entry of the log.

    `record` is the uid of the record, or of the other stream (a source, a delivery), that it is
    about. `data` holds statuses, links and opaque ids, and is permanent. `body` holds all text,
    and is None once erased.
    """

    position: int
    id: str
    type: str
    record: str
    version: int
    occurred_at: str
    recorded_at: str
    actor: Actor
    data: dict[str, Any] = field(default_factory=dict)
    body: dict[str, Any] | None = None
    schema: int = EVENT_SCHEMA
    hash: str = ""

    @property
    def noun(self) -> str:
        return self.type.partition(".")[0]

    @property
    def verb(self) -> str:
        return self.type.partition(".")[2]


def body_digest(salt: str, stored_body: str) -> str:
    """Salted, so that the digest of an erased body cannot confirm a guess at its text."""
    return _sha256(salt + stored_body)


def chain_hash(previous: str, stored_header: str, digest: str) -> str:
    """Takes the stored text: serialising again need not give the same bytes."""
    return _sha256(previous + stored_header + digest)


def _sha256(text: str) -> str:
    import hashlib  # It loads OpenSSL, which a hook that only reads can do without.

    return hashlib.sha256(text.encode()).hexdigest()
