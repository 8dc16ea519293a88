from tests.queue.support import script, titles


def test_the_commands_claim_answer_and_refuse_a_stale_token(project, ledger):
    ledger.add("finding", "IDOR in export", severity="high")
    claim = project.json("findings", "claim", "--lease", "600")
    assert (claim["finding"]["title"], claim["attempt"]) == ("IDOR in export", 1)
    assert project.json("findings", "ack", claim["token"])["state"] == "acknowledged"

    stale = project.run("findings", "nack", claim["token"])

    assert (stale.returncode, "stale" in stale.stderr) == (2, True)
    assert project.json("findings", "claim")["finding"] is None


def test_fail_on_judges_open_findings_even_after_delivery(project):
    assert project.run("findings", "status", "--fail-on", "high").returncode == 2
    with project.open() as ledger:
        ledger.add("finding", "a", severity="high")
        titles(ledger)

    assert project.json("findings", "status", "--fail-on", "critical")["open"] == 1
    assert project.run("findings", "status", "--fail-on", "medium").returncode == 1


def test_a_drain_says_what_an_earlier_one_parked(project, quick):
    quick.add("finding", "IDOR")
    drain = ("findings", "consume", "--drain", "--exec", script(project, "raise SystemExit(1)"))
    assert project.json(*drain, exit_code=1)["parked"] == 1

    assert "1 parked earlier" in project.run(*drain).stderr
