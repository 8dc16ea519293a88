"""Runs git to read a repository: in bounded time, offline, and running nothing that it configures.

Keep to commands that read objects and refs (`log`, `cat-file`, `ls-tree`, `ls-files`, `rev-parse`,
`merge-base`). Those that compare the working tree (`status`, `diff`) run the repository's filters.
"""

import os
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ledger.errors import LedgerError

if TYPE_CHECKING:
    from subprocess import CompletedProcess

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


class GitFault(NamedTuple):
    cause: str
    command: str
    """What mends it, or else shows more."""


def run_git(root: Path, *arguments: str, timeout: float = 10.0, stdin: bytes = b"") -> bytes | None:
    """What git printed, or None if it failed or is not installed."""
    done = _run(root, arguments, timeout, stdin)
    return done.stdout if done and done.returncode == 0 else None


def git_fault(root: Path) -> GitFault | None:
    """Why git answers nothing about this repository, if it does not."""
    import shlex

    done = _run(root, ("rev-parse", "--git-dir"), 10.0, b"")
    if done is None:
        return GitFault("git is not installed, or is not on the PATH.", "git --version")
    if done.returncode == 0:
        return None
    said = os.fsdecode(done.stderr)
    if "safe.directory" in said:
        trust = ["git", "config", "--global", "--add", "safe.directory", root.as_posix()]
        return GitFault("git refuses a repository that another user owns.", shlex.join(trust))
    return GitFault(f"git says: {said.strip().partition(chr(10))[0]}", "git status")


def _run(
    root: Path, arguments: tuple[str, ...], timeout: float, stdin: bytes
) -> "CompletedProcess[bytes] | None":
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
        return subprocess.run(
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
