"""Compares what a text and its records cite with the repository."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from ledger import Degraded, Memory, Moment, Notice, Record
from ledger.git import GitTimeout
from ledger.model.framing import quoted
from ledger.model.times import day
from ledger.model.verdicts import Remark
from ledger.text.paths import (
    SOURCE_SUFFIXES,
    Reference,
    names_a_file,
    suffix_of,
)
from ledger_checks.code_drift.history import FileCommits, lost_commits
from ledger_checks.code_drift.reliance import assumed_in
from ledger_checks.code_drift.tree import OutOfTimeError, Tree

_NAMES_SHOWN = 5
_LONGEST_TEXT = 100_000


@dataclass(slots=True, frozen=True)
class _Citing:
    record: Record | None
    """None for the text that is being checked."""
    references: list[Reference]

    def names(self, kind: str) -> list[str]:
        return [each.name for each in self.references if each.kind == kind]

    def notice(self, code: str, faults: list[str], remark: str) -> Iterator[Notice]:
        if not faults:
            return
        listed = ", ".join(faults[:_NAMES_SHOWN])
        if len(faults) > _NAMES_SHOWN:
            listed += f" and {len(faults) - _NAMES_SHOWN} more"
        if (record := self.record) is None:
            yield Notice(code, f"This text cites {listed}: {remark}.")
        else:
            message = f"{record.id}, of {day(record.created_at)}, cites {listed}: {remark}."
            # Code moves on from every decision and finished task, which is no news to the owner.
            is_history = code == "changed-path" or record.kind != "journal"
            strength = Remark if is_history else Notice
            yield strength(code, message, record.id, uid=record.uid)


def drift(moment: Moment, memory: Memory, cited: list[Record]) -> list[Notice | Degraded]:
    found: list[Notice | Degraded] = []
    if len(moment.text) > _LONGEST_TEXT:
        found.append(Degraded(f"code drift was checked in the first {_LONGEST_TEXT:,} characters"))
    texts = [_Citing(None, assumed_in(moment.text[:_LONGEST_TEXT]))]
    for record in cited:
        text = f"{record.title}\n\n{record.text}"[:_LONGEST_TEXT]
        texts.append(_Citing(record, assumed_in(text, is_plan=False)))
    tree = Tree(memory.location, moment)
    steps = {
        "paths": _missing_paths(tree, texts, moment),
        "commits": _unknown_commits(tree, texts),
        "changed files": _changed_paths(tree, texts),
        "symbols": _missing_symbols(tree, texts),
    }
    for index, step in enumerate(steps.values()):
        try:
            found += step
        except (OutOfTimeError, GitTimeout):
            return [*found, Degraded(f"no time was left to check {', '.join([*steps][index:])}")]
    return found


def _missing_paths(tree: Tree, texts: list[_Citing], moment: Moment) -> Iterator[Notice]:
    beside = [PurePosixPath(path).parent for path in filter(None, map(tree.inside, moment.paths))]
    absent = {
        each.name: path
        for text in texts
        for each in text.references
        if each.kind == "path" and (path := tree.inside(each.name)) and _is_path(tree, each, path)
        if not tree.find(path) and not any(tree.find(str(folder / path)) for folder in beside)
        if not any(f"{own}/".startswith(f"{path.rstrip('/')}/") for own in moment.paths)
    }
    generated = tree.generated(absent.values())
    for text in texts:
        paths = [absent[name] for name in text.names("path") if name in absent]
        faults = [_with_namesake(tree, path) for path in paths if path not in generated]
        yield from text.notice("missing-path", faults, "not in the working tree")


def _is_path(tree: Tree, reference: Reference, path: str) -> bool:
    """Not "client/server" or `owner/repo`; nor a bare "settings.json", which may be anywhere."""
    if "/" not in path:
        return suffix_of(path) in SOURCE_SUFFIXES
    if names_a_file(path):
        return True
    is_marked = reference.in_code or path.endswith("/") or path.count("/") > 1
    is_rooted = (tree.location.root / path.partition("/")[0]).is_dir()
    return (is_marked and is_rooted) or (
        reference.in_code and path.endswith("/") and "/" in path[:-1]
    )


def _with_namesake(tree: Tree, path: str) -> str:
    others = tree.namesakes(path) if names_a_file(path) else []
    return quoted(path, 120) + (f" (there is {quoted(others[0], 120)})" if len(others) == 1 else "")


def _unknown_commits(tree: Tree, texts: list[_Citing]) -> Iterator[Notice]:
    lost = lost_commits(tree, {name for text in texts for name in text.names("commit")})
    for text in texts:
        faults = [f"commit {name}" for name in text.names("commit") if name in lost]
        remark = "on no branch or tag here. History may have been rewritten, or not fetched"
        yield from text.notice("unknown-commit", faults, remark)


def _changed_paths(tree: Tree, texts: list[_Citing]) -> Iterator[Notice]:
    own = _files(tree, texts[0])
    cited = [
        (text, text.record, path)
        for text in texts
        if text.record
        for path in _files(tree, text)
        # A decision outlasts edits to the files that it names.
        if text.record.kind != "decision" or path in own
        if not text.record.source or path != text.record.source.path
    ]
    if not cited:
        return
    changes = FileCommits(tree, [(record, path) for _, record, path in cited])
    for text in texts:
        faults = [
            f"{quoted(path, 120)} (changed {when})"
            for citing, record, path in cited
            if citing is text and (when := changes.after(record, path))
        ]
        yield from text.notice("changed-path", faults, "what it says may no longer be true")


def _files(tree: Tree, text: _Citing) -> list[str]:
    paths = filter(None, map(tree.inside, filter(names_a_file, text.names("path"))))
    found = [each[0] for path in paths if len(each := tree.find(path)) == 1]
    return [path for path in dict.fromkeys(found) if (tree.location.root / path).is_file()]


def _missing_symbols(tree: Tree, texts: list[_Citing]) -> Iterator[Notice]:
    lacking = tree.lacking({name for text in texts for name in text.names("symbol")})
    for text in texts:
        faults = [quoted(name) for name in text.names("symbol") if name in lacking]
        yield from text.notice("missing-symbol", faults, "in no source file")
