"""Keeps what a secret scanner matched out of the ledger, whatever shape it has."""

import hashlib
import re

from ledger_sources.sarif.nodes import Node, node, text, words

WITHHELD = "[withheld: it may hold a secret]"
_MASK = "[withheld]"
_SHORT = 5
_TOOLS = re.compile(r"leaks|trufflehog|secret|ggshield|gitguardian|nosey|kingfisher|talisman", re.I)
_RULES = re.compile(
    r"secret|passw(?:or)?d|credential|hard.?coded|(?:api|private|access)[-_ ]?(?:key|token)"
    r"|\bcwe-0*(?:798|259|321)\b|^(?:B10[5-7]|G101|S10[5-7])\b",
    re.I,
)
_QUOTED = re.compile(r"""(?<!\w)(['"`]).*\1""")
_LABELLED = re.compile(r"(?im)^([ \t]*(?:match|secret|raw(?: result)?|value|line|code) ?:).{4,}$")
_LITERAL = re.compile(r"""(['"`])(.{3,}?)\1|[=:]\s*([^\s'"`]{4,})|([\w+/=.-]{16,})""")


def is_about_secret(tool: str, rule_id: str, rule: Node) -> bool:
    named = (rule_id, text(rule, "name"), *words(node(rule, "properties"), "tags"))
    return bool(_TOOLS.search(tool)) or any(map(_RULES.search, named))


def masked(message: str, snippet: str) -> str:
    """Without quotations, and without any value that the snippet holds."""
    values = {snippet, *(each[each.lastindex or 0] for each in _LITERAL.finditer(snippet))}
    for value in sorted(filter(None, values), key=len, reverse=True):
        # A password such as "pass" must not take the word "password" with it.
        alone = rf"(?<!\w){re.escape(value)}(?!\w)"
        message = (
            message.replace(value, _MASK) if len(value) > _SHORT else re.sub(alone, _MASK, message)
        )
    return _LABELLED.sub(rf"\1 {_MASK}", _QUOTED.sub(_MASK, message))


def hint(snippet: str) -> str:
    """16 bits: enough to notice another secret in its place, too few to confirm a guess."""
    squeezed = "".join(snippet.split()).encode(errors="replace")
    return hashlib.sha256(squeezed).hexdigest()[:4] if snippet else ""
