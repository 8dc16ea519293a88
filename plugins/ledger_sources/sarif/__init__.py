"""Reads SARIF, and what each scanner does with it."""
