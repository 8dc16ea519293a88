"""The name of the person at this machine, so that a team can tell whose words are whose."""

import os
from pathlib import Path

from ledger.git import run_git


def person(root: Path) -> str:
    named = os.environ.get("LEDGER_USER") or os.environ.get("GIT_AUTHOR_NAME") or _git_user(root)
    return named or os.environ.get("USER") or os.environ.get("USERNAME") or Path.home().name


def _git_user(root: Path) -> str:
    return (run_git(root, "config", "user.name") or b"").decode(errors="replace").strip()
