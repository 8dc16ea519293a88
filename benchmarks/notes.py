"""Any number of distinct, realistic notes, made by recombining the sentences of real records."""

import json
import random
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.datasets import Dataset, Row

_KINDS = ("journal", "task", "finding", "decision", "lesson")
_SHARES = (60, 34, 3, 2, 1)
_STATUSES = {"task": "done", "finding": "resolved", "decision": "accepted"}
_SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
_START = datetime(2020, 1, 1, tzinfo=UTC)


class Notes:
    def __init__(self, datasets: Iterable[Dataset]) -> None:
        records = [record for dataset in datasets for record in dataset.records]
        self._titles = [record["title"] for record in records]
        self._sentences = [
            sentence
            for record in records
            for sentence in re.split(r"\n+|(?<=[.!?]) ", record["text"])
            if 5 <= len(sentence.split()) <= 40
        ]

    def rows(self, count: int) -> Iterator[Row]:
        """About 50 words each. Each names a made-up file, so that the vocabulary keeps growing."""
        chance = random.Random(1)
        for number in range(count):
            kind = chance.choices(_KINDS, _SHARES)[0]
            name = "".join(chance.choices(_SYLLABLES, k=chance.choice((2, 3, 3, 4))))
            yield {
                "id": f"note-{number}",
                "kind": kind,
                "status": _STATUSES.get(kind, "active"),
                "title": chance.choice(self._titles),
                "text": f"{self._prose(chance, chance.randint(15, 55))} See src/{name}.py.",
                "created_at": (_START + timedelta(minutes=3 * number)).isoformat(),
            }

    def write(self, path: Path, count: int) -> Path:
        with path.open("w", encoding="utf-8") as stream:
            stream.writelines(json.dumps(row) + "\n" for row in self.rows(count))
        return path

    def plans(self, count: int, words: int) -> list[str]:
        chance = random.Random(words)
        return [self._prose(chance, words, "\n") for _ in range(count)]

    def short_queries(self, count: int) -> list[str]:
        return random.Random(2).choices(self._titles, k=count)

    def _prose(self, chance: random.Random, words: int, gap: str = " ") -> str:
        """Sentences that stand near one another in the source, and so keep to a subject."""
        place, sentences = chance.randrange(len(self._sentences)), []
        while words > 0:
            place = (place + chance.randint(1, 6)) % len(self._sentences)
            sentences.append(self._sentences[place])
            words -= len(sentences[-1].split())
        return gap.join(sentences)
