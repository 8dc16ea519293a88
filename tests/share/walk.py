"""Three clones that write, go offline, merge, rebase and squash through real git, at random."""

import random
from contextlib import suppress

from ledger import LedgerError
from ledger.model.kinds import TRANSITIONS
from tests.share.support import NOTE, call, clone, made_records
from tests.support import Project


class Walk:
    """Any conflict fails the git command that meets it."""

    def __init__(self, folder, seed):
        self.chance = random.Random(seed)
        founder = Project.create(folder / "founder")
        founder.write(".ledger/config.toml", "[mirror]\ngit_history = false\n")
        founder.write("docs/journal/2026-12-29.md", NOTE)
        call(founder, "share", findings=True)
        founder.commit()
        origin = Project(folder / "origin")
        founder.git("clone", "-q", "--bare", founder.root, origin.root)
        founder.git("remote", "add", "origin", origin.root)
        founder.git("fetch", "-q")
        self.origin = origin
        self.machines = [founder, *(clone(origin, name, trusted=True) for name in "bc")]
        self.acknowledged = {}
        self.branches = 0

    def run(self, steps):
        actions = {self.add: 5, self.change: 7, self.erase: 0.7, self.sync: 1, self.branch: 2}
        actions |= {self.commit: 1, self.push: 4}
        for _ in range(steps):
            [action] = self.chance.choices(list(actions), list(actions.values()))
            action(self.chance.choice(self.machines))
        for machine in self.machines:
            self.push(machine)
        for machine in self.machines:
            machine.git("pull", "-q", "--ff-only", "origin", "main")

    def check(self):
        fresh = clone(self.origin, "fresh", trusted=True)
        expected = made_records(fresh)
        assert expected.keys() == self.acknowledged.keys()
        followups = set()
        for machine in (*self.machines, fresh):
            assert made_records(machine) == expected
            listed = call(machine, "list")
            assert listed.degraded == []
            assert {e.id: e.uid for e in listed.records if e.uid in expected} == {
                id: uid for uid, id in self.acknowledged.items()
            }
            followups |= {(e.status, *e.muted) for e in listed.records if e.kind == "followup"}
            assert call(machine, "verify").ok
        assert len(followups) == 1

    def add(self, machine):
        kind = self.chance.choice(["task", "decision", "finding"])
        title = f"Work item {self.chance.randrange(8 if kind == 'finding' else 10**6)}"
        severity = self.chance.choice(["low", "high", "critical"]) if kind == "finding" else None
        written = call(machine, "add", kind, title, severity=severity)
        self.acknowledged[written.uid] = written.id

    def change(self, machine):
        records = [e for e in call(machine, "list").records if e.kind != "journal" and not e.erased]
        record = self.chance.choice(records[:6])
        if self.chance.random() < 0.15:
            call(machine, "unmute" if record.muted else "mute", record.uid)
            return
        status = self.chance.choice(TRANSITIONS[record.kind][record.status])
        others = [e.uid for e in records if e.kind == record.kind and e.uid != record.uid]
        by = self.chance.choice(others) if others and status == "superseded" else None
        with suppress(LedgerError):  # A loop of successors, for one.
            call(machine, "set", record.uid, status, by=by, reason=f"Why {self.chance.random()}")

    def erase(self, machine):
        if uids := sorted(made_records(machine), key=list(self.acknowledged).index):
            call(machine, "erase", self.chance.choice(uids))

    def sync(self, machine):
        call(machine, "sync")

    def commit(self, machine):
        machine.commit()

    def branch(self, machine):
        if machine.git("branch", "--show-current") == "main":
            self.branches += 1
            machine.git("switch", "-qc", f"work-{self.branches}")
        else:
            self.pull(machine)

    def pull(self, machine):
        machine.commit()
        how = self.chance.choice(["--rebase", "--no-rebase"])
        machine.git("pull", "-q", how, "--no-edit", "origin", "main")

    def push(self, machine):
        machine.commit()
        if (branch := machine.git("branch", "--show-current")) != "main":
            machine.git("switch", "-q", "main")
            self.pull(machine)
            machine.git("merge", "-q", self.chance.choice(["--squash", "--no-edit"]), branch)
            machine.commit()
            machine.git("branch", "-qD", branch)
        self.pull(machine)
        machine.git("push", "-q", "origin", "main")
