"""The `Ledger` class. Every entry point goes through it, so all follow the same rules.

Each method hands its work to the module for that subject, and imports it only then: a hook
starts a new process, and must not pay for export, erasure or the queue.
"""

from __future__ import annotations

import os
import time
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, Self

from ledger.api.parts import Parts, shared_folder_of
from ledger.config import Config, load_config
from ledger.gate import Terms, any_reason, forget_shown, no_reason
from ledger.gate.memory import Memory, Names, names
from ledger.gate.moments import DEFAULT_SECONDS
from ledger.location import Location, locate
from ledger.model.verdicts import PLAN_POINTS, Moment, Verdict
from ledger.plugins import PluginInfo, Plugins
from ledger.store import Store

if TYPE_CHECKING:
    import builtins
    import threading
    from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

    from ledger.api.file_checks import Verdicts
    from ledger.api.mutes import Muted
    from ledger.api.quotes import Quotes
    from ledger.api.results import (
        Audit,
        Changed,
        Events,
        Listing,
        Rebuilt,
        Rejections,
        Shown,
        Summary,
        Written,
    )
    from ledger.api.shared_folder import Sharing
    from ledger.mirror.reports import Discovery, Sources, Trusted
    from ledger.model.coverage import Coverage
    from ledger.model.drafts import Draft
    from ledger.model.events import Actor, Event
    from ledger.model.records import Link
    from ledger.model.services import ServiceState
    from ledger.model.sources import ImportReport
    from ledger.model.times import Time
    from ledger.progress import Progress
    from ledger.queue.findings import FindingQueue
    from ledger.search import Recalled
    from ledger.store.reader import Order
    from ledger.store.verification import Verification
    from ledger.upkeep.outcomes import (
        Diagnosis,
        Erased,
        Exported,
        Restored,
        Salvaged,
        Snapshot,
        Snapshots,
    )

    PathName = str | os.PathLike[str]


class Ledger:
    """A project's memory. Start with `Ledger.open`; each command has a method of its name."""

    def __init__(
        self,
        location: Location,
        config: Config,
        plugins: Plugins,
        store: Store,
        actor: Actor | None = None,
    ) -> None:
        self._take(Parts(location, config, plugins, store, actor))

    def _take(self, parts: Parts) -> None:
        self._parts = parts
        self._store = parts.store
        self.location = parts.location
        self.config = parts.config
        self.warnings = parts.warnings
        """What went wrong without stopping the work, such as an observer that raised."""

    @classmethod
    def open(
        cls,
        path: PathName = ".",
        *,
        plugins: Iterable[object] = (),
        actor: Actor | None = None,
        create: bool = True,
    ) -> Self:
        """The ledger of the project that `path` lies in. Safe to share between threads.

        A missing store is made on first use, unless `create` is false and nothing is shared.
        Without `actor`, writes are the owner's, or the agent's if this runs in an agent's shell.
        """
        location = locate(path)
        config = load_config(location.config_file)
        if not create and (shared := shared_folder_of(location, config)):
            create = not shared.refusal
        store = Store(location.store, os.environ.get("LEDGER_URL") or None, create=create)
        return cls(location, config, Plugins(plugins, config.disabled_plugins), store, actor)

    def close(self) -> None:
        """Also publishes what was recorded, where the project shares."""
        parts = self._parts
        try:
            if parts.has_written and (folder := parts.shared_folder()):
                from ledger.api.exchange import publish_on_close

                publish_on_close(parts, folder)
        finally:
            parts.has_written = False
            parts.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def exists(self) -> bool:
        """True as well in a fresh clone that shares, whose ledger is built on first use."""
        if self._store.exists():
            return True
        folder = self._parts.shared_folder()
        return folder is not None and not folder.refusal

    @property
    def lock_timeout(self) -> float:
        """The most seconds that a write waits for other writers."""
        return self._store.lock_timeout

    @lock_timeout.setter
    def lock_timeout(self, seconds: float) -> None:
        self._store.lock_timeout = seconds

    @property
    def progress(self) -> Progress:
        """Told how long work is getting on."""
        return self._parts.progress

    @progress.setter
    def progress(self, progress: Progress) -> None:
        self._parts.progress = progress

    @cached_property
    def personal(self) -> Self:
        """The user's own ledger, the same in every project. It is never a team database."""
        if self._parts.is_personal:
            return self
        personal = object.__new__(type(self))
        personal._take(self._parts.personal)
        return personal

    @property
    def quotes(self) -> Quotes:
        """What the owner typed to agents. It is kept apart from the log, on this machine alone."""
        from ledger.api.quotes import Quotes

        return Quotes(self._parts)

    @property
    def actor(self) -> Actor:
        """Who writes are attributed to."""
        return self._parts.actor

    @property
    def memory(self) -> Memory:
        """The read-only view that plugins are given. It does not look for changed sources."""
        return Memory(self._parts.shelf)

    def plugins(self) -> builtins.list[PluginInfo]:
        return self._parts.plugins.describe()

    # Decision points

    def check(
        self,
        text: str,
        point: str = "plan",
        session: str | None = None,
        *,
        agent: str | None = None,
        paths: Sequence[str] = (),
        conversation: str | Callable[[], str] = "",
        seconds: float = DEFAULT_SECONDS,
        budget: int | None = None,
        can_hold: bool = True,
        delivered: bool = True,
        interrupt: bool = False,
    ) -> Verdict:
        """What memory says about `text`. Without `session` no hold is remembered, as in a linter.

        `conversation` is what the person has said, or a function that reads it if a check asks.
        `budget` caps the context's characters. `can_hold=False` is for what has already happened.
        `delivered=False` says that the agent gets the context only if it is held.
        `interrupt` stops a late plugin with SIGALRM, so it is only for a process of one's own.
        """
        deadline = time.monotonic() + seconds
        from ledger.api.decision_points import check

        said = (lambda: conversation) if isinstance(conversation, str) else cache(conversation)
        moment = Moment(point, text, session, agent, deadline, tuple(paths), None, said)
        terms = Terms(any_reason if can_hold else no_reason, budget, interrupt, delivered)
        return check(self._parts, moment, terms)

    def check_files(
        self,
        files: Iterable[PathName] = (),
        point: str = "plan",
        session: str | None = None,
        *,
        changed: str | None = None,
        agent: str | None = None,
        paths: Sequence[str] = (),
        interrupt: bool = False,
    ) -> Verdicts:
        """Check these files, and the plans and decisions that changed since commit `changed`."""
        from ledger.api.file_checks import check_files

        def check(text: str, path: str, can_hold: bool) -> Verdict:
            about = [*paths, path] if point in PLAN_POINTS and path != "-" else paths
            return self.check(
                text,
                point,
                session,
                agent=agent,
                paths=about,
                can_hold=can_hold,
                interrupt=interrupt,
            )

        return check_files(self._parts, [os.fspath(each) for each in files], changed, check)

    def brief(self, task: str, *, session: str | None = None, agent: str | None = None) -> Verdict:
        """The grounding block for an agent that is given this task: an id, or the brief itself."""
        from ledger.api.decision_points import brief

        return brief(self._parts, task, session, agent)

    def ratify(
        self,
        id: str,
        *,
        session: str | None = None,
        follow_ups: Names = (),
        force: bool = False,
        actor: Actor | None = None,
    ) -> Verdict:
        """Accept a decision, unless memory holds it. `force` turns holds into warnings.

        One that is already accepted is checked again, and only warns.
        """
        from ledger.api.decision_points import ratify

        return ratify(self._parts, id, session, names(follow_ups), force, actor)

    def forget_shown(self, session: str, agent: str | None = None) -> None:
        """Call when an agent's context is compacted, so that recall tells it things again."""
        forget_shown(self._store.folder, session, agent)

    def why(self, session: str | None = None, *, limit: int | None = None) -> Audit:
        """The decision points of one session or of all, newest first. `total` counts them all."""
        from ledger.api.audit import why

        return why(self._parts, session, limit=limit)

    # Writes

    def add(
        self,
        kind: str,
        title: str = "",
        *,
        id: str | None = None,
        text: str = "",
        status: str | None = None,
        parent: str | None = None,
        tags: Names = (),
        severity: str | None = None,
        at: Time | None = None,
        retires: Names = (),
        fields: Mapping[str, Any] | None = None,
        links: Iterable[Link] = (),
        reason: str | None = None,
        personal: bool = False,
        key: str | None = None,
        actor: Actor | None = None,
    ) -> Written:
        """Record something. It is durable when this returns, in the log or else in the inbox.

        A retry with the same `key` adds nothing. `personal` puts it in the user's own ledger.
        """
        from ledger.api.new_records import add

        return add(
            self._parts,
            kind,
            title,
            id=id,
            text=text,
            status=status,
            parent=parent,
            tags=tags,
            severity=severity,
            at=at,
            retires=retires,
            fields=fields,
            links=links,
            reason=reason,
            personal=personal,
            key=key,
            actor=actor,
        )

    def set(
        self,
        id: str,
        status: str,
        *,
        reason: str | None = None,
        by: str | None = None,
        at: Time | None = None,
        expected_version: int | None = None,
        actor: Actor | None = None,
    ) -> Written:
        """Change a record's status. `by` names what supersedes it.

        Accepting a decision passes the gate: see the result's `verdict`.
        """
        from ledger.api.statuses import set_status

        return set_status(self._parts, id, status, reason, by, at, expected_version, actor)

    def set_many(
        self,
        ids: Sequence[str],
        status: str,
        *,
        reason: str | None = None,
        by: str | None = None,
        at: Time | None = None,
        only_from: str | None = None,
    ) -> Changed:
        """As `set`, in one commit, whole or not at all. Acceptances pass the gate one by one.

        With `only_from`, a record in another status, or in a file, is left alone and named.
        """
        from ledger.api.batches import set_many

        return set_many(self._parts, names(ids), status, reason, by, at, only_from)

    def undo(self, ids: Sequence[str] = (), *, only_from: str | None = None) -> Changed:
        """Give records the status and reason that they last had: by default, those last set."""
        from ledger.api.batches import undo

        return undo(self._parts, names(ids), only_from)

    def mute(self, id: str, code: str | None = None) -> Written:
        """Keep a record, or one notice code about it, from every agent until `unmute`."""
        from ledger.api.statuses import set_muted

        return set_muted(self._parts, id, code, muted=True)

    def unmute(self, id: str, code: str | None = None) -> Written:
        from ledger.api.statuses import set_muted

        return set_muted(self._parts, id, code, muted=False)

    def mute_notice(self, name: str, code: str, context: str = "", *, muted: bool = True) -> None:
        """Keep one message that is about no record from every agent. `muted()` lists them."""
        from ledger.api.mutes import mute_notice

        mute_notice(self._parts, name, code, context, muted)

    def muted(self) -> Muted:
        from ledger.api.mutes import muted

        return muted(self._parts)

    def remember(self, text: str, *, tags: Names = (), actor: Actor | None = None) -> Written:
        """Keep a fact for every project. One that is already known comes back `unchanged`."""
        from ledger.api.facts import remember

        return remember(self._parts, text, tags=tags, actor=actor)

    @cached_property
    def findings(self) -> FindingQueue:
        """Delivers open findings. They are reported with `add` and closed with `set`."""
        from ledger.api.findings import open_queue

        return open_queue(self._parts)

    # Reads

    def show(self, id: str, *, as_of: Time | None = None) -> Shown:
        """A record with its history. An id that the project lacks is sought in the personal one."""
        from ledger.api.queries import show

        return show(self._parts, id, as_of=as_of)

    def id_of(self, uid: str) -> str | None:
        """The id of the record that an event or a stored verdict names. None for other streams."""
        record = self._store.reader.stored([uid]).get(uid)
        return record.id if record else None

    def list(
        self,
        kind: Names | None = None,
        status: Names | None = None,
        *,
        tag: str | None = None,
        limit: int | None = None,
        offset: int = 0,
        order: Order = "oldest",
        since: Time | None = None,
        before: Time | None = None,
    ) -> Listing:
        """Every matching record, unless `limit` is given. `total` counts them all."""
        from ledger.api.queries import listing

        return listing(
            self._parts,
            kind,
            status,
            tag=tag,
            limit=limit,
            offset=offset,
            order=order,
            since=since,
            before=before,
        )

    def symptoms(self) -> Listing:
        """Every incident, in the order of its symptom."""
        from ledger.api.queries import symptoms

        return symptoms(self._parts)

    def ruled_out(self) -> Rejections:
        """What was rejected, forbidden, retired or removed, each with its reason and place."""
        from ledger.api.queries import ruled_out

        return ruled_out(self._parts)

    def summary(self) -> Summary:
        """How much there is, and what is behind. Unlike `doctor`, it is quick at any size."""
        from ledger.api.queries import summary

        return summary(self._parts)

    def log(self, after: int = 0, *, limit: int | None = None) -> Events:
        """The events past position `after`, oldest first. `total` counts them all."""
        from ledger.api.queries import log

        return log(self._parts, after, limit=limit)

    def follow(self, after: int = 0) -> Iterator[Event]:
        """As `log`, then each new event as it commits, for ever."""
        from ledger.api.queries import follow

        return follow(self._parts, after)

    def recall(
        self,
        query: str,
        limit: int = 10,
        *,
        kind: Names | None = None,
        since: Time | None = None,
        before: Time | None = None,
        status: Names | None = None,
        offset: int = 0,
    ) -> Recalled:
        """A slice of the query's one ranking, with live statuses. `before` also stands for now."""
        from ledger.api.queries import recall

        return recall(
            self._parts,
            query,
            limit,
            kind=kind,
            since=since,
            before=before,
            status=status,
            offset=offset,
        )

    def facts(self, topic: str | None = None) -> Listing:
        """Every personal fact in force, oldest first, or those of them that are about `topic`."""
        from ledger.api.facts import facts

        return facts(self._parts, topic)

    # Sources. A relative path is from the current folder if that is in the project, else its root.

    def init(self) -> Discovery:
        """Create the ledger if there is none, then find the project's files and import them."""
        from ledger.api.sources import init

        return init(self._parts)

    def import_(self, *paths: PathName) -> ImportReport:
        """Import files or folders, and mirror them from now on. `-` reads standard input once."""
        from ledger.api.sources import import_

        return import_(self._parts, *paths)

    def sync(self, *, force: bool = False) -> ImportReport:
        """Read what has changed. With `force`, this checkout wins even if it is older."""
        from ledger.api.sources import sync

        return sync(self._parts, force)

    def mirror(
        self,
        name: str,
        drafts: Iterable[Draft],
        *,
        complete: bool = True,
        cursor: str | None = None,
        refreshed_at: Time | None = None,
        replaces: Sequence[str] = (),
        seconds: float | None = None,
    ) -> ImportReport:
        """Mirror a source that is no file, such as an issue tracker.

        A record that `drafts` lacks has vanished, unless `complete` is false and they are only
        what changed. `mirrored` gives `cursor` and `refreshed_at` back. `replaces` names files that
        are this source's exports. `seconds` limits waiting, and leaves indexing for later.
        """
        from ledger.api.sources import mirror

        return mirror(self._parts, name, drafts, complete, cursor, refreshed_at, replaces, seconds)

    def connect(self, service: str, target: str | None = None) -> ImportReport:
        """Follow `github` or `beads` from this machine. The default target is this project's."""
        from ledger.api.sources import connect

        return connect(self._parts, service, target)

    def disconnect(self, service: str) -> ImportReport:
        """Stop following it. Agents are no longer given its records."""
        from ledger.api.sources import disconnect

        return disconnect(self._parts, service)

    def mirrored(self, name: str) -> ServiceState | None:
        """When `mirror` last refreshed that source, and its cursor. None if it never has."""
        return self._parts.mirror.service(name)

    def watch(
        self,
        on_sync: Callable[[ImportReport], None] | None = None,
        *,
        poll: bool = False,
        stop: threading.Event | None = None,
    ) -> ImportReport:
        """Sync on every save, until `stop` is set. Returns the totals.

        `on_sync` is called after the first sync, and after each that has something to report.
        """
        from ledger.api.sources import watch

        return watch(self._parts, on_sync, poll, stop)

    def trust(self) -> Trusted:
        """Approve, on this machine, the shared folder and the sources outside the project."""
        from ledger.api.sources import trust

        return trust(self._parts)

    def sources(self) -> Sources:
        """The files that are mirrored, and those that were passed over."""
        from ledger.api.sources import sources

        return sources(self._parts)

    def coverage(self) -> Coverage:
        """What memory covers here and what it does not, each gap with a command that closes it."""
        from ledger.api.sources import coverage

        return coverage(self._parts)

    def forget(self, path: PathName, *, keep: bool = False) -> ImportReport:
        """Stop mirroring a file, folder or name. Its records stay, and `set` can change them.

        Unless you `keep` them in use, they are muted, so that no agent is given them.
        """
        from ledger.api.sources import forget

        return forget(self._parts, path, keep)

    def share(
        self, folder: PathName | None = None, *, findings: bool | None = None, dry_run: bool = False
    ) -> Sharing:
        """Share what people and agents record through a folder, and trust what arrives in it.

        Whoever can read the folder sees what is published, so findings go only with `findings`.
        `dry_run` only tells what would be. From then on `sync` also publishes and receives.
        """
        from ledger.api.shared_folder import share

        return share(self._parts, folder, findings, dry_run)

    def stop_sharing(self) -> Sharing:
        """On this machine. The files stay, and so does what was received."""
        from ledger.api.shared_folder import stop_sharing

        return stop_sharing(self._parts)

    # Upkeep

    def verify(self) -> Verification:
        """Check the hash chain, and that the current state follows from it. Changes nothing."""
        self.progress("Verifying the log", 0, None)
        return self._store.verify()

    def rebuild(self) -> Rebuilt:
        """Make the projections and the search index again. The log is not touched."""
        from ledger.api.backups import rebuild

        return rebuild(self._parts)

    def doctor(self, *, prune: bool = False, keep_days: float = 30) -> Diagnosis:
        """Look for faults of every kind, and name a safe fix for each.

        Like any read it takes in changed sources. It also brings the snapshot up to date.
        `prune` removes the leftovers, and a deleted clone's snapshots once `keep_days` old.
        """
        from ledger.api.doctor import Examination

        return Examination(self._parts, prune, keep_days).run()

    def export(self, path: PathName) -> Exported:
        """Write every event to a file, or to standard output for `-`. Writers need not stop."""
        from ledger.api.backups import export

        return export(self._parts, path)

    def restore(self, path: PathName) -> Restored:
        """Make this the ledger in an export or a snapshot, whole or not at all.

        It must have no records yet, other than those that `init` found in files and in git.
        """
        from ledger.api.backups import restore

        return restore(self._parts, path)

    def salvage(self, *exports: PathName) -> Salvaged:
        """Make a sound ledger from a damaged one, its snapshots, and any exports that are given.

        The damaged store is kept. A sound one is left alone, and a server's is only read.
        """
        from ledger.api.backups import salvage

        return salvage(self._parts, *exports)

    def snapshots(self) -> Snapshots:
        """This project's, those from earlier clones included. `restore` takes their paths."""
        from ledger.api.snapshots import snapshots

        return snapshots(self._parts)

    def earlier_snapshot(self) -> Snapshot | None:
        """The ledger of an earlier clone, if restoring it now would lose nothing."""
        from ledger.api.snapshots import earlier_snapshot

        return earlier_snapshot(self._parts)

    def erase(self, id: str) -> Erased:
        """Destroy a record's text, in every version. Its status, times and links stay.

        This cannot be undone. If it is interrupted, calling it again finishes it.
        """
        from ledger.api.erasure import erase

        return erase(self._parts, id)
