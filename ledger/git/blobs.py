"""Compares a file with git's copy by its content, since `git diff` would run filters."""

import hashlib


def is_blob(content: bytes, name: str) -> bool:
    return name in blob_names(content, ("sha1" if len(name) == 40 else "sha256",))


def blob_names(content: bytes, algorithms: tuple[str, ...] = ("sha1", "sha256")) -> set[str]:
    """What git may call it: under either hash, with or without its Windows line ends."""
    return {
        hashlib.new(algorithm, b"blob %d\0%b" % (len(each), each)).hexdigest()
        for each in {content, content.replace(b"\r\n", b"\n")}
        for algorithm in algorithms
    }
