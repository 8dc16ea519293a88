"""The files that a format reads beside another, as a plan's summary says that the plan is done."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import takewhile


def fixed_start(pattern: str) -> str:
    return "".join(takewhile(lambda each: each not in "*?[", pattern))


def matching(patterns: Collection[str], ordered: Sequence[str]) -> Iterator[str]:
    """Those of the sorted paths that match. A `*` also matches slashes."""
    for pattern in patterns:
        start = fixed_start(pattern)
        for index in range(bisect_left(ordered, start), len(ordered)):
            if not ordered[index].startswith(start):
                break
            if fnmatchcase(ordered[index], pattern):
                yield ordered[index]


class Companions:
    """Which of the project's files each file is read with."""

    def __init__(self, patterns: dict[str, list[str]]) -> None:
        self.patterns = patterns
        """By the path of the file that depends on them."""
        self._paths: list[str] = []

    def look_among(self, paths: Collection[str]) -> None:
        self._paths = sorted(paths)
        for gone in self.patterns.keys() - set(paths):
            del self.patterns[gone]

    def of(self, path: str, patterns: list[str]) -> list[str]:
        self.patterns.pop(path, None)
        if patterns:
            self.patterns[path] = patterns
        return sorted(set(matching(patterns, self._paths)) - {path})

    def in_use(self) -> set[str]:
        return {each for wanted in self.patterns.values() for each in matching(wanted, self._paths)}

    def dependent_on(self, changed: Collection[str]) -> set[str]:
        ordered = sorted(changed)
        return {
            path
            for path, wanted in self.patterns.items()
            if any(each != path for each in matching(wanted, ordered))
        }
