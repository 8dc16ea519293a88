"""check, brief and ratify: the decision points, and the events that they leave."""

import hashlib
import math
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial

from ledger.api.base import LedgerBase
from ledger.errors import InvalidInput
from ledger.gate import Terms, any_reason, no_reason
from ledger.gate.memory import Names, names
from ledger.model import kinds
from ledger.model.drafts import Draft
from ledger.model.events import Actor
from ledger.model.framing import without_ledger_output
from ledger.model.records import Record
from ledger.model.redaction import encodable, storable
from ledger.model.verdicts import (
    POINTS,
    UNREAD_CODES,
    Contribution,
    Degraded,
    Moment,
    Notice,
    Verdict,
)
from ledger.store import lookup

DEFAULT_SECONDS = 20.0
MAX_CHECKED_CHARACTERS = 2_000_000
_LOCK_SECONDS = 3.0


class Deciding(LedgerBase):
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
        if point not in POINTS:
            raise InvalidInput(f"{point!r} is not a point.", f"Use one of: {', '.join(POINTS)}.")
        text = _checkable(text)
        started = time.monotonic()
        behind = self._catch_up(started + seconds / 2)
        said = (lambda: conversation) if isinstance(conversation, str) else cache(conversation)
        moment = Moment(point, text, session, agent, started + seconds, tuple(paths), None, said)
        presents = point == "plan" and text.strip()
        record = partial(self._record_plan, moment) if presents else None
        terms = Terms(any_reason if can_hold else no_reason, budget, interrupt, record, delivered)
        return self._gate.judge(moment, terms, [*map(Degraded, behind)])

    def brief(self, task: str, *, session: str | None = None, agent: str | None = None) -> Verdict:
        """The grounding block for an agent that is given this task: an id, or the brief itself."""
        text = _checkable(task)
        behind = self._catch_up(time.monotonic() + DEFAULT_SECONDS)
        reader = self._store.reachable_reader([])
        found = lookup.resolve(reader, text) if reader else []
        subject = found[0] if len(found) == 1 else None
        if subject:
            text = f"{text.strip()}\n{statement_of(subject)}"
        deadline = time.monotonic() + DEFAULT_SECONDS
        moment = Moment("dispatch", text, session, agent, deadline, subject=subject)
        return self._gate.judge(moment, Terms(), [*map(Degraded, behind)])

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
        ledger = self.personal if self._is_only_personal(id) else self
        behind = ledger._catch_up(math.inf)
        decision = lookup.one(ledger._store.reader, id)
        may_hold = no_reason if force or decision.status == "accepted" else any_reason
        actor = ledger._acting(actor, session)
        return ledger._ratify(decision, actor, may_hold, behind, names(follow_ups))

    def forget_shown(self, session: str, agent: str | None = None) -> None:
        """Call when an agent's context is compacted, so that recall tells it things again."""
        self._gate.forget_shown(session, agent)

    def _ratify(
        self,
        decision: Record,
        actor: Actor,
        may_hold: Callable[[Notice], bool],
        behind: Iterable[str] = (),
        follow_ups: Iterable[str] = (),
        reason: str | None = None,
        at: str | None = None,
    ) -> Verdict:
        if decision.kind != "decision":
            raise InvalidInput(
                f"{decision.id} is a {decision.kind}, and only a decision is ratified.",
                "`ledger set` changes its status.",
            )
        known: list[Contribution] = [*map(Degraded, behind)]
        in_file = decision.mirrored and not decision.missing_from_source
        if decision.status != "accepted":
            kinds.check_transition("decision", decision.status, "accepted", reason)
            if in_file:
                place = self._mirror.placed(decision).source
                edit = f"{decision.id} stays {decision.status} until you edit {place}."
                known.append(Notice("edit-source", edit, decision.id, uid=decision.uid))
        obligations = [Draft("followup", text).attributes() for text in follow_ups]
        changes = {} if in_file else {"status": "accepted"}
        changes |= {"reason": reason} if reason else {}

        def record(verdict: Verdict) -> None:
            data = {"verdict": verdict.stored()}
            with self._store.transaction(actor) as transaction:
                if verdict.action == "hold":
                    transaction.change(decision, {}, verb="held", data=data)
                    return
                transaction.change(decision, changes, verb="ratified", at=at, data=data)
                for attributes in obligations:
                    # A retry must not oblige twice.
                    owed = lookup.open_followups(transaction.reader, decision)
                    if storable(attributes["title"]) not in [each.title for each in owed]:
                        transaction.create({**attributes, "parent_uid": decision.uid})

        return self._judge_record(decision, actor, Terms(may_hold, record=record), known)

    @staticmethod
    def _reasons_against(actor: Actor) -> Callable[[Notice], bool]:
        """With no session, nothing can count as shown, so an unread record would hold for ever."""
        return any_reason if actor.session else lambda notice: notice.code not in UNREAD_CODES

    def _judge_record(
        self, subject: Record, actor: Actor, terms: Terms, known: Iterable[Contribution] = ()
    ) -> Verdict:
        point = "ratify" if subject.kind == "decision" else "plan"
        deadline = time.monotonic() + DEFAULT_SECONDS
        text = _checkable(statement_of(subject))
        moment = Moment(point, text, actor.session, deadline=deadline, subject=subject)
        return self._gate.judge(moment, terms, [*known])

    def _gate_accepted(self, uids: list[str]) -> list[str]:
        actor = Actor("file", branch=self.location.branch)
        return [
            f"{decision.id} was accepted in {decision.source}: {notice.message}"
            for decision in self._store.reader.get_many(uids).values()
            if decision.status == "accepted"
            for notice in self._ratify(decision, actor, no_reason).notices
        ]

    def _plan_uid(self, text: str) -> str:
        """The same plan, presented again, is one record with one more event."""
        key = self._store.reader.log.ledger_id.encode()
        return "r" + hashlib.blake2b(storable(text).strip().encode(), key=key).hexdigest()[:25]

    def _record_plan(self, moment: Moment, verdict: Verdict) -> None:
        uid, data = self._plan_uid(moment.text), {"verdict": verdict.stored()}
        actor = self._acting(None, moment.session)
        if moment.agent:
            actor = replace(actor, role="agent", name=storable(moment.agent))
        patience = min(_LOCK_SECONDS, self.lock_timeout, max(moment.remaining, 0.1))
        with self._store.transaction(actor, patience) as transaction:
            earlier = transaction.reader.get(uid)
            if earlier and not earlier.erased:
                transaction.change(earlier, {}, verb="presented", data=data)
                return
            attributes = Draft("plan", text=moment.text).attributes() | {"origin": {"gate": True}}
            transaction.create(attributes, uid=None if earlier else uid, data=data)


def statement_of(record: Record) -> str:
    if record.text.lstrip("# \n").startswith(record.title.removesuffix("…")):
        return record.text
    return f"{record.title}\n\n{record.text}".strip()


def _checkable(text: str) -> str:
    if len(text) > MAX_CHECKED_CHARACTERS:
        raise InvalidInput(
            f"A text of {len(text):,} characters is over the limit of {MAX_CHECKED_CHARACTERS:,}."
        )
    return without_ledger_output(encodable(text))
