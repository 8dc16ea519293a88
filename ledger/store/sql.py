"""A compiled statement, and how it is given a list of values."""

from collections.abc import Collection, Mapping
from typing import Any, Self


class Sql(str):
    """SQL that both backends read, with a `?` for each of `parameters`, in that order."""

    parameters: str

    def __new__(cls, text: str, parameters: str = "") -> Self:
        statement = super().__new__(cls, text)
        statement.parameters = parameters
        return statement

    def bind(self, values: Mapping[str, Any]) -> tuple[Any, ...]:
        """Its parameters, taken by name."""
        return tuple(values[name] for name in self.parameters.split())

    def among(self, values: Collection[object]) -> str:
        """With a `?` for each value, where the query has `among(column)`."""
        return self.format(", ".join("?" * len(values)))
