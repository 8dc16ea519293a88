"""OpenCode. It loads JavaScript, so `plugin.js` sends its events here, in a form of our own."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import orjson

from ledger import Call, Host, Launch, hookimpl
from ledger_hosts import opencode_history as history
from ledger_hosts.loose_json import Json, at, object_at, objects_at, text_at
from ledger_hosts.payloads import added_by_patch, added_text, name_at, prompting, settings_folder
from ledger_hosts.transcripts import Entry, began_in, owners_words

_WORKING_MAJOR_VERSION = 1
_REPORT = r"(?s)<task_result>\s*(.*?)\s*</task_result>"
_VERSION_SECONDS = 20


class OpenCode(Host):
    name = "opencode"
    title = "OpenCode"
    shell_marks = ("OPENCODE",)
    session_variable = "OPENCODE_SESSION_ID"
    announces_subagents = False
    servers_key = "mcp"

    def read(self, payload: Json, event: str) -> Call | None:
        call = _understand(text_at(payload, "event"), payload)
        if call:
            call.session, sender = name_at(payload, "session"), name_at(payload, "from")
            call.agent = sender if sender != call.session else None
            call.folder = text_at(payload, "directory")
            call.transcript = history.transcript_of(sender or "")
        return call

    def decide(self, call: Call, payload: Json, context: str, held: bool) -> Json:
        if call.occasion == "dispatch":
            return {"brief": f"{call.text}\n\n{context}"}
        return {"hold" if held else "context": context}

    def tell(self, message: str) -> Json:
        return {"message": message}

    def entries(self, row: Json) -> Iterator[Entry]:
        text = text_at(row, "text")
        if row.get("role") == "assistant":
            yield "summary" if row.get("is_summary") else "agent", text
        elif row.get("role") == "user" and not (row.get("synthetic") or row.get("is_subagent")):
            yield "owner", owners_words(_unquoted(text))

    def transcripts(self, folders: Sequence[Path]) -> Iterator[tuple[Path, str]]:
        for session, folder in history.sessions(parent=None):
            if began_in(folder, folders) and (path := history.transcript_of(session)):
                yield path, session

    def subagent_transcripts(self, transcript: Path, session: str) -> Iterator[Path]:
        return (transcript.with_name(child) for child, _ in history.sessions(parent=session))

    def hooks_file(self, project: Path | None) -> Path:
        return (project / ".opencode" if project else _settings()) / "plugins" / "recall-ledger.js"

    def plugin_source(self, launch: Launch) -> str:
        source = Path(__file__).with_name("plugin.js").read_text(encoding="utf-8")
        return source.replace("__COMMAND__", orjson.dumps(launch.words).decode())

    def servers_file(self, project: Path | None) -> Path:
        plain = (project or _settings()) / "opencode.json"
        commented = plain.with_suffix(".jsonc")
        return commented if commented.exists() and not plain.exists() else plain

    def server_entry(self, launch: Launch) -> Json:
        return {"type": "local", "command": launch.words}

    def next_steps(self, project: Path | None) -> Iterator[str]:
        return (" ".join(fault) for fault in self.faults(project))

    def faults(self, project: Path | None) -> Iterator[tuple[str, str]]:
        version = _installed_version()
        if version and (major := int(version.partition(".")[0])) != _WORKING_MAJOR_VERSION:
            api = f"has the V{major} plugin API" if major else "is older than the V1 plugin API"
            yield (
                f"OpenCode {version} {api}, and the ledger's plugin runs only on V1.",
                "Use OpenCode 1.x (npm `opencode-ai`). In others, only the MCP tools can work.",
            )


def _settings() -> Path:
    return settings_folder("XDG_CONFIG_HOME", ".config") / "opencode"


def _installed_version() -> str | None:
    import shutil
    import subprocess

    if not (program := shutil.which("opencode")):
        return None
    try:
        printed = subprocess.check_output(
            [program, "--version"],
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=_VERSION_SECONDS,
        )
    except (OSError, subprocess.SubprocessError):
        return None  # Then it does not start for its user either.
    found = re.search(r"\d+\.\d+\.\d+", printed.decode(errors="replace"))
    return found[0] if found else None


def _understand(event: str, payload: Json) -> Call | None:
    text = text_at(payload, "text")
    match event:
        case "start":
            return Call("start")
        case "prompt":
            return prompting(_unquoted(text), in_plan_mode=payload.get("mode") == "plan")
        case "before":
            return _before_tool(payload.get("tool"), object_at(payload, "args"))
        case "after":
            return _after_tool(payload)
        case "idle":
            return Call("answer", text, can_hold=payload.get("can_hold") is True, can_inform=False)
        case "compacted":
            return Call("compaction", can_inform=False, after_compaction=True)
        case "end":
            return Call("end", can_inform=False)
    return None


def _unquoted(prompt: str) -> str:
    """`opencode run` puts an argument that has a space in quotes."""
    is_quoted = re.fullmatch(r'(?s)"(?:[^"\\]++|\\.)*+"', prompt)
    return prompt[1:-1].replace('\\"', '"') if is_quoted else prompt


def _before_tool(tool: object, given: Json) -> Call | None:
    if tool == "task" and (brief := text_at(given, "prompt")):
        return Call("dispatch", brief, is_follow_up=bool(given.get("task_id")))
    if tool == "apply_patch":
        return Call("edit", files=added_by_patch(text_at(given, "patchText")))
    if not (path := text_at(given, "filePath")):
        return None
    added = (
        added_text(
            text_at(each, "oldString"), text_at(each, "content") or text_at(each, "newString")
        )
        for each in (given, *objects_at(given, "edits"))
    )
    return Call("edit", files={path: "\n".join(filter(None, added))})


def _after_tool(payload: Json) -> Call | None:
    output, details = text_at(payload, "result", "output"), object_at(payload, "result", "metadata")
    match payload.get("tool"):
        case "bash" if details.get("exit"):
            return Call("error", output)
        # The sub-agent has ended, so it is its parent that hears what is wrong with the report.
        case "task" if report := re.search(_REPORT, output):
            return Call("report", report[1], can_hold=False)
        case "question" if isinstance(answers := at(details, "answers"), list):
            asked = (text_at(each, "question") for each in objects_at(payload, "args", "questions"))
            said = (", ".join(map(str, each)) if isinstance(each, list) else "" for each in answers)
            return Call("choices", choices=dict(zip(asked, said, strict=False)))
    return None


@hookimpl
def register_hosts() -> list[Host]:
    return [OpenCode()]
