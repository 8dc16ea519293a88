"""Finds the sources, and tells which of them have changed. It parses nothing."""
