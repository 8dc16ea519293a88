"""What people write in sentences: journal entries, and the records that their text reports."""

from ledger_sources.prose.notes import Note, drafts_in, is_noise, may_report

__all__ = ["Note", "drafts_in", "is_noise", "may_report"]
