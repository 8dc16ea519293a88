"""Reads git: `run` starts it, `refs` knows the branches, and `history` asks about commits."""

from ledger.git.run import GitTimeout, run_git

__all__ = ["GitTimeout", "run_git"]
