"""An event-sourced memory for coding agents."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ledger.errors import InvalidInput, LedgerError, UnreadableSource
from ledger.hookspecs import hookimpl

if TYPE_CHECKING:
    from ledger.api import Ledger
    from ledger.api.results import Written
    from ledger.gate.memory import Memory
    from ledger.intent import guard_intent
    from ledger.model.consumers import Consumer, Delivery, DeliveryFailed
    from ledger.model.coverage import Coverage, Gap, Inventory
    from ledger.model.drafts import Draft
    from ledger.model.events import Actor, Event
    from ledger.model.hosts import Call, Host, Launch
    from ledger.model.records import Hit, Link, Record
    from ledger.model.sources import Scan, SourceFile, SourceFormat, SourceWarning
    from ledger.model.verdicts import Citation, Degraded, Mention, Moment, Notice, Section, Verdict

__version__ = "0.1.0"
__all__ = [
    "Actor",
    "Call",
    "Citation",
    "Consumer",
    "Coverage",
    "Degraded",
    "Delivery",
    "DeliveryFailed",
    "Draft",
    "Event",
    "Gap",
    "Hit",
    "Host",
    "InvalidInput",
    "Inventory",
    "Launch",
    "Ledger",
    "LedgerError",
    "Link",
    "Memory",
    "Mention",
    "Moment",
    "Notice",
    "Record",
    "Scan",
    "Section",
    "SourceFile",
    "SourceFormat",
    "SourceWarning",
    "UnreadableSource",
    "Verdict",
    "Written",
    "guard_intent",
    "hookimpl",
]

# Loaded on first use, so that a hook in a project with no ledger ends before paying for them.
_LAZY = {
    "Draft": "ledger.model.drafts",
    **dict.fromkeys(("Actor", "Event"), "ledger.model.events"),
    **dict.fromkeys(("Hit", "Link", "Record"), "ledger.model.records"),
    **dict.fromkeys(
        ("Citation", "Degraded", "Mention", "Moment", "Notice", "Section", "Verdict"),
        "ledger.model.verdicts",
    ),
    **dict.fromkeys(("Coverage", "Gap", "Inventory"), "ledger.model.coverage"),
    "Ledger": "ledger.api",
    "Written": "ledger.api.results",
    "guard_intent": "ledger.intent",
    "Memory": "ledger.gate.memory",
    **dict.fromkeys(("Call", "Host", "Launch"), "ledger.model.hosts"),
    **dict.fromkeys(("Consumer", "Delivery", "DeliveryFailed"), "ledger.model.consumers"),
    **dict.fromkeys(
        ("Scan", "SourceFile", "SourceFormat", "SourceWarning"), "ledger.model.sources"
    ),
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'ledger' has no attribute {name!r}")
    found = globals()[name] = getattr(import_module(_LAZY[name]), name)
    return found


def __dir__() -> list[str]:
    return sorted({*globals(), *_LAZY})
