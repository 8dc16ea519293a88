"""A line of the timeline: what happened, what the agent was given, and what has changed since."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from ledger import Event, Ledger, Memory, Notice, Record
from ledger.gate import kept_contexts
from ledger.web import wording
from ledger.web.points import Point, point_of


@dataclass(slots=True, frozen=True)
class Then:
    """A record as an agent was told of it."""

    record: Record
    status: str
    is_reworded: bool


@dataclass(slots=True, frozen=True)
class Raised:
    """A hold or a warning."""

    code: str
    message: str
    hold: bool
    about: Then | None
    mute: dict[str, str]
    """The fields of the form that mutes or unmutes it. Empty if it cannot be."""
    is_muted: bool


@dataclass(slots=True, frozen=True)
class Told:
    about: Then | None
    why: str


@dataclass(slots=True)
class TimelineEntry:
    at: str
    what: str
    who: str
    record: Record | None = None
    change: str = ""
    detail: str = ""
    action: str = ""
    raised: list[Raised] = field(default_factory=list)
    told: list[Told] = field(default_factory=list)
    omitted: int = 0
    context: str | None = None
    """None where the words were not kept."""
    is_delivered: bool = True


class Entries:
    """For one request: it remembers what it has read."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._find = cache(ledger.memory.get)
        self._kept = cache(lambda name: kept_contexts.read(ledger.location.store, name))
        self._histories: dict[str, list[Event]] = {}

    def of_event(self, event: Event, at: str | None = None) -> TimelineEntry:
        if "verdict" in event.data:
            entry = self.of_point(point_of(event))
            entry.at = at or entry.at
            return entry
        body, data = event.body or {}, event.data
        detail = str(body.get("reason") or body.get("path") or "")
        return TimelineEntry(
            at or event.recorded_at,
            wording.happening(event),
            _who(str(event.actor), event.actor.session),
            self._find(event.record) or self._record(data.get("finding")),
            " → ".join(wording.status(data[key]) for key in ("from", "status") if data.get(key)),
            "the whole project" if detail == "." else detail,
        )

    def of_batch(self, last: Event) -> TimelineEntry | None:
        """One line for all that one action changed."""
        if "batch" not in last.data:
            return None
        entry = self.of_event(last)
        count = last.position - last.data["batch"] + 1
        entry.what = f"{count:,} records changed status at once, ending with"
        return entry

    def of_point(self, point: Point) -> TimelineEntry:
        if event := point.get("event"):
            who = _who(str(event.actor), event.actor.session)
            entry = TimelineEntry(point["at"], wording.happening(event), who)
            entry.record = self._find(event.record)
        else:
            who = _who(f"to {point.get('agent') or 'the agent'}", point.get("session"))
            entry = TimelineEntry(point["at"], wording.point(point["point"]), who)
        entry.action, entry.omitted = point["action"], point.get("omitted", 0)
        entry.raised = self.raised_in(point)
        shown: dict[str, dict[str, Any]] = {}
        for each in point["shown"]:
            shown.setdefault(each["uid"], each)
        entry.told = [self._told(each, point["at"]) for each in shown.values()]
        if count := point.get("personal"):
            entry.told.append(Told(None, f"{count} from your personal memory"))
        if kept := self._kept(point.get("context")):
            entry.context = "\n".join(
                self._words_of(each, point["context"]) for each in kept["pieces"]
            )
            entry.is_delivered = kept["is_delivered"]
        return entry

    def raised_in(self, point: Point, notices: Sequence[Notice] = ()) -> list[Raised]:
        """`notices` has the messages of a check that was made just now."""
        kept = self._kept(point.get("context"))
        stated = kept["notices"] if kept else point["notices"]
        messages = [each.message for each in notices] or [each.get("text", "") for each in stated]
        statuses = {each["uid"]: each.get("status") for each in point.get("shown", ())}
        found = []
        for notice, message in zip(stated, messages, strict=False):
            record = self._record(notice["uid"])
            status = statuses.get(notice["uid"])
            about = self._then(record, point.get("at"), status) if record else None
            mute, is_muted = self._muting(notice, point)
            found.append(Raised(notice["code"], message, notice["hold"], about, mute, is_muted))
        return found

    def is_marked_wrong(self, point: Point) -> bool:
        kept = self._kept(point.get("context")) if self._muted_notices else None
        notices = kept["notices"] if kept else point["notices"]
        return any(self._muting(each, point)[1] for each in notices)

    def _muting(self, notice: dict[str, Any], point: Point) -> tuple[dict[str, str], bool]:
        code = notice["code"]
        if record := self._record(notice["uid"]):
            fields = {"id": record.uid} if record.is_muted() else {"id": record.uid, "code": code}
            return {} if record.erased else fields, record.is_muted(code)
        if not (name := notice.get("name")):
            return {}, False
        fields = {"notice": name, "code": code, "context": point["context"]}
        return fields, name in self._muted_notices

    @cached_property
    def _muted_notices(self) -> set[str]:
        return set(self._ledger.memory.muted_notices)

    def _told(self, shown: dict[str, Any], at: str) -> Told:
        if shown.get("personal"):
            record = self._personal(shown["uid"])
            return Told(None, f"{record.title if record else '(erased)'} (personal)")
        record = self._find(shown["uid"])
        about = self._then(record, at, shown.get("status")) if record else None
        return Told(about, shown.get("why") or ("recalled" if record else "no longer here"))

    def _words_of(self, piece: dict[str, Any], name: str) -> str:
        if piece["kind"] != "personal":
            return str(piece["text"])
        kept = (kept_contexts.read(each.location.store, name) for each in self._private_memories)
        own = (each for one in kept if one for each in one["pieces"])
        same = (each["text"] for each in own if each["about"] == piece["about"])
        return next(same, kept_contexts.ERASED)

    def _personal(self, uid: str) -> Record | None:
        """A personal fact or lesson, or a quote."""
        found = (each.get(uid) for each in self._private_memories)
        return next((each for each in found if each and not each.erased), None)

    @cached_property
    def _private_memories(self) -> list[Memory]:
        memory = self._ledger.memory
        return [each for each in (memory.personal, memory.quotes) if each]

    def _then(self, record: Record, at: str | None, status: str | None) -> Then:
        if record.version == 1 or at is None:
            return Then(record, status or record.status, False)
        if record.uid not in self._histories:
            self._histories[record.uid] = self._ledger.memory.history(record)
        first, *others = self._histories[record.uid]
        earlier = [first, *(each for each in others if each.recorded_at <= at)]
        later = [each for each in others if each.recorded_at > at]
        stated = [each.data["status"] for each in earlier if "status" in each.data]
        is_reworded = any({"title", "text"} & (each.body or {}).keys() for each in later)
        return Then(record, status or (stated or [record.status])[-1], is_reworded)

    def _record(self, name: str | None) -> Record | None:
        return self._find(name) if name else None


def _who(actor: str, session: str | None) -> str:
    return f"{actor}, session {session}" if session else actor
