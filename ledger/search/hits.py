"""From matches to hits: the live record, the passage that matched, and why."""

import re
from collections.abc import Callable, Mapping, Sequence

from ledger.model.kinds import UNKNOWN
from ledger.model.records import Hit, Record
from ledger.search.matches import Match
from ledger.search.passages import DRAFT, Passage, pieces, searched_text
from ledger.search.query import Question
from ledger.search.terms import CODE, terms_by_chunk
from ledger.search.weights import inherent_weight
from ledger.store.reader import Reader

_SHOWN_CHARACTERS = 320
_SHOWN_WORDS = 5
_LONGEST_CHUNK = 20


def hits_of(
    matches: Sequence[Match],
    reader: Reader | None,
    question: Question,
    weights: Mapping[str, float],
    sift: Callable[[list[Hit]], list[Hit]] = list,
) -> list[Hit]:
    """With no reader, a hit is what the index holds, and its status is unknown.

    `sift` sees the hits before they have a passage or a why, which take most of the time.
    """
    if reader:
        records = reader.get_many(match.passage.uid for match in matches)
    else:
        records = {match.passage.uid: _as_indexed(match.passage) for match in matches}
    by_uid = {match.passage.uid: match for match in matches}
    hits = sift(
        [
            Hit.of(record, score=match.score, similarity=round(match.similarity, 4))
            for match in matches
            if (record := records.get(match.passage.uid)) and not record.erased
        ]
    )
    for hit in hits:
        match = by_uid[hit.uid]
        hit.passage = excerpt(hit, match.passage.part, {t: weights[t] for t in match.shared})
        hit.why = _why(match, weights, question.spellings)
    return hits


def excerpt(record: Record, part: int, weights: Mapping[str, float]) -> str:
    """The stretch of that passage that has the most of these terms."""
    parts = pieces(searched_text(record))
    chunks = parts[min(part, len(parts) - 1)].split()
    text = " ".join(chunks)
    if len(text) > _LONGEST_CHUNK * len(chunks):
        # Text without spaces, as in Chinese.
        chunks = re.findall(rf"[^\s。，、]{{1,{_LONGEST_CHUNK}}}", text)
    start = _densest(text, chunks, weights) if len(text) > _SHOWN_CHARACTERS else 0
    end = start + _SHOWN_CHARACTERS
    if end < len(text):
        end = max(text.rfind(" ", start, end + 1), end - 40)
    before, after = start or part, end < len(text) or part < len(parts) - 1
    return f"{'…' if before else ''}{text[start:end].strip()}{'…' if after else ''}"


def _densest(text: str, chunks: list[str], weights: Mapping[str, float]) -> int:
    found: list[tuple[int, str]] = []
    at, wanted = -1, set(weights)
    for chunk, terms in zip(chunks, terms_by_chunk(chunks), strict=True):
        at = text.find(chunk, at + 1)
        if not wanted.isdisjoint(terms):
            found += [(at, term) for term in terms if term in wanted]
        at += len(chunk) - 1
    inside = dict.fromkeys(wanted, 0)
    best, score, start, first = 0.0, 0.0, 0, 0
    for at, term in found:
        score += 0 if inside[term] else weights[term]
        inside[term] += 1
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


def _why(match: Match, weights: Mapping[str, float], spellings: Mapping[str, str]) -> str:
    telling = sorted(match.shared, key=lambda term: (-weights[term] * inherent_weight(term), term))
    spelled = [spellings.get(term) or term.removeprefix(CODE) for term in telling[:20]]
    # A list's numbering can match too, but explains nothing.
    spelled = [word for word in spelled if len(word) > 2 or not word.isdecimal()] or spelled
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
