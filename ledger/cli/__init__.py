"""The `ledger` command: a thin layer over the `Ledger` class."""
