"""The triggers that keep the log append-only on a server, and that wake its followers."""

CHANNEL = "recall_ledger"

_REFUSE = "RAISE integrity_constraint_violation USING MESSAGE = 'the log is append-only';"
_FUNCTIONS = {
    "ledger_refuse": _REFUSE,
    "ledger_at_the_end": (
        "IF NEW.position <> (SELECT coalesce(max(position), 0) + 1 FROM events) THEN\n"
        f"    {_REFUSE}\n"
        "  END IF;\n"
        "  RETURN NEW;"
    ),
    "ledger_only_erased": (
        "IF NOT EXISTS (SELECT 1 FROM events own JOIN events later ON later.record = own.record\n"
        "    WHERE own.position = OLD.position AND later.position > own.position\n"
        "    AND later.type LIKE '%.erased') THEN\n"
        f"    {_REFUSE}\n"
        "  END IF;\n"
        "  RETURN OLD;"
    ),
    "ledger_announce": f"NOTIFY {CHANNEL};\n  RETURN NULL;",
}
# name -> (when, for each, function). TRUNCATE fires only statement triggers.
TRIGGERS = {
    "events_no_change": (
        "BEFORE UPDATE OR DELETE OR TRUNCATE ON events",
        "STATEMENT",
        "ledger_refuse",
    ),
    "events_at_the_end": ("BEFORE INSERT ON events", "ROW", "ledger_at_the_end"),
    "events_announced": ("AFTER INSERT ON events", "STATEMENT", "ledger_announce"),
    "bodies_no_change": ("BEFORE UPDATE OR TRUNCATE ON bodies", "STATEMENT", "ledger_refuse"),
    "bodies_only_erased": ("BEFORE DELETE ON bodies", "ROW", "ledger_only_erased"),
}
# Otherwise any role could stand a temporary table in for `events`. Without sequential scans, a
# plan made while the log was tiny stays right as it grows.
_PINNED = (
    "DO $$ BEGIN EXECUTE format(\n"
    "  'ALTER FUNCTION {} SET search_path = %I, pg_temp SET enable_seqscan = off',\n"
    "  current_schema());\n"
    "END $$"
)
# The planner's samples would be copies of the text, out of erasure's reach.
_UNSAMPLED = (("bodies", "body"), ("records", "state"), ("streams", "state"))


def statements() -> list[str]:
    return [
        *(
            f"CREATE OR REPLACE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$\n"
            f"BEGIN\n  {body}\nEND $$"
            for name, body in _FUNCTIONS.items()
        ),
        *(_PINNED.format(name) for name in ("ledger_at_the_end", "ledger_only_erased")),
        *(
            f"CREATE TRIGGER {name} {when}\n  FOR EACH {each} EXECUTE FUNCTION {function}()"
            for name, (when, each, function) in TRIGGERS.items()
        ),
        *(f"ALTER TABLE {table} ALTER {column} SET STATISTICS 0" for table, column in _UNSAMPLED),
    ]
