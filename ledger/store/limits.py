"""How large one event may be."""

from ledger.errors import InvalidInput

MAX_EVENT_CHARACTERS = 4_000_000


def check_size(characters: int) -> None:
    if characters > MAX_EVENT_CHARACTERS:
        raise InvalidInput(
            f"A record of at least {characters:,} characters is over the limit of "
            f"{MAX_EVENT_CHARACTERS:,}.",
            "Split it into several.",
        )


def check_sizes(*values: object) -> None:
    """For a quick refusal, before time goes into redacting what will not be stored."""
    characters, waiting = 0, list(values)
    while waiting and characters <= MAX_EVENT_CHARACTERS:
        value = waiting.pop()
        characters += len(value) if isinstance(value, str) else 1
        if isinstance(value, dict):
            waiting += (*value, *value.values())
        elif isinstance(value, list | tuple):
            waiting += value
    check_size(characters)
