"""How often recall's top ten hold what a plan linked, or the turns that answer a question."""

import argparse
import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import mean

from benchmarks import peers
from benchmarks.datasets import Dataset, Query, conversations, link_sets
from benchmarks.harness import print_table, scratch
from benchmarks.peers import Fts5, Mempalace, OwnLedger, Searcher

Scores = dict[str, list[tuple[Query, float]]]


def in_time_order(dataset: Dataset, searcher: Searcher) -> Iterator[Query]:
    """Each query, once the searcher holds just the records that came before it."""
    added = 0
    for query in dataset.queries:
        earlier = sum(not query.before or r["created_at"] < query.before for r in dataset.records)
        if earlier > added:
            searcher.add(dataset.records[added:earlier])
            added = earlier
        yield query


def _scores(name: str, make: Callable[[], Searcher], dataset: Dataset) -> Scores:
    scores: Scores = defaultdict(list)
    with closing(make()) as searcher:
        ways = {name: searcher.ask}
        if isinstance(searcher, Mempalace):
            ways[f"{name}, union"] = partial(searcher.ask, strategy="union")
        for query in in_time_order(dataset, searcher):
            for way, ask in ways.items():
                found = query.relevant.intersection(ask(query.text, query.before))
                scores[way].append((query, len(found) / len(query.relevant)))
    return scores


def _rows(label: str, results: list[Scores], *, old: bool = False) -> Iterator[list[object]]:
    for part, wanted in (("held out", {True}), ("all", {True, False})):
        columns = [
            [
                score
                for result in results
                for query, score in result[way]
                if query.held_out in wanted and (query.has_old_link or not old)
            ]
            for way in results[0]
        ]
        if columns[0]:
            yield [label, part, len(columns[0]), *(f"{mean(each):.3f}" for each in columns)]


def _with_model(folder: Path, model: Path) -> OwnLedger:
    os.environ["LEDGER_SEMANTIC_MODEL"] = str(model.absolute())
    try:
        return OwnLedger(folder)
    finally:
        del os.environ["LEDGER_SEMANTIC_MODEL"]


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks quality", description=__doc__)
    parser.add_argument("--links", type=Path, help="a folder of link sets")
    parser.add_argument("--locomo", type=Path, help="a folder of LoCoMo conversations")
    peers.add_arguments(parser)
    given = parser.parse_args(argv)
    if not (given.links or given.locomo) or (given.mempalace and not given.model):
        parser.error("give --links or --locomo; --mempalace needs --model")
    with scratch() as folder:
        makers: dict[str, Callable[[], Searcher]] = {"ledger": partial(OwnLedger, folder)}
        if given.model:
            makers["ledger, semantic"] = partial(_with_model, folder, given.model)
        makers["FTS5"] = partial(Fts5, folder)
        if given.mempalace:
            makers["mempalace"] = partial(Mempalace, folder, given.mempalace, given.model)

        def measure(dataset: Dataset) -> Scores:
            results = (_scores(name, make, dataset) for name, make in makers.items())
            return {way: scores for result in results for way, scores in result.items()}

        links = {each.name: measure(each) for each in link_sets(given.links)} if given.links else {}
        talks = [measure(each) for each in conversations(given.locomo)] if given.locomo else []
    rows: list[list[object]] = []
    if results := list(links.values()):
        rows += [*_rows("Linked records", results), *_rows("Link over 24 h old", results, old=True)]
        rows += [row for name, result in links.items() for row in _rows(name, [result])]
    if talks:
        rows += _rows("LoCoMo", talks)
    print_table(["Recall@10", "Part", "Queries", *(results or talks)[0]], rows)


if __name__ == "__main__":
    main()
