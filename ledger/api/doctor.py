"""`doctor`: asks every part how it is. No part's failure stops the others."""

import re
import time
from collections.abc import Callable

from ledger.api import exchange
from ledger.api.parts import Parts
from ledger.api.refresh import catch_up
from ledger.errors import InvalidInput, LedgerError
from ledger.gate.memory import Memory
from ledger.location import other_worktrees, personal_folder
from ledger.mirror.scan.cache import unused_folders
from ledger.plugins import CHECKS
from ledger.queue.failed_scans import failed_scans
from ledger.queue.leases import Leases, groups
from ledger.queue.settings import QueueSettings
from ledger.queue.status import read_status
from ledger.upkeep import doctor, leftovers
from ledger.upkeep.outcomes import Diagnosis, Leftover

_HOUR, _DAY = 3600, 86_400
_LONGEST_IN_INBOX = _HOUR
_LONGEST_IN_QUEUE = 7 * _DAY
_MOST_UNINDEXED = 2000
_PLUGIN_FIX = "Upgrade it, or name it in `disabled_plugins` in .ledger/config.toml."


class Examination:
    def __init__(self, parts: Parts, prune: bool, keep_days: float) -> None:
        if not keep_days >= 0:
            raise InvalidInput(f"The days to keep a snapshot must be 0 or more, not {keep_days}.")
        self._parts = parts
        self._prune = prune
        self._overdue = ""
        self._keep_days = keep_days
        self._store = parts.store
        self._report = Diagnosis(False, 0)
        self._problems, self._notes = self._report.problems, self._report.notes

    def run(self) -> Diagnosis:
        self._parts.progress("Verifying the log", 0, None)
        steps: list[Callable[[], None]] = [self._inbox, self._plugins, self._permissions]
        if is_sound := doctor.examine_log(self._store, self._report):
            steps += [
                self._erasures,
                self._sources,
                self._index,
                self._leases,
                self._queue,
                self._snapshots,
            ]
            steps.append(self._leftovers)
        for part in (*steps, self._personal):
            name = part.__name__.lstrip("_")
            self._parts.progress(f"Examining: {name}", 0, None)
            try:
                part()
            except (LedgerError, OSError) as error:
                self._problems.append(
                    f"Not examined ({name}): {error} Correct that, and run `ledger doctor` again."
                )
        if is_sound:
            self._report.events = self._store.reader.log.head().position
        self._report.ok = not self._problems
        return self._report

    def _leftovers(self) -> None:
        location = self._parts.location
        roots = [each.root for each in (location, *other_worktrees(location))]
        own = (self._store.folder, personal_folder(), *self._parts.inbox.folders)
        for leftover, remove in (
            *leftovers.partial_files(own, location.root),
            *leftovers.old_caches(unused_folders(self._store.folder, roots)),
            *leftovers.orphaned_snapshots(self._keep_days),
        ):
            if self._prune and remove:
                remove()
                self._report.pruned.append(leftover)
            else:
                self._report.leftovers.append(leftover)

    def _leases(self) -> None:
        settings = self._parts.config.section("findings", QueueSettings)
        leases = Leases(self._store, settings, lambda: self._parts.actor)
        distant = [
            Leftover(
                "lease", f"{each.id} is out of the group {each.group}'s reach until {each.until}"
            )
            for each in (leases.end_distant() if self._prune else leases.distant())
        ]
        (self._report.pruned if self._prune else self._report.leftovers).extend(distant)
        if distant and not self._prune:
            self._problems.append(
                f"{len(distant):,} lease(s) or pause(s) end over a day from now, so those findings "
                "are not delivered. If nobody is working on them, run `ledger doctor --prune`."
            )

    def _permissions(self) -> None:
        doctor.examine_permissions(self._store, self._report)

    def _erasures(self) -> None:
        doctor.examine_erasures(self._store, self._report)

    def _snapshots(self) -> None:
        parts = self._parts
        if not parts.is_personal:
            parts.snapshots.complete()
            doctor.examine_snapshots(self._store, parts.location, parts.config, self._report)

    def _sources(self) -> None:
        mirror = self._parts.mirror
        for behind in catch_up(self._parts):
            if re.search(r"(?:wait|stays) in the inbox: ", behind):
                continue  # `_inbox` has said so.
            fix = "" if "`ledger " in behind else " Correct that, and run `ledger sync`."
            self._problems.append(f"{behind.rstrip('.')}.{fix}")
        if self._overdue and not self._parts.inbox.waiting():
            self._problems.remove(self._overdue)
            self._notes.append("The records that waited in the inbox are now recorded.")
        if folder := self._parts.shared_folder():
            self._notes += exchange.describe(self._parts, folder)
        sources = mirror.sources().sources
        for source in sources:
            if source.problem and not (self._parts.location.root / source.path).exists():
                self._problems.append(
                    f"The source {source.path} is missing. Put it back, or run "
                    f"`ledger forget {source.path}`, which keeps its records."
                )
        if self._parts.is_personal:
            return
        coverage = mirror.coverage()
        self._report.gaps = coverage.gaps
        if coverage.covered:
            counts = ", ".join(f"{each.format} {each.records:,}" for each in coverage.covered)
            files = sum(each.files for each in coverage.covered)
            self._notes.append(f"{files:,} source file(s) are mirrored. Records: {counts}.")

    def _index(self) -> None:
        search = self._parts.search
        faults = search.check()
        self._problems += [f"{fault} Run `ledger rebuild` to do it now." for fault in faults]
        lag = 0 if faults else search.lag()
        if lag > _MOST_UNINDEXED:
            self._problems.append(f"The search index is {lag:,} records behind. Run `ledger sync`.")
        elif not faults:
            self._notes.append(f"The search index is intact, and {lag:,} record(s) behind.")

    def _inbox(self) -> None:
        inbox, ages = self._parts.inbox, []
        for path in inbox.waiting():
            try:
                inbox.read(path)
                ages.append(time.time() - path.stat().st_mtime)
            except FileNotFoundError:
                continue  # Another process took it.
            except (ValueError, OSError) as error:
                self._problems.append(
                    f"{path} cannot leave the inbox: {error}. Read it, and move it elsewhere."
                )
        if not ages:
            self._notes.append("No record waits in the inbox.")
            return
        state = f"{len(ages):,} record(s) wait in the inbox, the oldest for {_span(max(ages))}."
        if max(ages) > _LONGEST_IN_INBOX:
            self._overdue = f"{state} Run `ledger sync` where the store can be written."
            self._problems.append(self._overdue)
        else:
            self._notes.append(state)

    def _queue(self) -> None:
        reader = self._store.reader
        settings = self._parts.config.section("findings", QueueSettings)
        consuming = set(groups(reader))
        self._problems += [
            f"The last {each.tool} scan, in {each.path}, failed, so its findings are unknown. "
            f'Import one that succeeds, or run `ledger findings waive-scan "{each.tool}"`.'
            for each in failed_scans(
                reader, self._parts.mirror.refs.side_branch, self._parts.mirror.was_called
            ).values()
        ]
        for group in read_status(reader, settings.max_attempts).groups:
            name, age = group.group, group.oldest_age_seconds
            state = f"{group.depth:,} finding(s) wait for the group {name}"
            state += "." if age is None else f", the oldest for {_span(age)}."
            # Where nobody consumes, an open finding is work to do, not a stalled queue.
            if name in consuming and group.depth and (age or 0) > _LONGEST_IN_QUEUE:
                self._problems.append(
                    f"{state} Start its consumer; `ledger findings status` shows the backlog."
                )
            else:
                self._notes.append(state)
            if group.parked:
                self._problems.append(
                    f"{group.parked:,} finding(s) are parked for the group {name}, first "
                    f"{group.parked_findings[0].id}. Correct its handler, and run "
                    f"`ledger findings retry --group {name}`."
                )

    def _plugins(self) -> None:
        parts, failures = self._parts, list[str]()
        described = parts.plugins.describe()
        answers = parts.plugins.collect(CHECKS, "diagnose", failures, memory=Memory(parts.shelf))
        for answer in answers:
            try:
                self._problems += [f"{fault} {fix}" for fault, fix in answer]
            except (TypeError, ValueError):
                failures.append("a plugin's `diagnose` did not return pairs of fault and fix")
        failures += [each.problem for each in described if each.problem]
        self._problems += [f"{failure.rstrip('.')}. {_PLUGIN_FIX}" for failure in failures]
        if not failures:
            self._notes.append(f"{len(described)} plugins load.")

    def _personal(self) -> None:
        own = self._parts.personal
        if own is self._parts or not own.store.exists():
            return
        report = Diagnosis(False, 0)
        if doctor.examine_log(own.store, report):
            doctor.examine_erasures(own.store, report)
        doctor.examine_permissions(own.store, report)
        for problem in report.problems:
            if problem not in self._problems:
                told = re.sub(
                    r"`ledger (salvage|rebuild|verify)`", r"`ledger \1 --global`", problem
                )
                self._problems.append(f"In the personal ledger: {told}")


def _span(seconds: float) -> str:
    for size, unit in ((_DAY, "day"), (_HOUR, "hour"), (60, "minute")):
        if seconds >= size:
            return f"{int(seconds // size):,} {unit}{'s' if seconds >= 2 * size else ''}"
    return "under a minute"
