"""Bytes from a file or a pipe, decompressed, with a pipe's start kept for a second reading."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

from goldkey.errors import InputError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_GZIP, _ZSTANDARD = b"\x1f\x8b", b"\x28\xb5\x2f\xfd"


class Pipe:
    """Standard input or another stream that gives its bytes only once."""

    def __init__(self, path: str) -> None:
        if path == "-" and sys.stdin is None:
            raise InputError("standard input is closed; pipe the data in, or name a file")
        self.source = sys.stdin.buffer if path == "-" else Path(path).open("rb")  # noqa: SIM115
        self.path = path
        self.kept = bytearray()
        self.is_spent = False

    def __del__(self) -> None:
        if getattr(self, "path", "-") != "-":
            self.source.close()

    def from_start(self, keep: bool) -> "io.BufferedReader[Any]":
        """Without `keep`, this is the last reading, and holds nothing in memory."""
        if self.is_spent:
            raise InputError(f"{self.path} is a pipe, but must be read twice; save it to a file")
        return io.BufferedReader(_Replay(self, keep))


class _Replay(io.RawIOBase):
    def __init__(self, pipe: Pipe, keep: bool) -> None:
        self._pipe, self._keep, self._position = pipe, keep, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        pipe = self._pipe
        data: bytes | bytearray = pipe.kept[self._position : self._position + len(buffer)]
        if not data and (data := pipe.source.read(len(buffer))):
            if self._keep:
                pipe.kept += data
            else:
                pipe.is_spent = True
        self._position += len(data)
        buffer[: len(data)] = data
        return len(data)


def is_compressed(start: bytes) -> bool:
    return start.startswith((_GZIP, _ZSTANDARD))


@contextmanager
def decompressed(path: str, pipe: Pipe | None, keep: bool) -> Iterator[BinaryIO]:
    """Compression is told by the first bytes, since a pipe has no extension."""
    with ExitStack() as opened:
        try:
            raw = opened.enter_context(pipe.from_start(keep) if pipe else Path(path).open("rb"))  # noqa: SIM115
            stream: Any = raw
            if is_compressed(start := raw.peek(4)):
                stream = gzip.open(raw) if start.startswith(_GZIP) else zstd.open(raw)  # noqa: SIM115
            yield cast(BinaryIO, opened.enter_context(stream))
        except (OSError, EOFError, zlib.error, zstd.ZstdError) as error:
            raise InputError(f"cannot read {path}: {reason(error)}") from error


def reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
