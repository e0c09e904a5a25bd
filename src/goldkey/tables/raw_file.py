"""A file or pipe as bytes or as text. `InputFile` adds what it holds as a table."""

import codecs
import io
import os
import re
import stat
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, Any, BinaryIO, TextIO

from goldkey.errors import InputError, option, quoted, shows_flags
from goldkey.tables.defaults import ENCODING
from goldkey.tables.files import FilePath, parse_json, suffix
from goldkey.tables.options import Encoding, encoding_for
from goldkey.tables.streams import HEAD_SIZE, Pipe, decompressed

_PIPE_TYPES = (stat.S_IFIFO, stat.S_IFCHR, stat.S_IFSOCK)


class RawFile:
    """Methods that take `keep` hold what they read in memory, so a pipe can give it again."""

    def __init__(
        self, path: FilePath, encoding: Encoding = ENCODING, header: bool | None = None
    ) -> None:
        """`-` is standard input. `header` says if a table has one, where the user has told."""
        self.path = os.fspath(path)
        self.encoding = encoding_for(path, encoding)
        self.header = header

    def __reduce__(self) -> tuple[Any, ...]:
        if self.is_pipe:
            raise InputError(f"{self.path} is a pipe, which workers cannot read; save it to a file")
        return type(self), (self.path, self.encoding, self.header)

    @cached_property
    def suffix(self) -> str:
        return suffix(self.path)

    @cached_property
    def is_pipe(self) -> bool:
        try:
            return self.path == "-" or stat.S_IFMT(Path(self.path).stat().st_mode) in _PIPE_TYPES
        except (OSError, ValueError):  # Opening it will say what is wrong.
            return False

    @cached_property
    def size(self) -> int | None:
        """The bytes of a file in which `stream` can seek; None for a pipe or a compressed file."""
        if self.is_pipe:
            return None
        with self._bytes(keep=True) as stream:
            return stream.seek(0, os.SEEK_END) if stream.seekable() else None

    @cached_property
    def text(self) -> str:
        """The whole file, with `\\n` for every kind of line end and no byte-order mark."""
        with self._characters(keep=True) as stream:
            return self._checked(stream.read())

    @cached_property
    def json(self) -> Any:
        return parse_json(self.text, self.path)

    @contextmanager
    def stream(self) -> Iterator[BinaryIO]:
        """The bytes from the start, decompressed. A failure to read or decode names the file."""
        with self._bytes(keep=False) as stream:
            yield stream

    @contextmanager
    def text_stream(self) -> Iterator[TextIO]:
        """The same characters as `text`, for a file too large to hold."""
        with self._characters(keep=False) as stream:
            yield stream

    @cached_property
    def _pipe(self) -> Pipe | None:
        return Pipe(self.path) if self.is_pipe else None

    @contextmanager
    def _bytes(self, keep: bool) -> Iterator[BinaryIO]:
        try:
            "".encode(self.encoding)
        except LookupError as error:
            raise InputError(
                f"unknown {option('encoding')} {quoted(self.encoding)}; try utf-8 or cp1252"
            ) from error
        try:
            with decompressed(self.path, self._pipe, keep) as stream:
                yield stream
        except UnicodeError as error:
            raise InputError(
                f"{self.path} is not {self.encoding} text; name its encoding (cp1252, utf-16…), "
                f"as in {self._encoding_option('cp1252')}"
            ) from error

    @contextmanager
    def _characters(self, keep: bool) -> Iterator[TextIO]:
        with self._bytes(keep) as stream:
            yield io.TextIOWrapper(stream, "utf-8-sig" if self._is_utf8 else self.encoding)

    def _lines(self, keep: bool) -> AbstractContextManager[IO[Any]]:
        """A stream for `read_lines`. UTF-8 in lines that end in `\\n` needs no decoding."""
        with self._bytes(keep=True) as stream:
            needs_decoding = not self._is_utf8 or b"\n" not in stream.read(HEAD_SIZE)
        return self._characters(keep) if needs_decoding else self._bytes(keep)

    @property
    def _is_utf8(self) -> bool:
        return codecs.lookup(self.encoding).name.startswith("utf-8")

    def _encoding_option(self, name: str) -> str:
        return option("encoding", f"{self.path}={name}" if shows_flags() else {self.path: name})

    def _checked(self, text: str) -> str:
        """The start of the text, or all of it, without its byte-order mark."""
        if text.startswith("version https://git-lfs"):
            raise InputError(
                f"{self.path} is a Git LFS pointer, not the file itself; run: git lfs pull"
            )
        if "\0" in text:
            raise InputError(
                f"{self.path} is not {self.encoding} text, as it holds NUL characters; "
                f"if it is UTF-16, add {self._encoding_option('utf-16')}"
            )
        text = text.removeprefix("\ufeff")
        # Pasted from a chat. The fences' lines stay, so that the others keep their numbers.
        return re.sub(r"(?m)^```\w*+[ ,;\t]*+$", "", text) if text.startswith("```") else text
