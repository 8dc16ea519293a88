"""Whatever happens to the files and the watcher, the ledger ends as a clean scan would."""

import os
import random
import shutil
import subprocess
import time
from collections import Counter

import pytest

from tests.mirror.files import BEADS, adr, beads, entry, journal
from tests.support import LEDGER, Project

SEEDS = int(os.environ.get("MIRROR_SEEDS", "5"))


class Author:
    """Keeps two journals, a tracker and some decisions, and saves them carelessly."""

    def __init__(self, project, seed, look):
        self.project, self.random, self.look = project, random.Random(seed), look
        self.journals = {"DEVLOG.md": [], "journal/notes.md": []}
        self.tasks = {"a0": "open"}
        self.decisions = {}
        self.count = 0

    def act(self):
        self.count += 1
        actions = (
            self.add,
            self.add,
            self.edit,
            self.move,
            self.delete,
            self.rename,
            self.track,
            self.decide,
        )
        self.random.choice(actions)(self.random.choice(list(self.journals)))

    def add(self, name):
        entries = self.journals[name]
        new = [f"2026-03-{self.count % 28 + 1:02}", f"Topic {self.count}", f"Text {self.count}."]
        entries.insert(self.random.choice([0, len(entries)]), new)
        self.save_journal(name)

    def edit(self, name):
        if self.journals[name]:
            self.random.choice(self.journals[name])[self.random.choice([1, 2])] += (
                f" More {self.count}"
            )
            self.save_journal(name)

    def move(self, name):
        other = next(each for each in self.journals if each != name)
        if len(self.journals[name]) > 1:
            self.journals[other].append(self.journals[name].pop())
            for each in self.random.sample([name, other], 2):
                self.save_journal(each)

    def delete(self, name):
        if len(self.journals[name]) > 1:
            self.journals[name].pop(self.random.randrange(len(self.journals[name])))
            self.save_journal(name)

    def rename(self, name):
        if self.journals[name]:
            new = f"journal/part-{self.count}.md"
            self.journals[new] = self.journals.pop(name)
            (self.project.root / "journal").mkdir(exist_ok=True)
            (self.project.root / name).rename(self.project.root / new)

    def track(self, _):
        name = f"a{self.random.randrange(5)}"
        self.tasks[name] = self.random.choice(["open", "in_progress", "closed"])
        if name != "a0" and self.random.random() < 0.2:
            del self.tasks[name]
        self.save(BEADS, beads(**self.tasks))

    def decide(self, _):
        number = self.random.randrange(1, 4)
        status = self.random.choice(["Proposed", "Accepted", "Rejected"])
        name = f"docs/adr/000{number}-take-{self.random.randrange(2)}.md"
        if old := self.decisions.get(number):
            (self.project.root / old).rename(self.project.root / name)
        self.decisions[number] = name
        self.save(name, adr(number, f"Choice {number}", status, f"Reason {self.count}."))

    def save_journal(self, name):
        self.save(name, journal(*(entry(*each) for each in self.journals[name])))

    def save(self, name, text):
        way = self.random.choice(["in place", "atomic", "in halves"])
        if way == "in halves":
            self.project.write(name, text[: self.random.randrange(len(text))])
            self.look()
        if way == "atomic":
            self.project.write(f"{name}.tmp", text).replace(self.project.root / name)
        else:
            self.project.write(name, text)
        if self.random.random() < 0.6:
            self.look()


def present(ledger):
    return Counter(
        (each.kind, each.title, each.text, each.status, each.source.path)
        for each in ledger.list().records
        if not each.missing_from_source
    )


def assert_equal_to_a_clean_scan(project, ledger, history):
    clean = Project.create(project.root.with_name("clean"))
    shutil.copytree(
        project.root, clean.root, ignore=shutil.ignore_patterns(".git"), dirs_exist_ok=True
    )
    with clean.open() as fresh:
        fresh.init()
        assert present(ledger) == present(fresh)
    assert ledger.sync().events == 0
    assert ledger.log().events[: len(history)] == history
    assert ledger.verify().ok


@pytest.mark.parametrize("seed", range(SEEDS))
def test_catching_up_between_careless_saves(project, ledger, seed):
    ledger.init()
    author = Author(project, seed, look=ledger.list)
    for step in range(40):
        author.act()
        if step == 20:
            history = ledger.log().events
    assert_equal_to_a_clean_scan(project, ledger, history)


def test_watchers_that_are_killed(project, ledger):
    ledger.init()
    author = Author(project, 7, look=lambda: time.sleep(0.05))
    for _ in range(3):
        history = ledger.log().events
        with subprocess.Popen(
            [*LEDGER, "watch"], cwd=project.root, stdout=subprocess.PIPE
        ) as watcher:
            try:
                watcher.stdout.readline()
                for _ in range(15):
                    author.act()
            finally:
                watcher.kill()
    assert_equal_to_a_clean_scan(project, ledger, history)
