"""Makes the text of a plan or a record ready to be judged."""

from ledger.errors import InvalidInput
from ledger.model.framing import without_ledger_output
from ledger.model.records import Record
from ledger.model.redaction import encodable
from ledger.model.verdicts import Moment

DEFAULT_SECONDS = 20.0
MAX_CHECKED_CHARACTERS = 2_000_000


def moment_of(subject: Record, session: str | None, deadline: float) -> Moment:
    """A decision is about to be accepted, or a plan to be kept."""
    point = "ratify" if subject.kind == "decision" else "plan"
    text = checkable(statement_of(subject))
    return Moment(point, text, session, deadline=deadline, subject=subject)


def statement_of(record: Record) -> str:
    if record.text.lstrip("# \n").startswith(record.title.removesuffix("…")):
        return record.text
    return f"{record.title}\n\n{record.text}".strip()


def checkable(text: str) -> str:
    if len(text) > MAX_CHECKED_CHARACTERS:
        raise InvalidInput(
            f"A text of {len(text):,} characters is over the limit of {MAX_CHECKED_CHARACTERS:,}."
        )
    return without_ledger_output(encodable(text))
