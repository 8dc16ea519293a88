"""Every query, as an expression on the tables. The program runs `compiled.py`, not this.

To add one, give it an upper-case name here, run `python scripts/compile_queries.py`, and call it
from a method in `store/`. `given(name)` is a parameter, and `among(column)` a list of them.
"""

from typing import Any

from sqlalchemy import BigInteger, Integer, Table, Text, bindparam, literal_column, true, union_all
from sqlalchemy.dialects.sqlite import insert
from sqlalchemy.schema import CreateIndex, CreateTable
from sqlalchemy.sql.elements import ClauseList
from sqlmodel import and_, case, cast, delete, func, literal, or_, update
from sqlmodel import select as _typed_select

from ledger.model.catalogue import Verb
from ledger.store import keys, scratch_tables, tables
from ledger.store.tables import table_of

# SQLModel's overloads stop at four columns.
select: Any = _typed_select

meta = table_of(tables.MetaRow)
events = table_of(tables.EventRow)
bodies = table_of(tables.BodyRow)
records = table_of(tables.RecordRow)
aliases = table_of(tables.AliasRow)
links = table_of(tables.LinkRow)
streams = table_of(tables.StreamRow)
groups = table_of(tables.GroupRow)
deliveries = table_of(tables.DeliveryRow)
fingerprints = table_of(tables.FingerprintRow)


def given(name: str) -> Any:
    return bindparam(name)


def among(column: Any) -> Any:
    return column.in_([literal_column("{}")])


def _any(*conditions: Any) -> Any:
    return select(literal(1)).where(*conditions).limit(1)


def _upsert(table: Table, changing: str) -> Any:
    statement = insert(table)
    return statement.on_conflict_do_update(
        index_elements=list(table.primary_key),
        set_={name: statement.excluded[name] for name in changing.split()},
    )


def _delete_by_key(table: Table) -> Any:
    return delete(table).where(*(column == given(column.name) for column in table.primary_key))


# The store's own notes.

INSERT_META = insert(meta)
META_VALUE = select(meta.c.value).where(meta.c.name == given("name"))
META_LIKE = select(meta.c.name, meta.c.value).where(meta.c.name.like(given("pattern")))
SET_FORMAT = update(meta).values(value=given("format")).where(meta.c.name == "format")

# The log.

_of_record = events.c.record == given("record")
_is_past = events.c.position > given("after")
_is_erasure = events.c.type.like(Verb.ERASED.of("%"))
_body = bodies.c.position == events.c.position
_events = select(events.c.position, events.c.header, events.c.hash, bodies.c.body).select_from(
    events.outerjoin(bodies, _body)
)
_latest = (
    _events.where(events.c.position < given("before"))
    .order_by(events.c.position.desc())
    .limit(given("limit"))
)
_last = select(func.max(events.alias("every").c.position)).scalar_subquery()
_own_bodies = bodies.c.position.in_(
    select(events.c.position).where(_of_record, events.c.version <= given("version"))
)


def _as_stored(*columns: Any) -> Any:
    # Saying twice where it starts keeps PostgreSQL from reading the bodies from the first on.
    joined = events.outerjoin(bodies, and_(_body, bodies.c.position > given("after")))
    page = select(*columns, bodies.c.salt, bodies.c.body).select_from(joined).where(_is_past)
    return page.order_by(events.c.position).limit(given("limit"))


INSERT_EVENT = insert(events)
INSERT_BODY = insert(bodies)
HEAD = (
    select(meta.c.value, events.c.position, events.c.hash)
    .select_from(meta.outerjoin(events, events.c.position == _last))
    .where(meta.c.name == "ledger_id")
)
_every_note = meta.alias("notes")
FORMAT_AND_HEAD = HEAD.add_columns(
    select(_every_note.c.value).where(_every_note.c.name == "format").scalar_subquery()
)
HEAD_AT = (
    select(meta.c.value, events.c.hash)
    .select_from(meta.join(events, events.c.position == given("position")))
    .where(meta.c.name == "ledger_id")
)
EVENTS_BETWEEN = _events.where(_is_past, events.c.position <= given("up_to")).order_by(
    events.c.position
)
EVENTS_OF_RECORD = _events.where(_of_record).order_by(events.c.position)
EVENT_WITH_ID = _events.where(events.c.id == given("id"))
LATEST_EVENTS = _latest
LATEST_EVENTS_OF_TYPES = _latest.where(among(events.c.type))
HEADERS_OF_RECORD = select(events.c.header).where(_of_record)
STORED_EVENTS = _as_stored(events.c.position, events.c.header, events.c.digest, events.c.hash)
STORED_ROWS = _as_stored(*events.c)
NEXT_POSITION = select(func.min(events.c.position)).where(_is_past)
LAST_BODY = select(func.max(bodies.c.position))
ERASED_AFTER = select(events.c.record).where(_is_past, _is_erasure)
WAS_ERASED = _any(_of_record, _is_past, _is_erasure)
COUNT_OWN_BODIES = select(func.count()).select_from(bodies).where(_own_bodies)
DELETE_OWN_BODIES = delete(bodies).where(_own_bodies)

# Records.

_is_changed = records.c.changed > given("after")
_changed = (
    select(records.c.changed, records.c.state)
    .where(_is_changed, records.c.changed <= given("up_to"))
    .limit(given("limit"))
)
_of_source = records.c.source == given("source")
_named = aliases.join(records, records.c.uid == aliases.c.record)


def _linked(link_type: str, *conditions: Any) -> Any:
    return records.c.uid.in_(select(links.c.record).where(links.c.type == link_type, *conditions))


def _sources() -> Any:
    """Hops along the index from one source to the next, however many records each has."""
    hop = select(func.min(records.c.source).label("source")).cte("hop", recursive=True)
    later = select(func.min(records.c.source)).where(records.c.source > hop.c.source)
    hop = hop.union_all(
        select(later.correlate(hop).scalar_subquery()).where(hop.c.source.is_not(None))
    )
    return select(hop.c.source).where(hop.c.source.is_not(None))


def _highest_numbers() -> Any:
    every = aliases.alias("every")
    highest = select(func.max(every.c.number)).where(every.c.prefix == given("prefix"))
    return (
        select(aliases.c.number, records.c.uid, records.c.source)
        .select_from(_named)
        .where(aliases.c.prefix == given("prefix"), aliases.c.number == highest.scalar_subquery())
    )


UPSERT_RECORD = _upsert(records, "status severity_rank source created_at changed state")
RECORDS_WITH_UIDS = select(records.c.uid, records.c.state).where(among(records.c.uid))
COUNTS = select(records.c.kind, records.c.status, func.count()).group_by(
    records.c.kind, records.c.status
)
CHANGED_OLDEST_FIRST = _changed.order_by(records.c.changed)
CHANGED_NEWEST_FIRST = _changed.order_by(records.c.changed.desc())
COUNT_CHANGED = select(func.count()).select_from(records).where(_is_changed)
UIDS_CHANGED = select(records.c.uid).where(_is_changed)
SOURCES = _sources()
SOURCES_CHANGED = select(records.c.source, records.c.changed).where(_is_changed)
STATUSES_OF_UIDS = select(records.c.uid, records.c.status).where(among(records.c.uid))
ANY_OF_SOURCE = _any(_of_source)
RECORDS_OF_SOURCE = (
    select(records.c.state)
    .where(_of_source, records.c.position > given("after"))
    .order_by(records.c.position)
    .limit(given("limit"))
)
POSITIONS_BY_UID = select(records.c.uid, records.c.position).where(among(records.c.uid))
POSITIONS_BY_KEY = (
    select(aliases.c.alias, records.c.position).select_from(_named).where(among(aliases.c.alias))
)

# A list of records. `Where` fills the first gap with conditions, and an order fills the second.

RECORDS_WHERE = (
    select(records.c.state)
    .where(literal_column("{}"))
    .order_by(literal_column("{}"))
    .limit(given("limit"))
    .offset(given("offset"))
)
_newest = (records.c.created_at.desc(), records.c.position.desc())
_newest_positions = (
    select(records.c.position)
    .where(literal_column("{}"))
    .order_by(*_newest)
    .limit(given("limit"))
    .offset(given("offset"))
    .correlate(None)
)
# No index has this order, and positions are sorted in a third of the time that whole states take.
NEWEST_WHERE = (
    select(records.c.state).where(records.c.position.in_(_newest_positions)).order_by(*_newest)
)
COUNT_WHERE = select(func.count()).select_from(records).where(literal_column("{}"))
POSITIONS_WHERE = select(records.c.position).where(literal_column("{}"))
IS_ANY = literal(1) == 1
IS_OF_KINDS = among(records.c.kind)
IS_IN_STATUSES = among(records.c.status)
IS_OF_UIDS = among(records.c.uid)
IS_OF_SEVERITIES = among(records.c.severity_rank)
IS_OF_SOURCES = among(records.c.source)
IS_CREATED_SINCE = records.c.created_at >= given("since")
IS_CREATED_BEFORE = records.c.created_at < given("before")
HAS_TAGS = _linked(keys.TAG, among(links.c.target))
HAS_PATHS = _linked(keys.PATH, among(links.c.target))
RETIRES_A_NAME = _linked(keys.RETIRES)
BY_OLDEST = records.c.position.asc()
BY_SEVERITY = ClauseList(records.c.severity_rank, records.c.position)
BY_CHANGED = records.c.changed.desc()

# Ids, links and streams.

_streams = select(streams.c.uid, streams.c.version, streams.c.state).order_by(streams.c.uid)

INSERT_ALIAS = insert(aliases)
DELETE_ALIAS = _delete_by_key(aliases)
ALIASES_WITH_KEYS = select(aliases.c.alias, aliases.c.record).where(among(aliases.c.alias))
ANY_WITH_PREFIX = _any(aliases.c.prefix == given("prefix"))
HIGHEST_NUMBERS = _highest_numbers()
INSERT_LINK = insert(links)
DELETE_LINK = _delete_by_key(links)
LINKS_TO = select(links.c.record, links.c.type).where(among(links.c.target))
UPSERT_STREAM = _upsert(streams, "version state")
STREAM_WITH_UID = _streams.where(streams.c.uid == given("uid"))
STREAMS_OF_NOUN = _streams.where(streams.c.noun == given("noun"))

# The queue's writes. Each parameter is named as the key of the event that supplies it.

_row = deliveries.c
_of_finding = _row.finding == given("finding")
_of_group = _row.group_name == given("group")
_one_delivery = update(deliveries).where(_of_finding, _of_group)
_untried = {"state": "waiting", "attempts": 0, "due_at": "", "meanwhile": ""}
_afresh = _one_delivery.values(_untried)


def _new_deliveries(group: Any, condition: Any, **stated: Any) -> Any:
    chosen = select(group, *stated.values(), *map(literal, _untried.values())).where(condition)
    return insert(deliveries).from_select(["group_name", *stated, *_untried], chosen)


def _typed(name: str, column: str = "") -> Any:
    """PostgreSQL cannot tell the type of a parameter that is only selected."""
    return cast(given(name), BigInteger if isinstance(_row[column or name].type, Integer) else Text)


def _open_finding() -> Any:
    names = union_all(select(groups.c.name), select(literal(keys.EVERYONE))).subquery("names")
    stated = {name: _typed(name) for name in ("finding", "severity_rank", "position", "opened_at")}
    statement = _new_deliveries(names.c.name, true(), **stated)
    # Only a leased row outlives its finding's closing, so that its holder can still answer.
    return statement.on_conflict_do_update(
        index_elements=list(deliveries.primary_key),
        set_={
            "meanwhile": "reopened",
            "severity_rank": statement.excluded.severity_rank,
            "opened_at": statement.excluded.opened_at,
        },
    )


def _ending(state: str) -> Any:
    return _one_delivery.values(state=state, due_at=given("until"), failure=given("failure"))


INSERT_FINGERPRINT = insert(fingerprints)
DELETE_FINGERPRINT = _delete_by_key(fingerprints)
OPEN_FINDING = _open_finding()
DROP_UNLEASED = delete(deliveries).where(_of_finding, _row.state != "leased")
MARK_CLOSED = update(deliveries).values(meanwhile="closed").where(_of_finding)
RERANK = update(deliveries).values(severity_rank=given("severity_rank")).where(_of_finding)
INSERT_GROUP = insert(groups).values(name=given("group"))
COPY_BACKLOG = _new_deliveries(
    _typed("group", "group_name"),
    _row.group_name == keys.EVERYONE,
    **{name: _row[name] for name in ("finding", "severity_rank", "position", "opened_at")},
)
DELETE_GROUP = delete(groups).where(groups.c.name == given("group"))
DELETE_BACKLOG = delete(deliveries).where(_of_group)
LEASE = _one_delivery.values(
    state="leased", attempts=given("attempt"), due_at=given("until"), token=given("position")
)
EXTEND_LEASE = _one_delivery.values(due_at=given("until"))
BACK_OFF = _ending("waiting")
PARK = _ending("parked")
START_AFRESH = _afresh
START_AFRESH_IF_REOPENED = _afresh.where(_row.meanwhile == "reopened")
DROP_IF_CLOSED = delete(deliveries).where(_of_finding, _of_group, _row.meanwhile == "closed")
DROP_UNLESS_REOPENED = delete(deliveries).where(
    _of_finding, _of_group, _row.meanwhile != "reopened"
)

# The queue's reads.

_deliveries = select(_row.finding, _row.group_name, _row.attempts, _row.due_at)
_in_order = (_row.severity_rank, _row.position)
_is_due = _row.due_at <= given("now")
_is_live = and_(_of_group, _row.meanwhile != "closed")
_is_leased = _row.state == "leased"

WITH_FINGERPRINTS = select(*fingerprints.c).where(among(fingerprints.c.fingerprint))
GROUPS = select(groups.c.name)
NEXT_DELIVERY = (
    _deliveries.where(_of_group, _row.state == "waiting", _is_due).order_by(*_in_order).limit(1)
)
OVERDUE_LEASES = _deliveries.where(_of_group, _is_leased, _is_due)
DUE_PAST = _deliveries.where(_of_group, _row.due_at > given("time"))
LEASE_WITH_TOKEN = _deliveries.where(_row.token == given("token"), _is_leased)
PARKED_DELIVERIES = _deliveries.where(_of_group, _row.state == "parked").order_by(_row.position)
ANY_DUE = _any(
    _of_group,
    _row.state.in_([literal_column("'waiting'"), literal_column("'leased'")]),
    or_(_row.state == "waiting", _is_due),
)
OPEN_BY_SEVERITY = select(_row.severity_rank, func.count()).where(_is_live).group_by(_in_order[0])
BACKLOG = select(
    func.count(),
    func.count(case((and_(_is_leased, _row.due_at > given("now")), 1))),
    func.min(_row.opened_at),
).where(_is_live)
# A last lease that has run out is parked already, though no claim has yet said so in the log.
STUCK_DELIVERIES = (
    select(_row.finding, _row.attempts, _row.state, _row.failure)
    .where(
        _is_live,
        or_(_row.state == "parked", and_(_is_leased, _is_due, _row.attempts >= given("attempts"))),
    )
    .order_by(*_in_order)
)

# What salvage finds.

found_events = table_of(scratch_tables.FoundEventRow)
found_bodies = table_of(scratch_tables.FoundBodyRow)
found_states = table_of(scratch_tables.FoundStateRow)
_found, _theirs = found_events.c, found_events.alias("theirs").c
_of_copy = _found.copy_number == given("copy")

CREATE_FOUND_EVENTS = CreateTable(found_events)
CREATE_FOUND_INDEX = CreateIndex(next(iter(found_events.indexes)))
CREATE_FOUND_BODIES = CreateTable(found_bodies)
CREATE_FOUND_STATES = CreateTable(found_states)
KEEP_FOUND_EVENT = insert(found_events).values(
    {column.name: given(column.name) for column in _found if not column.primary_key}
)
KEEP_FOUND_BODY = insert(found_bodies).on_conflict_do_nothing()
KEEP_FOUND_STATE = _upsert(found_states, "position state")
FOUND_AT = (
    select(_found.copy_number, _found.header, _found.digest, _found.hash)
    .where(_found.position == given("position"))
    .order_by(_found.copy_number)
)
LAST_FOUND = select(func.max(_found.position))
FOUND_BODY = select(*list(found_bodies.c)[1:]).where(found_bodies.c.digest == given("digest"))
FOUND_UIDS = select(found_states.c.uid, found_states.c.position).order_by(found_states.c.position)
FOUND_STATE = select(found_states.c.state).where(found_states.c.uid == given("uid"))
FORK_OF_COPY = select(func.min(_found.position)).where(
    _of_copy,
    _theirs.position == _found.position,
    _theirs.copy_number < _found.copy_number,
    _theirs.id != _found.id,
    _theirs.hash != _found.hash,
)
DROP_COPY_FROM = delete(found_events).where(_of_copy, _found.position >= given("position"))

# The other disposable files.

tally = table_of(scratch_tables.TallyRow)
vectors = table_of(scratch_tables.VectorRow)

CREATE_TALLY = CreateTable(tally)
UPSERT_TALLY = _upsert(tally, "count")
TALLY_OF = select(tally.c["count"]).where(tally.c.name == given("name"))
CREATE_VECTORS = CreateTable(vectors, if_not_exists=True)
REPLACE_VECTOR = insert(vectors).prefix_with("OR REPLACE")
ANY_VECTOR = select(vectors.c.position).limit(1)
VECTORS_CHANGED = (
    select(*vectors.c).where(vectors.c.changed > given("after")).order_by(vectors.c.changed)
)
