"""How large one event may be."""

from ledger.errors import InvalidInput

MAX_EVENT_CHARACTERS = 4_000_000
_SEQUENCES = (list, tuple)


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
    for value in waiting:
        if isinstance(value, str):
            characters += len(value)
        elif value and isinstance(value, dict):
            waiting += value
            waiting += value.values()
        elif value and isinstance(value, _SEQUENCES):
            waiting += value
        # Counting what waits also ends the walk of a value that contains itself.
        if characters + len(waiting) > MAX_EVENT_CHARACTERS:
            check_size(characters + len(waiting))
