"""What the log keeps of sources and branches, and which records belong to which file."""

from typing import TYPE_CHECKING

from ledger.mirror.diff.statements import Keys
from ledger.model.catalogue import Verb
from ledger.store.reader import Reader, Stream

if TYPE_CHECKING:
    from ledger.store.transaction import Transaction

PAGE = 2000


def path_of(reader: Reader, source_uid: str) -> str | None:
    """None once all its records are erased: a file's name often repeats its title."""
    after, limit = 0, 1
    while page := reader.records_of(source_uid, after, limit):
        if path := next((record.source.path for record in page if record.source), None):
            return path
        after, limit = page[-1].position, PAGE
    return None


def note_place(transaction: "Transaction", keys: Keys, path: str, *, mirrored: bool) -> None:
    uid = keys.source_uid(path)
    known = transaction.reader.stream(uid)
    if known is None or known.state.get("mirrored") != mirrored:
        event_type = (Verb.ADDED if mirrored else Verb.FORGOTTEN).of("source")
        transaction.note(uid, event_type, {"mirrored": mirrored}, {"path": path})


def is_live_service(reader: Reader, uid: str) -> bool:
    known = reader.stream(uid)
    return bool(known and known.state.get("mirrored"))


def note_service(transaction: "Transaction", uid: str, name: str, at: str) -> None:
    transaction.note(
        uid, Verb.REFRESHED.of("service"), {"mirrored": True, "at": at}, {"name": name}
    )


def note_branch(
    transaction: "Transaction", keys: Keys, name: str, clone: str, source_uid: str
) -> None:
    """So that the file is read again when the branch is gone."""
    uid = "b" + keys.digest("branch", name, clone, length=25)
    known = transaction.reader.stream(uid)
    if not (known and known.state.get(source_uid)):
        # A stream's state is all its events merged, so each file is a key of its own.
        data = {"live": True, "by": clone, source_uid: True}
        transaction.note(uid, Verb.DIVERGED.of("branch"), data, {"name": name})


def sources_of(branch: Stream) -> list[str]:
    return [name for name, value in branch.state.items() if value is True and name != "live"]


def note_ended(transaction: "Transaction", branch: Stream) -> None:
    current = transaction.reader.stream(branch.uid)
    if current and current.version == branch.version:
        data = {"live": False, **dict.fromkeys(sources_of(branch), False)}
        transaction.note(branch.uid, Verb.ENDED.of("branch"), data)
