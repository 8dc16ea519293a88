"""Whether the gate shows a plan what it linked, and keeps quiet otherwise."""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from benchmarks.datasets import Dataset, Query, link_sets
from benchmarks.harness import print_table, scratch
from benchmarks.peers import OwnLedger
from benchmarks.quality import in_time_order


def _outcomes(
    folder: Path, own: Dataset, others: list[Dataset]
) -> Iterator[tuple[str, Query, bool]]:
    with closing(OwnLedger(folder)) as searcher:
        for query in in_time_order(own, searcher):
            verdict = searcher.ledger.check(query.text)
            top = {hit.id for hit in verdict.recalled[:5]}
            yield "Own plans whose top five has a linked record", query, bool(top & query.relevant)
        for query in (query for other in others for query in other.queries):
            recalled = searcher.ledger.check(query.text).recalled
            yield "Other projects' plans that recall anything", query, bool(recalled)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks relevance", description=__doc__)
    parser.add_argument("--links", type=Path, required=True, help="a folder of link sets")
    datasets = link_sets(parser.parse_args(argv).links)
    measures: dict[str, list[tuple[Query, bool]]] = defaultdict(list)
    with scratch() as folder:
        for own in datasets:
            others = [each for each in datasets if each is not own]
            for measure, query, outcome in _outcomes(folder, own, others):
                measures[measure].append((query, outcome))
    print_table(
        ["The gate", "Held out", "All"],
        (
            [name, _share([x for q, x in outcomes if q.held_out]), _share([x for _, x in outcomes])]
            for name, outcomes in measures.items()
        ),
    )


def _share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes) / max(len(outcomes), 1):.1%} of {len(outcomes)}"


if __name__ == "__main__":
    main()
