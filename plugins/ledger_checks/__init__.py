"""The checks that run at decision points. Each module here is one plugin."""

__plugin_package__ = True
