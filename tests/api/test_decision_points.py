import subprocess
import sys
import time
from types import SimpleNamespace

import ledger as api

ADR = "# {0}. Keep table {0} in its own schema\n\n## Status\n\n{1}\n\n## Decision\n\nWe keep it.\n"


def write_decisions(project, count, status):
    for number in range(1, count + 1):
        project.write(f"docs/adr/{number:04}-table-{number}.md", ADR.format(number, status))


def ratified(ledger):
    return [each.record for each in ledger.log().events if each.type == "decision.ratified"]


def test_decisions_accepted_at_once_wait_their_turn_behind_a_check(project, monkeypatch):
    points, clock, real = [], SimpleNamespace(ahead=0.0), time.monotonic

    class TakesFiveSecondsForADecision:
        @api.hookimpl
        def on_decision_point(self, moment):
            points.append(moment.point)
            clock.ahead += 5 * (moment.point == "ratify")

    write_decisions(project, 12, "Proposed")
    with project.open(plugins=[TakesFiveSecondsForADecision()]) as ledger:
        ledger.init()
        ledger.add("task", "Move the schema", id="id-1", status="done")
        write_decisions(project, 12, "Accepted")
        monkeypatch.setattr(time, "monotonic", lambda: real() + clock.ahead)

        verdict = ledger.check("Do it under id-1.", seconds=30)

        assert (verdict.action, verdict.degraded) == ("hold", [])
        assert points == ["plan", "ratify"]
        assert "11 newly accepted decision(s) are not checked yet" in ledger.warnings[-1]
        ledger.sync()
        assert len(ratified(ledger)) == len(set(ratified(ledger))) == 12


def test_a_prompt_loads_nothing_that_only_other_commands_need(project, ledger):
    ledger.init()
    program = (
        "import sys, ledger\n"
        "with ledger.Ledger.open() as opened: opened.check('thanks, go on', 'prompt', 's')\n"
        "print(*sys.modules)"
    )

    done = subprocess.run(
        [sys.executable, "-c", program], cwd=project.root, capture_output=True, text=True
    )

    loaded = done.stdout.split()
    unwanted = ("ledger.upkeep", "ledger.queue", "ledger.mirror.sync.", "ledger.mirror.diff")
    assert "ledger.api.decision_points" in loaded
    assert [name for name in loaded if name.startswith((*unwanted, "sqlmodel"))] == []
