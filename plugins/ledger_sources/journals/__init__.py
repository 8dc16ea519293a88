"""Journals, devlogs, post-mortems and hand-offs."""
