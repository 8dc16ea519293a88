"""From matches to hits: the live record, the passage that matched, and why."""

import re
from collections.abc import Mapping, Sequence

from ledger.model.kinds import UNKNOWN
from ledger.model.records import Hit, Record
from ledger.search.closeness import inherent_weight
from ledger.search.passages import DRAFT, Passage, pieces, searched_text
from ledger.search.ranking import Match
from ledger.search.terms import CODE, chunk_terms, stem
from ledger.store.reader import Reader

_SHOWN_CHARACTERS = 320
_SHOWN_WORDS = 5
_CHUNK = re.compile(r"\S{1,80}")
_HYPHENATED = re.compile(r"\b[A-Za-z]{1,30}(?:-[A-Za-z]{1,30}){1,5}\b")
_WORD = re.compile(r"\w{1,80}")


def hits_of(
    matches: Sequence[Match], reader: Reader | None, text: str, weights: Mapping[str, float]
) -> list[Hit]:
    """With no reader, a hit is what the index holds, and its status is unknown."""
    if reader:
        records = reader.get_many(match.passage.uid for match in matches)
    else:
        records = {match.passage.uid: _as_indexed(match.passage) for match in matches}
    spellings = _spellings(text) if matches else {}
    return [
        Hit.of(
            record,
            score=match.score,
            passage=excerpt(record, match.passage.part, {t: weights[t] for t in match.shared}),
            why=_why(match, weights, spellings),
            similarity=round(match.similarity, 4),
        )
        for match in matches
        if (record := records.get(match.passage.uid)) and not record.erased
    ]


def excerpt(record: Record, part: int, weights: Mapping[str, float]) -> str:
    """The stretch of that passage that has the most of these terms."""
    parts = pieces(searched_text(record))
    text = " ".join(parts[min(part, len(parts) - 1)].split())
    start = _densest(text, weights) if len(text) > _SHOWN_CHARACTERS and weights else 0
    end = start + _SHOWN_CHARACTERS
    if end < len(text):
        end = max(text.rfind(" ", start, end + 1), end - 40)
    before, after = start or part, end < len(text) or part < len(parts) - 1
    return f"{'…' if before else ''}{text[start:end].strip()}{'…' if after else ''}"


def _densest(text: str, weights: Mapping[str, float]) -> int:
    found = [
        (chunk.start(), term)
        for chunk in _CHUNK.finditer(text)
        for term in chunk_terms(chunk[0])
        if term in weights
    ]
    inside: dict[str, int] = {}
    best, score, start, first = 0.0, 0.0, 0, 0
    for at, term in found:
        score += 0 if inside.get(term) else weights[term]
        inside[term] = inside.get(term, 0) + 1
        while at - found[first][0] > _SHOWN_CHARACTERS - 120:
            left = found[first][1]
            inside[left] -= 1
            score -= 0 if inside[left] else weights[left]
            first += 1
        if score > best + 1e-9:
            best, start = score, found[first][0]
    if start < 40:
        return 0
    sentence = text.rfind(". ", start - 40, start)
    return sentence + 2 if sentence >= 0 else text.find(" ", start - 30, start) + 1 or start


def _spellings(text: str) -> dict[str, str]:
    """For each term, the first word that is just that term. No unmatched text is ever repeated."""
    found = {}
    for word in reversed(dict.fromkeys(_WORD.findall(text))):
        whole = chunk_terms(word)[-2:]
        if len(whole) == 1 or (whole and whole[-1].startswith(CODE)):
            found.update(dict.fromkeys(whole, word))
    for word in _HYPHENATED.findall(text):
        found.setdefault(stem(word.lower().replace("-", "")), word)
    return found


def _why(match: Match, weights: Mapping[str, float], spellings: Mapping[str, str]) -> str:
    telling = sorted(match.shared, key=lambda term: (-weights[term] * inherent_weight(term), term))
    spelled = [spellings.get(term) or term.removeprefix(CODE) for term in telling[:20]]
    names = [word.lower() for word in spelled if not word.isalpha() or not word[1:].islower()]
    words = [
        word
        for word in dict.fromkeys(spelled)
        if not any(word.lower() in name and len(word) < len(name) for name in names)
    ][:_SHOWN_WORDS]
    return "; ".join([f"matches {', '.join(words)}", *match.reasons] if words else match.reasons)


def _as_indexed(passage: Passage) -> Record:
    kind = "plan" if passage.kind == DRAFT else passage.kind
    at = passage.created_at
    return Record(passage.uid, passage.id, kind, UNKNOWN, at, at, passage.title, passage.opening)
