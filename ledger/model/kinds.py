"""The record kinds, their statuses, and the one table of allowed transitions."""

from ledger.errors import InvalidInput

UNKNOWN = "unknown"

_TASK = ("open", "in_progress", "blocked", "deferred", "done", "cancelled")
_REPLACEABLE: dict[str, tuple[str, ...]] = {"active": ("superseded",), "superseded": ("active",)}

# kind -> status -> where it may go. The first status of a kind is its default. A dead decision
# or plan comes back only as a proposal, so that it has to pass the gate again.
TRANSITIONS: dict[str, dict[str, tuple[str, ...]]] = {
    "task": {status: tuple(other for other in _TASK if other != status) for status in _TASK},
    "decision": {
        "proposed": ("accepted", "rejected", "superseded", "deprecated"),
        "accepted": ("proposed", "rejected", "superseded", "deprecated"),
        "rejected": ("proposed", "superseded"),
        "superseded": ("proposed",),
        "deprecated": ("proposed", "superseded"),
    },
    "plan": {
        "presented": ("approved", "rejected", "abandoned", "superseded"),
        "approved": ("rejected", "abandoned", "superseded"),
        "rejected": ("presented", "superseded"),
        "abandoned": ("presented", "superseded"),
        "superseded": ("presented",),
    },
    "finding": {
        "open": ("resolved", "dismissed"),
        "candidate": ("open", "resolved", "dismissed"),
        "resolved": ("open", "candidate", "dismissed"),
        "dismissed": ("open", "candidate", "resolved"),
    },
    "followup": {
        "open": ("candidate", "done", "dropped"),
        "candidate": ("open", "done", "dropped"),
        "done": ("open", "candidate", "dropped"),
        "dropped": ("open", "candidate", "done"),
    },
    "incident": {
        "open": ("settled", "moot"),
        "settled": ("open", "moot"),
        "moot": ("open", "settled"),
    },
    "lesson": _REPLACEABLE,
    "fact": _REPLACEABLE,
    "journal": _REPLACEABLE,
}

KINDS = tuple(TRANSITIONS)
STATUSES = {kind: tuple(table) for kind, table in TRANSITIONS.items()}
SEVERITIES = ("critical", "high", "medium", "low", "info")

# Work that is over, as opposed to a belief that was withdrawn.
CLOSED = frozenset(
    {"done", "cancelled", "resolved", "dismissed", "dropped", "abandoned", "settled", "moot"}
)
WITHDRAWN = frozenset({"superseded", "deprecated", "rejected"})

_NEEDS_REASON = {("finding", "resolved"), ("finding", "dismissed")}


def _chosen(what: str, value: str, choices: tuple[str, ...]) -> str:
    if value in choices:
        return value
    spelled = value.strip().lower()
    for candidate in (spelled, *(spelled.replace("-", sep).replace(" ", sep) for sep in ("_", ""))):
        if candidate in choices:
            return candidate
    raise InvalidInput(f"{value!r} is not a {what}.", f"Use one of: {', '.join(choices)}.")


def parse_kind(kind: str) -> str:
    return _chosen("record kind", kind, KINDS)


def parse_status(kind: str, status: str) -> str:
    return _chosen(f"status of a {kind}", status, STATUSES[kind])


def parse_any_status(status: str) -> str:
    known = dict.fromkeys(each for statuses in STATUSES.values() for each in statuses)
    return _chosen("status", status, (*known, UNKNOWN))


def parse_severity(severity: str) -> str:
    return _chosen("severity", severity, SEVERITIES)


def severity_rank(severity: str | None) -> int:
    """0 is the most severe. A record that states none counts as medium."""
    return SEVERITIES.index(severity or "medium")


def default_status(kind: str) -> str:
    return STATUSES[kind][0]


def check_transition(kind: str, current: str, wanted: str, reason: str | None) -> None:
    allowed = TRANSITIONS[kind].get(current, STATUSES[kind])
    if wanted not in allowed:
        raise InvalidInput(
            f"A {kind} cannot go from {current} to {wanted}.",
            f"From {current} it can become: {', '.join(allowed)}.",
        )
    if (kind, wanted) in _NEEDS_REASON and not (reason and reason.strip()):
        raise InvalidInput(f"A {kind} is only {wanted} with a reason.", "Give one with --reason.")
