"""How large one event may be."""

from ledger.errors import InvalidInput

MAX_EVENT_CHARACTERS = 4_000_000


def check_size(characters: int) -> None:
    if characters > MAX_EVENT_CHARACTERS:
        raise InvalidInput(
            f"A record of {characters:,} characters is over the limit of {MAX_EVENT_CHARACTERS:,}.",
            "Split it into several.",
        )
