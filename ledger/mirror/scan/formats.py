"""The installed file formats: where they look, and which of them reads a file."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from ledger.errors import LedgerError, UnreadableSource
from ledger.model.sources import Parsed, SourceFile, SourceFormat
from ledger.plugins import SOURCES, Plugins, describe_failure

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# Below this a format is only guessing, which will not do for a file that it never asked for.
_FAIRLY_SURE = 40


class _Patterns:
    """Most paths lack every word of the patterns, which is far quicker to see than a mismatch."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._patterns = patterns
        plain = (re.split(r"\[.*?\]|\\.|[*?/!]", pattern) for pattern in patterns)
        self._words = {max(parts, key=_telling) for parts in plain}

    def match(self, path: str) -> bool:
        return any(map(path.__contains__, self._words)) and self._spec.match_file(path)

    @cached_property
    def _spec(self) -> "GitIgnoreSpec":
        from pathspec import GitIgnoreSpec

        return GitIgnoreSpec.from_lines(self._patterns)


class Formats:
    def __init__(self, plugins: Plugins) -> None:
        self._plugins = plugins
        self._patterns: dict[str, _Patterns] = {}
        self.problems: list[str] = []

    @cached_property
    def all(self) -> list[SourceFormat]:
        self.problems += self._plugins.problems(SOURCES)
        registered = self._plugins.collect(SOURCES, "register_sources", self.problems)
        return [each for formats in registered for each in formats if self._is_format(each)]

    @cached_property
    def suffixes(self) -> tuple[str, ...]:
        """An empty one stands for any."""
        found = {PurePosixPath(pattern).suffix for each in self.all for pattern in each.patterns}
        return tuple(suffix if re.fullmatch(r"\.\w+", suffix) else "" for suffix in found)

    def looks_for(self, path: str) -> bool:
        return path.lower().endswith(self.suffixes) and any(
            self._matches(each, path) for each in self.all
        )

    def choose(self, file: SourceFile) -> SourceFormat:
        scores = [(self._score(each, file), each) for each in self.all]
        for score, each in sorted(scores, key=lambda scored: -scored[0]):
            if score > 0 and (
                file.named or score >= _FAIRLY_SURE or self._matches(each, file.path)
            ):
                return each
        if "\0" in file.head:
            raise UnreadableSource("It is binary, or half-written.")
        raise UnreadableSource("It is in no known format.")

    def _score(self, candidate: SourceFormat, file: SourceFile) -> int:
        try:
            return int(candidate.detect(file))
        except (OSError, UnreadableSource):
            raise
        except Exception as error:
            self.problems.append(f"{file.path}: {describe_failure(candidate.name, error)}")
            return 0

    def _matches(self, candidate: SourceFormat, path: str) -> bool:
        if candidate.name not in self._patterns:
            self._patterns[candidate.name] = _Patterns(candidate.patterns)
        return self._patterns[candidate.name].match(path.lower())

    def _is_format(self, candidate: object) -> bool:
        names = ("name", "patterns", "detect", "parse")
        if lacking := [name for name in names if not hasattr(candidate, name)]:
            self.problems.append(f"the format {candidate!r} has no `{lacking[0]}`")
        return not lacking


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
