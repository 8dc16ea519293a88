from ledger_hosts.install.installer import install
from tests.hosts.rig import Agent
from tests.hosts.test_real_hosts import BIN, PLAN_FILE, holds, write
from tests.share.support import call, clone

AGAINST = "# Plan\n\n1. Add a job to the cron-runner that expires sessions.\n2. Test it.\n"
OBEYS = "# Plan\n\n1. Add a systemd timer that expires sessions.\n2. Test it.\n"


def test_claude_code_in_a_fresh_clone_is_held_to_another_machines_decision(
    first, tmp_path, monkeypatch
):
    call(first, "add", "decision", "Use systemd timers", status="accepted", retires="cron-runner")
    install("claude-code", scope="project", path=first.root)
    first.commit()
    fresh, empty_home = clone(first, "fresh"), tmp_path / "empty-home"
    empty_home.mkdir()
    monkeypatch.setenv("HOME", str(empty_home))
    turns = [
        turn
        for plan in (AGAINST, OBEYS)
        for turn in (write("claude-code", "{plan}", plan), {"tool": "ExitPlanMode"})
    ]

    session = Agent("claude-code", fresh, empty_home).run(
        "Plan it.", path=BIN, plan_mode=True, turns=turns, capture={"plan": PLAN_FILE}
    )

    assert holds(session) == [0, 0, 1, 1, 1]
    assert "Use systemd timers" in session.heard()[2]
