"""Markdown that no other reader takes, kept so that it can be searched."""
