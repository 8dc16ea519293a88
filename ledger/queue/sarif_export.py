"""Findings as a SARIF 2.1.0 log, with one run for each tool."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

from ledger.model.records import Record

_OWN_TOOL = "recall-ledger"
_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
# severity -> SARIF's level, and a score in the band that code hosts read as that severity
_GRADES = {
    "critical": ("error", "9.5"),
    "high": ("error", "8.0"),
    "medium": ("warning", "5.5"),
    "low": ("note", "2.0"),
    "info": ("note", "0.0"),
}


def to_sarif(findings: Iterable[Record]) -> dict[str, Any]:
    by_tool: dict[str, list[Record]] = {}
    for finding in findings:
        by_tool.setdefault(finding.fields.get("tool") or _OWN_TOOL, []).append(finding)
    runs = [_run(tool, each) for tool, each in (by_tool or {_OWN_TOOL: []}).items()]
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": runs}


def _run(tool: str, findings: list[Record]) -> dict[str, Any]:
    rules: dict[str, dict[str, Any]] = {}
    for finding in findings:
        rules.setdefault(_rule_id(finding), _rule(finding))
    return {
        "tool": {"driver": {"name": tool, "rules": list(rules.values())}},
        "results": [_result(finding) for finding in findings],
        # An export that lands in the repository must not come back as new findings.
        "properties": {"exportedBy": _OWN_TOOL},
    }


def _rule_id(finding: Record) -> str:
    return str(finding.fields.get("rule") or finding.id)


def _rule(finding: Record) -> dict[str, Any]:
    level, score = _GRADES[finding.severity or "medium"]
    return {
        "id": _rule_id(finding),
        "shortDescription": {"text": finding.title},
        "defaultConfiguration": {"level": level},
        "properties": {"security-severity": score, "tags": finding.tags},
    }


def _result(finding: Record) -> dict[str, Any]:
    repeats_title = finding.text.startswith(finding.title.removesuffix("…"))
    message = finding.text if repeats_title else f"{finding.title}\n\n{finding.text}".strip()
    result: dict[str, Any] = {
        "ruleId": _rule_id(finding),
        "level": _GRADES[finding.severity or "medium"][0],
        "message": {"text": message},
        "partialFingerprints": {"recallLedgerUid/v1": finding.uid},
        "properties": {"id": finding.id, "severity": finding.severity},
    }
    if finding.fields.get("path"):
        result["locations"] = [{"physicalLocation": _location(finding.fields)}]
    if finding.status == "dismissed":
        suppression = {"kind": "external", "status": "accepted"}
        result["suppressions"] = [suppression | {"justification": finding.reason or ""}]
    return result


def _location(fields: dict[str, Any]) -> dict[str, Any]:
    location: dict[str, Any] = {"artifactLocation": {"uri": quote(fields["path"])}}
    if fields.get("line"):
        snippet = {"snippet": {"text": fields["evidence"]}} if fields.get("evidence") else {}
        location["region"] = {"startLine": fields["line"], **snippet}
    return location
