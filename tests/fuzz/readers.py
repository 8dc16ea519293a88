"""A longer campaign: `python -m tests.fuzz.readers SECONDS [FOLDER_OF_FILES]`."""

import random
import sys
import time
import traceback
from pathlib import Path

from ledger.errors import UnreadableSource
from ledger.model.sources import SourceFile
from ledger.plugins import SOURCES, Plugins
from tests.fuzz.mutations import mutated
from tests.fuzz.samples import SAMPLES

FORMATS = [each for some in Plugins().collect(SOURCES, "register_sources", []) for each in some]
_LARGEST_SAMPLE = 12_000


def read(path, content):
    """With every format that would take it. Only UnreadableSource may be raised."""
    items = []
    for candidate in FORMATS:
        file = SourceFile.of(path, content)
        file.named = True
        try:
            items += candidate.parse(file) if candidate.detect(file) else ()
        except UnreadableSource:
            continue
    return items


def campaign(seconds, samples):
    chance, ends, runs, crashes = random.Random(), time.monotonic() + seconds, 0, set()
    while time.monotonic() < ends:
        path, sample = chance.choice(chance.choice(samples))
        content, runs = mutated(chance, sample), runs + 1
        try:
            read(path, content)
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            if (place := (frame.filename, frame.lineno)) not in crashes:
                crashes.add(place)
                Path(f"crash-{len(crashes)}").write_bytes(content)
                sys.stdout.write(f"crash-{len(crashes)} as {path}\n{traceback.format_exc(-3)}\n")
    sys.stdout.write(f"{runs:,} inputs, {len(crashes)} distinct crashes\n")


if __name__ == "__main__":
    found = [
        (path.relative_to(folder).as_posix(), path.read_bytes()[:_LARGEST_SAMPLE])
        for folder in map(Path, sys.argv[2:])
        for path in folder.rglob("*.*")
        if path.is_file()
    ]
    own = [(path, text.encode()) for path, text in SAMPLES.items()]
    campaign(float(sys.argv[1]), [each for each in (own, found) if each])
