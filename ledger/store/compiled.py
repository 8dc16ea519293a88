"""Compiled from `queries.py` by `scripts/compile_queries.py`. Do not edit."""

from ledger.store.sql import Sql

# fmt: off
INSERT_META = Sql('INSERT INTO meta (name, value) VALUES (?, ?)', 'name value')
META_VALUE = Sql('SELECT meta.value FROM meta WHERE meta.name = ?', 'name')
META_LIKE = Sql('SELECT meta.name, meta.value FROM meta WHERE meta.name LIKE ?', 'pattern')
SET_FORMAT = Sql("UPDATE meta SET value=? WHERE meta.name = 'format'", 'format')
INSERT_EVENT = Sql(
    'INSERT INTO events (position, id, record, version, type, header, digest, hash) VALUES (?, ?, '
    '?, ?, ?, ?, ?, ?)',
    'position id record version type header digest hash',
)
INSERT_BODY = Sql(
    'INSERT INTO bodies (position, salt, body) VALUES (?, ?, ?)',
    'position salt body',
)
HEAD = Sql(
    'SELECT meta.value, events.position, events.hash FROM meta LEFT OUTER JOIN events ON '
    'events.position = (SELECT max(every.position) AS max_1 FROM events AS every) WHERE meta.name '
    "= 'ledger_id'",
)
FORMAT_AND_HEAD = Sql(
    'SELECT meta.value, events.position, events.hash, (SELECT notes.value FROM meta AS notes WHERE'
    " notes.name = 'format') AS anon_1 FROM meta LEFT OUTER JOIN events ON events.position = "
    "(SELECT max(every.position) AS max_1 FROM events AS every) WHERE meta.name = 'ledger_id'",
)
HEAD_AT = Sql(
    'SELECT meta.value, events.hash FROM meta JOIN events ON events.position = ? WHERE meta.name ='
    " 'ledger_id'",
    'position',
)
EVENTS_BETWEEN = Sql(
    'SELECT events.position, events.header, events.hash, bodies.body FROM events LEFT OUTER JOIN '
    'bodies ON bodies.position = events.position WHERE events.position > ? AND events.position <= '
    '? ORDER BY events.position',
    'after up_to',
)
EVENTS_OF_RECORD = Sql(
    'SELECT events.position, events.header, events.hash, bodies.body FROM events LEFT OUTER JOIN '
    'bodies ON bodies.position = events.position WHERE events.record = ? ORDER BY events.position',
    'record',
)
EVENT_WITH_ID = Sql(
    'SELECT events.position, events.header, events.hash, bodies.body FROM events LEFT OUTER JOIN '
    'bodies ON bodies.position = events.position WHERE events.id = ?',
    'id',
)
LATEST_EVENTS = Sql(
    'SELECT events.position, events.header, events.hash, bodies.body FROM events LEFT OUTER JOIN '
    'bodies ON bodies.position = events.position WHERE events.position < ? ORDER BY '
    'events.position DESC LIMIT ?',
    'before limit',
)
LATEST_EVENTS_OF_TYPES = Sql(
    'SELECT events.position, events.header, events.hash, bodies.body FROM events LEFT OUTER JOIN '
    'bodies ON bodies.position = events.position WHERE events.position < ? AND events.type IN ({})'
    ' ORDER BY events.position DESC LIMIT ?',
    'before limit',
)
HEADERS_OF_RECORD = Sql('SELECT events.header FROM events WHERE events.record = ?', 'record')
STORED_EVENTS = Sql(
    'SELECT events.position, events.header, events.digest, events.hash, bodies.salt, bodies.body '
    'FROM events LEFT OUTER JOIN bodies ON bodies.position = events.position AND bodies.position >'
    ' ? WHERE events.position > ? ORDER BY events.position LIMIT ?',
    'after after limit',
)
STORED_ROWS = Sql(
    'SELECT events.position, events.id, events.record, events.version, events.type, events.header,'
    ' events.digest, events.hash, bodies.salt, bodies.body FROM events LEFT OUTER JOIN bodies ON '
    'bodies.position = events.position AND bodies.position > ? WHERE events.position > ? ORDER BY '
    'events.position LIMIT ?',
    'after after limit',
)
NEXT_POSITION = Sql(
    'SELECT min(events.position) AS min_1 FROM events WHERE events.position > ?',
    'after',
)
LAST_BODY = Sql('SELECT max(bodies.position) AS max_1 FROM bodies')
ERASED_AFTER = Sql(
    "SELECT events.record FROM events WHERE events.position > ? AND events.type LIKE '%.erased'",
    'after',
)
WAS_ERASED = Sql(
    'SELECT 1 AS anon_1 FROM events WHERE events.record = ? AND events.position > ? AND '
    "events.type LIKE '%.erased' LIMIT 1",
    'record after',
)
COUNT_OWN_BODIES = Sql(
    'SELECT count(*) AS count_1 FROM bodies WHERE bodies.position IN (SELECT events.position FROM '
    'events WHERE events.record = ? AND events.version <= ?)',
    'record version',
)
DELETE_OWN_BODIES = Sql(
    'DELETE FROM bodies WHERE bodies.position IN (SELECT events.position FROM events WHERE '
    'events.record = ? AND events.version <= ?)',
    'record version',
)
UPSERT_RECORD = Sql(
    'INSERT INTO records (position, uid, kind, status, severity_rank, source, created_at, changed,'
    ' state) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (position) DO UPDATE SET status = '
    'excluded.status, severity_rank = excluded.severity_rank, source = excluded.source, created_at'
    ' = excluded.created_at, changed = excluded.changed, state = excluded.state',
    'position uid kind status severity_rank source created_at changed state',
)
RECORDS_WITH_UIDS = Sql('SELECT records.uid, records.state FROM records WHERE records.uid IN ({})')
COUNTS = Sql(
    'SELECT records.kind, records.status, count(*) AS count_1 FROM records GROUP BY records.kind, '
    'records.status',
)
CHANGED_OLDEST_FIRST = Sql(
    'SELECT records.changed, records.state FROM records WHERE records.changed > ? AND '
    'records.changed <= ? ORDER BY records.changed LIMIT ?',
    'after up_to limit',
)
CHANGED_NEWEST_FIRST = Sql(
    'SELECT records.changed, records.state FROM records WHERE records.changed > ? AND '
    'records.changed <= ? ORDER BY records.changed DESC LIMIT ?',
    'after up_to limit',
)
COUNT_CHANGED = Sql('SELECT count(*) AS count_1 FROM records WHERE records.changed > ?', 'after')
UIDS_CHANGED = Sql('SELECT records.uid FROM records WHERE records.changed > ?', 'after')
SOURCES = Sql(
    'WITH RECURSIVE hop(source) AS (SELECT min(records.source) AS source FROM records UNION ALL '
    'SELECT (SELECT min(records.source) AS min_1 FROM records WHERE records.source > hop.source) '
    'AS anon_1 FROM hop WHERE hop.source IS NOT NULL) SELECT hop.source FROM hop WHERE hop.source '
    'IS NOT NULL',
)
SOURCES_CHANGED = Sql(
    'SELECT records.source, records.changed FROM records WHERE records.changed > ?',
    'after',
)
STATUSES_OF_UIDS = Sql('SELECT records.uid, records.status FROM records WHERE records.uid IN ({})')
ANY_OF_SOURCE = Sql('SELECT 1 AS anon_1 FROM records WHERE records.source = ? LIMIT 1', 'source')
RECORDS_OF_SOURCE = Sql(
    'SELECT records.state FROM records WHERE records.source = ? AND records.position > ? ORDER BY '
    'records.position LIMIT ?',
    'source after limit',
)
POSITIONS_BY_UID = Sql(
    'SELECT records.uid, records.position FROM records WHERE records.uid IN ({})',
)
POSITIONS_BY_KEY = Sql(
    'SELECT aliases.alias, records.position FROM aliases JOIN records ON records.uid = '
    'aliases.record WHERE aliases.alias IN ({})',
)
RECORDS_WHERE = Sql(
    'SELECT records.state FROM records WHERE {} ORDER BY {} LIMIT ? OFFSET ?',
    'limit offset',
)
NEWEST_WHERE = Sql(
    'SELECT records.state FROM records WHERE records.position IN (SELECT records.position FROM '
    'records WHERE {} ORDER BY records.created_at DESC, records.position DESC LIMIT ? OFFSET ?) '
    'ORDER BY records.created_at DESC, records.position DESC',
    'limit offset',
)
COUNT_WHERE = Sql('SELECT count(*) AS count_1 FROM records WHERE {}')
POSITIONS_WHERE = Sql('SELECT records.position FROM records WHERE {}')
IS_ANY = Sql('1 = 1')
IS_OF_KINDS = Sql('records.kind IN ({})')
IS_IN_STATUSES = Sql('records.status IN ({})')
IS_OF_UIDS = Sql('records.uid IN ({})')
IS_OF_SEVERITIES = Sql('records.severity_rank IN ({})')
IS_OF_SOURCES = Sql('records.source IN ({})')
IS_CREATED_SINCE = Sql('records.created_at >= ?', 'since')
IS_CREATED_BEFORE = Sql('records.created_at < ?', 'before')
HAS_TAGS = Sql(
    "records.uid IN (SELECT links.record FROM links WHERE links.type = 'tag:' AND links.target IN "
    '({}))',
)
HAS_PATHS = Sql(
    "records.uid IN (SELECT links.record FROM links WHERE links.type = 'path:' AND links.target IN"
    ' ({}))',
)
RETIRES_A_NAME = Sql(
    "records.uid IN (SELECT links.record FROM links WHERE links.type = 'retires:')",
)
BY_OLDEST = Sql('records.position ASC')
BY_SEVERITY = Sql('records.severity_rank, records.position')
BY_CHANGED = Sql('records.changed DESC')
INSERT_ALIAS = Sql(
    'INSERT INTO aliases (alias, record, prefix, number) VALUES (?, ?, ?, ?)',
    'alias record prefix number',
)
DELETE_ALIAS = Sql(
    'DELETE FROM aliases WHERE aliases.alias = ? AND aliases.record = ?',
    'alias record',
)
ALIASES_WITH_KEYS = Sql(
    'SELECT aliases.alias, aliases.record FROM aliases WHERE aliases.alias IN ({})',
)
ANY_WITH_PREFIX = Sql('SELECT 1 AS anon_1 FROM aliases WHERE aliases.prefix = ? LIMIT 1', 'prefix')
HIGHEST_NUMBERS = Sql(
    'SELECT aliases.number, records.uid, records.source FROM aliases JOIN records ON records.uid ='
    ' aliases.record WHERE aliases.prefix = ? AND aliases.number = (SELECT max(every.number) AS '
    'max_1 FROM aliases AS every WHERE every.prefix = ?)',
    'prefix prefix',
)
INSERT_LINK = Sql('INSERT INTO links (target, type, record) VALUES (?, ?, ?)', 'target type record')
DELETE_LINK = Sql(
    'DELETE FROM links WHERE links.target = ? AND links.type = ? AND links.record = ?',
    'target type record',
)
LINKS_TO = Sql('SELECT links.record, links.type FROM links WHERE links.target IN ({})')
UPSERT_STREAM = Sql(
    'INSERT INTO streams (uid, noun, version, state) VALUES (?, ?, ?, ?) ON CONFLICT (uid) DO '
    'UPDATE SET version = excluded.version, state = excluded.state',
    'uid noun version state',
)
STREAM_WITH_UID = Sql(
    'SELECT streams.uid, streams.version, streams.state FROM streams WHERE streams.uid = ? ORDER '
    'BY streams.uid',
    'uid',
)
STREAMS_OF_NOUN = Sql(
    'SELECT streams.uid, streams.version, streams.state FROM streams WHERE streams.noun = ? ORDER '
    'BY streams.uid',
    'noun',
)
INSERT_FINGERPRINT = Sql(
    'INSERT INTO fingerprints (fingerprint, record) VALUES (?, ?)',
    'fingerprint record',
)
DELETE_FINGERPRINT = Sql(
    'DELETE FROM fingerprints WHERE fingerprints.fingerprint = ? AND fingerprints.record = ?',
    'fingerprint record',
)
OPEN_FINDING = Sql(
    'INSERT INTO deliveries (group_name, finding, severity_rank, position, opened_at, state, '
    'attempts, due_at, meanwhile) SELECT names.name, CAST(? AS TEXT) AS anon_1, CAST(? AS BIGINT) '
    "AS anon_2, CAST(? AS BIGINT) AS anon_3, CAST(? AS TEXT) AS anon_4, 'waiting' AS anon_5, 0 AS "
    "anon_6, '' AS anon_7, '' AS anon_8 FROM (SELECT consumer_groups.name AS name FROM "
    "consumer_groups UNION ALL SELECT '*' AS anon_9) AS names WHERE 1 = 1 ON CONFLICT (finding, "
    'group_name) DO UPDATE SET severity_rank = excluded.severity_rank, opened_at = '
    "excluded.opened_at, meanwhile = 'reopened'",
    'finding severity_rank position opened_at',
)
DROP_UNLEASED = Sql(
    "DELETE FROM deliveries WHERE deliveries.finding = ? AND deliveries.state != 'leased'",
    'finding',
)
MARK_CLOSED = Sql(
    "UPDATE deliveries SET meanwhile='closed' WHERE deliveries.finding = ?",
    'finding',
)
RERANK = Sql(
    'UPDATE deliveries SET severity_rank=? WHERE deliveries.finding = ?',
    'severity_rank finding',
)
INSERT_GROUP = Sql('INSERT INTO consumer_groups (name) VALUES (?)', 'group')
COPY_BACKLOG = Sql(
    'INSERT INTO deliveries (group_name, finding, severity_rank, position, opened_at, state, '
    'attempts, due_at, meanwhile) SELECT CAST(? AS TEXT) AS anon_1, deliveries.finding, '
    "deliveries.severity_rank, deliveries.position, deliveries.opened_at, 'waiting' AS anon_2, 0 "
    "AS anon_3, '' AS anon_4, '' AS anon_5 FROM deliveries WHERE deliveries.group_name = '*'",
    'group',
)
DELETE_GROUP = Sql('DELETE FROM consumer_groups WHERE consumer_groups.name = ?', 'group')
DELETE_BACKLOG = Sql('DELETE FROM deliveries WHERE deliveries.group_name = ?', 'group')
LEASE = Sql(
    "UPDATE deliveries SET state='leased', attempts=?, due_at=?, token=? WHERE deliveries.finding "
    '= ? AND deliveries.group_name = ?',
    'attempt until position finding group',
)
EXTEND_LEASE = Sql(
    'UPDATE deliveries SET due_at=? WHERE deliveries.finding = ? AND deliveries.group_name = ?',
    'until finding group',
)
BACK_OFF = Sql(
    "UPDATE deliveries SET state='waiting', due_at=?, failure=? WHERE deliveries.finding = ? AND "
    'deliveries.group_name = ?',
    'until failure finding group',
)
PARK = Sql(
    "UPDATE deliveries SET state='parked', due_at=?, failure=? WHERE deliveries.finding = ? AND "
    'deliveries.group_name = ?',
    'until failure finding group',
)
START_AFRESH = Sql(
    "UPDATE deliveries SET state='waiting', attempts=0, due_at='', meanwhile='' WHERE "
    'deliveries.finding = ? AND deliveries.group_name = ?',
    'finding group',
)
START_AFRESH_IF_REOPENED = Sql(
    "UPDATE deliveries SET state='waiting', attempts=0, due_at='', meanwhile='' WHERE "
    "deliveries.finding = ? AND deliveries.group_name = ? AND deliveries.meanwhile = 'reopened'",
    'finding group',
)
DROP_IF_CLOSED = Sql(
    'DELETE FROM deliveries WHERE deliveries.finding = ? AND deliveries.group_name = ? AND '
    "deliveries.meanwhile = 'closed'",
    'finding group',
)
DROP_UNLESS_REOPENED = Sql(
    'DELETE FROM deliveries WHERE deliveries.finding = ? AND deliveries.group_name = ? AND '
    "deliveries.meanwhile != 'reopened'",
    'finding group',
)
WITH_FINGERPRINTS = Sql(
    'SELECT fingerprints.fingerprint, fingerprints.record FROM fingerprints WHERE '
    'fingerprints.fingerprint IN ({})',
)
GROUPS = Sql('SELECT consumer_groups.name FROM consumer_groups')
NEXT_DELIVERY = Sql(
    'SELECT deliveries.finding, deliveries.group_name, deliveries.attempts, deliveries.due_at FROM'
    " deliveries WHERE deliveries.group_name = ? AND deliveries.state = 'waiting' AND "
    'deliveries.due_at <= ? ORDER BY deliveries.severity_rank, deliveries.position LIMIT 1',
    'group now',
)
OVERDUE_LEASES = Sql(
    'SELECT deliveries.finding, deliveries.group_name, deliveries.attempts, deliveries.due_at FROM'
    " deliveries WHERE deliveries.group_name = ? AND deliveries.state = 'leased' AND "
    'deliveries.due_at <= ?',
    'group now',
)
DUE_PAST = Sql(
    'SELECT deliveries.finding, deliveries.group_name, deliveries.attempts, deliveries.due_at FROM'
    ' deliveries WHERE deliveries.group_name = ? AND deliveries.due_at > ?',
    'group time',
)
LEASE_WITH_TOKEN = Sql(
    'SELECT deliveries.finding, deliveries.group_name, deliveries.attempts, deliveries.due_at FROM'
    " deliveries WHERE deliveries.token = ? AND deliveries.state = 'leased'",
    'token',
)
PARKED_DELIVERIES = Sql(
    'SELECT deliveries.finding, deliveries.group_name, deliveries.attempts, deliveries.due_at FROM'
    " deliveries WHERE deliveries.group_name = ? AND deliveries.state = 'parked' ORDER BY "
    'deliveries.position',
    'group',
)
ANY_DUE = Sql(
    'SELECT 1 AS anon_1 FROM deliveries WHERE deliveries.group_name = ? AND deliveries.state IN '
    "('waiting', 'leased') AND (deliveries.state = 'waiting' OR deliveries.due_at <= ?) LIMIT 1",
    'group now',
)
OPEN_BY_SEVERITY = Sql(
    'SELECT deliveries.severity_rank, count(*) AS count_1 FROM deliveries WHERE '
    "deliveries.group_name = ? AND deliveries.meanwhile != 'closed' GROUP BY "
    'deliveries.severity_rank',
    'group',
)
BACKLOG = Sql(
    "SELECT count(*) AS count_1, count(CASE WHEN (deliveries.state = 'leased' AND "
    'deliveries.due_at > ?) THEN 1 END) AS count_2, min(deliveries.opened_at) AS min_1 FROM '
    "deliveries WHERE deliveries.group_name = ? AND deliveries.meanwhile != 'closed'",
    'now group',
)
STUCK_DELIVERIES = Sql(
    'SELECT deliveries.finding, deliveries.attempts, deliveries.state, deliveries.failure FROM '
    "deliveries WHERE deliveries.group_name = ? AND deliveries.meanwhile != 'closed' AND "
    "(deliveries.state = 'parked' OR deliveries.state = 'leased' AND deliveries.due_at <= ? AND "
    'deliveries.attempts >= ?) ORDER BY deliveries.severity_rank, deliveries.position',
    'group now attempts',
)
CREATE_FOUND_EVENTS = Sql(
    'CREATE TABLE found_events ( number INTEGER NOT NULL, position INTEGER NOT NULL, copy_number '
    'INTEGER NOT NULL, id TEXT NOT NULL, header TEXT NOT NULL, digest TEXT, hash TEXT, PRIMARY KEY'
    ' (number) )',
)
CREATE_FOUND_INDEX = Sql('CREATE INDEX found_by_position ON found_events (position, copy_number)')
CREATE_FOUND_BODIES = Sql(
    'CREATE TABLE found_bodies ( digest TEXT NOT NULL, copy_number INTEGER NOT NULL, salt TEXT NOT'
    ' NULL, body TEXT NOT NULL, PRIMARY KEY (digest) )',
)
CREATE_FOUND_STATES = Sql(
    'CREATE TABLE found_states ( uid TEXT NOT NULL, position INTEGER NOT NULL, state TEXT NOT '
    'NULL, PRIMARY KEY (uid) )',
)
KEEP_FOUND_EVENT = Sql(
    'INSERT INTO found_events (position, copy_number, id, header, digest, hash) VALUES (?, ?, ?, '
    '?, ?, ?)',
    'position copy_number id header digest hash',
)
KEEP_FOUND_BODY = Sql(
    'INSERT INTO found_bodies (digest, copy_number, salt, body) VALUES (?, ?, ?, ?) ON CONFLICT DO'
    ' NOTHING',
    'digest copy_number salt body',
)
KEEP_FOUND_STATE = Sql(
    'INSERT INTO found_states (uid, position, state) VALUES (?, ?, ?) ON CONFLICT (uid) DO UPDATE '
    'SET position = excluded.position, state = excluded.state',
    'uid position state',
)
FOUND_AT = Sql(
    'SELECT found_events.copy_number, found_events.header, found_events.digest, found_events.hash '
    'FROM found_events WHERE found_events.position = ? ORDER BY found_events.copy_number',
    'position',
)
LAST_FOUND = Sql('SELECT max(found_events.position) AS max_1 FROM found_events')
FOUND_BODY = Sql(
    'SELECT found_bodies.copy_number, found_bodies.salt, found_bodies.body FROM found_bodies WHERE'
    ' found_bodies.digest = ?',
    'digest',
)
FOUND_UIDS = Sql(
    'SELECT found_states.uid, found_states.position FROM found_states ORDER BY '
    'found_states.position',
)
FOUND_STATE = Sql('SELECT found_states.state FROM found_states WHERE found_states.uid = ?', 'uid')
FORK_OF_COPY = Sql(
    'SELECT min(found_events.position) AS min_1 FROM found_events, found_events AS theirs WHERE '
    'found_events.copy_number = ? AND theirs.position = found_events.position AND '
    'theirs.copy_number < found_events.copy_number AND theirs.id != found_events.id AND '
    'theirs.hash != found_events.hash',
    'copy',
)
DROP_COPY_FROM = Sql(
    'DELETE FROM found_events WHERE found_events.copy_number = ? AND found_events.position >= ?',
    'copy position',
)
CREATE_TALLY = Sql(
    'CREATE TABLE tally ( name TEXT NOT NULL, count INTEGER NOT NULL, PRIMARY KEY (name) ) WITHOUT'
    ' ROWID',
)
UPSERT_TALLY = Sql(
    'INSERT INTO tally (name, count) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET count = '
    'excluded.count',
    'name count',
)
TALLY_OF = Sql('SELECT tally.count FROM tally WHERE tally.name = ?', 'name')
CREATE_VECTORS = Sql(
    'CREATE TABLE IF NOT EXISTS vectors ( position INTEGER NOT NULL, changed INTEGER NOT NULL, '
    'kind TEXT NOT NULL, created_at TEXT NOT NULL, vector BLOB NOT NULL, PRIMARY KEY (position), '
    'UNIQUE (changed) )',
)
REPLACE_VECTOR = Sql(
    'INSERT OR REPLACE INTO vectors (position, changed, kind, created_at, vector) VALUES (?, ?, ?,'
    ' ?, ?)',
    'position changed kind created_at vector',
)
ANY_VECTOR = Sql('SELECT vectors.position FROM vectors LIMIT 1')
VECTORS_CHANGED = Sql(
    'SELECT vectors.position, vectors.changed, vectors.kind, vectors.created_at, vectors.vector '
    'FROM vectors WHERE vectors.changed > ? ORDER BY vectors.changed',
    'after',
)
