"""What every tracker's records share: labelled text and link types."""

import re
from collections.abc import Iterable

DEPENDS_ON = "depends-on"
BLOCKS = "blocks"
RELATED = "related"


def sections(opening: str, labelled: Iterable[tuple[str, str]]) -> str:
    """One Markdown text from a tracker's separate fields."""
    parts = [opening, *(f"## {label}\n\n{text}" for label, text in labelled if text)]
    return "\n\n".join(filter(None, parts))


def link_type(words: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", words))).lower()
