"""Adds a host, `pipe`: an agent that sends `{"text", "id", "dir"}` to a command at three events."""

from pathlib import Path
from typing import Any

import ledger


class Pipe(ledger.Host):
    name = "pipe"
    title = "Pipe"
    shell_marks = ("PIPE_AGENT",)
    events = dict.fromkeys(("opened", "asked", "planned"))

    def read(self, payload: dict[str, Any], event: str) -> ledger.Call | None:
        text, where = payload.get("text", ""), {"session": payload["id"], "folder": payload["dir"]}
        match event:
            case "opened":
                return ledger.Call("start", **where)
            case "asked":
                return ledger.Call("prompt", text, **where)
            case "planned":
                return ledger.Call("plan", text, **where)
        return None

    def decide(
        self, call: ledger.Call, payload: dict[str, Any], context: str, held: bool
    ) -> dict[str, Any]:
        return {"retry_with" if held else "context": context}

    def tell(self, message: str) -> dict[str, Any]:
        return {"show": message}

    def hooks_file(self, project: Path | None) -> Path:
        return (project or Path.home()) / ".pipe" / "hooks.json"


@ledger.hookimpl
def register_hosts() -> list[ledger.Host]:
    return [Pipe()]
