"""Reads English prose in Markdown: sentences, clauses, and what they do with what they name."""
