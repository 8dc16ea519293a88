"""export, restore, backup and erase."""

from ledger.api.base import LedgerBase


class Preserving(LedgerBase):
    pass
