"""Random work, held against a small model, before and after the log is replayed."""

import random
from dataclasses import dataclass

import pytest

from ledger import errors
from ledger.model.kinds import KINDS, STATUSES, TRANSITIONS


@dataclass
class Modelled:
    kind: str
    title: str
    status: str
    tags: list
    parent: str | None
    muted: bool = False
    version: int = 1


class Model:
    def __init__(self, ledger, seed):
        self.ledger, self.random = ledger, random.Random(seed)
        self.records, self.keys = {}, {}

    def add(self):
        kind = self.random.choice([each for each in KINDS if each != "plan"])
        key, title = str(self.random.randrange(60)), f"Note {self.random.getrandbits(40):x}"
        tags = self.random.sample(["a", "b", "c"], self.random.randrange(3))
        parent = self.random.choice([None, *self.records])
        added = self.ledger.add(kind, title, tags=tags, parent=parent, key=key)
        assert added.stored == ("unchanged" if key in self.keys else "recorded")
        assert added.id == self.keys.setdefault(key, added.id)
        self.records.setdefault(added.id, Modelled(kind, title, STATUSES[kind][0], tags, parent))

    def set(self):
        record_id, record = self.random.choice([*self.records.items()])
        status = self.random.choice([each for each in STATUSES[record.kind] if each != "accepted"])
        expected = record.version - (self.random.random() < 0.2)

        def attempt():
            return self.ledger.set(record_id, status, reason="Why not", expected_version=expected)

        if expected != record.version:
            with pytest.raises(errors.VersionConflict):
                attempt()
        elif status == record.status:
            assert attempt().stored == "unchanged"
        elif status in TRANSITIONS[record.kind][record.status]:
            attempt()
            record.status, record.version = status, record.version + 1
        else:
            with pytest.raises(errors.InvalidInput):
                attempt()

    def mute(self):
        record_id, record = self.random.choice([*self.records.items()])
        (self.ledger.unmute if record.muted else self.ledger.mute)(record_id)
        record.muted, record.version = not record.muted, record.version + 1

    def compare(self):
        assert self.records == {
            r.id: Modelled(r.kind, r.title, r.status, r.tags, r.parent, bool(r.muted), r.version)
            for r in self.ledger.list().records
        }
        tagged = [name for name, record in self.records.items() if "a" in record.tags]
        assert [record.id for record in self.ledger.list(tag="a").records] == tagged


@pytest.mark.parametrize("seed", range(3))
def test_the_state_is_the_models_and_a_replay_gives_it_again(any_ledger, seed):
    model = Model(any_ledger, seed)
    model.add()
    steps = [model.add, model.set, model.mute, model.compare]
    for step in model.random.choices(steps, [4, 6, 1, 1], k=150):
        step()
    listed, verified = any_ledger.list(), any_ledger.verify()
    any_ledger.rebuild()
    model.compare()
    assert any_ledger.list() == listed
    assert any_ledger.verify() == verified and verified.ok
