"""Tables of the disposable SQLite files. None of them is part of a ledger."""

from sqlalchemy import Index, LargeBinary
from sqlmodel import Field

from ledger.store.tables import CLUSTERED, TableRow, counter, text


class FoundEventRow(TableRow, table=True):
    """An event that salvage came across. `copy_number` is the place, the most trusted first."""

    __tablename__ = "found_events"
    __table_args__ = (Index("found_by_position", "position", "copy_number"),)

    number: int | None = Field(default=None, primary_key=True)
    position: int = counter()
    copy_number: int = counter()
    id: str = text()
    header: str = text()
    digest: str | None = text()
    hash: str | None = text()


class FoundBodyRow(TableRow, table=True):
    __tablename__ = "found_bodies"

    digest: str = text(primary_key=True)
    copy_number: int = counter()
    salt: str = text()
    body: str = text()


class FoundStateRow(TableRow, table=True):
    __tablename__ = "found_states"

    uid: str = text(primary_key=True)
    position: int = counter()
    state: str = text()


class TallyRow(TableRow, table=True):
    __tablename__ = "tally"
    __table_args__ = (CLUSTERED,)

    name: str = text(primary_key=True)
    count: int = counter()


class VectorRow(TableRow, table=True):
    __tablename__ = "vectors"

    position: int = counter(primary_key=True)
    changed: int = counter(unique=True)
    kind: str = text()
    created_at: str = text()
    vector: bytes = Field(sa_type=LargeBinary)
