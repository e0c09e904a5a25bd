"""Telling paths from texts, and finding the files that paths name."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from goldkey.errors import InputError
from goldkey.tables.files import is_path, names_file, visible_files
from goldkey.tables.input_file import InputFile
from goldkey.tables.options import ReadOptions

_SAMPLE = 100
_MOST_NAMED = 10
_FILE_NAME = re.compile(r"(?i)[^\n]{1,300}\.(txt|[ct]sv|jsonl?|parquet|conllu|ve?rt|gz|zst)")
_FROM_ROOT_OR_HERE = re.compile(r"(?:\.{0,2}/|[A-Z]:\\)\w\S*")


def peeked(items: Iterable[Any]) -> tuple[list[Any], Iterable[Any]]:
    """The first items, and all of them: an iterator is not used up."""
    rest = iter(items)
    first = list(islice(rest, _SAMPLE))
    is_sequence = hasattr(items, "__len__") and hasattr(items, "__getitem__")
    return first, items if is_sequence else chain(first, rest)


def is_one_path(value: Any) -> bool:
    """A string alone is a text only if it has several words and is not spelled as a file."""
    if not isinstance(value, str):
        return is_path(value)
    return len(value.split(maxsplit=1)) == 1 or _seems_path(value)


def are_paths(first: Sequence[Any]) -> bool:
    """Whether a list is one of paths, even if some of them are missing."""
    if not first or not all(is_path(item) and item != "" for item in first):
        return False
    if any(isinstance(item, os.PathLike) for item in first):
        return True
    sure = sum(map(_seems_path, first))
    return 2 * sure >= len(first) or (sure > 0 and not any(" " in str(item) for item in first))


def _seems_path(value: Any) -> bool:
    if not isinstance(value, str) or value == "-" or names_file(value):
        return True
    if _FILE_NAME.fullmatch(value) or _FROM_ROOT_OR_HERE.fullmatch(value):
        return True
    folder = value.rpartition("/")[0]
    # Unlike `Path.exists`, this takes any text. A text of signs, such as ".", is no path.
    exists = os.path.exists
    return any(any(map(str.isalnum, path[:100])) and exists(path) for path in (value, folder))


def named_files(
    paths: Sequence[Any], reading: ReadOptions, is_main: bool
) -> Iterator[tuple[str, InputFile]]:
    """Each file with the name that it is reported under: its own, its folder's or its group's."""
    names = list(map(os.fspath, paths))
    group = f"{names[0]} and {len(names) - 1:,} more" if len(names) > _MOST_NAMED else None
    for name in names:
        files = visible_files(name) if Path(name).is_dir() else [name]
        if not files:
            raise InputError(f"{name} holds no files")
        yield from (
            (group or name, reading.open(os.fspath(file), is_main=is_main)) for file in files
        )
