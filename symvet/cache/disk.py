"""Rows of text in SQLite, which any number of runs may share.

Each row is sealed with a secret of the user's that is kept outside the cache's folder. So a row that was damaged,
moved to another key, written by another release or brought from another machine is never read.
Nothing that goes wrong here is an error: the rows are then missing, or are not written.
"""

from __future__ import annotations

import hmac
import os
import sqlite3
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from symvet.cache.release import release

FILE = "searches.sqlite"
MOST_BYTES = 100 * 2**20
_PATIENCE = 2.0  # seconds to wait for another run's write
_HOUR = 3600  # for which a row's time of use is left as it is
_SCHEMA = "CREATE TABLE IF NOT EXISTS pages (key BLOB PRIMARY KEY, used INTEGER, seal BLOB, text BLOB)"
_PASSING = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)  # no damage


class Disk:
    """The rows in `folder`, under the secret in the file `secret`. One thread at a time may use it."""

    def __init__(self, folder: Path, secret: Path, most_bytes: int = MOST_BYTES) -> None:
        self._file, self._secret, self._most_bytes = folder / FILE, secret, most_bytes
        self._connection: sqlite3.Connection | None = None
        self._release, self._key = b"", b""
        self._is_lost = False
        self._used: list[bytes] = []

    def get(self, name: str) -> bytes | None:
        with self._forgiving():
            if connection := self._opened():
                key = self._sealed(b"key", name.encode())[:16]
                for used, seal, text in connection.execute("SELECT used, seal, text FROM pages WHERE key = ?", [key]):
                    if type(seal) is type(text) is bytes and hmac.compare_digest(seal, self._sealed(key, text)):
                        self._used += [key] * (type(used) is not int or used < time.time() - _HOUR)
                        return text
        return None

    def put(self, texts: Mapping[str, bytes]) -> None:
        """Writes these in one transaction. Past the bound, the rows that were used longest ago make room."""
        used, self._used, now = self._used, [], int(time.time())
        with self._forgiving():
            if (texts or used) and (connection := self._opened()):
                rows = ((self._sealed(b"key", name.encode())[:16], text) for name, text in texts.items())
                with connection:
                    connection.executemany("UPDATE pages SET used = ? WHERE key = ?", ((now, key) for key in used))
                    connection.executemany(
                        "REPLACE INTO pages VALUES (?, ?, ?, ?)",
                        ((key, now, self._sealed(key, text), text) for key, text in rows),
                    )
                    self._make_room(connection)

    def close(self) -> None:
        """The next use opens the file again, or makes it if it has been deleted."""
        connection, self._connection, self._is_lost = self._connection, None, False
        if connection:
            connection.close()

    def _make_room(self, connection: sqlite3.Connection) -> None:
        size = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, "
        oldest = "SELECT rowid FROM pages ORDER BY used, rowid LIMIT (SELECT count(*) / 4 + 1 FROM pages)"
        while connection.execute(size + "pragma_page_size").fetchone()[0] > self._most_bytes:
            if not connection.execute(f"DELETE FROM pages WHERE rowid IN ({oldest})").rowcount:
                break

    def _sealed(self, label: bytes, text: bytes) -> bytes:
        return hmac.digest(self._key, label + text, "sha256")

    def _opened(self) -> sqlite3.Connection | None:
        if self._connection is None and not self._is_lost:
            self._release = self._release or release()
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            os.close(os.open(self._file, os.O_RDONLY | os.O_CREAT, 0o600))
            self._key = hmac.digest(_secret_in(self._secret), self._release, "sha256")
            self._connection = sqlite3.connect(self._file, timeout=_PATIENCE, check_same_thread=False)
            for statement in ("PRAGMA auto_vacuum = FULL", "PRAGMA synchronous = OFF", _SCHEMA):
                self._connection.execute(statement)
        return self._connection

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        """After a fault, the disk is left alone until `close`. A damaged file is deleted, for the next run to make."""
        try:
            yield
        except (OSError, sqlite3.Error, UnicodeDecodeError, MemoryError) as error:
            self.close()
            self._is_lost = True
            if not isinstance(error, OSError) and getattr(error, "sqlite_errorcode", 0) & 0xFF not in _PASSING:
                with suppress(OSError):
                    self._file.unlink()


def _secret_in(file: Path) -> bytes:
    """It is made on first use. If two runs do that at once, the rows of one of them are never read."""
    with suppress(FileNotFoundError):
        if len(secret := file.read_bytes()) == 32:
            return secret
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(dir=file.parent)
    try:
        with os.fdopen(handle, "wb") as fresh:
            fresh.write(os.urandom(32))
        os.replace(name, file)
    finally:
        Path(name).unlink(missing_ok=True)
    return file.read_bytes()
