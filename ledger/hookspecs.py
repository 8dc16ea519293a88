"""The whole plugin API. An implementation may leave out arguments that it does not need."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    import typer

    from ledger.gate.memory import Memory
    from ledger.model.consumers import Consumer
    from ledger.model.coverage import Gap, Inventory
    from ledger.model.drafts import Draft
    from ledger.model.events import Actor, Event
    from ledger.model.hosts import Host
    from ledger.model.services import Service
    from ledger.model.sources import SourceFormat
    from ledger.model.verdicts import Contribution, Moment, Verdict

PROJECT = "recall_ledger"
hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


# Entry-point group `recall_ledger`


@hookspec
def on_decision_point(moment: Moment, memory: Memory) -> Iterable[Contribution] | None:
    """At every point, before anything is appended or shown."""


@hookspec
def on_plan_presented(moment: Moment, memory: Memory) -> Iterable[Contribution] | None:
    """At `plan` only."""


@hookspec
def on_ratify(moment: Moment, memory: Memory) -> Iterable[Contribution] | None:
    """At `ratify` only."""


@hookspec
def on_dispatch(moment: Moment, memory: Memory) -> Iterable[Contribution] | None:
    """At `dispatch` only."""


@hookspec
def on_verdict(moment: Moment, verdict: Verdict) -> None:
    """Observes the final verdict."""


@hookspec
def on_event(event: Event) -> None:
    """Observes each event that this process appended, after its commit."""


@hookspec
def identify_actor(environment: Mapping[str, str]) -> Actor | None:
    """Names the agent whose shell this process runs in, so that it is not taken for the owner."""


@hookspec
def diagnose(memory: Memory) -> Iterable[tuple[str, str]] | None:
    """Faults for `doctor` to report, each as (what is wrong, a safe fix)."""


@hookspec
def find_gaps(project: Inventory) -> Iterable[Gap] | None:
    """What memory does not cover here. A plugin of the sources or hosts group may have it too."""


# Entry-point group `recall_ledger.sources`


@hookspec
def register_sources() -> Iterable[SourceFormat] | None:
    """File formats to mirror."""


@hookspec
def register_services() -> Iterable[Service] | None:
    """Trackers that are no file, for `ledger connect`."""


@hookspec
def read_note(note: Draft) -> Iterable[Draft] | None:
    """The records that a journal entry reports, when it is added rather than read from a file."""


# Entry-point group `recall_ledger.consumers`


@hookspec
def register_consumers() -> Iterable[Consumer] | None:
    """Handlers that findings can be delivered to."""


# Entry-point group `recall_ledger.hosts`


@hookspec
def register_hosts() -> Iterable[Host] | None:
    """Agent programs for `ledger install` and `ledger hook`."""


# Entry-point group `recall_ledger.commands`


@hookspec
def register_commands(app: typer.Typer) -> None:
    """Adds commands to `ledger`."""
