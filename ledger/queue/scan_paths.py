"""Makes a report's absolute paths relative to the project, whichever machine wrote them."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from ledger.model.drafts import Draft
from ledger.model.sources import Scan
from ledger.queue.reach import Worktree

_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")
_PATH_OF_STEP = re.compile(r"^(?:[A-Za-z]:)?/[^:]+")
_INSTALLED = re.compile(
    r"/(?:site-packages|dist-packages|node_modules|pkg/mod|\.cargo|\.m2|\.gradle)/"
    r"|^/usr/(?:local/)?(?:include|lib|share)/"
)
# Where GitHub Actions, GitLab, CircleCI, Azure Pipelines, Bitbucket and Jenkins check out.
_RUNNER = re.compile(
    r"(?:.*?/(?:work|_work|__w)|[A-Za-z]:/a)/([^/]+)/\1/|/github/workspace/|/builds/[^/]+/[^/]+/"
    r"|/home/circleci/project/|(?:.*?/_?work|[A-Za-z]:/a)/\d+/s/"
    r"|/opt/atlassian/pipelines/agent/build/|.*?/jenkins[^/]*/workspace/[^/]+/"
)


def in_project(scan: Scan, worktree: Worktree) -> Scan:
    """Its findings stay in their order."""
    flows = (step for each in scan.findings for step in each.fields.get("code_flow", ()))
    named = [
        *(str(each.fields.get("path", "")) for each in scan.findings),
        *(found[0] for step in flows if (found := _PATH_OF_STEP.match(step))),
        *(scan.scanned_paths or ()),
    ]
    checkouts = [f"{root.as_posix()}/" for root in (worktree.root, *worktree.other_roots)]
    relative = _relative_paths(named, checkouts, scan.roots, worktree.has_file)
    if not relative:
        return scan
    covered = scan.scanned_paths and [relative.get(each, each) for each in scan.scanned_paths]
    findings = [_moved(each, relative) for each in scan.findings]
    return replace(scan, findings=findings, scanned_paths=covered)


def as_once_read(draft: Draft, roots: Sequence[str]) -> list[Draft]:
    """It may be known by its whole path, or by the part below one of the report's roots."""
    path = str(draft.fields.get("path", ""))
    above = (root for root in ("", *roots) if path.startswith(root) and _ABSOLUTE.match(path))
    return [_moved(draft, {path: path.removeprefix(root)}) for root in above]


def _moved(draft: Draft, relative: dict[str, str]) -> Draft:
    fields = dict(draft.fields)
    if steps := fields.get("code_flow"):
        fields["code_flow"] = [
            _PATH_OF_STEP.sub(lambda found: relative.get(found[0], found[0]), step)
            for step in steps
        ]
    old = str(fields.get("path", ""))
    if old not in relative:
        return replace(draft, fields=fields)
    new = fields["path"] = relative[old]
    title, text, key = (
        (each or "").replace(old, new) for each in (draft.title, draft.text, draft.key)
    )
    return replace(draft, title=title, text=text, key=key or None, fields=fields)


def _relative_paths(
    paths: Iterable[str],
    checkouts: Sequence[str],
    stated: Sequence[str],
    has: Callable[[str], bool],
) -> dict[str, str]:
    """For each absolute path that lies in the project. Every root ends with a slash.

    `checkouts` are this machine's, and `stated` the roots that the report names.
    """
    absolute = {path for path in paths if _ABSOLUTE.match(path)}
    own = sorted(checkouts, key=len, reverse=True)
    roots = {path: _first_above(path, own) for path in absolute}
    foreign = [path for path, root in roots.items() if not root]
    likely = _roots_by_files(foreign, stated, has)
    roots |= {path: _first_above(path, likely) or _runner_root(path) for path in foreign}
    unplaced = [path for path, root in roots.items() if not root]
    named = _outermost(stated, unplaced)
    roots |= {path: _first_above(path, named) or _by_name(path, own) for path in unplaced}
    return {path: path.removeprefix(root) for path, root in roots.items() if root}


def _first_above(path: str, roots: Iterable[str]) -> str:
    return next((root for root in roots if path.startswith(root) and path != root), "")


def _roots_by_files(
    paths: list[str], stated: Sequence[str], has: Callable[[str], bool]
) -> list[str]:
    """Those under which some of the paths are files of this checkout, the likeliest first."""
    votes = Counter(
        root
        for path in paths
        for root in _folders_above(path)
        if not _INSTALLED.search(root) and has(path.removeprefix(root))
    )

    def rank(root: str) -> tuple[bool, int, bool, int]:
        return _runner_root(root) != root, -votes[root], root not in stated, len(root)

    # A runner's checkout is known, so a namesake of one of its files elsewhere is no evidence.
    return sorted((root for root in votes if _runner_root(root) in ("", root)), key=rank)


def _folders_above(path: str) -> Iterator[str]:
    return (path[: slash.end()] for slash in re.finditer("/", path))


def _runner_root(path: str) -> str:
    found = _RUNNER.match(path)
    return found[0] if found else ""


def _outermost(stated: Sequence[str], paths: list[str]) -> list[str]:
    """Bases side by side, such as those of the sources and the tests, lie in one project."""
    used = {root for path in paths if (root := _first_above(path, sorted(stated, key=len)))}
    used = {root for root in used if not _INSTALLED.search(root)}
    shared = posixpath.commonprefix(sorted(used))
    return [shared[: shared.rfind("/") + 1]] if used else []


def _by_name(path: str, checkouts: Sequence[str]) -> str:
    """Another clone usually has this one's name."""
    names = {posixpath.basename(root.rstrip("/")) for root in checkouts}
    alike = (root for root in _folders_above(path) if posixpath.basename(root[:-1]) in names)
    return next((root for root in alike if not _INSTALLED.search(root)), "")
