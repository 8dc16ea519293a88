"""The paths, symbols and commits that a text cites, and what has become of them."""
