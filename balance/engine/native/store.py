"""The folder of compiled code and trained networks. A damaged or unwritable one costs time, never a result."""

import atexit
import contextlib
import hashlib
import os
import shutil
import tempfile
from functools import cache
from pathlib import Path

import platformdirs

MAX_BYTES = 500_000_000


@cache
def _private_folder() -> Path:
    folder = tempfile.mkdtemp(prefix="balance-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def folder() -> Path:
    """BALANCE_CACHE_DIR or the user's cache folder, or a temporary one if that can't be written."""
    with contextlib.suppress(OSError, KeyError, RuntimeError):
        chosen = os.environ.get("BALANCE_CACHE_DIR")
        path = Path(chosen or platformdirs.user_cache_dir("balance"))
        if chosen or path.is_absolute():  # with no home, the default is a literal ~
            path.mkdir(parents=True, exist_ok=True, mode=0o700)
            if os.access(path, os.W_OK):
                return path
    return _private_folder()


def has(digest: str) -> bool:
    return os.path.exists(folder() / f"{digest}.code")


def read(digest: str) -> bytes | None:
    """What was stored under a digest, if it is still whole."""
    with contextlib.suppress(OSError):
        path = folder() / f"{digest}.code"
        stored = path.read_bytes()
        if hashlib.sha256(digest.encode() + stored[32:]).digest() == stored[:32]:
            path.touch()
            return stored[32:]
        path.unlink()
    return None


def write(digest: str, data: bytes) -> None:
    write_file(f"{digest}.code", hashlib.sha256(digest.encode() + data).digest() + data)


def write_file(name: str, data: bytes) -> Path:
    with contextlib.suppress(OSError):
        handle, temporary = tempfile.mkstemp(dir=folder(), suffix=".code")
        with os.fdopen(handle, "wb") as file:
            file.write(data)
        os.replace(temporary, folder() / name)
        _prune()
    return folder() / name


def remove(digest: str) -> None:
    with contextlib.suppress(OSError):
        (folder() / f"{digest}.code").unlink()


def _prune() -> None:
    """Drop the files that were used longest ago, down to the size limit."""
    paths = [*folder().glob("*.code"), *folder().glob("learned-*.bot")]
    files = sorted(((path.stat(), path) for path in paths), key=lambda f: -f[0].st_mtime)
    size = 0
    for status, path in files:
        size += status.st_size
        if size > MAX_BYTES:
            path.unlink(missing_ok=True)
