"""Finds the other records that have some of a record's text, at any point in their history."""

import re
from collections.abc import Iterable, Iterator

import orjson

from ledger.model.records import Record
from ledger.store.reader import Reader
from ledger.upkeep.stored_events import stored_after

_WORD = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]|[^\W\u3040-\u9fff\uac00-\ud7af]+")
# Every file of a kind has these.
_SCAFFOLDING = re.compile(r"##+ .{0,40}|\W*(?:status|date|deciders|authors?)\W*:.{0,40}", re.I)
_RUN = 5
_SHORTEST_PHRASE = 12
_MOST_PHRASES = 200
_PROSE = ("title", "text", "reason")


class Wording:
    """Runs of words, whole short lines, and single words that look like codes."""

    def __init__(self, bodies: Iterable[object]) -> None:
        self._runs: set[tuple[str, ...]] = set()
        self._codes: set[str] = set()
        phrases = set()
        for line in (line for body in bodies for line in _prose(body).splitlines()):
            words = _words(line)
            self._codes.update(filter(_is_code, words))
            if _SCAFFOLDING.fullmatch(line):
                continue
            self._runs.update(_runs(words))
            if len(words) < _RUN and len(phrase := " ".join(words)) >= _SHORTEST_PHRASE:
                phrases.add(f" {phrase} ")
        self._phrases = sorted(phrases, key=len)[-_MOST_PHRASES:]

    def is_in(self, body: object) -> bool:
        return self.is_in_text(_prose(body))

    def is_in_text(self, text: str) -> bool:
        words = _words(text)
        if not (self._codes.isdisjoint(words) and self._runs.isdisjoint(_runs(words))):
            return True
        joined = f" {' '.join(words)} "
        return any(phrase in joined for phrase in self._phrases)


def quoting(reader: Reader, wording: Wording) -> list[Record]:
    """Oldest first."""
    uids = [
        event.stated()["record"]
        for event in stored_after(reader.connection, 0)
        if event.body and wording.is_in(orjson.loads(event.body))
    ]
    return sorted(reader.stored(uids).values(), key=lambda each: each.position)


def _prose(body: object) -> str:
    if not isinstance(body, dict):
        return ""
    values = [*map(body.get, _PROSE), *(body.get("fields") or {}).values()]
    # A field of one word is a path, a rule or a type, which many records share.
    texts = (each for each in values if isinstance(each, str))
    return "\n".join(each for each in texts if " " in each or each in values[: len(_PROSE)])


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _runs(words: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[start:] for start in range(_RUN)), strict=False)


def _is_code(word: str) -> bool:
    return len(word) >= 8 and any(map(str.isdigit, word))
