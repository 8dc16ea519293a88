"""Notices about no record that the owner marked wrong. The others are muted on their record."""

import hashlib

from ledger.store.reader import Reader, Stream


def name_of(reader: Reader, key: str) -> str:
    """Keyed, since a notice's key is a fingerprint of its message."""
    digest = hashlib.blake2b(key.encode(errors="replace"), key=reader.log.ledger_id.encode())
    return f"n{digest.hexdigest()[:25]}"


def muted(reader: Reader) -> dict[str, Stream]:
    return {each.uid: each for each in reader.streams("notice") if each.state["muted"]}
