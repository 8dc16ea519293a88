"""Turns sharing on and off: the folder, the project's settings and this machine's approval."""

import os
from pathlib import Path
from typing import Any

from ledger import trust
from ledger.config import Config
from ledger.errors import InvalidInput
from ledger.location import SHARED_FOLDER, Location, personal_folder
from ledger.share.folder import (
    TRUSTED,
    WITH_FINDINGS,
    SharedFolder,
    configured,
    folder_name,
    read_state,
    write_state,
)

_README = b"""Shared memory

Recall Ledger keeps here what people and agents recorded, so that every clone has the same memory.
Keep these files with the project. Do not edit or delete them: `ledger set` changes a record.
"""


def chosen_folder(location: Location, config: Config, given: Path | None) -> SharedFolder:
    """The folder that was given, else the one that the project last used, else the default."""
    choice = read_state(location, "choice")
    name = _spelled(location, given) if given else folder_name(location, config, choice)
    folder = SharedFolder(location, config, name or SHARED_FOLDER, choice)
    if not (given or folder.in_project or folder.is_trusted):
        raise InvalidInput(
            f"The project's settings share through {folder.path}, outside the project.",
            "To allow that, run `ledger trust`, or name the folder to `ledger share`.",
        )
    if folder.path.exists() and not folder.path.is_dir():
        raise InvalidInput(f"{folder.path} is not a folder.")
    own = (location.store, personal_folder())
    if folder.path == location.root or any(map(folder.path.is_relative_to, own)):
        raise InvalidInput(f"{folder.path} cannot be shared through.", "Name a folder of its own.")
    return folder


def turn_on(folder: SharedFolder, ledger_id: str, findings: bool | None) -> None:
    location, readme = folder.location, folder.path / "README"
    choice = {"folder" if folder.in_project else "outside": folder.name}
    is_begun = folder.listing() or (
        readme.is_file() and readme.read_bytes().startswith(_README[:13])
    )
    if not is_begun or folder.choice.get("founder") == folder.writer(ledger_id):
        choice["founder"] = folder.writer(ledger_id)
    _write_settings(folder, findings)
    folder.path.mkdir(parents=True, exist_ok=True)
    if not os.path.lexists(readme):
        readme.write_bytes(_README)
    write_state(location, "choice", choice)
    approve(folder, findings)


def approve(folder: SharedFolder, findings: bool | None) -> None:
    trust.approve(folder.location, TRUSTED, [folder.key])
    if findings:
        trust.approve(folder.location, WITH_FINDINGS, [folder.key])
    elif findings is not None:
        trust.withdraw(folder.location, WITH_FINDINGS, folder.key)


def turn_off(folder: SharedFolder) -> None:
    write_state(folder.location, "choice", folder.choice | {"off": True})
    for action in (TRUSTED, WITH_FINDINGS):
        trust.withdraw(folder.location, action, folder.key)


def _spelled(location: Location, given: Path) -> str:
    """In the way that is likeliest to hold on another machine."""
    path, home = given.resolve(), Path.home().resolve()
    if path.is_relative_to(location.root):
        return path.relative_to(location.root).as_posix()
    if path.is_relative_to(location.main_root.parent):
        return f"../{path.relative_to(location.main_root.parent).as_posix()}"
    return (
        f"~/{path.relative_to(home).as_posix()}" if path.is_relative_to(home) else path.as_posix()
    )


def _write_settings(folder: SharedFolder, findings: bool | None) -> None:
    """The default folder needs none, so two clones that both begin to share cannot conflict."""
    known, changes = configured(folder.config), dict[str, Any]()
    # An outside folder can lie elsewhere on each machine, so only the first says where.
    is_local = not folder.in_project and "folder" in known
    if folder.name != known.get("folder", SHARED_FOLDER) and not is_local:
        changes["folder"] = folder.name
    if findings not in (None, known.get("findings", False)):
        changes["findings"] = findings
    if not changes:
        return
    import tomlkit

    path = folder.location.config_file
    if not path.resolve().is_relative_to(path.parent.parent):
        raise InvalidInput(f"{path} leads outside the project, so it is not changed.")
    document = tomlkit.parse(path.read_bytes().decode("utf-8-sig") if path.is_file() else "")
    document.setdefault("share", {}).update(changes)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(tomlkit.dumps(document).encode())
