"""The `Ledger` class. Every entry point goes through it, so all follow the same rules."""

from ledger.api.auditing import Auditing
from ledger.api.changing import Changing
from ledger.api.findings import Findings
from ledger.api.mirroring import Mirroring
from ledger.api.preserving import Preserving
from ledger.api.reading import Reading
from ledger.api.remembering import Remembering
from ledger.api.upkeep import Upkeep


class Ledger(Changing, Remembering, Reading, Mirroring, Findings, Auditing, Preserving, Upkeep):
    """A project's memory. Start with `Ledger.open`; each command has a method of its name."""
