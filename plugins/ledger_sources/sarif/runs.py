"""A report's runs: which tool, over what scope, and whether it can be trusted to be complete."""

from collections.abc import Iterator
from dataclasses import replace

from ledger.errors import InvalidInput, UnreadableSource
from ledger.model.drafts import Draft
from ledger.model.kinds import severity_rank
from ledger.model.sources import Parsed, Scan, SourceFile, SourceWarning
from ledger.text.dates import parse_date
from ledger_sources.sarif.nodes import Node, node, nodes, text
from ledger_sources.sarif.result_drafts import Run
from ledger_sources.sarif.rules import Rules
from ledger_sources.sarif.scanned_paths import scope_of
from ledger_sources.syntax.json_lines import load_json_file

_NOTIFICATIONS = ("toolExecutionNotifications", "toolConfigurationNotifications")
_ABORTED = ("exitSignalName", "processStartFailureMessage")
_PLACE = ("line", "column", "end_line", "end_column")


def read_report(file: SourceFile) -> Iterator[Parsed]:
    scans: dict[tuple[str, str], Scan] = {}
    secret_lines: dict[str, list[range]] = {}
    for run in [Run(raw, secret_lines) for raw in _runs(file)]:
        if text(run.raw, "properties", "exportedBy") == "recall-ledger":
            yield SourceWarning("It was exported from a ledger, so it is not taken in again.")
            scans["recall-ledger", ""] = Scan("recall-ledger", "", True, [])
            continue
        scan, problems = _scan(run, file)
        yield from map(SourceWarning, problems)
        earlier = scans.get((scan.tool, scan.scope))
        scans[scan.tool, scan.scope] = _joined(earlier, scan) if earlier else scan
    yield from (replace(scan, findings=_distinct(scan.findings)) for scan in scans.values())


def _runs(file: SourceFile) -> list[Node]:
    if not file.text.strip():
        raise UnreadableSource("The report is empty, so the scan failed.", "Nothing was closed.")
    report = node(load_json_file(file))
    version = text(report, "version")
    if version and not version.startswith("2."):
        raise UnreadableSource(f"It is SARIF {version[:20]}.", "Have the scanner write SARIF 2.1.")
    runs = nodes(report, "runs")
    if not runs or not all(text(run, "tool", "driver", "name") for run in runs):
        raise UnreadableSource("It has no run of a named tool, so it is no whole SARIF report.")
    return runs


def _scan(run: Run, file: SourceFile) -> tuple[Scan, list[str]]:
    raw = run.raw
    faults = list(_faults(raw))
    findings, passed = [], 0
    for position, result in enumerate(nodes(raw, "results"), 1):
        try:
            draft = run.finding(result)
        except InvalidInput as error:
            faults.append(f"result {position} was left out: {error.cause}")
            continue
        if draft is None:
            passed += 1
        else:
            draft.updated_at = file.modified_at
            findings.append(draft)
    problems = [f"This {run.tool} scan closes nothing: {fault}" for fault in faults]
    if passed:
        problems.append(f"{passed} result(s) passed, did not apply or are absent: no findings.")
    ended = (parse_date(text(each, "endTimeUtc")) for each in nodes(raw, "invocations"))
    ended_at = max(filter(None, ended), default=None)
    scope = scope_of(raw, file.path, run.tool)
    return Scan(
        run.tool,
        scope,
        not faults,
        findings,
        ended_at,
        run.covered(),
        run.locations.roots,
        run.rules_off(),
    ), problems


def _faults(raw: Node) -> Iterator[str]:
    if not isinstance(raw.get("results"), list):
        yield "it has no list of results."
    if node(raw, "externalPropertyFileReferences").get("results"):
        yield "some of its results are in another file."
    described = Rules(raw, "notification")
    for invocation in nodes(raw, "invocations"):
        succeeded, code = text(invocation, "executionSuccessful"), text(invocation, "exitCode")
        if succeeded.lower() == "false":
            yield "the tool says that it failed."
        # Many tools exit with 1 when they find something.
        elif not (succeeded or raw.get("results")) and code not in ("", "0"):
            yield f"the tool exited with {code[:20]}, and has no results."
        elif any(text(invocation, key) for key in _ABORTED):
            yield "the tool did not start, or was killed."
        notes = [each for key in _NOTIFICATIONS for each in nodes(invocation, key)]
        if errors := sum(_level(described, each) == "error" for each in notes):
            yield f"the tool reports {errors} error(s) of its own."


def _level(described: Rules, notification: Node) -> str:
    """Section 3.58.6 of the specification."""
    named = described.of({"rule": node(notification, "descriptor")})
    return described.level(notification, *named).lower()


def _distinct(findings: list[Draft]) -> list[Draft]:
    """A result that is repeated word for word at one place is one finding, at its worst."""
    found: dict[tuple[object, ...], Draft] = {}
    for draft in findings:
        same = (draft.key, draft.text, *map(draft.fields.get, _PLACE))
        found[same] = min(found.get(same, draft), draft, key=_weight)
    return list(found.values())


def _weight(draft: Draft) -> tuple[bool, int]:
    return draft.status != "open", severity_rank(draft.severity)


def _joined(first: Scan, second: Scan) -> Scan:
    """Runs that share a scope are one scan, or each would close the other's findings."""
    paths = first.scanned_paths, second.scanned_paths
    return Scan(
        first.tool,
        first.scope,
        first.successful and second.successful,
        first.findings + second.findings,
        max(filter(None, (first.at, second.at)), default=None),
        None if paths[0] is None or paths[1] is None else paths[0] + paths[1],
        [*first.roots, *second.roots],
        [each for each in first.rules_off if each in second.rules_off],
    )
