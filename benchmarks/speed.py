"""How long hooks, searches, writes and imports take, beside the same work in other tools."""

import argparse
import json
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks import peers
from benchmarks.datasets import link_sets
from benchmarks.harness import LEDGER, Run, new_project, print_table, run, scratch
from benchmarks.notes import Notes
from benchmarks.peers import Fts5, Mempalace
from benchmarks.writes import write_rates
from ledger import Ledger

_HOOK = [*LEDGER, "hook", "claude-code"]
_MOST_PROMPTS = 500

Clock = Callable[[], float]


class Figure(NamedTuple):
    value: float
    cpu: float | None = None
    """For a wall time, the CPU time of all threads. A database server's is not in it."""

    def shown(self, digits: int = 1) -> str:
        beside = "" if self.cpu is None else f" ({self.cpu:,.{digits}f})"
        return f"{self.value:,.{digits}f}{beside}"

    def over(self, other: "Figure") -> "Figure":
        return Figure(self.value / other.value, self.cpu and other.cpu and self.cpu / other.cpu)


Figures = dict[str, Figure]


@dataclass
class Bench:
    folder: Path
    notes: Notes
    repeats: int

    def own(self, size: int, *, is_huge: bool = False) -> Figures:
        root = new_project(self.folder)
        imported = self._import(root, self.notes.write(root / "notes.jsonl", size))
        starts, prompts = zip(*islice(self._sessions(root), self.repeats), strict=True)
        plans = [self._plan(root, plan) for plan in self.notes.plans(self.repeats, 1500)]
        figures = {
            "import, s": _median([imported]),
            "import, MB": _peak([imported]),
            "session-start hook, ms": _median(starts, 1000),
            "prompt hook, ms": _median(prompts, 1000),
            "prompt hook, MB": _peak(prompts),
            "plan hook, ms": _median(plans, 1000),
            "prompt hook after an edit, ms": _median(list(self._after_edits(root)), 1000),
        }
        with Ledger.open(root) as ledger:
            figures |= self._warm(ledger.recall)
            index = ledger.location.store / "index"
        figures["rebuild, s"] = _median([run([*LEDGER, "rebuild"], root)])
        on_disk = sum(each.stat().st_size for each in index.iterdir())
        figures["index, MB on disk"] = Figure(on_disk / 2**20)
        if not is_huge:
            appended = list(self._after_appends(root))
            figures["prompt hook after the notes' file grew, ms"] = _median(appended, 1000)
            shutil.rmtree(index)
            figures["prompt hooks until a deleted index is whole"] = self._healing_calls(root)
        shutil.rmtree(root)
        return figures

    def fts5(self, size: int) -> Figures:
        with closing(Fts5(self.folder)) as searcher:
            imported = _call(partial(searcher.add, list(self.notes.rows(size))))
            return {"import, s": _median([imported]), **self._warm(searcher.ask)}

    def mempalace(self, size: int, environment: Path, model: Path) -> Figures:
        with closing(Mempalace(self.folder, environment, model)) as searcher:
            clock = searcher.cpu_seconds
            imported = _call(partial(searcher.add, list(self.notes.rows(size))), clock)
            figures = {"import, s": _median([imported]), **self._warm(searcher.ask, clock)}
        runs = [searcher.one_shot(text) for text in self.notes.short_queries(self.repeats)]
        return figures | _one_shot(runs)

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
        return {"import, s": _median([imported]), **warm, **_one_shot(runs)}

    def _import(self, root: Path, source: Path) -> Run:
        aside = source.rename(self.folder / source.name)
        run([*LEDGER, "init"], root)
        return run([*LEDGER, "import", aside.rename(source)], root)

    def _warm(self, ask: Callable[[str], object], clock: Clock = time.process_time) -> Figures:
        return {
            name: _median([_call(partial(ask, text), clock) for text in texts][1:], 1000)
            for name, texts in (
                ("warm short query, ms", self.notes.short_queries(10 * self.repeats)),
                ("warm 150-word plan, ms", self.notes.plans(self.repeats + 1, 150)),
            )
        }

    def _sessions(self, root: Path) -> Iterator[tuple[Run, Run]]:
        """A session's start and its first prompt, where that recalls something."""
        for subject in self.notes.short_queries(_MOST_PROMPTS):
            session = os.urandom(8).hex()
            start = _hook(root, hook_event_name="SessionStart", session_id=session)
            if "note-" in (prompt := _prompt(root, subject, session_id=session)).output:
                yield start, prompt

    def _prompts(self, root: Path) -> Iterator[Run]:
        """Only those that recall something, each in a new session."""
        for subject in self.notes.short_queries(_MOST_PROMPTS):
            done = _prompt(root, subject)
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

    def _after_appends(self, root: Path) -> Iterator[Run]:
        for number, title in enumerate(self.notes.short_queries(self.repeats)):
            with (root / "notes.jsonl").open("a", encoding="utf-8") as notes:
                print(
                    json.dumps({"kind": "task", "id": f"late-{number}", "title": title}), file=notes
                )
            done = next(self._prompts(root))
            if "behind" in done.output.partition("egraded")[2]:
                raise RuntimeError(f"the hook did not read the new row: {done.output}")
            yield done

    def _healing_calls(self, root: Path) -> Figure:
        prompts = enumerate(self._prompts(root))
        return Figure(next(calls for calls, done in prompts if "degraded" not in done.output))


def _hook(root: Path, **payload: object) -> Run:
    return run(
        _HOOK, root, json.dumps({"cwd": str(root), "session_id": os.urandom(8).hex(), **payload})
    )


def _prompt(root: Path, subject: str, **payload: object) -> Run:
    prompt = f"Didn't we try this before? {subject}"
    return _hook(root, hook_event_name="UserPromptSubmit", prompt=prompt, **payload)


def _call(work: Callable[[], object], clock: Clock = time.process_time) -> Run:
    cpu, wall = clock(), time.perf_counter()
    work()
    return Run(time.perf_counter() - wall, clock() - cpu, 0, "")


def _median(runs: Sequence[Run], scale: int = 1) -> Figure:
    wall, cpu = median(each.seconds for each in runs), median(each.cpu_seconds for each in runs)
    return Figure(scale * wall, scale * cpu)


def _peak(runs: Sequence[Run]) -> Figure:
    return Figure(max(each.megabytes for each in runs))


def _one_shot(runs: Sequence[Run]) -> Figures:
    return {"one-shot search, ms": _median(runs, 1000), "one-shot search, MB": _peak(runs)}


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
        if name in results and other in results:
            ratio = results[name][measure].over(results[other][other_measure])
            yield [f"{name}: {measure}", f"{other}: {other_measure}", ratio.shown(2)]


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks speed", description=__doc__)
    parser.add_argument("--links", type=Path, required=True, help="link sets, for their sentences")
    parser.add_argument("--small", type=int, default=3000, help="records, beside mempalace; or 0")
    parser.add_argument("--large", type=int, default=100_000, help="records, beside FTS5")
    parser.add_argument("--huge", type=int, default=0, help="records, to see how costs grow")
    parser.add_argument("--repeats", type=int, default=15)
    parser.add_argument("--postgres", metavar="URL", help="an empty database, for --large too")
    parser.add_argument("--no-semantic", action="store_true", help="--model is only for mempalace")
    peers.add_arguments(parser)
    given = parser.parse_args(argv)
    if given.mempalace and not given.model:
        parser.error("--mempalace needs --model")
    small, large, huge = given.small, given.large, given.huge
    results: dict[str, Figures] = {}

    def note(name: str, size: int, measure: Callable[[int], Figures]) -> None:
        """Tells each result at once, so that a run that is stopped still has some."""
        if size:
            results[f"{name}, {size:,}"] = figures = measure(size)
            told = "; ".join(f"{key}: {figure.shown()}" for key, figure in figures.items())
            print(f"{name}, {size:,}: {told}", file=sys.stderr, flush=True)

    with scratch() as folder:
        bench = Bench(folder, Notes(link_sets(given.links)), given.repeats)
        warming = new_project(folder)  # An installed package has its bytecode already.
        run([*LEDGER, "init"], warming)
        run([*LEDGER, "import", bench.notes.write(warming / "notes.jsonl", 10)], warming)
        note("ledger", small, bench.own)
        note("ledger", large, bench.own)
        note("FTS5", large, bench.fts5)
        if given.mempalace:
            note("mempalace", small, lambda n: bench.mempalace(n, given.mempalace, given.model))
        if given.model and not given.no_semantic:
            note("semantic", small, lambda n: bench.semantic(n, given.model))
        rates = write_rates(folder, list(bench.notes.rows(100 * given.repeats)))
        note("ledger", huge, partial(bench.own, is_huge=True))
        if given.postgres:
            os.environ["LEDGER_URL"] = given.postgres
            note("PostgreSQL", large, bench.own)
    measures = dict.fromkeys(measure for figures in results.values() for measure in figures)
    print_table(
        ["Measure (CPU time in brackets)", *results],
        ([m, *(f[m].shown() if m in f else "" for f in results.values())] for m in measures),
    )
    print_table(["Single durable writes", "A second"], ([k, f"{v:,.0f}"] for k, v in rates.items()))
    print_table(["This", "Divided by this", "Ratio (CPU)"], _ratios(results, small, large, huge))


if __name__ == "__main__":
    main()
