"""One pass over the sources: list them, read those that changed, and mark what has vanished."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from ledger.errors import StoreUnavailable, UnreadableSource
from ledger.git import GitTimeout
from ledger.mirror import registry
from ledger.mirror.budget import OutOfTime
from ledger.mirror.diff.steps import disowning, vanishing
from ledger.mirror.scan.cache import CachedFile, stamp_at
from ledger.mirror.scan.services import live_services
from ledger.mirror.scan.survey import Changes, digest_of, git_state
from ledger.mirror.sync.changed_files import ChangedFiles
from ledger.mirror.sync.commits import read_history
from ledger.mirror.sync.git_moves import files_to_read_again, follow_renames
from ledger.mirror.sync.one_file import authority_over
from ledger.mirror.sync.sync_context import SyncContext
from ledger.mirror.synced import Synced
from ledger.model.sources import ImportReport

_READ_AGAIN_UP_TO = 8_000_000
_NAMED_AS_BEHIND = 3


@dataclass(frozen=True)
class Request:
    """What to read besides the files that have changed."""

    named: Callable[[str], bool] = lambda path: False
    """Whether the user has just asked for this file."""
    only_named: bool = False
    thorough: bool = False
    """Also those whose last reading left something to say, so that it is said again."""


class Sync:
    def __init__(self, context: SyncContext, request: Request | None = None) -> None:
        self.context = context
        self._request = request or Request()
        self._places, self._cache = context.places, context.cache
        self._changed: list[str] = []
        self._unchanged: list[str] = []
        self._reads_differently = False
        self.files = ChangedFiles(context, self._request.named)

    def catch_up(self, changes: Changes) -> Synced[ImportReport]:
        """Running out of time, or a store that cannot be written, only leaves it behind."""
        context = self.context
        try:
            self.run(changes)
            synced = context.result(context.report)
            synced.notices = context.effects.notices
        except (StoreUnavailable, OutOfTime, GitTimeout) as error:
            synced = Synced(ImportReport())
            paths = self._changed or changes.files or ["its sources"]
            self.files.behind |= dict.fromkeys(paths, str(error))
        problems = (*self._places.problems, *self._cache.problems(), *context.formats.problems)
        synced.behind = [*_lagging(self.files.behind), *problems]
        return synced

    def visit(self, changes: Changes) -> ImportReport:
        """In another worktree. Its only warnings are of what there was no time for."""
        try:
            report = self.run(changes)
        except (StoreUnavailable, OutOfTime, GitTimeout) as error:
            report = ImportReport()
            self.files.behind |= dict.fromkeys(self._changed or ["its sources"], str(error))
        where = f"in the worktree {self.context.root}"
        report.warnings += [f"{where}, {each}" for each in _lagging(self.files.behind)]
        return report

    def run(self, changes: Changes) -> ImportReport:
        context = self.context
        self._note_git_fault()
        # What a commit adds outside a sparse checkout shows in no folder.
        paths = self._list() if changes.rescan or self._places.left_out else self._list_as_before()
        is_on_default = self._places.refs.side_branch is None and not self._request.only_named
        ended = follow_renames(context, self._places.ended_branches()) if is_on_default else []
        again = self._survey(paths, {uid for each in ended for uid in registry.sources_of(each)})
        with context.writing():
            self.files.read(self._changed, again)
            self._mark_vanished()
            for branch in ended if not self.files.behind else ():
                registry.note_ended(context.writer.transaction, branch)
        self._remember(paths, has_followed_git=self._read_history())
        return context.finish()

    def _note_git_fault(self) -> None:
        """What was read while git gave no answers is read again once it does."""
        fault = self.context.checkout.fault if self._places.location.git_dir else None
        seen = self._cache.seen
        if seen.get("git_fault") != (now := fault and list(fault)):
            self._reads_differently = True
            seen["git_fault"], seen["git"] = now, None

    def _list(self) -> list[str]:
        from ledger.mirror.scan.discovery import list_sources, renamed, suffixes_of_interest

        context, places = self.context, self._places
        for path in (
            renamed(self._cache, places, context.formats) if not self._request.only_named else ()
        ):
            places.named.add(path)
            self.files.new_places.append(path)
        listing = list_sources(places, context.formats, context.budget)
        context.report.skipped += [each for each in listing.skipped if self._is_wanted(each.path)]
        self._cache.folders = listing.folders
        self._cache.suffixes = suffixes_of_interest(places, context.formats)
        self._note_settings(listing.settings)
        context.documents |= dict.fromkeys(places.found_anyway, False)
        return listing.files

    def _list_as_before(self) -> list[str]:
        if settings := self._cache.seen.get("tool_settings"):
            from ledger.mirror.scan.discovery import settings_files

            self.context.formats.use_settings(settings_files(self._places, settings))
        self.context.documents |= {path: each.is_document for path, each in self._cache.entries()}
        return list(self._cache.files)

    def _note_settings(self, paths: list[str]) -> None:
        root, seen, digests = self.context.root, self._cache.seen, []
        seen["tool_settings"] = {path: stamp_at(root / path) for path in paths}
        for path in paths:
            if not self._places.refusal(path) and (root / path).is_file():
                with suppress(OSError):
                    digests.append(digest_of(root / path))
        self._reads_differently |= seen.get("tool_settings_digest", []) != digests
        seen["tool_settings_digest"] = digests

    def _survey(self, paths: list[str], unlabelled: Collection[str]) -> set[str]:
        """Settles which files to read. Returns those to parse even if their content is the same."""
        context, cache, neighbours = self.context, self._cache, self.context.neighbours
        neighbours.present = {context.keys.source_uid(path): path for path in paths}
        neighbours.absent = context.writer.reader.source_uids() - neighbours.present.keys()
        neighbours.absent -= {each.uid for each in live_services(context.writer.reader)}
        cache.absent = sorted(neighbours.absent.intersection(cache.absent).difference(unlabelled))
        again = {path for uid, path in neighbours.present.items() if uid in unlabelled}
        self._reads_differently |= cache.seen.get("settings") != self._places.settings_checksum
        self._reads_differently |= cache.seen.get("formats") != context.formats.signature
        if context.force or self._reads_differently:
            again.update(paths)
        again |= files_to_read_again(context)
        again.update(path for path, each in cache.entries() if self._is_due(path, each))
        neighbours.changed = {path for path in paths if path in again or self._has_changed(path)}
        context.companions.look_among(paths)
        touched = {
            *filter(self._has_changed, neighbours.changed),
            *(cache.files.keys() - set(paths)),
        }
        again |= context.companions.dependent_on(touched)
        neighbours.changed |= again.intersection(paths)
        in_use = context.companions.in_use()
        for path in paths:
            can_wait = context.skips_documents and path not in in_use and context.is_document(path)
            if self._is_wanted(path) and not can_wait:
                (self._changed if path in neighbours.changed else self._unchanged).append(path)
            elif path in neighbours.changed:
                cache.doubt(path)
        context.checkout.focus_on(self._changed)
        return again

    def _is_due(self, path: str, entry: CachedFile) -> bool:
        request = self._request
        has_more_to_say = entry.skipped or entry.warned or entry.waiting
        is_wanted = request.named(path) or (request.thorough and bool(has_more_to_say))
        return is_wanted and (entry.size <= _READ_AGAIN_UP_TO or bool(entry.skipped))

    def _has_changed(self, path: str) -> bool:
        stamp, entry = self.context.stamp(path), self._cache.entry(path)
        return entry is None or stamp is None or entry.stamp != stamp

    def _mark_vanished(self) -> None:
        """Last, so that what has only moved to another file has been found there."""
        files, cache = self.files, self._cache
        unsettled = self.context.neighbours.absent.difference(cache.absent)
        if (files.shrunk or unsettled) and not files.behind:
            borrowers = [
                path for path in self._unchanged if (cache.entry(path) or CachedFile()).borrows
            ]
            self._unchanged = [path for path in self._unchanged if path not in borrowers]
            files.read(borrowers, set(borrowers))
        for file in files.shrunk:
            path = file.reading.path
            if files.behind:
                cache.doubt(path)
            else:
                file.mark_vanished()
                cache.remember(
                    path, files.mirrored[path]._replace(waiting=file.authority.is_waiting)
                )
        for source_uid in sorted(unsettled) if not files.behind else ():
            if self._settle_absence(source_uid):
                cache.absent.append(source_uid)
        for path in self._unchanged:
            files.count_as_before(path)

    def _settle_absence(self, source_uid: str) -> bool:
        """Whether that is the last word on it."""
        context = self.context
        path = registry.path_of(context.writer.reader, source_uid)
        if path is None:
            return True
        is_sought = self._places.discovers and self._is_wanted(path)
        is_left_alone = self._places.is_forgotten(path) or context.formats.looks_for(path)
        if is_sought and not is_left_alone and context.is_turned_down(path):
            context.revise(source_uid, disowning)
            return True
        if not (self._is_wanted(path) and context.is_gone(path)):
            # Still there, but ignored or forgotten now: its records are left as they are.
            return not self._request.only_named and os.path.lexists(context.root / path)
        authority = authority_over(context, path, None)
        context.revise(source_uid, partial(vanishing, authority=authority))
        return not authority.is_waiting

    def _read_history(self) -> bool:
        """Whether it is up to date."""
        if not self._places.reads_history or self._cache.seen.get("git_fault"):
            return True
        if self._request.only_named or self.context.workspace.is_visited:
            return False
        try:
            with self.context.writing():
                read_history(self.context)
        except UnreadableSource as error:
            # Trying again is of no use before the next commit, or a `sync`.
            self.context.effects.notices.append(f"git's history was not read: {error}")
        except (StoreUnavailable, OutOfTime, GitTimeout) as error:
            # No status depends on it, so it degrades no verdict. The next sync tries again.
            self.context.report.warnings.append(f"git's history was not read: {error}")
            return False
        return True

    def _remember(self, paths: list[str], *, has_followed_git: bool) -> None:
        cache, places = self._cache, self._places
        for path in filter(self._is_wanted, cache.files.keys() - set(paths)):
            cache.forget(path)
        in_use = self.context.companions.in_use()
        for path, entry in cache.entries():
            is_document = path not in in_use and self.context.is_document(path)
            cache.remember(
                path,
                entry._replace(is_document=is_document, is_in_git_only=path in places.left_out),
            )
        cache.seen |= {"places": places.checksum, "settings": places.settings_checksum}
        cache.seen["formats"] = self.context.formats.signature
        cache.seen |= {"commit": self.context.checkout.furthest_read}
        if has_followed_git and not self.files.behind:
            cache.seen["git"] = git_state(places)
        if self.context.workspace.is_visited:
            cache.seen["left"] = self.context.effects.left_over()
        cache.is_modified = True
        cache.save()
        self.context.workspace.adopt_view(places, cache)

    def _is_wanted(self, path: str) -> bool:
        return not self._request.only_named or self._request.named(path)


def _lagging(behind: dict[str, str]) -> Iterator[str]:
    by_cause: dict[str, list[str]] = {}
    for path, cause in behind.items():
        by_cause.setdefault(cause, []).append(path)
    for cause, paths in by_cause.items():
        more = len(paths) - _NAMED_AS_BEHIND
        names = ", ".join(paths[:_NAMED_AS_BEHIND]) + (f" and {more:,} more" if more > 0 else "")
        yield f"the ledger is behind {names}: {cause}"
