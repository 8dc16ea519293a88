"""Runs the plugins at a decision point. One that raises or is late is dropped and named."""

import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from ledger.errors import StoreDamaged, StoreUnavailable
from ledger.gate.memory import Memory
from ledger.model.records import Hit, Record
from ledger.model.redaction import encodable
from ledger.model.verdicts import Contribution, Degraded, Moment, Notice, Remark, Section
from ledger.plugins import CHECKS, Implementation, Plugins, describe_failure

_OWN_HOOKS = {"plan": "on_plan_presented", "ratify": "on_ratify", "dispatch": "on_dispatch"}
# A plugin that watches the deadline stops just after it, and what it found by then still counts.
_GRACE_SECONDS = 0.25


class _Late(BaseException):
    """Not an Exception, so that a plugin's own `except` cannot swallow it."""


def run_checks(
    plugins: Plugins, moment: Moment, memory: Memory, *, interrupt: bool
) -> list[Contribution]:
    plugins.prepare_for(moment.point)
    hooks = filter(None, ("on_decision_point", _OWN_HOOKS.get(moment.point)))
    checks = [each for hook in hooks for each in plugins.implementations(CHECKS, hook)]
    checks.sort(key=lambda each: each.rank)
    found: list[Contribution] = [*map(Degraded, plugins.problems(CHECKS))]
    for index, check in enumerate(checks):
        # The first is the citation check, which is worth running however late it is.
        if index and moment.remaining <= 0:
            skipped = ", ".join(dict.fromkeys(each.plugin for each in checks[index:]))
            return [*found, Degraded(f"no time was left for these plugins: {skipped}")]
        found += _run(check, moment, memory, interrupt)
    return found


def _run(
    check: Implementation, moment: Moment, memory: Memory, interrupt: bool
) -> list[Contribution]:
    allowed = max(moment.remaining, 0) + _GRACE_SECONDS
    late_below = moment.remaining - allowed
    try:
        with _alarm(allowed if interrupt else None):
            found = _contributions(check(moment=moment, memory=memory))
        if moment.remaining < late_below:
            raise _Late
    except _Late:
        return [Degraded(f"plugin {check.plugin} ran past the deadline, and was dropped")]
    except (StoreUnavailable, StoreDamaged) as error:
        return [Degraded(str(error))]
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return [Degraded(describe_failure(check.plugin, error))]
    return found


def _contributions(result: object) -> list[Contribution]:
    if result is None:
        return []
    items = result if isinstance(result, Iterable) and not isinstance(result, str) else [result]
    return [_contribution(item) for item in items]


def _contribution(item: object) -> Contribution:
    """Checked here, where a wrong type costs only its own plugin and not the whole verdict."""
    if isinstance(item, Notice):
        _expect(str, "a notice's parts", item.code, item.message, item.id or "", item.uid or "")
        code, message = encodable(item.code), encodable(item.message)
        return replace(
            item, code=code, message=message, hold=bool(item.hold) and not isinstance(item, Remark)
        )
    if isinstance(item, Section):
        section = replace(item, hits=[*map(_hit, item.hits)], lines=[*item.lines])
        _expect(str, "a section's title and lines", item.title, item.more, *section.lines)
        counts = (item.omitted, item.most or 0, item.passages or 0)
        _expect(int, "a section's priority and counts", item.priority, *counts)
        return section
    if isinstance(item, Degraded):
        return Degraded(str(item.message))
    return _hit(item)


def _hit(item: object) -> Hit:
    if not isinstance(item, Record):
        raise TypeError(f"it returned a {type(item).__name__}, not a notice, hit or section")
    if not isinstance(item, Hit):
        return Hit.of(item)
    _expect(str, "a hit's passage and why", item.passage, item.why)
    # A model's scores are seldom Python's own floats, and nothing else can be logged.
    item.score = float(item.score)
    return item


def _expect(wanted: type, what: str, *values: object) -> None:
    if not all(isinstance(value, wanted) for value in values):
        raise TypeError(f"{what} must be of type {wanted.__name__}")


@contextmanager
def _alarm(seconds: float | None) -> Iterator[None]:
    in_main_thread = threading.current_thread() is threading.main_thread()
    if seconds in (None, float("inf")) or not in_main_thread or not hasattr(signal, "setitimer"):
        yield
        return

    def ring(*_: object) -> None:
        raise _Late

    earlier = signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, seconds or 0)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, earlier)
