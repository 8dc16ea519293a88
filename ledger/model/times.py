"""Times are UTC strings of one width, so that text order is time order in every backend."""

import re
import time
from datetime import UTC, date, datetime
from functools import lru_cache

from ledger.errors import InvalidInput

Time = str | datetime | date

PLAIN_DATE = r"\d{4}-\d\d-\d\d"


def now() -> str:
    second, microseconds = divmod(time.time_ns() // 1000, 1_000_000)
    return f"{_second(second)}.{microseconds:06}Z"


@lru_cache(maxsize=1)
def _second(since_epoch: int) -> str:
    return _written(datetime.fromtimestamp(since_epoch, UTC))[:19]


def to_datetime(value: Time) -> datetime:
    """An aware time. One that names no zone is UTC, so every machine reads it alike."""
    if isinstance(value, str):
        try:
            value = datetime.fromisoformat(value.strip().upper())
        except ValueError:
            raise InvalidInput(
                f"{value!r} is not a time.", "Write it as 2026-07-14 or 2026-07-14T09:30:00Z."
            ) from None
    if not isinstance(value, datetime):
        value = datetime(value.year, value.month, value.day, tzinfo=UTC)
    try:
        return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)
    except OverflowError:
        raise InvalidInput(f"The time {value} is out of range.") from None


def timestamp(value: Time) -> str:
    return _written(to_datetime(value))


def _written(in_utc: datetime) -> str:
    return in_utc.isoformat(timespec="microseconds")[:-6] + "Z"


def end_of(value: Time) -> str:
    """As `timestamp`, but a plain date means the whole of that day."""
    stamp = timestamp(value)
    is_day = re.fullmatch(PLAIN_DATE, str(value).strip())
    return f"{stamp[:10]}T23:59:59.999999Z" if is_day else stamp


def day(stamp: str) -> str:
    return stamp[:10]


def minute(stamp: str) -> str:
    return f"{stamp[:10]} {stamp[11:16]} UTC"


def days_between(earlier: Time, later: Time) -> float:
    return (to_datetime(later) - to_datetime(earlier)).total_seconds() / 86_400
