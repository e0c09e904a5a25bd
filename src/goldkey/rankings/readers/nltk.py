"""What Python prints of NLTK's `nbest`, `score_ngrams` and `collocations`. Nothing is evaluated."""

import re
from dataclasses import replace
from typing import Any

from goldkey.errors import InputError
from goldkey.rankings.readers.objects import source_of
from goldkey.rankings.readers.source import Request, Source
from goldkey.tables.header import Header
from goldkey.tables.input_file import InputFile
from goldkey.tables.printed import STRING, parse_printed_values

_PRINTED = re.compile(rf"\s*(?:[\[{{]?\s*\(\(?|\[\s*){STRING},")
_SENTENCE = re.compile(r"\s*(?:[^\s;]+\s[^\s;]+;\s){2,}[^\s;]+(?:\s[^\s;]+)?;?\s*")


def matches(file: InputFile) -> bool:
    return (bool(_PRINTED.match(file.opening)) and file.suffix != ".json") or _is_sentence(file)


def read(file: InputFile, request: Request) -> Source:
    values: list[Any]
    if _is_sentence(file):
        values = [" ".join(item.split()) for item in file.text.split(";") if item.strip()]
    elif not (values := parse_printed_values(file.text, file.path) or []):
        raise InputError(
            f"{file.path} holds more than printed n-grams; print only one list, or on each line a "
            "tuple of words such as ('full', 'moon'), with its score or none"
        )
    if any(isinstance(value, list | dict) for value in values):
        if len(values) > 1:
            raise InputError(f"{file.path} holds several lists; give each its own file")
        values = list(values[0].items()) if isinstance(values[0], dict) else values[0]
    elif len(values) % 2 == 0 and all(isinstance(x, int | float) for x in values[1::2]):
        values = list(zip(values[::2], values[1::2], strict=True))  # ('full', 'moon'): 9.5
    table = replace(source_of(values, file.path, request).table, format="nltk")
    if len(table.columns) == 2 and table.is_numeric(table.columns[1]):
        table = table.under(Header(["item", "score"], 0))
    return Source(table)


def _is_sentence(file: InputFile) -> bool:
    """`Text.collocations` prints `full moon; hot oven; …`, and wraps the lines."""
    first_line = file.opening.lstrip().partition("\n")[0]
    return "; " in first_line and bool(_SENTENCE.fullmatch(file.opening))
