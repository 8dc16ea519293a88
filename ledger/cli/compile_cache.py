"""Keeps what Python compiles afresh in every process: regular expressions and dataclass methods.

They are half of a hook's own start-up time. The cache is a file in `__pycache__`, and is trusted,
optional and disposable as bytecode is. It is keyed by source text, so it is never out of date.
"""

import dataclasses
import marshal
import re
import sys
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from ledger.files import write_atomically

# Each upgrade leaves a few entries behind, so past this many it starts again.
_MOST_ENTRIES = 3000
_IMPORTING = SourceFileLoader.exec_module.__code__


class CompileCache:
    """Only for a process of the ledger's own, since `start` reaches into the standard library."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._entries: dict[object, bytes] = {}
        with suppress(OSError, EOFError, ValueError, TypeError):
            version, entries = marshal.loads(path.read_bytes())
            if version == sys.version and len(entries) <= _MOST_ENTRIES:
                self._entries = dict(entries)
        self._count_found = len(self._entries)
        self._compiler: Any = vars(re).get("_compiler")
        self._compile_anew = getattr(self._compiler, "compile", None)

    def start(self) -> None:
        vars(dataclasses)["exec"] = self._execute
        # Later versions may lay `re` out differently, and then do without.
        if sys.implementation.name == "cpython" and sys.version_info < (3, 15):
            self._compiler.compile = self._pattern

    def save(self) -> None:
        if len(self._entries) > self._count_found and not sys.dont_write_bytecode:
            with suppress(OSError):  # As with bytecode, a read-only installation is only slower.
                write_atomically(self._path, marshal.dumps((sys.version, dict(self._entries))))

    def _execute(self, source: str, *namespaces: Any) -> None:
        if source not in self._entries:
            self._entries[source] = marshal.dumps(compile(source, "<string>", "exec"))
        code: CodeType = marshal.loads(self._entries[source])
        exec(code, *namespaces)

    def _pattern(self, pattern: object, flags: int = 0) -> Any:
        compiler, key = self._compiler, (pattern, int(flags))
        if type(pattern) is str and key not in self._entries and _is_constant(pattern):
            parsed = compiler._parser.parse(pattern, flags)
            code, state = [*map(int, compiler._code(parsed, flags))], parsed.state
            names = {number: name for name, number in state.groupdict.items()}
            by_number = tuple(map(names.get, range(state.groups)))
            compiled = int(flags | state.flags), code, state.groups - 1, state.groupdict, by_number
            self._entries[key] = marshal.dumps(compiled)
        if type(pattern) is str and key in self._entries:
            return compiler._sre.compile(pattern, *marshal.loads(self._entries[key]))
        return self._compile_anew(pattern, flags)  # type: ignore[misc]


def beside_bytecode() -> CompileCache:
    return CompileCache(Path(globals().get("__cached__") or __file__).with_suffix(".cache"))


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
