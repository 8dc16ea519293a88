"""The part that a cited task plays in a text: something waited on, given work, or neither.

Its position is read first, since most real citations have no verb. Grammar reads the rest.
"""

from collections.abc import Sequence

from ledger.text.document import document_of
from ledger.text.roles.grammar import role_by_grammar
from ledger.text.roles.marks import is_marked_finished
from ledger.text.roles.position import role_by_position
from ledger.text.roles.role import Role
from ledger.text.sentences import Span
from ledger.text.vicinity import Reading, read

__all__ = ["Role", "role_of", "roles_of"]


def roles_of(text: str, spans: Sequence[Span]) -> list[Role | None]:
    """One for each id at these offsets. None is for history, an example or a mere reference."""
    document, ordered = document_of(text), sorted(spans)
    readings = (read(document, span, ordered) for span in spans)
    return [role_of(each) if each else None for each in readings]


def role_of(reading: Reading) -> Role | None:
    if reading.sentence.block.is_code or reading.is_quoted or is_marked_finished(reading):
        return None
    placed = role_by_position(reading)
    if placed and placed.is_certain:
        return placed
    return role_by_grammar(reading) or placed
