import random

import pytest

from ledger import LedgerError
from tests.fuzz.mutations import mutated
from tests.fuzz.readers import read
from tests.fuzz.samples import SAMPLES, WORK, WORK_PATHS


@pytest.mark.parametrize("path", SAMPLES)
def test_a_harmed_file_is_read_or_refused(path):
    chance, sample = random.Random(path), SAMPLES[path].encode()
    assert read(path, sample)
    assert any([read(path, mutated(chance, sample)) for _ in range(150)])  # noqa: C419 - all must run


@pytest.mark.parametrize("path", WORK_PATHS)
def test_a_harmed_list_of_work_is_read_or_refused(path):
    chance = random.Random(path)
    assert any([read(path, mutated(chance, WORK.encode())) for _ in range(25)])  # noqa: C419


def test_harmed_files_leave_a_sound_ledger(project, ledger):
    chance = random.Random(7)
    for path, text in [*SAMPLES.items()] * 4 + [(path, WORK) for path in WORK_PATHS[:3]]:
        try:
            report = ledger.import_(project.write(path, mutated(chance, text.encode())))
            said = f"{report.skipped} {report.warnings}"
        except LedgerError as refusal:
            said = str(refusal)
        assert "failed:" not in said
    assert ledger.verify().ok
