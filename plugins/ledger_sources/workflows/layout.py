"""The file format that a profile registers."""

import glob
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from ledger.model.drafts import Draft
from ledger.model.sources import Parsed, SourceFile
from ledger_sources.syntax.instructions import NOT_INSTRUCTIONS, is_instruction, matches
from ledger_sources.syntax.page_roles import is_markdown

if TYPE_CHECKING:
    from ledger_sources.prose.prose_file import ProseFile


class Layout:
    """`read` gives a file's records. Whatever they leave out is kept as a document."""

    def __init__(
        self,
        name: str,
        patterns: Sequence[str],
        read: "Callable[[ProseFile], Iterable[Draft]]",
        *,
        confidence: Callable[[SourceFile], int] = lambda file: 94,
        elsewhere: Callable[[SourceFile], int] = lambda file: 0,
        companions: Callable[[str], Sequence[str]] = lambda path: (),
        is_tracker: Callable[[SourceFile], bool] = lambda file: False,
    ) -> None:
        """`confidence` is for a file in its usual place, and `elsewhere` for one that is named.

        A tracker should be mostly items, so a warning says when it is not.
        """
        self.name = name
        self.patterns = (*patterns, *NOT_INSTRUCTIONS)
        self.companions = companions
        self._places = tuple(patterns)
        self._read = read
        self._confidence = confidence
        self._elsewhere = elsewhere
        self._is_tracker = is_tracker

    def detect(self, file: SourceFile) -> int:
        if matches(self._places, file.path):
            return 0 if is_instruction(file) else self._confidence(file)
        is_named = file.named and is_markdown(file) and not is_instruction(file)
        return self._elsewhere(file) if is_named else 0

    def parse(self, file: SourceFile) -> Iterator[Parsed]:
        from ledger_sources.documents.sections import unread_parts
        from ledger_sources.prose.prose_file import ProseFile

        page = ProseFile(file, untagged=True)
        drafts = list(self._read(page))
        yield from page.warnings()
        yield from drafts
        yield from unread_parts(file, drafts, warn=self._is_tracker(file))


def companion(file: SourceFile, name: str) -> SourceFile | None:
    """The file of that name in the same folder, if the profile has asked for it."""
    near = (each for each in file.companions if each.location.parent == file.location.parent)
    return next((each for each in near if each.location.name.lower() == name), None)


def beside(path: str, *patterns: str) -> list[str]:
    """Patterns for companions, in the folder of `path`."""
    folder, slash, _ = path.rpartition("/")
    return [f"{glob.escape(folder)}{slash}{pattern}" for pattern in patterns]
