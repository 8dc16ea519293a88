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
_IMPORTING = SourceFileLoader.exec_module.__code__


class _Entries:
    """The file: an index and then the entries. It is mapped, since a hook uses few of them."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._new: dict[int, bytes] = {}
        self._places: dict[int, tuple[int, int]] = {}
        self._body = memoryview(b"")
        with suppress(OSError, EOFError, ValueError, TypeError), path.open("rb") as file:
            whole = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
            version, size, places = marshal.loads(whole)
            if version == sys.version and len(places) <= _MOST_ENTRIES and size < len(whole):
                self._places, self._body = dict(places), whole[len(whole) - size :]

    def get(self, key: str) -> Any:
        if place := self._places.get(_number_of(key)):
            with suppress(EOFError, ValueError, TypeError):
                stored_key, value = marshal.loads(self._body[place[0] : place[1]])
                return value if stored_key == key else None
        return None

    def put(self, key: str, value: Any) -> Any:
        self._new[_number_of(key)] = marshal.dumps((key, value))
        return value

    def save(self) -> None:
        if not self._new or sys.dont_write_bytecode:
            return
        entries = {n: bytes(self._body[a:b]) for n, (a, b) in self._places.items()} | self._new
        self._places, self._body = {}, memoryview(b"")  # Windows cannot replace a mapped file.
        ends = [0, *accumulate(map(len, entries.values()))]
        index = (sys.version, ends[-1], dict(zip(entries, pairwise(ends), strict=True)))
        with suppress(OSError):  # As with bytecode, a read-only installation is only slower.
            write_atomically(self._path, b"".join([marshal.dumps(index), *entries.values()]))


class CompileCache:
    """Only for a process of the ledger's own, since `start` reaches into the standard library."""

    def __init__(self, path: Path) -> None:
        self._entries = _Entries(path)
        self._compiler: Any = vars(re).get("_compiler")
        self._compile_anew: Any = getattr(self._compiler, "compile", None)

    def start(self) -> None:
        vars(dataclasses)["exec"] = self._execute
        # Later versions may lay `re` out differently, and then do without.
        if sys.implementation.name == "cpython" and sys.version_info < (3, 15):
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
