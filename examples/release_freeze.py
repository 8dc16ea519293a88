"""Holds any plan to deploy while a decision tagged `freeze` is in force."""

from collections.abc import Iterator

import ledger


@ledger.hookimpl
def on_plan_presented(
    moment: ledger.Moment, memory: ledger.Memory
) -> Iterator[ledger.Notice | ledger.Hit]:
    if "deploy" in moment.text.lower():
        for freeze in memory.records("decision", "accepted", tag="freeze"):
            message = f"{freeze.id} stops all deploys."
            yield ledger.Notice("release-freeze", message, id=freeze.id, hold=True)
            yield ledger.Hit.of(freeze, why="the freeze in force")
