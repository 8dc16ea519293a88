"""`search_nodes` and `open_nodes`, in the shape of the reference memory server."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import orjson
from mcp.server.mcpserver import Context
from mcp.types import CallToolResult
from pydantic import BaseModel, Field

from ledger import Ledger, Record
from ledger.errors import AmbiguousId, NotInitialised, UnknownRecord
from ledger.model.framing import one_line, quoted
from ledger.model.records import PARENT
from ledger_hosts.mcp import results
from ledger_hosts.mcp.read_tools import with_provenance
from ledger_hosts.mcp.results import Json
from ledger_hosts.mcp.visit import Visit, absence

_RANKED = 10
_MOST_NAMES = 100
_ROOM_FOR_ONE = 4000
_MOST_RELATIONS = 30


class Entity(BaseModel):
    name: str
    entityType: str
    observations: list[str]


class Relation(BaseModel):
    start: str = Field(alias="from")
    to: str
    relationType: str


class Graph(BaseModel):
    entities: list[Entity]
    relations: list[Relation]


GraphResult = Annotated[CallToolResult, Graph]


class GraphTools:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit

    def search_nodes(
        self,
        context: Context,
        query: Annotated[str, Field(description="Matched against names, types and observations.")],
    ) -> GraphResult:
        """Search memory as a knowledge graph of entities and relations.

        For prompts written for the reference memory server; otherwise prefer `recall`.
        """
        with self._visit.open(context) as ledger:
            facts, notes = _facts(ledger)
            wanted = query.casefold()
            found = [each for each in facts if wanted in _searchable(each)]
            total = 0
            if query.strip():
                found += ledger.facts(query).records
            if query.strip() and ledger.exists:
                recalled = ledger.recall(query, _RANKED)
                found += recalled.hits
                notes += recalled.degraded
                total = recalled.total - sum(each.is_muted() for each in recalled.hits)
            return _graph(ledger, [each for each in found if not each.is_muted()], notes, total)

    def open_nodes(
        self,
        context: Context,
        names: Annotated[list[str], Field(description="Entity names, or record ids.")],
    ) -> GraphResult:
        """Open entities of the knowledge graph by name, with their relations.

        For prompts written for the reference memory server; otherwise prefer `show`.
        """
        with self._visit.open(context) as ledger:
            facts, notes = _facts(ledger)
            found: list[Record] = []
            unknown = []
            for name in names[:_MOST_NAMES]:
                try:
                    named = [each for each in facts if _name(each) == name]
                    found += named or [with_provenance(ledger, ledger.show(name))]
                except (UnknownRecord, NotInitialised):
                    unknown.append(name)
                except AmbiguousId as error:
                    notes.append(str(error))
            if len(names) > _MOST_NAMES:
                notes.append(f"Only the first {_MOST_NAMES} names were looked up.")
            return _graph(ledger, found, notes, 0, unknown)


def _facts(ledger: Ledger) -> tuple[list[Record], list[str]]:
    """The project's and the user's own, and what stood in the way of reading them."""
    personal = ledger.facts()
    if absent := absence(ledger):
        return personal.records, [*absent, *personal.degraded]
    shared = ledger.list("fact", "active")
    facts = [each for each in (*shared.records, *personal.records) if not each.erased]
    return facts, [*shared.degraded, *personal.degraded]


def _graph(
    ledger: Ledger, found: list[Record], notes: list[str], total: int, unknown: Sequence[str] = ()
) -> CallToolResult:
    records = list({each.uid: each for each in found}.values())
    entities: list[Json] = []
    relations: dict[tuple[str, str, str], Json] = {}
    room = results.ROOM
    for record in records:
        edges = list(dict.fromkeys(_edges(ledger, record)))
        own = {edge: _relation(*edge) for edge in edges[:_MOST_RELATIONS]}
        entity = _entity(record, len(edges) - len(own))
        room -= results.size_of([entity, *own.values()])
        if room < 0 and entities:
            break
        entities.append(entity)
        relations |= own
    notes = results.faults_in([*notes, *ledger.warnings])
    if omitted := max(total, len(records)) - len(entities):
        notes.append(
            f"Left out for space: at least {omitted}. Ask for less, or page with `recall`."
        )
    # The shape has no other place for it, and some clients show the model nothing else.
    if notes:
        entities.append({"name": "recall-ledger", "entityType": "notice", "observations": notes})
    graph = {"entities": entities, "relations": [*relations.values()]}
    missing = [
        f"No entity is named {name}" for name in results.few([quoted(n, 80) for n in unknown])
    ]
    text = orjson.dumps(graph, option=orjson.OPT_INDENT_2).decode()
    return results.raw_result([text, results.framed([*notes, *missing])], graph)


def _was_entity(record: Record) -> bool:
    """Whether it mirrors an entity in a memory server's file, and so can be given back as one."""
    in_json = record.source is not None and record.source.path.endswith((".json", ".jsonl"))
    return record.kind == "fact" and in_json and record.text[:2] in ("", "- ")


def _name(record: Record) -> str:
    return one_line(record.title if _was_entity(record) else record.id)


def _searchable(record: Record) -> str:
    return "\n".join([record.id, record.title, *record.tags, *_statements(record)]).casefold()


def _statements(record: Record) -> list[str]:
    if not _was_entity(record):
        repeats_title = record.text.strip() == record.title
        return [record.title, *([] if repeats_title else record.text.split("\n\n"))]
    related = {f"{record.title} {each.type.replace('-', ' ')} {each.id}" for each in record.links}
    return [each for each in f"\n{record.text}".split("\n- ") if each not in related]


def _entity(record: Record, more_relations: int) -> Json:
    statements = [one_line(each) for each in _statements(record) if each.strip()]
    observations, room = [], _ROOM_FOR_ONE
    for statement in statements:
        if room > 0:
            observations.append(one_line(statement, room))
        room -= len(statement)
    if room < 0 or more_relations:
        cut = f"{max(-room, 0)} characters and {more_relations} relations"
        observations.append(f"Left out for space: {cut}. Use `show` with {record.id}.")
    is_entity = _was_entity(record)
    if not is_entity or record.status != "active" or record.missing_from_source:
        observations.insert(0, f"Status: {results.standing_of(results.entry_of(record))}")
    kind = one_line(record.tags[0]) if is_entity and record.tags else record.kind
    return {"name": _name(record), "entityType": kind, "observations": observations}


def _edges(ledger: Ledger, record: Record) -> Iterator[tuple[str, str, str]]:
    """In both directions, as the reference gives them."""
    incoming = ledger.memory.referrers(record) if ledger.exists else []
    for source in (record, *incoming):
        targets = [(link.type, link.id) for link in source.links]
        targets += [(PARENT, source.parent)] if source.parent else []
        for relation, name in targets:
            target = ledger.memory.get(name, source.scope) if ledger.exists else None
            if source is record or (target and target.uid == record.uid):
                yield _name(source), _name(target) if target else one_line(name), relation


def _relation(start: str, end: str, relation: str) -> Json:
    return {"from": start, "to": end, "relationType": relation.replace("-", "_")}
