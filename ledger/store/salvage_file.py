"""Where salvage sorts the rows that it finds, which may be more than memory holds."""

from ledger.store import compiled
from ledger.store.backend import Connection


class SalvageFile:
    """A `copy` is the number of the place where something was found, the most trusted first."""

    def __init__(self, scratch: Connection) -> None:
        self._execute = scratch.execute
        self._execute(compiled.CREATE_FOUND_EVENTS)
        self._execute(compiled.CREATE_FOUND_INDEX)
        self._execute(compiled.CREATE_FOUND_BODIES)
        self._execute(compiled.CREATE_FOUND_STATES)

    def keep_event(
        self, position: int, copy: int, id: str, header: str, digest: str, hash: str
    ) -> None:
        self._execute(compiled.KEEP_FOUND_EVENT, [position, copy, id, header, digest, hash])

    def keep_body(self, digest: str, copy: int, salt: str, body: str) -> None:
        self._execute(compiled.KEEP_FOUND_BODY, [digest, copy, salt, body])

    def keep_state(self, uid: str, position: int, state: str) -> None:
        self._execute(compiled.KEEP_FOUND_STATE, [uid, position, state])

    def drop_from_fork(self, copy: int) -> None:
        """A copy may be of a log that went another way, and is of no use from there on."""
        if fork := self._execute(compiled.FORK_OF_COPY, [copy])[0][0]:
            self._execute(compiled.DROP_COPY_FROM, [copy, fork])

    def last_position(self) -> int:
        return int(self._execute(compiled.LAST_FOUND)[0][0] or 0)

    def events_at(self, position: int) -> list[tuple[int, str, str, str]]:
        """The copy, header, digest and hash of each."""
        return self._execute(compiled.FOUND_AT, [position])

    def body(self, digest: str) -> tuple[int, str, str] | None:
        """Its copy, salt and text."""
        return next(iter(self._execute(compiled.FOUND_BODY, [digest])), None)

    def state_positions(self) -> list[tuple[str, int]]:
        """Each record's uid and position, oldest first."""
        return self._execute(compiled.FOUND_UIDS)

    def state(self, uid: str) -> str:
        return str(self._execute(compiled.FOUND_STATE, [uid])[0][0])
