"""A record's neighbours. Every arrow runs from the earlier to the later, and reads that way."""

from dataclasses import dataclass, field

from ledger import Memory, Record
from ledger.api.past_states import state_at
from ledger.model.records import (
    PARENT,
    PARTLY_SUPERSEDED_BY,
    PARTLY_SUPERSEDES,
    SUPERSEDED_BY,
    SUPERSEDES,
)

_DRAWN_PER_SIDE = 8
_LISTED = 200
# A link points back at the earlier record. This is its name from there.
_FORWARDS = {
    PARENT: "spawned",
    SUPERSEDES: "superseded by",
    PARTLY_SUPERSEDES: "partly replaced by",
    "discovered-from": "spawned",
    "depends-on": "needed by",
    "blocked-by": "blocks",
}
# These point at the later record.
_ONWARDS = {
    SUPERSEDED_BY: "superseded by",
    PARTLY_SUPERSEDED_BY: "partly replaced by",
    "blocks": "blocks",
}

Neighbour = tuple[str, Record]
"""The label of its arrow, and the record."""


@dataclass(slots=True)
class Side:
    drawn: list[Neighbour] = field(default_factory=list)
    listed: list[Neighbour] = field(default_factory=list)
    unlisted: int = 0

    def add(self, neighbour: Neighbour) -> None:
        if len(self.drawn) < _DRAWN_PER_SIDE:
            self.drawn.append(neighbour)
        elif len(self.listed) < _LISTED:
            self.listed.append(neighbour)
        else:
            self.unlisted += 1


@dataclass(slots=True)
class LinkGraph:
    earlier: Side = field(default_factory=Side)
    later: Side = field(default_factory=Side)


def graph_of(record: Record, memory: Memory, moment: str | None = None) -> LinkGraph:
    """With `moment`, `record` is as it stood then, and so is all that is drawn."""
    graph, placed = LinkGraph(), {record.uid}

    def as_then(other: Record | None) -> Record | None:
        if not (other and moment):
            return other
        return then[0] if (then := state_at(memory, other, moment)) else None

    def place(side: Side, label: str, other: Record | None) -> None:
        if other and other.uid not in placed:
            placed.add(other.uid)
            side.add((label, other))

    def named(name: str, scope: str | None = record.scope) -> Record | None:
        return as_then(memory.get(name, scope))

    for uid in record.successors:
        place(graph.later, _ONWARDS[SUPERSEDED_BY], named(uid))
    if record.parent or record.parent_uid:
        place(graph.earlier, _FORWARDS[PARENT], named(record.parent_uid or record.parent or ""))
    for link in record.links:
        place(*_outwards(graph, link.type), named(link.uid or link.id))
    for other in filter(None, map(as_then, memory.referrers(record))):
        for link_type in _links_to(record, other, memory):
            side, label = _outwards(graph, link_type)
            place(graph.earlier if side is graph.later else graph.later, label, other)
    if record.successors and not moment:
        for successor in memory.successors(record)[1:][-1:]:
            place(graph.later, "in the end by", successor)
    for mention in memory.mentions_in(f"{record.title}\n{record.text}", record.scope):
        place(graph.earlier, "cited by", as_then(mention.record))
    return graph


def _outwards(graph: LinkGraph, link_type: str) -> tuple[Side, str]:
    """The side on which a link's target stands, and the label of the arrow between them."""
    if link_type in _ONWARDS:
        return graph.later, _ONWARDS[link_type]
    if link_type.endswith("-by") and link_type not in _FORWARDS:
        return graph.later, link_type.replace("-", " ")
    return graph.earlier, _FORWARDS.get(link_type, "linked from")


def _links_to(record: Record, other: Record, memory: Memory) -> list[str]:
    pointers = [(link.type, link.uid or link.id) for link in other.links]
    pointers += [(PARENT, parent)] if (parent := other.parent_uid or other.parent) else []
    return [
        link_type
        for link_type, name in pointers
        if name in (record.uid, record.id)
        or ((target := memory.get(name, other.scope)) and target.uid == record.uid)
    ]
