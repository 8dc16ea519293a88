import random
import time

import pytest

from ledger import InvalidInput
from ledger.model.consumers import StaleToken
from ledger.model.times import days_between, now
from tests.queue.support import titles, until

pytestmark = pytest.mark.usefixtures("backend")


def group(ledger, name="default"):
    return next(each for each in ledger.findings.status().groups if each.group == name)


def test_each_group_gets_every_open_finding_most_severe_first(ledger):
    for title, severity in (("b", "low"), ("a", "critical"), ("c", "low")):
        ledger.add("finding", title, severity=severity)
    ledger.add("finding", "only a guess", status="candidate")
    assert titles(ledger, "tickets") == ["a", "b", "c"]

    ledger.add("finding", "d", severity="high")

    assert titles(ledger, "tickets") == ["d"]
    assert titles(ledger, "late") == ["a", "d", "b", "c"]
    assert ledger.findings.status().open == 4


def test_a_closed_finding_leaves_the_queue_and_a_reopened_one_returns(ledger):
    first, second = ledger.add("finding", "a"), ledger.add("finding", "b")
    ledger.findings.ack(ledger.findings.claim().token)
    with pytest.raises(InvalidInput, match="reason"):
        ledger.set(first.id, "resolved")
    for each in (first, second):
        ledger.set(each.id, "resolved", reason="fixed")
    assert not ledger.findings.claim()

    ledger.set(first.id, "open")

    assert titles(ledger) == ["a"]


def test_a_holder_may_close_the_finding_before_it_answers(ledger):
    ledger.add("finding", "a")
    claim = ledger.findings.claim()
    ledger.set(claim.finding.id, "dismissed", reason="test code")

    assert ledger.findings.ack(claim.token).state == "acknowledged"
    assert group(ledger).depth == 0


def test_a_finding_reopened_under_a_lease_comes_again_but_only_after_it(ledger):
    finding = ledger.add("finding", "a")
    claim = ledger.findings.claim()
    ledger.set(finding.id, "resolved", reason="fixed")
    ledger.set(finding.id, "open")
    assert not ledger.findings.claim()

    ledger.findings.ack(claim.token)

    assert ledger.findings.claim().attempt == 1


def test_an_expired_lease_passes_on_and_its_token_is_refused(ledger):
    ledger.add("finding", "a")
    old = ledger.findings.claim(lease=0.01)
    time.sleep(0.02)
    with pytest.raises(StaleToken):
        ledger.findings.extend(old.token)

    new = ledger.findings.claim()

    assert (new.attempt, int(new.token) > int(old.token)) == (2, True)
    for answer in (ledger.findings.ack, ledger.findings.nack, ledger.findings.extend):
        with pytest.raises(StaleToken):
            answer(old.token)
    ledger.findings.ack(new.token)
    with pytest.raises(StaleToken):
        ledger.findings.ack(new.token)


def test_extending_moves_the_end_of_the_lease(ledger):
    ledger.add("finding", "a")
    claim = ledger.findings.claim(lease=100)

    assert ledger.findings.extend(claim.token, 1000).until > claim.expires_at
    ledger.findings.extend(claim.token, 0.01)
    assert until(ledger.findings.claim).attempt == 2


@pytest.mark.parametrize(("cap", "pause"), [(9000, 1000), (500, 500)])
def test_a_failure_backs_off_without_holding_up_the_rest(project, cap, pause):
    settings = f"[findings]\nbackoff_seconds = 1000\nmax_backoff_seconds = {cap}\n"
    project.write(".ledger/config.toml", settings)
    with project.open() as ledger:
        ledger.add("finding", "a", severity="high")
        ledger.add("finding", "b")
        receipt = ledger.findings.nack(ledger.findings.claim().token)

        assert days_between(now(), receipt.until) * 86_400 == pytest.approx(pause, abs=60)
        assert ledger.findings.claim().finding.title == "b"


def test_a_delivery_is_parked_stays_visible_and_can_be_retried(quick):
    finding = quick.add("finding", "a")
    states = [quick.findings.nack(until(quick.findings.claim).token).state for _ in range(3)]

    assert states == ["waiting", "waiting", "parked"]
    assert not quick.findings.claim()
    status = group(quick)
    assert (status.depth, status.parked, status.parked_findings[0].id) == (0, 1, finding.id)
    assert status.oldest_age_seconds > 0
    assert titles(quick, "other") == ["a"]

    assert len(quick.findings.retry(finding.id)) == 1
    assert quick.findings.claim().attempt == 1


def test_a_finding_that_keeps_killing_its_worker_is_parked(quick):
    quick.add("finding", "a")
    for _ in range(3):
        assert quick.findings.claim(lease=0.001)
        time.sleep(0.005)

    assert group(quick).parked_findings[0].failure == "lease-expired"
    assert len(quick.findings.retry()) == 1


def test_a_removed_group_is_forgotten(ledger):
    ledger.add("finding", "a")
    ledger.findings.claim("typo")
    ledger.findings.remove_group("typo")

    assert [(each.group, each.depth) for each in ledger.findings.status().groups] == [
        ("default", 1)
    ]


@pytest.mark.parametrize(
    "bad", [{"group": "*"}, {"group": ""}, {"lease": 0}, {"lease": float("nan")}]
)
def test_a_bad_group_or_lease_is_refused(ledger, bad):
    with pytest.raises(InvalidInput):
        ledger.findings.claim(**bad)


def test_a_rebuild_gives_the_same_queue_whatever_its_batches(quick, monkeypatch):
    chance, queue, tokens = random.Random(4), quick.findings, []
    for _ in range(300):
        name, step = chance.choice("xyz"), chance.random()
        if step < 0.3:
            severity = chance.choice(["low", "high"])
            found = quick.add("finding", f"fault {chance.randrange(15)}", severity=severity)
            if step < 0.12:
                quick.set(found.id, "resolved", reason="fixed")
        elif step < 0.65:
            tokens += filter(None, [queue.claim(name, 1000).token])
        elif step < 0.97 and tokens:
            chance.choice([queue.ack, queue.nack, queue.nack])(tokens.pop(0))
        else:
            queue.retry()

    def tables():
        read = quick._store.reader.connection.execute
        names = ("deliveries", "consumer_groups", "fingerprints")
        return [set(read(f"SELECT * FROM {name}")) for name in names]

    live = tables()
    assert all(live)
    for batch in (1, 7, 2000):
        monkeypatch.setattr("ledger.store.projections.BATCH", batch)
        quick.rebuild()
        assert tables() == live
    assert quick.verify().ok
