"""One of a host's settings files, changed all at once or not at all."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ledger.errors import InvalidInput
from ledger.files import write_atomically
from ledger_hosts.install.json_document import BLANK

_BOM = "\ufeff"
_SHARED_MODE, _PRIVATE_MODE = 0o644, 0o600


class SettingsFile:
    def __init__(self, path: Path, project: Path | None) -> None:
        self.path = path
        # People keep their settings in a dotfiles repository, behind a link that must stay one.
        self._target = Path(os.path.realpath(path))
        self._project = project
        with self.editing():
            found = self._target.read_bytes().decode() if self._target.exists() else ""
        self._bom = _BOM if found.startswith(_BOM) else ""
        self.text = self._found = found.removeprefix(_BOM)

    @property
    def is_changed(self) -> bool:
        return self.text != self._found

    @contextmanager
    def editing(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, OSError, RecursionError) as error:
            raise InvalidInput(
                f"Cannot use {self.path}: {getattr(error, 'strerror', None) or error}.",
                "Nothing was changed. Correct the file, then try again.",
            ) from error

    def check_writable(self) -> None:
        with self.editing():
            if self._project and not self._target.is_relative_to(self._project):
                raise ValueError("it is a link to a file outside the project")
            if self._target.exists() and not os.access(self._target, os.W_OK):
                raise ValueError("it is read-only")

    def save(self) -> None:
        if self.text in ("", BLANK) and not self.path.is_symlink():
            self._target.unlink(missing_ok=True)
            for folder in self._target.parents if self._project else ():
                if folder == self._project or any(folder.iterdir()):
                    break
                folder.rmdir()
            return
        mode = _SHARED_MODE if self._project else _PRIVATE_MODE
        if self._target.exists():
            mode = stat.S_IMODE(self._target.stat().st_mode)
        self._target.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(self._target, (self._bom + self.text).encode(), durable=True)
        self._target.chmod(mode)
