"""Runs git to read a repository: in bounded time, offline, and running nothing that it configures.

Keep to commands that read objects and refs (`log`, `cat-file`, `ls-tree`, `ls-files`, `rev-parse`,
`merge-base`). Those that compare the working tree (`status`, `diff`) run the repository's filters.
"""

import os
from pathlib import Path

from ledger.errors import LedgerError

_SETTINGS = (
    "core.fsmonitor=false",
    f"core.hooksPath={os.devnull}",
    "core.quotePath=false",
    "log.showSignature=false",
    "log.follow=false",
    "log.showRoot=true",
    "i18n.logOutputEncoding=UTF-8",
    "color.ui=false",
    "protocol.allow=never",
)
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_LITERAL_PATHSPECS": "1",
    "LC_ALL": "C",
}
# Inside a git hook the other GIT_ variables point at whichever repository ran the hook.
_INHERITED = ("GIT_CONFIG_", "GIT_EXEC_PATH")
_SHOWS_DIFFS = ("log", "show", "diff-tree")


class GitTimeout(LedgerError):
    """git did not answer in time."""


def run_git(root: Path, *arguments: str, timeout: float = 10.0, stdin: bytes = b"") -> bytes | None:
    """What git printed, or None if it failed or is not installed."""
    import shutil
    import subprocess

    # By its full path: Windows would otherwise prefer a git.exe that came with the clone.
    program = shutil.which("git.exe" if os.name == "nt" else "git")
    if program is None or not Path(program).is_absolute():
        return None
    command, *rest = arguments
    if command in _SHOWS_DIFFS:
        rest = ["--no-ext-diff", "--no-textconv", *rest]
    settings = [part for setting in _SETTINGS for part in ("-c", setting)]
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(_INHERITED)
    }
    try:
        done = subprocess.run(
            [program, "--no-pager", *settings, command, *rest],
            cwd=root,
            env=environment | _ENVIRONMENT,
            input=stdin,
            capture_output=True,
            timeout=max(timeout, 0.01),
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise GitTimeout(f"git {command} took over {max(timeout, 0.01):.2g} s.") from None
    except OSError:
        return None
    return done.stdout if done.returncode == 0 else None
