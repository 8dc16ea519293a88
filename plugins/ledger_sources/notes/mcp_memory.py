"""The knowledge graph of the MCP memory server and its forks. Each entity is a fact."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ledger import hookimpl
from ledger.errors import InvalidInput
from ledger.model.drafts import MAX_ID_LENGTH, Draft
from ledger.model.ids import id_key, split_key
from ledger.model.records import Link
from ledger.model.sources import Parsed, SourceFile, SourceFormat, SourceWarning
from ledger_sources.syntax.json_lines import load_json_file, read_rows, sample_rows
from ledger_sources.syntax.values import LooseRow, as_text
from ledger_sources.trackers.tasks import RELATED, link_type

_ONE_DOCUMENT = re.compile(r'\s*\{\s*"(?:entities|relations)"\s*:\s*\[')
# A graph's "replaces" or "supersedes" is about things, so it must not withdraw a record.
_RESERVED_LINKS = re.compile(r"parent|(?:partly-)?supersede.*")


class McpMemory:
    name = "mcp-memory"
    patterns = ("memory.jsonl", "memory.json", "*-memory.jsonl", "**/.aim/memory*.jsonl")

    def detect(self, file: SourceFile) -> int:
        if _ONE_DOCUMENT.match(file.head):
            return 90 if '"observations"' in file.head else 0
        rows = map(LooseRow, sample_rows(file))
        marks = ("entity_type", "relation_type", "observations")
        own = any(
            row.get("type") == "_aim" or (_type(row) and any(m in row for m in marks))
            for row in rows
        )
        return 95 if own else 0

    def parse(self, file: SourceFile) -> Iterator[Parsed]:
        graph = _Graph()
        if _ONE_DOCUMENT.match(file.head):
            yield from graph.read_document(LooseRow(load_json_file(file)))
        else:
            yield from read_rows(file, graph.read_row)
        yield from graph.facts()


@hookimpl
def register_sources() -> list[SourceFormat]:
    return [McpMemory()]


class _Graph:
    def __init__(self) -> None:
        self._entities: list[tuple[LooseRow, int | None]] = []
        self._relations: defaultdict[str, list[tuple[LooseRow, int | None]]] = defaultdict(list)

    def read_row(self, raw: dict[str, Any], line: int | None) -> Iterator[SourceWarning]:
        row = LooseRow(raw)
        if _type(row) == "entity":
            if not row.text("name"):
                raise InvalidInput("The entity has no name.")
            self._entities.append((row, line))
        elif _type(row) == "relation":
            if not (row.text("from") and row.text("to")):
                raise InvalidInput('The relation lacks its "from" or its "to".')
            self._relations[row.text("from")].append((row, line))
        elif row.get("type") != "_aim":
            yield SourceWarning("It is neither an entity nor a relation, so it was left out.", line)

    def read_document(self, document: LooseRow) -> Iterator[SourceWarning]:
        for key, row_type in (("entities", "entity"), ("relations", "relation")):
            for number, entry in enumerate(document.items(key), 1):
                try:
                    stated = entry if isinstance(entry, dict) else {}
                    yield from self.read_row({**stated, "type": row_type}, None)
                except InvalidInput as error:
                    yield SourceWarning(f"Entry {number} of {key}: {error}", lost_record=True)

    def facts(self) -> Iterator[Draft]:
        """One for each entity, and one for each name that only relations start from."""
        names = {row.text("name") for row, _ in self._entities}
        unlisted = [
            (LooseRow({"name": name}), relations[0][1])
            for name, relations in self._relations.items()
            if name not in names
        ]
        for entity, line in (*self._entities, *unlisted):
            name = entity.text("name")
            relations = [row for row, _ in self._relations.get(name, ())]
            statements = [*map(_observation, entity.items("observations")), *map(_said, relations)]
            yield Draft(
                "fact",
                name,
                "\n".join(f"- {statement}" for statement in statements if statement),
                id=name if _can_be_id(name) else None,
                links=[_link(row) for row in relations if _can_be_id(row.text("to"))],
                tags=[*entity.names("entity_type"), *entity.names("tags")],
                created_at=entity.date("created_at"),
                updated_at=entity.date("updated_at", "last_modified"),
                line=line,
                key=name,
            )


def _type(row: LooseRow) -> str | None:
    stated = row.text("type").lower()
    return stated if stated in ("entity", "relation") else None


def _observation(entry: object) -> str:
    stated = LooseRow(entry).text("content", "text") if isinstance(entry, dict) else ""
    return stated or as_text(entry)


def _said(relation: LooseRow) -> str:
    verb = link_type(relation.text("relation_type")).replace("-", " ") or "relates to"
    return f"{relation.text('from')} {verb} {relation.text('to')}"


def _link(relation: LooseRow) -> Link:
    stated = link_type(relation.text("relation_type")) or RELATED
    return Link(RELATED if _RESERVED_LINKS.fullmatch(stated) else stated, relation.text("to"))


def _can_be_id(name: str) -> bool:
    """A name such as "Phase 1" would make every "Phase 2" in a plan look like a citation."""
    tracker_like = split_key(id_key(name))[0] is not None or not any(map(str.isalpha, name))
    return len(name) <= MAX_ID_LENGTH and name.isprintable() and not tracker_like
