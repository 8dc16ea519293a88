"""The warning for a date whose day and month could be either way round."""

from ledger.model.sources import SourceWarning
from ledger.text.dates import doubtful_date


def date_doubts(text: str) -> list[SourceWarning]:
    if not (doubtful := doubtful_date(text)):
        return []
    written, line = doubtful
    message = f"The date {written} was read month first. Write it as YYYY-MM-DD to be sure."
    return [SourceWarning(message, line)]
