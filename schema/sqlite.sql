-- Storage format 1

CREATE TABLE meta (
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (name)
);

CREATE TABLE events (
    position INTEGER NOT NULL,
    id TEXT NOT NULL,
    record TEXT NOT NULL,
    version INTEGER NOT NULL,
    type TEXT NOT NULL,
    header TEXT NOT NULL,
    digest TEXT NOT NULL,
    hash TEXT NOT NULL,
    PRIMARY KEY (position),
    UNIQUE (record, version),
    UNIQUE (id)
);

CREATE TABLE bodies (
    position INTEGER NOT NULL,
    salt TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (position)
);

CREATE TABLE records (
    position INTEGER NOT NULL,
    uid TEXT NOT NULL,
    kind TEXT NOT NULL,
    status TEXT NOT NULL,
    severity_rank INTEGER NOT NULL,
    source TEXT,
    created_at TEXT NOT NULL,
    changed INTEGER NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (position),
    UNIQUE (uid)
);

CREATE INDEX ix_records_changed ON records (changed);

CREATE INDEX ix_records_source ON records (source);

CREATE INDEX records_by_status ON records (kind, status);

CREATE TABLE aliases (
    alias TEXT NOT NULL,
    record TEXT NOT NULL,
    prefix TEXT,
    number INTEGER,
    PRIMARY KEY (alias, record)
)
 WITHOUT ROWID;

CREATE INDEX aliases_by_number ON aliases (prefix, number);

CREATE TABLE links (
    target TEXT NOT NULL,
    type TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (target, type, record)
)
 WITHOUT ROWID;

CREATE INDEX links_by_type ON links (type);

CREATE TABLE streams (
    uid TEXT NOT NULL,
    noun TEXT NOT NULL,
    version INTEGER NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (uid)
);

CREATE INDEX ix_streams_noun ON streams (noun);

CREATE TABLE consumer_groups (
    name TEXT NOT NULL,
    PRIMARY KEY (name)
);

CREATE TABLE deliveries (
    finding TEXT NOT NULL,
    group_name TEXT NOT NULL,
    severity_rank INTEGER NOT NULL,
    position INTEGER NOT NULL,
    opened_at TEXT NOT NULL,
    state TEXT NOT NULL,
    attempts INTEGER NOT NULL,
    due_at TEXT NOT NULL,
    meanwhile TEXT NOT NULL,
    token INTEGER,
    failure TEXT,
    PRIMARY KEY (finding, group_name)
)
 WITHOUT ROWID;

CREATE INDEX deliveries_in_order ON deliveries (group_name, state, severity_rank, position, due_at);

CREATE INDEX ix_deliveries_token ON deliveries (token);

CREATE TABLE fingerprints (
    fingerprint TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (fingerprint, record)
)
 WITHOUT ROWID;

CREATE TRIGGER events_no_update BEFORE UPDATE ON events WHEN 1
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;

CREATE TRIGGER events_no_delete BEFORE DELETE ON events WHEN 1
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;

CREATE TRIGGER events_at_the_end BEFORE INSERT ON events WHEN NEW.position IS NOT (SELECT coalesce(max(position), 0) + 1 FROM events)
  OR EXISTS (SELECT 1 FROM events WHERE id = NEW.id)
  OR EXISTS (SELECT 1 FROM events WHERE record = NEW.record AND version = NEW.version)
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;

CREATE TRIGGER bodies_no_update BEFORE UPDATE ON bodies WHEN 1
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;

CREATE TRIGGER bodies_no_replace BEFORE INSERT ON bodies WHEN EXISTS (SELECT 1 FROM bodies WHERE position = NEW.position)
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;

CREATE TRIGGER bodies_only_erased BEFORE DELETE ON bodies WHEN NOT EXISTS (SELECT 1 FROM events own JOIN events later ON later.record = own.record
  WHERE own.position = OLD.position AND later.position > own.position
  AND later.type LIKE '%.erased')
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
