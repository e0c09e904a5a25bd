"""What other tools save or print: the Ngram Statistics Package, AntConc, NLTK and TREC."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from goldkey.arguments import ENCODING
from goldkey.errors import InputError, listed, option
from goldkey.rankings.readers.objects import source_of
from goldkey.rankings.readers.plain import with_fields
from goldkey.rankings.readers.source import ListOptions, Source
from goldkey.tables.header import Header
from goldkey.tables.input_file import InputFile
from goldkey.tables.lines import line_table
from goldkey.tables.load import table_of_rows
from goldkey.tables.nsp import parse_nsp
from goldkey.tables.printed import STRING, parse_printed_values
from goldkey.tables.table import Table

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

_PRINTED = re.compile(rf"\s*(?:[\[{{]?\s*\(\(?|(?:\[\s*){{1,2}}){STRING},")
# `Text.collocations` prints `full moon; hot oven; …`, and wraps the lines.
_SENTENCE = re.compile(r"\s*(?=.*; )(?:[^\s;]+\s[^\s;]+;\s){2,}[^\s;]+(?:\s[^\s;]+)?;?\s*")

_RUN = ("query", "iteration", "doc", "rank", "score", "tag")
_QRELS = ("query", "iteration", "doc", "relevance")
_RUN_LINE = re.compile(r"\S+\s+([Qq]0|0)\s+\S+\s+\d+\s+[+-]?[\d.]\S*\s+(\S+).*")
# Ids are no fractions, as a table's scores are.
_ID = r"(?![+-]?\d*\.\d+\s)\S+"
_QRELS_LINE = re.compile(rf"({_ID})\s+(Q?\d+(?:\.\d+)?)\s+{_ID}\s+-?\d+(?:\.\d+)?(\s.*)?")
_TREC_HEADER = r"(?i)^\S+\s+(q?0|iter\w*)\s+\S+\s+[a-z]"


def read_nsp(file: InputFile, options: ListOptions) -> Source:
    table = parse_nsp(file.text, file.path)
    return Source(table, ["score" if "score" in table.columns else "count"], ["ngram"])


def is_antconc(file: InputFile) -> bool:
    return bool(_TOOL.match(file.opening) or _HEADER.match(file.opening))


def read_antconc(file: InputFile, options: ListOptions) -> Source:
    if _HEADER.match(file.opening):
        table = replace(file.table(header=True), format="antconc")
        scores = [c for c in table.columns if re.search("Likelihood|Effect", c)]
        return Source(table, scores or [table.column("freq", "score")], table.columns[:1])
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
    return Source(table, [next(c for c in ("stat", "keyness", "freq") if c in layout)], ["item"])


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


def is_trec(file: InputFile) -> bool:
    lines = _first_records(file)
    if lines and (run := _RUN_LINE.fullmatch(lines[0])):
        tags = {found and found[2] for found in map(_RUN_LINE.fullmatch, lines)}
        return run[1] != "0" or len(tags) == 1
    qrels = [found for found in map(_QRELS_LINE.fullmatch, lines) if found]
    if 2 * len(qrels) <= len(lines) or not _QRELS_LINE.fullmatch(lines[0]):
        return False
    # Some collections put the round of judging in the second field.
    is_bare = "\t" not in lines[0] and not qrels[0][3]
    has_rounds = is_bare and len({found[1] for found in qrels}) < len(qrels)
    return has_rounds or all(found[2] in ("0", "Q0") for found in qrels)


def read_trec(file: InputFile, options: ListOptions) -> Source:
    first = next(iter(_first_records(file)), "")
    is_run = bool(_RUN_LINE.fullmatch(first))
    if is_run == options.is_gold and (is_run or _QRELS_LINE.fullmatch(first)):
        raise InputError(
            f"{file.path} holds {'a TREC run' if is_run else 'TREC qrels'}; "
            f"give the run first, and the qrels as {option('gold')}"
        )
    fields = _QRELS if options.is_gold else _RUN
    table = _evenly_spaced(file, fields, first) or _spaced_anyhow(file, fields)
    table = replace(table, has_header=False, format="trec")
    return Source(table, [] if options.is_gold else ["score"], ["doc"], "query", has_ids=True)


def _first_records(file: InputFile) -> list[str]:
    lines = (line.strip() for line in file.opening.split("\n", 50)[:50])
    records = [line for line in lines if line and not line.startswith("#")]
    return records[1:] if records and re.match(_TREC_HEADER, records[0]) else records


def _evenly_spaced(file: InputFile, fields: Sequence[str], first: str) -> Table | None:
    """The usual file, with one space or tab between fields, parsed at once. None for others."""
    if len(first.split()) != len(fields) or not file.opening.startswith(first):
        return None
    types: dict[str, Any] = {"query": pl.Categorical, "score": pl.Float64, "relevance": pl.Int64}
    is_plain = file.size is not None and file.encoding == ENCODING
    rows = pl.scan_csv(
        Path(file.path).resolve() if is_plain else file.text.encode(errors="replace"),
        has_header=False,
        separator="\t" if "\t" in first else " ",
        quote_char=None,
        schema={field: types.get(field, pl.String) for field in fields},
        glob=False,
    )
    if "tag" in fields:
        # A line with a field too many or too few has something else in the place of the run's tag.
        has_tag = pl.when(pl.col("tag") == first.split()[-1]).then(True)
        rows = rows.select("query", "doc", "score", tag=has_tag)
    try:
        frame = rows.collect(engine="streaming")
    except pl.exceptions.PolarsError:
        return None
    if frame.is_empty() or any(column.has_nulls() for column in frame):
        return None
    return Table(frame, file.path, pl.int_range(1, len(frame) + 1, dtype=pl.UInt32, eager=True))


def _spaced_anyhow(file: InputFile, fields: Sequence[str]) -> Table:
    table = line_table(file.text, file.path, skip="^#")
    if len(table) and re.match(_TREC_HEADER, table.frame["item"][0]):
        table = table.take(slice(1, None))
    # Further fields are ignored, as in trec_eval, unless a space in an id has moved the others.
    opening, rest = r"^(\S+)\s+(\S+)\s+(\S+)\s+([+-]?[\d.]+)", r"\s+(\S+)" * (len(fields) - 4)
    frame = (table := with_fields(table, fields, opening + rest + r"(?:\s|$)")).frame
    # Some runs give each line its own tag; runs that were joined share their queries' top rank.
    is_mixed = "tag" in fields and frame["tag"].n_unique() > 1
    if is_mixed and frame.n_unique(["query", "rank"]) < frame.n_unique(["query", "rank", "tag"]):
        tags = listed(frame["tag"].unique(maintain_order=True), 4)
        raise InputError(f"{file.path} holds several runs ({tags}); give each its own file")
    return table
