"""From an id as someone wrote it to the record that they meant, and on along its links."""

from collections.abc import Callable, Sequence

from ledger.errors import AmbiguousId, UnknownRecord
from ledger.model.ids import NUMBERED_BY_FILE, is_uid
from ledger.model.records import PARENT, Link, Record
from ledger.store.keys import alias_keys, reference_key
from ledger.store.reader import Reader


def resolve(reader: Reader, spelling: str, scope: str | None = None) -> list[Record]:
    """The records that `spelling` can mean. It may be a uid, an id, or `scope:id`."""
    spelling = spelling.strip()
    if is_uid(spelling) and (record := reader.get(spelling)):
        return [record]
    key = reference_key(spelling)
    if found := reader.with_keys([key]).get(key):
        return narrowed(found, spelling, scope)
    named_scope, _, bare = spelling.rpartition(":")
    if not named_scope:
        return []
    key = reference_key(bare)
    found = reader.with_keys([key]).get(key, [])
    return narrowed([each for each in found if in_scope(each, named_scope)], bare, None)


def one(reader: Reader, spelling: str) -> Record:
    found = resolve(reader, spelling)
    if not found:
        raise UnknownRecord(
            f"No record has the id {spelling!r}.", "`ledger recall WORDS` finds one by its text."
        )
    if len(found) > 1:
        choices = "; ".join(f"{each.uid} ({each.source or each.title})" for each in found)
        raise AmbiguousId(
            f"The id {spelling!r} is ambiguous: {len(found)} records have it.",
            f"Use a uid: {choices}.",
        )
    return found[0]


def in_scope(record: Record, scope: str) -> bool:
    """A folder's last part is enough to name it."""
    return f"/{record.scope or ''}".lower().endswith(f"/{scope.lower()}")


def narrowed(found: list[Record], spelling: str, scope: str | None) -> list[Record]:
    """Of the records that share an id key, those that nothing tells apart."""
    key = reference_key(spelling)
    all_decisions = all(each.kind == "decision" for each in found)
    is_contested = len({NUMBERED_BY_FILE in each.origin for each in found}) > 1
    preferences: tuple[Callable[[Record], bool], ...] = (
        lambda each: scope is not None and each.scope == scope,
        lambda each: not each.missing_from_source and not each.erased,
        # A decision that names this as its former id is that decision, moved.
        lambda each: all_decisions and reference_key(each.id) != key,
        # A tracker's random ids can differ in zero padding alone.
        lambda each: each.kind == "task" and each.id.lower() == spelling.lower(),
        # A file took a number that the ledger had given out.
        lambda each: is_contested and each.id.lower() == spelling.lower(),
        lambda each: NUMBERED_BY_FILE in each.origin,
    )
    for prefers in preferences:
        if len(found) > 1:
            found = [each for each in found if prefers(each)] or found
    return found


def links_of(record: Record) -> list[Link]:
    """With the link to its parent."""
    parent = record.parent_uid or record.parent
    return [*record.links, *([Link(PARENT, parent, record.parent_uid)] if parent else [])]


def target_of(reader: Reader, record: Record, link: Link) -> Record | None:
    """None while the link dangles or is ambiguous."""
    found = resolve(reader, link.uid or link.id, record.scope)
    others = [each for each in found if each.uid != record.uid]
    return others[0] if len(others) == 1 else None


def referrers(reader: Reader, record: Record, types: Sequence[str] = ()) -> list[Record]:
    """The records that link to this one, oldest first. With `[PARENT]`, its children."""
    names = {record.uid, *alias_keys(record)}
    candidates = reader.get_many(reader.pointing_at(names, types)).values()
    meant: dict[tuple[str, str | None], bool] = {}

    def means_it(other: Record, link: Link) -> bool:
        name = link.uid or reference_key(link.id)
        if name not in names or (types and link.type not in types):
            return False
        if (name, other.scope) not in meant:
            target = target_of(reader, other, link)
            meant[name, other.scope] = target is not None and target.uid == record.uid
        return meant[name, other.scope]

    found = [each for each in candidates if any(means_it(each, link) for link in links_of(each))]
    return sorted(found, key=lambda each: each.position)


def successor_chain(reader: Reader, record: Record) -> list[Record]:
    """What replaced it, and what replaced that. Where there are several, the newest."""
    chain: list[Record] = []
    seen = {record.uid}
    following = record.successors or record.partial_successors
    while later := reader.get_many(uid for uid in following if uid not in seen):
        chain.append(max(later.values(), key=lambda each: (each.created_at, each.position)))
        seen.update(later)
        following = chain[-1].successors
    return chain


def open_followups(reader: Reader, record: Record) -> list[Record]:
    """Its own, and those of its subtasks and notes."""
    family = {record.uid: record}
    unvisited = [record]
    while unvisited:
        children = referrers(reader, unvisited.pop(), [PARENT])
        unvisited += [each for each in children if each.uid not in family]
        family.update((each.uid, each) for each in children)
    del family[record.uid]
    return [each for each in family.values() if (each.kind, each.status) == ("followup", "open")]
