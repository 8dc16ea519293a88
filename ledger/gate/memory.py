"""The read-only view of the ledger that a plugin is given."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ledger.config import Config
from ledger.gate.citations import find_mentions
from ledger.gate.sessions import Session, last_start, read_entries, session_files
from ledger.location import Location
from ledger.model.events import Event
from ledger.model.records import PARENT, Hit, Record
from ledger.model.verdicts import PLAN_POINTS, Mention, Moment
from ledger.search import Recalled, Search
from ledger.store import Store, lookup
from ledger.store.reader import Order, Where

if TYPE_CHECKING:
    from ledger.model.rejections import Rejection

Names = str | Collection[str]
_MOST_READ, _GIT_SECONDS = 1000, 10
_DOCUMENTS = (".md", ".mdx", ".rst", ".adoc")


class Shelf(NamedTuple):
    """The parts of one open ledger."""

    location: Location
    config: Config
    store: Store
    search: Search
    person: Callable[[], str]
    personal: "Callable[[], Shelf] | None" = None
    refreshed_at: Callable[[Record], str | None] = lambda record: None
    quotes: "Callable[[], Shelf | None]" = lambda: None


def names(given: Names) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


class Memory:
    """Every status is read live. Whatever a search could not cover is reported for the plugin."""

    def __init__(
        self,
        shelf: Shelf,
        moment: Moment | None = None,
        session: Session | None = None,
        degraded: list[str] | None = None,
    ) -> None:
        self._shelf = shelf
        self._moment = moment
        self._session = session or Session(shelf.store.folder, None, None)
        self._degraded = [] if degraded is None else degraded
        self._deadline = moment.deadline if moment else math.inf

    @property
    def root(self) -> Path:
        return self._shelf.location.root

    @property
    def location(self) -> Location:
        return self._shelf.location

    @property
    def config(self) -> Config:
        return self._shelf.config

    @property
    def person(self) -> str:
        """The name that this user's own records carry."""
        return self._shelf.person()

    @cached_property
    def personal(self) -> "Memory | None":
        """The user's own ledger, if they have one. Mark what you take from it `personal`."""
        shelf = self._shelf.personal() if self._shelf.personal else None
        if shelf is None or not shelf.store.exists():
            return None
        return Memory(shelf, self._moment, self._session, self._degraded)

    @cached_property
    def quotes(self) -> "Memory | None":
        """What the owner typed on this machine, if anything. Mark what you take `personal`."""
        shelf = self._shelf.quotes()
        return Memory(shelf, self._moment, self._session, self._degraded) if shelf else None

    @cached_property
    def mentions(self) -> list[Mention]:
        """The ids in the moment's text, in order, other than its subject's own."""
        if self._moment is None:
            return []
        subject = self._moment.subject
        scope, place = subject.scope if subject else None, (self.location, self._moment.paths)
        found = find_mentions(self._shelf.store.reader, self._moment.text, scope, place)
        found = [
            self._dated(each)
            for each in found
            if not (each.record and self.is_the_text(each.record))
        ]
        if subject is None or self._moment.point != "ratify":
            return found
        return [each for each in found if each.citation.uid != subject.uid]

    def is_the_text(self, record: Record) -> bool:
        """It mirrors the very document that is being checked, and so is no memory of it."""
        moment, source = self._moment, record.source
        if moment is None or source is None or moment.point not in PLAN_POINTS:
            return False
        return source.path in moment.paths and source.path.endswith(_DOCUMENTS)

    def knows_prefix(self, prefix: str) -> bool:
        """Whether any record has an id with this prefix, which is in lower case."""
        return self._shelf.store.reader.knows_prefix(prefix)

    def mentions_in(self, text: str, scope: str | None = None) -> list[Mention]:
        return [*map(self._dated, find_mentions(self._shelf.store.reader, text, scope))]

    def _dated(self, mention: Mention) -> Mention:
        if not (mention.record and (read_at := self._shelf.refreshed_at(mention.record))):
            return mention
        from ledger.model.services import ServiceRecord

        return replace(mention, record=ServiceRecord.of(mention.record, status_as_of=read_at))

    def was_shown(self, record: Record) -> bool:
        """To this agent, with its present status, since its context was last compacted."""
        return self._session.shown.get(record.uid) == record.status

    @property
    def earlier_points(self) -> list[dict[str, Any]]:
        """This agent's decision points so far, oldest first: `at`, `point`, `action`, `shown`."""
        return self._session.entries

    @cached_property
    def had_earlier_session(self) -> bool:
        """Whether this person has had another session in this project, on this machine."""
        current = self._moment.session if self._moment else None
        for path in reversed(session_files(self._shelf.store.folder)):
            talked = [
                entry
                for entry in read_entries(path)
                if entry.get("point") in ("session-start", "prompt")
                and entry.get("session") != current
            ]
            if talked and all(each.get("person", self.person) == self.person for each in talked):
                return True
        return False

    @property
    def last_session_start(self) -> str | None:
        """When a session last started in this project, on this machine, before this moment."""
        return last_start(self._shelf.store.folder)

    @property
    def muted_notices(self) -> Collection[str]:
        """The names of the notices about no record that the owner marked wrong."""
        from ledger.gate.muted_notices import muted

        return muted(self._shelf.store.reader).keys()

    def get(self, record_id: str, scope: str | None = None) -> Record | None:
        """None if the id is unknown or ambiguous."""
        found = lookup.resolve(self._shelf.store.reader, record_id, scope)
        return found[0] if len(found) == 1 else None

    def records(
        self,
        kind: Names = (),
        status: Names = (),
        *,
        tag: str | None = None,
        paths: Collection[str] = (),
        retiring: bool = False,
        order: Order = "oldest",
        limit: int | None = None,
    ) -> list[Record]:
        """`paths` matches the `path` and `paths` fields; `retiring`, records that retire a name."""
        where = Where(names(kind), names(status), tag=tag, paths=paths, retiring=retiring)
        found = self._shelf.store.reader.records(where, order, limit)
        return [record for record in found if not record.erased]

    def ruled_out(self) -> "list[Rejection]":
        """What records reject, forbid or retire. A check reads a thousand of each, the newest."""
        return self._rejections

    @cached_property
    def _rejections(self) -> "list[Rejection]":
        from ledger.gate.rejections import NOT_PLANNED, OWNERS_RULE, in_records

        most = _MOST_READ if self._moment else None

        def tagged(kind: str, tag: str) -> list[Record]:
            # Given the kind as well, the database would go through every record of that kind.
            listed = self.records(tag=tag, order="newest", limit=most)
            return [each for each in listed if each.kind == kind]

        found = tagged("decision", OWNERS_RULE)
        found += (decisions := self.records("decision", order="newest", limit=most))
        if len(decisions) == most and self._moment and self._moment.point in PLAN_POINTS:
            found += self.close_records(kind="decision").hits
        found += self.records(retiring=True)
        return in_records([*found, *tagged("task", NOT_PLANNED)])

    def removed_files(self) -> "list[Rejection]":
        """Those that a commit removed on purpose, newest first."""
        from ledger.gate.rejections import in_commits

        seconds = min(self._moment.remaining / 2 if self._moment else math.inf, _GIT_SECONDS)
        return in_commits(self.location, self._shelf.store.folder, seconds, self._degraded)

    def count(
        self,
        kind: Names = (),
        status: Names = (),
        *,
        severity: str | None = None,
        tag: str | None = None,
    ) -> int:
        return self._shelf.store.reader.count(Where(names(kind), names(status), severity, tag))

    def referrers(self, record: Record, *link_types: str) -> list[Record]:
        return lookup.referrers(self._shelf.store.reader, record, link_types)

    def children(self, record: Record) -> list[Record]:
        return self.referrers(record, PARENT)

    def open_followups(self, record: Record) -> list[Record]:
        """Its own, and those of its subtasks and notes."""
        return lookup.open_followups(self._shelf.store.reader, record)

    def successors(self, record: Record) -> list[Record]:
        """The supersession chain after it. The last is the one in force."""
        return lookup.successor_chain(self._shelf.store.reader, record)

    def history(self, record: Record) -> list[Event]:
        return self._shelf.store.reader.log.of_record(record.uid)

    def latest_events(
        self, limit: int, types: Sequence[str] = (), before: int | None = None
    ) -> list[Event]:
        """Newest first. `before` is a position."""
        return self._shelf.store.reader.log.latest(limit, before=before, types=types)

    def recall(self, query: str, *, limit: int = 10, kind: Names = ()) -> Recalled:
        """The best matches, however weak."""
        search = self._shelf.search
        return self._noted(
            search.recall(query, limit=limit, kinds=names(kind), deadline=self._deadline)
        )

    def related(
        self, text: str, *, limit: int = 5, kind: Names = (), exclude: Collection[str] = ()
    ) -> Recalled:
        """Only matches close enough to be worth an agent's attention. Often there are none."""
        return self._noted(
            self._shelf.search.related(
                text, limit=limit, kinds=names(kind), exclude=exclude, deadline=self._deadline
            )
        )

    def close_records(self, *, limit: int = 50, kind: Names = ()) -> Recalled:
        """What the moment's own text is about. Stricter than `related`, where the text is long."""
        from ledger.gate.likeness import beyond_chance

        subject = self._moment.subject if self._moment else None
        own = [subject.uid] if subject else []
        text, is_all = self._subject_matter, True

        def sift(close: list[Hit]) -> list[Hit]:
            nonlocal is_all
            hits = [hit for hit in close if not (self.is_the_text(hit) or "document" in hit.tags)]
            hits = beyond_chance(hits, text)
            is_all = len(hits) == len(close)
            return hits

        found = self._shelf.search.related(
            text, limit=limit, kinds=names(kind), exclude=own, deadline=self._deadline, sift=sift
        )
        return self._noted(found if is_all else replace(found, total=len(found.hits)))

    def alike_in_meaning(self, kind: Names = ()) -> list[Hit]:
        """Like the moment's text in other words. With the `semantic` extra it loads a model."""
        found = self._shelf.search.alike_in_meaning(
            self._subject_matter, names(kind), self._deadline
        )
        subject = self._moment.subject if self._moment else None
        hits = (hit for hit in self._noted(found).hits if not self.is_the_text(hit))
        return [hit for hit in hits if not (subject and hit.uid == subject.uid)]

    @cached_property
    def _subject_matter(self) -> str:
        from ledger.gate.likeness import subject_matter

        return subject_matter(self._moment.text) if self._moment else ""

    def naming(self, name: str, *, limit: int = 10) -> list[Record]:
        """The likeliest records to name a path or a symbol."""
        degraded: list[str] = []
        records = self._shelf.search.naming(name, limit, self._deadline, degraded)
        self._degraded.extend(degraded)
        return records

    def _noted(self, recalled: Recalled) -> Recalled:
        self._degraded.extend(recalled.degraded)
        return recalled
