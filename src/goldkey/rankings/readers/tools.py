"""What other tools save or print: the Ngram Statistics Package, AntConc and NLTK."""

import re
from dataclasses import replace
from typing import Any

import polars as pl

from goldkey.errors import InputError
from goldkey.rankings.readers.objects import source_of
from goldkey.rankings.readers.source import ListOptions, Source
from goldkey.tables.header import Header
from goldkey.tables.input_file import InputFile
from goldkey.tables.load import table_of_rows
from goldkey.tables.nsp import parse_nsp
from goldkey.tables.printed import STRING, parse_printed_values

# AntConc 3 names its tool in `#` lines and has no header. Version 4 saves a table.
_TOOL = re.compile(
    r'(?i)[\s"]*#(?:Total No\. of )?'
    r"(?:(?P<collocates>collocate)|(?P<keywords>keyword|types before cut)|(?P<words>word)"
    r"|(?P<phrases>cluster|n-gram))s?(?: types)?:"
)
_HEADER = re.compile(r'\s*"?(Collocate|Cluster|Type)"?[\t,;].*\bRank\b.*\bFreq.*\bRange')
_LAYOUTS: dict[Any, list[list[str]]] = {
    "collocates": [["freq left", "freq right", "stat"], ["freq left", "freq right"]],
    "keywords": [["sign", "keyness", "effect"], ["keyness"]],
    "words": [[]],
    "phrases": [["range"], []],
}
"""The columns that AntConc 3 may write between the frequency and the item, the widest first."""

_PRINTED = re.compile(rf"\s*(?:[\[{{]?\s*\(\(?|\[\s*){STRING},")
# `Text.collocations` prints `full moon; hot oven; …`, and wraps the lines.
_SENTENCE = re.compile(r"\s*(?=.*; )(?:[^\s;]+\s[^\s;]+;\s){2,}[^\s;]+(?:\s[^\s;]+)?;?\s*")


def read_nsp(file: InputFile, options: ListOptions) -> Source:
    table = parse_nsp(file.text, file.path)
    return Source(table, ["score" if "score" in table.columns else "count"], "ngram")


def is_antconc(file: InputFile) -> bool:
    return bool(_TOOL.match(file.opening) or _HEADER.match(file.opening))


def read_antconc(file: InputFile, options: ListOptions) -> Source:
    if _HEADER.match(file.opening):
        table = replace(file.table(header=True), format="antconc")
        scores = [c for c in table.columns if re.search("Likelihood|Effect", c)]
        return Source(table, scores or [table.column("freq", "score")], table.columns[0])
    rows = [(line, row) for line, row in file.rows() if not row[0].startswith("#")]
    if not (tool := _TOOL.match(file.opening)) or not rows:
        raise InputError(f"{file.path} needs AntConc's # lines or its header, and then its rows")
    layouts = [["rank", "freq", *x, "item"] for x in _LAYOUTS[tool.lastgroup]]
    layout = next((names for names in layouts if any(rows[0][1][len(names) - 1 :])), layouts[-1])
    if tool["words"]:  # A word list may go on with each lemma's forms.
        rows = [(line, row[: len(layout)]) for line, row in rows]
    table = replace(table_of_rows(rows, file.path, Header(layout, 0)), format="antconc")
    if "sign" in layout:  # A negative keyword is one that the corpus avoids.
        signed = pl.col("sign") + pl.col("keyness").str.strip_chars_start(" +-")
        table = replace(table, data=table.frame.with_columns(keyness=signed))
    return Source(table, [next(c for c in ("stat", "keyness", "freq") if c in layout)], "item")


def is_nltk(file: InputFile) -> bool:
    is_printed = file.suffix != ".json" and _PRINTED.match(file.opening)
    return bool(is_printed or _SENTENCE.fullmatch(file.opening))


def read_nltk(file: InputFile, options: ListOptions) -> Source:
    """What Python prints of `nbest`, `score_ngrams` and `collocations`. Nothing is evaluated."""
    values: list[Any]
    if _SENTENCE.fullmatch(file.opening):
        values = [" ".join(item.split()) for item in file.text.split(";") if item.strip()]
    else:
        values = parse_printed_values(file.text, file.path) or []
    lists = [value for value in values if isinstance(value, list | dict)]
    if not values or (lists and len(values) > 1):
        raise InputError(
            f"{file.path} holds more than printed n-grams; print only one list, or on each line a "
            "tuple of words such as ('full', 'moon'), with its score or none"
        )
    if lists:
        values = list(lists[0].items() if isinstance(lists[0], dict) else lists[0])
    elif len(values) % 2 == 0 and all(isinstance(x, int | float) for x in values[1::2]):
        values = list(zip(values[::2], values[1::2], strict=True))  # ('full', 'moon'): 9.5
    table = replace(source_of(values, file.path, options).table, format="nltk")
    is_scored = len(table.columns) == 2 and table.is_numeric(table.columns[1])
    return Source(table.under(Header(["item", "score"], 0)) if is_scored else table)
