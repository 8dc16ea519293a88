"""Each module has a `register(app)` that adds its commands."""
