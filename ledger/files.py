"""Writing files that are private and never seen half-written."""

import os
import sys
from importlib import import_module
from pathlib import Path


def private_folder(path: Path) -> Path:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def hashed_name(data: bytes, length: int) -> str:
    """A safe file name for anything: the start of its SHA-256."""
    try:  # As `random` does. hashlib loads OpenSSL, which is a twentieth of a hook.
        module = import_module("_sha2" if sys.version_info >= (3, 12) else "_sha256")
    except ImportError:
        module = import_module("hashlib")
    return str(module.sha256(data).hexdigest()[:length])


def open_private(path: str | Path, flags: int) -> int:
    return os.open(path, flags | os.O_CREAT | getattr(os, "O_BINARY", 0), 0o600)


def write_atomically(path: Path, content: bytes, *, durable: bool = False) -> None:
    """With `durable`, the file survives a power cut once this returns."""
    partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}.partial")
    try:
        with os.fdopen(open_private(partial, os.O_WRONLY | os.O_EXCL), "wb") as stream:
            stream.write(content)
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    if durable:
        sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
