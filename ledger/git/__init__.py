"""Reads git: `run` starts it, `refs` knows the branches, and `history` asks about commits."""

from ledger.git.run import GitTimeout, git_fault, run_git

__all__ = ["GitTimeout", "git_fault", "run_git"]
