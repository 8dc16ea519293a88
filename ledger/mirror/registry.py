"""What the log keeps of sources and branches, and which records belong to which file."""

from typing import TYPE_CHECKING

from ledger.mirror.diff.statements import Keys
from ledger.model.records import Record
from ledger.store.reader import Reader, Stream

if TYPE_CHECKING:
    from ledger.store.transaction import Transaction

_PAGE = 2000
# Hops along the index from one source to the next, however many records each has.
_SOURCES = """
WITH RECURSIVE hop(source) AS (
  SELECT min(source) FROM records
  UNION ALL
  SELECT (SELECT min(source) FROM records WHERE source > hop.source) FROM hop
  WHERE hop.source IS NOT NULL
) SELECT source FROM hop WHERE source IS NOT NULL"""


def source_uids(reader: Reader) -> set[str]:
    """Of every file that has records."""
    return {uid for (uid,) in reader.connection.execute(_SOURCES)}


def changed_since(reader: Reader, position: int) -> set[str]:
    """Uids of the records that have an event past that position."""
    sql = "SELECT uid FROM records WHERE changed > ?"
    return {uid for (uid,) in reader.connection.execute(sql, [position])}


def has_records(reader: Reader, source_uid: str) -> bool:
    return bool(
        reader.connection.execute("SELECT 1 FROM records WHERE source = ? LIMIT 1", [source_uid])
    )


def records_of(reader: Reader, source_uid: str, after: int = 0, limit: int = _PAGE) -> list[Record]:
    """Oldest first, as stored."""
    rows = reader.connection.execute(
        "SELECT uid FROM records WHERE source = ? AND position > ? ORDER BY position LIMIT ?",
        [source_uid, after, limit],
    )
    return sorted(reader.stored(uid for (uid,) in rows).values(), key=lambda each: each.position)


def path_of(reader: Reader, source_uid: str) -> str | None:
    """None once all its records are erased: a file's name often repeats its title."""
    after, limit = 0, 1
    while page := records_of(reader, source_uid, after, limit):
        if path := next((record.source.path for record in page if record.source), None):
            return path
        after, limit = page[-1].position, _PAGE
    return None


def note_place(transaction: "Transaction", keys: Keys, path: str, *, mirrored: bool) -> None:
    uid = keys.source_uid(path)
    known = transaction.reader.stream(uid)
    if known is None or known.state.get("mirrored") != mirrored:
        event_type = "source.added" if mirrored else "source.forgotten"
        transaction.note(uid, event_type, {"mirrored": mirrored}, {"path": path})


def note_branch(
    transaction: "Transaction", keys: Keys, name: str, clone: str, source_uid: str
) -> None:
    """So that the file is read again when the branch is gone."""
    uid = "b" + keys.digest("branch", name, clone, length=25)
    known = transaction.reader.stream(uid)
    if not (known and known.state.get(source_uid)):
        # A stream's state is all its events merged, so each file is a key of its own.
        data = {"live": True, "by": clone, source_uid: True}
        transaction.note(uid, "branch.diverged", data, {"name": name})


def sources_of(branch: Stream) -> list[str]:
    return [name for name, value in branch.state.items() if value is True and name != "live"]


def note_ended(transaction: "Transaction", branch: Stream) -> None:
    current = transaction.reader.stream(branch.uid)
    if current and current.version == branch.version:
        data = {"live": False, **dict.fromkeys(sources_of(branch), False)}
        transaction.note(branch.uid, "branch.ended", data)
