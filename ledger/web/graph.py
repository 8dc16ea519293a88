"""Lays out a record's neighbours: what it stands on to the left, what came of it to the right."""

from dataclasses import dataclass

from ledger import Memory, Record
from ledger.model.records import (
    PARENT,
    PARTLY_SUPERSEDED_BY,
    PARTLY_SUPERSEDES,
    SUPERSEDED_BY,
    SUPERSEDES,
)

NODE_WIDTH, NODE_HEIGHT = 230, 50
_COLUMN_GAP, _ROW_GAP = 156, 14
_DRAWN_PER_SIDE = 10
# What a link is called from its far end.
_FROM_THE_OTHER_SIDE = {
    PARENT: "spawned",
    SUPERSEDES: "superseded by",
    PARTLY_SUPERSEDES: "partly replaced by",
    "discovered-from": "spawned",
    "depends-on": "needed by",
}
_TOWARDS_THE_LATER = (SUPERSEDED_BY, PARTLY_SUPERSEDED_BY)

Side = dict[str, tuple[str, Record]]
"""Uid to the relation's name and the record."""


@dataclass(slots=True, frozen=True)
class Node:
    record: Record
    x: int
    y: int
    relation: str = ""
    curve: str = ""
    """An SVG path to the record in the middle."""
    label_x: int = 0


@dataclass(slots=True, frozen=True)
class Graph:
    centre: Node
    nodes: list[Node]
    undrawn: list[tuple[str, Record]]
    width: int
    height: int


def graph_of(record: Record, memory: Memory) -> Graph:
    earlier, later = _neighbours(record, memory)
    left, right = ([*side.values()][:_DRAWN_PER_SIDE] for side in (earlier, later))
    step, row = NODE_WIDTH + _COLUMN_GAP, NODE_HEIGHT + _ROW_GAP
    height = max(len(left), len(right), 1) * row - _ROW_GAP
    centre = Node(record, step if left else 0, (height - NODE_HEIGHT) // 2)
    nodes = []
    for side, x in ((left, 0), (right, centre.x + step)):
        top = (height - len(side) * row + _ROW_GAP) // 2
        for index, (relation, other) in enumerate(side):
            nodes.append(_node(other, relation, x, top + index * row, centre))
    undrawn = [each for side in (earlier, later) for each in [*side.values()][_DRAWN_PER_SIDE:]]
    return Graph(centre, nodes, undrawn, centre.x + NODE_WIDTH + (step if right else 0), height)


def _node(record: Record, relation: str, x: int, y: int, centre: Node) -> Node:
    to_the_left = x < centre.x
    own, middle = (x + NODE_WIDTH, centre.x) if to_the_left else (x, centre.x + NODE_WIDTH)
    own_y, middle_y = y + NODE_HEIGHT // 2, centre.y + NODE_HEIGHT // 2
    # Level for most of its length, so that the label has a line to sit on.
    bend = middle + (own - middle) // 4
    curve = f"M{own} {own_y} H{bend} C{middle} {own_y} {bend} {middle_y} {middle} {middle_y}"
    return Node(record, x, y, relation, curve, (own + bend) // 2)


def _neighbours(record: Record, memory: Memory) -> tuple[Side, Side]:
    earlier: Side = {}
    later: Side = {}

    def place(side: Side, relation: str, other: Record | None) -> None:
        if other and other.uid not in (record.uid, *earlier, *later):
            side[other.uid] = (relation.replace("-", " "), other)

    for index, successor in enumerate(memory.successors(record)):
        how = "superseded by" if record.successors else "partly replaced by"
        place(later, "and then by" if index else how, successor)
    if record.parent:
        place(earlier, "part of", memory.get(record.parent_uid or record.parent, record.scope))
    for link in record.links:
        side = later if link.type.endswith("-by") else earlier
        place(side, link.type, memory.get(link.uid or link.id, record.scope))
    for other in memory.referrers(record, *_TOWARDS_THE_LATER):
        place(earlier, "supersedes", other)
    for link_type, relation in _FROM_THE_OTHER_SIDE.items():
        for other in memory.referrers(record, link_type):
            place(later, relation, other)
    for other in memory.referrers(record):
        place(later, "linked from", other)
    for mention in memory.mentions_in(f"{record.title}\n{record.text}", record.scope):
        place(earlier, "cites", mention.record)
    return earlier, later
