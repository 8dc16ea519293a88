-- Storage format 1

CREATE TABLE meta (
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (name)
);

CREATE TABLE events (
    position BIGINT NOT NULL,
    id TEXT NOT NULL,
    record TEXT NOT NULL,
    version BIGINT NOT NULL,
    type TEXT NOT NULL,
    header TEXT NOT NULL,
    digest TEXT NOT NULL,
    hash TEXT NOT NULL,
    PRIMARY KEY (position),
    UNIQUE (record, version),
    UNIQUE (id)
);

CREATE TABLE bodies (
    position BIGINT NOT NULL,
    salt TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (position)
);

CREATE TABLE records (
    position BIGINT NOT NULL,
    uid TEXT NOT NULL,
    kind TEXT NOT NULL,
    status TEXT NOT NULL,
    severity_rank BIGINT NOT NULL,
    source TEXT,
    created_at TEXT NOT NULL,
    changed BIGINT NOT NULL,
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
    number BIGINT,
    PRIMARY KEY (alias, record)
);

CREATE INDEX aliases_by_number ON aliases (prefix, number);

CREATE TABLE links (
    target TEXT NOT NULL,
    type TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (target, type, record)
);

CREATE INDEX links_by_type ON links (type);

CREATE TABLE streams (
    uid TEXT NOT NULL,
    noun TEXT NOT NULL,
    version BIGINT NOT NULL,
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
    severity_rank BIGINT NOT NULL,
    position BIGINT NOT NULL,
    opened_at TEXT NOT NULL,
    state TEXT NOT NULL,
    attempts BIGINT NOT NULL,
    due_at TEXT NOT NULL,
    meanwhile TEXT NOT NULL,
    token BIGINT,
    failure TEXT,
    PRIMARY KEY (finding, group_name)
);

CREATE INDEX deliveries_in_order ON deliveries (group_name, state, severity_rank, position, due_at);

CREATE INDEX ix_deliveries_token ON deliveries (token);

CREATE TABLE fingerprints (
    fingerprint TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (fingerprint, record)
);

CREATE OR REPLACE FUNCTION ledger_refuse() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE integrity_constraint_violation USING MESSAGE = 'the log is append-only';
END $$;

CREATE OR REPLACE FUNCTION ledger_at_the_end() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF NEW.position <> (SELECT coalesce(max(position), 0) + 1 FROM events) THEN
    RAISE integrity_constraint_violation USING MESSAGE = 'the log is append-only';
  END IF;
  RETURN NEW;
END $$;

CREATE OR REPLACE FUNCTION ledger_only_erased() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF NOT EXISTS (SELECT 1 FROM events own JOIN events later ON later.record = own.record
    WHERE own.position = OLD.position AND later.position > own.position
    AND later.type LIKE '%.erased') THEN
    RAISE integrity_constraint_violation USING MESSAGE = 'the log is append-only';
  END IF;
  RETURN OLD;
END $$;

CREATE OR REPLACE FUNCTION ledger_announce() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NOTIFY recall_ledger;
  RETURN NULL;
END $$;

DO $$ BEGIN EXECUTE format(
  'ALTER FUNCTION ledger_at_the_end SET search_path = %I, pg_temp SET enable_seqscan = off',
  current_schema());
END $$;

DO $$ BEGIN EXECUTE format(
  'ALTER FUNCTION ledger_only_erased SET search_path = %I, pg_temp SET enable_seqscan = off',
  current_schema());
END $$;

CREATE TRIGGER events_no_change BEFORE UPDATE OR DELETE OR TRUNCATE ON events
  FOR EACH STATEMENT EXECUTE FUNCTION ledger_refuse();

CREATE TRIGGER events_at_the_end BEFORE INSERT ON events
  FOR EACH ROW EXECUTE FUNCTION ledger_at_the_end();

CREATE TRIGGER events_announced AFTER INSERT ON events
  FOR EACH STATEMENT EXECUTE FUNCTION ledger_announce();

CREATE TRIGGER bodies_no_change BEFORE UPDATE OR TRUNCATE ON bodies
  FOR EACH STATEMENT EXECUTE FUNCTION ledger_refuse();

CREATE TRIGGER bodies_only_erased BEFORE DELETE ON bodies
  FOR EACH ROW EXECUTE FUNCTION ledger_only_erased();

ALTER TABLE bodies ALTER body SET STATISTICS 0;

ALTER TABLE records ALTER state SET STATISTICS 0;

ALTER TABLE streams ALTER state SET STATISTICS 0;
