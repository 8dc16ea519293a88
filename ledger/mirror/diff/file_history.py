"""What one source file said at other commits."""

import io
from functools import cached_property, partial

from ledger.errors import UnreadableSource
from ledger.mirror.diff.checkout import Checkout
from ledger.mirror.diff.parsed_file import ParsedFile
from ledger.mirror.diff.statements import Said, Statement, Version, key_of
from ledger.mirror.scan.companions import fixed_start, matching
from ledger.model.sources import SourceFile


class FileHistory:
    def __init__(
        self,
        checkout: Checkout,
        path: str,
        parsed: ParsedFile | None = None,
        *,
        is_wanted_whole: bool = False,
    ) -> None:
        """Without `parsed`, the file is gone."""
        self.checkout, self.path = checkout, path
        self.is_wanted_whole = is_wanted_whole
        """The user has just named it, so even what the default branch has deleted counts."""
        self._parsed = parsed
        self._versions: dict[str, Version] = {}

    def version(self, commit: str) -> Version:
        if commit not in self._versions and self._parsed:
            companions = [
                SourceFile(path, partial(self._open, blob))
                for path, blob in self._companions_at(commit).items()
            ]
            content = self.checkout.blob(f"{commit}:{self.path}")
            if content is None and self.checkout.blob_id(commit, self.path):
                self._parsed.warn(
                    f"git has not fetched its version at {commit[:12]}, "
                    "so all that it says counts as this branch's own change."
                )
            self._versions[commit] = self._parsed.version(content, companions)
        return self._versions.get(commit, {})

    def at(self, commit: str | None, statement: Statement) -> Said | None:
        """What that commit's version says of the same record."""
        if commit == self.checkout.base and self.is_as_at_base:
            return Said(statement.content, statement.status)
        if not (commit and self.checkout.blob_id(commit, self.path)):
            return None
        version = self.version(commit)
        earlier_key = key_of(statement.record) if statement.record else ""
        return version.get(statement.key) or version.get(earlier_key)

    @cached_property
    def is_as_at_base(self) -> bool:
        """With its companions."""
        checkout, base, parsed = self.checkout, self.checkout.base, self._parsed
        if not (base and parsed and checkout.is_committed(base, self.path, parsed.saved.content)):
            return False
        before = self._companions_at(base)
        try:
            return len(before) == len(parsed.companions) and all(
                checkout.is_blob(before.get(each.path), each.open().read())
                for each in parsed.companions
            )
        except UnreadableSource:
            return False

    @property
    def is_same_at_tip(self) -> bool:
        """Whether the default branch has left it alone since this checkout's base."""
        checkout = self.checkout
        at_tip = checkout.blob_id(checkout.default_tip, self.path)
        return at_tip == checkout.blob_id(checkout.base, self.path)

    def _companions_at(self, commit: str) -> dict[str, str]:
        """The name of each one's blob, by path."""
        if self._parsed is None:
            return {}
        formats, found = self._parsed.formats, {}
        for pattern in self._parsed.companion_patterns:
            top, is_folder, _ = fixed_start(pattern).partition("/")
            blobs = self.checkout.blobs_under(commit, top if is_folder else ".")
            for path in matching([pattern], [*blobs]):
                if path != self.path and (formats.looks_for(path) or formats.last_resort_for(path)):
                    found[path] = blobs[path]
        return dict(sorted(found.items()))

    def _open(self, blob: str) -> io.BytesIO:
        return io.BytesIO(self.checkout.blob(blob) or b"")
