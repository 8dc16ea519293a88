"""A random walk through git's operations, with reads in between, against a model of the rules.

What a side branch has itself changed must be true in its checkout, whatever was read before. Any
other status is the file's too, unless the ledger says where it comes from.
"""

import argparse
import json
import random
import subprocess
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ledger import Ledger

_STATUSES = {"open": "open", "in_progress": "in_progress", "closed": "done"}
_TRACKER = ".beads/issues.jsonl"
_IN_TRACKER, _IN_FILES = ("bd-a", "bd-b"), ("task-1", "task-2")
_MOST_BRANCHES, _MOST_CHECKOUTS = 5, 3


class Broken(AssertionError):
    """Its message is the walk that led there."""


class Walk:
    def __init__(self, folder: Path, seed: int) -> None:
        self.random = random.Random(seed)
        self.checks: Counter[str] = Counter()
        self._folder, self._seed = folder, seed
        self._here = folder / "main"
        self._checkouts = [self._here]
        self._story: list[str] = []
        self._names = 0
        self._here.mkdir(parents=True)
        self._git("init", "-q", "-b", "main")
        self._write(dict.fromkeys((*_IN_TRACKER, *_IN_FILES), "open"))
        self.commit()
        with Ledger.open(self._here) as ledger:
            ledger.init()

    def run(self, steps: int, share_read: float) -> None:
        """With `share_read` under 1, several operations also pass unseen between two reads."""
        actions = [self.edit] * 5 + [self.commit] * 3 + [self.switch, self.merge] * 2
        actions += [self.branch, self.stash, self.pop, self.rename, self.delete, self.rebase]
        actions += [self.add_worktree, self.remove_worktree, self.discard, self.branch]
        for _ in range(steps):
            if self.random.random() < 0.3:
                self._here = self.random.choice(self._checkouts)
            self.random.choice(actions)()
            if self.random.random() < share_read:
                for checkout in dict.fromkeys([self._here, self.random.choice(self._checkouts)]):
                    self._check(checkout)

    def edit(self) -> None:
        stated = self._stated(self._here)
        name = self.random.choice(list(stated))
        stated[name] = self.random.choice([each for each in _STATUSES if each != stated[name]])
        self._story.append(f"{self._here.name}: set {name} {stated[name]}")
        self._write(stated, only=name)

    def commit(self) -> None:
        self._git("add", "-A")
        # No two commits are alike, so that a seed gives the same history at any speed.
        self._git("commit", "-q", "-m", self._new_name("change"))

    def branch(self) -> None:
        if len(self._branches()) < _MOST_BRANCHES:
            self._git("switch", "-qc", self._new_name("b"), *self.random.choice([[], ["main"]]))

    def switch(self) -> None:
        self._git("switch", "-q", self.random.choice([*self._branches(), "main"]))

    def stash(self) -> None:
        self._git("stash", "-q")

    def pop(self) -> None:
        if self._git("stash", "pop", "-q") is None and self._ask(self._here, "ls-files", "-u"):
            self.discard()
            self._git("stash", "drop", "-q")

    def discard(self) -> None:
        self._git("reset", "-q", "--hard")

    def rename(self) -> None:
        if side := self._some_side_branch():
            self._git("branch", "-m", side, self._new_name("b"))

    def delete(self) -> None:
        if side := self._some_side_branch():
            self._git("branch", "-qD", side)

    def rebase(self) -> None:
        is_side = self._ask(self._here, "branch", "--show-current") != "main"
        if is_side and self._git("rebase", "-q", "-X", "theirs", "main") is None:
            self._git("rebase", "--abort")

    def merge(self) -> None:
        other, way = self.random.choice(self._branches()), self.random.choice(["--ff", "--squash"])
        message = ("-m", self._new_name("merge"))
        if self._git("merge", "-q", way, "-X", "theirs", *message, other) is None:
            self._git("merge", "--abort")
        elif way == "--squash":
            self.commit()

    def add_worktree(self) -> None:
        if len(self._checkouts) < _MOST_CHECKOUTS:
            path = self._folder / (name := self._new_name("w"))
            self._git("worktree", "add", "-q", "-b", name, str(path), "main")
            self._checkouts.append(path)

    def remove_worktree(self) -> None:
        if self._here != self._checkouts[0]:
            gone, self._here = self._here, self._checkouts[0]
            self._checkouts.remove(gone)
            self._git("worktree", "remove", "--force", str(gone))

    def _check(self, checkout: Path) -> None:
        self._story.append(f"{checkout.name}: read")
        stated = self._stated(checkout)
        is_side = self._ask(checkout, "branch", "--show-current") != "main"
        base = self._ask(checkout, "merge-base", "HEAD", "main") if is_side else None
        at_base = self._stated(checkout, base) if base else stated
        with Ledger.open(checkout) as ledger:
            listed = {each.id: each.status for each in ledger.list("task").records}
            done = {each.id for each in ledger.list("task", "done").records}
            verdict = ledger.check(f"About {' and '.join(stated)}.", "prompt")
            cited = {each.id: each.status for each in verdict.citations}
            self._require(not verdict.degraded, f"degraded: {verdict.degraded}")
            self._require(listed == cited, f"listed {listed}, cited {cited}")
            self._require(done == {n for n in listed if listed[n] == "done"}, f"done: {done}")
            for name, status in stated.items():
                is_own, agrees = status != at_base[name], listed[name] == _STATUSES[status]
                self.checks["own" if is_own else "as in the file" if agrees else "told"] += 1
                if not agrees:
                    record = ledger.show(name)
                    is_told = record.unmerged_on or (is_side and "disagreement" in record.origin)
                    wrong = f"{name} is {record.status}, and its file says {status}"
                    self._require(bool(is_told) and not is_own, wrong)
                    is_live = is_side or record.unmerged_on in self._branches()
                    self._require(is_live, f"{wrong}; the branch {record.unmerged_on} is gone")

    def _require(self, holds: bool, fault: str) -> None:
        if not holds:
            raise Broken("\n".join([f"seed {self._seed}", *self._story, fault]))

    def _stated(self, checkout: Path, commit: str | None = None) -> dict[str, str]:
        def text(path: str) -> str:
            if commit:
                return self._ask(checkout, "show", f"{commit}:{path}") or ""
            return (checkout / path).read_text(encoding="utf-8")

        rows = map(json.loads, filter(str.strip, text(_TRACKER).splitlines()))
        stated = {row["id"]: row["status"] for row in rows}
        for name in _IN_FILES:
            stated[name] = text(f"backlog/tasks/{name}.md").split("status: ")[1].split()[0]
        return stated

    def _write(self, stated: dict[str, str], only: str | None = None) -> None:
        rows = (
            json.dumps({"id": name, "title": name, "status": stated[name], "issue_type": "task"})
            for name in _IN_TRACKER
        )
        texts = {_TRACKER: "\n".join(rows) + "\n"} if only in (None, *_IN_TRACKER) else {}
        for name in _IN_FILES:
            if only in (None, name):
                matter = f"id: {name}\ntitle: Work on {name}\nstatus: {stated[name]}"
                texts[f"backlog/tasks/{name}.md"] = f"---\n{matter}\n---\n"
        for path, text in texts.items():
            (self._here / path).parent.mkdir(parents=True, exist_ok=True)
            (self._here / path).write_bytes(text.encode())

    def _branches(self) -> list[str]:
        return (self._ask(self._here, "branch", "--format=%(refname:short)") or "").split()

    def _some_side_branch(self) -> str | None:
        return self.random.choice([each for each in self._branches() if each != "main"] or [""])

    def _new_name(self, prefix: str) -> str:
        self._names += 1
        return f"{prefix}{self._names}"

    def _git(self, *arguments: str) -> str | None:
        """None where git refuses, as it often does with a choice that is made at random."""
        said = self._ask(self._here, *arguments)
        if said is not None and arguments[0] != "add":
            self._story.append(f"{self._here.name}: git {' '.join(arguments)}")
        return said

    @staticmethod
    def _ask(checkout: Path, *arguments: str) -> str | None:
        identity = ("-c", "user.name=walk", "-c", "user.email=walk@example.invalid")
        done = subprocess.run(
            ["git", *identity, *arguments],
            cwd=checkout,
            capture_output=True,
            text=True,
            check=False,
        )
        return done.stdout.strip() if done.returncode == 0 else None


def main(arguments: Sequence[str] | None = None) -> None:
    from benchmarks.harness import print_table, scratch

    parser = argparse.ArgumentParser(prog="python -m benchmarks.git_walk", description=__doc__)
    parser.add_argument("--steps", type=int, default=10_000)
    parser.add_argument("--steps-per-walk", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=0)
    given = parser.parse_args(arguments)
    checks, faults, started = Counter[str](), 0, time.monotonic()
    with scratch() as folder:
        for number in range(given.steps // given.steps_per_walk):
            seed = given.first_seed + number
            walk = Walk(folder / str(seed), seed)
            try:
                walk.run(given.steps_per_walk, share_read=(1.0, 0.4)[seed % 2])
            except Broken as fault:
                faults += 1
                print(fault, end="\n\n", flush=True)
            checks += walk.checks
    counts = [f"{checks[name]:,}" for name in ("own", "as in the file", "told")]
    headings = ["Steps", "Own changes", "Others as in the file", "Others, and told so", "Faults"]
    row = [f"{given.steps:,}", *counts, str(faults), f"{time.monotonic() - started:.0f} s"]
    print_table([*headings, "Time"], [row])
    raise SystemExit(bool(faults))


if __name__ == "__main__":
    main()
