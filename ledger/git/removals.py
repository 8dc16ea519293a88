"""The files that a commit removed on purpose, and that have stayed away."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import orjson

from ledger.files import write_atomically
from ledger.git.run import run_git
from ledger.text.id_shapes import CAPITALS_ID

_REMOVES = r"\b(?:remove|delete|drop|retire|rip out|kill|get rid of)[sd]?\b"
_SAYS_SO = re.compile(
    rf"(?:^(?:\S+: |\[[^\]]*\] |{CAPITALS_ID}\W+)*|[,;] | and ){_REMOVES}(.*)", re.I
)
# Tidying up forbids nothing, and what was moved lives on.
_NO_BAN = re.compile(
    r"\b(?:renam\w+|mov(?:e|ed|es|ing)|relocat\w+|duplicate\w*|accident\w*|stray|temp\w*|tmp|wip|"
    r"scratch|empty|generated|artifacts?|untrack\w*|tracking|gitignore\w*|completed|processed|"
    r"stale|leftover|for now|revert)\b",
    re.IGNORECASE,
)
_NO_PROSE = re.compile(r"(?m)^(?:#+ .*|[\w-]+-(?:by|id): .*)$", re.IGNORECASE)
_COMMITS_READ, _FILES_OF_A_COMMIT = 200, 20
_CACHE = "removed-files.json"


class Removal(NamedTuple):
    path: str
    commit: str
    seconds: int
    message: str


def removals(root: Path, head: str, folder: Path, timeout: float) -> list[Removal] | None:
    """Newest first, or None if git fails. They are kept in `folder` until the next commit."""
    with suppress(OSError, ValueError, TypeError, KeyError):
        return [Removal(*row) for row in orjson.loads((folder / _CACHE).read_bytes())[head]]
    if (found := _from_history(root, head, timeout)) is None:
        return None
    # Where nothing can be written, the history is read each time.
    with suppress(OSError):
        write_atomically(folder / _CACHE, orjson.dumps({head: [list(each) for each in found]}))
    return found


def _from_history(root: Path, head: str, timeout: float) -> list[Removal] | None:
    from ledger.model.redaction import storable

    log = run_git(
        root,
        *("log", head, f"-{_COMMITS_READ}", "--no-merges", "--relative", "-z", "--raw"),
        # Finding renames reads the files, which a partial clone may lack.
        *("--no-renames", "-i", "-E", "--grep=remov|delet|drop|retir|rip out|kill|rid of"),
        "--format=%x01%H %ct %s%x02%b%x02",
        timeout=timeout,
    )
    if log is None:
        return None
    found: dict[str, Removal] = {}
    for entry in log.decode(errors="replace").split("\x01")[1:]:
        for each in _on_purpose(entry):
            found.setdefault(each.path, each._replace(message=storable(each.message)))
    if not found:
        return []
    listed = run_git(root, "ls-tree", "-rz", "--name-only", head, timeout=timeout) or b""
    present = set(os.fsdecode(listed).split("\0"))
    return [each for each in found.values() if each.path not in present]


def _on_purpose(entry: str) -> Iterator[Removal]:
    """The subject says to remove something, and names the file or its folder."""
    header, _, rest = entry.partition("\x02")
    body, _, raw = rest.rpartition("\x02")
    commit, seconds, subject = [*header.split(" ", 2), "", ""][:3]
    said = _SAYS_SO.search(subject)
    if not said or _NO_BAN.search(subject) or not seconds.isdigit():
        return
    changes = re.findall(r":\d+ \d+ (\w+) (\w+) ([AD])\0([^\0]+)", raw)
    added = {key for _, blob, how, path in changes if how == "A" for key in (blob, _name(path))}
    gone = [
        path for blob, _, how, path in changes if how == "D" and not {blob, _name(path)} & added
    ]
    named = _words(said[1])
    prose = _NO_PROSE.sub("", body).strip().partition("\n\n")[0]
    message = " ".join(f"{subject.rstrip('.')}. {prose}".split()) if prose else subject
    meant = [path for path in gone if _is_named(PurePosixPath(path), named)]
    for path in meant[:_FILES_OF_A_COMMIT]:
        yield Removal(path, commit, int(seconds), message[:400])


def _is_named(path: PurePosixPath, named: set[str]) -> bool:
    own, folder = _words(path.stem) - {"test", "spec"}, _words(path.parent.name)
    is_own_folder = not folder <= {"src", "lib", "test", "doc", "script"}
    return 2 * len(own & named) >= len(own) > 0 or (is_own_folder and folder <= named)


def _name(path: str) -> str:
    return path.rpartition("/")[2]


def _words(text: str) -> set[str]:
    parts = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+", text)
    return {part.lower().removesuffix("s") for part in parts}
