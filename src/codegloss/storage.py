"""The user's cache. All of it is disposable: what is damaged or out of date is built again."""

import hashlib
import os
import pickle
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from codegloss.errors import CodeglossError

_CHECKSUM_BYTES = 8


def cache_folder(*parts: str) -> Path:
    """Return a folder in the cache, made if need be."""
    folder = Path(os.environ.get("CODEGLOSS_CACHE") or user_cache_path("codegloss"), *parts)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CodeglossError(f"{folder}: {error.strerror}; set CODEGLOSS_CACHE to a writable folder") from error
    return folder


def digest(*parts: object) -> str:
    """Return a short, stable hash of plain values."""
    return hashlib.blake2b(ascii(parts).encode(), digest_size=16).hexdigest()


def stamp(path: Path | str) -> tuple[int, ...]:
    """Return what changes whenever a file does; nothing if it is not there."""
    try:
        status = os.stat(path)  # noqa: PTH116 (making a Path takes longer than the call)
    except OSError:
        return ()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


@contextmanager
def whole_or_not_at_all(file: Path) -> Iterator[Path]:
    """Yield a path to write to, which then takes the file's place."""
    yield (draft := file.with_suffix(".partial"))
    draft.replace(file)


@cache
def code_version() -> str:
    """Return a hash of the code that cached results come from, so that no release serves another's."""
    package = Path(__file__).parent
    layers = ("source", "comments", "retrieval", "runtime", "summaries")
    files = sorted(file for layer in layers for file in (package / layer).glob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


class Store:
    """Bytes by key, shared safely between threads and processes. It forgets rather than fails."""

    def __init__(self, name: str, enabled: bool = True) -> None:
        self._name, self._enabled = name, enabled
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None

    def get(self, key: str) -> bytes | None:
        row = self._attempt(lambda db: db.execute("SELECT value FROM entries WHERE key = ?", (key,)).fetchone())
        if not row or not isinstance(row[0], bytes):
            return None
        value = row[0][_CHECKSUM_BYTES:]
        return value if row[0][:_CHECKSUM_BYTES] == _checksum(value) else None

    def put(self, key: str, value: bytes) -> None:
        self._attempt(lambda db: db.execute("REPLACE INTO entries VALUES (?, ?)", (key, _checksum(value) + value)))

    def load(self, key: str) -> Any:
        """Return the object that this version of the code saved, or None."""
        stored, version = self.get(key), code_version().encode()
        return pickle.loads(memoryview(stored)[len(version) :]) if stored and stored.startswith(version) else None

    def save(self, key: str, value: object) -> None:
        if self._enabled:
            self.put(key, code_version().encode() + pickle.dumps(value, pickle.HIGHEST_PROTOCOL))

    def _attempt[T](self, action: Callable[[sqlite3.Connection], T]) -> T | None:
        if not self._enabled:
            return None
        with self._lock:
            for _ in range(2):
                try:
                    self._connection = self._connection or self._connect()
                    return action(self._connection)
                except sqlite3.OperationalError, CodeglossError:  # locked, full or read-only
                    return None
                except sqlite3.DatabaseError:
                    self._discard()
        return None

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self._file(), timeout=30, isolation_level=None, check_same_thread=False)
        db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value BLOB)"
        )
        return db

    def _discard(self) -> None:
        self.close()
        for suffix in ("", "-wal", "-shm"):
            self._file(suffix).unlink(missing_ok=True)

    def _file(self, suffix: str = "") -> Path:
        return cache_folder() / f"{self._name}.sqlite{suffix}"

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    __del__ = close


def _checksum(value: bytes) -> bytes:
    return hashlib.blake2b(value, digest_size=_CHECKSUM_BYTES).digest()
