"""Compares a file with git's copy by its content, since `git diff` would run filters."""

import hashlib


def blob_names(content: bytes) -> set[str]:
    """What git may call it: under either hash, with or without its Windows line ends."""
    return {
        hashlib.new(algorithm, b"blob %d\0%b" % (len(each), each)).hexdigest()
        for each in {content, content.replace(b"\r\n", b"\n")}
        for algorithm in ("sha1", "sha256")
    }
