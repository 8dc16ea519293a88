"""Fills the ledger from what is said in a session. Transcripts themselves are never stored."""
