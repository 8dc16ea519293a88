import hmac
import json
import signal
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from filelock import FileLock

from ledger import InvalidInput, hookimpl
from ledger.location import personal_folder
from tests.queue.support import script, stored_bytes, titles, until
from tests.support import LEDGER


def failures(ledger):
    events = ledger.log().events
    return [each.data["failure"] for each in events if "failure" in each.data]


def consume(ledger, name, target, timeout=60):
    handler = ledger.findings.handler(name, target, timeout)
    return ledger.findings.consume(handler, drain=True, timeout=timeout)


def test_a_command_gets_the_finding_as_data(project, ledger):
    title = "$(touch made); `touch made` ' \" | é"
    ledger.add("finding", title)
    command = script(
        project, "import sys; print('hi'); open('got', 'wb').write(sys.stdin.buffer.read())"
    )

    assert project.json("findings", "consume", "--exec", command, "--drain")["delivered"] == 1

    assert json.loads((project.root / "got").read_bytes())["title"] == title
    assert not (project.root / "made").exists()


def test_a_failing_command_parks_and_its_output_is_shown_but_not_kept(project, quick):
    quick.add("finding", "a")
    command = script(project, "import sys; sys.exit('quince is down')")

    done = project.run("findings", "consume", "--exec", command, "--drain")

    assert (done.returncode, "quince is down" in done.stderr) == (1, True)
    assert failures(quick) == ["exit-1"] * 3
    assert b"quince" not in stored_bytes(project)


def test_a_time_out_kills_the_commands_children_too(project, tmp_path):
    lock, started = tmp_path / "held", tmp_path / "started"
    command = script(
        project,
        "import fcntl, os, time\n"
        f"held = open({str(lock)!r}, 'w'); fcntl.flock(held, fcntl.LOCK_EX)\n"
        f"if os.fork() == 0: open({str(started)!r}, 'w')\n"
        "time.sleep(300)\n",
    )
    project.write(".ledger/config.toml", "[findings]\nmax_attempts = 1\ntimeout_seconds = 4\n")
    with project.open() as ledger:
        ledger.add("finding", "a")
        ledger.findings.consume(ledger.findings.handler("command", command), drain=True)

        assert (failures(ledger), started.exists()) == (["timeout"], True)
    with FileLock(lock, timeout=30):
        pass


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("command", "no-such-program"),
        ("command", "cat > out"),
        ("command", "cat 'open"),
        ("command", ""),
        ("webhook", "ftp://127.0.0.1/"),
        ("webhook", "http://user:word@127.0.0.1/"),
        ("webhook", "http://127.0.0.1:port/"),
        ("pigeon", ""),
    ],
)
def test_a_bad_handler_is_refused_before_any_claim(ledger, name, target):
    with pytest.raises(InvalidInput):
        ledger.findings.handler(name, target)


def test_a_worker_takes_new_findings_and_finishes_the_last_before_it_stops(project, ledger):
    ledger.findings.status()
    command = script(
        project,
        "import os, time\nopen('began', 'w')\nwhile not os.path.exists('go'): time.sleep(0.02)\n",
    )
    arguments = [*LEDGER, "findings", "consume", "--exec", command, "--json"]
    with subprocess.Popen(arguments, cwd=project.root, stdout=subprocess.PIPE) as worker:
        try:
            until(lambda: any(each.type == "delivery.subscribed" for each in ledger.log().events))
            for title in "ab":
                ledger.add("finding", title)
            until((project.root / "began").exists)
        finally:
            worker.send_signal(signal.SIGTERM)
            project.write("go", "")
        output, _ = worker.communicate(timeout=120)

    assert (worker.returncode, json.loads(output)["delivered"]) == (0, 1)
    assert titles(ledger) == ["b"]


def test_a_slow_handler_keeps_its_lease(ledger):
    ledger.add("finding", "a")
    rivals = []

    def slow(delivery):
        time.sleep(4)
        rivals.append(ledger.findings.claim().finding)

    assert ledger.findings.consume(slow, drain=True, lease=3).delivered == 1
    assert rivals == [None]


def test_a_plugins_handler_that_raises_or_hangs_is_tried_again(project):
    release = threading.Event()

    class Pager:
        name = "pager"

        @hookimpl
        def register_consumers(self):
            return [self]

        def handler(self, target, timeout):
            steps = [lambda: {}[target], release.wait, list]
            return lambda delivery: steps[delivery.attempt - 1]()

    project.write(".ledger/config.toml", "[findings]\nbackoff_seconds = 0.01\n")
    with project.open(plugins=[Pager()]) as ledger:
        ledger.add("finding", "a")
        done = consume(ledger, "pager", "on-call", timeout=0.5)
        release.set()

        assert (done.delivered, failures(ledger)) == (1, ["KeyError", "timeout"])


def test_the_iterator_acknowledges_only_what_the_loop_finished(quick):
    for title in "abc":
        quick.add("finding", title)

    with pytest.raises(ConnectionError):
        for delivery in quick.findings.deliveries(drain=True):
            if delivery.finding.title == "b":
                raise ConnectionError

    assert failures(quick) == ["abandoned"]
    assert sorted(titles(quick)) == ["b", "c"]


def test_the_loop_may_answer_for_itself(quick):
    quick.add("finding", "a")

    for delivery in quick.findings.deliveries(drain=True):
        quick.findings.nack(delivery.token)

    assert (failures(quick), quick.warnings) == (["refused"] * 3, [])


@pytest.fixture
def server():
    """Answers with each step of `plan` in turn, and then with 204."""
    over = threading.Event()

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            served.requests.append((self.path, self.headers, body))
            step = served.plan.pop(0) if served.plan else 204
            if step == "stall":
                over.wait()
            elif step == "trickle":
                self.trickle()
            elif step != "hang up":
                self.send_response(step)
                self.send_header("Location", "/elsewhere")
                self.end_headers()

        def trickle(self):
            try:
                self.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
                while not over.wait(0.1):
                    self.wfile.write(b"x")
            except OSError:
                served.was_cut = True

    served = ThreadingHTTPServer(("127.0.0.1", 0), Receiver)
    served.plan, served.requests, served.was_cut = [], [], False
    served.url = f"http://127.0.0.1:{served.server_port}/hook?team=1"
    threading.Thread(target=served.serve_forever, daemon=True).start()
    yield served
    over.set()
    served.shutdown()
    served.server_close()


def is_signed(request, secret):
    _, headers, body = request
    signed = headers["X-Ledger-Timestamp"].encode() + b"." + body
    return (
        headers["X-Ledger-Signature"] == "sha256=" + hmac.new(secret, signed, "sha256").hexdigest()
    )


def test_a_webhook_outlasts_a_server_that_fails_stalls_and_recovers(project, server, monkeypatch):
    monkeypatch.setenv("LEDGER_WEBHOOK_SECRET", "shared")
    project.write(".ledger/config.toml", "[findings]\nmax_attempts = 9\nbackoff_seconds = 0.001\n")
    server.plan = [500, "stall", "trickle", "hang up", 307]
    with project.open() as ledger:
        ledger.add("finding", "IDOR")

        assert consume(ledger, "webhook", server.url, timeout=2).delivered == 1

        assert failures(ledger) == ["http-500", "timeout", "timeout", "unreachable", "http-307"]
    assert {path for path, _, _ in server.requests} == {"/hook?team=1"}
    assert all(is_signed(each, b"shared") for each in server.requests)
    assert json.loads(server.requests[-1][2])["title"] == "IDOR"
    assert until(lambda: server.was_cut)


def test_without_a_given_secret_the_users_own_signs(project, ledger, server):
    ledger.add("finding", "IDOR")

    project.json("findings", "consume", "--webhook", server.url, "--drain")

    assert is_signed(server.requests[0], (personal_folder() / "webhook-secret").read_bytes())
