"""Lessons, glossaries and the notes that agents keep."""
