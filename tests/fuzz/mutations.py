"""Harms a file in the ways that parsers trip over: its bytes, its lines, or its JSON values."""

import json
from contextlib import suppress

FRAGMENTS = [
    *(
        b"\n",
        b"\r",
        b"\t",
        b" ",
        b"\xff",
        b"\xef\xbb\xbf",
        b"\\ud800",
        b"-",
        b"|",
        b":",
        b"**",
        b"`",
    ),
    *(
        b"\n---\n",
        b"\n```\n",
        b"\n# ",
        b"\n## \n",
        b"\n- [ ] ",
        b"\n- [x]\n",
        b"\n|-|-|\n",
        b"<!--",
    ),
    *(b"\n===\n", b"> " * 80, b"[" * 300, b"9" * 5000, b"0000-00-00", b"9999-12-31T23:59-23:59"),
    *(b"0001-01-01T00:00+14:00", b"31.02.2026", b"Status: ", b"Superseded by ", b"FOLLOW-UP:"),
    *(b"!!binary ", b"&a [*a]", b"{}", b"<info added on ", b"ADR-", b"](%zz", b"http://["),
    *(each.encode() for each in ("²", "٣", "İ", "\u2028", "\x85", "\x0c", "①", "数")),
]
VALUES = [
    *(
        None,
        True,
        -1,
        0,
        1.5,
        1e308,
        2**63,
        10**30,
        "",
        " ",
        "\0",
        "\ud800",
        "²",
        "9" * 5000,
        "{0}",
    ),
    *("http://[", "0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-23:59", "x", "../..", "a:b"),
    *([], {}, [None], [[]], [{}], [1], ["x"], {"id": []}, {"text": 1}, {"index": -1}),
]


def mutated(chance, data):
    for _ in range(chance.randint(1, 5)):
        is_json = data[:1] in (b"{", b"[") and chance.random() < 0.85
        data = (_in_json if is_json else chance.choice([_in_bytes, _in_lines]))(chance, data)
    return data


def with_other_value(chance, document):
    places = list(_places(document))
    if places:
        container, key = chance.choice(places)
        if chance.random() < 0.2:
            del container[key]
        else:
            container[key] = json.loads(json.dumps(chance.choice(VALUES)))
    return document


def _places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def _in_json(chance, data):
    with suppress(ValueError, RecursionError):
        return json.dumps(with_other_value(chance, json.loads(data))).encode()
    lines = data.split(b"\n")
    at = chance.randrange(len(lines))
    with suppress(ValueError, RecursionError):
        lines[at] = json.dumps(with_other_value(chance, json.loads(lines[at]))).encode()
    return b"\n".join(lines)


def _in_bytes(chance, data):
    # Statuses, dates and front matter are near the top.
    at = chance.randint(0, min(len(data), chance.choice([300, 10**9])))
    removed = chance.choice([0, 0, 0, 1, 5, 40, len(data)])
    return data[:at] + chance.choice(FRAGMENTS) + data[at + removed :]


def _in_lines(chance, data):
    lines = data.split(b"\n")
    at = chance.randrange(len(lines))
    line, other = lines[at], chance.choice(lines)
    start = line[: chance.randint(0, min(len(line), 14))]
    lines[at : at + 1] = chance.choice(
        [[], [line, other], [start], [start + chance.choice(FRAGMENTS)], [b"  " + line]]
    )
    return b"\n".join(lines)
