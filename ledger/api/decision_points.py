"""check, brief and ratify: the decision points, and the events that they leave."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from ledger.api.refresh import Refreshed, catch_up, halfway_to, refresh, review_briefly
from ledger.errors import InvalidInput, StoreUnavailable
from ledger.gate import Judgement, Terms, any_reason, no_reason
from ledger.gate.moments import DEFAULT_SECONDS, checkable, moment_of, statement_of
from ledger.model import kinds
from ledger.model.redaction import storable
from ledger.model.verdicts import POINTS, UNREAD_CODES, Contribution, Degraded, Moment, Notice
from ledger.store import lookup

if TYPE_CHECKING:
    from ledger.api.parts import Parts
    from ledger.model.events import Actor
    from ledger.model.records import Record
    from ledger.model.verdicts import Verdict

    Append = Callable[[Verdict], None]
    MayHold = Callable[[Notice], bool]

_LOCK_SECONDS = 3.0


def decide(
    parts: Parts,
    moment: Moment,
    terms: Terms,
    append: Append | None = None,
    *,
    refreshed: Refreshed | None = None,
    known: Iterable[Contribution] = (),
) -> Verdict:
    """Every decision point: refresh, judge, record, remember, all by the moment's deadline.

    `append` writes the event that carries the verdict. `refreshed` comes from a caller that had
    to refresh in order to find the moment's subject.
    """
    stop = halfway_to(moment.deadline)
    behind, accepted = refreshed or refresh(parts, stop, moment.point)
    said = [*map(Degraded, behind), *known]
    judgement = Judgement(parts.shelf, parts.plugins, moment, terms, said)
    # Recorded before it is remembered: a hold that ends in an error has reached no one.
    if append:
        try:
            append(judgement.verdict)
        except StoreUnavailable as error:
            if moment.subject is not None:
                raise
            judgement.note_unrecorded(error)
    verdict = judgement.remember()
    review_briefly(parts, accepted, moment.deadline)
    return verdict


def check(parts: Parts, moment: Moment, terms: Terms) -> Verdict:
    if moment.point not in POINTS:
        raise InvalidInput(f"{moment.point!r} is not a point.", f"Use one of: {', '.join(POINTS)}.")
    moment = replace(moment, text=checkable(moment.text))
    presents = moment.point == "plan" and moment.text.strip() and parts.config.gate != "off"
    return decide(parts, moment, terms, partial(_append_plan, parts, moment) if presents else None)


def brief(parts: Parts, task: str, session: str | None, agent: str | None) -> Verdict:
    text, deadline = checkable(task), time.monotonic() + DEFAULT_SECONDS
    refreshed = refresh(parts, halfway_to(deadline), "dispatch")
    reader = parts.store.reachable_reader([])
    found = lookup.resolve(reader, text) if reader else []
    subject = found[0] if len(found) == 1 else None
    if subject:
        text = f"{text.strip()}\n{statement_of(subject)}"
    moment = Moment("dispatch", text, session, agent, deadline, subject=subject)
    return decide(parts, moment, Terms(), refreshed=refreshed)


def ratify(
    parts: Parts,
    id: str,
    session: str | None,
    follow_ups: Iterable[str],
    force: bool,
    actor: Actor | None,
) -> Verdict:
    holder = parts.holder_of(id)
    behind = catch_up(holder)
    decision = lookup.one(holder.store.reader, id)
    may_hold = no_reason if force or decision.status == "accepted" else any_reason
    return accept(holder, decision, holder.acting(actor, session), may_hold, behind, follow_ups)


def accept(
    parts: Parts,
    decision: Record,
    actor: Actor,
    may_hold: MayHold,
    behind: Iterable[str] = (),
    follow_ups: Iterable[str] = (),
    reason: str | None = None,
    at: str | None = None,
) -> Verdict:
    from ledger.model.drafts import Draft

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
            place = parts.mirror.placed(decision).source
            edit = f"{decision.id} stays {decision.status} until you edit {place}."
            known.append(Notice("edit-source", edit, decision.id, uid=decision.uid))
    obligations = [Draft("followup", text).attributes() for text in follow_ups]
    changes = {} if in_file else {"status": "accepted"}
    changes |= {"reason": reason} if reason else {}

    def append(verdict: Verdict) -> None:
        data = {"verdict": verdict.stored()}
        from ledger.model.catalogue import Verb

        with parts.store.transaction(actor) as transaction:
            if verdict.action == "hold":
                transaction.change(decision, {}, verb=Verb.HELD, data=data)
                return
            transaction.change(decision, changes, verb=Verb.RATIFIED, at=at, data=data)
            for attributes in obligations:
                # A retry must not oblige twice.
                owed = lookup.open_followups(transaction.reader, decision)
                if storable(attributes["title"]) not in [each.title for each in owed]:
                    transaction.create({**attributes, "parent_uid": decision.uid})

    return decide_on(parts, decision, actor, may_hold, append, known)


def decide_on(
    parts: Parts,
    subject: Record,
    actor: Actor,
    may_hold: MayHold,
    append: Append,
    known: Iterable[Contribution] = (),
) -> Verdict:
    """For a write to a decision or a plan, whose caller has caught up already."""
    moment = moment_of(subject, actor.session, time.monotonic() + DEFAULT_SECONDS)
    return decide(parts, moment, Terms(may_hold), append, refreshed=Refreshed([], []), known=known)


def reasons_against(actor: Actor) -> MayHold:
    """With no session, nothing can count as shown, so an unread record would hold for ever."""
    return any_reason if actor.session else lambda notice: notice.code not in UNREAD_CODES


def plan_uid(parts: Parts, text: str) -> str:
    """The same plan, presented again, is one record with one more event."""
    import hashlib

    key = parts.store.reader.log.ledger_id.encode()
    return "r" + hashlib.blake2b(storable(text).strip().encode(), key=key).hexdigest()[:25]


def _append_plan(parts: Parts, moment: Moment, verdict: Verdict) -> None:
    uid, data = plan_uid(parts, moment.text), {"verdict": verdict.stored()}
    actor = parts.acting(None, moment.session)
    if moment.agent:
        actor = replace(actor, role="agent", name=storable(moment.agent))
    patience = min(_LOCK_SECONDS, parts.store.lock_timeout, max(moment.remaining, 0.1))
    from ledger.model.catalogue import Verb
    from ledger.model.drafts import Draft

    with parts.store.transaction(actor, patience) as transaction:
        earlier = transaction.reader.get(uid)
        if earlier and not earlier.erased:
            transaction.change(earlier, {}, verb=Verb.PRESENTED, data=data)
            return
        attributes = Draft("plan", text=moment.text).attributes() | {"origin": {"gate": True}}
        transaction.create(attributes, uid=None if earlier else uid, data=data)
