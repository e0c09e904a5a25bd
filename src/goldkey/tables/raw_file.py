"""A file or pipe as bytes or as text. `InputFile` adds what it holds as a table."""

import codecs
import gzip
import io
import os
import re
import sys
import weakref
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, Any, BinaryIO, TextIO

from goldkey.arguments import ENCODING, OTHERS, FilePath
from goldkey.errors import InputError, flag, option, shows_flags
from goldkey.tables.files import ROW_CHARACTERS, check_expansion, reason, setting_for, suffix, zstd

HEAD_SIZE = 2**18
"""The characters from which a table's dialect and columns are told."""

_GZIP, _ZSTANDARD = b"\x1f\x8b", b"\x28\xb5\x2f\xfd"


class RawFile:
    """Methods that take `keep` hold what they read in memory, so a pipe can give it again."""

    def __init__(
        self,
        path: FilePath,
        encoding: str | Mapping[Any, str] = ENCODING,
        header: bool | None = None,
    ) -> None:
        """`-` is standard input. `header` says if a table has one, where the user has told."""
        self.path, self.suffix, self.header = os.fspath(path), suffix(path), header
        by_file = {OTHERS: encoding} if isinstance(encoding, str) else encoding
        self.encoding: str = setting_for(path, by_file, "encoding", by_file.get(OTHERS, ENCODING))
        try:
            "".encode(self.encoding)
        except LookupError:
            raise InputError(f"unknown {flag('encoding')} {self.encoding!r}; try cp1252") from None
        # Unlike Path's methods, these take any name. Opening it will say what is wrong.
        is_ordinary = os.path.isfile(path) or os.path.isdir(path) or not os.path.exists(path)  # noqa: PTH110, PTH112, PTH113
        self.is_pipe = self.path == "-" or not is_ordinary
        self._kept, self._is_spent = bytearray(), False  # What a pipe has given so far.

    @cached_property
    def size(self) -> int | None:
        """The bytes of a file in which `stream` can seek; None for a pipe or a compressed file."""
        with self.stream(keep=True) as stream:
            return stream.seek(0, os.SEEK_END) if stream.seekable() else None

    @cached_property
    def text(self) -> str:
        """The whole file, with `\\n` for every kind of line end and no byte-order mark."""
        with self._characters(keep=True) as stream:
            return self._checked(stream.read())

    @contextmanager
    def stream(self, keep: bool = False) -> Iterator[BinaryIO]:
        """The bytes from the start, decompressed. A failure to read or decode names the file."""
        try:
            with self._replayed(keep) if self.is_pipe else Path(self.path).open("rb") as raw:
                yield self._decompressed(raw, keep)
        except BrokenPipeError:  # The caller's own output, and no fault of this file.
            raise
        except (OSError, EOFError, zlib.error, zstd.ZstdError) as error:
            raise InputError(f"cannot read {self.path}: {reason(error)}") from error
        except UnicodeError as error:
            raise self._not_text("; name its encoding, as in", "cp1252") from error

    def _decompressed(self, raw: Any, keep: bool) -> Any:
        """A pipe has no extension, so the first bytes tell."""
        if not (start := raw.peek(4)).startswith((_GZIP, _ZSTANDARD)):
            return raw
        expanded = gzip.open(raw) if start.startswith(_GZIP) else zstd.open(raw)  # noqa: SIM115

        def read_within_limit(size: int) -> bytes:
            check_expansion(self.path, raw.tell(), expanded.tell())
            return expanded.read(size)

        return io.BufferedReader(_Stream(read_within_limit)) if keep else expanded

    def _replayed(self, keep: bool) -> Any:
        """The pipe from its start. Without `keep`, this is its last reading."""
        if self._is_spent:
            raise InputError(f"{self.path} is a pipe, but must be read twice; save it to a file")

        def read(size: int) -> bytes:
            data = bytes(self._kept[replay.tell() : replay.tell() + size])
            if not data and (data := self._pipe.read(size)):
                self._kept += data if keep else b""
                self._is_spent |= not keep
            return data

        return io.BufferedReader(replay := _Stream(read))

    @cached_property
    def _pipe(self) -> BinaryIO:
        if self.path != "-":
            weakref.finalize(self, (pipe := Path(self.path).open("rb")).close)  # noqa: SIM115
            return pipe
        if sys.stdin is None:
            raise InputError("standard input is closed; pipe the data in, or name a file")
        return sys.stdin.buffer

    @contextmanager
    def _characters(self, keep: bool) -> Iterator[TextIO]:
        with self.stream(keep) as stream:
            yield io.TextIOWrapper(stream, self.encoding)

    def _lines(self, keep: bool) -> AbstractContextManager[IO[Any]]:
        """A stream for `read_lines`. UTF-8 in lines that end in `\\n` needs no decoding."""
        is_utf8 = codecs.lookup(self.encoding).name.startswith("utf-8")
        with self.stream(keep=True) as stream:
            needs_decoding = not is_utf8 or b"\n" not in stream.read(HEAD_SIZE)
        return self._characters(keep) if needs_decoding else self.stream(keep)

    def _checked(self, text: str) -> str:
        """The start of the text, or all of it, without its byte-order mark."""
        if text.startswith("version https://git-lfs"):
            raise InputError(f"{self.path} is a Git LFS pointer, not the file; run: git lfs pull")
        if "\0" in text:
            raise self._not_text(", as it holds NUL characters; if it is UTF-16, add", "utf-16")
        text = text.lstrip("\ufeff")
        # Pasted from a chat. The fences' lines stay, so that the others keep their numbers.
        return re.sub(r"(?m)^```\w*+[ ,;\t]*+$", "", text) if text.startswith("```") else text

    def _not_text(self, advice: str, encoding: str) -> InputError:
        value = f"{self.path}={encoding}" if shows_flags() else {self.path: encoding}
        remedy = option("encoding", value)
        return InputError(f"{self.path} is not {self.encoding} text{advice} {remedy}")


class _Stream(io.RawIOBase):
    """The bytes that a function gives, as a stream that cannot seek."""

    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read, self._position = read, 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any) -> int:
        data = self._read(len(buffer))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)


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
    return data.removeprefix(codecs.BOM_UTF8), is_last
