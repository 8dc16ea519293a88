"""`check` on files: several at once, or the plans and decisions that changed since a commit."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING

from ledger.api.refresh import catch_up
from ledger.errors import InvalidInput
from ledger.git import run_git
from ledger.git.blobs import blob_names
from ledger.model.verdicts import Action, Verdict
from ledger.plan_files import plan_files_among, plan_patterns
from ledger.store.reader import Where
from ledger.text_files import read_text

if TYPE_CHECKING:
    from ledger.api.parts import Parts

    Check = Callable[[str, str, bool], Verdict]
    """Takes a text, its path, and whether it can be held."""

_DOCUMENTS = (".md", ".mdx", ".rst", ".adoc")


@dataclass(slots=True)
class FileVerdict(Verdict):
    path: str = ""


@dataclass(slots=True)
class Verdicts:
    action: Action = "pass"
    """The strongest of them."""
    verdicts: list[FileVerdict] = field(default_factory=list)

    @classmethod
    def of(cls, verdicts: list[FileVerdict]) -> Verdicts:
        actions = {each.action for each in verdicts}
        return cls(
            "hold" if "hold" in actions else "warn" if "warn" in actions else "pass", verdicts
        )


def check_files(parts: Parts, files: Iterable[str], ref: str | None, check: Check) -> Verdicts:
    """Every file is read first, so that one which cannot be read leaves no hold half spent."""
    root, files = parts.location.root, [*files]
    is_about_files = ref is not None or any(_inside(root, name) for name in files)
    stands = _decision_files(parts) if is_about_files else {}
    named = {_inside(root, name) or name: name for name in files}
    changed = _changed_files(parts, ref, stands) if ref is not None else []
    named = {path: str(root / path) for path in changed} | named
    texts = {path: read_text(name) for path, name in named.items()}
    verdicts = []
    for path, text in texts.items():
        # A decision that was withdrawn is history, whatever it cites.
        verdict = check(text, path, stands.get(path, True))
        said = {each.name: getattr(verdict, each.name) for each in fields(Verdict)}
        verdicts.append(FileVerdict(**said, path=path))
    return Verdicts.of(verdicts)


def _inside(root: Path, name: str) -> str | None:
    path = Path(name).resolve()
    return path.relative_to(root).as_posix() if name != "-" and path.is_relative_to(root) else None


def _decision_files(parts: Parts) -> dict[str, bool]:
    """Each document that holds decisions, and whether one of them still stands."""
    catch_up(parts)
    stands: dict[str, bool] = {}
    reader = parts.store.reachable_reader([])
    for each in reader.records(Where(("decision",))) if reader else ():
        if each.source and each.source.path.endswith(_DOCUMENTS) and not each.missing_from_source:
            stands[each.source.path] = stands.get(each.source.path, False) or not each.is_withdrawn
    return stands


def _changed_files(parts: Parts, ref: str, decisions: Iterable[str]) -> list[str]:
    """Committed or not, since this branch left `ref`. A file that only moved has not changed."""
    root = parts.location.root
    if parts.location.git_dir is None:
        raise InvalidInput("--changed needs a git repository.", "Name the files instead.")
    listed = _git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    paths = sorted(set(listed.split("\0")) - {""})
    wanted = {*plan_files_among(paths, plan_patterns(parts.config)), *decisions}
    known = _blobs_at(root, ref)
    return [
        path
        for path in paths
        if path in wanted and (root / path).is_file() and not (root / path).is_symlink()
        if known.isdisjoint(blob_names((root / path).read_bytes()))
    ]


def _blobs_at(root: Path, ref: str) -> set[str]:
    verify = ("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    commit = (run_git(root, *verify) or b"").decode().strip()
    if not commit and ref == "HEAD":
        return set()  # Before the first commit, everything is new.
    if not commit:
        advice = "Check its spelling. A shallow clone may need `git fetch` first."
        raise InvalidInput(f"git knows no commit {ref!r}.", advice)
    base = (run_git(root, "merge-base", commit, "HEAD") or b"").decode().strip() or commit
    return {
        entry.split(None, 3)[2] for entry in _git(root, "ls-tree", "-rz", base).split("\0") if entry
    }


def _git(root: Path, *arguments: str) -> str:
    output = run_git(root, *arguments, timeout=60)
    if output is None:
        raise InvalidInput(f"git {arguments[0]} failed in {root}.", "Run it there to see why.")
    return os.fsdecode(output)
