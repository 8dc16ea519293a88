"""The local web page: rendered on the server, over the `Ledger` class."""
