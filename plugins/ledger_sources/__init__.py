"""The file formats that the ledger mirrors. Each module here is one plugin."""

__plugin_package__ = True
