"""Which format an input is read in, and the summary by which users can check that."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from goldkey.errors import InputError, listed, quoted, require_known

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


@dataclass(frozen=True)
class InputSummary:
    """What goldkey read from one input. Every result lists these under `inputs`.

    Attributes:
        name: The file's path, or a phrase such as "the labels" for Python data.
        format: The format that it was read as.
        columns: For a table, the column or columns in each role, as in `{"score": "ll"}`.
        counts: What it holds, by plural noun, as in `{"clusters": 20, "labels": 200}`.
        first: Its first record as it was parsed, shortened.
        language: The code of the language that its texts were read in, if that matters.
    """

    name: str
    format: str
    columns: Mapping[str, str | tuple[str, ...]] = field(default_factory=dict)
    counts: Mapping[str, int] = field(default_factory=dict)
    first: str = ""
    language: str | None = None

    def __str__(self) -> str:
        counts = ", ".join(
            f"{count:,} {noun.removesuffix('s') if count == 1 else noun}"
            for noun, count in self.counts.items()
        )
        roles = [
            f"{role} from {listed([columns] if isinstance(columns, str) else columns, 4)}"
            for role, columns in self.columns.items()
        ]
        language = self.language and f"language {self.language}"
        first = self.first and f"first: {self.first}"
        details = "; ".join(filter(None, [counts, language, *roles, first]))
        return f"Read {self.name} as {self.format}" + (details and f": {details}")


def record_text(*fields: object) -> str:
    """A record for `InputSummary.first`. Quotes show where each text starts and ends."""
    return ", ".join(map(_field_text, fields))


def _field_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"[{record_text(*value[:3])}{', …' * (len(value) > 3)}]"
    if isinstance(value, float):
        return f"{value:.10g}"
    return quoted(value, 50) if isinstance(value, str) else str(value)
