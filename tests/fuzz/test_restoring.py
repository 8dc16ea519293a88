import json
import os
import random

import pytest

from ledger import Ledger
from ledger.errors import FormatTooNew, InvalidInput
from ledger.model.events import GENESIS_HASH, body_digest, chain_hash
from tests.fuzz.mutations import mutated, with_other_value
from tests.upkeep.support import fill

RUNS = int(os.environ.get("FUZZ_RUNS", "40"))


def rehashed(export, change):
    """Changed events in a chain that is whole again, as another program might write it."""
    opening, *events, closing = map(json.loads, export.splitlines())
    change(events)
    closing["head"] = GENESIS_HASH
    for event in events:
        event["digest"] = body_digest(event["salt"], event["body"])
        event["hash"] = chain_hash(closing["head"], event["header"], event["digest"])
        closing["head"] = event["hash"]
    return "\n".join(map(json.dumps, [opening, *events, closing])).encode()


def with_new_hashes(chance, export):
    def change(events):
        event, part = chance.choice(events), chance.choice(["header", "header", "body"])
        event[part] = json.dumps(with_other_value(chance, json.loads(event[part])))

    return rehashed(export, change)


@pytest.mark.parametrize("body", [{"text": {}}, {"tags": [1]}, {"created_at": 2**63}, ["x"]])
def test_a_value_of_the_wrong_type_is_refused(ledger, tmp_path, body):
    ledger.add("journal", "A note")
    file = tmp_path / "export.jsonl"
    ledger.export(file)
    changed = json.dumps(body)
    file.write_bytes(rehashed(file.read_bytes(), lambda events: events[1].update(body=changed)))
    (tmp_path / "other").mkdir()
    with Ledger.open(tmp_path / "other") as target, pytest.raises(InvalidInput):
        target.restore(file)


@pytest.mark.parametrize("harm", [mutated, with_new_hashes])
def test_a_harmed_export_gives_a_working_ledger_or_none(ledger, tmp_path, harm):
    fill(ledger)
    file = tmp_path / "export.jsonl"
    ledger.export(file)
    export = file.read_bytes()
    for seed in range(RUNS):
        file.write_bytes(harm(random.Random(seed), export))
        (folder := tmp_path / str(seed)).mkdir()
        with Ledger.open(folder, create=False) as target:
            try:
                target.restore(file)
            except (InvalidInput, FormatTooNew):
                assert not target.exists
                continue
            assert target.verify().ok
            assert target.list().records
            target.check("Add updated_at to mentions in id-131, as DR-1 says.")
