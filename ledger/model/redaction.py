"""Makes text safe to store: secrets are replaced, and so is what a database would refuse."""

import math
import re
from collections import Counter
from functools import cache, lru_cache
from typing import Any

from ledger.errors import InvalidInput

MAX_NESTING = 32

# The start of a word, also straight after an escape such as the `\n` of a pasted JSON log.
_START = r"(?:(?<![\w-])|(?<=\\[nrt]))"
_PEM = r"-----{} [A-Z ]{{0,20}}PRIVATE KEY(?: BLOCK)?-----"

# (label, lower-case words of which one must occur, pattern). The words keep ordinary text away
# from the patterns. Where a pattern has a group, only the group is secret. No pattern looks
# further ahead than a fixed distance without consuming it, so the time is linear in the text.
_SECRETS: tuple[tuple[str, tuple[str, ...], str], ...] = (
    (
        "private-key",
        ("private key",),
        _PEM.format("BEGIN")
        + rf"(?:(?:(?!-----)[\s\S]){{0,10000}}+{_PEM.format('END')}"
        + r"|(?:(?:\s|\\[nr])++[A-Za-z0-9+/=]{16,})+)",
    ),
    ("aws-key", ("akia", "asia"), r"(?<![A-Z0-9])(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    (
        "github-token",
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
        r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}",
    ),
    ("gitlab-token", ("glpat-",), r"glpat-[\w-]{20,}"),
    (
        "api-key",
        ("sk-",),
        _START
        + r"sk-(?:(?:ant|proj|svcacct|admin)-(?=[\w-]{0,60}[0-9A-Z])[\w-]{20,}"
        # Not a long word, as a branch's name has.
        + r"|[\w-]{0,12}(?=[a-z]{0,30}[0-9A-Z])(?![A-Z]?[a-z]{19})[A-Za-z0-9]{20}[\w-]*)",
    ),
    (
        "api-key",
        ("gsk_", "xai-", "pplx-", "shpat_", "dop_v1_", "lin_api_", "sbp_"),
        _START + r"(?:gsk_|xai-|pplx-|shpat_|dop_v1_|lin_api_|sbp_)[A-Za-z0-9]{30,}",
    ),
    ("api-key", ("sg.",), _START + r"SG\.[\w-]{16,40}\.[\w-]{30,}"),
    ("vault-token", ("hvs.",), _START + r"hvs\.[\w-]{24,}"),
    (
        "stripe-key",
        ("k_live_", "k_test_", "whsec_"),
        _START + r"(?:[sr]k_(?:live|test)|whsec)_\w{16,}",
    ),
    ("slack-token", ("xox", "xapp-"), _START + r"(?:xox[abeprs]|xapp)-(?!your)[A-Za-z0-9-]{10,}"),
    ("slack-webhook", ("hooks.slack",), r"hooks\.slack\.com/services/([\w/]{20,})"),
    ("discord-webhook", ("/api/webhooks/",), r"/api/webhooks/[0-9]{15,22}/([\w-]{40,})"),
    (
        "google-key",
        ("aiza", "gocspx-", "ya29."),
        _START + r"(?:AIza[\w-]{30,}|(?:GOCSPX-|ya29\.)[\w.-]{24,}[\w-])",
    ),
    (
        "registry-token",
        ("npm_", "pypi-", "hf_"),
        _START + r"(?:(?:npm|hf)_[A-Za-z0-9]{30,}|pypi-[\w-]{50,})",
    ),
    ("jwt", ("eyj",), _START + r"eyJ[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]{8,}"),
    (
        "credential",
        ("bearer ", "basic ", "token "),
        r"(?i:\bbearer|authorization[\"']?: *[\"']?(?:basic|token)) +"
        # Not words with a version, as in "the bearer token-refresh-flow-v2".
        r"(?!(?:[a-z]{2,15}-){2,8}v?\d{1,2}(?![\w~+/=-]|\.\w))"
        r"((?=[\w.~+/-]*[0-9=])[\w.~+/-]{16,}=*)",
    ),
)
_BY_WORD = [(word, label, pattern) for label, words, pattern in _SECRETS for word in words]
_MARK = r"\[redacted ([\w-]+)\]"
_SHORTEST_SECRET, _SHORTEST_TOKEN = 8, 15
_IN_URL = (
    r"://(?!\[|(?:localhost|[\d.]{7,15}):\d{1,5}[?#])[^\s:/@?#]{0,100}:(?![\[$<{*])"
    # Not a port that a query, or other text with an address in it, follows.
    r"(?!\d{1,5}(?:[?#][^\s@=]{0,100}=|[,;)\]>\"'`|]))([^\s/]{3,200})@"
)
# Any word, where it cannot be code or prose: as a shell sets it, or in quotes.
_WORD_AS_PASSWORD = (
    r"(?:PASSW(?:OR)?D=[\"']?"
    r"|(?i:passw(?:or)?d)[\"']? {0,40}[:=] {0,40}[\"'](?=\S{8,200}[\"']))"
    r"(?![$*<{\[%/]|[A-Z_]+\b|os\.|process\.|your[_-])([^\s\"'`]{7,200}[^\s\"'`.,;)])"
)
# Several words in quotes, with a digit among them, as a shell or a keyword argument sets it.
_PHRASE_AS_PASSWORD = (
    r"(?i:passw(?:or)?d)=[\"'](?=[^\"'\n]{0,100}\d)(?=[^\"'\n]{0,100} )"
    r"(\w[^\"'\n$<{\[%]{7,100})(?=[\"'])"
)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    # ASCII, since Chinese and Japanese put no space around a key.
    return re.compile(pattern, re.ASCII)


def redact(text: str) -> str:
    if len(text) < _SHORTEST_SECRET:
        return text
    lowered = text.lower()
    if "-----" in text or max(map(len, text.split()), default=0) >= _SHORTEST_TOKEN:
        for word, label, pattern in _BY_WORD:
            if word in lowered:
                text = _replaced(text, _compiled(pattern), f"[redacted {label}]")
    if "://" in text and "@" in text:
        text = _replaced(text, _compiled(_IN_URL), "[redacted password]")
    has_name = "key" in lowered or "token" in lowered or "pass" in lowered or "secret" in lowered
    if (has_name or "pwd" in lowered) and any(sign in text for sign in (":", "=", "--", " is ")):
        from ledger.model.named_secrets import without_named_secrets

        text = without_named_secrets(text)
        if "passw" in lowered:
            text = _replaced(text, _compiled(_PHRASE_AS_PASSWORD), "[redacted password]")
            text = _replaced(text, _compiled(_WORD_AS_PASSWORD), "[redacted password]")
    return text


def redactions(given: object, stored: object) -> Counter[str]:
    """How many secrets of each kind `stored` has lost."""
    before, after = (Counter(re.findall(_MARK, repr(each))) for each in (given, stored))
    return after - before


def redaction_notice(found: Counter[str], where: str) -> str:
    kinds = ", ".join(f"{count} {label}" for label, count in sorted(found.items()))
    return f"redacted from {where} before it was stored: {kinds}"


def is_redaction_notice(warning: str) -> bool:
    return warning.startswith("redacted from ")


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
