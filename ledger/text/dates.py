"""Dates as people and programs write them, turned into the ledger's timestamps."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from ledger.errors import InvalidInput
from ledger.model.times import timestamp
from ledger.text.date_shapes import YEAR

_MONTHS = (
    "january januar janvier enero janeiro gennaio januari jan",
    "february februar février febrero fevereiro febbraio februari feb",
    "march märz mars marzo março maart mar",
    "april avril abril aprile apr",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno jun",
    "july juli juillet julio julho luglio jul",
    "august août agosto augustus aug",
    "september septembre septiembre setembro settembre sept sep",
    "october oktober octobre octubre outubro ottobre oct okt",
    "november novembre noviembre novembro nov",
    "december dezember décembre diciembre dezembro dicembre dec dez",
)
_MONTH_NUMBERS = {name: n for n, names in enumerate(_MONTHS, 1) for name in names.split()}
_ZONE_HOURS = {
    "z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "jst": 9,
    "est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7,
}  # fmt: skip

_NAME = r"[^\W\d_]{3,10}"
_NTH = r"(?:st|nd|rd|th|er)?"
_DATE = (
    rf"(?i)(?<![0-9])(?:(?P<y1>{YEAR})(?P<s1>[-/._‐‑–])(?P<m1>\d\d?)(?P=s1)(?P<d1>\d\d?)"
    rf"|(?P<y2>{YEAR})\s?[年년]\s?(?P<m2>\d\d?)\s?[月월]\s?(?P<d2>\d\d?)"
    rf"|(?<![\w.])(?P<y3>{YEAR})(?P<m3>[01]\d)(?P<d3>[0-3]\d)(?![a-su-z])"
    rf"|(?<![0-9][./])(?P<a>\d\d?)(?P<s4>[-/.])(?P<b>\d\d?)(?P=s4)(?P<y4>{YEAR}|(?<=/)\d\d(?!/))"
    rf"|(?P<d5>\d\d?){_NTH}\.?[ -](?:of |de )?(?P<m5>{_NAME})\.?,?[ -](?:de )?(?P<y5>{YEAR})"
    rf"|\b(?P<m6>{_NAME})\.?[ -](?P<d6>\d\d?){_NTH}(?:, ?|[ -])(?P<y6>{YEAR})"
    rf"|(?P<y7>{YEAR})[ -](?P<m7>{_NAME})[ -](?P<d7>\d\d?))(?![0-9])"
)
_TIME = (
    r"(?i)(?:T|,? +(?:at +)?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?: ?([ap])\.?m\b\.?)?"
    rf"(?: ?({'|'.join(_ZONE_HOURS)})\b)?(?: ?([+-])(0\d|1[0-4]):?([034][05])(?![\d:]))?"
)
_MONTH_ONLY = rf"(?P<name>{_NAME})\.?,? (?P<y1>{YEAR})|(?P<y2>{YEAR})[-/](?P<m>\d\d)"
_EITHER_ORDER = (
    r"(?im)(?:(?:date|created|updated|_at)\W{1,8}|(?P<heading>^#+ .{0,200}?(?<![\d/-])))"
    rf"(?P<date>0?(?P<a>[1-9]|1[0-2])[/-]0?(?P<b>[1-9]|1[0-2])[/-]"
    rf"(?:{YEAR}|(?(heading)\d\d\b|(?!))))"
)
_MONTH_FIRST = r"(?<![\d/-])[01]?\d([/-])(?:1[3-9]|2\d|3[01])\1\d\d"
_ENGLISH_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b"
)
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?\b"
_PERIOD = (
    rf"\b(?:{YEAR}-[01]\d(?:-[0-3]\d)?(?!\d)|\d\d?/\d\d?/{YEAR}\b"
    rf"|{_DAY} (?:of )?(?i:{_ENGLISH_MONTH})(?:,? {YEAR}\b)?"
    rf"|{_ENGLISH_MONTH}\.? (?:the )?{_DAY}(?:,? {YEAR}\b)?|{_ENGLISH_MONTH},? {YEAR}\b"
    r"|(?:(?<=in )|(?<=spring )|(?<=summer )|(?<=autumn )|(?<=fall )|(?<=winter )|(?<=early )"
    r"|(?<=late )|(?<=Q[1-4] )|(?<=by )|(?<=since )|(?<=until )|(?<=last )|(?<=for )|(?<=of ))"
    rf"(?:{_ENGLISH_MONTH}|{YEAR}\b(?! [a-z]+s\b)))"
)
_MILLISECONDS_FROM = 100_000_000_000
_EPOCH_FROM = 100_000_000


class FoundDate(NamedTuple):
    at: str
    start: int
    end: int


class Period(NamedTuple):
    """A day, a month or a year that a sentence names. What it leaves out is None."""

    year: int | None
    month: int | None
    day: int | None
    start: int
    end: int


def find_date(text: str, day_first: bool = False) -> FoundDate | None:
    """The first date in a text, with its time if one follows.

    `day_first` settles 03/04/2026 only. With dots the day always comes first.
    """
    position = 0
    while match := re.compile(_DATE).search(text, position):
        if day := _day(match, day_first):
            clock = re.compile(_TIME).match(text, match.end())
            if clock and (moment := _at_time(day, clock)):
                return FoundDate(timestamp(moment), match.start(), clock.end())
            return FoundDate(timestamp(day), match.start(), match.end())
        position = match.start() + 1
    return None


def writes_day_first(text: str) -> bool:
    """Whether a date such as 25/03/2026 shows how the rest of a file is to be read."""
    return re.search(rf"(?<![\d/-])(?:1[3-9]|2\d|3[01])([/-])[01]?\d\1{YEAR}", text) is not None


def doubtful_date(text: str) -> tuple[str, int] | None:
    """The first date such as 03/04/2026 in a field or a heading, and its line.

    None if another date in the text shows whether the day or the month comes first.
    """
    found = re.finditer(_EITHER_ORDER, text)
    doubtful = next((each for each in found if each["a"] != each["b"]), None)
    if not doubtful or writes_day_first(text) or re.search(_MONTH_FIRST, text):
        return None
    return doubtful["date"], text.count("\n", 0, doubtful.end()) + 1


def periods(text: str) -> Iterator[Period]:
    """As "2026-03", "3 May", "in March" and "since 2024", in English."""
    for match in re.finditer(_PERIOD, text):
        numbers = [int(each) for each in re.findall(r"\d+", match[0])]
        year = next((each for each in numbers if each > 99), None)
        rest: list[int | None] = [each for each in numbers if each <= 99]
        if name := re.search(f"(?i){_ENGLISH_MONTH}", match[0]):
            rest.insert(0, _month(name[0]))
        elif "/" in match[0] and numbers[0] > 12:
            rest.reverse()
        month, day, *_ = *rest, None, None
        yield Period(year, month, day, *match.span())


def parse_date(value: object, day_first: bool = False) -> str | None:
    """The timestamp that a field's value stands for, or None if it holds no date."""
    try:
        if isinstance(value, str):
            return _from_text(value.strip(), day_first)
        if isinstance(value, date):
            return timestamp(value)
        if isinstance(value, int | float) and not isinstance(value, bool):
            return _from_text(str(int(value)), day_first)
    except (InvalidInput, OverflowError, OSError, ValueError):
        pass
    return None


def _from_text(text: str, day_first: bool) -> str | None:
    if text.isdecimal() and int(text) >= _EPOCH_FROM:
        seconds = int(text) / (1000 if int(text) >= _MILLISECONDS_FROM else 1)
        return timestamp(datetime.fromtimestamp(seconds, UTC))
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        found = find_date(text, day_first)
        return found.at if found else _first_of_month(text)
    # Go writes the year 1 for "never".
    return timestamp(moment) if moment.year > 1 else None


def _first_of_month(text: str) -> str | None:
    if not (match := re.fullmatch(_MONTH_ONLY, text)):
        return None
    month = _month(match["name"] or match["m"])
    return timestamp(date(int(match["y1"] or match["y2"]), month, 1))


def _month(word: str) -> int:
    return int(word) if word.isdecimal() else _MONTH_NUMBERS.get(word.lower(), 0)


def _day(match: re.Match[str], day_first: bool) -> datetime | None:
    if match["y4"]:
        year, month, day = int(match["y4"]), int(match["a"]), int(match["b"])
        if month > 12 or (day <= 12 and (day_first or match["s4"] == ".")):
            month, day = day, month
        year += 2000 if year < 100 else 0
    else:
        form = next(n for n in "123567" if match[f"y{n}"])
        year, month, day = int(match[f"y{form}"]), _month(match[f"m{form}"]), int(match[f"d{form}"])
    try:
        return datetime(year, month, day, tzinfo=UTC)
    except ValueError:
        return None


def _at_time(day: datetime, clock: re.Match[str]) -> datetime | None:
    hours, minutes, seconds, fraction, half, zone, sign, zone_hours, zone_minutes = clock.groups()
    hour = int(hours) % 12 + (12 if half.lower() == "p" else 0) if half else int(hours)
    offset = timedelta(hours=_ZONE_HOURS[zone.lower()] if zone else 0)
    if sign:
        offset = timedelta(hours=int(sign + zone_hours), minutes=int(sign + zone_minutes))
    microsecond = int((fraction or "0")[:6].ljust(6, "0"))
    try:
        local = day.replace(
            hour=hour, minute=int(minutes), second=int(seconds or 0), microsecond=microsecond
        )
    except ValueError:
        return None
    return local - offset
