"""The queue as callers see it: `ledger.findings`."""

import threading
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from ledger.errors import InvalidInput
from ledger.model.catalogue import Verb
from ledger.model.consumers import Consumer, Delivery, Handler
from ledger.model.events import Actor
from ledger.model.kinds import SEVERITIES, parse_severity, severity_rank
from ledger.model.records import Record
from ledger.queue.failed_scans import FailedScan, failed_scans, is_report, note_outcome
from ledger.queue.leases import Leases, Receipt
from ledger.queue.sarif_export import MOST_RESULTS, to_sarif
from ledger.queue.settings import (
    CLAIM_SECONDS,
    DEFAULT_GROUP,
    WORKER_SECONDS,
    QueueSettings,
    group_name,
    positive,
)
from ledger.queue.status import QueueStatus, read_status
from ledger.queue.worker import Consumed, Worker
from ledger.store import Store, lookup
from ledger.store.inbox import Inbox
from ledger.store.reader import Where


@dataclass(slots=True, frozen=True)
class Claim:
    """A `Delivery`, or no finding and no token when none is ready."""

    finding: Record | None = None
    token: str | None = None
    attempt: int = 0
    group: str = DEFAULT_GROUP
    expires_at: str | None = None

    def __bool__(self) -> bool:
        return self.finding is not None


class QueueCheckout(Protocol):
    """What the queue needs to know of the checkout that it is asked from."""

    @property
    def root(self) -> Path: ...

    @property
    def actor(self) -> Actor: ...

    def side_branch(self) -> str | None: ...

    def was_called(self, name: str) -> bool: ...

    def unreadable_sources(self) -> list[str]: ...


@dataclass(slots=True)
class FindingQueue:
    """Every group gets every open finding at least once, most severe first."""

    _store: Store
    _inbox: Inbox
    _leases: Leases
    _settings: QueueSettings
    _catch_up: Callable[[], list[str]]
    _consumers: Callable[[], list[Consumer]]
    _warnings: list[str]
    _project: QueueCheckout
    _unanswered: set[str] = field(default_factory=set)

    def claim(self, group: str = DEFAULT_GROUP, lease: float = CLAIM_SECONDS) -> Claim:
        """Lease the next finding for `lease` seconds. A group begins with its first claim."""
        self._refresh()
        got = self._leases.claim(group, lease)
        if got is None:
            return Claim(group=group)
        return Claim(got.finding, got.token, got.attempt, group, got.expires_at)

    def ack(self, token: str | int) -> Receipt:
        """The group has the finding. It stays open. Raises `StaleToken` after the lease."""
        self._unanswered.discard(str(token))
        return self._leases.ack(str(token))

    def nack(self, token: str | int) -> Receipt:
        """The attempt failed. It comes again after a back-off, or is parked."""
        self._unanswered.discard(str(token))
        return self._leases.nack(str(token), "refused")

    def extend(self, token: str | int, lease: float = CLAIM_SECONDS) -> Receipt:
        """Make the lease end `lease` seconds from now."""
        return self._leases.extend(str(token), lease)

    def retry(self, id: str | None = None, group: str | None = None) -> list[Receipt]:
        """Give parked deliveries their attempts back: all, or those of one finding or group."""
        uid = lookup.one(self._store.reader, id).uid if id else None
        return self._leases.retry(group, uid)

    def remove_group(self, group: str) -> None:
        """Forget a group and its backlog. If it claims again, it starts afresh."""
        self._leases.remove_group(group)

    def status(self, fail_on: str | None = None) -> QueueStatus:
        """With `fail_on`, `failures` says why it is not certain that nothing so severe is open."""
        threshold = parse_severity(fail_on) if fail_on is not None else None
        degraded = self._catch_up()
        # The inbox first: an entry that is drained in between is then counted twice, not never.
        waiting = self._inbox.count_findings()
        status = read_status(self._store.reader, self._settings.max_attempts)
        status.inbox, status.degraded = waiting, degraded
        failed = failed_scans(
            self._store.reader, self._project.side_branch(), self._project.was_called
        )
        status.failed_scans = list(failed.values())
        status.unreadable_reports = list(filter(is_report, self._project.unreadable_sources()))
        if threshold:
            status.failures = _failures(status, threshold)
        return status

    def waive_scan(self, tool: str) -> list[FailedScan]:
        """Stop counting a tool's failed scans against `fail_on`, until another fails."""
        self._refresh()
        branch = self._project.side_branch()
        with self._store.transaction(self._project.actor) as transaction:
            failed = failed_scans(transaction.reader, branch, self._project.was_called).items()
            chosen = {scope: each for scope, each in failed if each.tool.lower() == tool.lower()}
            if not chosen:
                raise InvalidInput(
                    f"No scan of {tool!r} has failed.", "See `ledger findings status`."
                )
            for scope, scan in chosen.items():
                note_outcome(transaction, scope, branch, scan, Verb.WAIVED)
        return list(chosen.values())

    def handler(self, name: str, target: str, timeout: float | None = None) -> Handler:
        """A plugin's handler, such as `handler("webhook", url)`."""
        consumers = {each.name: each for each in self._consumers()}
        if name not in consumers:
            known = ", ".join(sorted(consumers)) or "none"
            raise InvalidInput(f"No handler is named {name!r}.", f"Installed: {known}.")
        return consumers[name].handler(target, self._timeout(timeout))

    def consume(
        self,
        handler: Handler,
        group: str = DEFAULT_GROUP,
        *,
        drain: bool = False,
        lease: float = WORKER_SECONDS,
        timeout: float | None = None,
        stop: threading.Event | None = None,
        warn: Callable[[str], None] | None = None,
    ) -> Consumed:
        """Call `handler` with each delivery until `stop` is set or, with `drain`, none is left."""
        worker = self._worker(group, drain, lease, stop, warn or self._warnings.append)
        return worker.consume(handler, self._timeout(timeout))

    def deliveries(
        self,
        group: str = DEFAULT_GROUP,
        *,
        drain: bool = False,
        lease: float = WORKER_SECONDS,
        stop: threading.Event | None = None,
    ) -> Generator[Delivery, None, None]:
        """Asking for the next acknowledges the last. Leaving the loop early fails it."""
        return self._worker(group, drain, lease, stop, self._warnings.append).deliveries()

    def sarif(self, *, dismissed: bool = False) -> dict[str, Any]:
        """The open findings as a SARIF 2.1.0 log.

        `dismissed` adds those too, as suppressed. GitHub would show them as open alerts.
        """
        self._refresh()
        every = Where(["finding"], ["open", "resolved", "dismissed"])
        found = (each for each in self._store.reader.records(every) if not each.erased)
        files = sorted(each.name for each in self._project.root.iterdir() if _is_plain(each))
        anchor = min(
            files, key=lambda name: not name.lower().startswith("readme"), default="README"
        )
        log = to_sarif(found, ("open", "dismissed") if dismissed else ("open",), anchor)
        if any(len(run["results"]) > MOST_RESULTS for run in log["runs"]):
            self._warnings.append(f"GitHub refuses a run of more than {MOST_RESULTS:,} results.")
        return log

    def _worker(
        self,
        group: str,
        drain: bool,
        lease: float,
        stop: threading.Event | None,
        warn: Callable[[str], None],
    ) -> Worker:
        last = [""]
        behind: set[str] = set()

        def warn_of_news(message: str) -> None:
            if last != [message]:
                last[0] = message
                warn(message)

        def catch_up() -> None:
            for problem in set(self._catch_up()) - behind:
                behind.add(problem)
                warn(problem)

        return Worker(
            self._leases,
            group_name(group),
            positive("The lease in seconds", lease),
            drain,
            stop or threading.Event(),
            catch_up,
            warn_of_news,
            self._unanswered,
        )

    def _timeout(self, given: float | None) -> float:
        if given is None:
            return self._settings.timeout_seconds
        return positive("The time-out in seconds", given)

    def _refresh(self) -> None:
        self._warnings += [each for each in self._catch_up() if each not in self._warnings]


def _is_plain(path: Path) -> bool:
    return path.is_file() and not (path.is_symlink() or path.name == ".git" or is_report(path.name))


def _failures(status: QueueStatus, threshold: str) -> list[str]:
    count = sum(status.by_severity[name] for name in SEVERITIES[: severity_rank(threshold) + 1])
    failures = [f"{count} open finding(s) of severity {threshold} or worse"] if count else []
    if status.inbox:
        failures.append(f"{status.inbox} finding(s) wait in the inbox")
    elif status.degraded:
        failures.append("a source that may hold findings could not be read")
    failures += [
        f"the {each.tool} scan in {each.path} failed: import one that succeeds, "
        f'or run `ledger findings waive-scan "{each.tool}"`'
        for each in status.failed_scans
    ]
    failures += [
        f"the report {path} cannot be read: scan again, or delete it"
        for path in status.unreadable_reports
    ]
    return failures
