"""The findings queue."""

from ledger.api.base import LedgerBase


class Findings(LedgerBase):
    pass
