import random
import subprocess
import sys

import pytest

from ledger.model.consumers import StaleToken
from tests.queue.support import result, run, sarif, until

FINDINGS, WORKERS, KILLS = 1000, 8, 16
WORKER = """
import os, time
from ledger import Ledger

def handle(delivery):
    time.sleep(0.03)
    os.write(out, f"{delivery.finding.uid} {delivery.token}\\n".encode())

out = os.open("delivered", os.O_WRONLY | os.O_APPEND)
with Ledger.open() as ledger:
    ledger.findings.consume(handle, drain=True, lease=3)
"""


def test_workers_killed_at_random_lose_nothing_and_never_share_a_lease(project):
    project.write(".ledger/config.toml", f"[findings]\nmax_attempts = {KILLS + 10}\n")
    delivered = project.write("delivered", "")
    results = [result(n, f"eval({n})") for n in range(1, FINDINGS + 1)]
    chance = random.Random(8)

    def start():
        return subprocess.Popen([sys.executable, "-c", WORKER], cwd=project.root)

    def progress():
        return delivered.read_bytes().count(b"\n")

    with project.open() as ledger:
        ledger.import_(project.write("scan.sarif", sarif(run(*results))))
        workers = [start() for _ in range(WORKERS)]
        try:
            for count in sorted(chance.sample(range(50, FINDINGS - 50), KILLS)):
                until(lambda count=count: progress() >= count, 600)
                # One of the oldest, since a new one is still loading and holds nothing.
                victim = workers.pop(chance.randrange(3))
                victim.kill()
                victim.wait()
                workers.append(start())
            assert [each.wait(600) for each in workers] == [0] * WORKERS
        finally:
            for each in workers:
                each.kill()
                each.wait()

        handled = dict(line.split()[::-1] for line in delivered.read_text().splitlines())
        acknowledged, expired = audit(ledger.log().events)
        assert len(set(handled.values())) == FINDINGS
        assert sorted(handled[token] for token in acknowledged) == sorted(set(handled.values()))
        assert expired
        for token in expired:
            with pytest.raises(StaleToken):
                ledger.findings.ack(token)
        assert ledger.findings.status().groups[0].depth == 0
        assert ledger.verify().ok


def audit(events):
    """Follows every lease through the log. Returns the tokens acknowledged, and those expired."""
    held, acknowledged, expired = {}, [], []
    for event in (each for each in events if each.noun == "delivery" and "finding" in each.data):
        uid = event.data["finding"]
        if event.verb == "claimed":
            assert uid not in held
            held[uid] = str(event.position), event.data["until"]
        elif event.verb == "extended":
            held[uid] = held[uid][0], event.data["until"]
        elif event.verb == "acknowledged":
            acknowledged.append(held.pop(uid)[0])
        else:
            token, end = held.pop(uid)
            assert end <= event.recorded_at
            expired.append(token)
    assert not held
    return acknowledged, expired
