"""why: what agents were shown."""

from ledger.api.base import LedgerBase


class Auditing(LedgerBase):
    pass
