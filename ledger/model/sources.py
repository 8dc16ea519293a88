"""What a source plugin is given and gives back: bytes in, drafts and warnings out."""

import io
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath
from typing import BinaryIO, Protocol

from ledger.errors import UnreadableSource
from ledger.model.drafts import Draft
from ledger.text.encoding import decode, encoding_of

_HEAD_BYTES = 65_536


@dataclass(slots=True, frozen=True)
class SourceWarning:
    """Something in the file was not understood. The rest of it still counts."""

    message: str
    line: int | None = None
    lost_record: bool = False
    """A record may be missing for this reason, so none is taken to have vanished."""


@dataclass(slots=True, frozen=True)
class Scan:
    """One run of a scanner. Unlike drafts, its findings also say what is no longer there."""

    tool: str
    scope: str
    successful: bool
    findings: list[Draft]
    at: str | None = None
    scanned_paths: list[str] | None = None
    """The files that it covered, where the report lists them."""
    roots: Sequence[str] = ()
    """The absolute folders that the report names, each with its last slash."""
    rules_off: Sequence[str] = ()
    """Ids of the rules that it says were switched off."""


Parsed = Draft | SourceWarning | Scan


@dataclass
class SourceFile:
    """A file to parse. `path` has forward slashes, and is relative if inside the repository."""

    path: str
    open: Callable[[], BinaryIO]
    modified_at: str | None = None
    named: bool = False
    """The user named this file or its folder, rather than discovery finding it."""
    id_pattern: str | None = None
    """From the config: how to write ids that the file gives only as a number, as `DR-{n:03}`."""
    default_status: str | None = None
    """From the config: the status of records that state none."""
    only_lines: Container[int] | None = None
    """For a format with `independent_lines`: `lines` leaves the others out."""
    settings: "Sequence[SourceFile]" = ()
    """For a format with `settings`: the tool's own settings files in this project."""
    companions: "Sequence[SourceFile]" = ()
    """For a format with `companions`: the other discovered files that this one is read with."""

    @classmethod
    def of(cls, path: str, content: bytes | str) -> "SourceFile":
        data = content.encode() if isinstance(content, str) else content
        return cls(path, lambda: io.BytesIO(data))

    @cached_property
    def location(self) -> PurePosixPath:
        return PurePosixPath(self.path)

    @cached_property
    def head(self) -> str:
        """The first 64 KB as text, for telling formats apart. Never raises on odd bytes."""
        return _unix_lines(self._head_bytes.decode(self._encoding, "replace"))

    @cached_property
    def text(self) -> str:
        """The whole file, with `\\n` line ends and no byte order mark."""
        with self.open() as stream:
            text = decode(stream.read())
        if "\0" in text:
            raise UnreadableSource("It holds NUL bytes, so it is binary or half-written.")
        return _unix_lines(text)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines, without holding the file in memory. U+2028 does not end a line."""
        data, encoding = self._head_bytes, self._encoding
        if b"\0" in "\n".encode(encoding) or (b"\r" in data and b"\n" not in data):
            yield from enumerate(self.text.split("\n"), 1)
            return
        with self.open() as stream:
            for number, line in enumerate(stream, 1):
                if self.only_lines is None or number in self.only_lines:
                    try:
                        yield number, line.rstrip(b"\r\n").decode(encoding)
                    except UnicodeDecodeError:  # Another program has appended to the file.
                        yield number, decode(line).rstrip("\r\n")

    @cached_property
    def _encoding(self) -> str:
        return encoding_of(self._head_bytes)

    @cached_property
    def _head_bytes(self) -> bytes:
        with self.open() as stream:
            return stream.read(_HEAD_BYTES)


class SourceFormat(Protocol):
    """A file format. A module with these four names is one.

    It may also have:

    - `independent_lines = True`, if it reads through `SourceFile.lines` and what it makes of a line
      depends on no other. After an edit it is then given only the changed lines.
    - `version`, a number to raise when it reads the same bytes differently, so that it reads again.
    - `settings`, patterns for the tool's own settings files, and `patterns_from(settings_file)`,
      which gives more discovery patterns. An edit to such a file has the sources read again.
    - `companions(path)`, `fnmatch` patterns for the files that this one's records also depend on.
    - `last_resort = True`, to read only what no other format does. It may find nothing in a file.
      Hooks and checks do not look for changes in the files that it alone wants.
    """

    @property
    def name(self) -> str: ...

    @property
    def patterns(self) -> Sequence[str]:
        """Where discovery looks, as lower-case gitignore patterns; case is ignored."""

    def detect(self, file: SourceFile) -> int:
        """How sure it is that the file is its own, from 0 (no) to 100. The surest one reads it."""

    def parse(self, file: SourceFile) -> Iterable[Parsed]:
        """Raises `UnreadableSource` if the file as a whole cannot be trusted or is no record."""


@dataclass(slots=True, frozen=True)
class Skipped:
    path: str
    reason: str


@dataclass(slots=True)
class ImportReport:
    """`added`, `changed` and `unchanged` count records."""

    events: int = 0
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def absorb(self, other: "ImportReport") -> None:
        """Adds another report to this one."""
        self.events += other.events
        self.added += other.added
        self.changed += other.changed
        self.unchanged += other.unchanged
        self.skipped += other.skipped
        self.warnings += other.warnings


def _unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
