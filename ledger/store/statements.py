"""Compiled from `tables.py` by `scripts/write_statements.py`. Do not edit.

An insert takes the columns in the table's order, and a delete takes the primary key.
"""

INSERT_META = "INSERT INTO meta (name, value) VALUES (?, ?)"
INSERT_EVENT = (
    "INSERT INTO events (position, id, record, version, type, header, digest, hash) VALUES (?, ?, "
    "?, ?, ?, ?, ?, ?)"
)
INSERT_BODY = "INSERT INTO bodies (position, salt, body) VALUES (?, ?, ?)"
UPSERT_RECORD = (
    "INSERT INTO records (position, uid, kind, status, severity_rank, source, created_at, changed, "
    "state) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (position) DO UPDATE SET status = "
    "excluded.status, severity_rank = excluded.severity_rank, source = excluded.source, created_at "
    "= excluded.created_at, changed = excluded.changed, state = excluded.state"
)
UPSERT_STREAM = (
    "INSERT INTO streams (uid, noun, version, state) VALUES (?, ?, ?, ?) ON CONFLICT (uid) DO "
    "UPDATE SET version = excluded.version, state = excluded.state"
)
INSERT_ALIAS = "INSERT INTO aliases (alias, record, prefix, number) VALUES (?, ?, ?, ?)"
DELETE_ALIAS = "DELETE FROM aliases WHERE aliases.alias = ? AND aliases.record = ?"
INSERT_LINK = "INSERT INTO links (target, type, record) VALUES (?, ?, ?)"
DELETE_LINK = "DELETE FROM links WHERE links.target = ? AND links.type = ? AND links.record = ?"
