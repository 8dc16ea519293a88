"""The installed file formats: where they look, and which of them reads a file."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from ledger.errors import LedgerError, UnreadableSource
from ledger.model.sources import Parsed, SourceFile, SourceFormat
from ledger.plugins import SOURCES, Plugins, describe_failure

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# Below this a format is only guessing, which will not do for a file that it never asked for.
_FAIRLY_SURE = 40


class NoFormat(UnreadableSource):
    """No format takes the file for its own."""


class _Patterns:
    """Most paths lack a pattern's most telling word, which is quicker to see than a mismatch."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._words = [
            (max(re.split(r"\[.*?\]|\\.|[*?/!]", each), key=_telling), each) for each in patterns
        ]

    def match(self, path: str) -> bool:
        possible = tuple(pattern for word, pattern in self._words if word in path)
        return bool(possible) and _spec(possible).match_file(path)


@lru_cache(maxsize=1024)
def _spec(patterns: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(patterns)


class Formats:
    def __init__(self, plugins: Plugins) -> None:
        self._plugins = plugins
        self._patterns: dict[str, _Patterns] = {}
        self._settings: dict[str, list[SourceFile]] = {}
        self._more_patterns: dict[str, list[str]] = {}
        self.problems: list[str] = []

    @cached_property
    def all(self) -> list[SourceFormat]:
        self.problems += self._plugins.problems(SOURCES)
        registered = self._plugins.collect(SOURCES, "register_sources", self.problems)
        return [each for formats in registered for each in formats if self._is_format(each)]

    @property
    def signature(self) -> list[str]:
        """Changes when the same bytes may be read differently."""
        return sorted(f"{each.name} {getattr(each, 'version', 0)}" for each in self.all)

    @cached_property
    def suffixes(self) -> tuple[str, ...]:
        """An empty one stands for any."""
        patterns = (pattern for each in self.all for pattern in _positive(self._where(each)))
        found = {PurePosixPath(pattern).suffix for pattern in patterns}
        return tuple(suffix if re.fullmatch(r"\.\w+", suffix) else "" for suffix in found)

    @cached_property
    def settings_endings(self) -> tuple[str, ...]:
        patterns = (pattern for each in self.all for pattern in getattr(each, "settings", ()))
        return tuple({re.split(r"[]*?/]", pattern)[-1] for pattern in _positive(patterns)})

    def is_settings(self, path: str) -> bool:
        return path.lower().endswith(self.settings_endings) and any(
            self._is_settings_of(each, path) for each in self.all
        )

    def use_settings(self, files: Sequence[SourceFile]) -> None:
        self._patterns.clear()
        self.__dict__.pop("suffixes", None)
        for each in self.all:
            own = [file for file in files if self._is_settings_of(each, file.path)]
            self._settings[each.name] = own
            self._more_patterns[each.name] = [
                pattern.lower()
                for file in own
                for pattern in self._ask(each, "patterns_from", file)
            ]

    def settings_for(self, reader: SourceFormat) -> list[SourceFile]:
        return self._settings.get(reader.name, [])

    def companions_for(self, reader: SourceFormat, path: str) -> list[str]:
        return self._ask(reader, "companions", path)

    def looks_for(self, path: str) -> bool:
        """Whether a format other than the last resort does."""
        return path.lower().endswith(self.suffixes) and any(
            self._matches(each, path) for each in self.all if not is_last_resort(each)
        )

    def last_resort_for(self, path: str) -> SourceFormat | None:
        found = (each for each in self.all if is_last_resort(each) and self._matches(each, path))
        return next(found, None)

    def turns_down(self, path: str) -> bool:
        """Whether even the last resort keeps away from it on purpose, as from a template."""
        return not self.last_resort_for(path) and any(
            _Patterns(_positive(each.patterns)).match(path.lower())
            for each in self.all
            if is_last_resort(each)
        )

    def choose(self, file: SourceFile) -> SourceFormat:
        last_resort = self.last_resort_for(file.path)
        if last_resort and not (file.named or self.looks_for(file.path)):
            return last_resort
        scores = [(self._score(each, file), each) for each in self.all if not is_last_resort(each)]
        for score, each in sorted(scores, key=lambda scored: -scored[0]):
            if score > 0 and (
                file.named or score >= _FAIRLY_SURE or self._matches(each, file.path)
            ):
                return each
        if "\0" in file.head:
            raise UnreadableSource("It is binary, or half-written.")
        if last_resort and self._score(last_resort, file) > 0:
            return last_resort
        raise NoFormat("It is in no known format.")

    def _ask(self, reader: SourceFormat, method: str, about: SourceFile | str) -> list[str]:
        """An optional method that gives patterns."""
        asked: Callable[[object], Sequence[str]] | None = getattr(reader, method, None)
        try:
            return [*map(str, asked(about) or ())] if asked else []
        except Exception as error:
            path = about if isinstance(about, str) else about.path
            is_ours = isinstance(error, LedgerError)
            self.problems.append(
                f"{path}: {error if is_ours else describe_failure(reader.name, error)}"
            )
            return []

    def _where(self, reader: SourceFormat) -> list[str]:
        return [*reader.patterns, *self._more_patterns.get(reader.name, ())]

    def _is_settings_of(self, reader: SourceFormat, path: str) -> bool:
        return _Patterns(getattr(reader, "settings", ())).match(path.lower())

    def _score(self, candidate: SourceFormat, file: SourceFile) -> int:
        try:
            settings = self.settings_for(candidate)
            return int(candidate.detect(replace(file, settings=settings) if settings else file))
        except (OSError, UnreadableSource):
            raise
        except Exception as error:
            self.problems.append(f"{file.path}: {describe_failure(candidate.name, error)}")
            return 0

    def _matches(self, candidate: SourceFormat, path: str) -> bool:
        if candidate.name not in self._patterns:
            self._patterns[candidate.name] = _Patterns(self._where(candidate))
        return self._patterns[candidate.name].match(path.lower())

    def _is_format(self, candidate: object) -> bool:
        names = ("name", "patterns", "detect", "parse")
        if lacking := [name for name in names if not hasattr(candidate, name)]:
            self.problems.append(f"the format {candidate!r} has no `{lacking[0]}`")
        return not lacking


def is_last_resort(reader: SourceFormat) -> bool:
    return bool(getattr(reader, "last_resort", False))


def _positive(patterns: Iterable[str]) -> list[str]:
    return [pattern for pattern in patterns if not pattern.startswith("!")]


def _telling(word: str) -> tuple[bool, int]:
    """A suffix says less than a name, however long it is."""
    return not re.fullmatch(r"\.?|\.(?:md|markdown|mdx|adoc|rst|txt|jsonl?)", word), len(word)


def parsed(reader: SourceFormat, file: SourceFile) -> Iterator[Parsed]:
    """Whatever goes wrong in the plugin becomes `UnreadableSource`."""
    try:
        yield from reader.parse(file)
    except LedgerError as error:
        raise UnreadableSource(error.cause, error.hint) from error
    except OSError as error:
        raise UnreadableSource(f"It cannot be read: {error.strerror or error}.") from error
    except RecursionError as error:
        raise UnreadableSource("It is nested too deeply.") from error
    except (Exception, SystemExit) as error:
        raise UnreadableSource(f"The {describe_failure(reader.name, error)}") from error
