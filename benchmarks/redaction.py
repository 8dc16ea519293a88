"""What redaction takes out of real files, and whether its time grows faster than the text.

python -m benchmarks.redaction FOLDER [--show]
"""

import argparse
import re
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import orjson

from benchmarks.harness import print_table
from ledger.model.redaction import redact

_TEXT = (".md", ".txt", ".rst", ".adoc", ".json", ".jsonl", ".yaml", ".yml", ".sarif")
# Each begins a match that never ends.
_HOSTILE = (
    *("password=", "password=a", "token: ", "key=a.", "secret='", "PASSWORD=A_", "bearer a"),
    *("://a:", "://", "sk-", "-sk-a", "eyJ.", "\\neyJaaaaaaaaa", "SG.a", "ghp_", "AKIA", "ya29."),
    *("-----BEGIN PRIVATE KEY-----", "-----BEGIN PRIVATE KEY----- \\n", "0123456789abcdef"),
)


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)


def _lines(folder: Path) -> Iterator[str]:
    for path in sorted(
        each for each in folder.rglob("*") if each.suffix in _TEXT and each.is_file()
    ):
        text = path.read_text(encoding="utf-8", errors="replace")
        for part in text.split("\n") if path.suffix == ".jsonl" else [text]:
            try:
                texts = list(_strings(orjson.loads(part)))
            except ValueError:
                texts = [part]
            yield from (line for each in texts for line in each.split("\n"))


def _growth(piece: str) -> float:
    """The cost of four times the text. 4 is linear, and 16 quadratic."""
    seconds = []
    for length in (1000, 40_000, 160_000):
        text = "key://secret=" + piece * (length // len(piece))
        started = time.process_time()
        redact(text)
        seconds.append(time.process_time() - started)
    return seconds[2] / max(seconds[1], 1e-4)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.redaction", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--show", action="store_true", help="print what was taken out")
    given = parser.parse_args()
    lines, labels = set(_lines(given.folder)), Counter[str]()
    for line in sorted(lines):
        if (kept := redact(line)) != line:
            labels.update(re.findall(r"\[redacted ([\w-]+)\]", kept))
            if given.show:
                start = next(
                    n for n, pair in enumerate(zip(line, kept, strict=False)) if pair[0] != pair[1]
                )
                print(repr(line[max(start - 40, 0) : start + 50]))
    print(f"{len(lines):,} distinct lines, {sum(map(len, lines)) / 1e6:.1f} million characters\n")
    print_table(["Redacted as", "Times"], labels.most_common())
    worst = max((_growth(piece), piece) for piece in _HOSTILE)
    print(f"Four times the text takes at most {worst[0]:.1f} times as long ({worst[1]!r}).")


if __name__ == "__main__":
    main()
