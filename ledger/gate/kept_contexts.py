"""The words that an agent was given, kept for the timeline: a file for each decision point.

They stay on this machine and off the log, so that no record hides in another's event. Each piece
says which records it is about, so that erasure can take it out. A personal fact or a quote
is kept in its own ledger's folder, under the same name, and goes when that is erased.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import orjson

from ledger.files import open_private, private_folder, write_atomically
from ledger.model import times
from ledger.model.records import Hit, Record
from ledger.model.redaction import storable
from ledger.model.times import PLAIN_DATE
from ledger.model.verdicts import Mention, Notice, PrivateNotice

if TYPE_CHECKING:
    from ledger.gate.context import Piece

KEPT_DAYS = 90
ERASED = "[erased]"
_PERSONAL = "[It quoted your personal memory or your conversation, which a project never keeps.]"
_FOLDER = "contexts"
_NAME = rf"{PLAIN_DATE}/[0-9a-f]{{16}}"

Kept = dict[str, Any]
"""`pieces`, which joined are the context; all its `notices`; and `is_delivered`."""


def new_name() -> str:
    return f"{times.day(times.now())}/{os.urandom(8).hex()}"


def keep(
    store_folder: Path,
    name: str,
    pieces: Collection[Piece],
    notices: Iterable[tuple[Notice, str | None]],
    is_delivered: bool,
) -> None:
    """A notice about no record comes with the name that mutes it. Raises OSError."""
    said = [_piece(*each) for each in pieces]
    personal = [each.id for _, each in pieces if isinstance(each, Hit) and each.personal]
    for piece in said:
        # A lesson's id is made of its words.
        if any(each in piece["text"] for each in personal if each.count("-") > 1):
            piece["text"] = _PERSONAL
    raised = [
        _piece(notice.message, notice)
        | {"code": notice.code, "uid": notice.uid, "hold": notice.hold, "name": notice_name}
        for notice, notice_name in notices
    ]
    _write(store_folder, name, {"pieces": said, "notices": raised, "is_delivered": is_delivered})


def keep_private(own_folder: Path, name: str, hits: Iterable[tuple[str, Hit]]) -> None:
    """The lines of a context that came from the personal ledger, or from the quotes."""
    if said := [{"text": text, "kind": "record", "about": [hit.uid]} for text, hit in hits]:
        _write(own_folder, name, {"pieces": said, "notices": []})
        prune(own_folder)


def _write(store_folder: Path, name: str, kept: Kept) -> None:
    path = store_folder / _FOLDER / f"{name}.json"
    private_folder(private_folder(path.parent.parent) / path.parent.name)
    with os.fdopen(open_private(path, os.O_WRONLY), "wb") as stream:
        stream.write(orjson.dumps(storable(kept)))


def read(store_folder: Path, name: object) -> Kept | None:
    """None for one that was made on another machine, has been pruned, or is damaged."""
    if not (isinstance(name, str) and re.fullmatch(_NAME, name)):
        return None
    return _read(store_folder / _FOLDER / f"{name}.json")


def prune(store_folder: Path) -> None:
    for day in (store_folder / _FOLDER).glob("[0-9][0-9][0-9][0-9]-[01][0-9]-[0-3][0-9]"):
        if times.days_between(day.name, times.now()) > KEPT_DAYS:
            import shutil

            with suppress(FileNotFoundError):  # Another process is at it.
                shutil.rmtree(day)


def erase(
    store_folder: Path,
    uids: Collection[str],
    own_checks: Collection[str],
    quotes_it: Callable[[str], bool] | None,
) -> None:
    """`own_checks` names the contexts in which these records were the text that was checked.

    Without `quotes_it`, their text is no longer known, and so no message is spared.
    """
    erased = set(uids)
    for path in (store_folder / _FOLDER).glob("*/*.json"):
        if (kept := _read(path)) is None:
            path.unlink(missing_ok=True)
            continue
        pieces = [*kept["pieces"], *kept["notices"]]
        is_involved = f"{path.parent.name}/{path.stem}" in own_checks or any(
            erased.intersection(each["about"]) for each in pieces
        )
        doomed = [
            each
            for each in pieces
            if erased.intersection(each["about"])
            or (each["kind"] == "message" and (is_involved or quotes_it is None))
            or (each["kind"] != "frame" and quotes_it and quotes_it(each["text"]))
        ]
        for each in doomed:
            each["text"] = ERASED
        if doomed:
            write_atomically(path, orjson.dumps(kept))


def _piece(text: str, source: object) -> dict[str, Any]:
    if isinstance(source, Hit) and source.personal:
        return {"text": "", "kind": "personal", "about": [source.uid]}
    if isinstance(source, Hit):
        return {"text": text, "kind": "record", "about": _named_by(source)}
    if isinstance(source, Mention):
        records = (source.record, *source.chain, *source.candidates)
        about = [uid for each in records if each for uid in _named_by(each)]
        return {"text": text, "kind": "record" if about else "message", "about": about}
    about = [source.uid] if isinstance(source, Notice) and source.uid else []
    kind = "frame" if source == "frame" else "message"
    text = _PERSONAL if isinstance(source, PrivateNotice) else text
    return {"text": text, "kind": kind, "about": about}


def _named_by(record: Record) -> list[str]:
    """Its line has its successors' ids, and an id can be made of words."""
    return [record.uid, *record.successors]


def _read(path: Path) -> Kept | None:
    try:
        kept: Kept = orjson.loads(path.read_bytes())
        pieces = [*kept["pieces"], *kept["notices"]]
        return kept if all({"text", "kind", "about"} <= each.keys() for each in pieces) else None
    except (FileNotFoundError, ValueError, TypeError, KeyError, AttributeError):
        return None
