"""What git knows of the commits and files that a text cites."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime

from ledger import Record
from ledger.git.blobs import is_blob
from ledger.model.times import to_datetime
from ledger_checks.code_drift.tree import Tree

_DAY = 86_400
_LARGEST_COMPARED = 5_000_000


@dataclass(slots=True, frozen=True)
class Commit:
    name: str
    at: int
    subject: str
    paths: list[str]

    def __str__(self) -> str:
        return f"on {datetime.fromtimestamp(self.at, UTC):%Y-%m-%d} in commit {self.name}"


def lost_commits(tree: Tree, names: Collection[str]) -> set[str]:
    """Those that no branch or tag leads to. A rewrite leaves the old objects for weeks."""
    common = tree.location.common_git_dir
    if not names or common is None or (common / "shallow").exists():
        return set()
    answers = tree.git("cat-file", "--batch-check", stdin="".join(f"{each}\n" for each in names))
    if answers is None:
        return set()
    found = dict(zip(names, map(str.split, answers.splitlines()), strict=True))
    commits = {name: answer[0] for name, answer in found.items() if answer[1] == "commit"}
    tips = ("--branches", "--tags", "--remotes", "HEAD")
    adrift = commits and tree.git("rev-list", *commits.values(), "--not", *tips, "--")
    return {
        *(name for name, answer in found.items() if answer[1] == "missing"),
        *(name for name, full in commits.items() if full in (adrift or "")),
    }


def written_at(record: Record) -> float:
    """The last moment at which its text can have been true. A bare date means that whole day."""
    is_finished = record.kind == "task" and record.is_closed
    stamp = (record.status_at or record.updated_at) if is_finished else record.created_at
    seconds = to_datetime(stamp).timestamp()
    return seconds + _DAY if seconds % _DAY == 0 else seconds


class FileCommits:
    """The commits that touched some files since the oldest of some records."""

    def __init__(self, tree: Tree, cited: Collection[tuple[Record, str]]) -> None:
        self._tree = tree
        files = {path for _, path in cited}
        notes = {tree.inside(record.source.path) for record, _ in cited if record.source}
        since = max(int(min(written_at(record) for record, _ in cited)), _DAY)
        log = tree.git(
            "log",
            f"--max-age={since}",
            "--format=%x01%h %at %s",
            "--name-only",
            "--no-renames",
            "--",
            *files,
            *filter(None, notes),
        )
        self._commits = [_commit(entry) for entry in (log or "").split("\x01")[1:]]

    def after(self, record: Record, path: str) -> str | None:
        """When the file last changed, if that was after the record and no part of its own work."""
        written, file = written_at(record), self._tree.location.root / path
        was_touched = file.lstat().st_mtime > written
        for commit in self._commits:
            # git keeps whole seconds.
            is_later = commit.at > written or (commit.at == int(written) and was_touched)
            if is_later and path in commit.paths and not _is_own_work(record, commit):
                return str(commit)
        if not was_touched:
            return None
        if self._tree.location.git_dir is None:
            return f"on {datetime.fromtimestamp(file.lstat().st_mtime, UTC):%Y-%m-%d}"
        return "in the working tree" if self._is_edited(path) else None

    def _is_edited(self, path: str) -> bool:
        file = self._tree.location.root / path
        committed = (self._tree.git("rev-parse", f"HEAD:{path}") or "").strip()
        if not committed or file.is_symlink() or file.stat().st_size > _LARGEST_COMPARED:
            return False
        return not is_blob(file.read_bytes(), committed)


def _commit(entry: str) -> Commit:
    head, *paths = entry.split("\n")
    name, at, subject = [*head.split(" ", 2), ""][:3]
    return Commit(name, int(at), subject, paths)


def _is_own_work(record: Record, commit: Commit) -> bool:
    """A note is often written just before the change that it describes is committed."""
    if commit.at - written_at(record) > _DAY:
        return False
    named = {word.strip("()[]:,.") for word in commit.subject.lower().split()}
    is_named = bool(named & {record.id.lower(), (record.parent or record.id).lower()})
    return is_named or (record.source is not None and record.source.path in commit.paths)
