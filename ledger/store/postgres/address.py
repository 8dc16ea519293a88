"""What LEDGER_URL names. No part of a password may reach a message, even from a garbled URL."""

import re
import zlib
from dataclasses import dataclass, field
from urllib.parse import unquote

from ledger.errors import InvalidInput

_URL = re.compile(
    r"postgres(?:ql)?(?:\+\w+)?://"
    r"(?P<rest>(?:[^@/]*@)?+(?P<hosts>[^@/?]*)(?:/(?P<database>[^@?]*))?(?:\?(?P<query>.*))?)"
)
_HOST = re.compile(r"(?:\[[^\]]*\]|[^:\[\]]*)(?::\d*)?")
_PLACING = ("host", "hostaddr", "port", "dbname", "service", "options")


@dataclass(slots=True, frozen=True)
class Address:
    url: str = field(repr=False)
    name: str

    @property
    def key(self) -> str:
        """The same for every role and password."""
        return f"{zlib.crc32(self.name.encode(errors='replace')):08x}"


def parse_address(url: str) -> Address:
    found = _URL.fullmatch(url.strip())
    if not found or not all(map(_HOST.fullmatch, found["hosts"].split(","))):
        raise malformed()
    settings = (found["query"] or "").split("&")
    placing = "&".join(sorted(each for each in settings if each.partition("=")[0] in _PLACING))
    name = f"postgresql://{found['hosts']}/{found['database'] or ''}?{placing}".removesuffix("?")
    return Address(f"postgresql://{found['rest']}", unquote(name))


def malformed() -> InvalidInput:
    return InvalidInput(
        "LEDGER_URL is not a valid PostgreSQL URL.",
        "Write postgresql://USER@HOST:PORT/DATABASE, and percent-encode any of @ / ? % & "
        "in a password.",
    )
