"""SARIF has only three levels, so scanners state a severity in places of their own."""

from ledger_sources.sarif.nodes import Node, node, text, words

_NAMED = {
    "critical": "critical",
    "high": "high",
    "medium": "medium",
    "moderate": "medium",
    "low": "low",
    "info": "info",
}
_LEVELS = {"error": "high", "warning": "medium", "note": "low", "none": "info"}
# The bands of CVSS.
_SCORES = ((9.0, "critical"), (7.0, "high"), (4.0, "medium"), (0.1, "low"))


def severity(tool: str, result: Node, rule: Node, level: str) -> str:
    own, general = node(result, "properties"), node(rule, "properties")
    stated = [
        *(text(own, key) for key in ("issue_severity", "severity", "security-severity")),
        # Trivy and gosec. The tag is the vendor's rating, which can differ from the score.
        *(tag for tag in words(general, "tags") if tag.isupper() and tag.isalpha()),
        text(general, "security-severity"),
    ]
    if graded := next(filter(None, map(_graded, stated)), None):
        return graded
    if text(result, "kind") == "informational":
        return "info"
    # gitleaks grades nothing, and a leaked key is no warning.
    return _LEVELS.get(level.lower(), "high" if tool.lower() == "gitleaks" else "medium")


def _graded(stated: str) -> str | None:
    try:
        score = float(stated)
    except ValueError:
        return _NAMED.get(stated.lower())
    return next((name for least, name in _SCORES if score >= least), None)
