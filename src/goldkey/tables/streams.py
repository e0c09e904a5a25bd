"""Bytes from a file or a pipe, decompressed, with a pipe's start kept for a second reading."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, BinaryIO, cast

from goldkey.errors import InputError
from goldkey.tables.limits import ROW_CHARACTERS, check_expansion

if sys.version_info >= (3, 14):
    from compression import zstd as zstd
else:
    from backports import zstd as zstd

HEAD_SIZE = 2**18
"""The characters from which a table's dialect and columns are told."""
PART_SIZE = 2**23

_GZIP, _ZSTANDARD = b"\x1f\x8b", b"\x28\xb5\x2f\xfd"


class Pipe:
    """Standard input or another stream that gives its bytes only once."""

    def __init__(self, path: str) -> None:
        if path == "-" and sys.stdin is None:
            raise InputError("standard input is closed; pipe the data in, or name a file")
        try:
            self.source = sys.stdin.buffer if path == "-" else Path(path).open("rb")  # noqa: SIM115
        except OSError as error:
            raise InputError(f"cannot read {path}: {reason(error)}") from error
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

    def tell(self) -> int:
        return self._position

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


class _Bounded(io.RawIOBase):
    """Decompressed bytes that stop at the limit on expansion."""

    def __init__(self, expanded: BinaryIO, compressed: BinaryIO, name: str) -> None:
        self._expanded, self._compressed, self._name = expanded, compressed, name

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._expanded.read(len(buffer))
        check_expansion(self._name, self._compressed.tell(), self._expanded.tell())
        buffer[: len(data)] = data
        return len(data)

    def readall(self) -> bytes:
        return b"".join(iter(lambda: self.read(2**20), b""))


@contextmanager
def decompressed(path: str, pipe: Pipe | None, keep: bool) -> Iterator[BinaryIO]:
    """With `keep`, what is read stays in memory. A pipe has no extension, so bytes tell."""
    with ExitStack() as opened:
        try:
            raw: Any = pipe.from_start(keep) if pipe else Path(path).open("rb")  # noqa: SIM115
            stream = opened.enter_context(raw)
            if (start := raw.peek(4)).startswith((_GZIP, _ZSTANDARD)):
                expand: Any = gzip.open if start.startswith(_GZIP) else zstd.open
                stream = opened.enter_context(expand(raw))
                if keep:
                    stream = io.BufferedReader(_Bounded(stream, raw, path))
            yield cast(BinaryIO, stream)
        except BrokenPipeError:  # The caller's own output, and no fault of this file.
            raise
        except (OSError, EOFError, zlib.error, zstd.ZstdError) as error:
            raise InputError(f"cannot read {path}: {reason(error)}") from error


def read_lines(stream: IO[Any], size: int, name: str) -> tuple[bytes, bool]:
    """Whole lines in UTF-8 from a stream of text or of UTF-8, and whether they are the last."""
    start, line_end = stream.read(size), stream.readline(ROW_CHARACTERS)
    is_last = line_end[-1:] not in ("\n", b"\n")
    if is_last and len(line_end) == ROW_CHARACTERS:
        raise InputError(f"{name} has a row of over {ROW_CHARACTERS >> 20} MiB; split it")
    data: bytes = start + line_end
    if isinstance(data, str):
        data = data.encode(errors="replace")
    elif b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if b"\0" in data:
        raise InputError(f"{name} is not text, as it holds NUL characters; remove them")
    if is_last and data:
        data = data.rstrip(b"\n").removesuffix(b"\n```") + b"\n"  # Pasted from a chat.
    return data, is_last


def reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
