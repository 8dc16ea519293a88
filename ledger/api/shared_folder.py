"""share."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ledger.api import sources
from ledger.api.refresh import drain_inbox
from ledger.config import load_config
from ledger.errors import InvalidInput, StoreUnavailable
from ledger.git import run_git
from ledger.model.sources import ImportReport
from ledger.share import setup
from ledger.share.handles import is_from_file
from ledger.share.outbox import Outbox
from ledger.share.publisher import ids_present

if TYPE_CHECKING:
    from ledger.api.parts import Parts
    from ledger.share.folder import SharedFolder


@dataclass(slots=True, frozen=True)
class Published:
    id: str
    kind: str
    status: str
    title: str
    is_from_file: bool
    """Then only its status and mutes go."""


@dataclass(slots=True)
class Sharing(ImportReport):
    """The counts of an import are of what was received."""

    folder: str = ""
    on: bool = False
    findings: bool = False
    published: list[Published] = field(default_factory=list)
    """The records whose changes the folder lacked."""
    kept_back: dict[str, int] = field(default_factory=dict)
    """How many records stay on this machine, for each reason."""


def share(
    parts: Parts, path: str | os.PathLike[str] | None, findings: bool | None, dry_run: bool
) -> Sharing:
    _refuse_other_ledgers(parts)
    given = None if path is None else sources.absolute(parts, path)
    folder = setup.chosen_folder(parts.location, parts.config, given)
    parts.store.create()
    parts.warnings += drain_inbox(parts)
    try:
        result = _preview(parts, folder, findings)
        if dry_run:
            return result
        setup.turn_on(folder, parts.store.reader.log.ledger_id, findings)
    except OSError as error:
        raise StoreUnavailable(f"Cannot use {error.filename}: {error.strerror}.") from error
    parts.config = load_config(parts.location.config_file)
    result.absorb(sources.sync(parts, force=False))
    result.on = True
    if folder.in_project and _is_ignored(folder):
        result.warnings.append(f"git ignores {folder.key}, so no commit will carry it.")
    return result


def stop_sharing(parts: Parts) -> Sharing:
    _refuse_other_ledgers(parts)
    if not (folder := parts.shared_folder()):
        return Sharing()
    parts.store.create()
    setup.turn_off(folder)
    return Sharing(folder=folder.key)


def _preview(parts: Parts, folder: SharedFolder, findings: bool | None) -> Sharing:
    result = Sharing(folder=folder.key, on=folder.is_trusted)
    result.findings = folder.takes_findings = (
        folder.takes_findings if findings is None else findings
    )
    if result.findings:
        result.warnings.append(folder.findings_warning)
    reader, present = parts.store.reader, ids_present(folder)
    outbox = Outbox(folder, reader, since=0)
    records = {
        record.uid: Published(
            record.id, record.kind, record.status, record.title, is_from_file(record)
        )
        for _, page in outbox.pages(0, reader.log.head().position)
        for record, change in page
        if change.id not in present
    }
    result.published, result.kept_back = list(records.values()), dict(outbox.kept_back)
    return result


def _is_ignored(folder: SharedFolder) -> bool:
    ignored = ("ls-files", "--others", "--ignored", "--exclude-standard", "--", folder.key)
    return any(
        name.endswith((b".jsonl", b"README"))
        for name in (run_git(folder.location.root, *ignored) or b"").splitlines()
    )


def _refuse_other_ledgers(parts: Parts) -> None:
    if parts.is_personal:
        raise InvalidInput("The personal ledger is never shared.")
    if parts.store.is_team:
        raise InvalidInput(
            "This ledger is on a team's server, which already shares it.",
            "Without LEDGER_URL, `ledger share` shares the local one.",
        )
