"""The few lines that teach an agent to record things. They are given only where a ledger is."""

from ledger_hosts.settings import HostSettings

LONGEST = 700

_MARKERS = (
    "A line of your reply that starts `FINDING[high]:` (critical to low), `FOLLOW-UP:` or "
    "`LESSON:` is saved to this project's memory. Write a finding as soon as you see it."
)
_COMMANDS = (
    'To record: `{0} add decision|task|finding "TITLE" --text "WHY"`; `set ID STATUS` closes one. '
    "To look up: `recall WORDS`, `show ID`."
)


def for_agent(settings: HostSettings) -> str:
    if not settings.teach:
        return ""
    from ledger_hosts.install.command_lines import as_typed

    return "\n".join(filter(None, (for_subagent(settings), _COMMANDS.format(as_typed()))))


def for_subagent(settings: HostSettings) -> str:
    return _MARKERS if settings.teach and settings.capture else ""
