"""Templates, prompts, skills and commands. They tell an agent what to do, and record nothing."""

from functools import cache
from typing import TYPE_CHECKING

from ledger.model.sources import SourceFile
from ledger_sources.syntax.front_matter import peek_front_matter

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_ANYWHERE = ("skills", "prompts", "templates", "_templates", "template", "*_template")
_IN_A_TOOLS_FOLDER = (
    *("command", "commands", "agent", "agents", "skill", "rules*", "workflows", "hooks"),
    *("instructions", "chatmodes", "steering", "output-styles", "extensions"),
)
_TOOLS = ("_bmad", ".bmad*", "bmad/bmm", "bmad/core", ".roo", ".clinerules", "get-shit-done")
_FILES = ("skill", "*.prompt", "*.instructions", "*.agent", "*.chatmode", "*.template")
_PATHS = (
    *(f"**/{folder}/**" for folder in (*_ANYWHERE, *_TOOLS)),
    *(f"**/.*/{folder}/**" for folder in _IN_A_TOOLS_FOLDER),
    *(f"{name}.md" for name in (*_FILES, "copilot-instructions", "pull_request_template")),
)
_GUIDES = ("agents", "agent", "claude", "claude.local", "gemini", "qwen", "warp")
_SETTINGS = ("allowed-tools", "argument-hint", "alwaysApply", "applyTo", "globs", "tools")

NOT_INSTRUCTIONS = tuple(f"!{pattern}" for pattern in _PATHS)
"""Put last among a format's patterns, they keep discovery away."""


def is_instruction(file: SourceFile) -> bool:
    """By its place in the project, or by the settings of a command or a sub-agent."""
    location = file.location
    # The folders above a path outside the project say nothing of it.
    path = "/".join(location.parts[-4:]) if location.is_absolute() else file.path
    if matches(_PATHS, path):
        return True
    settings = peek_front_matter(file.head[:4000])
    if "description" not in settings or "status" in settings:
        return False
    is_filed = location.parent.name in ("agents", "commands")
    return is_filed or any(name in settings for name in _SETTINGS)


def is_agent_guide(file: SourceFile) -> bool:
    """The agent is given such a file anyway."""
    return file.location.stem.lower() in _GUIDES


def matches(patterns: tuple[str, ...], path: str) -> bool:
    return _spec(patterns).match_file(path.lower())


@cache
def _spec(patterns: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(patterns)
