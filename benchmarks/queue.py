"""What a claim costs as acknowledged findings pile up behind it.

    python -m benchmarks.queue

Exits 1 if it costs more than twice as much behind the long history as behind the short one.
"""

import argparse
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from ledger import Draft, Ledger
from ledger.model.kinds import SEVERITIES
from ledger.queue.leases import after

LARGEST_RATIO = 2.0


def fill(ledger: Ledger, acknowledged: int, waiting: int) -> None:
    """The events that claims and acknowledgements leave, but in one commit."""
    ledger.findings.claim()
    with ledger._store.transaction(ledger.actor) as transaction:
        for number in range(acknowledged + waiting):
            draft = Draft("finding", f"Fault {number}", severity=SEVERITIES[number % 5])
            uid = transaction.create(draft.attributes()).uid
            data = {"group": "default", "finding": uid, "attempt": 1}
            if number < acknowledged:
                transaction.note("group:default", "delivery.claimed", data | {"until": after(60)})
                transaction.note("group:default", "delivery.acknowledged", data)
    status = ledger.findings.status()
    assert (status.open, status.groups[0].depth) == (acknowledged + waiting, waiting)


def timed_claim(ledger: Ledger) -> tuple[float, float]:
    """Elapsed and CPU seconds. The wait for the disk would hide a slower query."""
    start, start_of_work = time.perf_counter(), time.process_time()
    claim = ledger.findings.claim()
    seconds = time.perf_counter() - start, time.process_time() - start_of_work
    assert claim.token
    ledger.findings.ack(claim.token)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description="Time a claim behind a short and a long history.")
    parser.add_argument("--history", type=int, nargs=2, default=[1000, 100_000])
    parser.add_argument("--claims", type=int, default=300)
    options = parser.parse_args()
    with ExitStack() as stack:
        ledgers = []
        for size in options.history:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            ledgers.append(stack.enter_context(Ledger.open(folder)))
            fill(ledgers[-1], size, options.claims)
        # In turn, so that a change in the machine's load reaches both alike.
        rounds = [[timed_claim(each) for each in ledgers] for _ in range(options.claims)]
    ratios = []
    for clock, name in enumerate(("elapsed", "CPU")):
        short, long = (statistics.median(each[side][clock] for each in rounds) for side in (0, 1))
        ratios.append(long / short)
        print(
            f"median claim, {name}: {short * 1000:.2f} ms behind {options.history[0]:,}, "
            f"{long * 1000:.2f} ms behind {options.history[1]:,}, ratio {ratios[-1]:.2f}"
        )
    sys.exit(max(ratios) > LARGEST_RATIO)


if __name__ == "__main__":
    main()
