"""connect and disconnect, and the refreshing of connected services.

A connection is an approval on this machine, so nothing in a clone can make one.
"""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ledger import trust
from ledger.errors import InvalidInput, LedgerError
from ledger.model.services import Fetched, Service, ServiceState
from ledger.model.sources import ImportReport
from ledger.model.times import minute
from ledger.plugins import SOURCES, describe_failure

if TYPE_CHECKING:
    from ledger.api.parts import Parts
    from ledger.mirror import Synced

_ACTION = "connect"
_COMMAND_SECONDS = 120.0
_HOOK_SECONDS = 4.0


def connect(parts: Parts, name: str, given: str | None) -> Synced[ImportReport]:
    parts.store.ensure_open()  # Without a ledger there is nothing to connect.
    services = _services(parts)
    if name not in services:
        raise InvalidInput(f"{name!r} is not a service.", f"Use one of: {', '.join(services)}.")
    service, root = services[name], parts.location.root
    target = service.target(root, given)
    parts.progress(f"Reading {name}", 0, None)
    fetched = _fetch(service, target, None, _COMMAND_SECONDS)
    if fetched.as_of is None:
        raise InvalidInput(f"{name} was not connected: {fetched.stopped}")
    exports = [
        each.path
        for each in parts.mirror.sources().sources
        if each.format == name and service.takes_over(root, target, each.path)
    ]
    _withdraw(parts, name)
    trust.approve(parts.location, _ACTION, [f"{name} {target}"])
    return _take(parts, name, fetched, None, math.inf, exports)


def disconnect(parts: Parts, name: str) -> Synced[ImportReport]:
    if not (_withdraw(parts, name) or parts.mirror.service(name)):
        raise InvalidInput(f"{name} is not connected.", "`ledger sources` lists what is.")
    return parts.mirror.forget_service(name)


def refresh_all(parts: Parts, seconds: float = _COMMAND_SECONDS) -> ImportReport:
    total = ImportReport()
    for report in _refreshes(parts, time.monotonic() + seconds, local_only=False):
        total.absorb(report)
    return total


def refresh_for_hook(parts: Parts, deadline: float, *, local_only: bool) -> list[str]:
    """Returns what is behind."""
    stop = min(deadline, time.monotonic() + _HOOK_SECONDS)
    return [each for report in _refreshes(parts, stop, local_only) for each in report.warnings]


def refresh_for_watch(parts: Parts) -> ImportReport:
    return refresh_all(parts, _HOOK_SECONDS)


def _refreshes(parts: Parts, deadline: float, local_only: bool) -> Iterator[ImportReport]:
    try:
        states = list(parts.mirror.services().values())
    except LedgerError:
        return  # The store cannot be read, which the caller's own read reports.
    targets = _targets(parts) if states else {}
    for state in (each for each in states if each.name in targets):
        service = _services(parts).get(state.name)
        if service and local_only and not service.is_local:
            continue
        if service:
            seconds = deadline - time.monotonic()
            fetched = _fetch(service, targets[state.name], state.cursor, seconds)
        else:
            fetched = Fetched(cursor=state.cursor, stopped="its plugin is missing or disabled.")
        try:
            yield _take(
                parts, state.name, fetched, state, max(deadline, time.monotonic() + 1)
            ).report
        except LedgerError as error:
            yield ImportReport(warnings=[_behind(state.name, state.refreshed_at, str(error))])


def _fetch(service: Service, target: str, cursor: str | None, seconds: float) -> Fetched:
    try:
        return service.fetch(target, cursor, seconds)
    except Exception as error:
        return Fetched(cursor=cursor, stopped=describe_failure(service.name, error))


def _take(
    parts: Parts,
    name: str,
    fetched: Fetched,
    earlier: ServiceState | None,
    deadline: float,
    exports: list[str] | None = None,
) -> Synced[ImportReport]:
    as_of = max(fetched.as_of or "", earlier.refreshed_at if earlier else "")
    synced = parts.mirror.take_drafts(
        name,
        fetched.drafts,
        complete=fetched.complete,
        cursor=fetched.cursor,
        refreshed_at=as_of,
        replaces=exports or (),
        deadline=deadline,
    )
    synced.report.warnings += [f"{name}: {each}" for each in fetched.warnings]
    if fetched.stopped:
        synced.report.warnings.append(_behind(name, as_of, fetched.stopped))
    return synced


def _behind(name: str, as_of: str, cause: str) -> str:
    return f"{name} is known only as of {minute(as_of)}: {cause}"


def _services(parts: Parts) -> dict[str, Service]:
    offered = parts.plugins.collect(SOURCES, "register_services", parts.warnings)
    return {service.name: service for each in offered for service in each}


def _targets(parts: Parts) -> dict[str, str]:
    approvals = (each.partition(" ") for each in trust.approved(parts.location, _ACTION))
    return {name: target for name, _, target in approvals}


def _withdraw(parts: Parts, name: str) -> bool:
    if target := _targets(parts).get(name):
        trust.withdraw(parts.location, _ACTION, f"{name} {target}")
    return target is not None
