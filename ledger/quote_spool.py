"""Where the owner's words wait for the store of quotes. A prompt hook only writes one file here.

Quotes have a store of their own, in the project's store folder, so that nothing which reads the
project's log (an export, a snapshot, a shared folder, a team's database) can carry them away.
"""

from pathlib import Path
from typing import NamedTuple

import orjson

from ledger.files import hashed_name, private_folder, write_atomically
from ledger.model import times
from ledger.model.redaction import storable

QUOTE, RULING, CONCLUSION = "quote", "ruling", "conclusion"
"""Tags: the owner's turn; one that corrects or lays down; an agent's last answer."""
ID_PREFIX = "said-"


class Quote(NamedTuple):
    text: str
    session: str | None = None
    at: str = ""
    tags: tuple[str, ...] = (QUOTE,)
    agent: str | None = None
    """Who said it, if that was not the owner."""

    @property
    def uid(self) -> str:
        """The same from a hook and from a transcript, so that it is kept once."""
        said = f"{self.session} {' '.join(self.text.split())}"
        return "r" + hashed_name(said.encode(errors="replace"), 25)


class Spool:
    def __init__(self, store_folder: Path) -> None:
        self.folder = store_folder / "quotes"
        """Of the store of quotes. Removing it erases them all."""
        self._waiting = self.folder / "waiting"
        self._switch = store_folder / "quotes-off"
        self._erasure = store_folder / "quotes-erased"

    @property
    def is_on(self) -> bool:
        return not self._switch.exists()

    def switch(self, on: bool) -> None:
        if on:
            self._switch.unlink(missing_ok=True)
        else:
            write_atomically(self._switch, b"")

    @property
    def erased_at(self) -> str:
        """When they were last all erased, or nothing."""
        return self._erasure.read_text("ascii", "replace") if self._erasure.exists() else ""

    def note_erasure(self) -> None:
        write_atomically(self._erasure, times.now().encode())

    def put(self, quote: Quote) -> None:
        quote = quote._replace(text=storable(quote.text), at=quote.at or times.now())
        # Only a session's last answer is wanted, so each takes the place of the one before.
        name = Quote("", quote.session).uid if CONCLUSION in quote.tags else quote.uid
        private_folder(self.folder)
        write_atomically(private_folder(self._waiting) / f"{name}.json", orjson.dumps(tuple(quote)))

    def waiting(self) -> list[Path]:
        return [*self._waiting.glob("*.json")]

    @staticmethod
    def read(path: Path) -> Quote:
        """Raises ValueError for a file that holds no quote."""
        try:
            text, session, at, tags, agent = orjson.loads(path.read_bytes())
            return Quote(text.strip(), session, times.timestamp(at), tuple(tags), agent)
        except (TypeError, AttributeError) as error:
            raise ValueError(str(error)) from error
