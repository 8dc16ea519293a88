"""What belongs to one kind of record. Other keys are kept as they come."""

from typing import Any

from ledger.errors import InvalidInput

FIELDS: dict[str, dict[str, object]] = {
    "task": {"type": str, "priority": str, "assignee": str},
    "decision": {"replacement": str, "quote": str},
    "finding": {
        "path": str,
        "line": int,
        "column": int,
        "end_line": int,
        "end_column": int,
        "location": str,
        "evidence": str,
        "reporter": str,
        "tool": str,
        "rule": str,
        "rule_title": str,
        "help": str,
        "code_flow": list[str],
        "sightings": int,
    },
    "followup": {"thread": str},
    "incident": {
        "symptom": str,
        "root_cause": str,
        "why_undetected": str,
        "fix": str,
        "lesson": str,
    },
    "lesson": {
        "evidence": str,
        "applies_when": str,
        "error": str,
        "stack": list[str],
        "project": str,
    },
    "journal": {"paths": list[str], "commit": str, "thread": str},
}
_MOST_DIGITS = 18


def typed_fields(kind: str, given: dict[str, Any]) -> dict[str, Any]:
    """Give each known field its type, since the command line and most files only have text."""
    types = FIELDS.get(kind, {})
    return {
        key: _converted(key, value, types[key]) if key in types else value
        for key, value in given.items()
        if value is not None
    }


def _converted(key: str, value: Any, wanted: object) -> Any:
    if wanted is int:
        if str(value).strip().isdecimal() and len(str(value)) <= _MOST_DIGITS:
            return int(value)
        raise InvalidInput(f"The field {key} must be a whole number, not {str(value)[:40]!r}.")
    if wanted is str:
        if isinstance(value, str | int | float):
            return str(value)
        raise InvalidInput(f"The field {key} must be text, not {type(value).__name__}.")
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()]
    if isinstance(value, list | tuple):
        return [str(part) for part in value]
    raise InvalidInput(f"The field {key} must be a list, not {type(value).__name__}.")
