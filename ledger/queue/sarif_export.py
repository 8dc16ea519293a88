"""Findings as a SARIF 2.1.0 log that GitHub code scanning takes, with one run for each tool."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any
from urllib.parse import quote

from ledger.model.kinds import severity_rank
from ledger.model.records import Record

Json = dict[str, Any]

MOST_RESULTS = 25_000
"""In one run. GitHub refuses a file with more."""
_MOST_RUNS, _MOST_TAGS, _LONGEST_DESCRIPTION = 20, 10, 1024
_OWN_TOOL = "recall-ledger"
_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_OUTSIDE = re.compile(r"/|\.\./|[A-Za-z][\w+.-]*:/")
# severity -> SARIF's level, and a score in the band that code hosts read as that severity
_GRADES = {
    "critical": ("error", "9.5"),
    "high": ("error", "8.0"),
    "medium": ("warning", "5.5"),
    "low": ("note", "2.0"),
    "info": ("note", "0.0"),
}


def to_sarif(findings: Iterable[Record], statuses: Collection[str], anchor: str) -> Json:
    """`anchor` is the file for a finding that names none in the project.

    A tool whose findings are all closed keeps an empty run, which is what closes its alerts.
    """
    by_tool: dict[str, list[Record]] = {}
    for finding in sorted(findings, key=lambda each: each.position):
        tool = str(finding.fields.get("tool") or _OWN_TOOL)
        if tool not in by_tool and len(by_tool.keys() - {_OWN_TOOL}) == _MOST_RUNS - 1:
            tool = _OWN_TOOL
        by_tool.setdefault(tool, []).append(finding)
    runs = [_run(*each, statuses, anchor) for each in (by_tool or {_OWN_TOOL: []}).items()]
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": runs}


def _run(tool: str, findings: list[Record], statuses: Collection[str], anchor: str) -> Json:
    # Over the closed ones too, so that closing one does not renumber its look-alikes.
    hashes = _line_hashes(findings)
    shown = [each for each in findings if each.status in statuses]
    shown.sort(key=lambda each: severity_rank(each.severity))
    by_rule: dict[str, list[Record]] = {}
    for finding in shown:
        by_rule.setdefault(_rule_id(finding), []).append(finding)
    return {
        "tool": {"driver": {"name": tool, "rules": [_rule(*each) for each in by_rule.items()]}},
        # A category of its own, or it would replace what the scanner itself uploaded.
        "automationDetails": {"id": f"{_OWN_TOOL}/"},
        "results": [_result(each, hashes[each.uid], anchor) for each in shown],
        # An export that lands in the repository must not come back as new findings.
        "properties": {"exportedBy": _OWN_TOOL},
    }


def _line_hashes(findings: list[Record]) -> dict[str, str]:
    """From what each says, so that a ledger made anew in each build gives the same."""
    seen, hashes = Counter[str](), {}
    for each in findings:
        said = each.fields.get("evidence") if "rule" in each.fields else None
        parts = (each.fields.get("rule"), each.fields.get("path"), said or each.title)
        digest = hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
        seen[digest] += 1
        hashes[each.uid] = f"{digest}:{seen[digest]}"
    return hashes


def _rule_id(finding: Record) -> str:
    return str(finding.fields.get("rule") or finding.id)


def _rule(rule_id: str, findings: list[Record]) -> Json:
    """The first of `findings` is the most severe."""
    first = findings[0]
    level, score = _GRADES[first.severity or "medium"]
    are_alike = all(each.title == first.title for each in findings)
    title = first.fields.get("rule_title") or (first.title if are_alike else rule_id)
    described = _message(first) if len(findings) == 1 else title
    link = str(first.fields.get("help", ""))
    rule = {
        "id": rule_id,
        "shortDescription": {"text": _short(title)},
        "fullDescription": {"text": _short(described)},
        "help": {"text": f"{described}\n\n{link}".strip()},
        "defaultConfiguration": {"level": level},
        "properties": {
            "security-severity": score,
            "tags": list(dict.fromkeys(["security", *first.tags]))[:_MOST_TAGS],
        },
    }
    return rule | {"helpUri": link} if re.fullmatch(r"https?://\S+", link) else rule


def _short(text: str) -> str:
    """The result's message has all of it."""
    return text if len(text) <= _LONGEST_DESCRIPTION else text[: _LONGEST_DESCRIPTION - 1] + "…"


def _message(finding: Record) -> str:
    repeats_title = finding.text.startswith(finding.title.removesuffix("…"))
    return finding.text if repeats_title else f"{finding.title}\n\n{finding.text}".strip()


def _result(finding: Record, line_hash: str, anchor: str) -> Json:
    message, place = _message(finding), finding.fields
    if not place.get("path") or _OUTSIDE.match(place["path"]):
        where = place.get("path") or place.get("location")
        message += f"\n\nIt is in {where}." if where else "\n\nIt names no file."
        place = {"path": anchor}
    result: Json = {
        "ruleId": _rule_id(finding),
        "level": _GRADES[finding.severity or "medium"][0],
        "message": {"text": message},
        "locations": [{"physicalLocation": _location(place)}],
        "partialFingerprints": {
            "primaryLocationLineHash": line_hash,
            "recallLedgerUid/v1": finding.uid,
        },
        "properties": {"id": finding.id, "severity": finding.severity},
    }
    if finding.status == "dismissed":
        suppression = {"kind": "external", "status": "accepted"}
        result["suppressions"] = [suppression | {"justification": finding.reason or ""}]
    return result


def _location(fields: Json) -> Json:
    line, column = (_at_least(1, fields.get(name)) for name in ("line", "column"))
    end_line = _at_least(line, fields.get("end_line"))
    region: Json = {
        "startLine": line,
        "startColumn": column,
        "endLine": end_line,
        "endColumn": _at_least(column + 1 if end_line == line else 1, fields.get("end_column")),
    }
    if fields.get("line") and fields.get("evidence"):
        region["snippet"] = {"text": fields["evidence"]}
    return {"artifactLocation": {"uri": quote(fields["path"])}, "region": region}


def _at_least(least: int, stated: object) -> int:
    return max(least, stated) if isinstance(stated, int) else least
