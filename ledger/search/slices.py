"""Cuts a page from a query's one ranking, so that pages together hold every match once.

The ranking is the records named by id, then the front, which is ranked with care, then every other
match by its words alone. No part depends on how much is asked for.
"""

from collections.abc import Collection, Container
from typing import NamedTuple

from ledger.search.matches import Match, Ranked
from ledger.search.query import Scope
from ledger.search.scorer import Scorer


class Front(NamedTuple):
    matches: list[Match]
    matching: int | None
    """How many records have one of the words. None if the front holds them all."""


def slice_of(
    front: Front,
    named: Collection[int],
    wanted: range,
    among: Container[int] | None,
    scorer: Scorer,
    scope: Scope,
) -> Ranked:
    """`wanted` counts from after the `named` positions. The total includes them."""
    first = [
        match
        for match in front.matches
        if match.passage.position not in named
        and (among is None or match.passage.position in among)
    ]
    page = first[wanted.start : wanted.stop]
    if front.matching is None:
        return page, len(named) + len(first)
    if among is None and wanted.stop <= len(first):
        # A record that is here for its id, a link or its neighbour may have none of the words.
        others = {*named, *(each.passage.position for each in first if not each.shared)}
        counted = scorer.corpus.count_among(others, scorer.weights, scope)
        return page, front.matching + len(others) - counted
    placed = {*named, *(each.passage.position for each in front.matches)}
    emphases = {term: scorer.question.emphasis(term) for term in scorer.weights}
    rest = [
        position
        for position in scorer.corpus.every_match(emphases, scope, scorer.words_alone)
        if position not in placed and (among is None or position in among)
    ]
    start, stop = (max(end - len(first), 0) for end in (wanted.start, wanted.stop))
    passages = scorer.corpus.whole(rest[start:stop], scope)
    found = {each.passage.position: each for each in scorer.matches(passages).values()}
    least = front.matches[-1].score if front.matches else 1.0
    for place, position in enumerate(rest[start:stop], start + 1):
        found[position].score = least / (1 + place / len(rest))
        page.append(found[position])
    return page, len(named) + len(first) + len(rest)
