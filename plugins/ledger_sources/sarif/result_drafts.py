"""One result as a finding, with a key that holds when its lines move."""

import posixpath
import re
from urllib.parse import unquote

from ledger.errors import InvalidInput
from ledger.model.drafts import Draft
from ledger.model.redaction import encodable, redact
from ledger.text.sentences import sentences
from ledger_sources.sarif import secrets
from ledger_sources.sarif.nodes import Node, at, node, nodes, number, text, words
from ledger_sources.sarif.severities import severity

_LONGEST_TITLE, _LONGEST_EVIDENCE, _LONGEST_TEXT = 160, 4000, 100_000
_LOCATION_LINK = re.compile(r"\[([^\[\]]{1,300})\]\(\d+\)")
_FILE_SCHEME = re.compile(r"file:(?://(?:localhost)?)?(?:/(?=[A-Za-z]:))?", re.I)
_CWE = re.compile(r"\bcwe[-/](?:cwe-)?0*(\d+)", re.I)
_NO_SNIPPET = ("", "REDACTED", "requires login")


class Run:
    def __init__(self, raw: Node, secret_lines: dict[str, list[range]]) -> None:
        """Adds to `secret_lines`, which all runs of a report share."""
        self.raw = raw
        self.tool = encodable(text(raw, "tool", "driver", "name"))
        self._driver = node(raw, "tool", "driver")
        self._extensions = nodes(node(raw, "tool"), "extensions")
        self._artifacts = nodes(raw, "artifacts")
        self._listed = [nodes(each, "rules") for each in (self._driver, *self._extensions)]
        self._rules = {text(rule, "id"): rule for rules in self._listed[::-1] for rule in rules}
        self._roots = self._absolute_roots()
        self._secret_lines = secret_lines
        for result in nodes(raw, "results"):
            if secrets.is_about_secret(self.tool, *self._rule(result)):
                path, region = self._place(result)
                secret_lines.setdefault(path, []).append(_lines(region))

    def finding(self, result: Node) -> Draft | None:
        """None for a result that reports no fault."""
        passed = text(result, "kind") in ("pass", "notApplicable")
        if passed or text(result, "baselineState") == "absent":
            return None
        rule_id, rule = self._rule(result)
        path, region = self._place(result)
        message, snippet = self._message(result, rule), text(region, "snippet", "text")
        if not (message or rule_id):
            raise InvalidInput("it has neither a message nor a rule.")
        snippet = "" if snippet in _NO_SNIPPET else snippet
        if self._holds_secret(path, _lines(region)):
            message = secrets.masked(message, snippet)
            mark, snippet = secrets.hint(snippet), secrets.WITHHELD if snippet else ""
        else:
            mark = "".join(snippet.split()) or _line_hash(result)
        fields = {
            "tool": self.tool,
            "reporter": self.tool,
            "rule": rule_id,
            "path": path,
            "line": number(region, "startLine"),
            "column": number(region, "startColumn"),
            "location": "" if path else _logical_place(result),
            "evidence": _clipped(snippet, _LONGEST_EVIDENCE),
            "help": text(rule, "helpUri"),
        }
        # Scanners' own fingerprints are placeholders, or collide, or change with the line.
        mark = mark or re.sub(r"\d+", "0", message.partition("\n")[0])
        reason = _suppression(result)
        return Draft(
            "finding",
            _title(message, rule_id, rule),
            _clipped(message, _LONGEST_TEXT),
            status="dismissed" if reason else "open",
            reason=reason,
            severity=severity(self.tool, result, rule),
            tags=[f"CWE-{n}" for tag in _tags(rule) for n in _CWE.findall(tag)],
            fields={name: value for name, value in fields.items() if value},
            key=encodable("\n".join((rule_id, path or _logical_place(result), mark))),
            mirrored=False,
        )

    def covered(self) -> list[str] | None:
        """The files that it scanned. A list of only those with results says nothing."""
        metrics = node(self.raw, "properties", "metrics")
        if "_totals" in metrics:
            return [self._path({"uri": name}) for name in metrics if name != "_totals"]
        listed = {self._path(node(each, "location")) for each in self._artifacts}
        targets = any("analysisTarget" in words(each, "roles") for each in self._artifacts)
        return sorted(listed) if targets or (listed and self.tool == "CodeQL") else None

    def _holds_secret(self, path: str, lines: range) -> bool:
        """Another rule's snippet of the same line would give the secret away too."""
        others = self._secret_lines.get(path, ())
        return any(lines.start < each.stop and each.start < lines.stop for each in others)

    def _rule(self, result: Node) -> tuple[str, Node]:
        reference = node(result, "rule")
        rule_id = text(result, "ruleId") or text(reference, "id")
        if rule_id:
            return rule_id, self._rules.get(rule_id) or self._rules.get(rule_id.split("/")[0], {})
        extension = number(node(reference, "toolComponent"), "index")
        rules = (
            self._listed[0]
            if extension is None
            else nodes(at(self._extensions, extension), "rules")
        )
        rule = at(rules, number(result, "ruleIndex")) or at(rules, number(reference, "index"))
        return text(rule, "id"), rule

    def _message(self, result: Node, rule: Node) -> str:
        message = node(result, "message")
        name, arguments = text(message, "id"), words(message, "arguments")
        said = (
            text(message, "text")
            or text(rule, "messageStrings", name, "text")
            or text(self._driver, "globalMessageStrings", name, "text")
            or text(message, "markdown")
            or text(result, "message")
        )
        if arguments:
            values = {f"{{{index}}}": value for index, value in enumerate(arguments)}
            said = re.sub(r"\{\d+\}", lambda slot: values.get(slot[0], slot[0]), said)
        return _LOCATION_LINK.sub(r"\1", said)

    def _place(self, result: Node) -> tuple[str, Node]:
        physical = node(at(nodes(result, "locations"), 0), "physicalLocation")
        artifact = node(physical, "artifactLocation") or node(result, "analysisTarget")
        if not text(artifact, "uri"):
            artifact = node(at(self._artifacts, number(artifact, "index")), "location")
        return self._path(artifact), node(physical, "region")

    def _path(self, artifact: Node) -> str:
        """Relative to the scanned root, which differs from one machine to the next."""
        path, base = _local(text(artifact, "uri")), text(artifact, "uriBaseId")
        bases = dict(node(self.raw, "originalUriBaseIds")) if base else {}
        while "uriBaseId" in (parent := node(bases.pop(base, None))):
            path, base = (
                posixpath.join(_local(text(parent, "uri")), path),
                text(parent, "uriBaseId"),
            )
        root = next((each for each in self._roots if path.startswith(each)), "")
        path = path.removeprefix(root)
        return posixpath.normpath(path) if path and "://" not in path else path

    def _absolute_roots(self) -> list[str]:
        stated = [
            *map(node, node(self.raw, "originalUriBaseIds").values()),
            *(node(each, "workingDirectory") for each in nodes(self.raw, "invocations")),
        ]
        uris = (text(each, "uri") for each in stated)
        roots = {_local(uri).rstrip("/") + "/" for uri in uris if uri.startswith(("file:", "/"))}
        return sorted(roots - {"/"}, key=len)


def _local(uri: str) -> str:
    scheme = _FILE_SCHEME.match(uri)
    return encodable(unquote(uri[scheme.end() :] if scheme else uri)).replace("\\", "/")


def _lines(region: Node) -> range:
    start = number(region, "startLine") or 0
    return range(start, max(start, number(region, "endLine") or 0) + 1)


def _line_hash(result: Node) -> str:
    """CodeQL's hash of the line, less the count of equal lines above it."""
    return text(result, "partialFingerprints", "primaryLocationLineHash").partition(":")[0]


def _logical_place(result: Node) -> str:
    logical = at(nodes(at(nodes(result, "locations"), 0), "logicalLocations"), 0)
    return text(logical, "fullyQualifiedName") or text(logical, "name")


def _tags(rule: Node) -> list[str]:
    return words(node(rule, "properties"), "tags")


def _title(message: str, rule_id: str, rule: Node) -> str:
    first = message.partition("\n")[0]
    described = text(rule, "shortDescription", "text")
    # Trivy's message is a form whose first line is only "Package: x" or "Artifact: x".
    if not first or ("\n" in message and re.fullmatch(r"\w+: \S+", first)):
        first = " ".join(filter(None, (f"{rule_id}:", described, first and f"({first})")))
    title = next(iter(sentences(redact(first[:2000]))), "").rstrip(":")
    return title if len(title) <= _LONGEST_TITLE else title[:_LONGEST_TITLE].rsplit(" ", 1)[0] + "…"


def _clipped(said: str, limit: int) -> str:
    """One line of minified code can be megabytes long."""
    if len(said) <= limit:
        return said
    return f"{redact(said[: 2 * limit])[:limit]}… [{len(said) - limit:,} more in the report]"


def _suppression(result: Node) -> str | None:
    stated = nodes(result, "suppressions")
    if not stated or any(text(each, "status") in ("underReview", "rejected") for each in stated):
        return None
    why = "; ".join(filter(None, (text(each, "justification") for each in stated)))
    return f"Suppressed in the scan: {why}" if why else "Suppressed in the scan."
