"""Reads the evaluation data into one shape: records in the native format, and their queries."""

import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

Row = dict[str, Any]


@dataclass(frozen=True)
class Query:
    id: str
    text: str
    relevant: frozenset[str]
    held_out: bool
    """No setting was chosen by looking at it."""
    before: str | None = None
    has_old_link: bool = False


@dataclass(frozen=True)
class Dataset:
    name: str
    records: list[Row]
    queries: list[Query]


def read_lines(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def whole_text(record: Row) -> str:
    return f"{record.get('title', '')}\n{record['text']}".strip()


def link_sets(folder: Path) -> list[Dataset]:
    """Each subfolder has a project's `corpus.jsonl`, and `queries.jsonl` with what each linked."""
    return [_link_set(path.parent) for path in sorted(folder.glob("*/corpus.jsonl"))]


def conversations(folder: Path) -> list[Dataset]:
    """LoCoMo, one conversation a file. The first two are the tuning part."""
    paths = sorted(folder.glob("*.json"))
    return [_conversation(path, held_out=number >= 2) for number, path in enumerate(paths)]


def _link_set(folder: Path) -> Dataset:
    records = [
        {name: row[name] for name in ("id", "kind", "title", "text")}
        | {"created_at": row["created"]}
        for row in sorted(read_lines(folder / "corpus.jsonl"), key=lambda row: row["created"])
    ]
    asked = sorted(read_lines(folder / "queries.jsonl"), key=lambda row: row["created"])
    queries = [
        Query(
            row["id"],
            row["text"],
            frozenset(row["relevant"]),
            held_out=number >= len(asked) / 2,
            before=row["created"],
            has_old_link=row["max_gap_hours"] > 24,
        )
        for number, row in enumerate(asked)
    ]
    return Dataset(folder.name, records, queries)


def _conversation(path: Path, *, held_out: bool) -> Dataset:
    content = json.loads(path.read_text(encoding="utf-8"))
    records = [
        _turn(turn, session, content[f"{session}_date_time"])
        for session in content
        if re.fullmatch(r"session_\d+", session)
        for turn in content[session]
    ]
    ids = {record["id"] for record in records}
    queries = [
        Query(str(number), asked["question"], frozenset(evidence), held_out)
        for number, asked in enumerate(content["qa"])
        if (evidence := ids & set(re.findall(r"D\d+:\d+", " ".join(asked["evidence"]))))
    ]
    return Dataset(path.stem, records, queries)


def _turn(turn: Row, session: str, when: str) -> Row:
    picture = f" [{turn['blip_caption']}]" if turn.get("blip_caption") else ""
    return {
        "id": turn["dia_id"],
        "kind": "journal",
        "text": f"{turn['speaker']}: {turn['text']}{picture}",
        "parent": session,
        "created_at": datetime.strptime(when, "%I:%M %p on %d %B, %Y")
        .replace(tzinfo=UTC)
        .isoformat(),
    }
