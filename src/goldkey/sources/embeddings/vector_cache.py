"""Vectors kept between runs: private to the user, bounded in size, and filed by hash alone."""

import os
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from zlib import crc32

import numpy as np

from goldkey.arrays import Array
from goldkey.errors import InputError, quoted
from goldkey.sources.cache import cache_folder

_SIZE_SETTING = "GOLDKEY_VECTOR_CACHE_MB"
_USUAL_MEGABYTES = 1000
_SEAL_BYTES = 4
_TABLE = "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)"
_TRIM = """
DELETE FROM vectors WHERE rowid IN (SELECT rowid FROM vectors ORDER BY rowid LIMIT 100)
AND ? < (SELECT (page_count - freelist_count) * page_size
FROM pragma_page_count, pragma_freelist_count, pragma_page_size)"""


class VectorCache:
    """One model's vectors. A cache that cannot be read or written only makes a run slower."""

    def __init__(self, model: str | None) -> None:
        size = os.environ.get(_SIZE_SETTING) or str(_USUAL_MEGABYTES)
        if not size.isdecimal():
            raise InputError(f"{_SIZE_SETTING} is {quoted(size)}; give megabytes, or 0 for off")
        self._model, self._most_bytes = model, int(size) * 10**6 if model else 0

    def read(self, texts: Collection[str], prompt: str) -> dict[str, Array]:
        found = {}
        if self._most_bytes and texts:
            with suppress(OSError, sqlite3.Error), _database() as database:
                query = "SELECT vector FROM vectors WHERE key = ?"
                for text in texts:
                    key = self._key(text, prompt)
                    (stored,) = database.execute(query, [key]).fetchone() or (None,)
                    if isinstance(stored, bytes) and stored == _sealed(key, stored[_SEAL_BYTES:]):
                        found[text] = np.frombuffer(stored, "<f4", offset=_SEAL_BYTES)
        return found

    def write(self, vectors: Mapping[str, Array], prompt: str) -> None:
        if not self._most_bytes:
            return
        keyed = {self._key(text, prompt): v.astype("<f4").tobytes() for text, v in vectors.items()}
        rows = [(key, _sealed(key, vector)) for key, vector in keyed.items()]
        with suppress(OSError, sqlite3.Error), _database() as database:
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
            while database.execute(_TRIM, [self._most_bytes]).rowcount:
                pass

    def _key(self, text: str, prompt: str) -> bytes:
        return sha256(f"{self._model}\n{prompt}\0{text}".encode(errors="replace")).digest()


def _sealed(key: bytes, vector: bytes) -> bytes:
    """With a checksum in front, so that a damaged vector is embedded again."""
    return crc32(key + vector).to_bytes(_SEAL_BYTES) + vector


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    path = cache_folder() / "vectors" / "vectors.sqlite"
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(mode=0o600)
    try:
        with closing(sqlite3.connect(path)) as database, database:
            database.execute("PRAGMA auto_vacuum = FULL")
            database.execute(_TABLE)
            yield database
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
            path.unlink()  # The next write starts a new one.
        raise
