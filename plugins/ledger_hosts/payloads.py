"""What the events of all hosts have in common."""

import os
from pathlib import Path

from ledger import Call
from ledger_hosts.loose_json import Json, text_at
from ledger_hosts.transcripts import owners_words

TIMEOUT_SECONDS = 30
"""For a host's settings: twice the hook's own deadline."""
_LONGEST_NAME = 200


def name_at(payload: Json, key: str) -> str | None:
    return text_at(payload, key)[:_LONGEST_NAME] or None


def prompting(prompt: str, *, in_plan_mode: bool = False) -> Call | None:
    """None if no person wrote it."""
    words = owners_words(prompt)
    return Call("prompt", words, in_plan_mode=in_plan_mode) if words else None


def stopping(payload: Json, text: str, *, is_subagent: bool = False) -> Call:
    """Context at a stop would force another turn, and a second hold could loop."""
    can_hold = not payload.get("stop_hook_active")
    return Call("report" if is_subagent else "answer", text, can_hold=can_hold, can_inform=False)


def added_text(before: str, after: str) -> str:
    """An edit repeats lines to find its place, and those are not the agent's new words."""
    repeated = set(before.split("\n")) - {""}
    return "\n".join(line for line in after.split("\n") if line not in repeated)


def added_by_edit(edit: Json) -> str:
    after = text_at(edit, "content") or text_at(edit, "new_string") or text_at(edit, "new_source")
    return added_text(text_at(edit, "old_string"), after)


def added_by_patch(patch: str) -> dict[str, str]:
    """Each file of an `apply_patch` call, and the lines that it gains."""
    added: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in patch.split("\n"):
        action, _, path = line.partition(": ")
        if action in ("*** Add File", "*** Update File", "*** Delete File", "*** Move to"):
            lines = added.setdefault(path.strip(), [])
        elif line.startswith("+"):
            lines.append(line[1:])
    return {path: "\n".join(lines) for path, lines in added.items()}


def settings_folder(variable: str, name: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / name).expanduser()
