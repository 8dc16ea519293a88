"""One result as a finding, with a key that holds when its lines move."""

import posixpath
import re

from ledger.errors import InvalidInput
from ledger.model.drafts import Draft
from ledger.model.redaction import encodable, redact
from ledger.text.sentences import sentences
from ledger_sources.sarif import secrets
from ledger_sources.sarif.locations import Locations, logical_place
from ledger_sources.sarif.nodes import Node, at, node, nodes, number, text, words
from ledger_sources.sarif.rules import Rules
from ledger_sources.sarif.severities import severity

_LONGEST_TITLE, _LONGEST_EVIDENCE, _LONGEST_TEXT = 160, 4000, 100_000
_LONGEST_STEP, _MOST_STEPS = 300, 50
_LOCATION_LINK = re.compile(r"\[([^\[\]]{1,300})\]\(\d+\)")
_CWE = re.compile(r"\bcwe[-/](?:cwe-)?0*(\d+)", re.I)
_NO_SNIPPET = ("", "REDACTED", "requires login")


class Run:
    def __init__(self, raw: Node, secret_lines: dict[str, list[range]]) -> None:
        """Adds to `secret_lines`, which all runs of a report share."""
        self.raw = raw
        self.tool = encodable(text(raw, "tool", "driver", "name"))
        self.locations = Locations(raw)
        self._rules = Rules(raw)
        self._shared_steps = nodes(raw, "threadFlowLocations")
        self._secret_lines = secret_lines
        for result in nodes(raw, "results"):
            if secrets.is_about_secret(self.tool, *self._rules.of(result)):
                path, region = self.locations.of(result)
                secret_lines.setdefault(path, []).append(_lines(region))

    def finding(self, result: Node) -> Draft | None:
        """None for a result that reports no fault."""
        passed = text(result, "kind") in ("pass", "notApplicable")
        if passed or text(result, "baselineState") == "absent":
            return None
        rule_id, rule = self._rules.of(result)
        path, region = self.locations.of(result)
        message, snippet = self._message(result, rule), text(region, "snippet", "text")
        if not (message or rule_id):
            raise InvalidInput("it has neither a message nor a rule.")
        snippet = "" if snippet in _NO_SNIPPET else snippet
        if is_secret := self._holds_secret(path, _lines(region)):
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
            "end_line": number(region, "endLine"),
            "end_column": number(region, "endColumn"),
            "location": "" if path else logical_place(result),
            "evidence": _clipped(snippet, _LONGEST_EVIDENCE),
            "help": text(rule, "helpUri"),
            "rule_title": _clipped(text(rule, "shortDescription", "text"), _LONGEST_STEP),
            "code_flow": self._code_flow(result, is_secret=is_secret),
        }
        # Scanners' own fingerprints are placeholders, or collide, or change with the line.
        headline = message.partition("\n")[0]
        if posixpath.isabs(path) or path[1:3] == ":/":
            headline = headline.replace(path, posixpath.basename(path))
        mark = mark or re.sub(r"\d+", "0", headline)
        reason = _suppression(result)
        return Draft(
            "finding",
            _title(message, rule_id, rule),
            _clipped(message, _LONGEST_TEXT),
            status="dismissed" if reason else "open",
            reason=reason,
            severity=severity(self.tool, result, rule, self._rules.level(result, rule_id, rule)),
            tags=[f"CWE-{n}" for tag in _tags(rule) for n in _CWE.findall(tag)],
            fields={name: value for name, value in fields.items() if value},
            key=encodable("\n".join((rule_id, path or logical_place(result), mark))),
            mirrored=False,
        )

    def rules_off(self) -> list[str]:
        return self._rules.switched_off()

    def covered(self) -> list[str] | None:
        """The files that it scanned. A list of only those with results says nothing."""
        metrics = node(self.raw, "properties", "metrics")
        if "_totals" in metrics:
            return [self.locations.path({"uri": name}) for name in metrics if name != "_totals"]
        listed = {self.locations.path(node(each, "location")) for each in self.locations.artifacts}
        targets = any("analysisTarget" in words(each, "roles") for each in self.locations.artifacts)
        return sorted(listed) if targets or (listed and self.tool == "CodeQL") else None

    def _holds_secret(self, path: str, lines: range) -> bool:
        """Another rule's snippet of the same line would give the secret away too."""
        others = self._secret_lines.get(path, ())
        return any(lines.start < each.stop and each.start < lines.stop for each in others)

    def _message(self, result: Node, rule: Node) -> str:
        message = node(result, "message")
        said = (
            text(message, "text")
            or self._rules.message(result, rule)
            or text(message, "markdown")
            or text(result, "message")
        )
        if arguments := words(message, "arguments"):
            values = {f"{{{index}}}": value for index, value in enumerate(arguments)}
            values |= {"{{": "{", "}}": "}"}
            said = re.sub(r"\{\{|\}\}|\{\d+\}", lambda slot: values.get(slot[0], slot[0]), said)
        return _LOCATION_LINK.sub(r"\1", said)

    def _code_flow(self, result: Node, *, is_secret: bool) -> list[str]:
        """The first way from the source to the fault, each step as `path:line: message`."""
        steps = []
        thread = at(nodes(at(nodes(result, "codeFlows"), 0), "threadFlows"), 0)
        for step in nodes(thread, "locations"):
            if "location" not in step:
                step = at(self._shared_steps, number(step, "index"))
            path, region = self.locations.place(location := node(step, "location"))
            is_withheld = is_secret or self._holds_secret(path, _lines(region))
            said = "" if is_withheld else text(location, "message", "text")
            place = ":".join(filter(None, (path, text(region, "startLine"))))
            steps.append(": ".join(filter(None, (place, _clipped(said, _LONGEST_STEP)))))
        steps = list(filter(None, steps))
        if len(steps) > _MOST_STEPS:
            half = _MOST_STEPS // 2
            steps[half:-half] = [f"… [{len(steps) - _MOST_STEPS:,} more in the report]"]
        return steps


def _lines(region: Node) -> range:
    start = number(region, "startLine") or 0
    return range(start, max(start, number(region, "endLine") or 0) + 1)


def _line_hash(result: Node) -> str:
    """CodeQL's hash of the line, less the count of equal lines above it."""
    return text(result, "partialFingerprints", "primaryLocationLineHash").partition(":")[0]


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
    # Drafts of the specification called it `state`, and some scanners still do.
    statuses = {text(each, "status") or text(each, "state") for each in stated}
    if not stated or statuses & {"underReview", "rejected"}:
        return None
    why = "; ".join(filter(None, (text(each, "justification") for each in stated)))
    return f"Suppressed in the scan: {why}" if why else "Suppressed in the scan."
