"""Checks plans that agents really committed, each against its repository as it stood that day."""

import argparse
import os
import shutil
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

import orjson

from benchmarks.harness import new_project, print_table, scratch
from ledger import Ledger, Verdict

_SHORTEST_PLAN = 1000
_PATIENCE_SECONDS = 300


class Plan(NamedTuple):
    repo: str
    order: int
    path: str
    commit: str
    parent: str


def listed_plans(file: Path) -> list[Plan]:
    rows = map(orjson.loads, file.read_bytes().splitlines())
    return [Plan(*(row[name] for name in Plan._fields)) for row in rows]


def sampled_plans(source: Path, repo: str, pattern: str, count: int) -> list[Plan]:
    """Evenly spread over the commits that added a matching file: the longest file of each."""
    options = ("--first-parent", "--diff-merges=1", "--diff-filter=A", "--name-only", "--reverse")
    log = _git(source, "log", *options, "--format=%x01%H %ct %P", "--", f":(glob,icase){pattern}")
    plans = []
    for entry in log.split("\x01")[1:]:
        head, *paths = filter(None, entry.splitlines())
        commit, at, *parents = head.split()
        sizes = [(len(_git(source, "show", f"{commit}:{path}")), path) for path in paths[:10]]
        if parents and sizes and max(sizes)[0] >= _SHORTEST_PLAN:
            plans.append(Plan(repo, int(at), max(sizes)[1], commit, parents[0]))
    return _spread(plans, count)


def days_of(
    source: Path, plans: Sequence[Plan], home: Path, keep: Path | None
) -> Iterator[tuple[Plan, Path]]:
    """Each plan with its checkout and ledger. One work tree is walked forward in time."""
    tree = _borrowing_from(source, home)
    for plan in sorted(plans):
        day = keep / plan.repo.replace("/", "+") / plan.parent[:12] if keep else tree
        if not (keep and day.exists()):
            _advance(tree, plan.parent)
            if keep:
                _copy(tree, day)
        yield plan, day


def _check(day: Path, plan: Plan, source: Path) -> Verdict:
    """In a session of its own."""
    text, session = _git(source, "show", f"{plan.commit}:{plan.path}"), os.urandom(8).hex()
    with Ledger.open(day) as ledger:
        return ledger.check(text, "plan", session, paths=[plan.path], seconds=_PATIENCE_SECONDS)


def _spread(plans: Sequence[Plan], count: int) -> list[Plan]:
    count = min(count, len(plans))
    return [plans[(2 * index + 1) * len(plans) // (2 * count)] for index in range(count)]


def _git(where: Path, *arguments: str) -> str:
    command = ["git", "-c", "core.quotePath=false", "-C", str(where), *arguments]
    return subprocess.run(command, capture_output=True, check=True).stdout.decode(errors="replace")


def _borrowing_from(source: Path, home: Path) -> Path:
    """It has the objects but none of the refs, so that no later commit can be seen."""
    tree = new_project(home)
    objects = _git(source, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    (tree / ".git/objects/info/alternates").write_text(objects, encoding="utf-8")
    (tree / ".git/info").mkdir(exist_ok=True)
    return tree


def _advance(tree: Path, commit: str) -> None:
    # A partial clone can lack its largest files, and git would refuse to check those out.
    listed = _git(tree, "rev-list", "--objects", "--missing=print", "--no-walk", "--quiet", commit)
    absent = {line[1:] for line in listed.split() if line.startswith("?")}
    entries = [each.split(None, 3) for each in _git(tree, "ls-tree", "-rz", commit).split("\0")]
    skipped = "".join(f"!/{each[3]}\n" for each in entries if each and each[2] in absent)
    (tree / ".git/info/sparse-checkout").write_text(f"/*\n{skipped}", encoding="utf-8")
    _git(tree, "-c", "core.sparseCheckout=true", "read-tree", "-u", "--reset", commit)
    _git(tree, "update-ref", "refs/heads/main", commit)
    is_new = not (tree / ".git/ledger").exists()
    with Ledger.open(tree) as ledger:
        if is_new:
            ledger.init()
        else:
            ledger.sync(force=True)


def _copy(tree: Path, day: Path) -> None:
    """git replaces a file rather than writing into it, so the days can share their files."""
    part = day.with_suffix(".part")
    shutil.rmtree(part, ignore_errors=True)
    without_git = shutil.ignore_patterns(".git")
    shutil.copytree(tree, part, symlinks=True, ignore=without_git, copy_function=os.link)
    shutil.copytree(tree / ".git", part / ".git")
    part.rename(day)


def _row(name: str, verdicts: list[Verdict]) -> list[object]:
    actions, count = Counter(each.action for each in verdicts), len(verdicts)
    codes = Counter(
        notice.code + (" (hold)" if notice.hold else "")
        for verdict in verdicts
        for notice in verdict.notices
    )
    return [
        name,
        count,
        actions["hold"],
        actions["warn"],
        f"{1 - actions['pass'] / count:.0%}",
        f"{codes.total() / count:.2f}",
        f"{median(len(each.context) for each in verdicts):,.0f}",
        sum(bool(each.degraded) for each in verdicts),
        ", ".join(f"{code} {times}" for code, times in codes.most_common()),
    ]


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks replay", description=__doc__)
    add = parser.add_argument
    add("--repos", type=Path, required=True, help="a folder of clones, each in OWNER+NAME/repo")
    add("--plans", type=Path, help=f"a file of JSON lines with {', '.join(Plan._fields)}")
    add("--sample", action="append", default=[], metavar="OWNER/NAME:GLOB", help="repeatable")
    add("--count", type=int, default=12, help="plans to take for each --sample")
    add("--foreign", type=int, default=0, help="other projects' plans to try on each last day")
    add("--keep", type=Path, help="keep each day's checkout and ledger here, for the next run")
    add("--out", type=Path, help="write every verdict here, to be read")
    given = parser.parse_args(argv)
    if not (given.plans or given.sample):
        parser.error("give --plans or --sample")
    return given


def main(argv: Sequence[str] | None = None) -> None:
    given = _arguments(argv)

    def source_of(repo: str) -> Path:
        return Path(given.repos, repo.replace("/", "+"), "repo")

    plans: dict[str, list[Plan]] = defaultdict(list)
    for plan in listed_plans(given.plans) if given.plans else ():
        plans[plan.repo].append(plan)
    for repo, _, pattern in (each.partition(":") for each in given.sample):
        plans[repo] += sampled_plans(source_of(repo), repo, pattern, given.count)
    verdicts: dict[str, list[Verdict]] = defaultdict(list)
    recalls: list[bool] = []
    with scratch() as home, Path(given.out or os.devnull).open("wb", buffering=0) as out:

        def check(day: Path, plan: Plan, against: str) -> Verdict:
            verdict = _check(day, plan, source_of(plan.repo))
            row = {**plan._asdict(), "against": against, "verdict": verdict}
            out.write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))
            return verdict

        for repo, own in plans.items():
            # Projects of one owner share their subjects, so they are not foreign to each other.
            others = [
                plan
                for name, each in plans.items()
                if name.partition("/")[0] != repo.partition("/")[0]
                for plan in each
            ]
            for plan, day in days_of(source_of(repo), own, home, given.keep):
                verdicts[repo].append(check(day, plan, repo))
                for other in _spread(others, given.foreign) if plan == max(own) else ():
                    recalls.append(bool(check(day, other, repo).recalled))
    verdicts["All"] = [verdict for each in verdicts.values() for verdict in each]
    header = ["Repository", "Plans", "Held", "Warned", "Either", "Notices a plan"]
    print_table(
        [*header, "Median context", "Degraded", "Notices"],
        (_row(name, each) for name, each in verdicts.items() if each),
    )
    if recalls:
        print(f"Other projects' plans that recall anything: {sum(recalls)} of {len(recalls)}")


if __name__ == "__main__":
    main()
