"""Carries what people and agents recorded between machines, as files in a shared folder.

`folder` finds it, `publisher` writes this machine's changes there, and `receiver` appends the
others'. `merge` is the rule that makes every machine agree.
"""
