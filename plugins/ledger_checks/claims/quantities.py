"""The numbers and dates in a text, in a form that survives respelling."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ledger.text.dates import periods

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SPELT = {word: n for n, word in enumerate(_SMALL.split())}
_SPELT |= {word: 20 + 10 * n for n, word in enumerate(_TENS.split())} | {"a dozen": 12}
_SCALES = {"hundred": 100, "k": 1e3, "thousand": 1e3, "M": 1e6, "million": 1e6, "billion": 1e9}
_UNITS: dict[str, dict[str, float]] = {
    "time": {"ms|milliseconds?": 0.001, "s|secs?|seconds?": 1, "mins?|minutes?": 60}
    | {"h|hrs?|hours?": 3600, "d|days?": 86_400, "weeks?": 604_800},
    "months": {"months?": 1, "quarters?": 3, "years?|yrs?": 12},
    "size": {"bytes?": 1, "ki?b|kilobytes?": 2**10, "mi?b|megabytes?": 2**20}
    | {"gi?b|gigabytes?": 2**30, "ti?b|terabytes?": 2**40},
    "share": {"%|percent|per cent": 1},
    "money": {"dollars?|euros?|pounds?|usd|eur|gbp": 1},
}
_UNIT = "|".join(names for table in _UNITS.values() for names in table)
_NUMBER = re.compile(
    r"(?<![\w.#/:])(?<![A-Za-z]-)(?:(?P<hour>[0-2]?\d)"
    r"(?::(?P<minute>[0-5]\d) ?|(?= ?[ap]m\b) ?)(?P<half>[ap]m\b)?"
    r"|v?(?P<version>\d+(?:\.\d+){2,})"
    r"|(?P<money>[$€£])?v?(?:(?P<digits>\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:\.\d+)?)"
    rf"|(?P<spelt>(?i:(?:{_TENS.replace(' ', '|')})[- ](?:{'|'.join(_SMALL.split()[1:10])})"
    rf"|{'|'.join(_SPELT)}))\b)"
    rf"(?: ?(?P<scale>{'|'.join(_SCALES)})\b)?"
    rf"(?:[ -]?(?P<unit>(?i:{_UNIT}))(?![\w])|x\b|st\b|nd\b|rd\b|th\b)?)(?!\w|\.\d)"
)

Day = tuple[int | None, int | None, int | None]


@dataclass(slots=True, frozen=True)
class Quantity:
    start: int
    end: int
    value: float | str | Day
    measure: str = ""
    """date, clock, version, one of the units' kinds, or none for a count."""


def quantities_in(text: str) -> list[Quantity]:
    dates = [Quantity(each.start, each.end, each[:3], "date") for each in periods(text)]
    rest = text
    for each in dates:
        rest = f"{rest[: each.start]}{' ' * (each.end - each.start)}{rest[each.end :]}"
    return sorted([*dates, *_numbers(rest)], key=lambda each: each.start)


def is_within(claimed: Day, known: Day) -> bool:
    """What is claimed agrees with what is known, and adds no more than a year."""
    year, month, day = claimed
    is_year_right = year is None or known[0] == year or (known[0] is None and day is not None)
    return is_year_right and month in (None, known[1]) and day in (None, known[2])


def day_of(stamp: str) -> Day:
    return int(stamp[:4]), int(stamp[5:7]), int(stamp[8:10])


def _numbers(text: str) -> Iterator[Quantity]:
    for found in _NUMBER.finditer(text):
        start, end = found.start(), found.start() + len(found[0].rstrip())
        if found["hour"]:
            hour = int(found["hour"])
            hour = hour % 12 + 12 * (found["half"] == "pm") if found["half"] else hour
            yield Quantity(start, end, hour * 60 + int(found["minute"] or 0), "clock")
        elif found["version"]:
            yield Quantity(start, end, found["version"], "version")
        else:
            measure, size = _unit(found["unit"] or "")
            value = _value(found) * _SCALES.get(found["scale"], 1) * size
            yield Quantity(start, end, value, "money" if found["money"] else measure)


def _value(found: re.Match[str]) -> float:
    if found["digits"]:
        return float(found["digits"].replace(",", ""))
    spelt = found["spelt"].lower()
    return _SPELT.get(spelt) or sum(_SPELT.get(word, 0) for word in re.split("[- ]", spelt))


def _unit(written: str) -> tuple[str, float]:
    for measure, table in _UNITS.items() if written else ():
        for names, size in table.items():
            if re.fullmatch(names, written.lower()):
                return measure, size
    return "", 1
