"""A module for each page. What changes something is in `ledger.web.actions`."""
