"""The name of the person at this machine, so that a team can tell whose words are whose."""

import os
from pathlib import Path


def person(root: Path) -> str:
    named = os.environ.get("LEDGER_USER") or os.environ.get("GIT_AUTHOR_NAME") or _git_user(root)
    return named or os.environ.get("USER") or os.environ.get("USERNAME") or Path.home().name


def _git_user(root: Path) -> str:
    import subprocess

    try:
        done = subprocess.run(
            ["git", "config", "user.name"], cwd=root, capture_output=True, timeout=5, check=False
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""  # Git is optional, and the login name serves.
    return done.stdout.decode(errors="replace").strip()
