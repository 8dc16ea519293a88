"""Recalls records through the paths and symbols that a text cites, whatever their topic."""

import os
import re
import time
from collections.abc import Iterator
from typing import NamedTuple

from ledger import Hit, Memory, Moment, Record
from ledger.text.document import document_of
from ledger.text.paths import Reference, is_compound, names_a_file, references_in

_NAMES_TRIED = 60
_NAMES_HOWEVER_SLOW, _SECONDS = 12, 1.0
_CANDIDATES = 12
_FEW_NAMES, _WORDS_IN_A_RARE_SYMBOL = 6, 3
_FOR_EACH_NAME = 2
# A path that more records name than this ties none of them to a plan.
_COMMON_FROM = 6
_AROUND = 140
# Every project has these, and many of its records name them.
_EVERYWHERE = re.compile(
    r"(?i)(?:readme|changelog|agents|claude|index|main|__init__|mod|lib|package|pyproject|cargo|"
    r"setup|config|settings|utils|types|page|route|contributing|architecture|ci|release)\.\w+"
    r"|\.github/workflows/(?:ci\.\w+)?|\w+\.md|(?-i:[a-z]+)"
)


class ByCode(NamedTuple):
    hits: list[Hit]
    untried: list[str]
    """The names that there was no room or no time to look up."""


def code_names(text: str) -> list[str]:
    """The paths and symbols, once each. A code sample's symbols are mostly its language's own."""
    found = [each for each in references_in(text) if _is_code(each)]
    in_samples = {each for each in found if document_of(text).sentence_at(each.start).block.is_code}
    found = [each for each in found if each.kind == "path" or each not in in_samples]
    found.sort(key=lambda each: each in in_samples)
    return list(dict.fromkeys(each.name for each in found))


def _is_code(reference: Reference) -> bool:
    if reference.kind == "path":
        name = reference.name
        is_folder = (
            name.count("/") > 1 and name[0] != "/" and (reference.in_code or name[-1] == "/")
        )
        return is_folder or names_a_file(name)
    return reference.kind == "symbol" and (reference.in_code or is_compound(reference.name))


def recalled_by_code(moment: Moment, memory: Memory) -> ByCode:
    names = [name for name in code_names(moment.text) if not _EVERYWHERE.fullmatch(name)]
    folders = [name.rpartition("/")[0] + "/" for name in names if name.count("/") > 1]
    if len(names) > _FEW_NAMES:
        # Among many names, some are in any project's records by chance.
        names, folders = [name for name in names if _is_distinctive(name, memory)], []
    rankings: list[tuple[bool, int, list[Hit]]] = []
    deadline = time.monotonic() + _SECONDS
    for name in list(dict.fromkeys([*names, *folders]))[:_NAMES_TRIED]:
        is_slow = len(rankings) >= _NAMES_HOWEVER_SLOW and time.monotonic() > deadline
        if is_slow or moment.remaining <= 0:
            break
        found = list(_naming(memory, name))
        if len({hit.uid for hit in found}) > _COMMON_FROM:
            found = []
        if name not in names:
            # Of a neighbour in the same folder, only shipped work is worth a line.
            found = [hit for hit in found if (hit.kind, hit.status) == ("task", "done")]
        rankings.append((name not in names, len(found), _best(found)))
    # A name that few records have says the most.
    rankings.sort(key=lambda each: each[:2])
    hits: dict[str, Hit] = {}
    for hit in (hit for *_, best in rankings for hit in best):
        hits.setdefault(hit.uid, hit)
    return ByCode(list(hits.values()), names[len(rankings) :])


def _is_distinctive(name: str, memory: Memory) -> bool:
    """A file of this very project, or a symbol of three words."""
    if "/" in name or names_a_file(name):
        return "/" in name and os.path.lexists(memory.root / name) and names_a_file(name)
    return len(re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)) >= _WORDS_IN_A_RARE_SYMBOL


def _best(hits: list[Hit]) -> list[Hit]:
    """Curated records before notes, and the newest first."""
    distinct = {hit.uid: hit for hit in reversed(hits)}.values()
    newest = sorted(distinct, key=lambda hit: hit.status_at or hit.created_at, reverse=True)
    return sorted(newest, key=lambda hit: hit.kind == "journal")[:_FOR_EACH_NAME]


def _naming(memory: Memory, name: str) -> Iterator[Hit]:
    listing = memory.records(paths=[name], order="newest", limit=_CANDIDATES)
    for record in (*memory.naming(name, limit=_CANDIDATES), *listing):
        passage = _passage(record, name)
        if passage is None or record.is_gate_draft or {"noise", "document"} & {*record.tags}:
            continue
        if memory.is_the_text(record):
            continue
        tasks = _tasks_behind(memory, record)
        yield from (Hit.of(task, why=f"{record.id} ties it to {name}") for task in tasks)
        if not record.fields.get("commit"):
            yield Hit.of(record, passage=passage, why=f"names {name}")


def _passage(record: Record, name: str) -> str | None:
    """The words around the name. A file may be cited with fewer of its folders."""
    fields = [each for value in record.fields.values() for each in _strings(value)]
    text = "\n".join([record.text, record.title, *fields])
    parts = name.split("/")
    tails = ["/".join(parts[start:]) for start in range(1, len(parts)) if names_a_file(name)]
    shorter = [
        rf"(?<![\w/.-]){re.escape(tail)}" for tail in tails if not _EVERYWHERE.fullmatch(tail)
    ]
    spellings = "|".join([rf"(?<![\w-]){re.escape(name)}", *shorter])
    if name.isalpha() and not is_compound(name):
        spellings = rf"(?<=`){name}|\b{name}(?=[(`])"
    match = re.search(rf"(?:{spellings})" + (r"(?![\w-])" if parts[-1] else ""), text)
    if match is None:
        return None
    start = text.rfind(" ", 0, max(0, match.start() - _AROUND)) + 1
    return ("…" if start > 0 else "") + text[start : match.end() + 4 * _AROUND]


def _strings(value: object) -> list[str]:
    return [
        each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)
    ]


def _tasks_behind(memory: Memory, record: Record) -> list[Record]:
    """The task that a note belongs to, or that a commit's subject names."""
    if record.kind != "journal":
        return []
    parent = record.parent_uid or record.parent
    named = [each.record for each in memory.mentions_in(record.title)]
    found = [memory.get(parent, record.scope) if parent else None, *named]
    return [each for each in found if each and each.kind == "task"]
