"""Which repository to follow, and with which token."""

import os
import re
from pathlib import Path
from urllib.parse import urlsplit

from ledger.errors import InvalidInput
from ledger.git import run_git
from ledger_sources.trackers.programs import ProgramFailed, run_program

_SITE = "github.com"
_API = "https://api.github.com"
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_REPOSITORY = re.compile(
    r"(?:(?:\w+://)?(?:[^@/]+@)?(?P<host>[\w.-]+)(?::\d+)?[:/])??"
    r"(?P<name>[\w-]+/(?!\.\.?$)[\w.-]+?)(?:\.git)?/?",
    re.ASCII,
)
_QUIET_GH = {"GH_PROMPT_DISABLED": "1", "GH_NO_UPDATE_NOTIFIER": "1", "GH_TELEMETRY": "false"}


def api_url(root: Path, given: str | None) -> str:
    """It is fixed at `connect`, so that no later variable or remote can redirect the token."""
    named = given or remote_on_github(root)
    if not named:
        raise InvalidInput(
            "This clone has no remote on GitHub.", "Name one: `ledger connect github OWNER/NAME`."
        )
    if not (match := _REPOSITORY.fullmatch(named.strip())):
        raise InvalidInput(f"{named!r} is no repository.", "Write OWNER/NAME, or its address.")
    host = match["host"] or os.environ.get("GH_HOST") or _SITE
    base = _named_api() or (_API if host == _SITE else f"https://{host}/api/v3")
    if not base.startswith("https://") and urlsplit(base).hostname not in _LOOPBACK:
        raise InvalidInput("GITHUB_API_URL must begin with https://, since a token is sent to it.")
    return f"{base}/repos/{match['name']}"


def remote_on_github(root: Path) -> str | None:
    """As for `gh`, a fork's issues are those of its upstream."""
    printed = run_git(root, "config", "--get-regexp", r"^remote\..*\.url$") or b""
    remotes = dict(line.partition(" ")[::2] for line in os.fsdecode(printed).splitlines())
    for key in ("remote.upstream.url", "remote.origin.url", *remotes):
        match = _REPOSITORY.fullmatch(remotes.get(key, ""))
        if match and match["host"] and match["host"] in (_SITE, os.environ.get("GH_HOST")):
            return f"{match['host']}/{match['name']}"
    return None


def token_for(url: str, seconds: float) -> str | None:
    """Each token goes only to its own host. A public repository can be read with none."""
    is_public = url.startswith(f"{_API}/")
    host = _SITE if is_public else str(urlsplit(url).hostname)
    names = ("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")
    if is_public or (_named_api() and url.startswith(f"{_named_api()}/")):
        names = ("GH_TOKEN", "GITHUB_TOKEN")
    if token := next(filter(None, map(os.environ.get, names)), None):
        return token.strip()
    try:
        printed = run_program(["gh", "auth", "token", "--hostname", host], seconds, _QUIET_GH)
    except ProgramFailed:
        return None
    return printed.decode("ascii", "replace").strip() or None


def _named_api() -> str:
    return os.environ.get("GITHUB_API_URL", "").strip().rstrip("/")
