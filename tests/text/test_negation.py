import pytest

from ledger.text.negation import is_hedged, is_kept_out, is_negated


def kept_out(sentence):
    start = sentence.index("Redis")
    return is_kept_out(sentence, start, start + len("Redis"))


@pytest.mark.parametrize(
    "sentence",
    [
        "Redis must stay deleted.",
        "Speed it up without reviving Redis.",
        "We won't add or use Redis.",
        "Do not use Memcached, Valkey or Redis.",
        "Neither Memcached nor Redis is needed.",
        "Use SQLite rather than Redis.",
        "Keep it in the process (no Redis).",
        "Migrate the sessions off Redis.",
        "Replace Redis with a table.",
        "Redis is out of scope.",
        "Redis and Memcached were rejected.",
        "The Redis client is no longer used.",
        "Redis, which we dropped in May, had the counters.",
        "Remove the calls to `cache.Redis`.",
        "~~Add Redis~~",
        "Verify that Redis is gone.",
        "Ensure Redis stays deleted.",
        "Confirm Redis no longer appears in the build.",
        "Assert the Redis client is absent.",
        "Add a guard so Redis cannot return.",
        "Make sure nobody brings Redis back.",
        "Prevent Redis from coming back.",
    ],
)
def test_kept_out(sentence):
    assert kept_out(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "Add Redis.",
        "Do not remove Redis.",
        "Don't forget to start Redis.",
        "Replace the table with Redis.",
        "Move the sessions from Postgres to Redis.",
        "Drop the table in favour of Redis.",
        "Instead of a table, use Redis.",
        "Instead of a table, sessions go in Redis.",
        "There is no cache, so add Redis.",
        "To avoid slow pages we will cache them in Redis.",
        "Use Redis, not a table.",
        "Add Redis so that pages are not slow.",
        "Use a cache (not a table) such as Redis.",
        "Keys in Redis are deleted after an hour.",
        "Why not use Redis?",
        "Verify that Redis is running.",
        "Prevent lost jobs by adding Redis.",
    ],
)
def test_asked_for(sentence):
    assert not kept_out(sentence)


def test_negation_and_hedges_are_whole_words():
    assert is_negated("It doesn’t run.")
    assert not is_negated("Note the `not` flag.")
    assert is_hedged("It might run.")
    assert not is_hedged("The mayor runs it.")
