"""Which files hold plans or decisions, by their names."""

from collections.abc import Sequence

from ledger.config import Config
from ledger.errors import InvalidInput

_FOLDERS = ("plan", "plans", "spec", "specs", "adr", "adrs", "decisions", "rfc", "rfcs")
_NAMES = ("plan", "spec", "design", "decisions", "prd", "rfc", "adr", "proposal", "roadmap")
# An account of work that was done names finished tasks in every line, and rightly.
_PUT_AWAY = ("archive", "archived", "completed", "done", ".planning/milestones")
_ACCOUNTS = ("summary", "verification", "retrospective")
PLAN_FILES = (
    *(f"**/{folder}/**/*.md" for folder in (*_FOLDERS, "design", "proposals", ".planning")),
    *(form.format(name) for name in _NAMES for form in ("{}.md", "*[-_.]{}.md", "{}[-_.]*.md")),
    *(f"!**/{folder}/**/*.md" for folder in _PUT_AWAY),
    *(form.format(name) for name in _ACCOUNTS for form in ("!{}.md", "!**/.planning/**/*-{}.md")),
)


def plan_patterns(config: Config) -> Sequence[str]:
    table = config.tables.get("hosts", {})
    patterns = table.get("plan_files", PLAN_FILES) if isinstance(table, dict) else None
    if not isinstance(patterns, list | tuple) or not all(isinstance(p, str) for p in patterns):
        raise InvalidInput("[hosts] in .ledger/config.toml: plan_files must be a list of text.")
    return patterns


def plan_files_among(paths: Sequence[str], patterns: Sequence[str]) -> list[str]:
    """`paths` are relative to the project. The patterns are those of .gitignore, in any case."""
    if tuple(patterns) == PLAN_FILES:
        paths = [path for path in paths if path.lower().endswith(".md")]
    if not paths:
        return []  # Most edits are to code, and need not pay for the import.
    from pathspec import GitIgnoreSpec

    spec = GitIgnoreSpec.from_lines(each.lower() for each in patterns)
    return [path for path in paths if spec.match_file(path.lower())]
