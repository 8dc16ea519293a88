"""A process that ends, with no cleaning up, before its Nth step that changes a file or the log."""

import itertools
import multiprocessing
import os
import sys
from pathlib import Path

import ledger.api.exchange
import ledger.api.new_records
import ledger.api.queries
import ledger.api.snapshots
import ledger.share.publisher
import ledger.share.receiver
from ledger.store.transaction import Transaction

_KILLED = 9


def killed(work, project, step):
    """False if the work has fewer steps. Where there is a fork server, it imports only once."""
    has_server = "forkserver" in multiprocessing.get_all_start_methods()
    context = multiprocessing.get_context("forkserver" if has_server else "spawn")
    context.set_forkserver_preload([__name__])
    process = context.Process(target=_run, args=(work, project.root, step, dict(os.environ)))
    process.start()
    process.join()
    assert process.exitcode in (0, _KILLED)
    return process.exitcode == _KILLED


def publish(opened, last, step):
    uid = opened.add("task", f"Acknowledged {last}").uid
    Path(opened.location.root.parent, f"acknowledged-{last}").write_text(uid)
    return opened.close


def receive(opened, last, step):
    append = Transaction.append
    Transaction.append = lambda *given, **named: step() or append(*given, **named)
    ledger.share.receiver._CHANGES_PER_COMMIT = 1
    return opened.list


def _run(work, root, last, environment):
    os.environ.clear()
    os.environ.update(environment)
    steps = itertools.count(1)

    def step():
        if next(steps) == last:
            os._exit(_KILLED)

    def audit(event, arguments):
        is_shared = event in ("os.rename", "os.remove") and "share" in str(arguments[0])
        if is_shared and Path(arguments[0]).exists():
            step()

    finish = work(ledger.Ledger.open(root), last, step)
    sys.addaudithook(audit)
    finish()
