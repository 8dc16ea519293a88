"""Every failure that the ledger reports on purpose."""


class LedgerError(Exception):
    """A failure with its cause and, where there is one, a next step that is safe to follow."""

    def __init__(self, cause: str, hint: str = "") -> None:
        super().__init__(f"{cause} {hint}".strip())
        self.cause = cause
        self.hint = hint


class InvalidInput(LedgerError, ValueError):
    """An argument, setting or value breaks a rule. Nothing was changed."""


class UnknownRecord(LedgerError, LookupError):
    """No record has that id."""


class AmbiguousId(LedgerError, LookupError):
    """Several records have that id."""


class MirroredRecord(LedgerError):
    """The change belongs in the file that the record mirrors."""


class VersionConflict(LedgerError):
    """The record changed after the caller read it."""


class UnreadableSource(LedgerError):
    """A whole file cannot be read as its format. Its records stay as they were."""


class StoreError(LedgerError):
    """The store cannot be used."""


class NotInitialised(StoreError):
    """There is no ledger here."""


class StoreUnavailable(StoreError):
    """The store is sound but out of reach for now: locked, read-only, full or down."""


class StoreDamaged(StoreError):
    """The store is unreadable, or has lost events. It is left exactly as found."""


class FormatTooNew(StoreError):
    """A later release wrote this store."""
