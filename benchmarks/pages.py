"""CPU time of each web page on a large ledger, against a small one. Half of it is open findings."""

import argparse
import json
import random
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from starlette.testclient import TestClient

from benchmarks.harness import new_project, print_table, scratch
from ledger import Ledger
from ledger.model.kinds import SEVERITIES
from ledger.web.routes import build_app

_SMALL, _CLEARED = 2000, 1000
_PAGES = (
    "/",
    "/triage",
    "/triage?rule=R7&folder=src/part3&page=2",
    "/search?q=daemon",
    "/search?q=daemon&status=open&page=20",
    "/search",
    "/timeline",
    "/timeline?only=told",
    "/muted",
    "/records/T-1",
)


def _record(number: int, dice: random.Random) -> dict[str, object]:
    words = " ".join(f"word{dice.randrange(3000)}" for _ in range(25))
    text = f"{words} daemon" if number % 3 else words
    if number % 2:
        return {"kind": "task", "id": f"T-{number}", "title": words[:40], "text": text}
    place = f"src/part{dice.randrange(20)}/unit{dice.randrange(10)}/f{number}.py"
    rule = "NOISE" if number < 2 * _CLEARED else f"R{dice.randrange(30)}"
    fields = {"tool": "Sieve", "rule": rule, "path": place}
    severity = dice.choice(SEVERITIES)
    return {
        "kind": "finding",
        "title": words[:40],
        "text": text,
        "severity": severity,
        "fields": fields,
    }


def _cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def _measure(folder: Path, size: int) -> dict[str, float]:
    root, dice = new_project(folder), random.Random(1)
    rows = (json.dumps(_record(number, dice)) for number in range(size))
    (root / "records.jsonl").write_text("\n".join(rows), encoding="utf-8")
    with Ledger.open(root) as ledger:
        ledger.import_(root / "records.jsonl")
        ledger.forget(root / "records.jsonl", keep=True)
        address = "http://127.0.0.1:1"
        client = TestClient(build_app(ledger, "key", 1), address, headers={"origin": address})

        def get(page: str) -> None:
            client.get(page).raise_for_status()

        seconds = {"the first page after a start": _cpu_seconds(partial(get, "/?token=key"))}
        for page in _PAGES:
            seconds[f"`{page}`"] = min(_cpu_seconds(partial(get, page)) for _ in range(2))
        form = {"all": "on", "kind": "finding", "from": "open", "rule": "NOISE", "back": "/triage"}
        form |= {"status": "dismissed", "reason": "Noise", "up_to": str(ledger.log(limit=0).total)}
        seconds[f"dismissing {_CLEARED:,}"] = _cpu_seconds(partial(client.post, "/set", data=form))
        assert ledger.list("finding", "dismissed", limit=0).total == _CLEARED
    return seconds


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks pages", description=__doc__)
    parser.add_argument("--records", type=int, default=100_000)
    size = max(parser.parse_args(argv).records, _SMALL)
    with scratch() as folder:
        small, large = _measure(folder, _SMALL), _measure(folder, size)
    print_table(
        ["Page", f"{_SMALL:,} records, ms", f"{size:,} records, ms", "Ratio"],
        [
            [name, f"{each * 1000:.0f}", f"{large[name] * 1000:.0f}", f"{large[name] / each:.1f}"]
            for name, each in small.items()
        ],
    )


if __name__ == "__main__":
    main()
