"""Mirrors `todo.txt`: one task a line, led by `x ` once it is done."""

from collections.abc import Iterator

import ledger


class TodoTxt:
    name = "todo.txt"
    patterns = ("todo.txt",)

    def detect(self, file: ledger.SourceFile) -> int:
        return 95 if file.location.name.lower() == "todo.txt" else 0

    def parse(self, file: ledger.SourceFile) -> Iterator[ledger.Draft]:
        for number, line in file.lines():
            if title := line.removeprefix("x ").strip():
                status = "done" if line.startswith("x ") else "open"
                yield ledger.Draft("task", title, status=status, key=title, line=number)


@ledger.hookimpl
def register_sources() -> list[ledger.SourceFormat]:
    return [TodoTxt()]
