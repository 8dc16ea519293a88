"""Work kept in Markdown: one reader of items, and a profile for each layout.

A profile says which files are its own and what their ids and statuses mean. `kiro` is the shortest.
"""
