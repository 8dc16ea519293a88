"""The handlers that findings are delivered to. Each module here is one plugin."""

__plugin_package__ = True
