"""One page of a long list."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from starlette.requests import Request

from ledger.errors import InvalidInput

Item = TypeVar("Item")
PAGE_SIZE = 25
_LARGEST_NUMBER = 10**12


@dataclass(slots=True, frozen=True)
class Page(Generic[Item]):
    items: list[Item]
    number: int
    total: int

    @property
    def first(self) -> int:
        return offset_of(self.number) + 1

    @property
    def last(self) -> int:
        return offset_of(self.number) + len(self.items)


def offset_of(number: int) -> int:
    return (number - 1) * PAGE_SIZE


def last_number(total: int) -> int:
    return max(total - 1, 0) // PAGE_SIZE + 1


def number_within(request: Request, total: int, name: str = "page") -> int:
    """Once the last page has been emptied, the one before it is the last."""
    return min(number_in(request, name) or 1, last_number(total))


def page_of(request: Request, items: list[Item], name: str = "page") -> Page[Item]:
    number = number_within(request, len(items), name)
    return Page(items[offset_of(number) :][:PAGE_SIZE], number, len(items))


def number_in(request: Request, name: str) -> int | None:
    given = request.query_params.get(name)
    if not given:
        return None
    if not (given.isdecimal() and len(given) < 15 and 0 < int(given) < _LARGEST_NUMBER):
        raise InvalidInput(f"{name} must be a number from 1 up, not {given[:40]!r}.")
    return int(given)
