"""demo: a stale plan is caught, by the real code, in a scratch folder."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import typer

from ledger import Ledger, Verdict
from ledger.cli import sample_project
from ledger.cli.commands.ui import NoBrowserFlag, PortOption, serve_page
from ledger.cli.display import show_records, show_text, show_verdict
from ledger.location import SETTINGS_FOLDER
from ledger.terminal import SET_UP, JsonFlag, emit, examples, say, styled

_SESSION = "demo"


@dataclass(slots=True, frozen=True)
class Played:
    stale: Verdict
    corrected: Verdict


def demo(
    ui: Annotated[bool, typer.Option("--ui", help="Show it in the web page instead.")] = False,
    port: PortOption = 0,
    no_browser: NoBrowserFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Watch a stale plan being caught, in a scratch project. Nothing of yours is touched."""
    with _scratch_ledger() as ledger:
        ledger.init()
        played = Played(
            ledger.check(sample_project.STALE_PLAN, session=_SESSION),
            ledger.check(sample_project.CORRECTED_PLAN, session=_SESSION),
        )
        if ui:
            ledger.brief("id-132.38", session=_SESSION, agent="builder")
            serve_page(ledger, port, no_browser, as_json)
        else:
            emit(played, as_json, lambda played: _narrate(ledger, played))


@contextmanager
def _scratch_ledger() -> Iterator[Ledger]:
    with tempfile.TemporaryDirectory(prefix="ledger-demo-") as folder:
        root = Path(folder) / "atlas"
        sample_project.write(root)
        # Makes this a project of its own, even if the temporary folder lies inside another.
        (root / SETTINGS_FOLDER / "data").mkdir(parents=True)
        for name in ("LEDGER_DIR", "LEDGER_URL"):
            os.environ.pop(name, None)
        os.environ["LEDGER_HOME"] = str(Path(folder) / "personal")
        with Ledger.open(root) as ledger:
            yield ledger


def _narrate(ledger: Ledger, played: Played) -> None:
    _step("1. A project has a tracker and decision records. `ledger init` mirrors them.")
    mirrored = ledger.list(["task", "decision"])
    show_records(mirrored.records, mirrored.total)
    _step("2. An agent, working from an old note, presents this plan.")
    show_text(sample_project.STALE_PLAN)
    _step("3. The ledger checks it before you see it.")
    show_verdict(played.stale)
    _step("4. The agent is told why, and presents a new plan.")
    show_text(sample_project.CORRECTED_PLAN)
    say()
    show_verdict(replace(played.corrected, recalled=[], omitted=0))  # Step 3 showed the recall.
    _step("In your own repository: `ledger init`, then `ledger install claude-code`.")


def _step(text: str) -> None:
    say(styled(f"\n{text}\n", "cyan", bold=True))


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=SET_UP, epilog=examples("ledger demo", "ledger demo --ui"))(demo)
