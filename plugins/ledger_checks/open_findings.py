"""Keeps open findings in sight: first at a session's start, and when work touches their files."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ledger import Hit, Notice, Section, hookimpl
from ledger.model.framing import one_line, quoted
from ledger.model.kinds import SEVERITIES, severity_rank
from ledger.model.verdicts import PLAN_POINTS

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ledger import Memory, Moment, Record
    from ledger.model.verdicts import Contribution

CODE = "open-finding"
_MORE = "ledger list --kind finding --status open"
_LISTED, _LISTED_OF_MANY, _FILES_NAMED, _NOTICES = 8, 5, 4, 5
_READ = 2000
_PATHS_PER_QUERY = 500
_PATH_LIKE = r"[\w@+~./\\-]+"
_LONGEST_PATH = 400


@hookimpl
def on_decision_point(moment: Moment, memory: Memory) -> Iterator[Contribution] | None:
    if moment.point == "session-start":
        return _overview(memory)
    if moment.point in PLAN_POINTS or moment.point == "file-edit":
        return _touched(moment, memory)
    return None


def _overview(memory: Memory) -> Iterator[Contribution]:
    stored = memory.count("finding", "open")
    found = memory.records("finding", "open", order="severity", limit=_READ)
    is_whole = stored <= _READ
    total = len(found) if is_whole else stored
    lines = _summary(found, total, memory) if total > _LISTED else []
    listed = [each for each in found if not each.is_muted(CODE)]
    hits = [_hit(each) for each in listed[: _LISTED_OF_MANY if lines else _LISTED]]
    if hits or lines:
        left_out = total - len(hits) - (len(found) - len(listed))
        title = f"Open findings ({total:,})"
        yield Section(title, hits, lines, priority=0, compact=True, omitted=left_out, more=_MORE)


def _summary(found: list[Record], total: int, memory: Memory) -> list[str]:
    from collections import Counter

    counts = Counter(each.severity for each in found)
    if total > len(found):
        counts = Counter({n: memory.count("finding", "open", severity=n) for n in SEVERITIES})
    lines = [", ".join(f"{counts[name]:,} {name}" for name in SEVERITIES if counts[name])]
    files = Counter(path for each in found if (path := each.fields.get("path")))
    if files:
        named = [f"{quoted(path, 60)} ({n:,})" for path, n in files.most_common(_FILES_NAMED)]
        rest = f", and {len(files) - len(named):,} more files" if len(files) > len(named) else ""
        among = f" of the {len(found):,} most severe" if total > len(found) else ""
        lines.append(f"Most{among} are in {', '.join(named)}{rest}")
    return lines


def _touched(moment: Moment, memory: Memory) -> Iterator[Contribution]:
    if not memory.count("finding", "open"):
        return
    paths = _paths(moment, memory)
    found = _in_files(paths, memory)
    if moment.point != "file-edit":
        found += _in_files_named_short(paths, memory)
    # One that the text cites needs no pointing out.
    cited = {each.citation.uid for each in memory.mentions} if found else set()
    news = {each.uid: each for each in found if each.uid not in cited and not each.is_muted(CODE)}
    found = sorted(news.values(), key=lambda each: (severity_rank(each.severity), each.position))
    for finding in found[:_NOTICES]:
        message = (
            f"{one_line(finding.id)} ({finding.severity}) is open in "
            f"{quoted(_place(finding), 200)}: {quoted(finding.title, 160)}"
        )
        if finding is found[0] and len(found) > _NOTICES:
            message += f" ({len(found) - _NOTICES:,} more in these files: `{_MORE}`)"
        yield Notice(CODE, message, finding.id, uid=finding.uid)


def _paths(moment: Moment, memory: Memory) -> set[str]:
    """From the project's root, where they lie in it."""
    import posixpath
    import re
    from pathlib import Path

    named = [str(Path(each).resolve()) for each in moment.paths if Path(each).is_absolute()]
    named += moment.paths
    # An edit touches its own file, not those that the new text happens to name.
    if moment.point != "file-edit" or not named:
        tokens = (each.rstrip(".") for each in set(re.findall(_PATH_LIKE, moment.text)))
        named += [each for each in tokens if re.search(r"[./\\]|[a-z]file$", each)]
    root = memory.root.as_posix() + "/"
    plain = (posixpath.normpath(each.replace("\\", "/")) for each in named if each)
    return {each.removeprefix(root) for each in plain if len(each) <= _LONGEST_PATH}


def _in_files(paths: set[str], memory: Memory) -> list[Record]:
    starts = ("", "./", memory.root.as_posix() + "/")
    spellings = {start + each for each in paths for start in starts}
    # Some scanners state a path from a subfolder: gosec has `auth.go` for `api/auth.go`.
    tails = {tail for each in paths if not each.startswith("/") for tail in _tails(each)}
    wanted = [*spellings, *(each for each in tails if not _exists(each, memory))]
    return [
        finding
        for start in range(0, len(wanted), _PATHS_PER_QUERY)
        for finding in memory.records(
            "finding", "open", paths=wanted[start : start + _PATHS_PER_QUERY]
        )
    ]


def _in_files_named_short(paths: set[str], memory: Memory) -> list[Record]:
    """A plan says `export.py` for `api/export.py`. That counts if it can mean only one file."""
    meant: dict[str, list[Record]] = {}
    for finding in (
        memory.records("finding", "open", order="severity", limit=_READ) if paths else ()
    ):
        for tail in paths.intersection(_tails(finding.fields.get("path", ""))):
            meant.setdefault(tail, []).append(finding)
    return [
        finding
        for tail, found in meant.items()
        if len({each.fields["path"] for each in found}) == 1 and not _exists(tail, memory)
        for finding in found
    ]


def _tails(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(1, len(parts))]


def _exists(path: str, memory: Memory) -> bool:
    import os

    return os.path.lexists(memory.root / path)


def _place(finding: Record) -> str:
    path, line = finding.fields.get("path", ""), finding.fields.get("line")
    return f"{path}:{line}" if path and line else str(path)


def _hit(finding: Record) -> Hit:
    """A compact line shows tags, so the place goes among them."""
    hit = Hit.of(finding, why="open finding")
    place = _place(finding)
    hit.tags = [place, *finding.tags] if place else finding.tags
    return hit
