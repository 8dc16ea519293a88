"""What people write in sentences: journal entries, and the records that their text reports."""

from ledger_sources.prose.note import Note
from ledger_sources.prose.reports import drafts_in, is_noise

__all__ = ["Note", "drafts_in", "is_noise"]
