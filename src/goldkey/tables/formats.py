"""The one place that decides which format an input has."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from goldkey.errors import InputError, option, require_known

Source = TypeVar("Source")
Reader = TypeVar("Reader")

# A result says "Read … as csv", so users try these as formats.
_TABLE_KINDS = ("csv", "tsv", "jsonl", "parquet", "xlsx")


class Format(NamedTuple, Generic[Source, Reader]):
    """One way in which an input may be laid out. Its test neither raises nor changes anything."""

    name: str
    matches: Callable[[Source], bool]
    read: Reader


def choose_format(
    formats: Sequence[Format[Source, Reader]], source: Source, given: str | None = None
) -> Format[Source, Reader]:
    """The format that the user named, or else the first that matches. The last takes the rest."""
    if given is None:
        return next((format for format in formats[:-1] if format.matches(source)), formats[-1])
    by_name = {format.name: format for format in formats}
    if given in _TABLE_KINDS and given not in by_name:
        raise InputError(f"for {given}, give the format as 'table', which finds the kind itself")
    require_known("format", given, by_name)
    return by_name[given]


class Formats(Generic[Reader]):
    """The formats of one kind of input, such as labels: for each a test and a reader.

    The tests take an `InputFile`, or whatever else with a `path` the caller gives to `choose`.
    """

    def __init__(self, kind: str) -> None:
        self._kind = kind
        self._formats: dict[str, tuple[Callable[[Any], bool], Reader]] = {}

    @property
    def names(self) -> list[str]:
        return list(self._formats)

    def register(self, name: str, matches: Callable[[Any], bool]) -> Callable[[Reader], Reader]:
        """A decorator for a reader. Formats are tried in the order of their registration."""

        def add(reader: Reader) -> Reader:
            self._formats[name] = matches, reader
            return reader

        return add

    def choose(self, file: Any, given: str | None = None) -> tuple[str, Reader]:
        """The format that the user named, or else the first whose structure the file has."""
        if given is not None:
            if given in _TABLE_KINDS and given not in self._formats and "table" in self._formats:
                raise InputError(
                    f"for {given}, give the format as 'table', which finds the kind of table itself"
                )
            require_known("format", given, self._formats)
            return given, self._formats[given][1]
        for name, (matches, reader) in self._formats.items():
            if matches(file):
                return name, reader
        raise InputError(
            f"cannot tell how {file.path} holds its {self._kind}; "
            f"give {option('format')} one of {', '.join(self._formats)}"
        )
