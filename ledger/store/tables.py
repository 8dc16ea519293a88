"""The tables, the same on every backend. No hook imports this: SQLModel is slow to load."""

from typing import Any

from sqlalchemy import BigInteger, Index, Integer, Table, Text, UniqueConstraint
from sqlalchemy.orm import registry
from sqlmodel import Field, SQLModel

_Counter = BigInteger().with_variant(Integer, "sqlite")
CLUSTERED = {"sqlite_with_rowid": False}


def text(**options: Any) -> Any:
    return Field(sa_type=Text, **options)


def counter(**options: Any) -> Any:
    return Field(sa_type=_Counter, sa_column_kwargs={"autoincrement": False}, **options)


class TableRow(SQLModel, registry=registry()):
    """With a registry of its own, so that an application's `create_all` never sees our tables."""


class MetaRow(TableRow, table=True):
    __tablename__ = "meta"

    name: str = text(primary_key=True)
    value: str = text()


class EventRow(TableRow, table=True):
    """`header` is the hashed permanent part. The other columns repeat it for look-ups."""

    __tablename__ = "events"
    __table_args__ = (UniqueConstraint("record", "version"),)

    position: int = counter(primary_key=True)
    id: str = text(unique=True)
    record: str = text()
    version: int = counter()
    type: str = text()
    header: str = text()
    digest: str = text()
    hash: str = text()


class BodyRow(TableRow, table=True):
    __tablename__ = "bodies"

    position: int = counter(primary_key=True)
    salt: str = text()
    body: str = text()


class RecordRow(TableRow, table=True):
    """`position` is that of the record's first event, and `changed` that of its last."""

    __tablename__ = "records"
    __table_args__ = (Index("records_by_status", "kind", "status"),)

    position: int = counter(primary_key=True)
    uid: str = text(unique=True)
    kind: str = text()
    status: str = text()
    severity_rank: int = counter()
    source: str | None = text(index=True)
    created_at: str = text()
    changed: int = counter(index=True)
    state: str = text()


class AliasRow(TableRow, table=True):
    __tablename__ = "aliases"
    __table_args__ = (Index("aliases_by_number", "prefix", "number"), CLUSTERED)

    alias: str = text(primary_key=True)
    record: str = text(primary_key=True)
    prefix: str | None = text()
    number: int | None = counter()


class LinkRow(TableRow, table=True):
    """What a record points at: another record's uid or id key, or a tag, path or retired name."""

    __tablename__ = "links"
    __table_args__ = (Index("links_by_type", "type"), CLUSTERED)

    target: str = text(primary_key=True)
    type: str = text(primary_key=True)
    record: str = text(primary_key=True)


class StreamRow(TableRow, table=True):
    """The state of something that has events but is no record, such as a source."""

    __tablename__ = "streams"

    uid: str = text(primary_key=True)
    noun: str = text(index=True)
    version: int = counter()
    state: str = text()


class GroupRow(TableRow, table=True):
    __tablename__ = "consumer_groups"

    name: str = text(primary_key=True)


class DeliveryRow(TableRow, table=True):
    """A finding that a group has yet to acknowledge. `due_at` ends its lease or its back-off."""

    __tablename__ = "deliveries"
    __table_args__ = (
        Index("deliveries_in_order", "group_name", "state", "severity_rank", "position", "due_at"),
        CLUSTERED,
    )

    finding: str = text(primary_key=True)
    group_name: str = text(primary_key=True)
    severity_rank: int = counter()
    position: int = counter()
    opened_at: str = text()
    state: str = text()
    attempts: int = counter()
    due_at: str = text()
    meanwhile: str = text()
    token: int | None = counter(index=True)
    failure: str | None = text()


class FingerprintRow(TableRow, table=True):
    """How a finding is known when it is reported again, and which scans have it."""

    __tablename__ = "fingerprints"
    __table_args__ = (CLUSTERED,)

    fingerprint: str = text(primary_key=True)
    record: str = text(primary_key=True)


LOG: tuple[type[TableRow], ...] = (MetaRow, EventRow, BodyRow)
PROJECTIONS: tuple[type[TableRow], ...] = (
    RecordRow,
    AliasRow,
    LinkRow,
    StreamRow,
    GroupRow,
    DeliveryRow,
    FingerprintRow,
)


def table_of(row: type[TableRow]) -> Table:
    return TableRow.metadata.tables[str(row.__tablename__)]
