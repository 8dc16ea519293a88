"""What the best matches cite is likely to matter too, whatever words it uses."""

import heapq
from collections import defaultdict
from collections.abc import Iterable

from ledger.model.ids import is_uid
from ledger.search.matches import Match
from ledger.search.passages import Passage
from ledger.search.query import Scope
from ledger.search.scorer import Scorer
from ledger.store.reader import Reader

_LENDERS = 20
_LENT = 0.7
_SPREAD = 0.3
_MOST = 0.7


def follow_links(
    start: Iterable[Match], matches: dict[str, Match], scorer: Scorer, scope: Scope, reader: Reader
) -> list[Match]:
    """Raises what the best of `start` link to or name, adds it to `matches`, and returns it."""
    lenders = heapq.nlargest(_LENDERS, start, key=lambda each: each.score)
    cited = _cited_by(reader, [each.passage for each in lenders if each.passage.weight])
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


def _cited_by(reader: Reader, passages: list[Passage]) -> dict[str, set[int]]:
    """By uid, the positions of the records that each of these points at without doubt."""
    names = {name for passage in passages for name in passage.cites.split()}
    uids = set(filter(is_uid, names))
    meant: dict[str, set[int]] = defaultdict(set)
    for name, position in reader.positions_of(names - uids, uids):
        meant[name].add(position)
    only = {name: min(positions) for name, positions in meant.items() if len(positions) == 1}
    found = {
        each.uid: {only[name] for name in each.cites.split() if name in only} - {each.position}
        for each in passages
    }
    return {uid: positions for uid, positions in found.items() if positions}
