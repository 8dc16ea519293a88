"""What each line of a file stated, so that a change to a large tracker costs only its own lines."""

import hashlib
from collections.abc import Collection, Iterable
from typing import Self

from ledger.mirror.diff.statements import Statement
from ledger.model.drafts import Draft

# Beyond this the fingerprints would take more memory than the import that makes them.
LARGEST_FILE = 64_000_000
_MOST_EDITED_LINES = 2_000


def marks_of(lines: Iterable[bytes]) -> list[str]:
    """A fingerprint for each line, which is empty for a blank one."""
    bare = map(bytes.strip, lines)
    return [hashlib.blake2b(each, digest_size=8).hexdigest() if each else "" for each in bare]


class Rows:
    """A line's statements are noted as `key`, or as `key:uid` where the uid does not follow."""

    def __init__(self, marks: list[str], position: int = 0) -> None:
        self.position = position
        """Of the log, when they were saved."""
        self._marks = marks
        self._stated = [""] * len(marks)
        self._names: set[int] = set()
        self._is_sound = len({*marks} - {""}) == len(marks) - marks.count("")

    @classmethod
    def load(cls, saved: bytes, digest: str) -> Self | None:
        """None unless they are whole, and are of the content with that digest."""
        heading, _, body = saved.partition(b"\n")
        if heading != _heading(digest, body):
            return None
        position, *texts = body.decode().split("\n")
        lines = [text.partition(" ") for text in texts]
        rows = cls([mark for mark, _, _ in lines], int(position))
        rows._stated = [stated for _, _, stated in lines]
        return rows

    def saved(self, digest: str, position: int) -> bytes:
        """Empty where lines do not stand for records after all."""
        stated = " ".join(self._stated).split()
        if not self._is_sound or len({*stated}) < len(stated):
            return b""
        lines = map(" ".join, zip(self._marks, self._stated, strict=True))
        body = "\n".join([str(position), *lines]).encode()
        return _heading(digest, body) + b"\n" + body

    def note(self, statement: Statement, *, is_stored: bool) -> None:
        draft = statement.draft
        index = (draft.line or 0) - 1
        has_line = 0 <= index < len(self._marks) and self._marks[index]
        if not has_line or (draft.mirrored and not is_stored) or self._is_namesake(draft):
            self._is_sound = False
        elif is_stored:
            key, uid = statement.key, statement.uid
            noted = key if uid == "r" + key else f"{key}:{uid}"
            if noted not in self._stated[index]:
                self._stated[index] = f"{self._stated[index]} {noted}".lstrip()

    def _is_namesake(self, draft: Draft) -> bool:
        """Records that share an id are told apart by their order, so their lines are not alone."""
        name = hash((draft.kind, draft.id, draft.scope))
        is_repeated = draft.id is not None and name in self._names
        self._names.add(name)
        return is_repeated


class Edit:
    """How a file's lines differ from those of its last reading."""

    def __init__(self, before: Rows, now: Rows, touched: set[str]) -> None:
        """A line also counts as changed if another checkout has `touched` one of its records."""
        self.rows = now = Rows(now._marks)
        self.new_lines: set[int] = set()
        self._kept: set[str] = set()
        self._moved: list[int] = []
        gone = {mark: index for index, mark in enumerate(before._marks) if mark}
        for index, mark in enumerate(now._marks):
            earlier = gone.get(mark)
            if earlier is not None and not (
                touched and touched.intersection(_uids([before._stated[earlier]]).values())
            ):
                del gone[mark]
                self._kept.add(mark)
                now._stated[index] = before._stated[earlier]
                if earlier != index:
                    self._moved.append(index)
            elif mark:
                self.new_lines.add(index + 1)
        self.replaced = _uids(before._stated[index] for index in gone.values())
        """The uid for each key that the lines that are gone stated."""
        self._kept_statements = " ".join(now._stated).split()

    @property
    def is_small(self) -> bool:
        return self.rows._is_sound and len(self.new_lines) <= _MOST_EDITED_LINES

    @property
    def kept_records(self) -> int:
        return len(self._kept_statements)

    def is_all_said_by(self, statements: Collection[Statement]) -> bool:
        """Not if a record may have vanished or been repeated: that takes the whole file to tell."""
        keys = {each.key for each in statements}
        return (
            all(each.draft.line in self.new_lines for each in statements)
            and keys.issuperset(self.replaced)
            and keys.isdisjoint(each.partition(":")[0] for each in self._kept_statements)
        )

    def other_lines_of(self, content: bytes) -> set[int]:
        """The lines of another version of the file that can concern the edited records."""
        marks = enumerate(marks_of(content.split(b"\n")), 1)
        return {number for number, mark in marks if mark not in self._kept}

    def moved_lines(self, earlier: dict[str, int]) -> dict[str, int]:
        """By uid, where the records on unchanged lines are now, if not where the log has them."""
        replaced = set(self.replaced.values())
        lines = {uid: line for uid, line in earlier.items() if uid not in replaced}
        for index in self._moved:
            lines |= dict.fromkeys(_uids([self.rows._stated[index]]).values(), index + 1)
        return lines


def _uids(stated: Iterable[str]) -> dict[str, str]:
    noted = (each.partition(":") for line in stated for each in line.split())
    return {key: uid or "r" + key for key, _, uid in noted}


def _heading(digest: str, body: bytes) -> bytes:
    return f"{digest} {hashlib.sha256(body).hexdigest()}".encode()
