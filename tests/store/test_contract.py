"""What every backend promises."""

import pytest

from ledger import errors
from ledger.model.drafts import Draft
from ledger.model.events import Actor
from ledger.store import format, limits
from ledger.store.reader import Where
from tests.store.support import add_tasks, sql, start, store_of, titles

pytestmark = pytest.mark.usefixtures("backend")


def task(title, **more):
    return Draft("task", title, **more).attributes()


def test_an_acknowledged_write_is_read_by_another_process_after_a_sudden_end(project):
    with start(project, "ledger.add('task', 'Ship it'); import os; os._exit(0)") as writer:
        assert writer.wait() == 0
    with project.open() as ledger:
        assert titles(ledger) == ["Ship it"]


def test_a_failed_transaction_leaves_no_event_no_state_and_no_gap(project):
    with store_of(project) as store:
        before = store.reader.log.head()
        with pytest.raises(ZeroDivisionError), store.transaction(Actor()) as transaction:
            transaction.create(task("Half done", tags=["x"]))
            assert transaction.reader.count(Where()) == 1
            assert store.reader.count(Where()) == 0
            raise ZeroDivisionError
        assert store.reader.log.head() == before
        with store.transaction(Actor()) as transaction:
            assert transaction.create(task("Whole")).position == before.position + 1
        assert store.verify().problems == []


def test_an_event_whose_projection_cannot_be_written_is_not_kept(project, any_ledger):
    events = any_ledger.log().total
    sql(project, "DROP TABLE links")
    with pytest.raises(errors.StoreDamaged, match="links"):
        any_ledger.add("task", "Tagged", tags=["x"])
    assert any_ledger.log().total == events
    any_ledger.rebuild()
    assert any_ledger.add("task", "Tagged", tags=["x"]).stored == "recorded"


def test_a_change_made_from_an_old_version_is_refused(project, any_ledger):
    seen = any_ledger.add("task", "Contested")
    with project.open() as rival:
        rival.set(seen.id, "done", expected_version=seen.version)
    with pytest.raises(errors.VersionConflict):
        any_ledger.set(seen.id, "cancelled", expected_version=seen.version)
    assert any_ledger.show(seen.id).status == "done"


def test_a_retry_with_the_same_key_adds_nothing_and_says_so(project, any_ledger):
    first = any_ledger.add("task", "Once", key="job-7")
    with project.open() as retrying:
        again = retrying.add("task", "Once", key="job-7")
    assert (again.stored, again.uid) == ("unchanged", first.uid)
    assert titles(any_ledger) == ["Once"]


def test_a_repeated_event_id_is_refused_and_is_not_called_damage(project):
    with store_of(project) as store:
        with store.transaction(Actor()) as transaction:
            transaction.create(task("First"), event_id="same")
        with pytest.raises(errors.StoreError) as refusal, store.transaction(Actor()) as transaction:
            transaction.create(task("Second"), event_id="same")
        assert refusal.type is errors.StoreError
        assert store.reader.count(Where()) == 1


def test_the_database_itself_refuses_to_change_the_log(project, backend):
    add_tasks(project, 2)
    statements = [
        "UPDATE events SET type = 'task.revised'",
        "DELETE FROM events WHERE position = (SELECT max(position) FROM events)",
        "UPDATE bodies SET body = '{}'",
        "DELETE FROM bodies WHERE position = 2",
        "INSERT INTO events VALUES (99, 'a', 'b', 1, 'c', 'd', 'e', 'f')",
    ]
    if backend == "sqlite":
        statements += [
            "INSERT OR REPLACE INTO events SELECT * FROM events WHERE position = 2",
            "INSERT OR REPLACE INTO bodies VALUES (2, '', '{}')",
        ]
    else:
        statements += [
            "TRUNCATE events",
            "TRUNCATE bodies",
            "INSERT INTO bodies VALUES (2, '', '') ON CONFLICT (position) DO UPDATE SET body = ''",
        ]
    for statement in statements:
        with pytest.raises(Exception, match="append-only"):
            sql(project, statement)
    with project.open() as ledger:
        assert ledger.verify().ok


def test_awkward_values_come_back_as_they_went_in(any_ledger):
    text = "100% of 'quotes'? $1 %s \\ \u2028 日本語 🙂"
    fields = {"big": 1e16, "nested": {"b": [1, None], "a": True}}
    long_tag = "".join(chr(0x4E00 + number * 7) for number in range(2000))
    added = any_ledger.add("fact", "Odd", text=text + "\0\ud83d", fields=fields, tags=[long_tag])
    shown = any_ledger.show(added.id)
    assert (shown.text, shown.fields) == (text + "\ufffd\ufffd", fields)
    assert any_ledger.list(tag=long_tag).total == 1
    assert any_ledger.verify().ok


def test_a_write_waits_for_the_lock_only_so_long_and_a_new_record_is_then_queued(
    project, any_ledger
):
    first = any_ledger.add("task", "First")
    any_ledger.lock_timeout = 0.05
    with store_of(project) as rival, rival.transaction(Actor()):
        assert titles(any_ledger) == ["First"]
        with pytest.raises(errors.StoreUnavailable, match="locked"):
            any_ledger.set(first.id, "done")
        assert any_ledger.add("task", "Second").stored == "queued"
    assert titles(any_ledger) == ["First", "Second"]


def test_reads_in_a_snapshot_see_one_state(project, any_ledger):
    with store_of(project) as store, store.reader.connection.snapshot():
        assert store.reader.count(Where()) == 0
        any_ledger.add("task", "Meanwhile")
        assert store.reader.count(Where()) == 0
    assert titles(any_ledger) == ["Meanwhile"]


def test_values_over_the_limits_are_refused_and_those_at_them_are_kept(any_ledger):
    nested = "core"
    for _ in range(100_000):
        nested = [nested]
    with pytest.raises(errors.InvalidInput, match="nested"):
        any_ledger.add("fact", "Deep", fields={"value": nested})
    with pytest.raises(errors.InvalidInput, match="over the limit of 4,000,000"):
        any_ledger.add("fact", "Long", text="x" * (limits.MAX_EVENT_CHARACTERS + 1))
    endless = []
    endless.append(endless)
    with pytest.raises(errors.InvalidInput):
        any_ledger.add("fact", "Endless", fields={"value": endless})
    assert titles(any_ledger) == []
    longest = "x" * (limits.MAX_EVENT_CHARACTERS - 1000)
    assert any_ledger.add("fact", "Long", text=longest).text == longest


def test_every_file_of_the_store_is_private(project, any_ledger):
    any_ledger.add("finding", "An open door")
    any_ledger.rebuild()
    any_ledger.check("Shut the open door.", session="one")
    entries = [project.store, *project.store.iterdir()]
    assert [path.name for path in entries if path.stat().st_mode & 0o077] == []


def test_the_hand_written_reads_fit_the_tables(project, any_ledger):
    parent = any_ledger.add("task", "Parent", id="job-1", tags=["db"], retires=["old"])
    child = any_ledger.add("finding", "Child", parent="job-1", fields={"path": "a.py"})
    with store_of(project) as store:
        reader, head = store.reader, store.reader.log.head()
        assert reader.get(child.uid).parent == "job-1"
        for where in (Where(["task"], ["open"]), Where(tag="db"), Where(retiring=True)):
            assert [each.uid for each in reader.records(where)] == [parent.uid]
        assert reader.count(Where(paths=["a.py"], severity="medium")) == 1
        assert reader.count(Where(source_uid="none")) == 0
        for order in ("newest", "changed"):
            assert reader.records(Where(), order, limit=1)[0].uid == child.uid
        assert reader.records(Where(), "severity", offset=1)[0].uid == child.uid
        assert reader.counts() == {("task", "open"): 1, ("finding", "open"): 1}
        assert reader.changed_between(parent.position, head.position, 5)[0][1].uid == child.uid
        assert reader.count_changed_after(parent.position) == 1
        assert (reader.knows_prefix("job"), reader.highest_number("job")) == (True, (1, False))
        assert reader.pointing_at([parent.uid]) == {child.uid}
        assert reader.streams("ledger") == [reader.stream("ledger")]
        assert reader.log.holds(head)
        created = reader.log.latest(1, types=["task.recorded"])
        assert created == reader.log.of_record(parent.uid) == [reader.log.with_id(created[0].id)]


def test_a_newer_format_is_refused_even_by_a_ledger_that_is_already_open(project, any_ledger):
    any_ledger.add("task", "Before")
    sql(project, "UPDATE meta SET value = '99' WHERE name = 'format'")
    with pytest.raises(errors.FormatTooNew):
        any_ledger.add("task", "After")
    done = project.run("list")
    assert done.returncode == 2
    assert "format 99" in done.stderr and "Upgrade" in done.stderr


@pytest.fixture
def next_format(monkeypatch):
    def upgrade_with(step):
        monkeypatch.setitem(format.MIGRATIONS, format.FORMAT_VERSION, step)
        monkeypatch.setattr(format, "FORMAT_VERSION", format.FORMAT_VERSION + 1)

    return upgrade_with


def test_an_older_store_is_upgraded_once_on_opening(project, next_format):
    add_tasks(project, 1)
    next_format(lambda connection: connection.execute("CREATE TABLE later (n INTEGER)"))
    for _ in range(2):
        with project.open() as ledger:
            assert titles(ledger) == ["Task number 0"]
    assert sql(project, "SELECT count(*) FROM later") == [(0,)]


def test_a_failed_upgrade_changes_nothing_and_leaves_no_usable_handle(project, next_format):
    def half_way(connection):
        connection.execute("CREATE TABLE later (n INTEGER)")
        connection.execute("DELETE FROM records")
        raise RuntimeError("the second step broke")

    add_tasks(project, 1)
    next_format(half_way)
    with project.open() as ledger:
        for attempt in (ledger.list, lambda: ledger.add("task", "Into the old format")):
            with pytest.raises(errors.StoreError, match="the second step broke"):
                attempt()
    with pytest.raises(Exception, match="later"):
        sql(project, "SELECT * FROM later")
    assert project.json("list")["total"] == 1


def erase_by_hand(store, record):
    with store.transaction(Actor()) as transaction:
        transaction.append(record.uid, record.version + 1, "fact.erased")
        transaction.settle()
        transaction.connection.execute("DELETE FROM bodies WHERE position = ?", [record.position])


def database_bytes(project, request):
    if request.getfixturevalue("backend") == "sqlite":
        return b"".join(path.read_bytes() for path in project.store.glob("ledger.db*"))
    sql(project, "CHECKPOINT")
    [(number,)] = sql(project, "SELECT oid FROM pg_database WHERE datname = current_database()")
    folder = request.getfixturevalue("postgres").data / "base" / str(number)
    return b"".join(path.read_bytes() for path in folder.iterdir())


def test_a_purge_leaves_no_byte_of_an_erased_body(project, request):
    with project.open() as ledger:
        record = ledger.add("fact", "The xylophone is hidden", tags=["xylophone"])
    assert b"xylophone" in database_bytes(project, request)
    with store_of(project) as store:
        erase_by_hand(store, record)
        store.backend.purge(10)
        assert store.verify().problems == []
        assert b"xylophone" not in database_bytes(project, request)


def test_a_purge_says_so_when_a_reader_keeps_the_old_bytes_alive(project, any_ledger):
    record = any_ledger.add("fact", "The xylophone is hidden")
    with store_of(project) as slow, store_of(project) as store:
        with slow.reader.connection.snapshot():
            assert slow.reader.get(record.uid)
            erase_by_hand(store, record)
            with pytest.raises(errors.StoreUnavailable, match="still reading"):
                store.backend.purge(0.1)
        store.backend.purge(10)
