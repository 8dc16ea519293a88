"""Makes text safe to store: secrets are replaced, and so is what a database would refuse."""

import math
import re
from functools import cache, lru_cache
from typing import Any

from ledger.errors import InvalidInput

MAX_NESTING = 32

# (label, lower-case words of which one must occur, pattern). The words keep ordinary text away
# from the patterns. Where a pattern has a group, only the group is secret.
_SECRETS: tuple[tuple[str, tuple[str, ...], str], ...] = (
    (
        "private-key",
        ("private key",),
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:[\s\S]{0,10000}?-----END [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
        r"|(?:\s+[A-Za-z0-9+/=]{16,})+)",
    ),
    ("aws-key", ("akia", "asia"), r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    (
        "github-token",
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
        r"\b(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,})",
    ),
    ("gitlab-token", ("glpat-",), r"\bglpat-[\w-]{20,}"),
    (
        "api-key",
        ("sk-",),
        r"(?<![\w-])sk-(?:(?:ant|proj)-[\w-]{20,}|[\w-]{0,12}[A-Za-z0-9]{20}[\w-]*)",
    ),
    ("stripe-key", ("k_live_", "k_test_", "whsec_"), r"\b(?:[sr]k_(?:live|test)|whsec)_\w{16,}"),
    ("slack-token", ("xox", "xapp-"), r"\b(?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,}"),
    ("slack-webhook", ("hooks.slack",), r"hooks\.slack\.com/services/([\w/]{20,})"),
    ("google-key", ("aiza",), r"\bAIza[\w-]{30,}"),
    (
        "registry-token",
        ("npm_", "pypi-", "hf_"),
        r"\b(?:(?:npm|hf)_[A-Za-z0-9]{30,}|pypi-[\w-]{50,})",
    ),
    ("jwt", ("eyj",), r"(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}"),
    ("password", ("://",), r"://[^\s:/@]{0,100}:(?![\[$<{*])([^\s/@]{3,200})@"),
    (
        "credential",
        ("bearer ", "basic "),
        r"(?i:\bbearer|authorization: *basic) +((?=[\w.~+/-]*[0-9=])[\w.~+/-]{16,}=*)",
    ),
    (
        "secret",
        ("secret", "passw", "token", "key"),
        r"(?i:secret|passw(?:or)?d|token|(?:api|access|private|secret|account)[_ -]?key)"
        r"[\"']? ?[:=] ?[\"']?"
        r"((?=[\w+/=!@#%^&*~-]{0,200}[0-9])(?=[\w+/=!@#%^&*~-]{0,200}[A-Za-z])"
        r"[\w+/=!@#%^&*~-]{8,}+)(?![(\[]|\.\w)",
    ),
)
_SHORTEST_SECRET = 8


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


def redact(text: str) -> str:
    if len(text) < _SHORTEST_SECRET:
        return text
    lowered = text.lower()
    for label, words, pattern in _SECRETS:
        for word in words:
            if word in lowered:
                text = _replaced(text, _compiled(pattern), f"[redacted {label}]")
                break
    return text


def _replaced(text: str, pattern: re.Pattern[str], mark: str) -> str:
    def without_secret(match: re.Match[str]) -> str:
        start, end = match.span(pattern.groups)
        return text[match.start() : start] + mark + text[end : match.end()]

    return pattern.sub(without_secret, text)


def encodable(text: str) -> str:
    """With U+FFFD for NUL and for half an emoji, which PostgreSQL and orjson refuse."""
    if not text.isascii():
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\0", "\ufffd")


def storable(value: Any, depth: int = 0) -> Any:
    """`value` as it will read back from the store."""
    if isinstance(value, str):
        return redact(encodable(value))
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int):
        return value if -(2**63) <= value < 2**63 else str(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if depth > MAX_NESTING:
        raise InvalidInput(f"A value is nested more than {MAX_NESTING} levels deep.")
    if isinstance(value, dict):
        return {_name(str(key)): _entry(str(key), item, depth) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [storable(item, depth + 1) for item in value]
    raise InvalidInput(f"A value of type {type(value).__name__} cannot be stored.")


@lru_cache(maxsize=1024)
def _name(key: str) -> str:
    return redact(encodable(key))


def _entry(key: str, value: Any, depth: int) -> Any:
    """A secret is often known only by the name that it is stored under."""
    stored = storable(value, depth + 1)
    if isinstance(stored, str) and key.lower().endswith(("secret", "password", "token", "key")):
        return redact(f"{key}={stored}").removeprefix(f"{key}=")
    return stored
