"""How long hooks, searches, writes and imports take, beside the same work in other tools."""

import argparse
import json
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import median

from benchmarks import peers
from benchmarks.datasets import link_sets
from benchmarks.harness import LEDGER, Run, new_project, print_table, run, scratch, timed
from benchmarks.notes import Notes
from benchmarks.peers import Fts5, Mempalace
from benchmarks.writes import write_rates
from ledger import Ledger

_HOOK = [*LEDGER, "hook", "claude-code"]
_MOST_HEALING_CALLS = 500

Figures = dict[str, float]


@dataclass
class Bench:
    folder: Path
    notes: Notes
    repeats: int

    def own(self, size: int) -> Figures:
        root = new_project(self.folder)
        source = self.notes.write(root / "notes.jsonl", size)
        run([*LEDGER, "init"], new_project(self.folder))  # Compiles the modules.
        imported = self._import(root, source)
        prompts = list(islice(self._prompts(root), self.repeats))
        plans = [self._plan(root, plan) for plan in self.notes.plans(self.repeats, 1500)]
        figures = {
            "import, s": imported.seconds,
            "import, MB": imported.megabytes,
            "prompt hook, ms": _milliseconds(prompts),
            "prompt hook, MB": max(each.megabytes for each in prompts),
            "plan hook, ms": _milliseconds(plans),
            "prompt hook after an edit, ms": _milliseconds(list(self._after_edits(root))),
        }
        with Ledger.open(root) as ledger:
            figures |= self._warm(ledger.recall)
            index = ledger.location.store / "index"
        figures["rebuild, s"] = run([*LEDGER, "rebuild"], root).seconds
        figures["index, MB on disk"] = sum(each.stat().st_size for each in index.iterdir()) / 2**20
        shutil.rmtree(index)
        figures["prompt hooks until a deleted index is whole"] = self._healing_calls(root)
        shutil.rmtree(root)
        return figures

    def fts5(self, size: int) -> Figures:
        with closing(Fts5(self.folder)) as searcher:
            seconds: list[float] = []
            rows = list(self.notes.rows(size))
            with timed(seconds):
                searcher.add(rows)
            return {"import, s": seconds[0], **self._warm(searcher.ask)}

    def mempalace(self, size: int, environment: Path, model: Path) -> Figures:
        with closing(Mempalace(self.folder, environment, model)) as searcher:
            seconds: list[float] = []
            with timed(seconds):
                searcher.add(list(self.notes.rows(size)))
            figures = {"import, s": seconds[0], **self._warm(searcher.ask)}
        runs = [searcher.one_shot(text) for text in self.notes.short_queries(self.repeats)]
        return figures | {
            "one-shot search, ms": _milliseconds(runs),
            "one-shot search, MB": max(each.megabytes for each in runs),
        }

    def semantic(self, size: int, model: Path) -> Figures:
        root = new_project(self.folder)
        os.environ["LEDGER_SEMANTIC_MODEL"] = str(model.absolute())
        try:
            imported = self._import(root, self.notes.write(root / "notes.jsonl", size))
            runs = [run([*LEDGER, "recall", "--", q], root) for q in self.notes.short_queries(3)]
            with Ledger.open(root) as ledger:
                warm = self._warm(ledger.recall)
        finally:
            del os.environ["LEDGER_SEMANTIC_MODEL"]
        return warm | {
            "import, s": imported.seconds,
            "one-shot search, ms": _milliseconds(runs),
            "one-shot search, MB": max(each.megabytes for each in runs),
        }

    def _import(self, root: Path, source: Path) -> Run:
        aside = source.rename(self.folder / source.name)
        run([*LEDGER, "init"], root)
        return run([*LEDGER, "import", aside.rename(source)], root)

    def _warm(self, ask: Callable[[str], object]) -> Figures:
        figures = {}
        for name, texts in (
            ("warm short query, ms", self.notes.short_queries(10 * self.repeats)),
            ("warm 150-word plan, ms", self.notes.plans(self.repeats + 1, 150)),
        ):
            seconds: list[float] = []
            for text in texts:
                with timed(seconds):
                    ask(text)
            figures[name] = 1000 * median(seconds[1:])
        return figures

    def _prompts(self, root: Path) -> Iterator[Run]:
        """Only those that recall something, each in a new session."""
        for subject in self.notes.short_queries(_MOST_HEALING_CALLS):
            prompt = f"Didn't we try this before? {subject}"
            done = _hook(root, hook_event_name="UserPromptSubmit", prompt=prompt)
            if "note-" in done.output or "degraded" in done.output:
                yield done

    def _plan(self, root: Path, plan: str) -> Run:
        event = {"hook_event_name": "PreToolUse", "tool_name": "ExitPlanMode"}
        return _hook(root, **event, tool_input={"plan": plan})

    def _after_edits(self, root: Path) -> Iterator[Run]:
        """A tracker of 200 tasks beside the notes gains one before each prompt."""
        tracker = root / "tasks.jsonl"
        titles = self.notes.short_queries(200 + self.repeats)
        lines = [
            json.dumps({"kind": "task", "id": f"job-{number}", "title": title}) + "\n"
            for number, title in enumerate(titles)
        ]
        tracker.write_text("".join(lines[:200]), encoding="utf-8")
        run([*LEDGER, "import", tracker], root)
        for count in range(201, len(lines) + 1):
            tracker.write_text("".join(lines[:count]), encoding="utf-8")
            yield next(self._prompts(root))

    def _healing_calls(self, root: Path) -> int:
        prompts = enumerate(self._prompts(root))
        return next(calls for calls, done in prompts if "degraded" not in done.output)


def _hook(root: Path, **payload: object) -> Run:
    return run(
        _HOOK, root, json.dumps({"cwd": str(root), "session_id": os.urandom(8).hex(), **payload})
    )


def _milliseconds(runs: Sequence[Run]) -> float:
    return 1000 * median(each.seconds for each in runs)


def _ratios(results: dict[str, Figures], small: int, large: int, huge: int) -> Iterator[list[str]]:
    own_small, own, own_huge = (f"ledger, {size:,}" for size in (small, large, huge))
    peer, fts5, one_shot = f"mempalace, {small:,}", f"FTS5, {large:,}", "one-shot search, ms"
    prompt, plan, short = "prompt hook, ms", "warm 150-word plan, ms", "warm short query, ms"
    for name, measure, other, other_measure in (
        (peer, one_shot, own, prompt),
        (peer, one_shot, own, "plan hook, ms"),
        (fts5, plan, own, plan),
        (peer, short, own_small, short),
        (peer, "import, s", own_small, "import, s"),
        *(
            (own_huge, each, own, each)
            for each in (prompt, "import, s", "import, MB", "rebuild, s")
        ),
    ):
        if name in results:
            ratio = results[name][measure] / results[other][other_measure]
            yield [f"{name}: {measure}", f"{other}: {other_measure}", f"{ratio:.2f}"]


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks speed", description=__doc__)
    parser.add_argument("--links", type=Path, required=True, help="link sets, for their sentences")
    parser.add_argument("--small", type=int, default=3000, help="records, beside mempalace")
    parser.add_argument("--large", type=int, default=100_000, help="records, beside FTS5")
    parser.add_argument("--huge", type=int, default=0, help="records, to see how costs grow")
    parser.add_argument("--repeats", type=int, default=15)
    parser.add_argument("--postgres", metavar="URL", help="an empty database, for --large too")
    peers.add_arguments(parser)
    given = parser.parse_args(argv)
    if given.mempalace and not given.model:
        parser.error("--mempalace needs --model")
    small, large, huge = given.small, given.large, given.huge
    with scratch() as folder:
        bench = Bench(folder, Notes(link_sets(given.links)), given.repeats)
        results = {f"ledger, {size:,}": bench.own(size) for size in (small, large, huge) if size}
        results[f"FTS5, {large:,}"] = bench.fts5(large)
        if given.model:
            results[f"semantic, {small:,}"] = bench.semantic(small, given.model)
        if given.mempalace:
            results[f"mempalace, {small:,}"] = bench.mempalace(small, given.mempalace, given.model)
        rates = write_rates(folder, list(bench.notes.rows(100 * given.repeats)))
        if given.postgres:
            os.environ["LEDGER_URL"] = given.postgres
            results[f"PostgreSQL, {large:,}"] = bench.own(large)
    measures = dict.fromkeys(measure for figures in results.values() for measure in figures)
    print_table(
        ["Measure", *results],
        ([m, *(f"{f[m]:,.1f}" if m in f else "" for f in results.values())] for m in measures),
    )
    print_table(["Single durable writes", "A second"], ([k, f"{v:,.0f}"] for k, v in rates.items()))
    print_table(["This", "Divided by this", "Ratio"], _ratios(results, small, large, huge))


if __name__ == "__main__":
    main()
