"""Checks, warnings and holds by day."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from ledger.model import times
from ledger.web.points import DAYS, Point


@dataclass(slots=True)
class Chart:
    days: dict[str, Counter[str]]
    """Oldest first. Each counts `pass`, `warn` and `hold`, and of the last two, `wrong`."""
    totals: Counter[str] = field(default_factory=Counter)

    @property
    def tallest(self) -> int:
        return max(map(checks_in, self.days.values()))

    @property
    def checks(self) -> int:
        return checks_in(self.totals)

    @property
    def raised(self) -> int:
        return self.totals["warn"] + self.totals["hold"]


def checks_in(counts: Counter[str]) -> int:
    return counts["pass"] + counts["warn"] + counts["hold"]


def chart_of(checks: list[Point], is_wrong: Callable[[Point], bool]) -> Chart:
    today = datetime.now(UTC).date()
    chart = Chart({str(today - timedelta(days=back)): Counter() for back in range(DAYS)[::-1]})
    for check in checks:
        counted = [check["action"], *(["wrong"] if is_wrong(check) else [])]
        # A teammate's clock can be ahead.
        chart.days[min(times.day(check["at"]), str(today))].update(counted)
        chart.totals.update(counted)
    return chart
