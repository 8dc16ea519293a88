"""How a relevant lesson ranks, and the parts that its score is made of."""

from functools import cached_property

from ledger import Record
from ledger.location import Location
from ledger.model import times
from ledger.stack import stack_of, technologies_in, technology

LEAST_SCORE = 3
_RECENT_DAYS = 90


class Scorecard:
    def __init__(self, location: Location) -> None:
        self._location = location

    def parts(self, lesson: Record, *, is_personal: bool, is_same_error: bool) -> dict[str, int]:
        age = times.days_between(lesson.updated_at, times.now())
        earned = (
            ("same project", 3, self._is_ours(lesson, is_personal)),
            ("same stack", 2, bool((stack := _stack_of(lesson)) and stack & self._stack)),
            ("same error fingerprint", 2, is_same_error),
            (f"under {_RECENT_DAYS} days", 1, age < _RECENT_DAYS),
            ("high severity", 1, lesson.severity in ("high", "critical")),
        )
        return {name: points for name, points, applies in earned if applies}

    def _is_ours(self, lesson: Record, is_personal: bool) -> bool:
        project = str(lesson.fields.get("project", "")).rstrip("/").rpartition("/")[2]
        if not project:
            return not is_personal
        roots = (self._location.root, self._location.main_root)
        return _bare(project) in {_bare(root.name) for root in roots}

    @cached_property
    def _stack(self) -> set[str]:
        return stack_of(self._location.root)


def _stack_of(lesson: Record) -> set[str]:
    """What its field and tags say or, failing those, the technologies that it names."""
    labels = [*lesson.fields.get("stack", ()), *lesson.tags]
    stated = {*filter(None, map(technology, labels)), *technologies_in(" ".join(labels))}
    return stated or technologies_in(f"{lesson.title} {lesson.text}")


def _bare(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
