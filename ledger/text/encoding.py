"""Bytes become text here."""

from typing import TYPE_CHECKING

from ledger.errors import UnreadableSource

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

# In order of preference. The library's own ranking reads one real UTF-8 note in twenty as cp1252.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "utf_16_le", "utf_16_be"]
# Notes with tables and code look messier to the library than the prose that it expects.
_MOST_MESS = 0.5


def decode(data: bytes) -> str:
    """Without a byte order mark. Raises `UnreadableSource`."""
    if (match := _match(data)) is None:
        raise UnreadableSource(
            "It is not text in UTF-8, UTF-16 or Windows-1252.", "Save it as UTF-8."
        )
    return str(match)


def decode_loosely(start: bytes) -> str:
    """For a glance at something that may be cut off or binary. Never raises."""
    return start.decode(encoding_of(start), "replace")


def encoding_of(start: bytes) -> str:
    """The codec for a stream that starts so. It drops a byte order mark."""
    # In each of the encodings, two ASCII bytes at a multiple of four begin a character.
    ends = (end for end in range((len(start) - 2) & ~3, 0, -4) if start[end : end + 2].isascii())
    match = _match(start[: next(ends, None)])
    return "utf_8_sig" if match is None or match.encoding == "utf_8" else match.encoding


def _match(data: bytes) -> "CharsetMatch | None":
    from charset_normalizer import from_bytes

    found = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=_MOST_MESS, preemptive_behaviour=False
    )
    return min(found, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
