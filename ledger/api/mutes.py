"""What the owner has muted, and muting a notice that is about no record."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ledger.api.parts import Parts
from ledger.errors import InvalidInput
from ledger.gate import kept_contexts, muted_notices
from ledger.model.catalogue import Verb
from ledger.model.kinds import KINDS
from ledger.model.records import Record
from ledger.store.reader import Stream

_ALL = 2**62


@dataclass(slots=True, frozen=True)
class MutedNotice:
    name: str
    code: str
    context: str
    message: str
    """Empty where its words are not kept on this machine."""


@dataclass(slots=True, frozen=True)
class Muted:
    records: list[Record]
    notices: list[MutedNotice]


def muted(parts: Parts) -> Muted:
    reader = parts.store.reader
    events = reader.log.latest(_ALL, types=[Verb.MUTED.of(kind) for kind in KINDS])
    found = reader.get_many(each.record for each in events)
    newest_first = (found[uid] for uid in dict.fromkeys(each.record for each in events))
    records = [each for each in newest_first if each.muted and not each.erased]
    return Muted(records, [_notice(parts, each) for each in muted_notices.muted(reader).values()])


def mute_notice(parts: Parts, name: str, code: str, context: str, is_muted: bool) -> None:
    # These three go into the permanent part of an event, where no text may stand.
    if not re.fullmatch(r"n[0-9a-f]{25} [\w.-]{1,80} [0-9a-f/-]{0,40}", f"{name} {code} {context}"):
        raise InvalidInput("That is not the name of a notice.")
    with parts.store.transaction(parts.actor) as transaction:
        if (name in muted_notices.muted(transaction.reader)) != is_muted:
            said = {"code": code, "context": context} if is_muted else {}
            verb = Verb.MUTED if is_muted else Verb.UNMUTED
            transaction.note(name, verb.of("notice"), {"muted": is_muted, **said})


def _notice(parts: Parts, stream: Stream) -> MutedNotice:
    context = stream.state["context"]
    kept = kept_contexts.read(parts.store.folder, context) or {"notices": []}
    messages = (each["text"] for each in kept["notices"] if each["name"] == stream.uid)
    return MutedNotice(stream.uid, stream.state["code"], context, next(messages, ""))
