"""Keeps what Python compiles afresh in every process: regular expressions and dataclass methods.

They are half of a hook's own start-up time. The cache is a file in `__pycache__`, and is trusted,
optional and disposable as bytecode is. It is keyed by source text, so it is never out of date.
"""

import dataclasses
import marshal
import mmap
import re
import sys
import zlib
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from itertools import accumulate, pairwise
from pathlib import Path
from types import FrameType
from typing import Any

from ledger.files import write_atomically

# Each upgrade leaves a few entries behind, so past this many it starts again.
_MOST_ENTRIES = 4000
# Others may lay `re` and `dataclasses` out differently. Add one when the tests pass on it.
CHECKED_VERSIONS = ((3, 11), (3, 12), (3, 13))
_WORD = 4
_THIS_BUILD = zlib.crc32(sys.version.encode())
_IMPORTING = SourceFileLoader.exec_module.__code__


class _Entries:
    """The file: the index's length, the index, the entries. Mapped, since a hook uses few."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._new: dict[int, bytes] = {}
        self._places: dict[int, tuple[int, int]] = {}
        self._body = memoryview(b"")
        with suppress(OSError, ValueError), path.open("rb") as file:
            whole = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
            start = _WORD + int.from_bytes(whole[:_WORD])
            size, places = _unsealed(whole[_WORD:start])
            if len(places) <= _MOST_ENTRIES and start + size == len(whole):
                self._places, self._body = places, whole[start:]

    def get(self, key: str) -> Any:
        if place := self._places.get(_number_of(key)):
            with suppress(ValueError):
                stored_key, value = _unsealed(self._body[place[0] : place[1]])
                return value if stored_key == key else None
        return None

    def put(self, key: str, value: Any) -> Any:
        self._new[_number_of(key)] = _sealed((key, value))
        return value

    def save(self) -> None:
        if not self._new or sys.dont_write_bytecode:
            return
        entries = {n: bytes(self._body[a:b]) for n, (a, b) in self._places.items()} | self._new
        self._places, self._body = {}, memoryview(b"")  # Windows cannot replace a mapped file.
        ends = [0, *accumulate(map(len, entries.values()))]
        index = _sealed((ends[-1], dict(zip(entries, pairwise(ends), strict=True))))
        content = b"".join([len(index).to_bytes(_WORD), index, *entries.values()])
        with suppress(OSError):  # As with bytecode, a read-only installation is only slower.
            write_atomically(self._path, content)


class CompileCache:
    """Only for a process of the ledger's own, since `start` reaches into the standard library."""

    def __init__(self, path: Path) -> None:
        self._entries = _Entries(path)
        self._compiler: Any = vars(re).get("_compiler")
        self._compile_anew: Any = getattr(self._compiler, "compile", None)

    def start(self) -> None:
        if sys.implementation.name == "cpython" and sys.version_info[:2] in CHECKED_VERSIONS:
            vars(dataclasses)["exec"] = self._execute
            self._compiler.compile = self._pattern

    def save(self) -> None:
        self._entries.save()

    def _execute(self, source: str, *namespaces: Any) -> None:
        code = self._entries.get(source)
        exec(code or self._entries.put(source, compile(source, "<string>", "exec")), *namespaces)

    def _pattern(self, pattern: object, flags: int = 0) -> Any:
        if type(pattern) is not str:
            return self._compile_anew(pattern, flags)
        key = f"{int(flags)} {pattern}"
        compiled = self._entries.get(key)
        if compiled is None and not _is_constant(pattern):
            return self._compile_anew(pattern, flags)
        compiled = compiled or self._entries.put(key, self._compiled(pattern, flags))
        return self._compiler._sre.compile(pattern, *compiled)

    def _compiled(self, pattern: str, flags: int) -> tuple[object, ...]:
        """What `re` hands to its engine."""
        parsed = self._compiler._parser.parse(pattern, flags)
        code, state = [*map(int, self._compiler._code(parsed, flags))], parsed.state
        names = {number: name for name, number in state.groupdict.items()}
        by_number = tuple(map(names.get, range(state.groups)))
        return int(flags | state.flags), code, state.groups - 1, state.groupdict, by_number


def beside_bytecode() -> CompileCache:
    bytecode = __spec__.cached if __spec__ else None
    return CompileCache(Path(bytecode or __file__).with_suffix(".cache"))


def _sealed(value: Any) -> bytes:
    data = marshal.dumps(value)
    return _checksum(data) + data


def _unsealed(sealed: memoryview) -> Any:
    """Checked before it is loaded, since damaged code may load, and then crash or mismatch."""
    if sealed[:_WORD] != _checksum(sealed[_WORD:]):
        raise ValueError("damaged, or written by another build of Python")
    return marshal.loads(sealed[_WORD:])


def _checksum(data: bytes | memoryview) -> bytes:
    return zlib.crc32(data, _THIS_BUILD).to_bytes(_WORD)


def _number_of(key: str) -> int:
    return zlib.crc32(key.encode(errors="surrogatepass"))


def _is_constant(pattern: str) -> bool:
    """A pattern that is built from a record must not be kept where `erase` cannot reach it."""
    frame: FrameType | None = sys._getframe(2)
    while frame and frame.f_globals is vars(re):
        frame = frame.f_back
    if frame is None or not str(frame.f_globals.get("__name__")).startswith("ledger"):
        return _is_importing(frame)
    constants = (*frame.f_code.co_consts, *frame.f_globals.values())
    return any(each is pattern for each in constants) or _is_importing(frame)


def _is_importing(frame: FrameType | None) -> bool:
    while frame and frame.f_code is not _IMPORTING:
        frame = frame.f_back
    return frame is not None
