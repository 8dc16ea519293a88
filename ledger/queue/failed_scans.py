"""A scan that failed proves nothing, so it stands against `--fail-on` until one succeeds."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ledger.model.catalogue import Verb
from ledger.store.reader import Reader

if TYPE_CHECKING:
    from ledger.store.transaction import Transaction

_NOUN = "scanner"
_REPORT_ENDINGS = (".sarif", ".sarif.json")


@dataclass(slots=True, frozen=True)
class FailedScan:
    tool: str
    path: str


def is_report(path: str) -> bool:
    return path.lower().endswith(_REPORT_ENDINGS)


def failed_scans(
    reader: Reader, branch: str | None, was_called: Callable[[str], bool]
) -> dict[str, FailedScan]:
    """By scope. A side branch goes by the default branch until it has a scan of its own."""
    states = [stream.state for stream in reader.streams(_NOUN)]
    latest: dict[str, dict[str, Any]] = {}
    failing = {state["branch"] for state in states if state["failed"]} - {None, branch}
    for name in (None, *filter(was_called, sorted(failing)), branch):
        latest |= {state["scope"]: state for state in states if state["branch"] == name}
    return {
        scope: FailedScan(state["tool"], state["path"])
        for scope, state in latest.items()
        if state["failed"]
    }


def note_outcome(
    transaction: "Transaction", scope: str, branch: str | None, scan: FailedScan, verb: Verb
) -> None:
    """Only a change is logged. `verb` is FAILED, RECOVERED or WAIVED."""
    reader, has_failed = transaction.reader, verb == Verb.FAILED
    streams = (each for each in reader.streams(_NOUN) if each.state["scope"] == scope)
    by_branch = {each.state["branch"]: each for each in streams}
    own = by_branch.get(branch)
    if own and own.state["failed"] == has_failed:
        return
    # A side branch with no outcome of its own may go by the default branch's, or a former name's.
    inherits_failure = branch is not None and any(
        each.state["failed"] for each in by_branch.values()
    )
    if not (own or has_failed or inherits_failure):
        return
    transaction.note(
        own.uid if own else f"{_NOUN}-{transaction.head.position}",
        verb.of(_NOUN),
        {"scope": scope, "failed": has_failed},
        {"tool": scan.tool, "path": scan.path, "branch": branch},
    )
