"""A file that is not as its writer left it is named and skipped, and takes nothing away."""

import json
import random

import pytest

from ledger.errors import UnreadableSource
from ledger.share import file_format
from tests.share.support import call, clone, made_records, shared_files

SPOILED = {
    "It was edited: a text": lambda data: data.replace(b"Use timers", b"Use cron"),
    "It was edited or renamed": lambda data: data.replace(b"proposed", b"accepted"),
    "It is cut short: line": lambda data: data[:-30],
    "It is cut short: some": lambda data: data.splitlines(True)[0],
    "It is cut short: the text": lambda data: b"".join(data.splitlines(True)[:2]),
    "It is empty": lambda data: b"",
    "It is damaged": lambda data: data.decode().encode("utf-16"),
    "It is not a shared file": lambda data: b'{"kind": "task"}',
    "It has format 2": lambda data: data.replace(b'"format":1', b'"format":2') + b"<new>",
    "It is over the limit": lambda data: data + b" " * 5000,
    "Text was taken out": lambda data: file_format.without_text(data, file_format.records_in(data)),
}


@pytest.fixture
def file(first):
    call(first, "add", "decision", "Use timers")
    first.commit()
    return shared_files(first)[0]


def test_a_spoiled_file_is_named_and_is_read_once_it_is_whole(first, file, monkeypatch):
    monkeypatch.setattr(file_format, "LARGEST_FILE", 5000)
    second, whole = clone(first, "second"), file.read_bytes()
    [copy] = shared_files(second)

    for cause, spoil in SPOILED.items():
        for path in (file, copy):
            path.write_bytes(spoil(whole))
        listed = call(second, "list")
        assert listed.total == 0
        assert f"{file.name} was skipped: {cause}" in listed.degraded[0]
        assert call(first, "show", "DEC-1").title == "Use timers"
    assert call(second, "sync").skipped[0].path.endswith(file.name)

    copy.write_bytes(b"\xef\xbb\xbf" + whole.replace(b"\n", b"\r\n") + b"\r\n")
    file.unlink()
    assert made_records(second) == made_records(first) != {}
    assert call(second, "list").degraded == []


def test_sync_on_the_writers_machine_publishes_again_what_a_damaged_file_held(first, file):
    file.write_bytes(file.read_bytes()[:-30])
    first.commit()

    assert "1 change(s) were published again" in call(first, "sync").warnings[0]
    assert call(first, "sync").warnings == []
    first.commit()
    assert call(clone(first, "second"), "show", "DEC-1").title == "Use timers"


def test_a_well_hashed_file_with_wrong_values_is_skipped_or_harmless(first, file):
    header, row, text = map(json.loads, file.read_bytes().splitlines())
    row["set"] |= text["text"] | {"links": [], "fields": {}, "tags": [], "parent_uid": None}
    del row["digest"]
    junk = [None, 7, True, "", "x" * 300, "9999-12-31T23:59:59.999999Z", [[]], [7], {"a": {}}, [{}]]
    places = [(key,) for key in (*row, "closes", "from", "name")]
    places += [("by", "role"), ("by", "name"), *(("set", key) for key in (*row["set"], "origin"))]
    chance, refused = random.Random(0), 0
    for *outer, key in places:
        for value in junk:
            bad = json.loads(json.dumps(row))
            bad |= {"id": f"e{chance.getrandbits(100):025x}", "new": chance.random() < 0.7}
            bad["record"] = f"r{chance.getrandbits(100):025x}" if bad["new"] else row["record"]
            for once in () if bad["new"] else ("id", "created_at"):
                del bad["set"][once]
            (bad[outer[0]] if outer else bad)[key] = value
            digest, content = file_format.file_of(
                header["writer"], "m", [[json.dumps(bad).encode()]]
            )
            path = file.with_name(f"x-{digest}.jsonl")
            path.write_bytes(content)
            try:
                file_format.read_changes(path)
            except UnreadableSource:
                refused += 1

    assert len(call(first, "sync").skipped) >= refused > len(places) * len(junk) // 2
    assert call(first, "recall", "timers").hits
    assert call(first, "verify").ok
