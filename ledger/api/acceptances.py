"""Judges decisions that were accepted in their files. That has happened, so it can only warn."""

from __future__ import annotations

import math
import time
from typing import TYPE_CHECKING

from ledger.errors import InvalidInput, StoreUnavailable, VersionConflict
from ledger.gate import Judgement, Terms, no_reason
from ledger.gate.moments import DEFAULT_SECONDS, moment_of
from ledger.model.catalogue import Verb
from ledger.model.events import Actor

if TYPE_CHECKING:
    from ledger.api.parts import Parts
    from ledger.model.records import Record


def review(
    parts: Parts, uids: list[str], stop: float = math.inf, deadline: float = math.inf
) -> list[str]:
    """Returns warnings. None is begun after `stop`: the next sync offers the rest again."""
    warnings: list[str] = []
    for done, uid in enumerate(uids):
        try:
            if time.monotonic() > stop:
                raise StoreUnavailable("There was no time.")
            decision = parts.store.reader.get(uid)
            if decision and decision.status == "accepted":
                parts.progress("Checking accepted decisions", done, len(uids))
                warnings += _review(parts, decision, deadline)
        except (StoreUnavailable, VersionConflict) as error:
            parts.mirror.defer(uids[done:])
            left = f"{len(uids) - done:,} newly accepted decision(s) are not checked yet"
            return [*warnings, f"{left}: {error.cause} `ledger sync` checks them."]
        except InvalidInput as error:
            warnings.append(f"{decision.id if decision else uid} was not checked: {error}")
    return warnings


def _review(parts: Parts, decision: Record, deadline: float) -> list[str]:
    moment = moment_of(decision, None, min(deadline, time.monotonic() + DEFAULT_SECONDS))
    judgement = Judgement(parts.shelf, parts.plugins, moment, Terms(no_reason))
    actor = Actor("file", branch=parts.location.branch)
    patience = min(parts.store.lock_timeout, max(moment.remaining, 0.1))
    with parts.store.transaction(actor, patience) as transaction:
        data = {"verdict": judgement.verdict.stored()}
        transaction.change(decision, {}, verb=Verb.RATIFIED, data=data)
    return [
        f"{decision.id} was accepted in {decision.source}: {notice.message}"
        for notice in judgement.remember().notices
    ]
