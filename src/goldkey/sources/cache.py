"""The user's cache folder, and entries in it that are whole or absent."""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

import orjson
from platformdirs import user_cache_path

from goldkey.errors import InputError
from goldkey.tables.files import writing


def cache_folder() -> Path:
    return Path(os.environ.get("GOLDKEY_CACHE_DIR") or user_cache_path("goldkey"))


class Entry:
    """Named by a hash, so that no title reaches the file system, and sealed with another."""

    def __init__(self, folder: str, *key: str) -> None:
        self._key = "\0".join(key).encode(errors="replace")
        self._path = cache_folder() / folder / sha256(self._key).hexdigest()

    def read(self) -> Any:
        with suppress(OSError):
            seal, _, content = self._path.read_bytes().partition(b"\n")
            if seal == self._seal(content):
                return orjson.loads(content)
        return None

    def write(self, value: Any) -> bool:
        """Whether it could be kept. A read-only home is no reason to stop."""
        content = orjson.dumps(value)
        with suppress(OSError, InputError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with writing(self._path) as stream:
                stream.write(self._seal(content) + b"\n" + content)
            return True
        return False

    def remove(self) -> None:
        with suppress(OSError):
            self._path.unlink()

    def _seal(self, content: bytes) -> bytes:
        return sha256(self._key + content).hexdigest().encode()
