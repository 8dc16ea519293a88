"""Scores an entry together with those around it: an answer seldom repeats its question."""

import heapq
from collections import defaultdict

from ledger.search.matches import Match
from ledger.search.query import Scope
from ledger.search.scorer import Scorer

_SEEDS = 10
# By distance: the share of its score that an entry lends to those after and before it.
_LENT = {1: 0.45, 2: 0.35, -1: 0.25, -2: 0.15}
_FROM_BEST_SIBLING = 0.2
_FROM_FAMILY = 0.4
_FROM_PARENT = 0.3


def add_context(matches: dict[str, Match], scorer: Scorer, scope: Scope) -> None:
    entries = [each for each in matches.values() if each.passage.family and each.passage.weight]
    if not entries:
        return
    seeds = heapq.nlargest(_SEEDS, entries, key=lambda each: each.score)
    relatives = scorer.corpus.relatives([each.passage for each in seeds], scope)
    around = scorer.matches(each for each in relatives if each.uid not in matches)
    families: dict[str, list[Match]] = defaultdict(list)
    for match in (*entries, *around.values()):
        families[match.passage.family].append(match)
    parents = {key: each.score for each in matches.values() for key in each.passage.family_keys()}
    complete = {each.passage.family for each in seeds}
    for name, family in families.items():
        family.sort(key=lambda each: each.passage.position)
        _share(family, scorer, parents.get(name, 0.0), is_complete=name in complete)
    matches.update((uid, each) for uid, each in around.items() if each.score)


def _share(family: list[Match], scorer: Scorer, parent: float, *, is_complete: bool) -> None:
    own = [each.score for each in family]
    best = max(own)
    covered = sum(scorer.weights[term] for term in set().union(*(each.shared for each in family)))
    background = _FROM_BEST_SIBLING * best + _FROM_FAMILY * min(covered / 2, 2 * best)
    for place, match in enumerate(family):
        # Only a conversation or a journal runs on from one entry to the next.
        runs_on = match.passage.kind == "journal"
        lent = sum(
            share * own[place - distance]
            for distance, share in _LENT.items()
            if runs_on
            and 0 <= place - distance < len(family)
            and (is_complete or _is_at(family[place - distance], match, distance))
        )
        if lent and not match.score:
            match.reasons.append("next to a matching entry")
        if lent or match.score:
            match.score += lent + runs_on * background + _FROM_PARENT * min(parent, best)


def _is_at(lender: Match, match: Match, distance: int) -> bool:
    return match.passage.position - lender.passage.position == distance
