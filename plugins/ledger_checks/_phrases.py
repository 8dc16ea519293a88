"""How a notice words what the ledger knows of a record."""

from collections.abc import Sequence
from dataclasses import replace

from ledger import Record
from ledger.model.framing import quoted
from ledger.model.ids import id_key
from ledger.model.records import SUPERSEDES
from ledger.model.standing import live_status

_TITLE, _REASON, _EXCERPT = 80, 140, 110


def named(record: Record) -> str:
    return f"{record.id} {quoted(record.title, _TITLE)}"


def excerpt(text: str) -> str:
    return quoted(text, _EXCERPT)


def status_facts(record: Record, chain: Sequence[Record] = ()) -> str:
    """Its live status, with the end of its chain and the reason."""
    # The chain names the successors, and with their titles.
    facts = live_status(replace(record, superseded_by=[]) if chain else record)
    if record.kind == "plan" and record.status != "superseded":
        facts += ", a draft that was never shipped"
    if chain:
        through = (
            f", by way of {', '.join(each.id for each in chain[:-1][:3])}" if len(chain) > 1 else ""
        )
        facts += f", replaced by {named(chain[-1])} ({chain[-1].status}){through}"
    if record.reason:
        facts += f" (reason: {quoted(record.reason, _REASON)})"
    return facts


def is_overruled_by(subject: Record | None, record: Record) -> bool:
    links = [link for link in subject.links if link.type == SUPERSEDES] if subject else []
    return any(link.uid == record.uid or id_key(link.id) == id_key(record.id) for link in links)
