"""What a host asks and what it is told, in terms that are the same for every host."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ledger.model.framing import CLOSE, OPEN, one_line
from ledger.model.redaction import redact

Occasion = Literal[
    "start",
    "prompt",
    "plan",
    "approval",
    "choices",
    "edit",
    "error",
    "dispatch",
    "briefing",
    "answer",
    "report",
    "compaction",
    "end",
]


@dataclass(slots=True)
class Call:
    """`dispatch` is heard by the agent that delegates, and `briefing` by the one delegated to."""

    occasion: Occasion
    text: str = ""
    plan: str = ""
    """A plan that the host took out of the answer."""
    files: dict[str, str] = field(default_factory=dict)
    """The path of each file being edited, and the text that it gains."""
    choices: dict[str, str] = field(default_factory=dict)
    """Each question that the owner was asked, and their answer."""
    can_hold: bool = True
    can_inform: bool = True
    """False where context would not reach the model."""
    by_owner: bool = True
    """False for an approval that the host gave by itself."""
    after_compaction: bool = False
    is_follow_up: bool = False
    """A message to a sub-agent that has had its brief."""

    session: str | None = None
    agent: str | None = None
    folder: str = ""
    transcript: Path | None = None


@dataclass(slots=True)
class Reply:
    """Filled in as the work goes on, so that what is there can be sent when time runs out."""

    context: list[str] = field(default_factory=list)
    """For the agent."""
    held: bool = False
    messages: list[str] = field(default_factory=list)
    """For the person, one line each."""

    def fail(self, cause: str) -> None:
        line = f"memory is unavailable: {one_line(redact(cause), 400)}"
        self.messages.insert(0, line)  # Only the first few are shown.
        self.context.append(f"{OPEN}\nProject {line}\n{CLOSE}")
