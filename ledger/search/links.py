"""What the best matches cite is likely to matter too, whatever words it uses."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterable

from ledger.search.named import id_keys_in
from ledger.search.query import Scope
from ledger.search.ranking import Match, Scorer
from ledger.store.keys import reference_key
from ledger.store.lookup import links_of
from ledger.store.reader import Reader

_LENDERS = 20
_LENT = 0.7
_SPREAD = 0.3
_MOST = 0.7


def follow_links(
    start: Iterable[Match], matches: dict[str, Match], scorer: Scorer, scope: Scope, reader: Reader
) -> list[Match]:
    """From the best of `start`, through their links and the ids in their text. Adds to `matches`."""
    lenders = heapq.nlargest(_LENDERS, start, key=lambda each: each.score)
    cited = _cited_by(reader, [each.passage.uid for each in lenders if each.passage.weight])
    lent: dict[int, list[tuple[float, str]]] = defaultdict(list)
    for uid, positions in cited.items():
        share = _LENT * scorer.question.planlike * matches[uid].score / len(positions) ** _SPREAD
        for position in positions:
            lent[position].append((share, matches[uid].passage.id))
    known = {each.passage.position for each in matches.values()}
    matches.update(scorer.matches(scorer.corpus.at(lent.keys() - known, scope)))
    reached = [m for m in matches.values() if m.passage.position in lent and m.passage.weight]
    most = _MOST * max((each.score for each in lenders), default=0.0)
    for match in reached:
        shares = lent[match.passage.position]
        match.score += min(sum(share for share, _ in shares), most)
        match.reasons.append(f"cited by {max(shares)[1]}")
    return reached


def _cited_by(reader: Reader, uids: Collection[str]) -> dict[str, set[int]]:
    """The positions of the records that each of these points at, without doubt."""
    records = reader.stored(uids)
    names = {
        uid: {*id_keys_in(record.text)}
        | {link.uid or reference_key(link.id) for link in links_of(record)}
        for uid, record in records.items()
    }
    every = set().union(*names.values())
    meant: dict[str, set[int]] = defaultdict(set)
    for sql in (
        "SELECT alias, position FROM aliases JOIN records ON uid = record WHERE alias IN ({})",
        "SELECT uid, position FROM records WHERE uid IN ({})",
    ):
        for name, position in reader.rows_in(sql, every):
            meant[name].add(position)
    found = {
        uid: {min(meant[name]) for name in own if len(meant[name]) == 1} - {records[uid].position}
        for uid, own in names.items()
    }
    return {uid: positions for uid, positions in found.items() if positions}
