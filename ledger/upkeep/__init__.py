"""Copies, erases, salvages and examines a ledger. Hooks import none of it until they write."""
