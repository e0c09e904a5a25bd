"""The one place that decides which format an input has."""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from goldkey.errors import InputError, require_known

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
